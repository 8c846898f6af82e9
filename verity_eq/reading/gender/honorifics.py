"""Gender from an honorific, including the coordinated honorifics of a couple: "Mr and Mrs Tom and Ann Reed"."""

from verity_eq.reading.lexicons.first_names import get_female_probability
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_HONORIFIC
from verity_eq.reading.lexicons.person_nouns import TITLES
from verity_eq.reading.parser import Token
from verity_eq.schema.reading import Gender

CONJUNCTIONS = ("and", "&")


def get_honorific_gender(name: Token) -> Gender | None:
    previous = name.get_neighbor(-1)
    if previous is None or not previous.text[0].isupper() or previous.text == "MS" or is_couple_title(previous):
        return None
    return GENDER_BY_HONORIFIC.get(previous.lower.rstrip("."))


def is_couple_title(title: Token) -> bool:
    """Match either title of "Dr and Mrs", which does not describe the adjacent name alone."""
    return _is_title(title) and any(
        title.get_word_at(offset) in CONJUNCTIONS and _is_title(title.get_neighbor(2 * offset)) for offset in (-1, 1)
    )


def find_couple_evidence(name: Token) -> list[tuple[Gender, str]]:
    """Assign a couple's titles to their two names in order, unless the first names indicate the reverse order."""
    is_second = name.get_word_at(-1) in CONJUNCTIONS
    first, second = (name.get_neighbor(-2), name) if is_second else (name, name.get_neighbor(2))
    if not (first and second and first.is_name and second.is_name and first.get_word_at(1) in CONJUNCTIONS):
        return []
    first_title, second_title = first.get_neighbor(-3), first.get_neighbor(-1)
    if not (first_title and second_title and first.get_word_at(-2) in CONJUNCTIONS and is_couple_title(second_title)):
        return []
    first_probability, second_probability = (get_female_probability(token.text.split()[0]) for token in (first, second))
    titles = [first_title, second_title]
    genders = [GENDER_BY_HONORIFIC.get(title.lower.rstrip(".")) for title in titles]
    expected_sign = 1 if genders[1] == "female" or genders[0] == "male" else -1
    index = int(is_second != (expected_sign * (second_probability - first_probability) < -0.3))
    gender, probability = genders[index], second_probability if is_second else first_probability
    # In "Mr and Mrs Tom Reed and Peter Hale", the second name is a third person.
    if gender is None or (probability if gender == "female" else 1 - probability) < 0.2 or " " in first.text:
        return []
    return [(gender, f"honorific: {titles[index].text}")]


def _is_title(token: Token | None) -> bool:
    return token is not None and token.text[0].isupper() and token.lower.rstrip(".") in TITLES
