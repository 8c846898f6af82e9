"""A home that release 0.1.0 stored opens whole."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from tests.assets.graphql import list_outdated_in_ui
from tests.fixtures.write_format_1_home import FORGOTTEN_URL, OVERRIDES, PAGES, PASSWORD, SITE_TEXT
from tests.homes import HomeFixture, assert_tables_equal, find_files_containing
from verity_eq.warehouse import migrations
from verity_eq.warehouse.connection import FORMAT_VERSION, read_format_version
from verity_eq_assets.instance import open_instance

pytestmark = pytest.mark.model


@pytest.fixture
def old_home(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "fixtures/format_1_home.tar.xz") as archive:
        archive.extractall(tmp_path)
    (tmp_path / "home/settings.toml").write_text("workers = 0")
    return HomeFixture(tmp_path / "home")


def assert_equals_fresh_run(home, create_home):
    (site_url,) = home.query_column("SELECT url FROM pages WHERE domain = 'west.example'")
    site_page = {"url": site_url, "domain": "west.example", "vertical": "Travel", "text": SITE_TEXT}
    fresh_home = create_home()
    fresh_home.overrides.write_text(OVERRIDES)
    fresh_home.run([*(page for page in PAGES if page["url"] != FORGOTTEN_URL), site_page])
    assert_tables_equal(home.load_tables(), fresh_home.load_tables())
    assert home.query_rows("SELECT note, (SELECT count(*) FROM titles) FROM notes") == [("mine", 5)]
    assert read_format_version(home.snapshot) == FORMAT_VERSION


def test_a_format_1_home_keeps_everything_and_equals_a_fresh_run(old_home, create_home, capsys):
    assert old_home.run_command("status") == old_home.run_command("sql", "FROM pages") == 0
    assert "5 pages from 3 publishers." in capsys.readouterr().out
    assert old_home.run_command("run", old_home.write_pages(PAGES)) == 0
    assert "0 new + 0 changed + 4 unchanged + 3 skipped" in capsys.readouterr().out
    assert_equals_fresh_run(old_home, create_home)
    assert "forgotten" in old_home.query_column("SELECT reason FROM skipped_pages")
    with open_instance(old_home) as instance:
        assert [len(instance.all_logs(run.run_id)) > 50 for run in instance.get_runs()] == [True] * 5
        assert list_outdated_in_ui(instance) == {}
    with closing(sqlite3.connect(old_home.crawls / "crawls.sqlite")) as database:
        assert database.execute("SELECT body FROM pages").fetchall() == [(SITE_TEXT,)]
    (held_path,) = old_home.directory.glob("verity-held-*.duckdb")
    with duckdb.connect(held_path, read_only=True) as connection:
        assert connection.sql("FROM saved_late").fetchall() == [(2,)]


def test_the_migration_erases_passwords_and_what_an_earlier_forget_left(old_home):
    secrets = (PASSWORD, "Quillfeather", FORGOTTEN_URL)
    assert all(find_files_containing(old_home, secret) for secret in secrets)
    assert old_home.run_command("run") == 0
    assert [find_files_containing(old_home, secret) for secret in secrets] == [[], [], []]


def test_an_interrupted_migration_loses_nothing(old_home, create_home, monkeypatch):
    def interrupt(connection):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(migrations, "_remove_stored_credentials", interrupt)
        assert old_home.run_command("run") == 130
    assert read_format_version(old_home.warehouse) == 1
    assert old_home.run_command("run") == 0
    assert_equals_fresh_run(old_home, create_home)


def test_a_lost_warehouse_is_restored_from_a_format_1_snapshot(old_home, create_home):
    old_home.warehouse.unlink()
    assert old_home.run_command("run") == 0
    assert_equals_fresh_run(old_home, create_home)


def test_a_format_1_vertical_is_read_as_a_section_until_its_page_is_ingested_again(old_home):
    with old_home.connect() as connection:
        connection.execute("UPDATE internal.intake SET given_vertical = 'Europe' WHERE url = ?", [PAGES[3]["url"]])
    query = "SELECT vertical = 'Travel' AND vertical_confidence = 1 FROM pages WHERE url = ?"
    old_home.run()
    assert old_home.query_column(query, PAGES[3]["url"]) == [False]
    assert old_home.run([PAGES[3] | {"vertical": "Europe"}]).counts == (0, 0, 1, 0)
    assert old_home.query_column(query, PAGES[3]["url"]) == [True]


def test_an_edited_file_replaces_the_versions_that_format_1_stored(old_home, tmp_path):
    (path := tmp_path / "posts/2024/story.md").parent.mkdir(parents=True)
    path.write_text("Nora Quist is calm.")
    with old_home.connect() as connection:
        update = "UPDATE internal.intake SET url = NULL, input = ?, source = ? WHERE url IN ?"
        connection.execute(
            update, [str(tmp_path / "posts"), "../posts/2024/story.md", [PAGES[0]["url"], PAGES[3]["url"]]]
        )
    assert old_home.run(sources=[str(path)], domain="north.example").counts == (0, 1, 0, 0)
    assert old_home.query_column("SELECT text FROM pages WHERE url IS NULL") == ["Nora Quist is calm."]
