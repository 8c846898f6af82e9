"""The format in which a report embeds its tables."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl


class KeyedRows(NamedTuple):
    rows: pl.DataFrame
    keys: Sequence[str] = ()  # The columns by which the script looks rows up. No value may contain "|".


def split_by_domain(table: KeyedRows) -> dict[str, dict[str, Any]]:
    """Return each domain's `keys`, `columns`, and `groups` of rows under their key values joined by "|".

    A missing domain gives an empty table.
    """
    rows, keys = table
    columns = [column for column in rows.columns if column != "domain" and column not in keys]
    by_domain: dict[str, dict[str, Any]] = defaultdict(lambda: {"keys": list(keys), "columns": columns, "groups": {}})
    key = pl.concat_str(keys, separator="|") if keys else pl.lit("")
    values = rows.with_columns(pl.selectors.float().round_sig_figs(5), pl.selectors.date().cast(pl.String))
    keyed_rows = values.with_columns(key=key).select("domain", "key", *columns)
    for (domain, group_key), group in sorted(keyed_rows.rows_by_key(["domain", "key"]).items()):
        by_domain[domain]["groups"][group_key] = group
    return by_domain


def serialize_data(data: object) -> str:
    # Escaping "<" prevents page text from closing the script element.
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
