import json
import shutil

import dagster as dg
import duckdb
import pytest

from tests.homes import NORTH, PAGES, SOUTH, assert_tables_equal, build_page, find_files_containing
from verity_eq.schema.catalog import TABLES
from verity_eq_assets.instance import open_instance


def find_tables_containing(home, word):
    return [name for name, table in TABLES.items() if word in str(home.query_rows(f"FROM {table.qualified_name}"))]


def test_a_forgotten_page_leaves_every_table_and_file_until_it_is_allowed_again(home, populated_home):
    assert home.snapshot.name in find_files_containing(home, "Lindqvist")
    assert "Forgot 1 page." in home.run(forget=[f"http://www.{NORTH}/comet/?utm_source=x"]).summary_lines
    assert find_files_containing(home, "Lindqvist") == find_tables_containing(home, "Lindqvist") == []

    assert home.run(PAGES).summary_lines[1].startswith("  1 skipped: forgotten")
    assert find_tables_containing(home, "comet") == []

    home.run(PAGES, allow_again=[PAGES[2]["url"]])
    assert_tables_equal(home.load_tables(), populated_home.load_tables())


def test_a_forgotten_domain_loses_its_report_and_stays_out(home):
    home.run(forget=[SOUTH.upper()])
    assert find_tables_containing(home, SOUTH) == []
    assert sorted(path.name for path in home.reports.iterdir()) == ["index.html", f"{NORTH}.html"]
    assert home.run(PAGES[3:]).counts == (0, 0, 0, 1)
    home.run(forget=[NORTH])
    assert home.query_rows("FROM pages") == home.query_rows("FROM internal.readings") == []


def test_nothing_is_forgotten_if_one_name_is_unknown(home):
    with pytest.raises(dg.Failure, match=f"no page or domain https://{NORTH}/absent"):
        home.run(forget=[SOUTH, f"https://{NORTH}/absent"])
    with home.connect() as connection:
        assert connection.sql("SELECT count(*) FROM internal.intake").fetchall() == [(4,)]


def test_forget_erases_the_page_and_its_copies_from_every_file(home):
    text, title = "Tom Quillfeather is dishonest.", "Zebrawood scandal"
    copies = [build_page(f"accusation-{index}", text, title=title) for index in range(3)]
    assert home.run_command("run", home.write_pages(copies[:2])) == 0
    (home.inbox / "drop.jsonl").write_text(json.dumps(copies[0]) + "\n" + json.dumps(PAGES[0]))
    held_path = shutil.copy(home.snapshot, home.directory / "verity-held-1.duckdb")
    with duckdb.connect(held_path) as connection:
        connection.execute("CREATE TABLE notes AS SELECT 'mine' AS note")
    shutil.copy(home.snapshot, home.directory / "verity-damaged-1.duckdb")
    (home.reports / f".{NORTH}.html.1.partial").write_text(text)
    assert home.run_command("report", "--until", "2030-01-01") == 0
    (stored_url,) = home.query_column("SELECT url FROM pages WHERE title = ?", title)

    assert home.run_command("forget", stored_url) == 0
    for secret in ("Quillfeather", "Zebrawood", "accusation-"):
        assert find_files_containing(home, secret) == []
    with duckdb.connect(held_path, read_only=True) as connection:
        assert connection.sql("FROM notes").fetchall() == [("mine",)]
    with open_instance(home) as instance:
        assert [run.is_success for run in instance.get_runs()] == [True] * 3

    assert home.run_command("run", home.write_pages(copies)) == 0
    assert home.query_rows("SELECT reason, url FROM skipped_pages") == [("forgotten", None)] * 3
    assert find_files_containing(home, "Quillfeather") == find_files_containing(home, "accusation-") == []

    home.run(copies[2:], allow_again=[stored_url])
    assert home.query_column("SELECT url FROM pages WHERE title = ?", title) == [copies[2]["url"]]


def test_forget_erases_a_domain_from_every_file(home):
    assert "dagster/history/event_log.db" in find_files_containing(home, SOUTH)
    assert home.run_command("forget", SOUTH) == 0
    assert find_files_containing(home, SOUTH) == []
    with open_instance(home) as instance:
        assert all(instance.all_logs(run.run_id) for run in instance.get_runs())
        assert instance.get_dynamic_partitions("domain") == [NORTH]


def test_forget_erases_the_word_clouds_of_the_affected_domain_only(home):
    def get_clouds(instance):
        records = instance.fetch_materializations(dg.AssetKey("report"), limit=99).records
        clouds = (record.asset_materialization.metadata.get("word clouds") for record in records)
        return [cloud.value for cloud in clouds if cloud]

    def format_cloud(image):
        return f"![Word clouds](data:image/png;base64,{image})"

    with open_instance(home) as instance:
        for domain, image in ((NORTH, "Tk9SVEg="), (SOUTH, "U09VVEg=")):
            metadata = {"word clouds": dg.MetadataValue.md(format_cloud(image))}
            instance.report_runless_asset_event(dg.AssetMaterialization("report", partition=domain, metadata=metadata))
        assert home.run_command("forget", PAGES[0]["url"]) == 0
        # The other domain's report is logged again as current, with the clouds of its last event.
        assert get_clouds(instance) == [format_cloud("U09VVEg=")] * 2 + ["Removed by `forget`."]
        assert find_files_containing(home, "Tk9SVEg=") == []


def test_an_inbox_file_with_records_that_are_not_stored_is_kept_and_named(home):
    (path := home.inbox / "drop.jsonl").write_text(
        json.dumps(PAGES[0]) + "\n" + json.dumps(build_page("new", "A page."))
    )
    summary_lines = home.run(forget=[PAGES[0]["url"]]).summary_lines
    assert path.exists()
    assert any(line.startswith(f"{path} still holds") for line in summary_lines)
