import itertools
import random

import pytest

from tests.identity.domains import build_appearances, list_keys_by_page, resolve_pages
from verity_eq.identity.matching import find_candidate_pairs
from verity_eq.identity.names import ParsedName
from verity_eq.identity.overrides import Correction
from verity_eq.identity.resolution import group_by_name, resolve_identities


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("Zoë Ibáñez", "Zoe Ibanez"),
        ("Jörg Schönfelder", "Joerg Schoenfelder"),
        ("Mohammed Qaddouri", "Muhammad Kaddouri"),
        ("Dmitri Yevchenko", "Dmitry Yevchenko"),
        ("Helena Brandvold", "Helena Branvold"),
        ("Helena Brandvold", "Helena Marie Brandvold"),
        ("Helena Brandvold", "Helena M. Brandvold"),
        ("Helena Brandvold", "Helena Brandvold-Okafor"),
        ("Helena Brandvold", "Helena Brandvold MP"),
        ("Helena Brandvold", "H. Brandvold"),
        ("Helena Brandvold", "Brandvold"),
        ("Robert Lindqvist", "Bob Lindqvist"),
        ("Jerrold Lindqvist", "Jerry Lindqvist"),
        ("J. R. Lindqvist", "JR Lindqvist"),
        ("Omar al-Rashidi", "Omar Rashidi"),
        ("Park Min-seok", "Park Min Seok"),
        ("Zhou Xiaolan", "Xiaolan Zhou"),
        ("Leopold IV", "Leopold IV"),
    ],
)
def test_variants_of_a_name_are_one_identity(name, variant):
    (identity,) = resolve_pages([f"{{{name}}} spoke.", f"{{{name}}} left.", f"{{{variant}}} won."])
    assert (identity.name, identity.aliases) == (name, [variant] if variant != name else [])


@pytest.mark.parametrize(
    ("name", "other_name"),
    [
        ("Helena Brandvold", "Peter Brandvold"),
        ("Paul Brandvold", "Paula Brandvold"),
        ("Tim Brandvold", "Tom Brandvold"),
        ("Bill Brandvold", "Robert Brandvold"),
        ("Tom Brandvold Jr.", "Tom Brandvold Sr."),
        ("Tom Brandvold Jr.", "Tom Brandvold"),
        ("Tom W. Brandvold", "Tom H. W. Brandvold"),
        ("Owen Kelly", "Owen Kerry"),
        ("Owen Johnson", "Owen Johnston"),
        ("Park Min-seok", "Park Min-ho"),
        ("Zhou Xiaoming", "Zhou Xiaoping"),
        ("Leopold IV", "Leopold II"),
        ("Owen Smith", "Smith"),
    ],
)
def test_relatives_and_namesakes_stay_apart(name, other_name):
    assert len(resolve_pages([f"{{{name}}} spoke.", f"{{{other_name}}} won."])) == 2


def test_a_suffix_is_optional_with_a_shared_title_unless_a_page_names_both():
    pages = ["Senator {Tom Brandvold Jr.} spoke.", "Sen. {Tom Brandvold} won."]
    assert len(resolve_pages(pages)) == 1
    assert len(resolve_pages([*pages, "{Tom Brandvold} and {Tom Brandvold Jr.} met."])) == 2


def test_a_name_that_fits_two_people_does_not_join_them():
    pages = ["{Tom A. Brandvold} spoke.", "{Tom B. Brandvold} won."] * 2 + ["{Tom Brandvold} left."]
    reasons = {identity.name: identity.review_reason for identity in resolve_pages(pages)}
    assert reasons == {"Tom A. Brandvold": None, "Tom B. Brandvold": None, "Tom Brandvold": "ambiguous name"}


@pytest.mark.parametrize(
    ("page", "expected_key"),
    [
        ("Senator {Brandvold} agreed.", "helena brandvold/female"),
        ("{Brandvold|he he} agreed.", "peter brandvold/male"),
        ("{Brandvold} met {Nora Quist}.", "peter brandvold/male"),
        ("{Brandvold} agreed.", "brandvold/unknown"),
        ("{Brandvold|she she} met {Helena Brandvold}.", "brandvold/female"),
    ],
)
def test_a_bare_surname_is_linked_only_on_clear_evidence(page, expected_key):
    pages = ["Senator {Helena Brandvold} met {Omar Rashidi}.", "Coach {Peter Brandvold} met {Nora Quist}."] * 6
    assert list_keys_by_page([page, *pages])[0] == expected_key


def test_the_date_selects_among_bearers_of_a_surname():
    pages = ["[2001-05-01] {Oscar Brandvold} spoke.", "[2021-05-01] {Peter Brandvold} spoke."] * 40
    keys = list_keys_by_page(["[2001-06-01] {Brandvold} won.", "[2021-06-01] {Brandvold} won.", *pages])
    assert keys[:2] == ["oscar brandvold/male", "peter brandvold/male"]


def test_a_woman_and_a_man_of_one_name_are_two_people():
    pages = ["Striker {Alex Quist|she she} scored.", "Professor {Alex Quist|he he} wrote."] * 2
    keys = list_keys_by_page([*pages, "Striker {Alex Quist} ran."])
    assert keys == ["alex quist/female", "alex quist/male"] * 2 + ["alex quist/female"]


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        (["{Lindsey Quist}"] * 20 + ["{Lindsey Quist|he}"] * 2, ("male", "pronoun: he", None)),
        (["{Lindsey Quist|he he}"] * 5 + ["{Lindsey Quist|she}"], ("male", "pronoun: he", None)),
        (["{Alice Quist}"] * 3 + ["{Alice Quist|he}"], ("female", "first name: Alice", "conflicting evidence")),
        (["{Alice Quist|he}"], ("male", "pronoun: he", None)),
        (["{Alice Quist}"] * 3, ("female", "first name: Alice", "thin evidence")),
        (["{Jamie Quist}", "{Jamie Quist|she}"], ("female", "pronoun: she", None)),
        (["{Jamie Quist|he}", "{Jamie Quist|she}"], ("unknown", "none", "conflicting evidence")),
        (["{Jamie Quist}"], ("unknown", "none", "no evidence")),
        (["{Jamie Quist|they}", "{Jamie Quist}"], ("nonbinary", "stated: they/them", None)),
    ],
)
def test_gender_is_the_weight_of_the_evidence(pages, expected):
    (identity,) = resolve_pages(pages)
    assert (identity.gender, identity.gender_evidence, identity.review_reason) == expected


@pytest.mark.parametrize(
    ("later_pages", "expected_gender"),
    [
        (["{Jamie Quist|she she}"] * 2, "female"),
        (["{Jamie Quist|she she}"] * 3 + ["{Jamie Quist|he}"], "female"),
        (["{Jamie Quist|she she} came out as transgender."], "female"),
        (["{Jamie Quist|they}", "{Jamie Quist}"], "nonbinary"),
        (["{Jamie Quist|she she she}"], "male"),
        (["{Jamie Quist|she}"] * 2, "male"),
        (["{Jamie Quist|she she}"] * 2 + ["{Jamie Quist|he he}"] * 2, "male"),
    ],
)
def test_the_latest_presentation_stands_after_a_change_of_gender(later_pages, expected_gender):
    pages = ["{Jamie Quist|he he he}"] * 12 + later_pages
    (identity,) = resolve_pages([f"[{2000 + index}-01-01] {page}" for index, page in enumerate(pages)][::-1])
    assert identity.gender == expected_gender
    assert (identity.review_reason == "change of gender") == (expected_gender != "male")


@pytest.mark.parametrize(
    "other_pages",
    [
        ["The Marlow striker scored.", "They lost the game at Marlow."],
        ["Shares in Marlow fell."],
        ["Marlow, a small town, flooded."],
        ["Marlow FC won."],
    ],
)
def test_a_name_that_other_pages_show_to_be_no_person_is_removed(other_pages):
    pages = ["{Marlow} looked strong.", "{Marlow|she she} smiled.", *other_pages * 3]
    assert list_keys_by_page(pages)[:2] == [None, "marlow/female"]
    assert list_keys_by_page(pages[:1]) != [None]
    assert list_keys_by_page(pages, {"marlow": Correction(None, "male", False)})[0] == "marlow/male"


def test_a_surname_that_modifies_a_noun_is_still_a_person():
    pages = ["{Brandvold} won.", "{Helena Brandvold} spoke.", *["The Brandvold campaign and Brandvold aides met."] * 3]
    assert list_keys_by_page(pages)[0] == "helena brandvold/female"


NAME_VARIANT_PAGES = ["{Robert Lindqvist}", "{Robert Lindqvist}", "{Bob Lindqvist}", "{Lindqvist}", "{Tom Baxter|he}"]


@pytest.mark.parametrize("name_key", ["robert lindqvist", "bob lindqvist", "lindqvist"])
def test_a_gender_override_works_by_any_name(name_key):
    keys = list_keys_by_page(NAME_VARIANT_PAGES, {name_key: Correction(None, "nonbinary", False)})
    assert keys == ["robert lindqvist/nonbinary"] * 4 + ["tom baxter/male"]


def test_a_gender_override_on_a_shared_surname_changes_no_relative():
    pages = ["Senator {Helena Brandvold} spoke.", "Coach {Peter Brandvold} won."] * 6
    pages = ["Senator {Brandvold} agreed.", "Coach {Brandvold} agreed.", *pages]
    keys = list_keys_by_page(pages, {"brandvold": Correction(None, "female", False)})
    assert keys[:4] == [
        "helena brandvold/female",
        "brandvold/female",
        "helena brandvold/female",
        "peter brandvold/male",
    ]


def test_an_alias_needs_no_gender_and_brings_its_variants():
    corrections = dict.fromkeys(["bob lindqvist", "tom baxter"], Correction("Tom Baxter", None, False))
    assert list_keys_by_page(NAME_VARIANT_PAGES, corrections) == ["tom baxter/male"] * 5


@pytest.mark.parametrize(
    "corrections",
    [
        {name.lower(): Correction(name, None, False) for name in ("Robert Lindqvist", "Bob Lindqvist")},
        {"robert lindqvist": Correction(None, "male", False), "bob lindqvist": Correction(None, "female", False)},
    ],
)
def test_overrides_can_keep_two_names_apart(corrections):
    keys = list_keys_by_page(NAME_VARIANT_PAGES, corrections)
    assert keys[0] == keys[1] != keys[2]


@pytest.mark.parametrize(("name_key", "removed_count"), [("robert lindqvist", 4), ("bob lindqvist", 1)])
def test_not_a_person_removes_the_identity_only_by_its_main_name(name_key, removed_count):
    assert list_keys_by_page(NAME_VARIANT_PAGES, {name_key: Correction(None, None, True)}).count(None) == removed_count


def test_the_published_method_joins_only_equal_names():
    identities = group_by_name(build_appearances(NAME_VARIANT_PAGES)[0])
    assert {identity.person_key: len(identity.appearances) for identity in identities} == {
        "robert lindqvist/male": 2,
        "bob lindqvist/male": 1,
        "lindqvist/unknown": 1,
        "tom baxter/male": 1,
    }


@pytest.mark.parametrize("seed", range(20))
def test_identities_partition_the_appearances_in_any_order(seed):
    rng = random.Random(seed)

    def draw_person():
        given = rng.choice(["", "Robert ", "Bob ", "R. ", "Robert A. ", "Robert B. ", "Alice ", "Jamie "])
        name = given + rng.choice(["Quist", "Lindqvist", "Lindquist", "Smith"]) + rng.choice(["", "", " Jr.", " II"])
        return f"{rng.choice(['', 'Senator ', 'Prince '])}{{{name}|{rng.choice(['', 'he', 'she she', 'he he'])}}}"

    pages = [f"[202{rng.randrange(5)}-01-01] {draw_person()} met {draw_person()}." for _ in range(40)]
    choices = [Correction("Bob Quist", None, False), Correction(None, "female", False), Correction("Bob", None, False)]
    corrections = {key: rng.choice(choices) for key in rng.sample(["quist", "robert quist", "smith", "r smith"], 2)}
    appearances, texts = build_appearances(pages, corrections)
    identities = resolve_identities(appearances, texts)
    assert identities == resolve_identities(rng.sample(appearances, len(appearances)), texts[::-1])
    assert len({identity.person_key for identity in identities}) == len(identities)
    assert sorted(id(each) for identity in identities for each in identity.appearances) == sorted(map(id, appearances))


def test_blocking_compares_each_name_with_few_others():
    rng = random.Random(0)
    words = ["".join(rng.choices("abdefgilmnoprstu", k=7)) for _ in range(160)]
    names = [ParsedName(pair) for pair in itertools.product(words[:80], words[80:])]
    assert len(find_candidate_pairs(names)) < len(names)
