"""The registry of every declared table."""

from verity_eq.schema import (
    analysis_tables,
    cache_tables,
    descriptor_tables,
    flag_tables,
    page_tables,
    presence_tables,
    run_tables,
)
from verity_eq.schema.table import Table

TABLES = {
    table.name: table
    for module in (
        page_tables,
        flag_tables,
        analysis_tables,
        descriptor_tables,
        presence_tables,
        run_tables,
        cache_tables,
    )
    for table in vars(module).values()
    if isinstance(table, Table)
}
