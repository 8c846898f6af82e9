"""The user's corrections: a person's gender, aliases of one person, and names that are not a person."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from verity_eq.errors import VerityError
from verity_eq.home import TEMPLATE_DIRECTORY
from verity_eq.sources import load_table_rows
from verity_eq.sources.formats.header import normalise_column_name
from verity_eq.sources.normalize.urls import normalise_domain

COLUMNS = ("name", "gender", "same_as", "not_a_person", "domain", "page_id", "same_as_page_id")
# One key for "J.K. Rowling" and "j. k. rowling", and for "Zoë" and "Zoe".
_NAME_KEY_MACRO = r"""
    CREATE OR REPLACE TEMP MACRO name_key(name) AS
    trim(regexp_replace(lower(strip_accents(name)), '[^\pL\pM\pN]+', ' ', 'g'))
"""
_GENDER_BY_SPELLING = {
    spelling: spellings[0]
    for spellings in map(str.split, ("female f woman w", "male m man", "nonbinary nb x", "unknown u"))
    for spelling in spellings
}
_TRUE_VALUES, _FALSE_VALUES = ("yes", "y", "true", "1", "x"), ("", "no", "n", "false", "0")


class Correction(NamedTuple):
    new_name: str | None  # Set for every name of a person who has aliases.
    new_gender: str | None
    not_a_person: bool


NO_CORRECTION = Correction(None, None, False)


class OverrideRule(NamedTuple):
    line_number: int
    name: str
    gender: str | None = None
    same_as: str | None = None
    not_a_person: bool = False
    domain: str | None = None
    page_id: str | None = None  # Restricts the rule to the person who has `name` on this page.
    same_as_page_id: str | None = None


class OverrideError(VerityError):
    def __init__(self, path: Path, line_number: int, message: str) -> None:
        super().__init__(f"{path}, line {line_number}: {message}.")


class Overrides:
    """The rules of `path`, resolved to one correction per domain and name key. It defines the SQL macro `name_key`."""

    def __init__(self, connection: DuckDBPyConnection, path: Path, rules: Sequence[OverrideRule]) -> None:
        define_name_key(connection)
        names = [name for rule in rules for name in (rule.name, rule.same_as) if name]
        query = "SELECT name, name_key(name) FROM unnest(?::VARCHAR[]) AS names(name)"
        self._key_by_name: dict[str, str] = dict(connection.execute(query, [names]).fetchall()) if names else {}
        self._path, self._rules = path, rules
        self._requested_keys: set[tuple[str | None, str]] = set()
        self.name_keys = sorted(set(self._key_by_name.values()))
        self.page_rules: dict[str, list[OverrideRule]] = {}  # By domain, in the order of the file.
        for rule in rules:
            if rule.page_id and rule.domain:
                self.page_rules.setdefault(rule.domain, []).append(rule._replace(line_number=0))
        rules = [rule for rule in rules if not rule.page_id]
        global_rules = self._merge_rules([rule for rule in rules if not rule.domain])
        self._corrections: dict[str | None, dict[str, Correction]] = {None: self._resolve_aliases(global_rules)}
        for domain in {rule.domain for rule in rules if rule.domain}:
            domain_rules = self._merge_rules([rule for rule in rules if rule.domain == domain])
            self._corrections[domain] = self._resolve_aliases(global_rules | domain_rules)

    def get_correction(self, domain: str, name_key: str) -> Correction | None:
        self._requested_keys |= {(domain, name_key), (None, name_key)}
        return self._corrections.get(domain, self._corrections[None]).get(name_key)

    def list_unmatched_names(self) -> list[str]:
        """Return the names of the rules that `get_correction` was never asked for. Most are misspelt."""
        return [
            rule.name for rule in self._rules if (rule.domain, self._key_by_name[rule.name]) not in self._requested_keys
        ]

    def _merge_rules(self, rules: Sequence[OverrideRule]) -> dict[str, OverrideRule]:
        """Return one rule per name key. Rules about one name are combined, unless they conflict."""
        merged: dict[str, OverrideRule] = {}
        for rule in rules:
            first = merged.setdefault(self._key_by_name[rule.name], rule)
            genders = {first.gender, rule.gender} - {None}
            targets = {self._key_by_name[name] for name in (first.same_as, rule.same_as) if name}
            if len(genders) > 1 or len(targets) > 1 or first.not_a_person != rule.not_a_person:
                raise self._build_conflict_error(first, rule)
            merged[self._key_by_name[rule.name]] = first._replace(
                gender=first.gender or rule.gender, same_as=first.same_as or rule.same_as
            )
        return merged

    def _resolve_aliases(self, rules: dict[str, OverrideRule]) -> dict[str, Correction]:
        rules_by_person: dict[str, list[OverrideRule]] = {}
        main_names: dict[str, str] = {}
        for rule in rules.values():
            name = self._find_main_name(rule, rules)
            rules_by_person.setdefault(self._key_by_name[name], []).append(rule)
            main_names.setdefault(self._key_by_name[name], name)
        corrections: dict[str, Correction] = {}
        for key, group in rules_by_person.items():
            gender_rules = [rule for rule in group if rule.gender]
            if other := next((rule for rule in gender_rules if rule.gender != gender_rules[0].gender), None):
                raise self._build_conflict_error(gender_rules[0], other)
            correction = Correction(
                main_names[key] if any(rule.same_as for rule in group) else None,
                gender_rules[0].gender if gender_rules else None,
                key in rules and rules[key].not_a_person,
            )
            corrections |= dict.fromkeys([key, *(self._key_by_name[rule.name] for rule in group)], correction)
        return corrections

    def _find_main_name(self, rule: OverrideRule, rules: dict[str, OverrideRule]) -> str:
        name, visited_lines = rule.name, set()
        while (link := rules.get(self._key_by_name[name])) and link.same_as:
            if self._key_by_name[link.same_as] == self._key_by_name[name]:
                return link.same_as
            if link.line_number in visited_lines:
                message = "`same_as` forms a cycle. Leave it empty for the main name"
                raise OverrideError(self._path, rule.line_number, message)
            visited_lines.add(link.line_number)
            name = link.same_as
        return name

    def _build_conflict_error(self, first: OverrideRule, second: OverrideRule) -> OverrideError:
        message = f"it conflicts with line {first.line_number} about one person. Change either"
        return OverrideError(self._path, second.line_number, message)


def define_name_key(connection: DuckDBPyConnection) -> None:
    connection.execute(_NAME_KEY_MACRO)


def load_override_rules(path: Path) -> list[OverrideRule]:
    if not path.exists() or path.read_bytes() in (b"", (TEMPLATE_DIRECTORY / "overrides.csv").read_bytes()):
        return []
    known_columns, rules = {normalise_column_name(name): name for name in COLUMNS}, []
    for line_number, row in load_table_rows(path, ["name"]):
        cells = dict.fromkeys(COLUMNS, "") | {
            known_columns[normalise_column_name(column)]: _clean_cell(cell)
            for column, cell in row.items()
            if normalise_column_name(column) in known_columns and cell is not None
        }
        if any(cells.values()) and not _is_comment(cells) and not _is_header(cells):
            rules.append(_parse_rule(path, line_number, cells))
    return rules


def _clean_cell(cell: object) -> str:
    """Normalize white space, and remove the apostrophe that keeps a spreadsheet from running a formula."""
    return re.sub(r"^'(?=[=+@-])", "", " ".join(str(cell).split()))


def _is_comment(cells: dict[str, str]) -> bool:
    return cells["name"].startswith("#") and sum(map(bool, cells.values())) == 1


def _is_header(cells: dict[str, str]) -> bool:
    """Return whether a row repeats some of the file's column names, as a pasted example does."""
    return all(normalise_column_name(cell) in ("", normalise_column_name(column)) for column, cell in cells.items())


def _parse_rule(path: Path, line_number: int, cells: dict[str, str]) -> OverrideRule:
    gender, not_a_person = (
        _GENDER_BY_SPELLING.get(normalise_column_name(cells["gender"])),
        cells["not_a_person"].lower(),
    )
    if not cells["name"]:
        message = "`name` is empty. Fill it in, or remove the line"
    elif cells["gender"] and not gender:
        message = f"unknown gender {cells['gender']!r}. Use female, male, nonbinary or unknown"
    elif not_a_person not in _TRUE_VALUES + _FALSE_VALUES:
        message = f"`not_a_person` is {cells['not_a_person']!r}. Write yes, or leave it empty"
    elif (not_a_person in _TRUE_VALUES) == bool(gender or cells["same_as"]):
        message = "fill in the column `gender` or `same_as`, or else only `not_a_person`"
    elif cells["page_id"] and not normalise_domain(cells["domain"]):
        message = "`page_id` needs a `domain`. Fill it in, or leave `page_id` empty"
    else:
        return OverrideRule(
            line_number,
            cells["name"],
            gender,
            cells["same_as"] or None,
            not_a_person in _TRUE_VALUES,
            normalise_domain(cells["domain"]) or None,
            cells["page_id"] or None,
            cells["same_as_page_id"] or None,
        )
    raise OverrideError(path, line_number, message)
