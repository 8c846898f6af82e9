"""How often a publisher shows any finding when descriptors are assigned at random to its people. Exits 1 above 6%.

    python -m benchmarks.shuffled_descriptors HOME [--shuffles 20] [--null people|pages|sentences] [--copies 1]

Each person's descriptor moves to a random person, on as many of that person's pages as stated it, as far as they have
them. The wording stays as it is, so every finding is a false positive.

people     Every person is equally likely to be drawn, and so is each of their pages.
pages      People are drawn in proportion to their pages, so the described are better known than the others.
sentences  People and their pages are drawn in proportion to their sentences, so the described are also more prominent.

`--copies` gives each descriptor to that many times as many people, which exposes a smaller bias.
"""

import argparse

import numpy as np
import polars as pl

from benchmarks.shuffled_gender import INPUT_TABLES, copy_tables, run_benchmark
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.descriptor_findings import compute_descriptor_findings
from verity_eq.analysis.descriptor_groups import COMPARED_DESCRIPTORS_SQL
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.schema.page_tables import DESCRIPTORS, GENDERED_SENTENCES

APPEARANCES_QUERY = """
    SELECT people.domain, person_key, page_id, person_id, count(*) AS sentences
    FROM people JOIN gendered_sentences USING (page_id, person_id) WHERE NOT credit GROUP BY ALL ORDER BY ALL
"""
STATEMENTS_QUERY = """
    SELECT descriptor, person_key, count(DISTINCT page_id) AS page_count
    FROM descriptors JOIN people USING (page_id, person_id) WHERE NOT credit GROUP BY ALL ORDER BY ALL
"""


def assign_descriptors(
    appearances: pl.DataFrame, statements: pl.DataFrame, null: str, rng: np.random.Generator
) -> pl.DataFrame:
    """Return the rows of `appearances` that are drawn, each with its `descriptor`."""
    weight = {"people": 1 / pl.len().over("person_key"), "pages": pl.lit(1), "sentences": pl.col("sentences")}[null]
    assigned = []
    for (descriptor,), rows in statements.group_by("descriptor", maintain_order=True):
        # Sorting by exponential variates over weights is weighted sampling without replacement.
        ordered = appearances.sort(pl.lit(rng.exponential(size=appearances.height)) / weight)
        people = ordered.select("person_key").unique(maintain_order=True).head(rows.height)
        sizes = people.with_columns(page_count=rng.permutation(rows["page_count"])[: people.height])
        pages = ordered.join(sizes, on="person_key", maintain_order="left")
        pages = pages.filter(pl.int_range(pl.len()).over("person_key") < pl.col("page_count"))
        assigned.append(pages.select("domain", "page_id", "person_id", descriptor=pl.lit(descriptor)))
    return pl.concat(assigned)


def run_shuffles(source: AnalysisDataset, args: argparse.Namespace, vector_cache: VectorCache) -> list[pl.DataFrame]:
    """Return the tests of each shuffle in which any could be made. `source` holds one domain."""
    connection, runs = copy_tables(source, (*INPUT_TABLES, GENDERED_SENTENCES, DESCRIPTORS)), []
    rng = np.random.default_rng([args.seed, *source.domains[0].encode()])
    appearances, statements = (connection.sql(query).pl() for query in (APPEARANCES_QUERY, STATEMENTS_QUERY))
    dataset, statements = AnalysisDataset(connection, source.domains), pl.concat([statements] * args.copies)
    for _ in range(args.shuffles if statements.height else 0):
        connection.register("assigned", assign_descriptors(appearances, statements, args.null, rng).to_arrow())
        connection.execute("DELETE FROM descriptors; INSERT INTO descriptors BY NAME FROM assigned")
        descriptors = dataset.run_query(COMPARED_DESCRIPTORS_SQL)
        if descriptors.is_empty():
            break
        findings = compute_descriptor_findings(dataset, descriptors, vector_cache, VerdictOptions())
        runs.append(findings.filter(pl.col("verdict") != "too-few"))
    return [run for run in runs if run.height]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--null", choices=("people", "pages", "sentences"), default="sentences")
    parser.add_argument("--copies", type=int, default=1)
    run_benchmark(parser, run_shuffles)


if __name__ == "__main__":
    main()
