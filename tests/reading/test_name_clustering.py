"""Name clustering on hand-built parses."""

import pytest

from tests.reading.parses import build_document, format_clause

pytestmark = pytest.mark.usefixtures("stub_models")


def get_clusters(*notations: str) -> dict[str | None, list[int]]:
    """Return `{display_name: sentence indexes of its mentions}`."""
    people = build_document(*notations).cluster_people()
    return {person.name: [mention.sentence.index for mention in person.mentions] for person in people}


@pytest.mark.parametrize(
    ("full_name", "variant"),
    [
        ("Ann Vance", "Vance"),
        ("Ann Vance", "Ann"),
        ("Ann Vance", "ANN VANCE"),
        ("Ann Vance", "A. Vance"),
        ("Ann Marie Vance", "Ann Vance"),
        ("Ann Ibáñez", "Ibanez"),
        ("Ann Vance-Reed", "Ann Reed"),
        ("William Vance", "Bill Vance"),
        ("Tom al-Rashid", "Rashid"),
        ("Tom Vance Jr.", "Vance"),
    ],
)
def test_a_variant_joins_the_full_name(full_name: str, variant: str) -> None:
    assert get_clusters(format_clause(full_name), format_clause(variant)) == {full_name: [0, 1]}


@pytest.mark.parametrize(
    ("name", "other_name"),
    [
        ("Ann Vance", "Helen Vance"),
        ("Ann Vance", "Ann Reed"),
        ("Ann Vance", "H. Vance"),
        ("Paul Vance", "Paula Vance"),
        ("Tom Vance Jr.", "Tom Vance"),
        ("George W. Vance", "George P. Vance"),
        ("Lee Min Ho", "Lee Ji Min"),
    ],
)
def test_incompatible_names_are_separate_clusters(name: str, other_name: str) -> None:
    assert get_clusters(format_clause(name), format_clause(other_name)) == {name: [0], other_name: [1]}


def test_an_honorific_selects_among_people_with_one_surname() -> None:
    clauses = [format_clause("Peter Vance"), format_clause("Helen Vance")]
    clauses += [format_clause("Vance", title="Mr"), format_clause("Vance", title="Ms")]
    assert get_clusters(*clauses) == {"Peter Vance": [0, 2], "Helen Vance": [1, 3]}


def test_a_conflicting_honorific_starts_a_new_cluster() -> None:
    clusters = get_clusters(format_clause("Helen Vance"), format_clause("Vance", title="Mr"))
    assert clusters == {"Helen Vance": [0], "Vance": [1]}


@pytest.mark.parametrize(("pronoun", "expected_name"), [("she", "Helen Vance"), ("he", "Peter Vance")])
def test_a_following_pronoun_selects_among_people_with_one_surname(pronoun: str, expected_name: str) -> None:
    report = f"Vance/NAME/nsubj/said said/VBD/ROOT/said {pronoun}/PRP/nsubj/won won/VBD/ccomp/said"
    assert 2 in get_clusters(format_clause("Peter Vance"), format_clause("Helen Vance"), report)[expected_name]


@pytest.mark.parametrize(("title", "expected_cluster_count"), [("", 1), ("Dr", 2)])
def test_a_nickname_matches_only_without_a_title(title: str, expected_cluster_count: int) -> None:
    clusters = get_clusters(format_clause("William Vance"), format_clause("Bill", title=title))
    assert len(clusters) == expected_cluster_count


@pytest.mark.parametrize(("verb", "expected_cluster_count"), [("known", 1), ("cast", 2)])
def test_an_alias_requires_its_cue(verb: str, expected_cluster_count: int) -> None:
    notation = (
        f"Ann_Vance/NAME/ROOT/Ann_Vance ,/,/punct/Ann_Vance {verb}/VBN/acl/Ann_Vance "
        f"as/IN/prep/{verb} Sparrow/NAME/pobj/as"
    )
    assert len(get_clusters(notation)) == expected_cluster_count


def test_the_display_name_ignores_a_single_boundary_error() -> None:
    clauses = map(format_clause, ("Ann Vance", "Ann Vance Getty", "Ann Vance"))
    assert get_clusters(*clauses) == {"Ann Vance": [0, 1, 2]}
