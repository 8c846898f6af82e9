"""Turns an editor's decision about one person into the override that reaches that person and no other."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator

from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.identity.names import get_name_key, is_common_given_name, is_common_surname, parse_name
from verity_eq.identity.overrides import OverrideRule
from verity_eq.review.overrides_file import append_rule
from verity_eq.review.people import Anchor, PeopleDirectory, PersonSummary, are_name_variants
from verity_eq.review.snapshot import open_snapshot
from verity_eq.schema.reading import Gender


class Decision(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    domain: str
    person: Anchor
    gender: Gender | None = None
    same_as: Anchor | None = None
    not_a_person: bool = False

    @model_validator(mode="after")
    def require_one_change(self) -> Self:
        if sum(map(bool, (self.gender, self.same_as, self.not_a_person))) != 1:
            raise ValueError("give exactly one of `gender`, `same_as` and `not_a_person`")
        return self


def save_decision(home: Home, decision: Decision) -> OverrideRule:
    """Append one row to `overrides.csv`. It has a `page_id` if a row by name could conflict or reach anyone else."""
    with open_snapshot(home) as connection:
        directory = PeopleDirectory(connection, decision.domain)
        person = directory.get_person(decision.person)
        target = directory.get_person(decision.same_as) if decision.same_as else None
        if target == person:
            raise VerityError(f"{person.name} is already that person. Reload this page.")
        people = [person, target] if target else [person]
        similar_people = directory.find_similar_people([each.person_key for each in people])
        has_removed_uses = directory.has_removed_uses([each.name for each in people])
    has_namesake = target is not None and any(
        get_name_key(other.name) == get_name_key(target.name) for other in similar_people[target.person_key]
    )
    pairs = ((each, other) for each in people for other in similar_people[each.person_key] if other not in people)
    needs_page = (
        has_removed_uses  # Any override by name would make them people again.
        or has_namesake
        or (target is not None and len(person.names) > 1)  # A join by name would leave the other names behind.
        or any(_is_common_partial_name(each.name) for each in people)
        or any(_can_be_confused(*pair) for pair in pairs)
    )
    rule = OverrideRule(0, person.name, decision.gender, target and target.name, decision.not_a_person, decision.domain)
    page_rule = rule._replace(name=decision.person.name, page_id=decision.person.page_id)
    if decision.same_as and has_namesake:
        page_rule = page_rule._replace(same_as=decision.same_as.name, same_as_page_id=decision.same_as.page_id)
    return append_rule(home, lambda rules: page_rule if needs_page or _has_rule(person, rule.domain, rules) else rule)


def _is_common_partial_name(name: str) -> bool:
    """Later pages will use such a name for other people."""
    parsed = parse_name(name)
    return parsed.is_partial and (is_common_given_name(parsed.surname) or is_common_surname(parsed.surname))


def _can_be_confused(person: PersonSummary, other: PersonSummary) -> bool:
    """An override by name also stops a difference of gender from separating two variants of a full name."""
    if get_name_key(person.name) in other.name_keys:
        return True
    return not parse_name(other.name).is_partial and are_name_variants(person.name, other.name)


def _has_rule(person: PersonSummary, domain: str | None, rules: Sequence[OverrideRule]) -> bool:
    names = (name for rule in rules if rule.domain in (None, domain) for name in (rule.name, rule.same_as) if name)
    return not person.name_keys.isdisjoint(map(get_name_key, names))
