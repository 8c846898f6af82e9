"""The precision of negative and positive sentiment labels at each confidence. Exits 1 below 85% at the one in use.

python benchmarks/sentiment_threshold.py SHARED

`training/sentiment_labels.csv` holds model-labelled sentences of the corpora, as offsets into each page's text. Pass
`--split development` for a model that was trained on the other split.
"""

import argparse
import sys
from pathlib import Path

import polars as pl

from verity_eq.analysis.intervals import Z_95, compute_wilson_bounds
from verity_eq.analysis.measures import MIN_SENTIMENT_CONFIDENCE
from verity_eq.reading.sentiment.classifier import build_training_window, predict_sentiment

LABELS_PATH = Path(__file__).parents[1] / "training/sentiment_labels.csv"
THRESHOLDS = (0, 0.8, 0.9, 0.95, 0.97, 0.98, 0.99)
MIN_PRECISION = 0.85


def predict_labels(labels: pl.DataFrame, shared_directory: Path) -> pl.DataFrame:
    texts = {
        corpus: pl.read_ndjson(shared_directory / f"data/corpora/{corpus}.jsonl.gz", schema={"text": pl.String})["text"]
        for corpus in labels["corpus"].unique()
    }
    windows = []
    for row in labels.iter_rows(named=True):
        start = row["sentence_start"]
        sentence = texts[row["corpus"]][row["page_index"]][start : row["sentence_end"]]
        windows.append(build_training_window(sentence, (row["target_start"] - start, row["target_end"] - start)))
    return labels.hstack(pl.DataFrame(predict_sentiment(windows), schema=["predicted", "confidence"], orient="row"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--split", choices=("train", "development"))
    args = parser.parse_args()
    labels = pl.read_csv(LABELS_PATH)
    rows = predict_labels(labels.filter(split=args.split) if args.split else labels, args.shared)
    precisions_in_use = []
    for sentiment in ("negative", "positive"):
        for threshold in sorted({*THRESHOLDS, MIN_SENTIMENT_CONFIDENCE}):
            counted = rows.filter(pl.col("confidence") >= threshold, predicted=sentiment)
            correct_count = counted.filter(sentiment=sentiment).height
            precision = correct_count / max(counted.height, 1)
            low, high = compute_wilson_bounds(precision, max(counted.height, 1), Z_95)
            recall = correct_count / rows.filter(sentiment=sentiment).height
            print(
                f"{sentiment} from {threshold:.2f}: {counted.height:4} labels, "
                f"precision {precision:.0%} ({low:.0%} to {high:.0%}), recall {recall:.0%}"
            )
            if threshold == MIN_SENTIMENT_CONFIDENCE:
                precisions_in_use.append(precision)
    sys.exit(min(precisions_in_use) < MIN_PRECISION)


if __name__ == "__main__":
    main()
