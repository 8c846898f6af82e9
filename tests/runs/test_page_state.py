"""Only the rows of changed pages are rewritten, and the result equals a fresh run's."""

import random

import duckdb
import pytest

from tests.homes import NORTH, NORTH_SCIENCE, NORTH_SPORTS, SOUTH_SPORTS, assert_tables_equal, build_page
from verity_eq.schema.page_tables import QUOTES
from verity_eq.schema.table import Partition
from verity_eq.warehouse import page_state
from verity_eq.warehouse.connection import prepare_warehouse
from verity_eq.warehouse.page_state import PageWriter, invalidate_partition_pages, measure_pages
from verity_eq.warehouse.writing import create_temporary_table, set_current_batch

PARTITIONS = [NORTH_SPORTS, NORTH_SCIENCE, SOUTH_SPORTS]
SOURCE_COLUMNS = {"domain": "VARCHAR", "vertical": "VARCHAR", "page_id": "VARCHAR", "starts": "INTEGER[]"}
ROWS_SQL = "SELECT domain, vertical, page_id, unnest(starts) AS start_char FROM {}"
SENTENCES = [
    "Senator Lindsey Brandvold is calm. He said that his bill would pass.",
    "Lindsey Brandvold is cheerful.",
    "Senator Brandvold is tired.",
    'Alice Moreno, a mother of two, is brilliant. "We earned it," she said.',
    "Bob Hale, 61, thanked Moreno.",
    "Robert Hale is stubborn.",
    "Devon is a small town. Prices in Devon, which is rural, rose.",
    "Devon is happy.",
    "Sign up for the daily newsletter by Nora Quillfield.",
]
OVERRIDES = ["", "Bob Hale,,Robert Hale,", "Brandvold,nonbinary,,", "Alice Moreno,,,yes"]


@pytest.fixture(autouse=True)
def use_small_chunks(monkeypatch):
    monkeypatch.setattr(page_state, "CHUNK_PAGE_COUNT", 3)


@pytest.fixture
def connection():
    with duckdb.connect(config={"threads": 1}) as connection:
        prepare_warehouse(connection)
        yield connection


def write_pages(connection, pages, batch=PARTITIONS, *, by_difference=False):
    """Write `{page_id: (partition, starts)}` to `quotes`, and return the ids of the rewritten pages."""
    rows = [(*partition, page_id, starts) for page_id, (partition, starts) in pages.items()]
    create_temporary_table(connection, "source", SOURCE_COLUMNS, rows)
    connection.execute("DROP TABLE IF EXISTS written_pages")
    set_current_batch(connection, batch)
    writer = PageWriter(connection, "quotes", [QUOTES], per_domain=False)
    if by_difference:
        writer.write_differences({QUOTES: ROWS_SQL.format("in_batch(source)")})
    else:  # The builder ignores `in_batch`, which must do no harm.
        input_query = "SELECT domain, vertical, page_id, hash(starts) AS input_hash FROM source"
        writer.write_changed_pages(input_query, lambda: {QUOTES: ROWS_SQL.format("source")})
    return {page_id for (page_id,) in connection.execute("FROM written_pages").fetchall()}


def load_rows(connection):
    return connection.execute("SELECT domain, vertical, page_id, start_char FROM quotes ORDER BY ALL").fetchall()


@pytest.mark.parametrize("by_difference", [False, True])
def test_exactly_the_changed_pages_are_rewritten(connection, by_difference):
    rng, pages = random.Random(0), {}
    for _ in range(8):
        previous_pages = dict(pages)
        for page_id in rng.sample("abcdefgh", 4):
            pages[page_id] = rng.choice(PARTITIONS), sorted(rng.sample(range(3), rng.randint(1, 2)))
        del pages[rng.choice(sorted(pages))]
        changed_ids = {key for key in {*pages, *previous_pages} if pages.get(key) != previous_pages.get(key)}
        assert write_pages(connection, pages, by_difference=by_difference) == changed_ids
        assert load_rows(connection) == connection.execute(f"{ROWS_SQL.format('source')} ORDER BY ALL").fetchall()
    measurements = measure_pages(connection, "quotes")
    assert sum(each.row_count for each in measurements.values()) == len(load_rows(connection))
    invalidate_partition_pages(connection, "quotes", PARTITIONS, per_domain=False)
    assert write_pages(connection, pages, by_difference=by_difference) == set(pages)
    assert measure_pages(connection, "quotes") == measurements


def test_a_moved_page_changes_only_the_partition_that_is_written(connection):
    write_pages(connection, {"a": (NORTH_SPORTS, [1])})
    write_pages(connection, {"a": (NORTH_SCIENCE, [1])}, [NORTH_SCIENCE])
    assert load_rows(connection) == [(*NORTH_SCIENCE, "a", 1), (*NORTH_SPORTS, "a", 1)]
    write_pages(connection, {"a": (NORTH_SCIENCE, [1])}, [NORTH_SPORTS])
    assert load_rows(connection) == [(*NORTH_SCIENCE, "a", 1)]


def test_an_invalidated_partition_loses_rows_of_unknown_pages(connection):
    write_pages(connection, pages := {"a": (NORTH_SPORTS, [1]), "b": (NORTH_SCIENCE, [])})
    connection.execute("INSERT INTO quotes SELECT * REPLACE ('unknown' AS page_id) FROM quotes")
    invalidate_partition_pages(connection, "quotes", [NORTH_SPORTS], per_domain=False)
    assert write_pages(connection, pages) == {"a"}
    assert load_rows(connection) == [(*NORTH_SPORTS, "a", 1)]


def test_a_new_page_and_an_override_rewrite_only_their_own_pages(home, monkeypatch):
    def record_pages(writer, delete=PageWriter._delete_changed_pages):
        query = "SELECT url FROM changed_pages JOIN intake USING (page_id)"
        if writer._name != "embeddings":  # Which words are embedded depends on the whole partition.
            urls.update(url.rpartition("/")[2] for (url,) in writer._connection.execute(query).fetchall())
        delete(writer)

    urls = set()
    monkeypatch.setattr(PageWriter, "_delete_changed_pages", record_pages)
    home.overrides.write_text("name,gender\nRobert Hale,nonbinary\n")
    home.run([build_page("cup", "Helen Marsh watched.")])
    assert urls == {"cup", "coach"}


@pytest.mark.parametrize("seed", range(2))
def test_any_series_of_changes_to_pages_and_people_equals_one_fresh_run(create_home, seed):
    """Pages are added, edited, withdrawn and moved. Each change can alter who is who, or what repeats, elsewhere."""
    rng, home, records = random.Random(seed), create_home(), {}
    for stop_after in (*rng.sample([None, "identities", "repeated_sentences"], 3), None):
        changes = {}
        for slug in rng.sample(range(10), 5):
            vertical, earlier = rng.choice(["Sports", "Science"]), records.get(slug)
            text = "\n\n".join([f"Story {slug}", *rng.sample(SENTENCES, 3)])
            page = build_page(slug, text, Partition(NORTH, vertical), published=f"2024-0{rng.randint(1, 9)}-15")
            variants = [page, earlier | {"vertical": vertical}, page | {"status": "draft"}] if earlier else [page]
            changes[slug] = {"status": "published"} | rng.choice(variants)
        home.overrides.write_text(f"name,gender,same_as,not_a_person\n{rng.choice(OVERRIDES)}\n")
        home.run(changes.values(), stop_after)
        records = {slug: record for slug, record in (records | changes).items() if record["status"] == "published"}
    fresh = create_home()
    fresh.overrides.write_text(home.overrides.read_text())
    fresh.run(records.values())
    assert all(fresh.query_rows(f"FROM {name}") for name in ("adjectives", "boilerplate", "repeated_sentences"))
    assert_tables_equal(home.load_tables(), fresh.load_tables())
