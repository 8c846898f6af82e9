"""The builder of `page_flags`."""

from collections.abc import Sequence

from verity_eq.context import PipelineContext
from verity_eq.flags.rules import FLAGS_SQL
from verity_eq.schema.flag_tables import PAGE_FLAGS
from verity_eq.schema.table import Partition
from verity_eq.transforms.page_tables import SQL_DIRECTORY, get_transform_version
from verity_eq.versioning import compute_digest, get_code_version
from verity_eq.warehouse.partition_writer import TableRows


def get_flags_version() -> str:
    code_version = get_code_version("transforms/page_flags.py", "flags/rules.sql", "schema/flag_tables.py")
    return compute_digest(get_transform_version(), code_version)


def build_page_flags(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    context.connection.execute((SQL_DIRECTORY / "batch_views.sql").read_text(encoding="utf-8"))
    return {PAGE_FLAGS: FLAGS_SQL}
