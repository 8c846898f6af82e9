"""The report's labels and number formats. Its visible text uses everyday words."""

from collections.abc import Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

GENDER_NOUNS = {
    "female": "women",
    "male": "men",
    "nonbinary": "nonbinary people",
    "unknown": "people of unknown gender",
}
THEME_LABELS = {
    "appearance": "looks",
    "power": "strength or weakness",
    "warmth": "warmth or coldness",
    "morality": "morals",
    "status": "fame or wealth",
    "family": "marriage or family",
}


def format_percent(share: float) -> str:
    """Format `share` with enough digits that only 0 reads as 0%."""
    if 0 < share < 0.0005:
        return "under 0.1%"
    precision = Decimal("0.1" if 0 < share < 0.0995 or 0.995 <= share < 1 else "1")
    return f"{Decimal(100 * share).quantize(precision, ROUND_HALF_UP)}%"  # As `formatPercent` in the script rounds.


def format_points(difference: float) -> str:
    return f"{format_percent(abs(difference)).removesuffix('%')} percentage points"


def format_interval(low: float, high: float) -> str:
    return f"{format_percent(low)} to {format_percent(high)}"


def format_change(change: float) -> str:
    """Return a signed number of percentage points."""
    return f"{100 * change:+.1f}".replace("-", "\N{MINUS SIGN}")


def format_count(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def format_date(value: date) -> str:
    return f"{value.day} {value:%B %Y}"


def format_list(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
