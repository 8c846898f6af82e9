"""Decides the group of an occupation such as "president" or "director" from the workplace that the text names."""

from collections.abc import Iterable
from itertools import takewhile

from verity_eq.reading.extraction.attributes.following_names import NOUN_PHRASE_TAGS
from verity_eq.reading.extraction.attributes.terms import Lexicon, Term
from verity_eq.reading.parser import Token

ROLE_KEYS = frozenset(("variable_roles", "staff_roles", "dependent_roles"))
NON_GROUP_KEYS = ROLE_KEYS | {"sport_topic"}
MIN_SPORT_WORDS, MIN_SPORT_WORD_SHARE = 2, 0.015  # Of a page about sport.
SPORT_STAFF_ROLES = frozenset("boss manager chairman chief director owner assistant official".split())
WORKPLACE_PREPOSITIONS = frozenset("of at for with in on to".split())
MAX_WORKPLACE_TOKENS = 9
PERFORMANCE_GROUPS = ("arts", "media", "sport")
# A proper name is enough of a workplace for these: "head of Acme".
LEADING_ROLES = frozenset("head leader boss chief alum alumna advocate".split())
MINISTERIAL_ROLES = ("secretary", "minister", "chancellor")


def get_occupation_group(term: Term, is_title: bool, lexicon: Lexicon, is_sport_page: bool) -> str | None:
    """Return the group of `term`, or None if it is no occupation here. `is_title` is True for "Speaker Lee"."""
    group = min(term.keys)
    role_keys = lexicon.workplaces.get_keys(term.value) & ROLE_KEYS
    if not role_keys:
        return group
    complement, modifiers = _get_complement(term.last_token), _get_modifiers(term.first_token)
    if is_title:  # "After the election President Lee left."
        modifiers = [token for token in modifiers if token.text[0].isupper()]
    if term.value in ("expert", "specialist"):
        return group if complement or modifiers else None
    workplace_group = find_workplace_group(complement, lexicon) or find_workplace_group(modifiers, lexicon)
    if term.value == "officer" and any(token.lower == "chief" for token in modifiers):
        return "security" if workplace_group == "security" else "business"
    if term.value in ("rep", "representative") and term.last_token.get_word_at(1) == "for" and complement:
        return "business" if any(token.is_name for token in complement) else workplace_group or group
    if workplace_group:
        return _combine_groups(term, role_keys, workplace_group)
    if is_sport_page and (group == "sport" or term.value in SPORT_STAFF_ROLES):
        return "sport"
    if term.value == "director" and not complement and not any(map(_is_proper_noun, modifiers)):
        return "arts"
    return group if is_title else _get_unlisted_workplace_group(term, role_keys, complement + modifiers)


def _combine_groups(term: Term, role_keys: frozenset[str], workplace_group: str) -> str | None:
    group = min(term.keys)
    if group == "sport" and "dependent_roles" in role_keys:  # "Olympic runner", but not "defender of the party".
        return workplace_group if workplace_group == "sport" else None
    if group in PERFORMANCE_GROUPS and workplace_group not in PERFORMANCE_GROUPS and term.value != "captain":
        return "media" if term.value == "writer" and workplace_group == "politics" else group
    if group == "politics" and workplace_group == "government" and term.value in MINISTERIAL_ROLES:
        return group
    return "government" if workplace_group == "politics" and "staff_roles" in role_keys else workplace_group


def _get_unlisted_workplace_group(term: Term, role_keys: frozenset[str], context: list[Token]) -> str | None:
    """A country or a public body is in the word lists, or has initials. Other named employers count as companies."""
    has_named_workplace = any(map(_is_proper_noun, context))
    if "dependent_roles" in role_keys and not (has_named_workplace and term.value in LEADING_ROLES):
        return None
    is_company = has_named_workplace and not any(token.is_name or token.text.isupper() for token in context)
    if (has_named_workplace and term.value.endswith("president")) or (is_company and term.value == "spokesman"):
        return "business"
    return min(term.keys)


def _is_proper_noun(token: Token) -> bool:
    return token.tag == "NNP" and not token.is_name


def is_about_sport(text: str, lexicon: Lexicon) -> bool:
    words = text.lower().split()
    sport_word_count = sum(map(lexicon.workplaces.get_words("sport_topic").__contains__, words))
    return sport_word_count >= max(MIN_SPORT_WORDS, MIN_SPORT_WORD_SHARE * len(words))


def find_workplace_group(tokens: Iterable[Token], lexicon: Lexicon) -> str | None:
    """Return the group of the phrase's head: the last workplace term before "of", "for" or "at"."""
    group = None
    for term in lexicon.workplaces.find_terms(list(tokens)):
        if groups := term.keys - NON_GROUP_KEYS:
            group = min(groups)
            if term.last_token.get_word_at(1) in ("of", "for", "at"):
                break
    return group


def get_noun_phrase_after(token: Token) -> list[Token]:
    following = token.sentence.tokens[token.index + 1 : token.index + 1 + MAX_WORKPLACE_TOKENS]
    tags = (*NOUN_PHRASE_TAGS, "POS", "DT", "VBG", "CC")
    return list(takewhile(lambda word: word.tag.startswith(tags) or word.lower in ("of", "at", "for"), following))


def _get_complement(noun: Token) -> list[Token]:
    preposition = noun.get_neighbor(1)
    return get_noun_phrase_after(preposition) if preposition and preposition.lower in WORKPLACE_PREPOSITIONS else []


def _get_modifiers(noun: Token) -> list[Token]:
    preceding = noun.sentence.tokens[max(noun.index - MAX_WORKPLACE_TOKENS, 0) : noun.index]
    return list(takewhile(lambda word: word.tag.startswith((*NOUN_PHRASE_TAGS, "POS")), reversed(preceding)))[::-1]
