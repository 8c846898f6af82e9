"""The annotations of one page. Offsets count code points in the page's text, and ends are exclusive."""

from typing import Literal, NamedTuple

Gender = Literal["female", "male", "nonbinary", "unknown"]
Sentiment = Literal["negative", "neutral", "positive"]
SENTIMENTS: tuple[Sentiment, ...] = ("negative", "neutral", "positive")
NameForm = Literal["full", "surname", "first_name", "other"]
Risk = Literal["low", "medium", "high"]
NO_PERSON = -1
EntityKind = Literal["person", "organization", "location"]
VerbRole = Literal["agent", "patient"]
AttributeKind = Literal["family_role", "age", "appearance", "gender_marking", "occupation", "descriptive_noun"]


class Person(NamedTuple):
    person_id: int
    name: str  # The most complete name on the page, without titles, in mixed case if the page has such a form.
    gender: Gender
    gender_evidence: str  # "none", or the evidence kind and its text: "pronoun: she", "first name: Alice".
    credit: bool  # Named only in a byline or a photo credit.
    affiliation: str | None = None  # The `name` of the first organization that the page states for them.


class Mention(NamedTuple):
    person_id: int
    start_char: int
    end_char: int
    kind: Literal["name", "pronoun", "nominal"]
    sentence_id: int
    name_form: NameForm | None  # None unless `kind` is "name".
    in_quote: bool  # In a direct quotation.


class Quote(NamedTuple):
    person_id: int
    start_char: int
    end_char: int
    kind: Literal["direct", "reported"]


class PersonSentence(NamedTuple):
    person_id: int
    sentence_id: int
    start_char: int
    end_char: int
    sentiment: Sentiment
    confidence: float


class Adjective(NamedTuple):
    person_id: int
    sentence_id: int
    start_char: int
    end_char: int
    adjective: str  # Lower case.
    relation: str
    negated: bool
    descriptive: bool
    in_quote: bool


class Descriptor(NamedTuple):
    """A term of race, ethnicity or religion that the text explicitly applies to a person."""

    person_id: int
    sentence_id: int
    start_char: int
    end_char: int
    descriptor: str  # The canonical spelling, such as "Black" or "African American".
    kind: Literal["race or ethnicity", "religion"]


class Attribute(NamedTuple):
    person_id: int
    sentence_id: int
    start_char: int
    end_char: int
    kind: AttributeKind
    value: str
    occupation_group: str | None
    negated: bool
    hypothetical: bool
    in_quote: bool


class Verb(NamedTuple):
    person_id: int
    sentence_id: int
    start_char: int
    end_char: int
    verb: str  # The lemma.
    role: VerbRole
    speech: bool
    negated: bool
    hypothetical: bool
    in_quote: bool


class SensitiveTopic(NamedTuple):
    topic: str
    confidence: float
    risk: Risk


class NamedEntity(NamedTuple):
    person_id: int  # `NO_PERSON` unless `kind` is "person".
    start_char: int
    end_char: int
    kind: EntityKind
    text: str
    name: str | None  # `text` with single spaces, or the full form of an acronym. None for a person.


class Reading(NamedTuple):
    """Each `(person_id, sentence_id)` in `adjectives`, `descriptors` or `attributes` has a row in `sentences`."""

    people: list[Person]
    mentions: list[Mention]
    quotes: list[Quote]
    sentences: list[PersonSentence]
    adjectives: list[Adjective]
    descriptors: list[Descriptor]
    attributes: list[Attribute]
    verbs: list[Verb]
    topics: list[SensitiveTopic]
    entities: list[NamedEntity]

    @classmethod
    def create_empty(cls) -> Reading:
        return cls._make([] for _ in cls._fields)
