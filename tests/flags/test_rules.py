import duckdb
import pytest

from verity_eq.flags.rules import RULES, Flag
from verity_eq.review.draft import find_flags
from verity_eq.schema.constants import GENDERS
from verity_eq.schema.reading import Attribute, Mention, Person, PersonSentence, Quote, Reading


def create_person(person_id, name="Ann Lee", gender="female", credit=False):
    return Person(person_id, name, gender, "none", credit)


def create_attribute(kind, start, person_id=0, **fields):
    return Attribute(person_id, 0, start, start + 4, kind, "x", None, False, False, False)._replace(**fields)


def create_name(person_id, name_form, start, in_quote=False):
    return Mention(person_id, start, start + 3, "name", 0, name_form, in_quote)


def list_flags(**parts):
    with duckdb.connect() as connection:
        return find_flags(connection, Reading.create_empty()._replace(**parts))


def list_spans(**parts):
    return [(flag.rule, flag.person_id, flag.start_char) for flag in list_flags(**parts)]


def test_an_empty_reading_has_no_flags():
    assert list_flags() == []


@pytest.mark.parametrize("gender", GENDERS)
@pytest.mark.parametrize("kind", ["family_role", "appearance", "gender_marking"])
def test_attributes_are_flagged_for_every_gender_in_the_pages_own_voice_only(kind, gender):
    attributes = [
        create_attribute(kind, 10),
        create_attribute(kind, 20, in_quote=True),
        create_attribute(kind, 30, negated=True),
        create_attribute(kind, 40, hypothetical=True),
        create_attribute(kind, 50, person_id=1),
        create_attribute("age", 60),
    ]
    people = [create_person(0, gender=gender), create_person(1, "Bo Park", credit=True)]
    assert list_spans(people=people, attributes=attributes) == [(kind, 0, 10)]
    assert RULES[kind].advice


@pytest.mark.parametrize(
    ("occupation", "expected_starts"),
    [
        (create_attribute("occupation", 0), []),
        (create_attribute("occupation", 20), [10]),
        (create_attribute("occupation", 0, in_quote=True), [10, 30]),
        (create_attribute("occupation", 0, person_id=1), [10, 30]),
    ],
)
def test_a_family_role_is_flagged_before_the_persons_first_occupation(occupation, expected_starts):
    attributes = [occupation, create_attribute("family_role", 10), create_attribute("family_role", 30)]
    flags = list_flags(people=[create_person(0), create_person(1, "Bo Park")], attributes=attributes)
    assert [flag.start_char for flag in flags] == expected_starts


@pytest.mark.parametrize(
    ("name", "other_name", "mentions", "is_flagged"),
    [
        ("Ann Lee", "Bo Park", [(0, "first_name", 0), (1, "surname", 9)], True),
        ("Mary Ann Lee", "Sue Ann Park", [(0, "first_name", 0), (1, "surname", 9)], True),
        ("Ann Lee", "Lee Park", [(0, "first_name", 0), (1, "surname", 9)], True),
        ("Ann Lee", "Bo Park", [(0, "first_name", 0), (1, "first_name", 9)], False),
        ("Ann Lee", "Bo Park", [(0, "first_name", 0), (0, "surname", 9)], False),
        ("Ann Lee", "Bo Park", [(0, "first_name", 0, True), (1, "surname", 9)], False),
        ("Ann Lee", "Bo Park", [(0, "first_name", 0), (1, "surname", 9, True)], False),
        ("Adele", "Bo Park", [(0, "other", 0), (1, "surname", 9)], False),
        ("Ann Lée", "Bo Lee Jr.", [(0, "first_name", 0), (1, "surname", 9)], False),
        ("Ann Lee-Park", "Bo Lee", [(0, "first_name", 0), (1, "surname", 9)], False),
    ],
)
def test_a_first_name_is_flagged_where_an_unrelated_person_gets_a_surname(name, other_name, mentions, is_flagged):
    people = [create_person(0, name), create_person(1, other_name, "male")]
    actual = list_spans(people=people, mentions=[create_name(*mention) for mention in mentions])
    assert actual == [("first_name", 0, 0)] * is_flagged


@pytest.mark.parametrize(
    ("genders", "is_flagged"),
    [
        ("male male male", True),
        ("female female female female", True),
        ("nonbinary nonbinary nonbinary", True),
        ("male male", False),
        ("male male male female", False),
        ("male male male unknown", False),
        ("unknown unknown unknown", False),
    ],
)
def test_three_sources_of_one_known_gender_give_one_flag(genders, is_flagged):
    people = [create_person(index, gender=gender) for index, gender in enumerate(genders.split())]
    quotes = [
        Quote(person.person_id, start := offset + 10 * person.person_id, start + 5, kind)
        for person in people
        for offset, kind in ((0, "direct"), (100, "reported"))
    ]
    unquoted_person = create_person(9, gender="unknown")
    actual = list_spans(people=[*people, unquoted_person], quotes=quotes)
    assert actual == [("single_gender_sources", 0, 0)] * is_flagged


def test_a_flag_has_the_span_of_its_sentence_or_else_its_own():
    sentences = [PersonSentence(0, index, start, start + 20, "neutral", 1) for index, start in enumerate((0, 21))]
    attributes = [create_attribute("appearance", start) for start in (25, 60)]
    assert list_flags(people=[create_person(0)], sentences=sentences, attributes=attributes) == [
        Flag("appearance", 0, 25, 29, 21, 41),
        Flag("appearance", 0, 60, 64, 60, 64),
    ]
