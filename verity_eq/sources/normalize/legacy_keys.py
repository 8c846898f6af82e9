"""Keys by which a record finds the page that release 0.1.0 stored for it without a URL."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from verity_eq.sources.errors import RecordError
from verity_eq.sources.records import RawPage


def attach_legacy_texts(result: RawPage | RecordError, texts: Iterable[str]) -> RawPage | RecordError:
    """Return `result` with the texts from which release 0.1.0 may have computed its page id."""
    if isinstance(result, RawPage):
        return replace(result, legacy_texts=tuple(texts))
    result.legacy_texts = tuple(texts)
    return result


def get_path_text(source: str) -> str:
    """Return a substitute for the text of a file in an export, which its directory and name identify."""
    return "\0".join(("path", *PurePath(source).parts[-2:]))
