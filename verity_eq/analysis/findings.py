"""The tests of each cell, and their verdicts under one false-discovery control per domain."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import polars as pl

from verity_eq.analysis.comparisons import Comparison, run_comparisons
from verity_eq.analysis.frames import create_frame
from verity_eq.analysis.grouping import add_roll_up_rows, count_uses_and_people
from verity_eq.analysis.measure_samples import (
    THEME_MEASURE_PREFIX,
    VOCABULARY_MEASURE,
    Contrast,
    MeasureSample,
    center_and_normalize,
    create_measure_sample,
    list_adjective_samples,
)
from verity_eq.analysis.measure_summaries import compute_measure_summary
from verity_eq.analysis.measures import TESTED_MEASURES
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.summaries import compute_theme_shares
from verity_eq.schema.analysis_tables import FINDINGS, MEASURE_SAMPLES
from verity_eq.schema.constants import ALL, BINARY_GENDERS, CELL, KNOWN_GENDERS

MIN_PEOPLE, MIN_USES = 10, 30  # Per gender, in a tested cell.
# Each comparison's genders. The first one is compared with the others.
COMPARED_GENDERS = {"female-male": BINARY_GENDERS, "nonbinary-others": ("nonbinary", *BINARY_GENDERS)}

_STRATUM = ("stratum_vertical", "coverage")
_IS_KNOWN_GENDER = pl.col("gender").is_in(KNOWN_GENDERS)

type Row = dict[str, Any]


class _CellTest(NamedTuple):
    row: Row  # The key of `findings`, and the sample sizes.
    sample_key: Hashable  # Equal for the tests that have the same people and uses.
    comparison: Comparison


def select_testable_cells(uses: pl.DataFrame) -> pl.DataFrame:
    """Return the cells that reach `MIN_PEOPLE` and `MIN_USES` for women and men, with each gender's counts."""
    counts = [count for gender in KNOWN_GENDERS for count in count_uses_and_people(gender)]
    cell_uses = add_roll_up_rows(uses.select(*CELL, "gender", "person_key"), "vertical", "sentiment")
    return cell_uses.group_by(CELL).agg(counts).filter(_has_min_sample("female"), _has_min_sample("male")).sort(CELL)


def select_words_to_embed(uses: pl.DataFrame) -> pl.DataFrame:
    """Return the distinct `domain` and `adjective` pairs of the domains that have a testable cell."""
    tested_uses = uses.filter(_IS_KNOWN_GENDER).join(select_testable_cells(uses), on="domain", how="semi")
    return tested_uses.select("domain", "adjective").unique().sort("domain", "adjective")


def compute_findings(
    uses: pl.DataFrame, word_vectors: pl.DataFrame, measure_samples: pl.DataFrame, options: VerdictOptions
) -> pl.DataFrame:
    """Return the rows of `findings`.

    `uses` has each person's `coverage` and `needs_review`. `word_vectors` must cover `select_words_to_embed(uses)`.
    """
    tests_by_domain: dict[str, list[_CellTest]] = {}
    for test in (*_list_adjective_tests(uses, word_vectors), *_list_measure_tests(measure_samples)):
        tests_by_domain.setdefault(test.row["domain"], []).append(test)
    rows = [row for tests in tests_by_domain.values() for row in _run_domain_tests(tests, options)]
    findings = create_frame(FINDINGS, rows)
    return _add_gender_values(findings, uses, measure_samples)


def _has_min_sample(gender: str) -> pl.Expr:
    return (pl.col(f"{gender}_people") >= MIN_PEOPLE) & (pl.col(f"{gender}_uses") >= MIN_USES)


def _run_domain_tests(tests: list[_CellTest], options: VerdictOptions) -> Iterator[Row]:
    """Run each distinct test once, for its widest cell, and copy the result to the narrower cells."""
    distinct: dict[Hashable, _CellTest] = {}
    for test in sorted(tests, key=lambda test: (test.row["vertical"] != ALL, test.row["sentiment"] != ALL)):
        distinct.setdefault(test.sample_key, test)
    results = dict(
        zip(distinct, run_comparisons([test.comparison for test in distinct.values()], options), strict=True)
    )
    for test in tests:
        yield test.row | results[test.sample_key] | {"repeats_wider_cell": distinct[test.sample_key] is not test}


def _split_comparisons(cell: Row, rows: pl.DataFrame) -> Iterator[tuple[Row, pl.DataFrame]]:
    """Yield the cell with each `comparison` for which it has enough people, and the rows of that comparison."""
    for comparison, genders in COMPARED_GENDERS.items():
        if cell[f"{genders[0]}_people"] >= MIN_PEOPLE and cell[f"{genders[0]}_uses"] >= MIN_USES:
            yield cell | {"comparison": comparison}, rows.filter(pl.col("gender").is_in(genders))


def _create_contrast(comparison: str) -> Contrast:
    return Contrast(pl.col("gender") == COMPARED_GENDERS[comparison][0], _STRATUM)


def _create_test(row: Row, source_cells: Hashable, sample: MeasureSample) -> _CellTest:
    """`source_cells` identifies the narrowest cells from which the sample's uses come."""
    row = row | {"measure": sample.measure}
    genders = COMPARED_GENDERS[row["comparison"]] if sample.measure == VOCABULARY_MEASURE else ()
    comparison = sample.create_comparison(
        key="|".join(row[column] for column in FINDINGS.key),
        is_primary=row["vertical"] == row["sentiment"] == ALL,
        groups={gender: (sample.people["gender"] == gender).to_numpy() for gender in genders},
    )
    return _CellTest(row, (row["comparison"], row["measure"], source_cells), comparison)


def _list_measure_tests(samples: pl.DataFrame) -> Iterator[_CellTest]:
    key = ("domain", "vertical", "measure")
    samples = samples.filter(_IS_KNOWN_GENDER, pl.col("measure").is_in(TESTED_MEASURES))
    counts = (
        pl.col(column).filter(pl.col("gender") == gender).sum().alias(f"{gender}_{column}")
        for gender in KNOWN_GENDERS
        for column in ("uses", "people")
    )
    cells = samples.group_by(key).agg(counts).filter(_has_min_sample("female"), _has_min_sample("male")).sort(key)
    samples_by_cell = samples.join(cells, on=key, how="semi").sort(MEASURE_SAMPLES.key).partition_by(key, as_dict=True)
    for cell in cells.with_columns(sentiment=pl.lit(ALL)).iter_rows(named=True):
        for row, people in _split_comparisons(cell, samples_by_cell[tuple(map(cell.get, key))]):
            if sample := create_measure_sample(row["measure"], people, _create_contrast(row["comparison"])):
                # A vertical repeats the whole publisher if it has all of the uses.
                all_uses = samples_by_cell[row["domain"], ALL, row["measure"]]
                all_uses = all_uses.filter(pl.col("gender").is_in(COMPARED_GENDERS[row["comparison"]]))
                source = ALL if people["uses"].sum() == all_uses["uses"].sum() else row["vertical"]
                yield _create_test(row, source, sample)


def _list_adjective_tests(uses: pl.DataFrame, word_vectors: pl.DataFrame) -> Iterator[_CellTest]:
    word_key, cells = ["domain", "adjective"], select_testable_cells(uses)
    words = word_vectors.sort(word_key).with_columns(word_index=pl.int_range(pl.len()).over("domain"))
    person_columns = ("gender", "person_key", "name", "coverage", "needs_review")
    uses = uses.filter(_IS_KNOWN_GENDER).select(
        *CELL, "adjective", "theme", *person_columns, page_vertical="vertical", sentence_sentiment="sentiment"
    )
    uses = uses.join(words.select(*word_key, "word_index"), on=word_key)
    uses = add_roll_up_rows(uses, "vertical", "sentiment").join(cells, on=CELL, how="semi")
    uses_by_cell = _sort_by_stratum_and_person(uses).partition_by(CELL, as_dict=True)
    words_by_domain = words.partition_by("domain", as_dict=True)
    for (domain,), domain_cells in cells.group_by("domain", maintain_order=True):
        vectors = center_and_normalize(words_by_domain[domain,]["vector"].to_numpy())
        for cell in domain_cells.iter_rows(named=True):
            for row, cell_uses in _split_comparisons(cell, uses_by_cell[tuple(map(cell.get, CELL))]):
                source_cells = frozenset(cell_uses.select("page_vertical", "sentence_sentiment").unique().rows())
                for sample in list_adjective_samples(cell_uses, vectors, _create_contrast(row["comparison"])):
                    yield _create_test(row, source_cells, sample)


def _sort_by_stratum_and_person(uses: pl.DataFrame) -> pl.DataFrame:
    """Add `stratum_vertical`, the vertical with most of a person's uses in the cell, and sort."""
    person = (*CELL, "person_key")
    strata = (
        uses.group_by(*person, "page_vertical")
        .len()
        .sort("len", "page_vertical", descending=[True, False])
        .unique(person, keep="first")
        .select(*person, stratum_vertical="page_vertical")
    )
    return uses.join(strata, on=person).sort(*CELL, *_STRATUM, "person_key", "word_index", "name")


def _add_gender_values(findings: pl.DataFrame, uses: pl.DataFrame, measure_samples: pl.DataFrame) -> pl.DataFrame:
    """Fill in each compared gender's value and interval, as `theme_shares` and `measure_summary` give them."""
    key, columns = [*CELL, "measure"], ("value", "low", "high")
    theme_shares = compute_theme_shares(uses.join(findings, on="domain", how="semi")).with_columns(
        measure=THEME_MEASURE_PREFIX + pl.col("theme"), value="share"
    )
    means = compute_measure_summary(measure_samples.join(findings, on="domain", how="semi"))
    values = pl.concat(
        rows.select(*key, "gender", *columns) for rows in (theme_shares, means.with_columns(sentiment=pl.lit(ALL)))
    )
    for comparison, genders in COMPARED_GENDERS.items():
        for gender in genders:
            gender_values = values.filter(gender=gender).select(
                *key, pl.col(columns).name.prefix(f"{gender}_"), comparison=pl.lit(comparison)
            )
            findings = findings.update(gender_values, on=[*key, "comparison"])
    return findings
