"""The vertical of each stored page: given in its record, mapped by the settings, or classified."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import batched
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from verity_eq.context import PipelineContext
from verity_eq.executors.worker import classify_pages
from verity_eq.ingestion.deduplication import ORIGINALS_SQL
from verity_eq.schema.run_tables import CLASSIFICATIONS, RECORD_HASH_SQL
from verity_eq.schema.table import UNPARTITIONED, Partition
from verity_eq.settings import Settings, VerticalMaps
from verity_eq.sources.normalize.urls import normalise_domain, normalise_url
from verity_eq.verticals.classifier import get_classifier_version
from verity_eq.verticals.taxonomy import Vertical, resolve_section, resolve_vertical
from verity_eq.warehouse.writing import convert_to_arrow, create_temporary_table, insert_rows

BATCH_PAGE_COUNT = 250

# What a record says of its vertical, without nulls. A `given_vertical` of format 1 is read as a section.
_VERTICAL_SQL = "CASE WHEN may_be_section THEN '' ELSE coalesce(given_vertical, '') END"
_SECTION_SQL = "coalesce(CASE WHEN may_be_section THEN given_vertical ELSE section END, '')"
_ASSIGN_PAGES = f"""
    CREATE OR REPLACE TEMP TABLE assigned_pages AS
    WITH path_matches AS (
        SELECT page_id, arg_max(rules, (rules.domain IS NOT NULL, length(prefix))) AS rule
        FROM intake JOIN path_rules AS rules
            ON coalesce(rules.domain = intake.domain, true) AND starts_with(lower(path) || '/', prefix)
        GROUP BY page_id
    )
    SELECT serial, domain, page_id, text_hash, {RECORD_HASH_SQL} AS record_hash,
        coalesce(given.vertical, rule.vertical, predicted.vertical) AS vertical,
        coalesce(given.iab_v1, rule.iab_v1, predicted.iab_v1) AS iab_v1,
        CASE WHEN coalesce(given.vertical, rule.vertical) IS NULL THEN confidence ELSE 1 END AS vertical_confidence
    FROM (SELECT *, {_VERTICAL_SQL} AS vertical_name, {_SECTION_SQL} AS section_name FROM intake)
    JOIN ({ORIGINALS_SQL}) USING (page_id)
    LEFT JOIN given_verticals AS given USING (domain, vertical_name, section_name)
    LEFT JOIN path_matches USING (page_id)
    LEFT JOIN (FROM classifications WHERE version = $classifier_version) AS predicted USING (text_hash)
    WHERE page_id = original_id
"""
ASSIGNED_PAGE_HASHES_SQL = """
    SELECT domain, vertical, page_id, hash(record_hash, iab_v1, vertical_confidence) AS input_hash FROM assigned_pages
"""

type MapsByDomain = Mapping[str | None, VerticalMaps]


class Assignment(NamedTuple):
    """A summary of the temporary table `assigned_pages`, which has one row per stored page that is not a copy."""

    content_hashes: dict[Partition, int]
    unclassified_counts: dict[str, int]  # By domain: the pages that still need the classifier.


def assign_verticals(context: PipelineContext) -> None:
    """Classify the pages that have no other vertical, and delete the classifications that no page needs."""
    connection = context.connection
    connection.execute(
        "DELETE FROM classifications WHERE version <> ? OR text_hash NOT IN (SELECT text_hash FROM intake)",
        [get_classifier_version()],
    )
    if resolve_verticals(context).unclassified_counts:
        query = "SELECT min(serial) FROM assigned_pages WHERE vertical IS NULL GROUP BY text_hash ORDER BY 1"
        _classify_pages(context, [serial for (serial,) in connection.execute(query).fetchall()])


def resolve_verticals(context: PipelineContext) -> Assignment:
    """Fill `assigned_pages` without running a model. `vertical` is null where the classifier has yet to decide."""
    classification_count = context.connection.execute("SELECT count(*) FROM classifications").fetchall()
    version = context.states["intake"][UNPARTITIONED].data_version, classification_count
    return context.memoize("assigned_pages", version, lambda: _fill_assigned_pages(context))


def get_content_hashes(context: PipelineContext) -> dict[Partition, int]:
    return resolve_verticals(context).content_hashes


def find_partitions_awaiting_pages(context: PipelineContext) -> set[Partition]:
    """An unclassified page may join any partition of its domain."""
    domains = resolve_verticals(context).unclassified_counts
    return {partition for partition in context.states["pages"] if partition.domain in domains}


def count_unmapped_sections(context: PipelineContext) -> Counter[str]:
    """Count this run's pages by given vertical or section, where neither gives a vertical."""
    maps = _get_maps_by_domain(context.settings)
    page_counts: Counter[str] = Counter()
    relation = "intake SEMI JOIN ingested_pages USING (page_id)"
    for domain, name, section, page_count in _count_given_verticals(context, relation):
        if not _map_given_vertical(maps, domain, name, section):
            page_counts[name or section] += page_count
    return page_counts


def _iterate_stored_texts(connection: DuckDBPyConnection, serials: Sequence[int]) -> Iterator[list[tuple[Any, ...]]]:
    """Yield batches of `(text_hash, text)` for the pages of `intake` with the sorted `serials`."""
    for batch in map(list, batched(serials, BATCH_PAGE_COUNT, strict=False)):
        yield connection.execute(
            "SELECT text_hash, text FROM intake WHERE serial BETWEEN ? AND ? AND serial IN ? ORDER BY serial",
            [batch[0], batch[-1], batch],
        ).fetchall()


def _fill_assigned_pages(context: PipelineContext) -> Assignment:
    connection, maps = context.connection, _get_maps_by_domain(context.settings)
    given_verticals = [
        (domain, name, section, vertical.name, vertical.iab_v1)
        for domain, name, section, _ in _count_given_verticals(context, "intake")
        if (vertical := _map_given_vertical(maps, domain, name, section))
    ]
    columns = dict.fromkeys(("domain", "vertical_name", "section_name", "vertical", "iab_v1"), "VARCHAR")
    create_temporary_table(connection, "given_verticals", columns, given_verticals)
    path_rules = [
        (domain, normalise_url(f"/{path.strip('/*')}").lower() + "/", vertical.name, vertical.iab_v1)
        for domain, domain_maps in maps.items()
        for path, name in domain_maps.url_paths.items()
        if (vertical := resolve_vertical(name))
    ]
    columns = dict.fromkeys(("domain", "prefix", "vertical", "iab_v1"), "VARCHAR")
    create_temporary_table(connection, "path_rules", columns, path_rules)
    connection.execute(_ASSIGN_PAGES, {"classifier_version": get_classifier_version()})
    rows = connection.execute(f"""
        SELECT domain, vertical, count(*), sum(input_hash) FROM ({ASSIGNED_PAGE_HASHES_SQL}) GROUP BY ALL
    """).fetchall()
    return Assignment(
        {Partition(domain, vertical): content_hash for domain, vertical, _, content_hash in rows if vertical},
        {domain: page_count for domain, vertical, page_count, _ in rows if not vertical},
    )


def _classify_pages(context: PipelineContext, serials: Sequence[int]) -> None:
    batches = _iterate_stored_texts(context.connection, serials)
    with context.track_progress("Classifying", "pages", len(serials)) as advance:
        for rows in context.executor.map_batches(classify_pages, batches):
            insert_rows(context.connection, CLASSIFICATIONS, convert_to_arrow(CLASSIFICATIONS.column_names, rows))
            advance(len(rows))


def _count_given_verticals(context: PipelineContext, relation: str) -> list[tuple[Any, ...]]:
    return context.connection.execute(f"""
        SELECT domain, {_VERTICAL_SQL}, {_SECTION_SQL}, count(*) FROM {relation}
        WHERE coalesce(given_vertical, section) IS NOT NULL GROUP BY ALL
    """).fetchall()


def _get_maps_by_domain(settings: Settings) -> MapsByDomain:
    return {None: settings} | {normalise_domain(domain): maps for domain, maps in settings.publishers.items()}


def _map_given_vertical(maps: MapsByDomain, domain: str, name: str, section: str) -> Vertical | None:
    return (
        _find_in_settings(maps, domain, name)
        or resolve_vertical(name)
        or resolve_section(name)
        or _find_in_settings(maps, domain, section)
        or resolve_section(section)
    )


def _find_in_settings(maps: MapsByDomain, domain: str, name: str) -> Vertical | None:
    for scope in (domain, None):
        for section, vertical in maps[scope].sections.items() if scope in maps else ():
            if name and section.casefold().split() == name.casefold().split():
                return resolve_vertical(vertical)
    return None
