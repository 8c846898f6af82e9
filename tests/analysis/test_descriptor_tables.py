import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests.analysis.synthetic import (
    APPEARANCE_WORDS,
    OPTIONS,
    WORDS,
    HashEmbedder,
    create_warehouse,
    make_described_pages,
    make_page,
    make_publisher,
)
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.descriptor_groups import OBSERVATIONS_SQL
from verity_eq.analysis.descriptor_tables import compute_descriptor_tables
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.schema.descriptor_tables import (
    DESCRIPTOR_EMBEDDINGS,
    DESCRIPTOR_FINDINGS,
    DESCRIPTOR_SCORES,
    DESCRIPTOR_TOP_ADJECTIVES,
)
from verity_eq.warehouse.writing import insert_rows

DOMAIN = "a.example"
SLANTED_PAGES = make_described_pages(DOMAIN, "Muslim", 30, APPEARANCE_WORDS)
PAGES = [
    *make_publisher(DOMAIN, page_count=300, genders=["female"]),
    *SLANTED_PAGES,
    *make_described_pages(DOMAIN, "Jewish", 12, WORDS, start=11_000),
    *make_described_pages(DOMAIN, "Sikh", 9, WORDS, start=12_000),
]


def compute_tables(connection, domains=(DOMAIN,), embedder=None):
    dataset = AnalysisDataset(connection, domains)
    return compute_descriptor_tables(dataset, VectorCache(embedder or HashEmbedder()), OPTIONS)


def get_finding(tables, descriptor, measure):
    return tables[DESCRIPTOR_FINDINGS].filter(descriptor=descriptor, measure=measure).row(0, named=True)


@pytest.fixture(scope="module")
def tables():
    return compute_tables(create_warehouse(PAGES))


def test_a_planted_slant_in_adjectives_is_found_only_for_its_descriptor(tables):
    finding = get_finding(tables, "Muslim", "theme:appearance")
    assert (finding["verdict"], finding["fragile"]) == ("differs", False)
    assert (finding["described_people"], finding["described_uses"]) == (30, 60)
    assert finding["described_value"] == pytest.approx(1)
    assert finding["difference"] == pytest.approx(1 - finding["other_value"])
    assert get_finding(tables, "Muslim", "vocabulary")["verdict"] == "differs"
    assert "differs" not in tables[DESCRIPTOR_FINDINGS].filter(descriptor="Jewish")["verdict"]
    assert get_finding(tables, "Jewish", "vocabulary")["verdict"] == "too-few"
    assert all("Sikh" not in rows["descriptor"] for rows in tables.values() if "descriptor" in rows)


def test_a_planted_slant_in_quoting_is_found_and_shares_one_control_with_other_descriptors():
    connection = create_warehouse(PAGES)
    connection.execute("""
        UPDATE person_mentions SET name_form = 'full';
        DELETE FROM quotes WHERE right(page_id, 1) < '2'
            OR page_id IN (SELECT page_id FROM descriptors WHERE descriptor = 'Muslim')
    """)
    tables = compute_tables(connection)
    finding = get_finding(tables, "Muslim", "quoted")
    assert (finding["verdict"], finding["described_value"]) == ("differs", 0)
    assert get_finding(tables, "Jewish", "quoted")["verdict"] == "no-difference-found"
    tests = tables[DESCRIPTOR_FINDINGS].drop_nulls("p_value").sort("p_value")
    adjusted = tests["p_value"].to_numpy() * tests.height / np.arange(1, tests.height + 1)
    assert tests["q_value"].to_list() == pytest.approx(np.minimum.accumulate(adjusted[::-1])[::-1].clip(max=1))


def test_a_gap_that_follows_gender_or_prominence_is_no_finding():
    """Only women with three sentences are quoted, and every described person is one."""
    others = [
        make_page(DOMAIN, index, f"Person {index}", ("female", "male")[index % 2], WORDS[: 1 + index // 2 % 2 * 2])
        for index in range(200)
    ]
    connection = create_warehouse([*others, *SLANTED_PAGES])
    connection.execute("""
        UPDATE person_mentions SET name_form = 'full';
        DELETE FROM quotes WHERE hash(page_id) % 4 = 0
            OR page_id NOT IN (SELECT page_id FROM gendered_sentences WHERE gender = 'female' AND sentence_id = 2)
    """)
    finding = get_finding(compute_tables(connection), "Muslim", "quoted")
    assert (finding["verdict"], finding["other_people"]) == ("no-difference-found", 50)


def test_a_descriptor_does_not_spread_to_the_persons_other_pages():
    other_pages = [
        make_page(DOMAIN, 20_000 + index, page["name"], "female", ["unrelated"] * 3)
        for index, page in enumerate(SLANTED_PAGES)
    ]
    connection = create_warehouse([*PAGES, *other_pages])
    tables = compute_tables(connection)
    words = tables[DESCRIPTOR_TOP_ADJECTIVES]
    assert "unrelated" not in words.filter(descriptor="Muslim")["adjective"]
    assert "unrelated" in words.filter(descriptor="Jewish", person_group="other")["adjective"]
    finding = get_finding(tables, "Muslim", "theme:appearance")
    assert (finding["described_uses"], finding["described_value"]) == (60, pytest.approx(1))
    observations = AnalysisDataset(connection, [DOMAIN]).run_query(OBSERVATIONS_SQL).filter(descriptor="Muslim")
    assert set(observations["page_id"]).isdisjoint(page["page_id"] for page in other_pages)
    # The others have two or three pages too, and are also observed on one of them.
    others = observations.filter(person_group="other")
    assert set(others["domain_coverage"]) == {1}
    assert others["person_key"].is_unique().all()


def test_the_score_is_the_cosine_of_the_exclusive_words_mean_vectors(tables):
    words = tables[DESCRIPTOR_TOP_ADJECTIVES].filter("exclusive", descriptor="Muslim", sentiment="all")
    uses = AnalysisDataset(create_warehouse(PAGES), [DOMAIN]).uses
    uses = uses.join(tables[DESCRIPTOR_EMBEDDINGS], on=["page_id", "start_char"])
    is_described, means = pl.col("page_id").is_in([page["page_id"] for page in SLANTED_PAGES]), []
    for group, condition in (("described", is_described), ("other", ~is_described)):
        group_words = words.filter(person_group=group)
        vectors = uses.filter(condition).join(group_words, on="adjective", how="semi")["vector"].to_numpy()
        assert len(vectors) == group_words["uses"].sum()
        means.append(vectors.mean(0) / np.linalg.norm(vectors.mean(0)))
    scores = tables[DESCRIPTOR_SCORES].filter(descriptor="Muslim").rows_by_key("sentiment", named=True, unique=True)
    assert scores["all"]["similarity"] == pytest.approx(means[0] @ means[1], abs=1e-5)
    assert 0 < scores["all"]["chance_similarity"] < 1
    assert (scores["negative"]["described_uses"], scores["negative"]["similarity"]) == (0, None)


def test_rows_depend_on_no_other_domain_or_row_order_and_stored_vectors_are_reused(tables):
    other_pages = [*make_publisher("b.example", 1), *make_described_pages("b.example", "Sikh", 12, WORDS)]
    connection, embedder = create_warehouse([*other_pages, *reversed(PAGES)]), HashEmbedder()
    insert_rows(connection, DESCRIPTOR_EMBEDDINGS, tables[DESCRIPTOR_EMBEDDINGS].to_arrow())
    for table, rows in compute_tables(connection, [DOMAIN, "b.example"]).items():
        assert_frame_equal(rows.filter(domain=DOMAIN), tables[table], check_exact=True)
    compute_tables(connection, embedder=embedder)
    assert not any(" " in sentence for sentence in embedder.sentences)


def test_a_domain_with_too_few_described_people_reads_no_other_table():
    connection = create_warehouse([*make_publisher(DOMAIN), *SLANTED_PAGES[:9]])
    connection.execute("DROP TABLE adjectives; DROP TABLE gendered_sentences")
    assert [rows.height for rows in compute_tables(connection).values()] == [0] * 4
