from concurrent.futures import ThreadPoolExecutor

import pytest

from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.identity.overrides import OverrideRule, load_override_rules
from verity_eq.review.overrides_file import append_rule, remove_rule

RULE = OverrideRule(0, "Zoë Lee", "female", domain="daily.example")
USER_FILE = 'Our corrections\nName;Note;Gender;Domain\n# May\nJosé Díaz;"two\nlines; kept";male;\n\n'


@pytest.fixture
def empty_home(tmp_path):
    return Home(tmp_path)


def add_rule(home, rule=RULE):
    append_rule(home, lambda rules: rule)


def load_rules(home):
    return [rule._replace(line_number=0) for rule in load_override_rules(home.overrides)]


@pytest.mark.parametrize(
    ("encoding", "bom", "delimiter", "line_end"),
    [
        ("utf-8", "", ",", "\n"),
        ("utf-8", "\ufeff", ";", "\r\n"),
        ("cp1252", "", ";", "\r\n"),
        ("utf-16-le", "\ufeff", "\t", "\r\n"),
        ("utf-16-be", "\ufeff", "|", "\r"),
    ],
)
def test_a_row_is_added_and_removed_in_the_files_own_format(empty_home, encoding, bom, delimiter, line_end):
    def encode(text):
        return (bom + text.replace(";", delimiter).replace("\n", line_end)).encode(encoding)

    empty_home.overrides.write_bytes(encode(USER_FILE))
    add_rule(empty_home)
    assert empty_home.overrides.read_bytes() == encode(USER_FILE + "Zoë Lee;;female;daily.example\n")
    remove_rule(empty_home, RULE)
    assert empty_home.overrides.read_bytes() == encode(USER_FILE)


def test_removal_takes_all_lines_of_one_row_and_can_be_repeated(empty_home):
    empty_home.overrides.write_text(USER_FILE, encoding="utf-8")
    for _ in range(2):
        remove_rule(empty_home, OverrideRule(0, "José Díaz", "male"))
        assert empty_home.overrides.read_text() == "Our corrections\nName;Note;Gender;Domain\n# May\n\n"


@pytest.mark.parametrize("content", [None, "", "name\n", "name,gender", "gender, name\nmale, Bo Park"])
def test_a_missing_file_column_or_line_end_is_supplied(empty_home, content):
    if content is not None:
        empty_home.overrides.write_text(content)
    previous_rules, rule = load_rules(empty_home), RULE._replace(name='Lee, "Zoë"', page_id="abc")
    add_rule(empty_home, rule)
    assert load_rules(empty_home) == [*previous_rules, rule]


def test_a_name_outside_the_code_page_converts_the_file_to_utf_8(empty_home):
    empty_home.overrides.write_text(USER_FILE, encoding="cp1252")
    add_rule(empty_home, RULE._replace(name="Łucja Wąs"))
    assert empty_home.overrides.read_text("utf-8-sig") == USER_FILE + "Łucja Wąs;;female;daily.example\n"


def test_formulas_are_escaped(empty_home):
    add_rule(empty_home, rule := OverrideRule(0, "=SUM(A1)", same_as="@Ann", domain="+plus"))
    assert empty_home.overrides.read_text().endswith("\n'=SUM(A1),,'@Ann,,'+plus\n")
    assert load_rules(empty_home) == [rule]


def test_an_edit_by_another_program_is_kept(empty_home):
    empty_home.overrides.write_text("name,gender,domain\n")

    def build_rule_during_edit(rules):
        if not rules:
            empty_home.overrides.write_text("name,gender,domain\nBo Park,male,\n")
        return RULE

    append_rule(empty_home, build_rule_during_edit)
    assert load_rules(empty_home) == [OverrideRule(0, "Bo Park", "male"), RULE]


def test_simultaneous_writes_are_all_kept(empty_home):
    rules = [RULE._replace(name=f"Ann {letter}") for letter in "ABCD"]
    with ThreadPoolExecutor(len(rules)) as pool:
        list(pool.map(lambda rule: add_rule(empty_home, rule), rules))
    assert sorted(load_rules(empty_home)) == rules


@pytest.mark.parametrize(
    ("row", "expected_message"), [("Zoe Lee,male,daily.example", "conflicts"), ("Bo,girl,", "line 2: unknown gender")]
)
def test_a_conflict_or_an_invalid_file_changes_nothing(empty_home, row, expected_message):
    empty_home.overrides.write_text(content := f"name,gender,domain\n{row}\n")
    with pytest.raises(VerityError, match=expected_message):
        add_rule(empty_home)
    assert empty_home.overrides.read_text() == content
