"""Finds the couples that a sentence states, so that a later "his wife" links to the person whom he married."""

from collections.abc import Iterator, Mapping

from verity_eq.reading.entity import Entity
from verity_eq.reading.parser import Sentence, Token
from verity_eq.reading.syntax_patterns import find_subject

SPOUSE_NOUNS = ("wife", "husband")
DATING_NOUNS = ("girlfriend", "boyfriend")
ENGAGEMENT_NOUNS = ("fiancé", "fiance", "fiancée", "fiancee")
# The nouns that each cue word licenses for both members of the couple.
PARTNER_NOUNS_BY_CUE = {
    cue: nouns
    for cues, nouns in (
        ("marriage married wed wedding", SPOUSE_NOUNS),
        ("dating romance relationship", DATING_NOUNS),
        ("engaged engagement proposed", ENGAGEMENT_NOUNS),
    )
    for cue in cues.split()
}


def get_reciprocal_nouns(noun: str) -> tuple[str, ...]:
    """Return the nouns that may denote the possessor of the partner noun `noun`. Other nouns have none."""
    return next((nouns for nouns in PARTNER_NOUNS_BY_CUE.values() if noun in nouns), ())


def find_couples(
    sentence: Sentence, entity_by_mention: Mapping[Token, Entity]
) -> Iterator[tuple[Entity, Entity, tuple[str, ...]]]:
    """Yield the named people of "Lee married Kim" and "Lee's marriage to Kim", with the nouns for a partner."""
    for cue in sentence.tokens:
        if (nouns := PARTNER_NOUNS_BY_CUE.get(cue.lower)) and not cue.get_dependents("neg"):
            members = [entity_by_mention.get(token) for token in _find_members(cue)]
            people = [member for member in members if member and member.name]
            if len(members) == len(set(people)) == 2:
                yield people[0], people[1], nouns


def _find_members(cue: Token) -> list[Token]:
    prepositions = [word for word in cue.get_dependents("prep") if word.lower in ("to", "with", "between")]
    objects = [*cue.get_dependents("dobj"), *(noun for word in prepositions for noun in word.get_dependents("pobj"))]
    if cue.tag.startswith("NN"):
        subject = next(iter(cue.get_dependents("poss")), None)
        if subject and subject.lower == "their":  # "Lee and Kim confirmed their engagement."
            subject = find_subject(cue.head) if cue.relation == "dobj" else None
    else:
        subject = find_subject(cue.head if cue.relation == "acomp" else cue)
    members = [subject, *objects] if subject else objects
    return [*members, *members[0].get_dependents("conj")] if len(members) == 1 else members
