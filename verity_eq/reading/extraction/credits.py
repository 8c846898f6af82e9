"""Detects people who are named only in bylines and photo credits."""

import re

from verity_eq.reading.entity import Entity
from verity_eq.reading.parser import Token

_AGENCY = (
    r"(?:AP|AFP|EPA|PA|UPI|NPR|CNN|REX|Rex|WENN|Reuters|REUTERS|Getty|GETTY|Bloomberg|Shutterstock|Alamy|WireImage|"
    r"FilmMagic|Invision|Flickr|Splash|Pool|Anadolu|Xinhua|USA TODAY|CQ|Associated Press|The [A-Z]\w+ (?:Times|Post))\b"
)
# "@" is the placeholder for a name.
_NAME_LIST = r"(?:@(?:,| and| &)+ )*$"
CREDIT_PREFIX = re.compile(
    rf"(?:^|[(|;.] ?)(?:(?:\w+ )?(?:words|story|text|report|reporting|writing|written|editing|edited|interview|"
    r"compiled|posted|photos?|photographs?|photography|pictures?|images?|illustrations?|video|graphics?|analysis) )?"
    rf"by:? {_NAME_LIST}"
    rf"|\b(?:photos?|photographs?|photographer|pictures?|images?|illustration|credit|author|byline) ?: ?{_NAME_LIST}"
    r"|(?:©|toggle caption|photo by) ?$",
    re.IGNORECASE,
)
AGENCY_PREFIX = re.compile(rf"{_AGENCY}(?: \w+)? ?/ ?$")
CREDIT_SUFFIX = re.compile(
    rf" ?/ ?(?:[\w.& ]{{1,30}}/ ?)?{_AGENCY}|(?:,| for| via| \|) {_AGENCY}(?: Images)?(?:\)|$|/)"
    r"|(?:(?:,| and)+ @)*(?: in \w+)?(?: also)? contributed (?:to this|reporting)| can be reached at"
)
CONTACT_PREFIX = re.compile(r"(?:Follow|Contact|Email|Reach) (?:\w+ ){0,3}$")
SHORT_LINE = re.compile(r"[ \t]*\n\s*[^\n]{1,40}(?<![.!?:])\n")


def mark_credit(person: Entity, text: str) -> None:
    credit_count = sum(_is_credit(name, text) for name in person.mentions)
    person.credit = credit_count > 0 and 2 * credit_count >= len(person.mentions)


def _is_credit(name: Token, text: str) -> bool:
    sentence = name.sentence
    left_context = _mask_names(text, sentence.tokens[: name.index], sentence.start, name.start)[-90:]
    right_context = _mask_names(text, sentence.tokens[name.index + 1 :], name.end, sentence.end)
    # A name on its own line, between the title and the outlet or date.
    is_own_line = len(sentence.tokens) == 1 and "," not in name.text
    if is_own_line and sentence.paragraph in (1, 2) and SHORT_LINE.match(text, name.end):
        return True
    if CREDIT_PREFIX.search(left_context):  # Not "By Lee's account".
        return not right_context.startswith(("'s", "’s"))
    return bool(
        AGENCY_PREFIX.search(left_context)
        or CREDIT_SUFFIX.match(right_context)
        or (CONTACT_PREFIX.match(left_context) and right_context[:4] in (" on ", " at "))
    )


def _mask_names(text: str, tokens: list[Token], start: int, end: int) -> str:
    parts = []
    for token in tokens:
        if token.is_name:
            parts.append(text[start : token.start])
            start = token.end
    return "@".join([*parts, text[start:end]])
