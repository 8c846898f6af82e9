"""Calendar arithmetic, and the choice of the two periods that a scorecard compares."""

from calendar import monthrange
from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from verity_eq.analysis.dataset import Period

MONTH, QUARTER, YEAR = 1, 3, 12  # Lengths in months.
MIN_PERIOD_PAGE_COUNTS = (30, 5)  # Tried in this order, so longer periods are preferred to very wide intervals.
_ONE_DAY = timedelta(days=1)

type PageCountsByDay = Mapping[date, int]


class PeriodPair(NamedTuple):
    """Both periods have both bounds."""

    current: Period
    previous: Period

    @property
    def is_consecutive(self) -> bool:
        assert self.current.since and self.previous.until
        return self.current.since - self.previous.until == _ONE_DAY


def choose_latest_periods(page_counts: PageCountsByDay) -> PeriodPair | None:
    """Return the latest two calendar periods with enough pages: consecutive if possible, and quarters by preference."""
    counts_by_length: dict[int, Counter[int]] = {length: Counter() for length in (QUARTER, MONTH, YEAR)}
    for length, counts in counts_by_length.items():
        for day, page_count in page_counts.items():
            counts[_get_month_index(day) // length] += page_count
    attempts = [(QUARTER, False), (MONTH, False), (YEAR, False), (YEAR, True), (QUARTER, True), (MONTH, True)]
    for min_page_count in MIN_PERIOD_PAGE_COUNTS:
        for length, allow_gap in attempts:
            if indexes := _choose_period_indexes(counts_by_length[length], min_page_count, allow_gap):
                return PeriodPair(*(_create_month_range(index * length, length) for index in indexes))
    return None


def _choose_period_indexes(counts: Counter[int], min_page_count: int, allow_gap: bool) -> tuple[int, int] | None:
    indexes = sorted((index for index in counts if counts[index] >= min_page_count), reverse=True)
    if len(indexes) < 2 or sum(counts[index] for index in counts if index > indexes[0] + 1) >= min_page_count:
        return None
    latest, second = indexes[:2]
    has_just_begun = 2 * counts[latest] < counts[second]
    if has_just_begun and indexes[:3] == [latest, latest - 1, latest - 2]:
        return second, second - 1
    return (latest, second) if allow_gap or second == latest - 1 else None


def choose_previous_period(period: Period, previous: Period, page_counts: PageCountsByDay) -> PeriodPair | None:
    """Return `period`, which has a start, and the period to compare it with. Return None if either has no page.

    A missing end becomes the end of the last page's month. If `previous` has no bound, it is the latest earlier period
    of the same length that has pages.
    """
    since = period.since
    assert since
    days = [day for day in page_counts if since <= day <= (period.until or date.max)]
    earlier_days = [day for day in page_counts if day < since and is_in_period(day, previous)]
    if not days or not earlier_days:
        return None
    current = Period(since, period.until or (_get_month_end(max(days)) if since.day == 1 else max(days)))
    if any(previous):
        return PeriodPair(current, Period(previous.since or min(earlier_days), previous.until or since - _ONE_DAY))
    pair = PeriodPair(current, _find_earlier_period(current, max(earlier_days)))
    if not pair.is_consecutive and not period.until and (since.month, since.day) == (1, 1):
        # Dates that give only the year all fall in one month, so whole years are compared.
        current = Period(since, date(max(days).year, 12, 31))
        return PeriodPair(current, _find_earlier_period(current, max(earlier_days)))
    return pair


def is_in_period(day: date, period: Period) -> bool:
    return (period.since or date.min) <= day <= (period.until or date.max)


def format_period(period: Period) -> str:
    """Return a label such as `2017`, `Q1 2024`, `March 2024` or `3 January to 5 May 2024`."""
    since, until = period
    if not since:
        return f"up to {_format_day(until)}" if until else "all dates"
    if not until:
        return f"since {_format_day(since)}"
    month_count = _count_whole_months(since, until)
    if not month_count:
        start, end = _format_day(since), _format_day(until)
    elif since.month == 1 and month_count % YEAR == 0:
        start, end = str(since.year), str(until.year)
    elif since.month % QUARTER == 1 and month_count == QUARTER:
        return f"Q{until.month // QUARTER} {until.year}"
    else:
        start, end = f"{since:%B} {since.year}", f"{until:%B} {until.year}"
    return end if start == end else f"{start.removesuffix(f' {until.year}')} to {end}"


def _find_earlier_period(period: Period, day: date) -> Period:
    """Step back from `period` by its own length until `day` is reached. Whole months are stepped in months."""
    since, until = period
    assert since and until
    if length := _count_whole_months(since, until):
        first_month = _get_month_index(day) - (_get_month_index(day) - _get_month_index(since)) % length
        return _create_month_range(first_month, length)
    length = (until - since).days + 1
    first_day = day.toordinal() - (day - since).days % length
    return Period(date.fromordinal(max(first_day, 1)), date.fromordinal(first_day + length - 1))


def _count_whole_months(since: date, until: date) -> int:
    """Return 0 unless the range consists of whole calendar months."""
    is_whole = since.day == 1 and until == _get_month_end(until)
    return _get_month_index(until) - _get_month_index(since) + 1 if is_whole else 0


def _create_month_range(first_month: int, length: int) -> Period:
    first, last = (
        date(index // YEAR, index % YEAR + 1, 1) if index >= YEAR else date.min
        for index in (first_month, first_month + length - 1)
    )
    return Period(first, _get_month_end(last))


def _get_month_index(day: date) -> int:
    return day.year * YEAR + day.month - 1


def _get_month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def _format_day(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"
