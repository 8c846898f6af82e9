"""The options of a source. The command-line options and Dagster's run config are generated from them."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, get_args

DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(frozen=True)
class SourceOptions:
    """How to load a source. Fields with `metadata` are set by the user, and the others by the calling code."""

    # Overrides the URL's host.
    domain: str | None = field(
        default=None, metadata={"metavar": "DOMAIN", "help": "the publisher of records that name none"}
    )
    # Overrides the record's section.
    vertical: str | None = field(
        default=None, metadata={"metavar": "VERTICAL", "help": "the IAB vertical of records that name none"}
    )
    columns: Mapping[str, str] = field(
        default_factory=dict,
        metadata={"flag": "--column", "metavar": "FIELD=NAME", "help": "your column for a field, such as text=story"},
    )
    date_order: DateOrder | None = field(
        default=None,
        metadata={
            "metavar": "ORDER",
            "choices": get_args(DateOrder),
            "help": "dmy, mdy or ymd, for dates such as 03/04/05",
        },
    )
    encoding: str | None = field(
        default=None, metadata={"metavar": "ENCODING", "help": "the encoding of text files, such as cp1251"}
    )
    query: str | None = field(
        default=None, metadata={"metavar": "SQL", "help": "the query that selects the pages from a DuckDB file"}
    )
    max_pages: int | None = field(
        default=None, metadata={"metavar": "N", "help": "the maximum number of pages to fetch from a site in this run"}
    )
    allow_hosts: str | None = field(
        default=None,
        metadata={"metavar": "HOSTS", "help": "other hosts that a crawl may contact, separated by commas"},
    )
    timeout_seconds: float = 20  # Connect and read timeout of HTTP requests.
    crawl_directory: Path | None = None  # Holds the crawl database. With None, a crawl keeps no state.
    forgotten_page_ids: frozenset[str] = frozenset()  # A crawl neither fetches nor stores these pages.
    needs_legacy_keys: bool = False  # Whether records get `legacy_keys`, which cost a second parse.


def get_user_option_fields() -> list[Field[Any]]:
    """Return the fields of `SourceOptions` that users set.

    Each field's metadata has `help` and `metavar`. It has `choices` if the values are enumerated, and `flag` if the
    command-line flag is not the field's name.
    """
    return [option for option in fields(SourceOptions) if "help" in option.metadata]
