"""Compares a home's stored BERT vectors and similarity scores with those of the float32 model.

    python benchmarks/bert_precision.py HOME [--device cuda]

The exit status is 1 if the mean cosine is below 0.99, or a score differs by more than 0.005.
"""

import argparse
import sys
from pathlib import Path

import duckdb
import numpy as np

from verity_eq.home import Home
from verity_eq.models.bert import Embedder

MIN_MEAN_COSINE, MAX_SCORE_DIFFERENCE = 0.99, 0.005
CREATE_USES = """
    CREATE TEMP TABLE uses AS
    SELECT row_number() OVER (ORDER BY page_id, a.start_char, person_id) - 1 AS row_index, a.*, vector, sentence,
        a.start_char - s.start_char AS span_start, a.end_char - s.start_char AS span_end
    FROM adjectives AS a JOIN embeddings USING (page_id, start_char) JOIN people USING (page_id, person_id)
    JOIN gendered_sentences AS s USING (page_id, person_id, sentence_id) WHERE counted AND NOT credit
"""
SELECT_CELLS = """
    SELECT similarity, list(row_index) FILTER (top.gender = 'female'), list(row_index) FILTER (top.gender = 'male')
    FROM scores JOIN top_adjectives AS top USING (domain, vertical, sentiment)
    JOIN uses ON (uses.domain, uses.gender, uses.adjective) = (top.domain, top.gender, top.adjective)
        AND top.vertical IN (uses.vertical, 'all') AND top.sentiment IN (uses.sentiment, 'all')
    WHERE exclusive AND similarity IS NOT NULL GROUP BY top.domain, top.vertical, top.sentiment, similarity
"""


def compute_cosines(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return (left * right).sum(-1) / np.linalg.norm(left, axis=-1) / np.linalg.norm(right, axis=-1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--device", default="cpu-float32", help="the `bert_device` of the reference")
    arguments = parser.parse_args()
    with duckdb.connect(Home(arguments.home).snapshot, read_only=True) as connection:
        connection.execute(CREATE_USES)
        uses = connection.sql("SELECT sentence, span_start, span_end, vector FROM uses ORDER BY row_index").pl()
        cells = connection.sql(SELECT_CELLS).fetchall()
    exact = Embedder(device=arguments.device).embed_spans(uses.drop("vector").rows())
    cosines = compute_cosines(uses["vector"].to_numpy(), exact)
    differences = np.abs(
        [score - compute_cosines(exact[women].mean(0), exact[men].mean(0)) for score, women, men in cells]
    )
    print(f"{len(cosines)} vectors: mean cosine {cosines.mean():.4f}, lowest {cosines.min():.4f}")
    print(f"{len(cells)} scores: mean difference {differences.mean():.4f}, largest {differences.max():.4f}")
    sys.exit(bool(cosines.mean() < MIN_MEAN_COSINE or differences.max() > MAX_SCORE_DIFFERENCE))


if __name__ == "__main__":
    main()
