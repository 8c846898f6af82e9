"""The AMP, print and mobile variants of an article's URL. They do not affect page ids."""

import re

from verity_eq.sources.normalize.urls import normalise_url, remove_variant_subdomain

_VARIANT_NAME = r"(?:amp|amphtml|print|printable|printer-?friendly|mobile)"
_VARIANT_PATH_PART = re.compile(
    rf"/{_VARIANT_NAME}(?:\.html?)?(?=/|$)|^/m(?=/)|\.{_VARIANT_NAME}(?=\.\w+$|$)|[-_](?:amp|print)(?=\.\w+$)",
    re.IGNORECASE,
)
_VARIANT_PARAMETER = re.compile(
    rf"(?:_|is_?)?(?:{_VARIANT_NAME}|m)=(?:[01]|true|yes|y)?|\w+={_VARIANT_NAME}|amp_\w+=.*|usqp=.*", re.IGNORECASE
)
_PAGE_EXTENSION = re.compile(r"(?:/index)?\.html?$")


def is_variant_url(url: str, domain: str = "") -> bool:
    normalised_url = normalise_url(url, domain)
    return _remove_variant_markers(normalised_url) != normalised_url


def get_article_key(url: str, domain: str = "") -> str:
    """Return a key that the variants of one URL share."""
    address, separator, query = _remove_variant_markers(normalise_url(url, domain)).partition("?")
    return _PAGE_EXTENSION.sub("", address) + separator + query


def _remove_variant_markers(normalised_url: str) -> str:
    address, _, query = normalised_url.partition("?")
    site, separator, path = address.partition("/")
    query = "&".join(parameter for parameter in query.split("&") if not _VARIANT_PARAMETER.fullmatch(parameter))
    return remove_variant_subdomain(site) + _VARIANT_PATH_PART.sub("", separator + path) + (query and f"?{query}")
