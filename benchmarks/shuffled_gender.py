"""How often a publisher shows any finding when gender is assigned at random to its people. Exits 1 above 6%.

    python benchmarks/shuffled_gender.py HOME [--shuffles 20] [--null uniform|strata|coverage]

HOME already holds the pages. Their words, people and verticals stay as they are, so every finding is a false positive.

uniform   Gender is shuffled among all of a publisher's people. Women and men then differ in nothing.
strata    It is shuffled among people with the same main vertical and number of pages: 1 to 7, or 8 and more. Women
          keep their real coverage and topics, and with them any wording that follows from those.
coverage  Half of the people with one page become women, and ever fewer of the better covered: 1 in 5 at four pages.
          Coverage then differs by gender far more than in the real pages, and wording only follows coverage.
"""

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

from verity_eq.analysis.builders import compute_finding_tables, compute_measure_tables
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.models.bert import Embedder
from verity_eq.schema import page_tables
from verity_eq.schema.analysis_tables import FINDINGS, MEASURE_SAMPLES, WORD_VECTORS
from verity_eq.schema.table import Table
from verity_eq.warehouse.connection import open_read_only, prepare_warehouse
from verity_eq.warehouse.writing import insert_rows

MAX_FALSE_POSITIVE_RATE = 0.06
# Few people share any larger number of pages. Shuffled among themselves, they would keep their real gender and slant.
MAX_MATCHED_PAGE_COUNT = 8
INPUT_TABLES = (
    *(page_tables.PAGES, page_tables.IDENTITIES, page_tables.PEOPLE, page_tables.PERSON_MENTIONS, page_tables.QUOTES),
    *(page_tables.SENTIMENTS, page_tables.ADJECTIVES, page_tables.PERSON_ATTRIBUTES, page_tables.PERSON_VERBS),
    WORD_VECTORS,
)
PEOPLE_QUERY = """
    SELECT person_key, gender, sum(page_count)::INTEGER AS page_count,
        arg_min(vertical, (-page_count, vertical)) AS main_vertical
    FROM (
        SELECT person_key, gender, vertical, count(*) AS page_count FROM people
        WHERE NOT credit AND gender <> 'unknown' GROUP BY ALL
    ) GROUP BY ALL ORDER BY ALL
"""


def assign_genders(people: pl.DataFrame, null: str, rng: np.random.Generator) -> pl.DataFrame:
    people = people.with_columns(draw=rng.random(people.height))
    if null == "coverage":
        is_female = pl.col("draw") < 1 / (1 + pl.col("page_count"))
        return people.with_columns(gender=pl.when(is_female).then(pl.lit("female")).otherwise(pl.lit("male")))
    shuffled = pl.col("gender").sort_by("draw")
    stratum = "main_vertical", pl.col("page_count").clip(upper_bound=MAX_MATCHED_PAGE_COUNT)
    return people.with_columns(shuffled.over(stratum) if null == "strata" else shuffled)


def copy_tables(source: AnalysisDataset, tables: Iterable[Table]) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    prepare_warehouse(connection)
    for table in tables:
        insert_rows(connection, table, source.read_table(table).to_arrow())
    return connection


def run_shuffles(source: AnalysisDataset, args: argparse.Namespace, vector_cache: VectorCache) -> list[pl.DataFrame]:
    """Return the distinct tests of each shuffle in which any could be made. `source` holds one domain."""
    connection, runs = copy_tables(source, INPUT_TABLES), []
    rng = np.random.default_rng([args.seed, *source.domains[0].encode()])
    people = connection.sql(PEOPLE_QUERY).pl()
    for _ in range(args.shuffles):
        connection.register("assigned", assign_genders(people, args.null, rng).to_arrow())
        connection.execute("""
            UPDATE people SET gender = assigned.gender FROM assigned WHERE people.person_key = assigned.person_key;
            UPDATE adjectives AS a SET gender = p.gender FROM people AS p
            WHERE a.page_id = p.page_id AND a.person_id = p.person_id;
        """)
        dataset = AnalysisDataset(connection, source.domains)
        samples = compute_measure_tables(dataset)[MEASURE_SAMPLES]
        results = compute_finding_tables(dataset, samples, vector_cache, VerdictOptions())
        if results[WORD_VECTORS].height:  # A shuffle can give enough women to a publisher that has no stored vectors.
            connection.execute(f"DELETE FROM {WORD_VECTORS.qualified_name}")
            insert_rows(connection, WORD_VECTORS, results[WORD_VECTORS].to_arrow())
        runs.append(results[FINDINGS].filter(~pl.col("repeats_wider_cell")))
    return [run for run in runs if run.height]


def count_false_positives(runs: list[pl.DataFrame]) -> int:
    return sum("differs" in run["verdict"] for run in runs)


def run_benchmark(parser: argparse.ArgumentParser, shuffle_domain: Callable[..., list[pl.DataFrame]]) -> None:
    """Print the false-positive rate of `shuffle_domain`, which is called like `run_shuffles`, and exit."""
    parser.add_argument("home", type=Path)
    parser.add_argument("--shuffles", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    connection = open_read_only(args.home / "verity.duckdb")
    domains = connection.sql("SELECT DISTINCT domain FROM pages ORDER BY domain").pl()["domain"]
    vector_cache = VectorCache(Embedder(), connection)
    tested_runs: list[pl.DataFrame] = []
    for domain in domains:
        if runs := shuffle_domain(AnalysisDataset(connection, [domain]), args, vector_cache):
            print(f"{domain}: {count_false_positives(runs)} of {len(runs)} tested shuffles show a finding", flush=True)
            tested_runs += runs
    if not tested_runs:
        sys.exit(f"No publisher in {args.home} has enough people to test.")
    rate, p_values = count_false_positives(tested_runs) / len(tested_runs), pl.concat(tested_runs)["p_value"].to_numpy()
    print(f"{len(tested_runs)} of {len(domains) * args.shuffles} shuffles could be tested")
    print(f"{count_false_positives(tested_runs)} show a finding: {rate:.1%} (at most {MAX_FALSE_POSITIVE_RATE:.0%})")
    print(f"{np.mean(p_values <= 0.05):.1%} of {len(p_values):,} single tests have p <= 0.05")
    sys.exit(rate > MAX_FALSE_POSITIVE_RATE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--null", choices=("uniform", "strata", "coverage"), default="strata")
    run_benchmark(parser, run_shuffles)


if __name__ == "__main__":
    main()
