"""Maps any IAB Content Taxonomy category to its tier-1 category in versions 2.0 and 1.0."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

CATEGORIES_PATH = Path(__file__).with_name("categories.tsv")
CATEGORY_OVERRIDES = {
    "Entertainment": "IAB1",  # IAB lists this name under computing, which is not what publishers mean.
    "Law, Government & Politics": "IAB11",
}
DESKS_PATH = Path(__file__).with_name("desks.toml")


class Vertical(NamedTuple):
    name: str  # The IAB 2.0 tier-1 name, or "Unclassified".
    iab_v1: str  # The IAB 1.0 tier-1 id.
    confidence: float


class Category(NamedTuple):
    id: str
    name: str
    vertical: str
    iab_v1: str


UNCLASSIFIED = Vertical("Unclassified", "IAB24", 0.0)


@cache
def load_categories() -> list[Category]:
    """Return every topic of version 2.0, then every category of version 1.0."""
    lines = CATEGORIES_PATH.read_text(encoding="utf-8").splitlines()
    return [Category(*line.split("\t")) for line in lines if not line.startswith("#")]


def list_vertical_names() -> list[str]:
    """Return the 29 tier-1 names of version 2.0."""
    return sorted({category.vertical for category in load_categories()} - {UNCLASSIFIED.name})


def resolve_vertical(name_or_id: str) -> Vertical | None:
    """Return the vertical of an IAB name or id of any tier, or `None` if it is unknown."""
    return _build_name_index().get(_normalize_name(name_or_id))


def resolve_section(section: str) -> Vertical | None:
    """Return the vertical of a tier-1 name, a common desk name or an id such as "IAB17", or `None` for any other.

    Lower tiers do not apply: a desk named "Europe" is not about travel.
    """
    return _build_section_index().get(_normalize_name(section))


@cache
def _build_section_index() -> dict[str, Vertical]:
    vertical_by_name = {name: name for name in list_vertical_names()}
    for category in load_categories():
        if category.id.startswith("IAB") and category.vertical != UNCLASSIFIED.name:
            vertical_by_name[category.id] = category.id
            if "-" not in category.id:
                vertical_by_name[category.name] = category.name
    for vertical, desks in tomllib.loads(DESKS_PATH.read_text(encoding="utf-8")).items():
        vertical_by_name |= dict.fromkeys(desks, vertical)
    index = _build_name_index()
    return {_normalize_name(name): index[_normalize_name(vertical)] for name, vertical in vertical_by_name.items()}


def _normalize_name(name: str) -> str:
    name = name.casefold().replace("&amp;", "&").replace("&", " and ")
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", name)))


@cache
def _build_name_index() -> dict[str, Vertical]:
    index = {_normalize_name(UNCLASSIFIED.name): UNCLASSIFIED._replace(confidence=1.0)}
    for category in load_categories():  # Version 2.0 comes first, so it wins for a name in both versions.
        for name in (category.id, category.name):
            index.setdefault(_normalize_name(name), Vertical(category.vertical, category.iab_v1, 1.0))
    return index | {
        _normalize_name(name): index[_normalize_name(identifier)] for name, identifier in CATEGORY_OVERRIDES.items()
    }
