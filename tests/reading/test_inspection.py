import pytest

from verity_eq.home import Home
from verity_eq.reading.inspection import format_inspection
from verity_eq.review.draft import check_draft
from verity_eq.user_inputs import UserInputs

pytestmark = pytest.mark.model


@pytest.fixture
def inspect_text(tmp_path):
    return lambda text, use_color=False: format_inspection(*check_draft(text, UserInputs(Home(tmp_path))), use_color)


def test_the_output_shows_each_annotation_type(inspect_text) -> None:
    output = inspect_text('Ann Doyle is brave. "We will win," she said.')
    assert output.startswith('[Ann Doyle#1] is *brave#1*. «"We will win,"» [she#1] said.')
    for line in ("#1 Ann Doyle: female (evidence: pronoun: she)", "adjectives: brave", "positive (", "direct quote:"):
        assert line in output
    assert output.endswith("Sources: 1 female (Ann Doyle)\n\nFlags: none")


def test_the_output_shows_attributes_verbs_and_flags(inspect_text) -> None:
    output = inspect_text("Ann Doyle, a mother of two, won the race.")
    for line in ("attributes: mother (family role)", "verbs: win (agent)", "family_role: Introduced as a relative."):
        assert line in output


def test_attributes_are_listed_with_their_flags(inspect_text) -> None:
    assert "attributes: 34 (age), lawyer (law, negated)" in inspect_text("Ann Doyle, 34, is not a lawyer.")


def test_escape_sequences_are_removed(inspect_text) -> None:
    assert "\x1b" not in inspect_text("Ann Doyle \x1b[2J is brave.")


def test_a_draft_without_people_is_reported(inspect_text) -> None:
    assert "No named person" in inspect_text("It rained.", use_color=True)


def test_aliases_become_one_person_and_other_entities_stay(tmp_path) -> None:
    (home := Home(tmp_path)).overrides.write_text("name,same_as\nTom Pike,Bob Hale\n")
    text = '"No," said Tom Pike. "Yes," said Bob Hale, a professor at Harvard University.'
    reading = check_draft(text, UserInputs(home)).reading
    assert [(person.name, person.affiliation) for person in reading.people] == [("Bob Hale", "Harvard University")]
    assert [quote.person_id for quote in reading.quotes] == [0, 0]
    assert "organization" in {entity.kind for entity in reading.entities}
