"""Patterns for the parts of a written name: initials, suffixes, inversion and the phrases that introduce an alias."""

import re

INITIALS = re.compile(r"(?!U\.[SKN]\.|[AP]\.M\.|D\.C\.|E\.U\.|N\.[YJ]\.|L\.A\.|[QA]\.)(?:[A-Z]\.){1,3}")
ROMAN_NUMERAL = re.compile(r"(?=[IVX])X{0,2}(?:IX|IV|V?I{0,3})(?<!^X)")
GENERATIONAL_SUFFIXES = {"jr": "jr", "jnr": "jr", "sr": "sr", "snr": "sr", "junior": "jr", "senior": "sr"}
BIRTH_NAME_CUES = frozenset(("née", "nee", "né", "born", "formerly"))
_NAME_KIND = r"(?:(?:real|birth|maiden|married|stage|pen|ring|drag|legal|given|full|former|original|professional) )"
_ALIAS_VERB = (
    r"(?:known|famous|billed|credited|perform(?:s|ed|ing)?|writ(?:es|ing)|wrote|publish(?:es|ed|ing)|"
    r"record(?:s|ed|ing)|compet(?:es|ed|ing)|rac(?:es|ed)|r[au]ns?|"
    r"sw[ia]ms?|sings|sang|rap(?:s|ped)|djs|paint(?:s|ed)|blog(?:s|ged)|"
    r"stream(?:s|ed)|posts|tour(?:s|ed)|wrestle[sd]|fights|fought|box(?:es|ed))"
)
# Matches all the lower-cased tokens between a name and its alias, joined by spaces.
ALIAS_CUE = re.compile(
    r"(?:, \d+ )?(?:, (?:an?|the) [^,]{1,50}?)?(?:[,(—–] |-- )?(?:(?:who|but|and) )?"
    r"(?:(?:is|was|has|had|been|became|also|now|then|later|once|still|better|best|more|most|otherwise|\w+ly) )*"
    rf"(?:{_ALIAS_VERB}(?: (?!as |under |for )[\w']+){{0,4}} (?:as|under)"
    rf"|(?:(?:{_ALIAS_VERB}|goes|went|works|worked)(?: \w+){{0,3}} (?:under|by)"
    r"|uses|used|took|adopted) (?:the|his|her|their) "
    rf"(?:{_NAME_KIND}?name|pseudonym|alias|moniker|nickname|nom de plume)(?: of| ,)?"
    rf"|(?:whose )?(?:{_NAME_KIND}name|pseudonym)(?: is| was| :)?"
    r"|changed (?:his|her|their) name (?:to|from)"
    r"|nicknamed|goes by|went by|aka|a\.k\.a\.?|alias|born|n[ée]e|né|formerly|previously)"
)
ALIAS_CUE_ENDINGS = frozenset(
    "as under name pseudonym alias moniker nickname plume is was nicknamed by aka a.k.a. born née nee né".split()
)
REPORTING_VERBS = frozenset("said says told adds added".split())
INVERTED_NAME = re.compile(r"([^,]+),\s+(.+)", re.DOTALL)


def is_name_suffix(word: str) -> bool:
    """Match "Jr.", "Snr" and an upper-case Roman numeral."""
    is_generational = word.rstrip(".").lower() in GENERATIONAL_SUFFIXES and word not in ("junior", "senior")
    return is_generational or bool(ROMAN_NUMERAL.fullmatch(word))


def normalize_suffix(suffix: str) -> str:
    lower_suffix = suffix.rstrip(".").lower()
    return GENERATIONAL_SUFFIXES.get(lower_suffix, lower_suffix)


def uninvert_name(name: str) -> str:
    """Convert "REED, Ann" to "Ann Reed". Other names, such as "Tom Reed, Jr.", are returned unchanged."""
    match = INVERTED_NAME.fullmatch(name)
    if match is None or is_name_suffix(match[2]):
        return name
    surname, given_names = match.groups()
    if not given_names.isupper():
        surname = re.sub(r"[A-ZÀ-ÞĀ-Ž]{2,}", lambda letters: letters[0].title(), surname)
    return f"{given_names} {surname}"
