"""Finds people who are identified as someone's relative or partner, or as a parent."""

from collections.abc import Iterator

from verity_eq.reading.extraction.adjectives import get_hyphenated_span
from verity_eq.reading.extraction.attributes.ages import parse_number
from verity_eq.reading.extraction.attributes.following_names import DURATION_NOUNS
from verity_eq.reading.extraction.attributes.linking import Link, Match, SentenceLinker
from verity_eq.reading.extraction.attributes.terms import Term
from verity_eq.reading.extraction.verbs import get_verb_lemma
from verity_eq.reading.lexicons.person_nouns import is_plural_person_noun

ADDRESS_TITLES = frozenset("father mother brother sister uncle aunt auntie mama papa daddy patriarch".split())
FICTIONAL_MODIFIERS = frozenset(
    "onscreen screen tv fictional movie character spiritual intellectual political fairy".split()
)
SILENCE_LEMMAS = frozenset("keep remain stay".split())  # "Remained mum".
ROMANTIC_MODIFIERS = frozenset(
    "longtime long time term ex then former new romantic real life late current off rumored rumoured".split()
)


def find_family_roles(linker: SentenceLinker) -> Iterator[Match]:
    for term in linker.lexicon.family_roles.find_terms(linker.tokens):
        if not _is_figurative(term, linker):
            first_token, last_token = get_hyphenated_span(term.first_token)[0], get_hyphenated_span(term.last_token)[1]
            for link in linker.link_term(term):
                if _has_relative(term, link):
                    yield Match(link, first_token, last_token, term.value)


def _is_figurative(term: Term, linker: SentenceLinker) -> bool:
    """Match "Father Brown", "the father of the atom bomb", "her on-screen son" and the prefix of "ex-mayor"."""
    first_token, noun = term.first_token, term.last_token
    if first_token.get_word_at(-1) in FICTIONAL_MODIFIERS or (noun.lower, noun.get_word_at(1)) == ("ex", "-"):
        return True
    if noun.lower == "mum" and get_verb_lemma(noun.get_word_at(-1) or "be") in SILENCE_LEMMAS:
        return True
    if first_token.text.istitle() and term.value in ADDRESS_TITLES and not term.is_plural:
        is_possessed = first_token.get_word_at(-1) in ("his", "her", "'s", "'", "their", "my", "with")
        if not is_possessed and (name := noun.get_neighbor(1)) and name.is_name:
            return True
    if noun.get_word_at(1) != "of" or term.value not in ("father", "mother", "godfather", "godmother", "son", "child"):
        return False
    objects = [word for preposition in noun.get_dependents("prep") for word in preposition.get_dependents("pobj")]
    return bool(objects) and not (
        objects[0].is_name
        or parse_number(objects[0].lower) is not None
        or objects[0].tag in ("PRP", "WP")
        or objects[0].lower in ("family", "household", "brood", "couple", *DURATION_NOUNS)
        or linker.lexicon.is_role(objects[0])
        or is_plural_person_noun(objects[0].lower)
    )


def _has_relative(term: Term, link: Link) -> bool:
    if "standalone" in term.keys:
        return True
    noun, name = term.last_token, link.mention
    is_title = name.is_name and name.index == noun.index + 1
    precedes_name = name.is_name and name.index > noun.index
    modifiers = noun.sentence.tokens[max(term.first_token.index - 4, 0) : term.first_token.index]
    has_possessor = bool(noun.get_dependents("poss")) or any(word.tag in ("PRP$", "POS") for word in modifiers)
    if "relational" in term.keys:
        return has_possessor or precedes_name or noun.get_word_at(1) in ("of", "to")
    if term.value in ("partner", "love", "flame"):
        is_unmodified = not modifiers or modifiers[-1].tag in ("PRP$", "POS", "IN", "CC")
        is_romantic = term.first_token.get_word_at(-1) in ROMANTIC_MODIFIERS or (is_unmodified and term.value != "love")
        return (has_possessor or is_title) and is_romantic and noun.get_word_at(1) not in ("in", "at", "on", "for")
    is_birth_order = noun.get_word_at(-1) in ("first", "second", "third", "fourth") and noun.get_word_at(1) == "for"
    return has_possessor or is_birth_order or noun.get_word_at(1) == "of" or (precedes_name and term.is_plural)
