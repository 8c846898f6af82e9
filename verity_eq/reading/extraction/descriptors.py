"""Extracts terms of race, ethnicity or religion that the text explicitly applies to a person. Nothing is inferred."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from verity_eq.reading.entity import Entity
from verity_eq.reading.extraction.adjectives import AdjectiveMatch, extract_adjectives, get_hyphenated_span
from verity_eq.reading.extraction.descriptor_filters import ROLE_MODIFIERS, is_asserted, is_certain_reference
from verity_eq.reading.parser import Sentence, Token
from verity_eq.reading.syntax_patterns import find_describing_nouns, is_role_noun

DescriptorKind = Literal["race or ethnicity", "religion"]
ETHNICITY_TERMS = (
    "Black, White, Caucasian, African American, Asian, Asian American, South Asian, East Asian, Hispanic, Latino, "
    "Native American, Indigenous, Aboriginal, Maori, Inuit, Roma, Arab, Arab American, Kurdish, Uyghur, Rohingya, "
    "Tamil, Biracial, Multiracial, Mixed Race, Afro Caribbean, Afro Latino, Pacific Islander, Mexican American, "
    "Cuban American, Indian American, Chinese American, Korean American, Japanese American, Somali American"
)
RELIGION_TERMS = (
    "Christian, Catholic, Protestant, Evangelical, Baptist, Methodist, Presbyterian, Anglican, Lutheran, Pentecostal, "
    "Mormon, Quaker, Muslim, Sunni, Shia, Jewish, Hindu, Sikh, Buddhist, Jain, Atheist, Scientologist"
)
CANONICAL_SPELLINGS = {
    "latina": "latino",
    "latinx": "latino",
    "jew": "jewish",
    "shiite": "shia",
    "uighur": "uyghur",
    "kurd": "kurdish",
    "bi racial": "biracial",
    "multi racial": "multiracial",
}
DESCRIPTORS: dict[str, tuple[str, DescriptorKind]] = {
    **{word.lower(): (word, "race or ethnicity") for word in ETHNICITY_TERMS.split(", ")},
    **{word.lower(): (word, "religion") for word in RELIGION_TERMS.split(", ")},
}
# Before these nouns the term modifies a movement or institution: "white nationalist", "Christian Democrat".
EXCLUDED_HEAD_NOUNS = frozenset(
    "nationalist supremacist separatist house democrat democratic union brotherhood coalition caucus lives panther "
    "science league rights studies history affairs outreach church university college collar belt comedy rock "
    "world campaign vote community".split()
)
DESCRIPTOR_BIGRAMS = {tuple(word.split()) for word in DESCRIPTORS if " " in word}
DESCRIPTOR_WORDS = frozenset(" ".join((*DESCRIPTORS, *CANONICAL_SPELLINGS)).split())


class DescriptorMatch(NamedTuple):
    first_token: Token
    last_token: Token
    descriptor: str
    kind: DescriptorKind


def find_descriptors(mentions: list[Token], person: Entity, sentences: Sequence[Sentence]) -> list[DescriptorMatch]:
    """Return the distinct descriptors of one person's `mentions`, which all lie in one sentence."""
    if DESCRIPTOR_WORDS.isdisjoint(token.lower for token in mentions[0].sentence.tokens):
        return []
    matches = (
        match
        for mention in mentions
        if is_certain_reference(mention, person, sentences)
        for match in extract_descriptors(mention, list(extract_adjectives(mention)))
    )
    return list({match.first_token: match for match in matches}.values())


def extract_descriptors(mention: Token, adjectives: list[AdjectiveMatch]) -> Iterator[DescriptorMatch]:
    # The parser tags some descriptors as nouns: "a Muslim", "the Latina senator".
    nouns = [noun for noun in (mention, *find_describing_nouns(mention)) if not noun.is_name]
    words = [match.last_token for match in adjectives if not match.negated]
    words += [noun for noun in nouns if noun.lower not in ("black", "white")]
    compounds = [word for noun in nouns if is_role_noun(noun) for word in noun.get_dependents("compound")]
    words += compounds  # The parser can also attach "white" to "police" in "a white police officer".
    words += [word for noun in compounds if noun.lower in ROLE_MODIFIERS for word in noun.get_dependents("amod")]
    seen = set()
    for word in words:
        first_token, last_token = get_hyphenated_span(word)
        if (first_token.get_word_at(-1), first_token.lower) in DESCRIPTOR_BIGRAMS:
            first_token = first_token.get_neighbor(-1) or first_token
        tokens = word.sentence.tokens[first_token.index : last_token.index + 1]
        key = " ".join(CANONICAL_SPELLINGS.get(token.lower, token.lower) for token in tokens if token.text != "-")
        key = CANONICAL_SPELLINGS.get(key, key)
        if key not in DESCRIPTORS or last_token in seen or _modifies_non_person(first_token, last_token):
            continue
        if is_asserted(mention, first_token, last_token):
            seen.add(last_token)
            yield DescriptorMatch(first_token, last_token, *DESCRIPTORS[key])


def _modifies_non_person(first_token: Token, last_token: Token) -> bool:
    next_token = last_token.get_neighbor(1)
    if next_token is None:
        return False
    if {next_token.lower, next_token.lower.removesuffix("s")} & EXCLUDED_HEAD_NOUNS or (
        last_token.lower,
        next_token.lower,
    ) in DESCRIPTOR_BIGRAMS:
        return True
    if first_token.lower in ("black", "white"):  # "White with rage", "the Black Swan star".
        return next_token.lower in ("with", "as") or (
            next_token.tag == "NNP" and not next_token.is_name and not is_role_noun(next_token)
        )
    return False
