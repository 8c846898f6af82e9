"""The tests of each descriptor's people against the others, under one false-discovery control per domain."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from verity_eq.analysis.comparisons import Row, run_comparisons
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.descriptor_groups import BY_DESCRIPTOR, OBSERVATIONS_SQL, STRATUM_COLUMNS
from verity_eq.analysis.findings import MIN_PEOPLE, MIN_USES
from verity_eq.analysis.frames import create_frame
from verity_eq.analysis.measure_samples import (
    VOCABULARY_MEASURE,
    Contrast,
    MeasureSample,
    center_and_normalize,
    create_measure_sample,
    list_adjective_samples,
)
from verity_eq.analysis.measures import ATTRIBUTE_MEASURES, PAGE_VALUES_SQL, TESTED_MEASURES
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.schema.descriptor_tables import DESCRIBED_GROUP, DESCRIPTOR_FINDINGS

# A descriptor is stated in the phrase that introduces a person ("a 46-year-old Black nurse"), so its people have that
# phrase's other attributes by construction. No stratum removes this.
DESCRIPTOR_MEASURES = tuple(measure for measure in TESTED_MEASURES if measure not in ATTRIBUTE_MEASURES)

_CONTRAST = Contrast(pl.col("person_group") == DESCRIBED_GROUP, STRATUM_COLUMNS)
_STRATUM_SQL = ", ".join(("domain", "descriptor", "measure", *STRATUM_COLUMNS))
# People who are alike in everything that a test uses become one row. A row of `vocabulary` is one use.
_SAMPLES = f"""
    WITH observations AS MATERIALIZED (
        FROM ({OBSERVATIONS_SQL})
        JOIN (SELECT domain, person_key, name, needs_review FROM identities) USING (domain, person_key)
    ), person_values AS (
        SELECT {_STRATUM_SQL}, person_group, person_key, name, needs_review, sum(count) / sum(total) AS value,
            sum(total) AS uses
        FROM observations
        JOIN (SELECT page_id, person_id, measure, count, total FROM ({PAGE_VALUES_SQL})) USING (page_id, person_id)
        WHERE measure IN $measures GROUP BY ALL
    ), samples AS (
        SELECT {_STRATUM_SQL}, person_group, needs_review, value, count(*) AS people, sum(uses)::BIGINT AS uses,
            min(name) AS name
        FROM person_values GROUP BY ALL
        UNION ALL BY NAME
        SELECT '{VOCABULARY_MEASURE}' AS measure, observations.* EXCLUDE (page_id, person_id), adjective, theme
        FROM observations JOIN (FROM adjectives WHERE counted AND {{scope}}) USING (page_id, person_id)
    )
    FROM samples QUALIFY count(DISTINCT person_group) OVER (PARTITION BY {_STRATUM_SQL}) = 2
    ORDER BY {_STRATUM_SQL}, person_group, person_key, adjective, value, needs_review
"""


class _DescriptorTest(NamedTuple):
    row: Row  # The key of `descriptor_findings`, and the sample sizes.
    sample: MeasureSample | None  # None if there are too few people.


def compute_descriptor_findings(
    dataset: AnalysisDataset, descriptors: pl.DataFrame, vector_cache: VectorCache, options: VerdictOptions
) -> pl.DataFrame:
    """Return the rows of `descriptor_findings` for each `domain` and `descriptor` of `descriptors`."""
    samples = dataset.run_query(_SAMPLES, {"measures": list(DESCRIPTOR_MEASURES)})
    rows_by_test = samples.partition_by(DESCRIPTOR_FINDINGS.key, as_dict=True)
    tests_by_domain: dict[str, list[_DescriptorTest]] = {}
    for domain, descriptor in descriptors.iter_rows():
        for measure in (*DESCRIPTOR_MEASURES, VOCABULARY_MEASURE):
            key = {"domain": domain, "descriptor": descriptor, "measure": measure}
            rows = rows_by_test.get((domain, descriptor, measure), samples.clear())
            tests_by_domain.setdefault(domain, []).extend(_list_tests(key, rows, vector_cache))
    findings = [row for tests in tests_by_domain.values() for row in _run_domain_tests(tests, options)]
    return create_frame(DESCRIPTOR_FINDINGS, findings)


def _list_tests(key: Row, rows: pl.DataFrame, vector_cache: VectorCache) -> list[_DescriptorTest]:
    has_adjectives, row = key["measure"] == VOCABULARY_MEASURE, dict(key)
    for group in BY_DESCRIPTOR.names:
        members = rows.filter(person_group=group)
        row[f"{group}_people"] = members["person_key"].n_unique() if has_adjectives else members["people"].sum()
        row[f"{group}_uses"] = members.height if has_adjectives else members["uses"].sum()
    # A described person usually has one page, so only adjectives have a minimum number of uses.
    min_uses = MIN_USES if has_adjectives else 0
    if any(row[f"{group}_people"] < MIN_PEOPLE or row[f"{group}_uses"] < min_uses for group in BY_DESCRIPTOR.names):
        return [_DescriptorTest(row, None)]
    if not has_adjectives:
        return [_DescriptorTest(row, create_measure_sample(key["measure"], rows, _CONTRAST))]
    words = vector_cache.embed_words(rows.select("domain", "adjective").unique().sort("adjective"), [])
    uses = rows.join(words.select("adjective").with_row_index("word_index"), on="adjective", maintain_order="left")
    samples = list_adjective_samples(uses, center_and_normalize(words["vector"].to_numpy()), _CONTRAST)
    return [_DescriptorTest(row | {"measure": sample.measure}, sample) for sample in samples]


def _run_domain_tests(tests: Sequence[_DescriptorTest], options: VerdictOptions) -> Iterator[Row]:
    comparisons = [
        sample.create_comparison("|".join(map(row.__getitem__, DESCRIPTOR_FINDINGS.key)), is_primary=True, groups={})
        for row, sample in tests
        if sample
    ]
    results = iter(run_comparisons(comparisons, options) if comparisons else ())
    for row, sample in tests:
        if sample:
            result = next(results)
            # Rounding makes a share of all or none exactly 1 or 0.
            described, other = (round(result[f"{group}_adjusted_value"], 12) for group in ("first", "second"))
            yield row | result | {"described_value": described, "other_value": other}
        else:
            yield row | {"verdict": "too-few", "fragile": False}
