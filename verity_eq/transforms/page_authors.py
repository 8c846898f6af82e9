"""The table `page_authors`: the names in each byline, after the overrides, with a gender."""

from collections import defaultdict
from collections.abc import Sequence

from verity_eq.context import PipelineContext
from verity_eq.identity.overrides import Correction
from verity_eq.reading.gender.evidence import MIN_FIRST_NAME_PROBABILITY
from verity_eq.reading.gender.given_names import find_given_name
from verity_eq.reading.lexicons.first_names import get_name_data_version
from verity_eq.schema.page_tables import PAGE_AUTHORS
from verity_eq.schema.table import Partition
from verity_eq.transforms.page_tables import SQL_DIRECTORY
from verity_eq.versioning import compute_digest, get_code_version
from verity_eq.warehouse.partition_writer import TableRows
from verity_eq.warehouse.writing import create_temporary_table

_NAMES_SQL = "SELECT DISTINCT domain, vertical, unnest(authors) AS name FROM {}"


def get_authors_version() -> str:
    files = ("transforms/page_authors.py", "transforms/sql/page_authors.sql", "schema/page_tables.py")
    lexicons = ("identity/overrides.py", "reading/gender", "reading/lexicons/first_names.py")
    return compute_digest(get_code_version(*files, *lexicons), get_name_data_version())


def build_page_authors(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    corrections, rows = _find_corrections(context), []
    query = f"SELECT DISTINCT domain, name FROM ({_NAMES_SQL.format('in_batch(pages)')})"
    correction_by_name = {(key.domain, name): value for key, items in corrections.items() for name, value in items}
    for domain, byline_name in context.connection.execute(query).fetchall():
        new_name, new_gender, not_a_person = correction_by_name.get((domain, byline_name), (None, None, False))
        if not not_a_person:
            name = new_name or byline_name
            rows.append((domain, byline_name, name, *((new_gender, "override") if new_gender else _infer_gender(name))))
    columns = dict.fromkeys(("domain", "byline_name", "name", "gender", "gender_evidence"), "VARCHAR")
    create_temporary_table(context.connection, "resolved_authors", columns, rows)
    return {PAGE_AUTHORS: (SQL_DIRECTORY / "page_authors.sql").read_text(encoding="utf-8")}


def match_author_overrides(context: PipelineContext) -> dict[Partition, str]:
    """Return a digest of the corrections of authors in each partition that has any."""
    return {partition: compute_digest(items) for partition, items in _find_corrections(context).items()}


def _find_corrections(context: PipelineContext) -> dict[Partition, list[tuple[str, Correction]]]:
    def query_corrections() -> dict[Partition, list[tuple[str, Correction]]]:
        names = _NAMES_SQL.format("pages")
        query = f"SELECT *, name_key(name) AS key FROM ({names}) WHERE key IN (SELECT unnest(?)) ORDER BY ALL"
        name_keys, corrections = context.overrides.name_keys, defaultdict(list)
        rows = context.connection.execute(query, [name_keys]).fetchall() if name_keys else []
        for domain, vertical, name, key in rows:
            if correction := context.overrides.get_correction(domain, key):
                corrections[Partition(domain, vertical)].append((name, correction))
        return corrections

    return context.memoize("author_corrections", dict(context.states["pages"]), query_corrections)


def _infer_gender(name: str) -> tuple[str, str]:
    """Return the gender and its evidence."""
    first_name, female_probability = find_given_name(name.split(), allow_single_word=False)
    if max(female_probability, 1 - female_probability) < MIN_FIRST_NAME_PROBABILITY:
        return "unknown", "none"
    return "female" if female_probability > 0.5 else "male", f"first name: {first_name}"
