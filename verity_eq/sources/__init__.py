"""Sources of pages. Every source yields the same record types.

`verity-eq --help` imports this package, so third-party libraries are imported on first use.
"""

from verity_eq.sources.formats.tables import load_table_rows
from verity_eq.sources.loader import has_known_suffix, is_site_address, load_draft_text, load_source
from verity_eq.sources.normalize.credentials import remove_credentials
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import PageRecord, SkippedRecord

__all__ = [
    "PageRecord",
    "SkippedRecord",
    "SourceOptions",
    "has_known_suffix",
    "is_site_address",
    "load_draft_text",
    "load_source",
    "load_table_rows",
    "remove_credentials",
]
