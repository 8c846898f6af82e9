"""The mutable record of one person during the annotation of a page."""

from dataclasses import dataclass, field

from verity_eq.reading.lexicons.first_names import NAME_AMBIGUITY_THRESHOLD
from verity_eq.reading.parser import Token
from verity_eq.reading.syntax_patterns import NON_PERSON_NOUNS
from verity_eq.schema.reading import Gender


@dataclass(eq=False)
class Entity:
    """A coreference cluster. An unnamed one, such as "a witness", keeps its pronouns from linking to a named person."""

    name: str | None
    mentions: list[Token] = field(default_factory=list)
    stated_gender: tuple[Gender, str] | None = None  # From an honorific, noun or statement, with its evidence.
    first_name: str = ""
    female_probability: float = 0.5  # Given `first_name`.
    roles: set[str] = field(default_factory=set)
    credit: bool = False

    @property
    def first_name_gender(self) -> Gender | None:
        """The gender of `first_name`, or None if the name is ambiguous."""
        if self.female_probability > 1 - NAME_AMBIGUITY_THRESHOLD:
            return "female"
        return "male" if self.female_probability < NAME_AMBIGUITY_THRESHOLD else None

    @property
    def is_nonbinary(self) -> bool:
        return self.stated_gender is not None and self.stated_gender[0] == "nonbinary"


def is_non_person(entity: Entity) -> bool:
    """Match "Ferguson, a small city", unless the entity also has a role noun."""
    has_non_person_appositive = any(
        noun.lower in NON_PERSON_NOUNS
        and noun.get_word_at(1) != "'s"
        and name.get_word_at(1) == ","
        and name.get_word_at(2) in ("a", "an")
        for name in entity.mentions
        for noun in name.get_dependents("appos")
    )
    return has_non_person_appositive and not entity.roles
