from datetime import datetime

import pytest

from verity_eq.sources.errors import RecordError
from verity_eq.sources.normalize.dates import infer_date_orders, parse_date

DATE_VALUES = (
    "2024-03-25|2024/3/25|2024.03.25|25/03/2024|3/25/2024|25.03.24|25. 3. 2024|25 March 2024|25-Mar-24|20240325"
)
TIMESTAMP_VALUES = [
    "2024-03-25 14:30",
    "2024-03-25T14:30:00Z",
    "2024-03-25T15:30:00+01:00",
    "2024-03-25 14:30:00 UTC",
    "Mon, 25 Mar 2024 10:30:00 -0400",
    "Mon, 25 Mar 2024 10:30:00 EDT",
    "Mon Mar 25 2024 15:30:00 GMT+0100 (Central European Time)",
    "3/25/2024 2:30 PM",
    "March 25, 2024 at 2:30 pm",
    "20240325143000",
    1711377000,
    "1711377000000",
    "45376,60416667",
    "Published 25 March 2024 at 2.30pm",
    "Mon 25 Mar 2024 14.30 GMT",
    "March 25, 2024 / 10:30 AM EDT / CBS News",
    "March 25, 2024, 10:30 a.m. ET",
    "10:30 AM EDT, Mon March 25, 2024",
    "Published: 14:30, 25 March 2024 | Updated: 09:00, 27 March 2024",
    "Updated May 20, 2024 at 9:00 a.m. | Posted on Mar. 25, 2024 at 2:30 p.m.",
    "March 25, 2024 2:30 PM (updated March 27, 2024)",
    "25/03/2024 14.30",
    "2024-03-25 14.30.00",
    "Mar. 25, 2024 10:30 a.m. ETUpdated Mar. 26, 2024",
]


@pytest.mark.parametrize(
    "value",
    [
        *DATE_VALUES.split("|"),
        "Monday, March 25th, 2024",
        "Last updated on 25th of March 2024",
        "London, 25 March 2024",
        " 2024-03-25\xa0",
        45376,
        20240325.0,
    ],
)
def test_date_formats(value):
    assert parse_date(value) == datetime(2024, 3, 25)


@pytest.mark.parametrize("value", TIMESTAMP_VALUES)
def test_timestamp_formats_convert_to_utc(value):
    assert parse_date(value) == datetime(2024, 3, 25, 14, 30)


@pytest.mark.parametrize(
    "value",
    [
        None,
        "",
        "N/A",
        "NaT",
        "0000-00-00 00:00:00",
        "0001-01-01T00:00:00",
        "1970-01-01T00:00:00Z",
        "Mon, 30 Nov -0001 00:00:00 +0000",
    ],
)
def test_null_placeholders_parse_to_none(value):
    assert parse_date(value) is None


@pytest.mark.parametrize(
    "value",
    [
        "yesterday",
        "Published 3 hours ago",
        "March 25-27, 2024",
        "March 25",
        "14:30",
        "2024",
        "31/02/2024",
        "2024-13-01",
        17,
        True,
        [1],
    ],
)
def test_incomplete_or_invalid_date_raises(value):
    with pytest.raises(RecordError, match="unreadable date"):
        parse_date(value)


def test_date_order_is_inferred_only_from_a_consistent_column():
    assert parse_date("03/04/2024", lambda: infer_date_orders(["25/03/2024", None])) == datetime(2024, 4, 3)
    assert parse_date("04/04/2024") == datetime(2024, 4, 4)
    for column in (["01/02/2024"], ["25/03/2024", "03/25/2024"]):
        with pytest.raises(RecordError, match="ambiguous date"):
            parse_date("03/04/2024", lambda column=column: infer_date_orders(column))
