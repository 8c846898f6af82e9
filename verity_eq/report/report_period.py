"""What a period report covers. The name of its directory encodes the request, so later runs can repeat it."""

import re
from datetime import date, datetime
from typing import NamedTuple

from verity_eq.analysis.dataset import Period
from verity_eq.analysis.periods import format_period
from verity_eq.errors import VerityError

_RANGE_PATTERN = r"(start|[\d-]{10})_(end|[\d-]{10})"
_NAME_PATTERN = re.compile(f"{_RANGE_PATTERN}(_vs_(?:previous|{_RANGE_PATTERN}))?")


class ReportPeriod(NamedTuple):
    """The default is the standing report, of all pages."""

    since: date | None = None
    until: date | None = None
    previous: Period | None = None  # The period to compare with. Without bounds, it is chosen for each domain.
    created_at: datetime | None = None  # In UTC.

    @property
    def dates(self) -> Period:
        return Period(self.since, self.until)

    @property
    def name(self) -> str:
        """Such as `2024-01-01_2024-03-31` or `2017-01-01_end_vs_previous`."""
        if self.previous is None:
            return _format_range(self.dates)
        return f"{_format_range(self.dates)}_vs_{_format_range(self.previous) if any(self.previous) else 'previous'}"

    @property
    def label(self) -> str:
        label = format_period(self.dates)
        if self.previous is not None:
            label += f", compared with {format_period(self.previous) if any(self.previous) else 'the previous period'}"
        return label[0].upper() + label[1:]

    def validate(self) -> None:
        for prefix, (since, until) in {"--": self.dates, "--previous-": self.previous or Period()}.items():
            if since and until and since > until:
                raise VerityError(
                    f"The period starts on {since}, after its end on {until}. Swap {prefix}since and {prefix}until."
                )
        if self.previous is None:
            return
        if not self.since:
            raise VerityError("A comparison needs the later period's first day. Add --since DATE.")
        if (last_day := self.previous.until or self.previous.since) and last_day >= self.since:
            raise VerityError(
                f"The earlier period includes {last_day}, and the later one starts on {self.since}. "
                "Give --previous-since and --previous-until dates before --since."
            )


ALL_PAGES = ReportPeriod()


def parse_period_name(name: str) -> ReportPeriod | None:
    """Return the period whose `name` this is, or None for any other directory name."""
    if not (match := _NAME_PATTERN.fullmatch(name)):
        return None
    try:
        since, until, *previous = (
            None if text in (None, "start", "end") else date.fromisoformat(text) for text in match.group(1, 2, 4, 5)
        )
        period = ReportPeriod(since, until, Period(*previous) if match[3] else None)
        period.validate()
    except ValueError, VerityError:
        return None
    return period if any(period.dates) and period.name == name else None


def _format_range(period: Period) -> str:
    return f"{period.since or 'start'}_{period.until or 'end'}"
