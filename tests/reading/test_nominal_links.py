"""Links from nouns to named people in invented passages, with the trained models."""

import pytest

from verity_eq.reading.api import ReadingSettings, read

pytestmark = pytest.mark.model

WOMAN = {"name": "Ann Cole", "other": "Tom Reed", "they": "she", "their": "her", "parent": "mom", "spouse": "husband"}
MAN = {"name": "Tom Reed", "other": "Ann Cole", "they": "he", "their": "his", "parent": "dad", "spouse": "wife"}
WOMAN |= {"own_role": "wife", "other_possessive": "his", "date": "boyfriend"}
MAN |= {"own_role": "husband", "other_possessive": "her", "date": "girlfriend"}

# The passage, a noun in it, and the person whom that noun denotes.
CASES = [
    ("{name} has a busy week. However, the new {parent} has been resting.", "{parent}", "{name}"),
    ("{name} knows how to make an entrance. The talent show judge walked in late.", "judge", "{name}"),
    ("{name} may soon sell food. The music artist and designer has been looking for shops.", "artist", "{name}"),
    ("{name} won on Monday. The 34-year old faced no rival.", "old", "{name}"),
    ("{name} resigned on Monday. The senior official said that nobody knew why.", "official", None),
    (
        "{name}'s marriage to {other} was in trouble. {name} thought that {their} {spouse} might leave.",
        "{spouse}",
        "{other}",
    ),
    (
        "Neither the pop star nor {their} {date}, {other}, has replied. However, people are noting that the singer has "
        "been wearing loose clothing.",
        "singer",
        None,
    ),
    ("{name} is dating {other}. {name} praised {their} {date} on Monday.", "{date}", "{other}"),
    ("{name} is dating {other}. {name} left {their} {spouse} in May.", "{spouse}", None),
    ("{name}'s {spouse} {other} was away. {other} phoned {other_possessive} {own_role} daily.", "{own_role}", "{name}"),
    (
        "{name} married {other} in 1990. {name} married Sam Hale in 2001. {name} misses {their} {spouse}.",
        "{spouse}",
        None,
    ),
    ("The singer, 29, smiled as {they} left the club. {name} wore a black coat.", "singer", "{name}"),
    ("The singer, 29, smiled as {they} left the club. {other} wore a black coat.", "singer", None),
    ("The actor and the singer met as {they} left the club. {name} wore a black coat.", "singer", None),
]


@pytest.mark.parametrize("words", [WOMAN, MAN], ids=["woman", "man"])
@pytest.mark.parametrize(("template", "noun", "expected"), CASES)
def test_referent_of_a_noun(template: str, noun: str, expected: str | None, words: dict[str, str]) -> None:
    text = template.format(**words)
    offset = text.rindex(noun.format(**words))
    reading = read(text, ReadingSettings())
    names = [reading.people[row.person_id].name for row in reading.mentions if row.start_char <= offset < row.end_char]
    assert names == ([expected.format(**words)] if expected else [])
