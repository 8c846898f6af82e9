"""Removes the invisible characters that typesetting leaves inside words, and maps offsets back to the original text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any

from verity_eq.schema.reading import Reading

# Soft hyphens, joiners and direction marks. A zero-width space separates tokens, unless a word continues after it.
INVISIBLE_CHARACTER = re.compile(r"[\xad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]+")
ZERO_WIDTH_SEPARATORS = frozenset("\u200b\u2060\ufeff")
UNICODE_HYPHEN = re.compile("[\u2010\u2011]")


class VisibleText:
    def __init__(self, original_text: str) -> None:
        self._removal_offsets: list[int] = []  # One offset into `self.text` per removed character.
        self.text = UNICODE_HYPHEN.sub("-", INVISIBLE_CHARACTER.sub(self._remove_match, original_text))

    def _remove_match(self, match: re.Match[str]) -> str:
        before, after = (
            match.string[max(match.start() - 1, 0) : match.start()],
            match.string[match.end() : match.end() + 1],
        )
        is_inside_word = before.isalpha() and after.isalpha() and (after.islower() or before.isupper())
        if not is_inside_word and not ZERO_WIDTH_SEPARATORS.isdisjoint(match[0]):
            return " " * len(match[0])
        self._removal_offsets += [match.start() - len(self._removal_offsets)] * len(match[0])
        return ""

    def restore_offsets(self, reading: Reading) -> Reading:
        """Convert the offsets in `reading` from `self.text` to the original text, in place."""
        tables: Iterable[list[Any]] = reading if self._removal_offsets else ()
        for rows in tables:
            for index, row in enumerate(rows):
                if hasattr(row, "start_char"):
                    rows[index] = row._replace(
                        start_char=row.start_char + bisect_right(self._removal_offsets, row.start_char),
                        end_char=row.end_char + bisect_left(self._removal_offsets, row.end_char),
                    )
        return reading
