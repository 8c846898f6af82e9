"""The queue of people to check, with their sentences and the people whom they may be."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from verity_eq.errors import VerityError
from verity_eq.identity.matching import Match, compare_names
from verity_eq.identity.names import get_name_key, parse_name
from verity_eq.identity.overrides import OverrideRule, define_name_key

PAGE_SIZE, MAX_ALIAS_CANDIDATES = 15, 3


class Anchor(NamedTuple):
    """Identifies a person across runs. A `person_key` cannot: it changes with the gender, and with namesakes."""

    page_id: str
    name: str


class PersonSummary(NamedTuple):
    person_key: str
    name: str
    aliases: list[str] | None
    gender: str
    page_count: int

    @property
    def names(self) -> list[str]:
        return [self.name, *(self.aliases or [])]

    @property
    def name_keys(self) -> set[str]:
        return set(map(get_name_key, self.names))


class PeopleDirectory:
    """Queries about the people of one domain."""

    def __init__(self, connection: DuckDBPyConnection, domain: str) -> None:
        self._connection, self.domain = connection, domain
        define_name_key(connection)

    def list_people(
        self, search: str = "", rules: Sequence[OverrideRule] = (), offset: int = 0, limit: int = PAGE_SIZE
    ) -> list[dict[str, Any]]:
        """Return the matches of `search`. If it is empty, return the queue without the people that `rules` correct."""
        rules = [rule for rule in rules if rule.domain in (None, self.domain) and not _only_names_person(rule)]
        page_rules = [rule for rule in rules if rule.page_id]
        rows = self._run_query(
            "queue",
            search=search,
            names=["", *(rule.name for rule in rules if not rule.page_id)],  # An empty list would have no type.
            page_ids=["", *(rule.page_id for rule in page_rules)],
            page_names=["", *(rule.name for rule in page_rules)],
            limit=limit,
            offset=offset,
        )
        column_names = [column[0] for column in self._connection.description]
        people = [dict(zip(column_names, row, strict=True)) for row in rows]
        anchors = self.find_anchors([person["person_key"] for person in people])
        return [person | {"anchor": anchors[person["person_key"]]} for person in people]

    def add_evidence(self, people: Sequence[dict[str, Any]]) -> None:
        """Add `sentences` to each of `people`, and `candidates`: `(person, anchor)` of those it may be an alias of."""
        person_keys = [person["person_key"] for person in people]
        sentences, similar_people = defaultdict(list), self.find_similar_people(person_keys)
        for person_key, *row in self._run_query("sentences", person_keys=["", *person_keys]):
            sentences[person_key].append(dict(zip(("page_id", "title", "url", "text", "spans"), row, strict=True)))
        candidates = {
            person["person_key"]: _select_alias_candidates(
                person["name"], person["gender"], similar_people[person["person_key"]]
            )
            for person in people
        }
        anchors = self.find_anchors([other.person_key for others in candidates.values() for other in others])
        for person in people:
            person["sentences"] = sentences[person["person_key"]]
            person["candidates"] = [(other, anchors[other.person_key]) for other in candidates[person["person_key"]]]

    def find_anchors(self, person_keys: Sequence[str]) -> dict[str, Anchor]:
        return {key: Anchor(*anchor) for key, *anchor in self._run_query("anchors", person_keys=["", *person_keys])}

    def get_person(self, anchor: Anchor) -> PersonSummary:
        if not (rows := self._run_query("anchored_person", **anchor._asdict())):
            raise VerityError(f"{anchor.name} is no longer among the people of {self.domain}. Reload this page.")
        return PersonSummary._make(rows[0])

    def find_similar_people(self, person_keys: Sequence[str]) -> dict[str, list[PersonSummary]]:
        """Return a superset of the people whose names could be confused with each person's, most covered first."""
        similar_people = defaultdict(list)
        for person_key, *other in self._run_query("similar_people", person_keys=["", *person_keys]):
            similar_people[person_key].append(PersonSummary._make(other))
        return similar_people

    def has_removed_uses(self, names: Sequence[str]) -> bool:
        """Return whether one of `names` is no person on some page, as where "Chelsea" is a club."""
        return self._run_query("unlinked_uses", names=list(names))[0][0] > 0

    def _run_query(self, query_name: str, /, **parameters: object) -> list[tuple[Any, ...]]:
        return self._connection.execute(_load_query(query_name), {"domain": self.domain, **parameters}).fetchall()


def are_name_variants(first_name: str, second_name: str) -> bool:
    """Return whether the names match by entity resolution's rules, or one's words are all in the other."""
    first, second = parse_name(first_name), parse_name(second_name)
    shorter, longer = sorted((set(first.words), set(second.words)), key=len)
    return shorter <= longer or compare_names(first, second) != Match.NONE


def _select_alias_candidates(name: str, gender: str, others: Sequence[PersonSummary]) -> list[PersonSummary]:
    """A bare surname is no candidate for a full name, since the target's name becomes the main name."""
    is_partial = parse_name(name).is_partial
    candidates = [
        other
        for other in others
        if (is_partial or not parse_name(other.name).is_partial) and are_name_variants(name, other.name)
    ]
    candidates.sort(key=lambda other: (parse_name(other.name).is_partial, gender not in ("unknown", other.gender)))
    return candidates[:MAX_ALIAS_CANDIDATES]


def _only_names_person(rule: OverrideRule) -> bool:
    return not rule.gender and get_name_key(rule.name) == get_name_key(rule.same_as or "") and not rule.page_id


@cache
def _load_query(name: str) -> str:
    return (Path(__file__).with_name("sql") / f"{name}.sql").read_text(encoding="utf-8")
