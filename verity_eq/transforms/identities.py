"""The builder of `identities` and `identity_links`. It reads the stored readings, and runs no page model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version
from itertools import batched
from typing import Any

from verity_eq.context import PipelineContext
from verity_eq.identity.appearances import Appearance
from verity_eq.identity.non_persons import list_candidate_names
from verity_eq.identity.overrides import NO_CORRECTION, Correction
from verity_eq.identity.page_rules import apply_page_rules
from verity_eq.identity.resolution import Identity, group_by_name, resolve_with_usages
from verity_eq.reading.lexicons.first_names import get_name_data_version
from verity_eq.schema.constants import ALL
from verity_eq.schema.page_tables import IDENTITIES
from verity_eq.schema.run_tables import IDENTITY_LINKS
from verity_eq.schema.table import Partition
from verity_eq.transforms.identity_inputs import load_appearances, load_usages
from verity_eq.versioning import compute_digest, get_code_version
from verity_eq.warehouse.partition_writer import TableRows
from verity_eq.warehouse.writing import convert_to_arrow, insert_rows

INSERT_ROW_COUNT = 50_000

_LINK_COLUMNS = [name for name in IDENTITY_LINKS.column_names if name != "vertical"]
_LINKS_QUERY = "FROM resolved_links JOIN (SELECT domain, vertical, page_id FROM pages) USING (domain, page_id)"
_NAMES_QUERY = """
    SELECT *, name_key(name) AS key FROM (
        SELECT DISTINCT domain, unnest(people).name AS name FROM pages JOIN readings USING (domain, text_hash)
    ) WHERE key IN (SELECT unnest(?)) ORDER BY ALL
"""


@cache
def get_identity_version() -> str:
    code_version = get_code_version(
        "identity",
        "transforms/identities.py",
        "transforms/identity_inputs.py",
        "schema/cache_tables.py",
        "reading/lexicons",
        "reading/gender",
        "models/weights/surnames.txt",
    )
    package_versions = [version(name) for name in ("anyascii", "faker", "nicknames")]
    return compute_digest(code_version, get_name_data_version(), package_versions)


def build_identities(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    connection, is_baseline = context.connection, context.inputs.reading_settings.method == "post"
    appearances = load_appearances(context, batch, get_identity_version())
    names = {} if is_baseline else {domain: list_candidate_names(each) for domain, each in appearances.items()}
    usages = load_usages(context, batch, get_identity_version(), names)
    identities: list[tuple[str, Identity]] = []
    for domain, own_appearances in appearances.items():
        if corrections := _get_corrections(context).get(domain):
            for appearance in own_appearances:
                appearance.correction = corrections.get(appearance.name, NO_CORRECTION)
        people = group_by_name(own_appearances) if is_baseline else resolve_with_usages(own_appearances, usages[domain])
        identities += (
            (domain, each) for each in apply_page_rules(people, context.overrides.page_rules.get(domain, []))
        )
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE resolved_links AS SELECT * EXCLUDE (vertical) FROM identity_links LIMIT 0"
    )
    links = ((domain, *link) for domain, identity in identities for link in build_links(identity, is_baseline))
    for rows in batched(links, INSERT_ROW_COUNT, strict=False):
        insert_rows(connection, "resolved_links", convert_to_arrow(_LINK_COLUMNS, rows))
    identity_rows = (
        (domain, key, name, aliases, gender, evidence, len({each.page_id for each in group}), bool(reason), reason)
        for domain, (key, name, aliases, gender, evidence, reason, group) in identities
    )
    return {IDENTITIES: convert_to_arrow(IDENTITIES.column_names, identity_rows), IDENTITY_LINKS: _LINKS_QUERY}


def match_overrides(context: PipelineContext) -> dict[Partition, str]:
    """Return a digest of the corrections in each domain that has any."""
    corrections, page_rules = _get_corrections(context), context.overrides.page_rules
    return {
        Partition(domain, ALL): compute_digest(corrections.get(domain), page_rules.get(domain))
        for domain in {*corrections, *page_rules}
    }


def _get_corrections(context: PipelineContext) -> dict[str, dict[str, Correction]]:
    """Return `{domain: {name: correction}}` for the names in the readings."""

    def compute() -> dict[str, dict[str, Correction]]:
        corrections: dict[str, dict[str, Correction]] = defaultdict(dict)
        name_keys = context.overrides.name_keys
        for domain, name, key in context.connection.execute(_NAMES_QUERY, [name_keys]).fetchall() if name_keys else ():
            if correction := context.overrides.get_correction(domain, key):
                corrections[domain][name] = correction
        return dict(corrections)

    return context.memoize("corrections", [dict(context.states[name]) for name in ("pages", "readings")], compute)


def build_links(identity: Identity, is_baseline: bool) -> Iterator[tuple[Any, ...]]:
    """A page's appearances of one identity become one person. The published method joins only aliases."""
    groups: dict[tuple[str, int | None], list[Appearance]] = defaultdict(list)
    for each in identity.appearances:
        groups[each.page_id, each.person_id if is_baseline and not each.correction.new_name else None].append(each)
    for (page_id, _), group in groups.items():
        fullest = surest = group[0]
        if len(group) > 1:
            fullest = max(group, key=lambda each: (bool(each.correction.new_name), not each.parsed_name.is_partial))
            surest = max(group, key=lambda each: (each.gender != "unknown", each.gender_weight))
        person = (identity.person_key, fullest.correction.new_name or fullest.name)
        genders = (identity.gender, identity.gender_evidence, surest.gender, surest.gender_evidence)
        for each in group:
            yield page_id, group[0].person_id, each.person_id, len(group) > 1, *person, *genders
