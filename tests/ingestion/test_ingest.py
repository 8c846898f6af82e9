import dagster as dg
import pytest

from tests.homes import PAGES, build_page
from verity_eq.executors import worker
from verity_eq.sources.normalize.urls import compute_page_id

FRENCH = "Le gouvernement a annoncé mardi une nouvelle réforme des retraites, qui sera présentée au parlement en mars."


def test_every_record_is_a_page_or_is_skipped_with_its_position_and_reason(home):
    twins = [build_page("twin-a", "Nora Quist is kind."), build_page("twin-b", "Nora Quist is kind.")]
    records = [
        PAGES[0],
        build_page("coach", "A first draft."),
        build_page("coach", "Robert Hale is calm.") | {"url": "http://WWW.North.example/coach/?utm_source=feed"},
        build_page("empty", ""),
        build_page("french", FRENCH),
        *sorted(twins, key=lambda record: compute_page_id(record["url"]), reverse=True),
    ]
    assert home.run(records).summary_lines[0] == "Read 7 records = 1 new + 1 changed + 1 unchanged + 4 skipped."
    skipped = dict(home.query_rows("SELECT position, reason FROM skipped_pages"))
    assert sorted(skipped) == [2, 4, 5, 6]
    assert (skipped[2], skipped[6]) == ("replaced by a later version", "duplicate")
    assert home.query_column("SELECT count(*) FROM pages") == [5]
    last_run = "SELECT pages_read, pages_new, pages_skipped FROM runs ORDER BY started_at DESC LIMIT 1"
    assert home.query_rows(last_run) == [(7, 1, 4)]

    assert home.run(records).counts == (0, 0, 3, 4)
    assert dict(home.query_rows("SELECT position, reason FROM skipped_pages")) == skipped


def test_a_run_ingests_all_of_its_sources_or_none(home):
    sources = [home.write_pages([build_page("new", "A page.")]), str(home.directory / "absent.csv")]
    with pytest.raises(dg.Failure, match=r"absent\.csv"):
        home.run(sources=sources)
    with home.connect() as connection:
        assert connection.sql("SELECT count(*) FROM internal.intake").fetchall() == [(4,)]


def test_a_page_that_breaks_a_model_is_skipped_and_the_others_go_on(home, monkeypatch):
    def load_failing_annotator(settings, load=worker.load_annotator):
        return lambda text: 1 / 0 if "poison" in text else load(settings)(text)

    monkeypatch.setattr(worker, "load_annotator", load_failing_annotator)
    pages = [build_page("bad", "Nora Quist wrote about poison."), build_page("good", "Nora Quist is kind.")]
    assert home.run(pages).counts == (1, 0, 0, 1)
    assert home.query_column("SELECT count(*) FROM pages") == [5]
    assert "Everything is up to date." in home.get_status_lines()
    assert home.query_rows("SELECT position, reason, detail FROM skipped_pages") == [
        (1, "broke a model", "ZeroDivisionError: division by zero")
    ]
    assert home.query_column("SELECT url FROM pages JOIN people USING (page_id) WHERE name = 'Nora Quist'") == [
        "https://north.example/good"
    ]


def test_people_named_only_in_credits_are_stored_but_not_counted(home):
    home.run([build_page("credit", "By Nora Quist\n\nThe match ended in a draw.\n\nPhoto: Liam Ortega")])
    assert home.query_rows("SELECT name FROM people WHERE credit ORDER BY 1") == [("Liam Ortega",), ("Nora Quist",)]
    total_query = "SELECT DISTINCT total FROM presence WHERE (domain, vertical, month, measure) = (?, ?, ?, ?)"
    assert home.query_column(total_query, "north.example", "Sports", "all", "people") == [2]
