import pytest

from verity_eq.verticals.taxonomy import (
    UNCLASSIFIED,
    Vertical,
    list_vertical_names,
    load_categories,
    resolve_section,
    resolve_vertical,
)


@pytest.mark.parametrize(
    ("name_or_id", "name", "iab_v1"),
    [
        ("Sports", "Sports", "IAB17"),
        ("  sports ", "Sports", "IAB17"),
        ("IAB17", "Sports", "IAB17"),
        ("iab17-12", "Sports", "IAB17"),
        ("483", "Sports", "IAB17"),
        ("Cricket", "Sports", "IAB17"),
        ("food and drink", "Food & Drink", "IAB8"),
        ("Food &amp; Drink", "Food & Drink", "IAB8"),
        ("Business", "Business and Finance", "IAB3"),
        ("IAB1-5", "Movies", "IAB1"),
        ("Entertainment", "Pop Culture", "IAB1"),
        ("Politics", "News and Politics", "IAB11"),
        ("Law, Gov’t & Politics", "News and Politics", "IAB11"),
        ("News", "News and Politics", "IAB12"),
        ("unclassified", "Unclassified", "IAB24"),
    ],
)
def test_names_and_ids_of_any_tier_and_either_version(name_or_id, name, iab_v1):
    assert resolve_vertical(name_or_id) == Vertical(name, iab_v1, 1.0)


@pytest.mark.parametrize("name_or_id", ["", "&", "Front page", "IAB99", "IAB17-99", "1001"])
def test_an_unknown_name_or_id_resolves_to_none(name_or_id):
    assert resolve_vertical(name_or_id) is None


def test_every_id_resolves_to_its_own_row():
    assert [resolve_vertical(category.id)[:2] for category in load_categories()] == [
        category[2:] for category in load_categories()
    ]


def test_each_tier_1_name_is_its_own_vertical():
    assert [resolve_vertical(name).name for name in list_vertical_names()] == list_vertical_names()


def test_version_1_ids_keep_their_tier_1_and_only_those_without_a_subject_are_unclassified():
    v1_categories = [category for category in load_categories() if category.id.startswith("IAB")]
    assert [category.iab_v1 for category in v1_categories] == [
        category.id.partition("-")[0] for category in v1_categories
    ]
    assert {category.iab_v1 for category in v1_categories} == {f"IAB{number}" for number in range(1, 27)}
    assert {category.iab_v1 for category in v1_categories if category.vertical == UNCLASSIFIED.name} == {
        "IAB24",
        "IAB25",
        "IAB26",
    }


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        *[("sport", "Sports"), ("TECH", "Technology & Computing"), ("politics", "News and Politics")],
        *[("Business", "Business and Finance"), ("Food and Drink", "Food & Drink"), ("IAB17", "Sports")],
        *[(name, None) for name in ("Europe", "Japan", "Government", "12", "Uncategorized", "Unclassified", "")],
    ],
)
def test_a_section_resolves_only_by_a_tier_1_name_or_a_desk_name(section, expected):
    vertical = resolve_section(section)
    assert (vertical and vertical.name) == expected
