"""Links pronouns and epithets that precede a person's name: "She was exhausted. Ann Lee had run all night"."""

from bisect import insort

from verity_eq.reading.coreference.nominals import has_second_referent, is_epithet
from verity_eq.reading.entity import Entity
from verity_eq.reading.extraction.attribution import CUE_VERBS
from verity_eq.reading.extraction.quotations import QuotationIndex
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_NOUN, GENDER_BY_PRONOUN
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token
from verity_eq.reading.syntax_patterns import get_phrase_head
from verity_eq.schema.reading import Gender

MAX_SENTENCE_DISTANCE = 2  # From the last pronoun to the name.


def link_cataphora(people: list[Entity], entity_by_mention: dict[Token, Entity], quotations: QuotationIndex) -> None:
    """Merge each unnamed entity of pronouns and epithets into its postcedent, updating `entity_by_mention`."""
    for entity in dict.fromkeys(entity_by_mention.values()):
        if entity.name or not all(map(_may_be_cataphor, entity.mentions)):
            continue
        if postcedent := _find_postcedent(entity.mentions, people, quotations):
            for token in entity.mentions:
                entity_by_mention[token] = postcedent
                insort(postcedent.mentions, token, key=lambda mention: mention.start)


def _may_be_cataphor(mention: Token) -> bool:
    return mention.lower in GENDER_BY_PRONOUN or (is_epithet(mention) and not has_second_referent(mention))


def _find_postcedent(mentions: list[Token], people: list[Entity], quotations: QuotationIndex) -> Entity | None:
    """Return the first person with the gender of `mentions`, if that person is the topic of a later sentence."""
    genders = (GENDER_BY_PRONOUN.get(word.lower) or GENDER_BY_NOUN.get(word.lower) for word in mentions)
    if (gender := next(filter(None, genders), None)) is None:
        return None
    agreeing = (person for person in people if not person.credit and _get_gender(person) == gender)
    person = min(agreeing, key=lambda person: person.mentions[0].start, default=None)
    if person is None:
        return None
    name = person.mentions[0]
    distance = name.sentence.index - mentions[-1].sentence.index
    return person if 0 < distance <= MAX_SENTENCE_DISTANCE and _is_topic(name, quotations) else None


def _get_gender(person: Entity) -> Gender | None:
    """Return the gender that `person` has without the cataphoric pronouns, or None if it is ambiguous."""
    if person.stated_gender:
        return person.stated_gender[0]
    genders = {GENDER_BY_PRONOUN[mention.lower] for mention in person.mentions if mention.lower in GENDER_BY_PRONOUN}
    if not genders:
        return person.first_name_gender
    return genders.pop() if len(genders) == 1 else None


def _is_topic(name: Token, quotations: QuotationIndex) -> bool:
    """Match the subject of a main clause. A quoted source is excluded, because it usually speaks of someone else."""
    phrase = get_phrase_head(name)
    is_main_subject = phrase.relation in SUBJECT_RELATIONS and phrase.head.relation == "ROOT"
    return is_main_subject and phrase.head.lower not in CUE_VERBS and quotations.find_at(name.start) is None
