"""URL and domain normalisation, and page ids."""

import hashlib
import re
import string
from contextlib import suppress
from functools import lru_cache
from urllib.parse import SplitResult, parse_qsl, quote, urlencode, urljoin, urlsplit

_TRACKING_PARAMETER = re.compile(
    r"(utm|mc|pk|mtm|hsa|ns|at|itm|oly|guce)_\w+|(fb|g|d|ms|y|tw|tt|wicked)clid|[gw]braid|gad_\w+|_ga|_gl|_hs(enc|mi)"
    r"|igshid|mkt_tok|vero_(id|conv)|s_cid|cmpid|cmp|ocid|ncid|icid|ito|smid|smtyp|srsltid|xtor|wt\.mc_id|guccounter"
    r"|ref_(src|url)|__twitter_impression|feed(type|name)",
    re.IGNORECASE,
)
_REFERRERS = ("rss", "feed", "twitter", "facebook", "newsletter")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d)|//", re.IGNORECASE)
_PERCENT_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
# The lookaheads protect registered domains such as "amp.com.au".
_VARIANT_SUBDOMAIN = re.compile(r"^(?:amp|m|mobile|print)\.(?=[^./]+\.)(?!(?:com?|org|net|gov|edu|ac)\.\w\w(?:[:/]|$))")
_ROOT_PATH = re.compile(r"(?:/(?:index|home|default)(?:\.\w+)?)?")
_HOST = re.compile(r"[\w-]+(\.[\w-]+)*|[0-9a-f:]+")


def normalise_domain(value: str) -> str:
    """Return the normalised domain for a host, a URL or a publisher's name. Empty if `value` has none."""
    parts = _split_url(value)
    if parts and parts.hostname and _HOST.fullmatch(parts.hostname.rstrip(".")):
        return _normalise_host(parts.hostname)
    return " ".join(re.sub(r"[/\\|\x00-\x1f]", " ", value).lower().split())


def get_host(url: str) -> str | None:
    """Return the normalised host of an HTTP URL, or None if `url` has none."""
    parts = _split_url(url)
    if parts is None or not parts.hostname or parts.scheme not in ("", "http", "https"):
        return None
    host = parts.hostname.rstrip(".")
    # Without a scheme, "2024/story" and "story.html" are paths.
    looks_like_host = "//" in url[:10] or ("." in host and not host.endswith((".html", ".htm", ".php", ".md")))
    return _normalise_host(host) if looks_like_host and _HOST.fullmatch(host) else None


def get_site(url: str) -> str | None:
    """Return the normalised host, with the port unless it is a default one."""
    parts, host = _split_url(url), get_host(url)
    return f"{host}:{parts.port}" if host and parts and parts.port not in (None, 80, 443) else host


def remove_variant_subdomain(host: str) -> str:
    """Return `host` without a leading `m.`, `mobile.`, `amp.` or `print.`."""
    return _VARIANT_SUBDOMAIN.sub("", host)


def normalise_url(url: str, domain: str = "") -> str:
    """Return `url` without scheme, credentials, `www.`, tracking parameters, fragment or trailing slash.

    A bare path is resolved against `domain`.
    """
    url = url.strip()
    site = get_site(url)
    parts = _split_url(url if site else f"//host/{url.lstrip('/')}")
    if parts is None:
        return f"{domain}/{url}"
    path = _PERCENT_ESCAPE.sub(_normalise_escape, quote(parts.path, safe="%/:@!$&'()*+,;=", errors="replace")).rstrip(
        "/"
    )
    pairs = parse_qsl(parts.query, keep_blank_values=True, errors="backslashreplace")
    query = urlencode(sorted(pair for pair in pairs if not _is_tracking_parameter(*pair)), errors="replace")
    route = f"#{parts.fragment}" if parts.fragment.startswith(("!", "/")) else ""  # Single-page apps.
    return f"{site or domain}{path}{'?' if query else ''}{query}{route}"


def is_site_root(url: str) -> bool:
    """Return whether `url` is the home page of its site."""
    return _ROOT_PATH.fullmatch(normalise_url(url).removeprefix(get_site(url) or "")) is not None


def resolve_canonical_url(url: str | None, canonical_url: str | None) -> str | None:
    """Return the absolute `canonical_url` if it is another page of the site of `url`, other than the home page."""
    if not url or not canonical_url or not _split_url(url) or not _split_url(canonical_url):
        return None
    canonical_url = urljoin(url, canonical_url)
    site, canonical_site = (remove_variant_subdomain(get_site(address) or "") for address in (url, canonical_url))
    is_other_page = normalise_url(canonical_url) != normalise_url(url) and not is_site_root(canonical_url)
    return canonical_url if site == canonical_site and is_other_page else None


def build_site_url(path: str, domain: str | None) -> str:
    """Return the URL of `path` on `domain`, or `path` if `domain` is not a host. Both have the same page id."""
    host = domain and get_host(domain)
    return f"https://{host}{path}" if host else path


def compute_page_id(url: str | None, domain: str = "", text: str = "") -> str:
    """Return a stable hash of the normalised URL, or of `domain` and `text` if `url` is None."""
    key = f"url\n{normalise_url(url, domain)}" if url else f"text\n{domain}\n{text}"
    return hashlib.blake2b(key.encode(errors="replace"), digest_size=10).hexdigest()


def _is_tracking_parameter(name: str, value: str) -> bool:
    # These parameters can also identify a page, so only a known referrer as the value makes them tracking.
    is_referrer = name in ("source", "src", "ref", "from", "partner") and value.lower().startswith(_REFERRERS)
    return is_referrer or _TRACKING_PARAMETER.fullmatch(name) is not None


@lru_cache(maxsize=16)
def _split_url(address: str) -> SplitResult | None:
    address = address.strip()
    try:
        parts = urlsplit(address if _SCHEME.match(address) else f"//{address}")
        _ = parts.port  # urlsplit validates the port on access.
    except ValueError:
        return None
    return parts


@lru_cache(maxsize=4096)
def _normalise_host(host: str) -> str:
    host = host.rstrip(".")
    if "xn--" in host:
        with suppress(UnicodeError):
            host = host.encode().decode("idna")
    return re.sub(r"^(www\d?\.)+(?=.+\.)", "", host)


def _normalise_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if character in _UNRESERVED else escape[0].upper()
