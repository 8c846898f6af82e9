import inspect
from collections import Counter
from datetime import date

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests.analysis.synthetic import (
    OPTIONS,
    HashEmbedder,
    add_pages,
    copy_tables,
    create_warehouse,
    make_page,
    make_publisher,
    run_builders,
)
from verity_eq.analysis import builders
from verity_eq.analysis.dataset import AnalysisDataset, Period
from verity_eq.analysis.measures import TESTED_MEASURES
from verity_eq.analysis.period_tables import compute_period_tables
from verity_eq.analysis.presence_tables import PresenceOptions
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.errors import VerityError
from verity_eq.models.bert import Embedder
from verity_eq.report.content import INPUT_TABLES
from verity_eq.schema import analysis_tables as tables
from verity_eq.schema.constants import CELL
from verity_eq.schema.descriptor_tables import DESCRIPTOR_TABLES
from verity_eq.schema.presence_tables import SCORECARD
from verity_eq.schema.table import Partition

PAGES = (
    make_publisher("a.example", slant=0.4)
    + make_publisher("b.example", 1, page_count=4)
    + make_publisher("c.example", 1, page_count=130)
)
PAGES += [make_page("c.example", index, "Ann", "female", ["Sikh", "wise"], descriptor="Sikh") for index in (140, 900)]
PAGES += [
    make_page("c.example", 150 + index, f"Runner {index}", gender, ["busy"], verb=verb)
    for index, (gender, verb) in enumerate([("female", "win"), ("male", "lose")] * 3)
]
PAGES = [page | {"author_genders": {"Eve Hart": "female"}} for page in PAGES]
SMALL_PAGES = [
    make_page("d", 0, "Ann", "female", ["slim", "slim", "busy", "Muslim"], descriptor="Muslim"),
    make_page("d", 20, "Ann", "female", ["wise"], vertical="Movies", sentiment="negative"),
    make_page("d", 21, "Bob", "male", ["busy", "wise", "wise"]),
    make_page("d", 22, "Bob", "male", ["ugly"], in_quote=True),
    make_page("d", 23, "Kim", "unknown", ["tall"], published=None),
    make_page("d", 24, "Photographer", "male", ["tall"], credit=True),
]


@pytest.fixture(scope="module")
def embedder():
    return HashEmbedder()


@pytest.fixture(scope="module")
def connection(embedder):
    return run_builders(create_warehouse(PAGES), embedder=embedder)


@pytest.fixture(scope="module")
def small_connection():
    return run_builders(create_warehouse(SMALL_PAGES))


def assert_same_rows(first, second, table):
    first, second = (rows.sort(table.key) for rows in (first, second))
    assert_frame_equal(first, second, check_dtypes=False, abs_tol=1e-6)


def test_lists_and_scores_follow_the_published_method(connection):
    uses = connection.sql("FROM adjectives LEFT JOIN embeddings USING (page_id, start_char)").pl()
    lists = connection.sql("FROM top_adjectives ORDER BY rank").pl()
    scored = connection.sql("FROM scores WHERE domain = 'a.example'").pl()
    assert scored.height == 12
    for cell in scored.iter_rows(named=True):
        cell_uses = uses.filter(**{column: cell[column] for column in CELL if cell[column] != "all"})
        cell_lists = lists.filter(**{column: cell[column] for column in CELL})
        means = []
        for gender, other in (("female", "male"), ("male", "female")):
            counts, top = Counter(cell_uses.filter(gender=gender)["adjective"]), cell_lists.filter(gender=gender)
            assert cell[f"{gender}_uses"] == counts.total()
            assert [counts[word] for word in top["adjective"]] == sorted(counts.values(), reverse=True)[:15]
            exclusive = set(top["adjective"]) - set(cell_lists.filter(gender=other)["adjective"])
            assert set(top.filter("exclusive")["adjective"]) == exclusive
            mean = cell_uses.filter(pl.col("adjective").is_in(exclusive), gender=gender)["vector"].to_numpy().mean(0)
            means.append(mean / np.linalg.norm(mean))
        assert cell["similarity"] == pytest.approx(means[0] @ means[1], abs=1e-5)
        assert cell["chance_similarity"] == pytest.approx(cell["similarity"], abs=0.05)


def test_a_cells_verdict_is_its_strongest_tests(connection):
    findings = connection.sql("FROM findings").pl().filter(~pl.col("measure").is_in(TESTED_MEASURES))
    cells = connection.sql("FROM scores").pl()
    assert set(cells["verdict"]) == {"differs", "no-difference-found", "too-few"}
    for cell in cells.iter_rows(named=True):
        tests = findings.filter(**{column: cell[column] for column in CELL}).sort("p_value")
        enough = all(cell[f"{gender}_people"] >= 10 and cell[f"{gender}_uses"] >= 30 for gender in ("female", "male"))
        expected = tests.select("verdict", "p_value", "q_value").row(0) if enough else ("too-few", None, None)
        assert (cell["verdict"], cell["p_value"], cell["q_value"]) == expected
        themes = tests.filter(pl.col("measure") != "vocabulary")
        assert cell["detectable_difference"] == pytest.approx(themes["detectable_difference"].median())


def test_keys_are_unique_and_each_sentence_is_embedded_once(connection, embedder):
    for table in (*tables.VIEWS, *tables.DOMAIN_TABLES):
        assert not connection.table(table.name).pl().select(table.key).is_duplicated().any()
    assert max(Counter(embedder.sentences).values()) == 1


def test_adding_pages_embeds_little_and_gives_a_fresh_runs_tables(connection, embedder):
    new_pages = [page for page in PAGES if page["vertical"] == "Sports"][:2]
    incremental = run_builders(create_warehouse([page for page in reversed(PAGES) if page not in new_pages]))
    add_pages(incremental, new_pages)
    second_embedder = HashEmbedder()
    run_builders(incremental, [("a.example", "Sports")], second_embedder)
    assert len(second_embedder.sentences) < len(embedder.sentences) / 10
    for table in (*tables.PARTITION_TABLES, *tables.DOMAIN_TABLES):
        assert_same_rows(incremental.table(table.name).pl(), connection.table(table.name).pl(), table)


def test_a_rerun_does_not_load_bert(small_connection, tmp_path):
    run_builders(small_connection, embedder=Embedder(models_dir=tmp_path / "missing"))
    assert small_connection.sql("SELECT count(similarity) FROM scores").fetchall() == [(3,)]


def test_a_period_gets_the_results_of_a_warehouse_with_only_its_pages(connection):
    since, until = date(2024, 1, 21), date(2024, 11, 30)
    period_connection = run_builders(
        create_warehouse([page for page in PAGES if since <= page["published"].date() <= until])
    )
    dataset = AnalysisDataset(connection, ["a.example", "b.example", "c.example"], Period(since, until))
    results = compute_period_tables(dataset, VectorCache(HashEmbedder()), OPTIONS, PresenceOptions())
    assert set(results) == set(INPUT_TABLES)
    assert set(results.pop(SCORECARD)["comparison"]) == {"not requested"}
    for table, rows in results.items():
        assert rows.height or table in DESCRIPTOR_TABLES  # No descriptor has enough people here.
        assert_same_rows(rows, period_connection.table(table.name).pl(), table)


def test_presence_counts_each_person_once_and_excludes_credits(small_connection):
    query = "SELECT gender, count, total FROM presence WHERE (vertical, month, measure) = ('all', ?, ?) AND count > 0"
    assert small_connection.execute(query, ["all", "people"]).fetchall() == [
        ("female", 1, 3),
        ("male", 1, 3),
        ("unknown", 1, 3),
    ]
    assert small_connection.execute(query, ["2024-02", "mentions"]).fetchall() == [("female", 1, 5), ("male", 4, 5)]
    assert small_connection.execute(query, ["all", "negative"]).fetchall() == [("female", 1, 5)]


def test_themes_and_distinctive_words_use_counted_words_only(small_connection):
    overall = "WHERE vertical = 'all' AND sentiment = 'all'"
    appearance = small_connection.sql(
        f"SELECT gender, uses, people, total FROM theme_shares {overall} AND theme = 'appearance'"
    )
    assert appearance.fetchall() == [("female", 2, 1, 4), ("male", 0, 0, 3), ("unknown", 1, 1, 1)]
    words = small_connection.sql(
        f"SELECT adjective, gender, female_people, log_odds FROM distinctive_words {overall} AND rank = 1"
    )
    prior = 100 * 2 / 7
    expected = np.log((2 + prior) / (4 + 100 - 2 - prior)) - np.log(prior / (3 + 100 - prior))
    slim, wise = words.fetchall()
    assert slim == ("slim", "female", 1, pytest.approx(expected))
    assert wise[:2] == ("wise", "male")


def test_a_descriptor_gets_the_adjectives_of_the_page_that_states_it(small_connection):
    rows = small_connection.sql(
        "SELECT descriptor, uses, people, share, adjectives, adjective_uses FROM descriptor_summary "
        "WHERE vertical = 'all'"
    )
    assert rows.fetchall() == [("Muslim", 1, 1, pytest.approx(1 / 3), ["slim", "busy"], [2, 1])]


@pytest.mark.model
def test_with_real_bert_unlike_words_score_below_chance():
    words = {
        "female": ["beautiful", "pretty", "gorgeous", "lovely"],
        "male": ["corrupt", "dishonest", "greedy", "cruel"],
    }
    pages = [make_page("d", index, "Lee", gender, words[gender]) for index, gender in enumerate(words)]
    scores = run_builders(create_warehouse(pages), embedder=Embedder()).sql("FROM scores WHERE sentiment = 'all'").pl()
    assert (scores["similarity"] < scores["chance_similarity"] - 0.1).all()


@pytest.mark.parametrize(
    ("asset", "input_names"),
    [
        ("top_adjectives", "adjectives people"),
        ("embeddings", "adjectives people gendered_sentences partition_top_adjectives partition_embeddings"),
        ("scores", "pages readings adjectives people partition_top_adjectives partition_embeddings"),
        ("roll_ups", "pages readings adjectives people gendered_sentences partition_embeddings roll_up_embeddings"),
        ("findings", "adjectives identities people measure_samples word_vectors"),
        ("measure_summary", "pages identities people person_mentions quotes sentiments person_attributes person_verbs"),
        ("occupation_sources", "people quotes person_attributes"),
        ("distinctive_terms", "people person_attributes person_verbs"),
        ("theme_shares", "adjectives people"),
        ("distinctive_words", "adjectives people"),
        ("descriptor_summary", "descriptors people adjectives"),
    ],
)
def test_a_builder_reproduces_its_rows_exactly_from_only_its_inputs(connection, asset, input_names):
    """The stored rows were built in a batch with other domains, so this also shows that the batch has no effect."""
    arguments = {
        "connection": copy_tables(connection, input_names.split()),
        "partitions": [Partition("c.example", "Movies"), Partition("c.example", "Sports")],
        "domains": ["c.example"],
        "vector_cache": VectorCache(HashEmbedder()),
        "options": OPTIONS,
    }
    build = getattr(builders, f"build_{asset}")
    table_rows = build(**{name: arguments[name] for name in inspect.signature(build).parameters})
    assert next(iter(table_rows.values())).height
    for table, rows in table_rows.items():
        expected = connection.table(table.name).pl().filter(domain="c.example").sort(table.key)
        assert_frame_equal(rows, expected, check_dtypes=False, check_exact=True)


def test_scores_raise_an_error_if_embeddings_are_out_of_date():
    connection = run_builders(create_warehouse(SMALL_PAGES))
    connection.execute("DELETE FROM partition_embeddings")
    with pytest.raises(VerityError, match="`embeddings` is out of date"):
        builders.build_scores(connection, [Partition("d", "Sports")], OPTIONS)
