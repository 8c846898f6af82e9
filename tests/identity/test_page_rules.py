import pytest

from tests.identity.domains import resolve_pages
from verity_eq.identity.overrides import OverrideError, OverrideRule, load_override_rules
from verity_eq.identity.page_rules import apply_page_rules

PAGES = [
    *["Senator {Alex Reed|she she she} spoke."] * 3,
    *["Coach {Alex Reed|he he he} won."] * 2,
    "{Zorblat} waved.",
    "{Maria Okafor|she} spoke.",
]


def create_rule(page_index, name, **fields):
    return OverrideRule(0, name, domain="daily.example", page_id=f"{page_index:06}", **fields)


def count_pages(*rules):
    identities = apply_page_rules(resolve_pages(PAGES), rules)
    return {identity.person_key: len(identity.appearances) for identity in identities}


UNCHANGED = {"alex reed/female": 3, "maria okafor/female": 1}


def test_a_gender_reaches_all_pages_of_one_namesake():
    assert count_pages() == UNCHANGED | {"alex reed/male": 2, "zorblat/unknown": 1}
    actual = count_pages(create_rule(4, "alex reed", gender="nonbinary"))
    assert actual == UNCHANGED | {"alex reed/nonbinary": 2, "zorblat/unknown": 1}


def test_not_a_person_removes_one_namesake():
    assert count_pages(create_rule(3, "Alex Reed", not_a_person=True)) == UNCHANGED | {"zorblat/unknown": 1}


def test_an_alias_joins_the_namesake_on_the_given_page():
    rule = create_rule(5, "Zorblat", same_as="Alex Reed", same_as_page_id="000003")
    assert count_pages(rule) == UNCHANGED | {"alex reed/male": 3}
    assert count_pages(rule._replace(same_as_page_id=None))["alex reed/female"] == 4


def test_later_rules_win_and_follow_earlier_joins():
    actual = count_pages(
        create_rule(5, "Zorblat", gender="male"),
        create_rule(5, "Zorblat", same_as="Maria Okafor"),
        create_rule(6, "Maria Okafor", same_as="Zorblat"),
        create_rule(5, "Zorblat", gender="nonbinary"),
    )
    assert actual == {"alex reed/female": 3, "alex reed/male": 2, "maria okafor/nonbinary": 2}


def test_a_rule_whose_page_lacks_the_name_changes_nothing():
    assert count_pages(create_rule(6, "Alex Reed", not_a_person=True)) == count_pages()


def test_comments_and_escaped_formulas_are_parsed(tmp_path):
    (path := tmp_path / "overrides.csv").write_text("name,not_a_person\n# Checked in May\n#MeToo,yes\n'=Sum,yes\n")
    assert [rule.name for rule in load_override_rules(path)] == ["#MeToo", "=Sum"]


def test_a_page_id_needs_a_domain(tmp_path):
    (path := tmp_path / "overrides.csv").write_text("name,gender,page_id\nAnn,female,abc\n")
    with pytest.raises(OverrideError, match="line 2: `page_id` needs a `domain`"):
        load_override_rules(path)
