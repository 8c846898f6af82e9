import random

import dagster as dg
import pytest

from tests.homes import (
    LATER_PAGES,
    NORTH,
    NORTH_SCIENCE,
    NORTH_SPORTS,
    PAGES,
    SOUTH,
    SOUTH_SPORTS,
    assert_tables_equal,
    build_page,
)
from verity_eq import context
from verity_eq.ingestion import vertical_assignment
from verity_eq.schema.catalog import TABLES
from verity_eq.schema.constants import ALL
from verity_eq.schema.table import Partition

TEXTS = [record["text"] for record in PAGES] + [
    "Bob Hale is cheerful. Robert Hale is tired. Alice Moreno is calm.",
    "The striker scored twice in the cup final, and the club won the league.",
]
OVERRIDES = ["", "Bob Hale,,Robert Hale,", "Alice Moreno,nonbinary,,\nPeter Novak,,,yes"]


def test_a_second_run_rewrites_nothing(home):
    run = home.run(PAGES)
    assert run.rewritten == {}
    assert (run.counts, run.annotated_page_count) == ((0, 0, 4, 0), 0)


def test_only_a_changed_page_is_read_and_only_its_partition_is_rewritten(home):
    run = home.run([*PAGES[2:], LATER_PAGES[0]])
    assert (run.counts, run.annotated_page_count) == ((0, 1, 2, 0), 1)
    assert run.rewritten_partitions == {NORTH_SPORTS, Partition(NORTH, ALL)}
    assert home.query_column("SELECT adjective FROM adjectives WHERE adjective IN ('stubborn', 'generous')") == [
        "generous"
    ]


def test_a_page_whose_vertical_changes_leaves_no_rows_and_is_not_read_again(home):
    assert home.run([LATER_PAGES[1]]).annotated_page_count == 0
    for table in TABLES.values():
        if table.has_columns("vertical"):
            assert home.query_rows(f"FROM {table.qualified_name} WHERE vertical = 'Science'") == [], table.name
    assert home.query_column("SELECT name FROM people WHERE vertical = 'Travel' ORDER BY 1") == [
        "David Lindqvist",
        "Maria Okafor",
    ]


def get_content(record):
    return record["domain"], record["text"]


@pytest.mark.parametrize("seed", range(2))
def test_any_series_of_runs_equals_one_fresh_run(create_home, seed):
    """Pages are revised, repeated, moved between verticals and domains, and forgotten. Some runs stop part-way."""
    rng, home, last_versions, forgotten = random.Random(seed), create_home(), {}, set()
    for stop_after in rng.sample(["pages", "readings", "adjectives", "report"], 2) + [None] * 2:
        pages = [
            build_page(rng.randrange(6), rng.choice(TEXTS), domain=rng.choice([NORTH, SOUTH]))
            | {"vertical": rng.choice(["Sports", "Science", None]), "published": f"2024-0{rng.randint(1, 3)}-15"}
            for _ in range(5)
        ]
        home.overrides.write_text(f"name,gender,same_as,not_a_person\n{rng.choice(OVERRIDES)}\n")
        home.configure(rng.choice(["", "count_quoted = true", "seed = 7"]))
        forgotten_urls = [rng.choice(sorted(last_versions))] if len(last_versions) > 3 else []
        home.run(pages, stop_after, forget=forgotten_urls)
        for url in forgotten_urls:  # Its copies are forgotten with it, and its text cannot return under another URL.
            forgotten.add(content := get_content(last_versions[url]))
            forgotten.update(other for other, record in last_versions.items() if get_content(record) == content)
        last_versions |= {record["url"]: record for record in pages if get_content(record) not in forgotten}
        last_versions = {url: record for url, record in last_versions.items() if url not in forgotten}
    fresh = create_home()
    for name in ("settings", "overrides"):
        getattr(fresh, name).write_text(getattr(home, name).read_text())
    fresh.run(last_versions.values())
    assert fresh.query_rows("FROM adjectives")
    assert_tables_equal(home.load_tables(), fresh.load_tables())


@pytest.mark.parametrize(
    ("setting", "assets"),
    [
        ("false_discovery_rate = 0.01", {"findings", "descriptor_findings", "report"}),
        ("seed = 3", {"scores", "roll_ups", "findings", "descriptor_findings", "report"}),
        # No statement here is quoted, so nothing follows from it.
        ("count_quoted = true", {"adjectives", "person_attributes", "person_verbs"}),
        ("sites = ['https://north.example']", set()),
    ],
)
def test_a_setting_redoes_only_what_depends_on_it(home, setting, assets):
    home.configure(setting)
    assert ("Everything is up to date." in home.get_status_lines()) == (not assets)
    run = home.run()
    assert (set(run.rewritten), run.annotated_page_count) == (assets, 0)


def test_new_word_lists_run_no_model(home):
    home.themes.write_text('grit = "stubborn"')
    run = home.run()
    assert not {"pages", "readings", "people"} & set(run.rewritten)
    assert home.query_rows("SELECT adjective, theme FROM adjectives WHERE theme NOT NULL") == [("stubborn", "grit")]


def test_a_new_annotator_reads_every_page_again_in_place(home, populated_home, monkeypatch):
    monkeypatch.setattr(context, "get_annotator_version", lambda _: "next")
    run = home.run()
    assert run.annotated_page_count == 4
    assert "pages" not in run.rewritten
    assert home.query_column("SELECT version FROM internal.readings") == ["next"] * 4
    assert_tables_equal(home.load_tables(), populated_home.load_tables())


def test_a_new_classifier_leaves_pages_with_a_given_vertical_alone(home, monkeypatch):
    monkeypatch.setattr(vertical_assignment, "get_classifier_version", lambda: "next")
    assert home.run().rewritten == {}


def test_a_model_that_cannot_load_costs_no_stored_reading(home):
    home.configure("method = 'post'\nmodels_dir = 'empty'")
    with pytest.raises(dg.Failure, match="is missing"):
        home.run()
    home.configure()
    assert home.run().rewritten == {}


def test_a_page_that_returns_after_a_stopped_run_is_read_again(home):
    home.run(LATER_PAGES[:1], stop_after="readings")
    home.overrides.write_text("name,gender\nRobert Hale,nonbinary\n")
    assert home.run(PAGES).annotated_page_count == 1
    assert home.query_column("SELECT gender FROM people WHERE name = 'Robert Hale'") == ["nonbinary"]


def test_a_missing_report_and_a_lost_working_warehouse_are_made_again(home, populated_home):
    (home.reports / f"{SOUTH}.html").unlink()
    home.warehouse.unlink()
    assert home.run().rewritten == {"report": {Partition(SOUTH, ALL)}}
    assert_tables_equal(home.load_tables(), populated_home.load_tables())


def test_sections_and_paths_map_to_verticals_without_a_model(home):
    pages = [PAGES[0] | {"vertical": "Footie"}, PAGES[2] | {"vertical": None}, PAGES[3] | {"vertical": "Footie"}]
    assert any("no known vertical: 'Footie' (2)." in line for line in home.run(pages).summary_lines)
    home.configure(f"""
        sections = {{ footie = "IAB17" }}
        url_paths = {{ "/comet" = "Science", "/com" = "Travel" }}
        publishers."www.{SOUTH}".sections = {{ Footie = "Pets" }}
    """)
    assert home.run().annotated_page_count == 0
    assert home.query_rows("SELECT domain, vertical, iab_v1, vertical_confidence FROM pages ORDER BY url") == [
        (*NORTH_SPORTS, "IAB17", 1),
        (*NORTH_SCIENCE, "IAB15", 1),
        (*NORTH_SPORTS, "IAB17", 1),
        (*Partition(SOUTH, "Pets"), "IAB16", 1),
    ]
    assert not home.query_rows("FROM scores WHERE domain = ? AND vertical = ?", *SOUTH_SPORTS)
