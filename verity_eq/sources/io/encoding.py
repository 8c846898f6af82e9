"""Detection of a text file's encoding."""

import re

_UNICODE_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_UTF8_ACCENT_OR_QUOTE = re.compile(rb"\xc3[\xa0-\xbf]|\xe2\x80[\x90-\xa6]")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
# Non-ASCII bytes other than the punctuation that cp1252 and cp1250 share.
_DISTINCTIVE_BYTE = re.compile(rb"[^\x00-\x7f\x85\x91-\x97\xa0]")
# What a word in each encoding looks like when it is decoded as cp1252.
_MOJIBAKE_PATTERNS = {
    # "Wa³êsa", "£ukasz", "Modriæ", "Gdañsk", "Dvoøák", "Wiœniewska"
    "cp1250": re.compile(
        r"[A-Za-z][³¹º¾¿][a-zà-ÿ]|[a-z]{3}³|[£¯¼ÈÐ][a-zà-ÿ]{2}|iæ$|zê|ñ(?![aeiouáéíóú])|[a-z][ìò][a-z]"
        r"|[øè][áí]|[áí][øè]|õ(?!e)|œ(?!u|il)"
    ),
    # "didnÕt", "JosŽ", "MŸller", "ÒThe", "Se‡n"
    "mac-roman": re.compile(r"[a-z][À-ÖØ-ÞŠŽŸŒ]|[A-Z][ŠŽŸÕ][a-z]|^[ÒÔ][A-Z][a-z]|^Ð$|^Ñ|[A-Za-z][‡ˆ‰‹›˜\ufffd]"),
}
_MIN_MOJIBAKE_SHARE = 0.1


def detect_encoding(head: bytes) -> str:
    """Return the encoding of a file that starts with `head`: Unicode, cp1252, cp1250 or Mac Roman."""
    import chardet

    # In UTF-8 a stray byte must invalidate only its own record, so no code page is a candidate.
    is_unicode = head.isascii() or _UTF8_ACCENT_OR_QUOTE.search(head)
    encodings = _UNICODE_ENCODINGS if is_unicode else (*_UNICODE_ENCODINGS, _select_code_page(head))
    result = chardet.detect(head, max_bytes=len(head) + 1, include_encodings=encodings, no_match_encoding="utf-8")
    return result["encoding"] or "utf-8"


def _select_code_page(head: bytes) -> str:
    """Choose by the non-ASCII words alone. chardet chooses by language, so English prose always gives it cp1252."""
    words = [word.decode("cp1252", "replace") for word in set(_WORD.findall(head)) if _DISTINCTIVE_BYTE.search(word)]
    scores = {"cp1252": _MIN_MOJIBAKE_SHARE * len(words)} | {
        encoding: sum(bool(pattern.search(word)) for word in words) for encoding, pattern in _MOJIBAKE_PATTERNS.items()
    }
    return max(scores, key=scores.__getitem__)
