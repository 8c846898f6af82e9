"""Separates descriptive adjectives from those that only classify, count or measure."""

import re
from functools import lru_cache

from verity_eq.reading.extraction.adjectives import AdjectiveMatch, get_hyphenated_span
from verity_eq.reading.extraction.descriptors import CANONICAL_SPELLINGS, DESCRIPTORS
from verity_eq.reading.lexicons.person_nouns import is_person_noun
from verity_eq.reading.lexicons.word_lists import load_word_list
from verity_eq.reading.ner import is_headline
from verity_eq.reading.parser import Token

NATIONALITIES = load_word_list("nationalities") | {"anglo", "afro", "franco", "indo", "sino"}
NOT_DESCRIPTIVE = (
    load_word_list("not_descriptive")
    | NATIONALITIES
    | {word.replace(" ", "-") for word in (*DESCRIPTORS, *CANONICAL_SPELLINGS)}
)
CLASSIFYING = re.compile(
    r"\d|^(?:ex|then|anti|pro|co|vice|all|one|two|three|four|five|six|seven|eight|nine|ten|first|second|third)-"
    r"|-(?:based|born|year-old|elect|appointed|backed|era|term|time|ranked|ranking|seeded|leaning|american)$"
    r"|(?<!oscar)(?<!emmy)(?<!grammy)(?<!tony)(?<!bafta)(?<!globe)(?<!award)-nominated$"
    r"|-(?:in-law|in-chief|to-be|of-(?:one|two|three|four|five|six))$"
)
AWARD_COMPOUND = re.compile(r"(?:oscar|emmy|grammy|tony|bafta|award|prize)-(?:winning|nominated)")
# Not descriptive before an infinitive: "she is quick", but not "she was quick to deny it".
INFINITIVE_ADJECTIVES = frozenset("quick slow ready prepared careful early keen hard easy impossible poised".split())
# After a unit, an adjective only expresses a measurement: "five years old".
UNITS = re.compile(r"(?:year|yr|month|week|day|hour|decade|pound|stone|kilo|metre|meter)s?|f(?:oo|ee)?t|inch(?:es)?")
MEASURE_ADJECTIVES = frozenset("old older young younger tall taller shorter heavier lighter".split())
NOMINAL_ADJECTIVES = frozenset("great hopeful favorite favourite regular".split())
BIRTH_ORDER_ADJECTIVES = frozenset("older oldest younger youngest".split())
SIBLING_NOUNS = frozenset("sister brother sibling daughter son child".split())
PERFORMER_NOUNS = frozenset("star actor actress singer rapper hitmaker alum host".split())
QUOTATION_MARKS = ('"', "'")
# These are adjectives before a noun ("the smiling bride"), and verbs elsewhere ("she was seen smiling").
ACTIVITY_PARTICIPLES = frozenset("smiling grinning laughing crying sobbing weeping struggling".split())
FIXED_EXPRESSIONS = frozenset(
    "old enough, young enough, how little, same old, driven home, driven to, driven from, driven out, driven away, "
    "short of, shy of, hard of, engaged in, engaged with, engaged on, committed to, be honest, "
    "be frank, be fair, be clear, too bad, embroiled in, susceptible to, deserving of, sorry for, clear on, high on, "
    "leading by, close with, deep in, highest paid, best paid, great grandmother, great grandfather, good at, "
    "better choice".split(", ")
)

# Adjective-noun pairs in which the adjective modifies the role, not the person: "strong supporter".
NON_INTERSECTIVE_PAIRS = {
    (word, noun + ending)
    for words, nouns in (
        ("best good great old older oldest younger youngest big little dear", "friend pal brother son"),
        (
            "big bigger biggest huge great strong stronger strongest firm true massive solid",
            "fan supporter believer ally advocate proponent opponent critic admirer backer defender donor",
        ),
        ("old", "boss colleague rival foe nemesis ally flame self"),
        ("big bigger biggest clear hard tough", "name choice favorite favourite frontrunner winner loser sell"),
        ("leading", "candidate contender challenger rival opponent member lady man actor actress"),
        ("private", "lawyer attorney citizen investigator detective secretary"),
        ("distinguished", "professor fellow"),
        ("big little", "sister sis"),
        ("creative artistic musical", "director consultant"),
        ("offensive defensive wide tight", "coordinator receiver end lineman tackle back"),
    )
    for word in words.split()
    for noun in nouns.split()
    for ending in ("", "s")
}


@lru_cache(maxsize=20_000)
def is_classifying(word: str) -> bool:
    """Return whether the lower-case `word` is non-descriptive in every context."""
    is_nationality = NATIONALITIES.issuperset(word.split("-"))  # Also "Anglo-Irish".
    return word in NOT_DESCRIPTIVE or is_nationality or bool(CLASSIFYING.search(word))


def is_descriptive(word: str, match: AdjectiveMatch) -> bool:
    first_token = match.first_token
    is_proper = _is_proper_adjective(first_token) and not AWARD_COMPOUND.fullmatch(word)
    return not (is_classifying(word) or is_fixed_expression(word, first_token) or is_proper)


def is_fixed_expression(word: str, first_token: Token) -> bool:
    """Match "quick to deny", "short of", "five years old" and "strong supporter"."""
    previous_word, next_word = first_token.get_word_at(-1), first_token.get_word_at(1)
    return (
        (word in INFINITIVE_ADJECTIVES and next_word == "to")
        or f"{previous_word} {word}" in FIXED_EXPRESSIONS
        or f"{word} {next_word}" in FIXED_EXPRESSIONS
        or (word in INFINITIVE_ADJECTIVES and (next_word, first_token.get_word_at(2)) == ("not", "to"))
        or _is_active_verb(first_token)
        or _is_title_of_work(first_token)
        or _is_measure(first_token)
        or _is_birth_order(first_token)
        or _is_nominalized(first_token)
        or (word in ACTIVITY_PARTICIPLES and first_token.relation != "amod")
        or (first_token.relation == "amod" and (word, first_token.head.masked.lower()) in NON_INTERSECTIVE_PAIRS)
    )


def _is_proper_adjective(word: Token) -> bool:
    is_capitalized = word.text.istitle() and word.index > 0 and word.get_word_at(-1) not in ('"', "'", ":", "(")
    return is_capitalized and not is_headline([token.text for token in word.sentence.tokens])


def _is_active_verb(word: Token) -> bool:
    """Match "she has proven that" and "what motivated Lee"."""
    is_perfect = word.get_word_at(-1) in ("has", "have", "had") and word.relation != "amod"
    has_clause = word.lower in ("proven", "proved") and word.relation != "amod"
    return word.tag.startswith("V") and (is_perfect or has_clause or bool(word.get_dependents("dobj")))


def _is_title_of_work(word: Token) -> bool:
    """Match 'the "Fearless" singer' and "the Insecure star"."""
    last_token = get_hyphenated_span(word)[1]
    is_quoted = word.get_word_at(-1) in QUOTATION_MARKS and last_token.get_word_at(1) in QUOTATION_MARKS
    is_title = word.text[0].isupper() and (is_quoted or (word.get_word_at(-1) == "the" and word is last_token))
    noun = last_token.get_neighbor(1 + is_quoted)
    return is_title and noun is not None and noun.text in PERFORMER_NOUNS


def _is_birth_order(word: Token) -> bool:
    """Match "her younger sister" and "the younger Bush", where the adjective selects one of several relatives."""
    if word.lower not in BIRTH_ORDER_ADJECTIVES or word.relation != "amod":
        return False
    return word.head.lower in SIBLING_NOUNS or (word.head.is_name and word.get_word_at(-1) == "the")


def _is_nominalized(word: Token) -> bool:
    """Match "tennis great Lee", where the adjective is a noun."""
    previous, following = word.get_neighbor(-1), word.get_neighbor(1)
    follows_noun = previous is not None and previous.tag.startswith("NN")
    return word.lower in NOMINAL_ADJECTIVES and follows_noun and following is not None and following.is_name


def _is_measure(word: Token) -> bool:
    """Match "five years old" and "a little tired", but not "a little girl"."""
    if word.lower == "little" and word.get_word_at(-1) == "a":
        return not is_person_noun(word.get_word_at(1))
    unit = word.get_word_at(-2 if word.get_word_at(-1) == "-" else -1)
    return word.lower in MEASURE_ADJECTIVES and bool(UNITS.fullmatch(unit))
