"""Checks one draft in memory, as a run would treat a publisher's only page. Nothing is written."""

import json
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

import duckdb
from duckdb import DuckDBPyConnection
from threadpoolctl import threadpool_limits

from verity_eq.flags.rules import FLAGS_SQL, RULES, Flag
from verity_eq.identity.appearances import PageMention, PagePerson, extract_appearances
from verity_eq.identity.names import parse_name
from verity_eq.identity.overrides import NO_CORRECTION, Overrides
from verity_eq.identity.page_rules import apply_page_rules
from verity_eq.identity.resolution import Identity, group_by_name, resolve_identities
from verity_eq.reading.api import prepare_models, read
from verity_eq.reading.inspection import group_sources
from verity_eq.review.snapshot import count_pages_by_domain
from verity_eq.schema import page_tables as tables
from verity_eq.schema.reading import NO_PERSON, Person, Reading
from verity_eq.schema.run_tables import IDENTITY_LINKS
from verity_eq.sources.normalize.urls import normalise_domain
from verity_eq.transforms.identities import build_links
from verity_eq.user_inputs import UserInputs
from verity_eq.warehouse.connection import open_read_only

DRAFT_PAGE_ID = "draft"
_PART_BY_TABLE = {
    tables.PEOPLE: "people",
    tables.PERSON_MENTIONS: "mentions",
    tables.QUOTES: "quotes",
    tables.GENDERED_SENTENCES: "sentences",
    tables.PERSON_ATTRIBUTES: "attributes",
}


class DraftCheck(NamedTuple):
    text: str
    reading: Reading  # After the overrides: aliases share one `person_id`, and what is no person is gone.
    flags: list[Flag]

    def group_sources(self) -> dict[str, list[Person]]:
        return group_sources(self.reading)

    def list_flag_spans(self) -> list[tuple[int, int]]:
        """Leave out `single_gender_sources`, which is about the whole draft."""
        return [(flag.start_char, flag.end_char) for flag in self.flags if flag.rule != "single_gender_sources"]

    def describe_flags(self) -> list[dict[str, Any]]:
        people = {person.person_id: person for person in self.reading.people}
        return [
            {
                **flag._asdict(),
                **RULES[flag.rule]._asdict(),
                "name": people[flag.person_id].name,
                "gender": people[flag.person_id].gender,
                "text": self.text[flag.start_char : flag.end_char],
                "sentence": self.text[flag.sentence_start_char : flag.sentence_end_char],
            }
            for flag in self.flags
        ]

    def format_json(self) -> str:
        sources = {gender: [person.name for person in people] for gender, people in self.group_sources().items()}
        parts = {part: [item._asdict() for item in items] for part, items in self.reading._asdict().items()}
        return json.dumps({"flags": self.describe_flags(), "sources": sources, **parts, "text": self.text}, indent=2)


def select_draft_domain(inputs: UserInputs, requested_domain: str | None) -> str:
    """Return `requested_domain`, or else the home's only publisher if an override could depend on it, or else ""."""
    if requested_domain:
        return normalise_domain(requested_domain)
    if not inputs.home.snapshot.exists() or not any(rule.domain for rule in inputs.override_rules):
        return ""
    with closing(open_read_only(inputs.home.snapshot)) as connection:
        domains = list(count_pages_by_domain(connection))
    return domains[0] if len(domains) == 1 else ""


def check_draft(text: str, inputs: UserInputs, domain: str = "") -> DraftCheck:
    """Apply the settings of `inputs`, its general overrides and those for `domain`."""
    settings = inputs.reading_settings
    prepare_models(settings)
    with threadpool_limits(1, user_api="blas"):  # As in a worker. More threads spin on the small matrices.
        reading = read(text, settings)
    # Without a `temp_directory`, DuckDB cannot spill the draft to disk.
    with closing(duckdb.connect(config={"threads": 1, "temp_directory": ""})) as connection:
        identities = _resolve_people(connection, text, reading, inputs, domain)
        reading = _apply_identities(reading, identities, is_baseline=settings.method == "post")
        return DraftCheck(text, reading, find_flags(connection, reading))


def find_flags(connection: DuckDBPyConnection, reading: Reading) -> list[Flag]:
    """Run the query of `page_flags` on `reading`. `connection` is to an empty database."""
    page_columns = {"domain": "", "vertical": "", "page_id": DRAFT_PAGE_ID}
    for table, part in _PART_BY_TABLE.items():
        rows = json.dumps([item._asdict() | page_columns for item in getattr(reading, part)])
        structure = json.dumps([{column.name: column.type for column in table.columns}])
        query = f"CREATE TABLE {table.name} AS SELECT unnest(from_json(?, ?), recursive := true)"
        connection.execute(query, [rows, structure])
    connection.execute("CREATE MACRO in_batch(table_name) AS TABLE FROM query_table(table_name)")
    query = f"SELECT DISTINCT {', '.join(Flag._fields)} FROM ({FLAGS_SQL}) ORDER BY start_char, rule, person_id"
    return list(map(Flag._make, connection.execute(query).fetchall()))


def _resolve_people(
    connection: DuckDBPyConnection, text: str, reading: Reading, inputs: UserInputs, domain: str
) -> list[Identity]:
    people = (PagePerson(each.person_id, each.name, each.gender, each.gender_evidence) for each in reading.people)
    mentions = (
        PageMention(each.person_id, each.start_char, each.end_char, each.kind)
        for each in reading.mentions
        if each.kind != "nominal"
    )
    appearances = list(extract_appearances(DRAFT_PAGE_ID, None, text, people, mentions))
    overrides = Overrides(connection, inputs.home.overrides, inputs.override_rules)
    query = "SELECT [name_key(name) FOR name IN ?::VARCHAR[]]"
    ((name_keys,),) = connection.execute(query, [[each.name for each in appearances]]).fetchall()
    for appearance, name_key in zip(appearances, name_keys, strict=True):
        appearance.correction = overrides.get_correction(domain, name_key) or NO_CORRECTION
    # A draft has no `page_id`. A full name most likely means the corrected person, and a bare surname may not.
    page_rules = [
        rule._replace(page_id=DRAFT_PAGE_ID, same_as_page_id=None)
        for rule in overrides.page_rules.get(domain, [])
        if not parse_name(rule.name).is_partial
    ]
    if inputs.reading_settings.method == "post":
        return apply_page_rules(group_by_name(appearances), page_rules)
    return apply_page_rules(resolve_identities(appearances, [text]), page_rules)


def _apply_identities(reading: Reading, identities: Sequence[Identity], is_baseline: bool) -> Reading:
    link_columns = [name for name in IDENTITY_LINKS.column_names if name not in ("domain", "vertical")]
    links = [dict(zip(link_columns, row, strict=True)) for each in identities for row in build_links(each, is_baseline)]
    link_by_id = {link["reading_person_id"]: link for link in links}
    people: dict[int, Person] = {}
    for person in reading.people:
        if link := link_by_id.get(person.person_id):
            first = people.get(link["person_id"], person)
            people[link["person_id"]] = first._replace(
                **{field: link[field] for field in ("person_id", "name", "gender", "gender_evidence")},
                credit=first.credit and person.credit,
                affiliation=first.affiliation or person.affiliation,
            )
    new_ids = {NO_PERSON: NO_PERSON} | {person_id: link["person_id"] for person_id, link in link_by_id.items()}
    parts = {
        part: [item._replace(person_id=new_ids[item.person_id]) for item in items if item.person_id in new_ids]
        for part, items in reading._asdict().items()
        if items and "person_id" in items[0]._fields
    }
    return reading._replace(**parts)._replace(people=list(people.values()))
