"""The page docs/tables.md. `python -m verity_eq.warehouse.reference` prints it."""

from verity_eq.schema.catalog import TABLES
from verity_eq.schema.run_tables import FORMAT
from verity_eq.schema.table import PRIVATE_SCHEMA, Table
from verity_eq.warehouse.connection import FORMAT_VERSION

_INTRODUCTION = f"""\
# Tables

<!-- Made by `python -m verity_eq.warehouse.reference > docs/tables.md`. -->

A home's `verity.duckdb` holds these tables in the schema `main`. [queries.md](queries.md) has examples.

## Opening the file

```python
import duckdb

connection = duckdb.connect("verity-home/verity.duckdb", read_only=True)
```

From a database of your own:

```sql
ATTACH 'verity-home/verity.duckdb' AS eq (READ_ONLY);
FROM eq.scores;
```

The file is a snapshot. A run works on another file, and replaces this one by a rename at its end. You can keep it
open meanwhile; open it again to see the new rows. It is written in the storage format of DuckDB 1.0.

Tables, views and macros that you save in it under other names are carried into each new snapshot. Changes to the
tables below are not. A file that is open for writing is never replaced: the run keeps its work, names the program that
holds the file and exits with status 1. Close that connection, and the next run publishes. `duckdb.connect` opens for
writing unless you pass `read_only=True`. Readers never block a run.

A damaged file is renamed to `verity-damaged-*.duckdb`, and a new one is built from the working warehouse.

## Format version

This is format {FORMAT_VERSION}, as `{FORMAT.qualified_name}` records. The next run migrates a home with an older
format. A file with a newer format is refused and left untouched.
The rest of the schema `{PRIVATE_SCHEMA}` is the pipeline's own, and may change.

## Terms

A **cell** is a domain, a vertical and a sentiment; the last two may each be `all`. Offsets count code points in
`pages.text` from 0, end exclusive, so a span is `text[start_char + 1 : end_char]` in SQL.
"""


def render_reference_page() -> str:
    return "\n".join([_INTRODUCTION, *(_render_section(table) for table in TABLES.values() if table.public)])


def _render_section(table: Table) -> str:
    key = f" Key: {', '.join(f'`{name}`' for name in table.key)}." if table.key else ""
    rows = "".join(f"| `{name}` | {kind} | {meaning} |\n" for name, kind, meaning in table.columns)
    return f"## {table.name}\n\n{table.description}{key}\n\n| Column | Type | Meaning |\n|---|---|---|\n{rows}"


if __name__ == "__main__":
    print(render_reference_page(), end="")
