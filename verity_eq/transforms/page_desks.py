"""The table `page_desks`: each page's section, grouped as the settings say."""

from collections.abc import Sequence

from verity_eq.context import PipelineContext
from verity_eq.schema.presence_tables import NO_DESK, PAGE_DESKS
from verity_eq.schema.run_tables import IS_ANNOTATED_SQL
from verity_eq.schema.table import Partition
from verity_eq.settings import normalize_section
from verity_eq.warehouse.partition_writer import TableRows
from verity_eq.warehouse.writing import create_temporary_table

_PAGES_SQL = f"""
    SELECT domain, page_id, coalesce(section, '') AS section FROM pages
    WHERE domain IN (SELECT domain FROM current_batch) AND {IS_ANNOTATED_SQL}
"""


def build_page_desks(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    """A section that the settings do not list is its own desk, under its most frequent spelling."""
    desks_by_domain = {
        partition.domain: context.settings.map_sections_to_desks(partition.domain) for partition in batch
    }
    query = f"SELECT domain, section FROM ({_PAGES_SQL}) GROUP BY ALL ORDER BY count(*) DESC, section"
    rows = []
    for domain, section in context.connection.execute(query).fetchall():
        desk = desks_by_domain[domain].setdefault(normalize_section(section), " ".join(section.split()) or NO_DESK)
        rows.append((domain, section, desk))
    columns = dict.fromkeys(("domain", "section", "desk"), "VARCHAR")
    create_temporary_table(context.connection, "section_desks", columns, rows)
    return {PAGE_DESKS: f"SELECT domain, page_id, desk FROM ({_PAGES_SQL}) JOIN section_desks USING (domain, section)"}
