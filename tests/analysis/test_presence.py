from datetime import date, datetime

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests.analysis.synthetic import copy_tables, create_warehouse, make_page, make_publisher
from verity_eq.analysis.dataset import WHOLE_TIME, AnalysisDataset, Period
from verity_eq.analysis.intervals import compute_clustered_shares, compute_share_changes
from verity_eq.analysis.presence_tables import PresenceOptions, compute_presence_tables
from verity_eq.schema import presence_tables as tables

EVE, TOM, KIM = {"Eve": "female"}, {"Tom": "male"}, {"Kim": "unknown"}
PAGES = [
    make_page("d", 0, "Ann", "female", ["wise", "calm"], section="News", author_genders=EVE),
    make_page("d", 1, "Ann", "female", ["wise"], section="News", author_genders=EVE | TOM),
    make_page("d", 2, "Bob", "male", ["wise"], section="Sport", author_genders=EVE),
    make_page("d", 3, "Cal", "unknown", ["wise"], section="Sport", author_genders=KIM | TOM),
    make_page("d", 4, "Dan", "male", ["wise"], published=None, credit=True),
]


def compute_table(connection, table, domains=("d",), period=WHOLE_TIME, **options):
    dataset = AnalysisDataset(connection, domains, period)
    return compute_presence_tables(dataset, PresenceOptions(**options), (table,))[table]


@pytest.fixture(scope="module")
def connection():
    connection = create_warehouse(PAGES)
    # On the first page, Ann is quoted twice more, once under a second name, and a pronoun is in Bob's headline.
    connection.execute("""
        INSERT INTO people SELECT * REPLACE (1 AS person_id) FROM people WHERE page_id = 'd-00000';
        INSERT INTO quotes SELECT quotes.* REPLACE (range AS person_id, 9 AS start_char, 'direct' AS kind)
        FROM quotes, range(2) WHERE page_id = 'd-00000';
        UPDATE person_mentions SET kind = 'pronoun' WHERE page_id = 'd-00002';
        DELETE FROM brand_safety;
        INSERT INTO brand_safety (domain, page_id, topic)
        VALUES ('d', 'd-00000', 'crime'), ('d', 'd-00002', 'crime'), ('d', 'd-00002', 'drugs');
    """)
    return connection


def test_a_source_counts_once_per_page_with_and_without_unknown(connection):
    rows = compute_table(connection, tables.PRESENCE).filter(vertical="all", month="all")
    women = {
        measure: rest
        for measure, *rest in rows.filter(gender="female")["measure", "count", "total", "known_total"].rows()
    }
    assert women["sources"] == [2, 4, 3] and women["people"] == [1, 3, 2]
    assert women["quotes"] == [4, 6, 5] and women["direct quotes"] == [2, 2, 2]
    assert women["headline names"] == [2, 3, 2] and women["headline mentions"] == [2, 4, 3]
    assert women["positive"] == [3, 3, None]
    assert rows.filter(gender="unknown")["known_share"].is_null().all()
    sources = rows.filter(measure="sources", gender="female").row(0, named=True)
    assert sources["known_low"] < sources["known_share"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("table", "column", "min_pages", "expected"),
    [
        (tables.DESK_PRESENCE, "desk", 9, [("News", 2, 2, 2), ("Sport", 2, 0, 2)]),
        (tables.TOPIC_PRESENCE, "topic", 9, [("crime", 2, 1, 2), ("drugs", 1, 0, 1)]),
        (tables.AUTHOR_PRESENCE, "author", 2, [("Eve", 3, 2, 3), ("Tom", 2, 1, 2)]),
        (tables.AUTHOR_PRESENCE, "author", 4, []),
        (
            tables.AUTHOR_GENDER_PRESENCE,
            "author_gender",
            1,
            [("female", 2, 1, 2), ("mixed", 1, 1, 1), ("unknown", 1, 0, 1)],
        ),
        (tables.AUTHOR_GENDER_PRESENCE, "author_gender", 2, [("female", 2, 1, 2)]),
    ],
)
def test_each_grouping_counts_its_own_pages(connection, table, column, min_pages, expected):
    rows = compute_table(connection, table, min_author_pages=min_pages).filter(measure="sources", gender="female")
    assert rows.select(column, "page_count", "count", "total").rows() == expected


@pytest.mark.parametrize(
    ("table", "input_names"),
    [
        (tables.PRESENCE, "pages"),
        (tables.DESK_PRESENCE, "page_desks"),
        (tables.AUTHOR_PRESENCE, "pages readings page_authors"),
        (tables.SCORECARD, "pages readings"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_table_depends_only_on_its_inputs_and_its_own_domain(table, input_names):
    pages = [page | {"author_genders": EVE} for page in make_publisher("a", page_count=90) + make_publisher("d", 1)]
    connection = create_warehouse(pages)
    expected = compute_table(connection, table, ["a", "d"]).filter(domain="d")
    inputs = copy_tables(connection, f"{input_names} people person_mentions quotes sentiments".split())
    assert expected.height
    assert_frame_equal(compute_table(inputs, table), expected, check_exact=True)


def test_the_scorecard_agrees_with_presence_in_each_period():
    connection = create_warehouse(
        [*make_publisher("d", page_count=180), make_page("d", 999, "Al", "unknown", [], published=None)]
    )
    scorecard = compute_table(connection, tables.SCORECARD, targets={"d": {"sources": 0.5}})
    sources = scorecard.filter(measure="sources").row(0, named=True)
    assert (sources["comparison"], sources["current_since"]) == ("consecutive", date(2024, 10, 1))
    assert (sources["unknown_count"], sources["undated_page_count"], sources["page_count"]) == (1, 1, 181)
    assert scorecard.drop_nulls("target")["measure", "target"].rows() == [("sources", 0.5)]
    assert sources["change_low"] < sources["current_share"] - sources["previous_share"] < sources["change_high"]
    for prefix in ("", "current_", "previous_"):
        period = Period(sources.get(f"{prefix}since"), sources.get(f"{prefix}until"))
        presence = compute_table(connection, tables.PRESENCE, period=period)
        rows = scorecard.join(presence.filter(vertical="all", month="all", gender="female"), on="measure")
        assert rows.height >= 6
        for name in ("total", "share", "low", "high"):
            assert rows[prefix + name].to_list() == pytest.approx(rows[f"known_{name}"].to_list())


@pytest.mark.parametrize(("published", "expected"), [(None, "undated"), (datetime(2024, 1, 1), "too few")])
def test_the_scorecard_says_why_it_compares_nothing(published, expected):
    connection = create_warehouse([make_page("d", 0, "Dan", "male", [], published=published, credit=True)])
    rows = compute_table(connection, tables.SCORECARD).select("comparison", "total", "share", "current_total", "change")
    assert rows.unique().rows() == [(expected, 0, None, None, None)]


@pytest.mark.parametrize(("person_count", "turnover"), [(25, 0.1), (150, 0.1), (150, 1.0)])
def test_the_interval_of_a_change_covers_zero_and_narrows_with_shared_people(person_count, turnover):
    """Coverage has a heavy tail, and `turnover` is the share of people who are in one period only."""
    rng, trial_count = np.random.default_rng(0), 500
    size = trial_count * person_count
    rates, is_female = rng.lognormal(0.5, 1, size), rng.random(size) < 0.3
    is_shared, is_current = rng.random(size) > turnover, rng.random(size) < 0.5
    people = pl.DataFrame({"trial": np.arange(size) // person_count, "weight": 1})
    shares = people.select("trial").unique()
    for name, is_present in (("current", is_shared | is_current), ("previous", is_shared | ~is_current)):
        total = rng.poisson(rates) * is_present
        counts = people.select("trial", "weight", count=pl.Series(total * is_female), total=pl.Series(total))
        people = people.hstack(counts.select(pl.col("count", "total").name.prefix(f"{name}_")))
        period_shares = compute_clustered_shares(counts, ["trial"], all_or_nothing=True)
        shares = shares.join(period_shares.select("trial", pl.exclude("trial").name.prefix(f"{name}_")), on="trial")
    changes = compute_share_changes(people, shares, ["trial"])
    assert ((changes["change_low"] <= 0) & (changes["change_high"] >= 0)).mean() >= 0.93
    independent_width = 2**0.5 * (shares["current_high"] - shares["current_low"]).mean()
    width_ratio = (changes["change_high"] - changes["change_low"]).mean() / independent_width
    assert width_ratio < 0.8 if turnover < 1 else width_ratio == pytest.approx(1, abs=0.05)
