"""The inputs of entity resolution. They are extracted from a page's text once, and then loaded from their caches."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache
from typing import Any

from duckdb import DuckDBPyConnection

from verity_eq.context import PipelineContext
from verity_eq.identity.appearances import Appearance, PageMention, PagePerson, extract_appearances
from verity_eq.identity.names import ParsedName
from verity_eq.identity.non_persons import Usage, measure_usage
from verity_eq.schema.cache_tables import APPEARANCES, CANDIDATE_NAMES, NAME_USAGES
from verity_eq.schema.page_tables import IDENTITIES
from verity_eq.schema.table import Partition
from verity_eq.transforms.page_caches import get_cache_name, update_page_cache
from verity_eq.warehouse.page_state import invalidate_pages
from verity_eq.warehouse.partition_writer import TableRows, get_batch_filter, replace_rows
from verity_eq.warehouse.writing import convert_to_arrow, create_temporary_table

FETCH_ROW_COUNT = 500
MAX_SEARCHED_NAMES = 2000  # With more new names, measuring every page again is about as fast as a search for them.

_BATCH_FILTER = get_batch_filter(per_domain=True)
# Lists of tuples convert to Python much faster than lists of structs.
_READINGS_QUERY = """
    SELECT domain, vertical, page_id, published, text,
        [row(p.person_id, p.name, p.gender, p.gender_evidence) FOR p IN people],
        [row(m.person_id, m.start_char, m.end_char, m.kind) FOR m IN mentions IF m.kind <> 'nominal']
    FROM in_batch(pages) JOIN readings USING (domain, text_hash) WHERE len(people) > 0
"""
_USAGES_QUERY = f"""
    SELECT domain, name, sum(occurrence_count), sum(cue_count), sum(cue_page_count), sum(article_count),
        bool_or(is_defined)
    FROM name_usages WHERE {_BATCH_FILTER} GROUP BY ALL HAVING sum(cue_count + article_count) > 0
"""
_CHANGED_NAMES_QUERY = f"""
    SELECT domain, name FROM (FROM candidate_names WHERE {_BATCH_FILTER} UNION ALL FROM new_candidate_names)
    GROUP BY ALL HAVING count(*) = 1
"""


def load_appearances(context: PipelineContext, batch: Sequence[Partition], version: str) -> dict[str, list[Appearance]]:
    """Return the appearances of each domain, without corrections. `version` is that of the code that extracts them."""
    connection = context.connection

    def build_rows() -> TableRows:
        rows = [
            (domain, vertical, *_encode_appearance(appearance))
            for domain, vertical, page_id, published, text, people, mentions in _iterate_rows(
                connection, _READINGS_QUERY
            )
            for appearance in extract_appearances(
                page_id, published, text, map(PagePerson._make, people), map(PageMention._make, mentions)
            )
        ]
        return {APPEARANCES: convert_to_arrow(APPEARANCES.column_names, rows)}

    update_page_cache(context, batch, IDENTITIES, APPEARANCES, ("pages", "readings"), version, build_rows)
    decode_list, decode_name = cache(_decode_list), cache(_decode_name)
    decoders: dict[str, Any] = dict.fromkeys(("page_id", "name", "gender", "gender_evidence"), sys.intern)
    decoders |= dict.fromkeys(("titles", "full_name_titles", "short_names"), decode_list) | {"parsed_name": decode_name}
    appearances: dict[str, list[Appearance]] = defaultdict(list)
    query = f"SELECT * EXCLUDE (vertical) FROM appearances WHERE {_BATCH_FILTER} ORDER BY page_id, person_id"
    for rows in connection.sql(query).to_arrow_reader(50_000):
        domains, *columns = (
            map(decoders[name], values) if name in decoders else values for name, values in rows.to_pydict().items()
        )
        for domain, appearance in zip(domains, map(Appearance, *columns, strict=True), strict=True):
            appearances[domain].append(appearance)
    return appearances


def load_usages(
    context: PipelineContext, batch: Sequence[Partition], version: str, names_by_domain: Mapping[str, Set[str]]
) -> dict[str, dict[str, Usage]]:
    """Return, by domain, the usage of those of its names in `names_by_domain` that have any cue."""
    connection = context.connection

    def build_rows() -> TableRows:
        pages = _iterate_rows(connection, "SELECT domain, vertical, page_id, text FROM in_batch(pages)")
        rows = [
            (domain, vertical, page_id, name, *usage.list_values())
            for domain, vertical, page_id, text in pages
            for name, usage in measure_usage(names_by_domain.get(domain, ()), [text]).items()
        ]
        return {NAME_USAGES: convert_to_arrow(NAME_USAGES.column_names, rows)}

    _replace_candidate_names(connection, names_by_domain)
    update_page_cache(context, batch, IDENTITIES, NAME_USAGES, ("pages",), version, build_rows)
    usages: dict[str, dict[str, Usage]] = defaultdict(dict)
    for domain, name, *values in connection.execute(_USAGES_QUERY).fetchall():
        usages[domain][name] = Usage(*values)
    return usages


def _replace_candidate_names(connection: DuckDBPyConnection, names_by_domain: Mapping[str, Set[str]]) -> None:
    """Invalidate the usages of each page whose text has a name that was added or removed."""
    rows = [(domain, name) for domain, names in names_by_domain.items() for name in names]
    create_temporary_table(connection, "new_candidate_names", {"domain": "VARCHAR", "name": "VARCHAR"}, rows)
    connection.execute(f"CREATE OR REPLACE TEMP TABLE changed_names AS {_CHANGED_NAMES_QUERY}")
    names = connection.execute("SELECT DISTINCT name FROM changed_names LIMIT ?", [MAX_SEARCHED_NAMES + 1]).fetchall()
    if not names:
        return
    condition, parameters = "domain IN (SELECT domain FROM changed_names)", []
    if len(names) <= MAX_SEARCHED_NAMES:
        condition = f"page_id IN (SELECT page_id FROM pages WHERE {condition} AND regexp_matches(text, ?))"
        parameters = [f"(?:{'|'.join(re.escape(name) for (name,) in names)})(?:[^a-z]|$)"]
    invalidate_pages(connection, get_cache_name(IDENTITIES, NAME_USAGES), condition, parameters)
    replace_rows(connection, {CANDIDATE_NAMES: "FROM new_candidate_names"}, per_domain=True)


def _iterate_rows(connection: DuckDBPyConnection, query: str) -> Iterator[Any]:
    """`connection` must run no other query until the iterator is exhausted."""
    connection.execute(query)
    while rows := connection.fetchmany(FETCH_ROW_COUNT):
        yield from rows


def _encode_appearance(each: Appearance) -> tuple[object, ...]:
    parsed_name = "\t".join((*each.parsed_name.words, each.parsed_name.suffix))
    genders = each.gender, each.gender_evidence, each.gender_weight
    lists = map("\t".join, (each.titles, each.full_name_titles, each.short_names))
    return each.page_id, each.person_id, each.day, each.name, parsed_name, *genders, *lists, each.has_transition_cue


def _decode_list(text: str) -> tuple[str, ...]:
    return tuple(text.split("\t")) if text else ()


def _decode_name(text: str) -> ParsedName:
    *words, suffix = text.split("\t")
    return ParsedName(tuple(words), suffix)
