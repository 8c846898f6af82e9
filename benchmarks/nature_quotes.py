"""Men's share of direct quotes in Nature's news of 2006 and 2017, against a published count. Exits 1 if it is off.

    verity-eq run SHARED/data/corpora/nature.jsonl.gz --home HOME
    python benchmarks/nature_quotes.py HOME

The published shares are from Davidson and Greene (2024). HOME is not changed.
"""

import argparse
import sys
from contextlib import closing
from datetime import date
from pathlib import Path

from verity_eq.analysis.dataset import AnalysisDataset, Period
from verity_eq.analysis.presence import compute_presence
from verity_eq.analysis.scorecard import compute_scorecard
from verity_eq.home import Home
from verity_eq.warehouse.connection import open_read_only

DOMAIN, MEASURE = "nature.com", "direct quotes"
PUBLISHED_SHARES = {2006: 0.879, 2017: 0.802}
MAX_ERROR = 0.03


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    errors = []
    with closing(open_read_only(Home(parser.parse_args().home).snapshot)) as connection:
        for year, expected in PUBLISHED_SHARES.items():
            dataset = AnalysisDataset(connection, [DOMAIN], Period(date(year, 1, 1), date(year, 12, 31)))
            shares = compute_presence(dataset).filter(vertical="all", month="all", measure=MEASURE, gender="male")
            row = shares.row(0, named=True)
            errors.append(abs(row["known_share"] - expected))
            print(
                f"{year}: {row['known_share']:.3f} ({row['known_low']:.3f} to {row['known_high']:.3f}) "
                f"of {row['known_total']:,}; {row['share']:.3f} with unknown; published {expected}"
            )
        # What `verity-eq report --since 2017-01-01 --compare-previous` compares.
        dataset = AnalysisDataset(connection, [DOMAIN], Period(date(max(PUBLISHED_SHARES), 1, 1)))
        row = compute_scorecard(dataset, {}, previous=Period()).filter(measure=MEASURE).row(0, named=True)
    print(
        f"Women's share, {row['previous_since'].year} to {row['current_since'].year}: "
        f"{row['change']:+.3f} ({row['change_low']:+.3f} to {row['change_high']:+.3f})"
    )
    return int(max(errors) > MAX_ERROR or row["change_low"] <= 0)


if __name__ == "__main__":
    sys.exit(main())
