"""Parsing the date formats of exports and spreadsheets. An incomplete or ambiguous date is an error."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from decimal import Decimal

from verity_eq.sources.errors import RecordError
from verity_eq.sources.options import DateOrder

_NULL_DATE = re.compile(
    r"|-+|—|\?|0|#?n/?a|n\.?d\.?|na[nt]|null|none|unknown|undated|tb[ad]|\\n|0000-00-00.*|(.* )?-0001\b.*", re.I
)
_NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])")
_UTC_OFFSET_HOURS = {
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "BST": 1,
    "CET": 1,
}
_UTC_OFFSET_HOURS |= {
    "CEST": 2,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
    "JST": 9,
    "SGT": 8,
    "HKT": 8,
    "SAST": 2,
}
_ZONE_NAMES = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_PRINTED_DATE = re.compile(
    rf"(?<![\d:.])(?:{_DAY}(?: of)?[ -]{_MONTH},?[ -]|\b{_MONTH} ?{_DAY},? )\d{{4}}(?!\d)|\b\d{{4}}-\d\d-\d\d(?!\d)",
    re.IGNORECASE,
)
_PRINTED_TIME = re.compile(
    r"(?<![\d:.+-])(\d{1,2})(?:[:.h](\d\d)(:\d\d)?|(?= ?[ap]\.?m\b)) ?(?:([ap])\.?m\b\.?)?,? ?\(?"
    r"((?-i:[A-Z]{1,3}T|UTC)\b(?:[+-]\d{1,2}(?::?\d\d)?)?|[+-]\d\d:?\d\d)?",
    re.IGNORECASE,
)
_DATE_LABEL = re.compile(r"(?:(published|posted|created)|updated?|modified|edited|revised|amended)\b", re.IGNORECASE)
# The text of adjacent HTML elements, as in "March 25, 20245:00 AM" and "1:15pmUpdated".
_JOINED_ELEMENTS = re.compile(
    r"(?<=[a-z,] (?:19|20)\d\d)(?=\d\d?(?::\d\d| [A-Z])|[A-Z][a-z]{2})|(?<=[ap]m)(?=[A-Z][a-z])"
)
_MAX_DATE_CHARACTERS = 200
_UNIX_EPOCH = datetime(1970, 1, 1)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_VALID_YEARS = range(1600, 2200)

DateOrders = frozenset[DateOrder]


def parse_date(value: object, get_orders: Callable[[], DateOrders] = frozenset) -> datetime | None:
    """Return `value` as a naive datetime, in UTC if it has a time zone, or None if it is empty.

    `get_orders` returns the source's possible date orders. It is called only for ambiguous dates such as 03/04/05.
    """
    try:
        timestamp = _parse_value(value, get_orders)
        if timestamp is None or timestamp.year == 1:  # .NET and Go write the year 1 for "no date".
            return None
        if timestamp.year in _VALID_YEARS:
            timestamp = timestamp.astimezone(UTC).replace(tzinfo=None) if timestamp.tzinfo else timestamp
            return None if timestamp == _UNIX_EPOCH else timestamp  # A zero timestamp also means "no date".
    except ValueError, OverflowError, OSError:
        pass
    raise RecordError("unreadable date", f"{str(value)[:60]!r}; write it as 2024-03-25")


def parse_date_or_none(value: object) -> datetime | None:
    """Like `parse_date`, but return None for an invalid date. For dates that the user cannot correct."""
    try:
        return parse_date(value)
    except RecordError:
        return None


def parse_day_or_none(value: str) -> datetime | None:
    """Return midnight of the day in `value`, in the time zone of `value`, or None if it is invalid."""
    if parse_date_or_none(value) is None:
        return None
    timestamp = _parse_value(value, frozenset)
    return timestamp and datetime(timestamp.year, timestamp.month, timestamp.day)


def is_null_date(value: object) -> bool:
    return isinstance(value, str) and _NULL_DATE.fullmatch(value.strip()) is not None


def is_in_future(timestamp: datetime | None) -> bool:
    """Return whether the naive `timestamp` is in the future in every time zone."""
    return timestamp is not None and timestamp.replace(tzinfo=UTC) > datetime.now(UTC) + timedelta(hours=14)


def infer_date_orders(values: Iterable[object]) -> DateOrders:
    """Return the orders consistent with all `values`: one 25/03/2024 disambiguates every 03/04/2024."""
    orders: DateOrders = frozenset(("dmy", "mdy"))
    for value in values:
        if isinstance(value, str) and (match := _NUMERIC_DATE.search(value)):
            orders &= frozenset(_get_candidate_dates(match)) or orders
    return orders


def _parse_value(value: object, get_orders: Callable[[], DateOrders]) -> datetime | None:
    if isinstance(value, date):
        return value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        raise ValueError(value)
    text = " ".join(str(value).split()).lstrip("'")
    if len(text) > _MAX_DATE_CHARACTERS:
        raise ValueError(value)
    if _NULL_DATE.fullmatch(text):
        return None
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        return _parse_number(text.replace(",", "."))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    text = _select_publication_part(_JOINED_ELEMENTS.sub(" ", text))
    text = re.sub(r"(?<=\d{4}-\d\d-\d\d[ T])(\d\d)\.(\d\d)\.(\d\d)", r"\1:\2:\3", text)
    if match := _NUMERIC_DATE.search(text):
        text = f"{text[: match.start()]}{_resolve_numeric_date(match, get_orders)}{text[match.end() :]}"
    if re.search(r"[A-Za-z]\.? \d{1,2}[-–]\d{1,2},? \d{4}", text):  # dateutil misreads a range of days.
        raise ValueError(text)
    if not re.search(r"(?<![\d:.])\d{1,2}[.h]\d\d(?![\d.])", text):  # dateutil reads "15.30" as a number.
        with suppress(ValueError):
            return _parse_free_text(text)
    return _parse_printed_date(text)


def _select_publication_part(text: str) -> str:
    """Return the part of "Updated 3 May 2024 | Published 1 May 2024" that gives the publication date."""
    labels = list(_DATE_LABEL.finditer(text))
    if not labels:
        return text
    ends = [label.start() for label in labels[1:]] + [len(text)]
    parts = [(0 if label[1] else 2, text[label.end() : end]) for label, end in zip(labels, ends, strict=True)]
    parts.append((1, text[: labels[0].start()]))
    dated_parts = [part for part in parts if _PRINTED_DATE.search(part[1]) or _NUMERIC_DATE.search(part[1])]
    return min(dated_parts or parts, key=lambda part: part[0])[1].strip(" :|")


def _parse_printed_date(text: str) -> datetime:
    """Parse the one complete date in `text` and the time next to it, ignoring any other words."""
    dates = list(dict.fromkeys(_PRINTED_DATE.findall(text)))
    if len(dates) != 1:
        with suppress(ValueError):
            if not dates:
                return _parse_free_text(text)
        raise ValueError(text)
    if time := _PRINTED_TIME.search(text.replace(dates[0], "|")):
        hour, minute, second, half_day, zone = time.groups("")
        with suppress(ValueError):
            return _parse_free_text(f"{dates[0]} {hour}:{minute or '00'}{second} {half_day and half_day + 'm'} {zone}")
    return _parse_free_text(dates[0])


def _parse_number(text: str) -> datetime:
    digit_count = len(text.partition(".")[0])
    if digit_count == 5:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86400))
    if digit_count in (8, 14):
        return datetime.strptime(text.partition(".")[0], "%Y%m%d%H%M%S"[: digit_count - 2])
    if digit_count in (9, 10, 12, 13):
        return datetime.fromtimestamp(float(text) / (1000 if digit_count > 10 else 1), UTC)
    raise ValueError(text)


def _get_candidate_dates(match: re.Match[str]) -> dict[DateOrder, date]:
    first, second, third = match[1], match[3], match[4]
    parts_by_order: dict[DateOrder, tuple[str, str, str]] = {
        "dmy": (third, second, first),
        "mdy": (third, first, second),
    }
    if len(first) == len(third) == 2:
        parts_by_order["ymd"] = (first, second, third)
    candidates = {}
    for order, parts in parts_by_order.items():
        with suppress(ValueError):
            date_format = "%Y %m %d" if len(parts[0]) == 4 else "%y %m %d"
            candidates[order] = datetime.strptime(" ".join(parts), date_format).date()
    return candidates


def _resolve_numeric_date(match: re.Match[str], get_orders: Callable[[], DateOrders]) -> date:
    candidates = _get_candidate_dates(match)
    if not candidates:
        raise ValueError(match[0])
    dates = set(candidates.values())
    if len(dates) > 1:
        year_last_dates = {day for order, day in candidates.items() if order != "ymd"} or dates
        dates = {day for order, day in candidates.items() if order in get_orders()} or year_last_dates
    if len(dates) > 1:
        choices = " or ".join(f"{day:%d %B %Y}" for day in sorted(dates))
        raise RecordError("ambiguous date", f"{match[0]!r} may be {choices}; give --date-order dmy, mdy or ymd")
    return dates.pop()


def _parse_free_text(text: str) -> datetime:
    from dateutil import parser, tz

    # dateutil gives "GMT+1" the POSIX sign, UTC-1. JavaScript appends the zone's name in parentheses.
    text = re.sub(r"\b(?:GMT|UTC)(?=[+-]\d)| \(.*\)$", "", text)

    def get_utc_offset(name: str | None, seconds: int | None) -> int | tzinfo | None:
        if name in _ZONE_NAMES:
            return tz.gettz(_ZONE_NAMES[name])
        return _UTC_OFFSET_HOURS[name] * 3600 if seconds is None and name in _UTC_OFFSET_HOURS else seconds

    # dateutil fills missing parts from `default`, so two different defaults reveal an incomplete date.
    timestamp, control = (
        parser.parse(text, default=datetime(year, month, 1), tzinfos=get_utc_offset) for year, month in ((4, 1), (8, 3))
    )
    if timestamp != control:
        raise ValueError(text)
    return timestamp
