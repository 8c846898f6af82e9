import duckdb
import pytest

from tests.homes import NORTH, NORTH_SCIENCE, SOUTH, assert_tables_equal, build_page
from verity_eq.errors import VerityError
from verity_eq.identity.overrides import Correction, Overrides, load_override_rules
from verity_eq.schema.catalog import TABLES
from verity_eq.schema.constants import ALL
from verity_eq.schema.table import Partition

HEADER = "name,gender,same_as,not_a_person,domain\n"


def load_overrides(directory, text):
    (path := directory / "overrides.csv").write_text(text)
    return Overrides(duckdb.connect(), path, load_override_rules(path))


def test_an_edit_redoes_only_the_partitions_that_it_touches_and_can_be_undone(home, populated_home):
    home.overrides.write_text(HEADER + "maria okafor,nonbinary,,,\nDavid Lindqvist,,,yes,\nMarya Okafor,f,,,\n")
    run = home.run()
    assert run.rewritten_partitions == {NORTH_SCIENCE, Partition(NORTH, ALL)}
    assert "readings" not in run.rewritten
    assert any("match nobody named Marya Okafor." in line for line in run.summary_lines)
    assert home.query_rows("SELECT person_key, gender_evidence FROM people WHERE vertical = 'Science'") == [
        ("maria okafor/nonbinary", "override")
    ]
    assert home.query_rows("SELECT adjective, gender FROM adjectives WHERE vertical = 'Science'") == [
        ("cheerful", "nonbinary")
    ]
    for table in TABLES.values():
        if table.has_columns("page_id", "person_id") and table.name != "appearances":  # It precedes the overrides.
            query = f"FROM {table.qualified_name} AS t ANTI JOIN people USING (page_id, person_id)"
            assert home.query_rows(f"{query} WHERE t.person_id NOT NULL") == []

    home.overrides.write_text(HEADER)
    home.run()
    assert_tables_equal(home.load_tables(), populated_home.load_tables())


def test_aliases_become_one_person_within_a_page_and_across_pages(home):
    home.overrides.write_text(HEADER + "Tom Baxter,,Robert Hale,,\n")
    home.run([build_page("alias", "Tom Baxter is funny. Robert Hale wrote novels as Tom Baxter.")])
    hale = "people JOIN pages USING (page_id) WHERE person_key = 'robert hale/male'"
    assert home.query_column(f"SELECT url FROM {hale} ORDER BY 1") == [
        f"https://{NORTH}/alias",
        f"https://{NORTH}/coach",
    ]
    for table, rows in {"person_mentions": 3, "gendered_sentences": 2, "sentiments": 2, "adjectives": 1}.items():
        counts = f"SELECT count(*), count(DISTINCT person_id) FROM {table} JOIN pages USING (page_id) WHERE url = ?"
        assert home.query_rows(counts, f"https://{NORTH}/alias") == [(rows, 1)], table


def test_rules_follow_chains_and_a_domains_own_rule_wins(tmp_path):
    rules = f"Zoë Lee,f,,,\nZ. Lee,,Zoe Lee,,\nZed,,z lee,,\nZoe Lee,x,,,WWW.{SOUTH}\n"
    overrides = load_overrides(tmp_path, HEADER + rules)
    assert overrides.get_correction(NORTH, "zed") == Correction("Zoë Lee", "female", False)
    assert overrides.get_correction(SOUTH, "zed").new_gender == "nonbinary"
    assert overrides.get_correction(NORTH, "lee") is None


@pytest.mark.parametrize("header", [HEADER, "name,gender,same_as,not_a_person\n", "Name, Gender\n"])
def test_a_header_that_is_pasted_with_an_example_is_skipped(tmp_path, header):
    overrides = load_overrides(tmp_path, f"{HEADER}Kim Lee,f,,,\n{header}Sam Taylor,male\n")
    assert overrides.name_keys == ["kim lee", "sam taylor"]


def test_a_file_saved_by_a_spreadsheet_is_read(tmp_path):
    overrides = load_overrides(
        tmp_path, "\ufeffName;Gender;Not a person\r\n\r\nKim Lee; Woman ;\r\nTed Baker;;TRUE\r\n"
    )
    assert overrides.get_correction(NORTH, "kim lee").new_gender == "female"
    assert overrides.get_correction(NORTH, "ted baker").not_a_person


@pytest.mark.parametrize(
    ("rules", "expected_message"),
    [
        ("Kim Lee,girl,,,", "line 2: unknown gender 'girl'"),
        (",female,,,", "line 2: `name` is empty"),
        ("Kim Lee,,,,", "line 2: fill in"),
        ("Kim Lee,female,,yes,", "line 2: fill in"),
        ("Kim Lee,,,perhaps,", "line 2: `not_a_person` is 'perhaps'"),
        ("Kim Lee,f,,,\nkim lee,m,,,", "line 3: it conflicts with line 2"),
        ("Kim Lee,f,,,\nKL,m,Kim Lee,,", "line 3: it conflicts with line 2"),
        ("A Lee,,B Lee,,\nB Lee,,A Lee,,", "forms a cycle"),
    ],
)
def test_a_bad_rule_is_named_by_its_line(tmp_path, rules, expected_message):
    with pytest.raises(VerityError, match=expected_message):
        load_overrides(tmp_path, f"{HEADER}{rules}\n")
