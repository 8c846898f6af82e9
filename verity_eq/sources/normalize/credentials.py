"""Removal of the user name and password from URLs."""

import re

_AUTHORITY_USERINFO = re.compile(r"\A(\s*(?:[a-z][a-z0-9+.-]*:)?//)[^/?#]*@", re.IGNORECASE)
_USERINFO_IN_TEXT = re.compile(
    r"""
    (?: (?<=://) | (?<=\A//) )
    # A colon that starts no port starts a password, which may contain unescaped delimiters and spaces.
    (?: [^\s/?#:"\[]* : (?! \d+[/?#\s"',.;:)\]] | [\s/"] ) (?: (?!://) [^@\n] ){0,500} )?
    [^\s/?#"]* @
    | \A (?! mailto: | tag: | urn: ) [^\s/\\:"]+ : [^\s/\\"]+ @ (?= [\w-]+\.\w )  # A URL without a scheme.
    """,
    re.VERBOSE | re.IGNORECASE,
)


def remove_credentials(text: str) -> str:
    """Return `text` without the `user:password@` part of any URL in it, malformed URLs included."""
    return _USERINFO_IN_TEXT.sub("", text) if "@" in text else text


def remove_userinfo(url: str) -> str:
    """Return `url` without its own userinfo. The path and query, and so the page id, are unchanged."""
    return _AUTHORITY_USERINFO.sub(r"\1", url)
