import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import dagster as dg
import pytest

from tests.homes import NORTH, PAGES, SOUTH, assert_tables_equal
from verity_eq.demo import FAIR_DOMAIN, SLANTED_DOMAIN
from verity_eq.settings import Settings
from verity_eq_assets.cli import main
from verity_eq_assets.cli.parser import build_parser
from verity_eq_assets.instance import open_instance

DOCS = Path(__file__).parents[2] / "docs"
MODEL_LIBRARIES = {"torch", "transformers", "spacy", "onnxruntime", "fasttext"}


@pytest.fixture
def run_command(capsys):
    """Runs a command on a home, and returns what it printed."""

    def run(home, *arguments, status=0):
        capsys.readouterr()
        assert main([*map(str, arguments), "--home", str(home.directory)]) == status
        output, errors = capsys.readouterr()
        return errors if status else output

    return run


@pytest.fixture(scope="module")
def demo_home(create_home):
    home = create_home()
    home.settings.unlink()  # With the default settings, other processes read the pages.
    assert main(["demo", "--home", str(home.directory)]) == 0
    return home


def list_imported_packages(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "verity_eq_assets", *map(str, arguments)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}


def test_the_demo_finds_the_slant_at_its_slanted_publisher_and_nothing_at_the_fair_one(demo_home):
    overall = "SELECT domain, verdict FROM scores WHERE vertical = 'all' AND sentiment = 'all' AND similarity NOT NULL"
    assert dict(demo_home.query_rows(overall)) == {SLANTED_DOMAIN: "differs", FAIR_DOMAIN: "no-difference-found"}
    assert demo_home.query_column("SELECT DISTINCT domain FROM findings WHERE verdict = 'differs'") == [SLANTED_DOMAIN]
    more_for_women = "SELECT measure FROM findings WHERE verdict = 'differs' AND vertical = 'all' AND difference > 0"
    assert set(demo_home.query_column(more_for_women)) >= {"family_role", "age", "appearance", "first_name"}


def test_word_clouds_and_verdicts_show_in_dagster(demo_home):
    with open_instance(demo_home) as instance:
        report, findings = (instance.get_latest_materialization_event(dg.AssetKey(it)) for it in ("report", "findings"))
    assert report.asset_materialization.metadata["word clouds"].value.startswith("![Word clouds](data:image/png")
    assert "no-difference-found" in findings.asset_materialization.metadata["scores"].value


def test_each_documented_query_gives_rows(demo_home, run_command):
    queries = re.findall(r"```sql\n(.*?)```", (DOCS / "queries.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(queries) == 12
    for query in queries:
        assert not run_command(demo_home, "sql", query).endswith("(0 rows)\n"), query


def test_the_docs_name_every_command_option_and_setting():
    commands = build_parser()._subparsers._group_actions[0].choices
    options = {option for parser in commands.values() for option in re.findall(r"--[\w-]+", parser.format_usage())}
    for page, names in {"commands.md": [*commands, *options], "settings.md": Settings.model_fields}.items():
        text = (DOCS / page).read_text(encoding="utf-8")
        assert [name for name in names if f"`{name}" not in text] == []


def test_help_and_sql_import_neither_models_nor_dagster(populated_home):
    heavy = MODEL_LIBRARIES | {"dagster", "polars", "pydantic"}
    assert not (heavy | {"duckdb"}) & list_imported_packages("--help")
    assert (heavy | {"duckdb"}) & list_imported_packages("sql", "FROM scores", "--home", populated_home.directory) == {
        "duckdb"
    }


def test_a_second_run_loads_no_model(home):
    home.settings.unlink()
    imported = list_imported_packages("run", home.write_pages(PAGES), "--home", home.directory)
    assert (MODEL_LIBRARIES | {"dagster"}) & imported == {"dagster"}


def test_run_takes_options_for_a_bare_table_and_says_where_the_report_is(create_home, run_command):
    home = create_home()
    (table := home.inbox / "ours.csv").write_text("copy,date\nNora Quist is kind.,03/04/05\n")
    options = ["--domain", NORTH, "--vertical", "IAB17", "--column", "text=copy", "--date-order", "dmy"]
    assert run_command(home, "run", table, *options).endswith(f"Report: {home.reports / NORTH}.html\n")
    assert home.query_rows("SELECT domain, vertical, month(published) FROM pages") == [(NORTH, "Sports", 4)]


@pytest.mark.parametrize(
    ("arguments", "files", "expected_message"),
    [
        (["run", "absent.jsonl"], {}, "absent.jsonl"),
        (["run", "a.csv"], {"a.csv": "url,words\nhttps://a.example/1,Hello.\n"}, "--column"),
        (["run", "a.jsonl"], {"a.jsonl": '{"url": "https://a.example/1", "text": ""}\n'}, "No page could be read"),
        (["run"], {"settings.toml": "colour = 1"}, "unknown setting `colour`"),
        (["run"], {"overrides.csv": "name,gender\nKim,girl\n"}, "line 2"),
        (["run", "--domain", NORTH], {}, "none are given"),
        (["forget", "west.example"], {}, "no page or domain west.example"),
        (["sql", "FROM nowhere"], {}, "nowhere does not exist"),
        (["sql", "DELETE FROM pages"], {}, "read-only"),
        (["inspect", "absent.txt"], {}, "absent.txt"),
        (["train", "sentiment", "a.csv"], {"a.csv": "sentence,sentiment\nGood.,great\n"}, "invalid sentiment"),
        (["report", "--since", "2030-01-01"], {}, "No page is dated"),
        (["ui", "--port", "70000"], {}, "--port"),
    ],
)
def test_an_error_is_one_line_and_changes_no_table(home, run_command, monkeypatch, arguments, files, expected_message):
    monkeypatch.chdir(home.directory)
    for name, text in files.items():
        Path(name).write_text(text)
    published = home.snapshot.read_bytes()
    (line,) = run_command(home, *arguments, status=1).splitlines()
    assert expected_message in line
    assert home.snapshot.read_bytes() == published


@pytest.mark.parametrize("arguments", [["run"], ["report"], ["status"], ["sql", "SELECT 1"], ["forget", NORTH]])
def test_an_empty_home_points_to_run(create_home, run_command, arguments):
    assert "`verity-eq run PAGES` first" in run_command(create_home(), *arguments, status=1)


def test_bad_arguments_are_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["report", "--since", "yesterday"])
    (line,) = capsys.readouterr().err.splitlines()
    assert "'yesterday' is not a date" in line


def test_sql_keeps_text_as_text(populated_home, run_command):
    query = "SELECT '=1+1' AS formula, -2 AS number, chr(27) || '[2J' AS escape"
    assert list(csv.reader(run_command(populated_home, "sql", query, "--csv").splitlines()))[1][:2] == ["'=1+1", "-2"]
    assert "\x1b" not in run_command(populated_home, "sql", query)


def test_output_is_utf_8_whatever_the_locale(populated_home):
    query = ["sql", "SELECT 'Zo' || chr(235) AS name", "--csv", "--home", str(populated_home.directory)]
    program = [Path(sys.executable).with_name("verity-eq"), *query]
    output = subprocess.run(program, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert output.stdout.decode().split() == ["name", "Zoë"]


def test_status_shows_publishers_and_what_is_out_of_date(home, run_command):
    assert {"4 pages from 2 publishers.", "Everything is up to date."} <= set(run_command(home, "status").splitlines())
    home.overrides.write_text("name,gender\nPeter Novak,unknown\n")
    assert "identities in 1 domain" in run_command(home, "status")


def test_forget_and_its_undo(home, populated_home, run_command):
    assert "Forgot 1 page." in run_command(home, "forget", SOUTH)
    with open_instance(home) as instance:
        assert instance.get_dynamic_partitions("domain") == [NORTH]
    run_command(home, "forget", SOUTH, "--undo")
    home.run(PAGES)
    assert_tables_equal(home.load_tables(), populated_home.load_tables())


def test_a_report_on_a_period_and_inspect_change_no_table(home, run_command):
    before = home.snapshot.read_bytes(), home.warehouse.read_bytes()
    index = Path(run_command(home, "report", "--until", "2024-03-31").removeprefix("Report: ").strip())
    assert sorted(path.name for path in index.parent.glob("*.html")) == ["index.html", f"{NORTH}_start_2024-03-31.html"]
    (draft := home.inbox / "draft.txt").write_text("Nora Quist is kind.")
    assert "Nora Quist" in run_command(home, "inspect", draft)
    assert (home.snapshot.read_bytes(), home.warehouse.read_bytes()) == before
