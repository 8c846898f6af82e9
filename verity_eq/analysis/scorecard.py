"""The women's share of each measure, with the publisher's target and the change between two periods."""

import json
from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from typing import Any

import polars as pl

from verity_eq.analysis.dataset import WHOLE_TIME, AnalysisDataset, Period
from verity_eq.analysis.intervals import compute_clustered_shares, compute_share_changes
from verity_eq.analysis.periods import PeriodPair, choose_latest_periods, choose_previous_period, is_in_period
from verity_eq.analysis.presence import build_person_counts_sql
from verity_eq.schema.presence_tables import COUNT_MEASURES
from verity_eq.schema.run_tables import IS_ANNOTATED_SQL

type Targets = Mapping[str, Mapping[str, float]]  # By domain and measure.

PREFIXES = ("", "current_", "previous_")  # Of the columns for all of the dataset's pages, and for the two periods.
_KEY = ["domain", "measure"]
_DAYS_SQL = f"""
    SELECT domain, published::DATE AS day, count(*) AS page_count FROM pages WHERE {{scope}} AND {IS_ANNOTATED_SQL}
    GROUP BY ALL
"""
# One row per page and range of `$ranges` that contains it. A range without bounds contains undated pages too.
PAGES_IN_RANGES_SQL = f"""
    SELECT page_id, domain, prefix FROM pages JOIN (
        SELECT unnest(from_json(
            $ranges, '[{{{{"domain": "VARCHAR", "prefix": "VARCHAR", "since": "DATE", "until": "DATE"}}}}]'
        ), recursive := true)
    ) USING (domain)
    WHERE {{scope}} AND (since IS NULL OR published::DATE >= since) AND (until IS NULL OR published::DATE <= until)
        AND {IS_ANNOTATED_SQL}
"""
_COUNTS_SQL = f"""
    SELECT * EXCLUDE (person_key), count(*) AS weight FROM (
        SELECT domain, measure, person_key, gender,
            {", ".join(f"sum(if(prefix = '{prefix}', count, 0))::BIGINT AS {prefix}total" for prefix in PREFIXES)}
        FROM ({build_person_counts_sql(PAGES_IN_RANGES_SQL, ("domain", "prefix"))})
        WHERE measure IN {COUNT_MEASURES} GROUP BY domain, measure, person_key, gender
    ) GROUP BY ALL
"""
_DESCRIPTION_SCHEMA = {
    "domain": pl.String,
    "comparison": pl.String,
    **{f"{prefix}page_count": pl.Int64 for prefix in (*PREFIXES, "undated_", "later_")},
    **{f"{prefix}{bound}": pl.Date for prefix in PREFIXES for bound in Period._fields},
    "last_published": pl.Date,
}


def compute_scorecard(dataset: AnalysisDataset, targets: Targets, previous: Period | None = None) -> pl.DataFrame:
    """Return the rows of `scorecard`. `previous` is as in `describe_periods`."""
    periods = describe_periods(dataset, previous)
    people = dataset.replace_period(WHOLE_TIME).run_query(_COUNTS_SQL, {"ranges": serialize_ranges(periods)})
    is_unknown = pl.col("gender") == "unknown"
    known_people = people.filter(~is_unknown).with_columns(
        (pl.col(f"{prefix}total") * (pl.col("gender") == "female")).alias(f"{prefix}count") for prefix in PREFIXES
    )
    rows = periods.join(pl.DataFrame({"measure": COUNT_MEASURES}), how="cross")
    for prefix in PREFIXES:
        counts = known_people.select(*_KEY, "weight", count=f"{prefix}count", total=f"{prefix}total")
        shares = compute_clustered_shares(counts, _KEY, all_or_nothing=True)
        rows = rows.join(shares.select(*_KEY, pl.exclude(*_KEY, "people").name.prefix(prefix)), on=_KEY, how="left")
        has_period = pl.col(f"{prefix}page_count").is_not_null()
        rows = rows.with_columns(pl.when(has_period).then(pl.col(f"{prefix}count", f"{prefix}total").fill_null(0)))
    unknown_counts = people.filter(is_unknown).group_by(_KEY).agg(unknown_count=pl.col("total").dot("weight"))
    target_rows = pl.DataFrame(
        [(domain, measure, target) for domain, values in targets.items() for measure, target in values.items()],
        schema={"domain": pl.String, "measure": pl.String, "target": pl.Float64},
        orient="row",
    )
    for details in (compute_share_changes(known_people, rows, _KEY), unknown_counts, target_rows):
        rows = rows.join(details, on=_KEY, how="left")
    return rows.with_columns(pl.col("unknown_count").fill_null(0))


def describe_periods(dataset: AnalysisDataset, previous: Period | None) -> pl.DataFrame:
    """Return one row per domain with pages in `dataset`: the periods to compare, and their page counts.

    A dataset without a period compares the latest periods of each domain. One with a period compares it only if
    `previous` is given, which `choose_previous_period` completes.
    """
    page_counts: dict[str, dict[date | None, int]] = defaultdict(dict)
    for domain, day, page_count in dataset.replace_period(WHOLE_TIME).run_query(_DAYS_SQL).iter_rows():
        page_counts[domain][day] = page_count
    rows = [
        {"domain": domain, **_describe_domain_periods(page_counts[domain], dataset.period, previous)}
        for domain in sorted(page_counts)
    ]
    return pl.DataFrame(rows, schema=_DESCRIPTION_SCHEMA).filter(pl.col("page_count") > 0)


def serialize_ranges(periods: pl.DataFrame) -> str:
    """Return the parameter `ranges` of `PAGES_IN_RANGES_SQL` for the rows of `describe_periods`."""
    ranges = [
        {"domain": row["domain"], "prefix": prefix, "since": row[f"{prefix}since"], "until": row[f"{prefix}until"]}
        for row in periods.iter_rows(named=True)
        for prefix in PREFIXES
        if row[f"{prefix}page_count"]
    ]
    return json.dumps(ranges, default=date.isoformat)


def _describe_domain_periods(
    page_counts: Mapping[date | None, int], period: Period, previous: Period | None
) -> dict[str, Any]:
    dated_counts = {day: page_count for day, page_count in page_counts.items() if day}

    def count_pages(within: Period) -> int:
        return sum(page_count for day, page_count in dated_counts.items() if is_in_period(day, within))

    undated_count = page_counts.get(None, 0) if period == WHOLE_TIME else 0
    row = {**period._asdict(), "page_count": count_pages(period) + undated_count, "undated_page_count": undated_count}
    pair: PeriodPair | None
    if period == WHOLE_TIME:
        pair = choose_latest_periods(dated_counts)
    elif previous is None:
        return row | {"comparison": "not requested"}
    else:
        pair = choose_previous_period(period, previous, dated_counts)
    if pair is None:
        return row | {"comparison": "too few" if dated_counts else "undated"}
    for name, bounds in pair._asdict().items():
        row |= {f"{name}_since": bounds.since, f"{name}_until": bounds.until, f"{name}_page_count": count_pages(bounds)}
    return row | {
        "comparison": "consecutive" if pair.is_consecutive else "gap",
        "later_page_count": count_pages(period) - count_pages(Period(period.since, pair.current.until)),
        "last_published": max(day for day in dated_counts if is_in_period(day, pair.current)),
    }
