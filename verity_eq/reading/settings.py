"""The settings that affect the annotation of a page."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from verity_eq.reading.extraction.attributes.word_list_files import WordList


@dataclass(frozen=True)
class ReadingSettings:
    method: Literal["default", "post"] = "default"
    # The content of a fastText file, so that workers need no shared file system.
    sentiment_model: bytes | None = None
    models_dir: Path | None = None
    # Replacements of the default word lists, also as content.
    word_lists: tuple[WordList, ...] = ()
