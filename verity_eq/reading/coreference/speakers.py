"""Coreference that follows from quote attribution. It runs after the resolver, whose ranker it does not affect."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator

from verity_eq.reading.coreference.nominals import is_definite
from verity_eq.reading.entity import Entity
from verity_eq.reading.extraction.attribution import CUE_VERBS, Utterance
from verity_eq.reading.extraction.quotations import find_nested_quotations
from verity_eq.reading.lexicons.gendered_words import FIRST_PERSON_PRONOUNS, GENDER_BY_NOUN, GENDER_BY_PRONOUN
from verity_eq.reading.parser import Sentence, Token
from verity_eq.reading.syntax_patterns import is_role_noun
from verity_eq.schema.reading import Gender

MAX_SPEAKER_DISTANCE = 3  # Sentences between a speaker pronoun and the previous speaker.
MIN_NAME_PROBABILITY = 0.03  # That the previous speaker's first name has the pronoun's gender.
DOCUMENT_NOUNS = frozenset("statement letter tweet post email message".split())
UNNAMED_SOURCE_NOUNS = frozenset(
    "official source aide adviser advisor staffer insider person spokesperson spokesman spokeswoman representative "
    "friend witness caller man woman girl boy judge officer reporter interviewer host author user fan".split()
)
# "I" is a numeral after these words.
NUMBERED_NOUNS = frozenset("war phase part type class title division chapter act volume stage level article".split())


def find_speakers(
    utterances: list[Utterance], entity_by_mention: dict[Token, Entity]
) -> list[tuple[Utterance, Entity]]:
    """Return the `utterances` of named people, each with its speaker.

    A pronoun or a definite noun that the resolver left without an antecedent refers to the previous speaker.
    """
    speakers = []
    speaker_by_token: dict[Token, Entity | None] = {}
    previous_token: Token | None = None
    for utterance in utterances:
        token = utterance.speaker
        if token not in speaker_by_token:
            entities = (entity_by_mention.get(mention) for mention in _iter_speaker_mentions(token))
            entity = next((entity for entity in entities if entity and entity.name), None)
            if entity is None and previous_token and (previous_speaker := speaker_by_token[previous_token]):
                distance = token.sentence.index - previous_token.sentence.index
                unnamed = entity_by_mention.get(token)
                if unnamed and 0 <= distance <= MAX_SPEAKER_DISTANCE and _may_corefer(unnamed, previous_speaker):
                    entity = previous_speaker
                    for mention in unnamed.mentions:
                        _add_mention(mention, entity, entity_by_mention)
                elif distance == 1 and utterance.kind == "direct" and _is_anaphoric_role(token, previous_speaker):
                    entity = previous_speaker
            speaker_by_token[token] = entity
        if speaker := speaker_by_token[token]:
            speakers.append((utterance, speaker))
        previous_token = token
    return speakers


def _iter_speaker_mentions(speaker: Token) -> Iterator[Token]:
    """Yield `speaker`, and the name in "his lawyer, Lee,", "sponsor and senator Lee" or "Lee's statement"."""
    yield speaker
    yield from speaker.get_dependents("appos")
    if speaker.relation == "appos":
        yield speaker.head
    if speaker.tag in ("NN", "NNP") and is_role_noun(speaker) and not speaker.get_dependents("det", "poss"):
        yield from (name for name in speaker.get_dependents("conj") if name.is_name)
    if speaker.lower in DOCUMENT_NOUNS:
        yield from speaker.get_dependents("poss")
        for preposition in speaker.get_dependents("prep"):
            if preposition.lower in ("from", "by"):
                yield from preposition.get_dependents("pobj")


def _may_corefer(unnamed: Entity, person: Entity) -> bool:
    """Return whether `unnamed` consists of pronouns whose gender `person` does not rule out."""
    genders = {GENDER_BY_PRONOUN.get(mention.lower) for mention in unnamed.mentions}
    gender = genders.pop()
    return gender is not None and not genders and _allows_gender(person, gender)


def _allows_gender(person: Entity, gender: Gender) -> bool:
    if person.stated_gender:
        return person.stated_gender[0] == gender
    name_probability = person.female_probability if gender == "female" else 1 - person.female_probability
    return name_probability > MIN_NAME_PROBABILITY and all(
        GENDER_BY_PRONOUN.get(mention.lower, gender) == gender for mention in person.mentions
    )


def _is_anaphoric_role(noun: Token, person: Entity) -> bool:
    """Match '," the co-host continued'. Nouns such as "official" usually denote an unnamed source instead."""
    gender = GENDER_BY_NOUN.get(noun.lower)
    return (
        noun.tag != "NNS"
        and noun.text.islower()
        and noun.get_word_at(1) in CUE_VERBS
        and (is_role_noun(noun) or noun.lower == "hopeful")
        and noun.lower not in UNNAMED_SOURCE_NOUNS
        and is_definite(noun)
        and (gender is None or _allows_gender(person, gender))
    )


def link_first_person(
    text: str,
    sentences: list[Sentence],
    speakers: list[tuple[Utterance, Entity]],
    entity_by_mention: dict[Token, Entity],
) -> list[Token]:
    """Link "I", "me" and "my" in direct speech to the speaker, and return the linked pronouns."""
    linked = []
    for utterance, entity in speakers:
        if utterance.kind == "direct":
            for pronoun in _find_first_person_pronouns(text, sentences, utterance):
                if pronoun not in entity_by_mention:
                    _add_mention(pronoun, entity, entity_by_mention)
                    linked.append(pronoun)
    return linked


def _find_first_person_pronouns(text: str, sentences: list[Sentence], utterance: Utterance) -> Iterator[Token]:
    first = bisect_right(sentences, utterance.start, key=lambda sentence: sentence.end)
    last = bisect_left(sentences, utterance.end, key=lambda sentence: sentence.start)
    pronouns = [
        token
        for sentence in sentences[first:last]
        for token in sentence.tokens
        if token.lower in FIRST_PERSON_PRONOUNS
        and utterance.start <= token.start < utterance.end
        and _is_pronoun(token)
    ]
    # In a nested quotation, "I" is whoever the speaker is quoting.
    nested_quotations = find_nested_quotations(text, utterance.start, utterance.end) if pronouns else []
    for pronoun in pronouns:
        if not any(quotation.start <= pronoun.start < quotation.end for quotation in nested_quotations):
            yield pronoun


def _is_pronoun(token: Token) -> bool:
    """Reject "World War I", "I-95", "the mine", "Me Too" and "oh my God"."""
    previous, next_word = token.get_neighbor(-1), token.get_word_at(1)
    previous_word = previous.lower if previous else ""
    if token.is_name or next_word == "-" or previous_word == "-":
        return False
    if token.lower == "i":
        return not (
            previous
            and previous_word in NUMBERED_NOUNS
            and (previous.text[0].isupper() or previous_word in ("phase", "type"))
        )
    if token.lower == "mine":
        return previous_word in ("of", "is", "was", "are", "were", "'s", "not", "and", "than", "like", "to", "with")
    if token.lower == "my":
        return next_word not in ("god", "gosh", "goodness")
    return not (token.text in ("Me", "ME") and previous_word.isalpha())


def _add_mention(token: Token, entity: Entity, entity_by_mention: dict[Token, Entity]) -> None:
    entity_by_mention[token] = entity
    insort(entity.mentions, token, key=lambda mention: mention.start)
