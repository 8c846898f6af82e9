"""Infers gender as the page presents it: from explicit statements, then pronouns, then the first name."""

import re
from collections import Counter

from verity_eq.reading.entity import Entity
from verity_eq.reading.gender.honorifics import find_couple_evidence, is_couple_title
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_HONORIFIC, GENDER_BY_NOUN, GENDER_BY_PRONOUN
from verity_eq.reading.parser import Token
from verity_eq.reading.syntax_patterns import (
    find_describing_nouns,
    find_plural_title,
    find_titles,
)
from verity_eq.schema.reading import Gender

MIN_FIRST_NAME_PROBABILITY = 0.82  # Required for a first name to determine gender without other evidence.
DECISIVE_NAME_THRESHOLD = 0.04
UNRELIABLE_NOUNS = frozenset(("fiancé", "fiance", "fiancée", "fiancee"))
_NONBINARY_TERMS = r"(?:non ?-? ?binary|genderqueer|gender ?-? ?fluid|agender)"
# Matched against the words that follow a mention.
NONBINARY_STATEMENT = re.compile(
    r"(?:, \d+ )?(?:[,(] )?(?:who )?(?:(?:also|now|publicly|has|have|recently|\w+ and) )*(?:"
    rf"(?:is|are|identif\w+ as|c[ao]me out as|an?) (?:(?!not|of|for|to|with|about|in)\w+ ,? ?){{0,2}}"
    rf"(?P<identity>{_NONBINARY_TERMS})(?! (?:rights|issues|people|youth|communit|ally))"
    r"|(?:(?:uses?|prefers?|goes by|whose pronouns are) (?:\w+ ){0,5}|(?<=\( ))(?:\" )?"
    r"(?P<pronouns>they ?(?:/|and|,) ?them))"
)


def collect_roles_and_gender(entity: Entity) -> None:
    """Set `entity.roles` from the nouns that describe its mentions, and `entity.stated_gender` by majority vote."""
    evidence: list[tuple[Gender, str]] = []
    for mention in entity.mentions:
        evidence += _find_nonbinary_evidence(mention)
        evidence += _find_group_evidence(mention, entity)
        evidence += find_couple_evidence(mention)
        for noun in find_describing_nouns(mention):
            word = noun.lower.rstrip(".")
            entity.roles.add(word)
            if is_couple_title(noun):
                continue
            precedes_name = noun.index == mention.index - 1 and noun.text[0].isupper() and noun.text != "MS"
            if word in UNRELIABLE_NOUNS or (
                word == "mrs" and " " in mention.text and entity.first_name_gender == "male"
            ):
                continue  # "Mrs John Smith" does not refer to John.
            if word in GENDER_BY_HONORIFIC and precedes_name:
                evidence.append((GENDER_BY_HONORIFIC[word], f"honorific: {noun.text}"))
            elif (
                word in GENDER_BY_NOUN
                and _refers_to_person(noun, mention)
                and (
                    entity.first_name_gender in (None, GENDER_BY_NOUN[word]) or _is_reliable_construction(noun, mention)
                )
            ):
                evidence.append((GENDER_BY_NOUN[word], f"noun: {word}"))
    votes = Counter(gender for gender, _ in evidence)
    if "nonbinary" in votes or votes["female"] != votes["male"]:
        gender = "nonbinary" if "nonbinary" in votes else votes.most_common(1)[0][0]
        entity.stated_gender = next(item for item in evidence if item[0] == gender)


def infer_gender(entity: Entity) -> tuple[Gender, str]:
    if entity.stated_gender:
        return entity.stated_gender
    pronouns = [mention for mention in entity.mentions if mention.lower in GENDER_BY_PRONOUN and not mention.is_name]
    votes = Counter(GENDER_BY_PRONOUN[pronoun.lower] for pronoun in pronouns)
    if votes["female"] != votes["male"] and not _is_stray_pronoun(pronouns, entity):
        gender = votes.most_common(1)[0][0]
        return gender, f"pronoun: {next(word.lower for word in pronouns if GENDER_BY_PRONOUN[word.lower] == gender)}"
    if max(entity.female_probability, 1 - entity.female_probability) >= MIN_FIRST_NAME_PROBABILITY:
        return "female" if entity.female_probability > 0.5 else "male", f"first name: {entity.first_name}"
    return "unknown", "none"


def _is_stray_pronoun(pronouns: list[Token], entity: Entity) -> bool:
    """Match a single non-subject pronoun, in a sentence without the name, that contradicts a decisive first name."""
    pronoun, *others = pronouns
    is_female = GENDER_BY_PRONOUN[pronoun.lower] == "female"
    return (
        not others
        and pronoun.lower not in ("she", "he")
        and (entity.female_probability if is_female else 1 - entity.female_probability) < DECISIVE_NAME_THRESHOLD
        and not any(mention.is_name and mention.sentence is pronoun.sentence for mention in entity.mentions)
    )


def _refers_to_person(noun: Token, name: Token) -> bool:
    """Reject "Iron Man", "drag queen", and "wife" in "Lee, his wife and their son"."""
    if noun.get_word_at(-1) in ("drag", "-") and noun.get_word_at(-2) not in ("ex", "then", "step", "half"):
        return False
    if (
        noun.text[0].isupper()
        and (previous := noun.get_neighbor(-1))
        and previous.tag == "NNP"
        and noun.lower != "lady"
    ):
        return previous.lower in ("crown", "queen") or noun.lower.endswith("woman")
    is_list_item = (
        noun.relation in ("appos", "conj")
        and noun.head is name
        and noun.get_dependents("poss")
        and noun.get_dependents("cc")
    )
    return not is_list_item and (noun.lower not in ("guy", "man") or noun.text.islower())


def _is_reliable_construction(noun: Token, name: Token) -> bool:
    """Match constructions that parser errors rarely produce: "his wife, Lee" and "Lee, a mother"."""
    if noun.index > name.index:
        return bool(noun.get_dependents("det", "poss", "amod", "nummod")) or noun.get_word_at(1) == "of"
    return name.index - noun.index <= 1 + (noun.get_word_at(1) == ",")


def _find_group_evidence(mention: Token, entity: Entity) -> list[tuple[Gender, str]]:
    """Use a plural title: "the sisters Alex and Sam". For later conjuncts, an unambiguous first name wins."""
    plural_title = find_plural_title(mention)
    if plural_title is None or (gender := GENDER_BY_NOUN.get(plural_title.lower[:-1])) is None:
        return []
    is_compatible = plural_title.get_neighbor(1) is mention or entity.first_name_gender in (None, gender)
    return [(gender, f"noun: {plural_title.lower}")] if is_compatible else []


def _find_nonbinary_evidence(mention: Token) -> list[tuple[Gender, str]]:
    left_context = "".join(mention.get_word_at(offset) for offset in range(-5, 0))
    titles = "".join(title.lower for title in reversed(find_titles(mention)))
    if re.search(_NONBINARY_TERMS + re.escape(titles) + "$", left_context):
        return [("nonbinary", "stated: nonbinary")]
    right_context = " ".join(token.lower for token in mention.sentence.tokens[mention.index + 1 : mention.index + 16])
    if match := NONBINARY_STATEMENT.match(right_context):
        return [("nonbinary", "stated: " + ("nonbinary" if match["identity"] else "they/them"))]
    return []
