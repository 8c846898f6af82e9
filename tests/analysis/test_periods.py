from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verity_eq.analysis.dataset import Period
from verity_eq.analysis.periods import choose_latest_periods, choose_previous_period, format_period, is_in_period


def parse_counts(counts):
    return {date.fromisoformat(day): count for day, count in counts.items()}


def parse_period(text):
    return Period(*(date.fromisoformat(day) if day else None for day in text.split("/")))


def format_pair(pair):
    return pair and " against ".join(map(format_period, pair))


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"2023-11-05": 90, "2024-02-01": 80}, "Q1 2024 against Q4 2023"),
        ({"2024-01-05": 90, "2024-02-01": 80}, "February 2024 against January 2024"),
        ({"2023-11-05": 400, "2024-02-01": 400, "2024-04-02": 40}, "Q1 2024 against Q4 2023"),
        ({"2023-11-05": 90, "2024-02-01": 80, "2099-01-01": 1}, "Q1 2024 against Q4 2023"),
        ({f"{year}-{month:02}-01": 4 for year in (2022, 2023) for month in range(1, 13)}, "2023 against 2022"),
        ({"2006-07-01": 1097, "2017-07-01": 589}, "2017 against 2006"),
        ({"2010-02-01": 50, "2010-05-01": 50, "2020-01-01": 50}, "2020 against 2010"),
        ({"2024-01-05": 6, "2024-05-01": 5}, "Q2 2024 against Q1 2024"),
        ({"2024-01-05": 500}, None),
        ({"2023-01-05": 2, "2024-01-05": 1}, None),
        ({}, None),
    ],
)
def test_the_latest_periods_follow_the_pages_dates(counts, expected):
    assert format_pair(choose_latest_periods(parse_counts(counts))) == expected


DAILY_COUNTS = {date(2022, 1, 1) + timedelta(days): 1 for days in range(820)}  # To 30 March 2024.
YEARLY_COUNTS = parse_counts({"2006-07-01": 9, "2017-07-01": 9})


@pytest.mark.parametrize(
    ("period", "previous", "counts", "expected"),
    [
        ("2024-03-01/2024-03-31", "/", DAILY_COUNTS, "March 2024 against February 2024"),
        ("2024-01-01/2024-03-31", "/", DAILY_COUNTS, "Q1 2024 against Q4 2023"),
        ("2023-01-01/2023-12-31", "/", DAILY_COUNTS, "2023 against 2022"),
        ("2023-07-01/2023-12-31", "/", DAILY_COUNTS, "July to December 2023 against January to June 2023"),
        ("2024-01-01/", "/", DAILY_COUNTS, "Q1 2024 against Q4 2023"),
        ("2024-03-21/", "/", DAILY_COUNTS, "21 March to 30 March 2024 against 11 March to 20 March 2024"),
        ("2024-01-01/", "2023-01-01/2023-03-31", DAILY_COUNTS, "Q1 2024 against Q1 2023"),
        ("2024-01-01/", "2023-01-01/", DAILY_COUNTS, "Q1 2024 against 2023"),
        ("2017-01-01/", "/", YEARLY_COUNTS, "2017 against 2006"),
        ("2017-07-01/2017-09-30", "/", YEARLY_COUNTS, "Q3 2017 against Q3 2006"),
        ("2017-01-01/", "2016-01-01/2016-12-31", YEARLY_COUNTS, None),
        ("2006-01-01/", "/", YEARLY_COUNTS, None),
    ],
)
def test_a_period_is_compared_with_the_latest_earlier_one_of_its_length(period, previous, counts, expected):
    assert format_pair(choose_previous_period(parse_period(period), parse_period(previous), counts)) == expected


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.dates(), st.integers(1, 60), max_size=8), st.dates(), st.booleans())
def test_chosen_periods_have_pages_and_never_overlap(counts, since, starts_month):
    period = Period(since.replace(day=1) if starts_month else since)
    for pair in filter(None, [choose_latest_periods(counts), choose_previous_period(period, Period(), counts)]):
        assert pair.previous.since <= pair.previous.until < pair.current.since <= pair.current.until
        assert all(any(is_in_period(day, each) for day in counts) for each in pair)
