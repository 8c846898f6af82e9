from pathlib import Path

import duckdb

from verity_eq.schema.catalog import TABLES
from verity_eq.warehouse.reference import render_reference_page

PUBLIC = [table for table in TABLES.values() if table.public]


def test_the_published_tables_have_their_declared_columns_and_comments(populated_home):
    columns = "SELECT column_name, data_type, comment FROM duckdb_columns() WHERE table_name = ? ORDER BY column_index"
    with duckdb.connect(populated_home.snapshot, read_only=True) as connection:
        descriptions = connection.sql("""
            SELECT table_name, comment FROM duckdb_tables() WHERE schema_name = 'main'
            UNION ALL SELECT view_name, comment FROM duckdb_views() WHERE NOT internal
        """).fetchall()
        assert dict(descriptions) == {table.name: table.description for table in PUBLIC}
        for table in PUBLIC:
            assert connection.execute(columns, [table.name]).fetchall() == list(table.columns)


def test_every_table_can_be_read_through_attach(populated_home):
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{populated_home.snapshot}' AS eq (READ_ONLY)")
        counts = {table.name: len(connection.sql(f"FROM eq.{table.name}")) for table in PUBLIC}
    assert counts["pages"] == 4
    assert counts["scores"] and counts["top_adjectives"] and counts["embeddings"]


def test_the_table_reference_is_that_of_the_schema():
    page = Path(__file__).parents[2] / "docs/tables.md"
    assert page.read_text(encoding="utf-8") == render_reference_page(), (
        "python -m verity_eq.warehouse.reference > docs/tables.md"
    )
