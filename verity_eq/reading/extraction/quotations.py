"""Finds the spans of a page that are enclosed in quotation marks."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from verity_eq.reading.tokenizer import Segment

QUOTATION_MARK = re.compile(
    r"""``|''|["“”„«»]|(?<![\w.,!?])['‘`](?=\w)(?!\d\d|(?:s|t|em|n|til|cause)\b)|(?<=\S)['’](?!\w)|(?<=\w)‘(?!\w)"""
)
SINGLE_MARKS = frozenset("'‘’`")
# A reporting clause after a comma, where a closing mark is missing: ", said Ann Lee" or ", coach Ann Lee said."
_SPEAKER = r"(?:[a-z][\w-]* ){0,3}(?:[A-Z][\w.'’-]* ){0,4}[A-Z][\w'’-]+"
REPORTING_CLAUSE = re.compile(
    rf"[,?!](?= (?:(?:said|says|added|adds|explained|explains|wrote) {_SPEAKER}(?:[,.]| of | at | who )"
    rf"|(?!(?:and|but|as|so|or|which|what|like|because|when|if) )(?:{_SPEAKER}|s?he) "
    r"(?:(?:said|says|added|adds|explained|explains|wrote)(?:\.|, adding| (?:after|on|in|at|during|yesterday|\w+day)\b)"
    r"|told (?:reporters|the [A-Z]|[A-Z]))))"
)
SENTENCE_END = re.compile(r"(?<=[a-z]{3})[.!?] +(?=[A-Z])")
MAX_REPAIRED_QUOTATION_LENGTH = 600  # Characters from an opening mark to the reporting clause that closes it.
MAX_NESTED_MARKS = 40  # Bounds the search for a closing mark, which keeps run time linear.


class Quotation(NamedTuple):
    start: int  # Includes the quotation marks.
    end: int
    paragraph: int
    is_unclosed: bool  # Has no closing mark, so it may continue in the next paragraph.


class QuotationIndex:
    def __init__(self, text: str, segments: list[Segment]) -> None:
        self.spans: list[Quotation] = []
        groups = [list(group) for _, group in groupby(segments, key=lambda segment: segment.paragraph)]
        bounds = [(group[0].start, group[-1].end) for group in groups]
        for index, (start, end) in enumerate(bounds):
            next_paragraph_character = text[bounds[index + 1][0]] if index + 1 < len(bounds) else ""
            self.spans += _find_quotations(text, start, end, groups[index][0].paragraph, next_paragraph_character)
        self._ends = [quotation.end for quotation in self.spans]

    def add_spans(self, spans: Iterable[Quotation]) -> None:
        """Add speech that has no quotation marks. Each of `spans` replaces the quotations that it overlaps."""
        for span in spans:
            first = bisect_right(self._ends, span.start)
            last = first + len(self.find_overlapping(span.start, span.end))
            self.spans[first:last], self._ends[first:last] = [span], [span.end]

    def find_at(self, offset: int) -> Quotation | None:
        return next(iter(self.find_overlapping(offset, offset + 1)), None)

    def find_overlapping(self, start: int, end: int) -> list[Quotation]:
        first = last = bisect_right(self._ends, start)
        while last < len(self.spans) and self.spans[last].start < end:
            last += 1
        return self.spans[first:last]


def find_nested_quotations(text: str, start: int, end: int) -> list[Quotation]:
    """Return the quotations inside the quotation or transcript turn `text[start:end]`."""
    opening_mark = QUOTATION_MARK.match(text, start)
    if opening_mark and not _is_opening_mark(text, opening_mark, start):
        opening_mark = None
    inner_start = opening_mark.end() if opening_mark else start
    return [
        quotation
        for quotation in _find_quotations(text, inner_start, end, 0, "'")
        if QUOTATION_MARK.match(text, quotation.start)
    ]


def _find_quotations(text: str, start: int, end: int, paragraph: int, next_paragraph_character: str) -> list[Quotation]:
    quotations: list[Quotation] = []
    marks = list(QUOTATION_MARK.finditer(text, start, end))
    index = 0
    while index < len(marks):
        mark = marks[index]
        index += 1
        if not _is_opening_mark(text, mark, start):
            if mark[0] not in SINGLE_MARKS and (bounds := _find_unopened_bounds(text, mark, start, quotations)):
                quotations.append(Quotation(*bounds, paragraph, False))
            continue
        closing_index = _find_closing_index(text, marks, index - 1, start, end)
        span_end = end if closing_index is None else marks[closing_index].end()
        # The closing mark is missing if there is none, or if it belongs to a later quotation.
        reopening_offset = next(
            (
                other.start()
                for other in marks[index : closing_index or index + MAX_NESTED_MARKS]
                if _is_reopening_mark(text, mark, other)
            ),
            None,
        )
        may_lack_mark = (closing_index is None or reopening_offset is not None) and (
            mark[0] not in SINGLE_MARKS or text[mark.end() : mark.end() + 1].isupper()
        )
        search_end = min(reopening_offset or end, mark.end() + MAX_REPAIRED_QUOTATION_LENGTH)
        if may_lack_mark and (clause := REPORTING_CLAUSE.search(text, mark.end(), search_end)):
            quotations.append(Quotation(mark.start(), clause.end(), paragraph, False))
            index = bisect_right(marks, clause.start(), key=lambda other: other.start())
        elif closing_index is not None:
            quotations.append(Quotation(mark.start(), span_end, paragraph, False))
            index = closing_index + 1
        elif mark[0] not in SINGLE_MARKS or next_paragraph_character in SINGLE_MARKS:
            quotations.append(Quotation(mark.start(), end, paragraph, True))
            break
    return quotations


def _find_closing_index(text: str, marks: list[re.Match[str]], opening_index: int, start: int, end: int) -> int | None:
    is_single = marks[opening_index][0] in SINGLE_MARKS
    for index in range(opening_index + 1, min(len(marks), opening_index + MAX_NESTED_MARKS)):
        mark = marks[index]
        if (mark[0] in SINGLE_MARKS) == is_single:
            is_opening = _is_opening_mark(text, mark, start)
            if (
                not (is_opening or _is_possessive(text, mark, end))
                if is_single
                else (not is_opening or text[mark.start() - 1] != " ")
            ):
                return index
    return None


def _is_reopening_mark(text: str, opening_mark: re.Match[str], mark: re.Match[str]) -> bool:
    return mark[0] == opening_mark[0] and text[mark.start() - 1] == " "


def _find_unopened_bounds(
    text: str, closing_mark: re.Match[str], start: int, previous_quotations: list[Quotation]
) -> tuple[int, int] | None:
    """Return the span that ends at `closing_mark`, whose opening mark is missing or in an earlier paragraph."""
    mark_offset = closing_mark.start()
    if text[mark_offset - 1] not in ".,!?":
        return None
    search_start = previous_quotations[-1].end if previous_quotations else start
    sentence_start = max(
        [search_start, *(match.end() for match in SENTENCE_END.finditer(text, search_start, mark_offset))]
    )
    if clause := REPORTING_CLAUSE.search(text, sentence_start, mark_offset):  # The mark is misplaced after the clause.
        return sentence_start, clause.end()
    if not previous_quotations:
        return start, closing_mark.end()
    return (
        (sentence_start, closing_mark.end()) if sentence_start > search_start and text[mark_offset - 1] == "," else None
    )


def _is_opening_mark(text: str, mark: re.Match[str], start: int) -> bool:
    if mark[0] in "«»":  # Either may open: «French» or »German«.
        return text[mark.end() : mark.end() + 1].isalnum() or (
            mark[0] == "«"
            and "»" in text[mark.end() : mark.end() + MAX_REPAIRED_QUOTATION_LENGTH]
            and text[max(mark.start() - 1, 0)] not in ".,!?"
        )
    if mark[0] in ("“", "„", "‘", "`", "``"):
        return mark[0] != "‘" or text[mark.end() : mark.end() + 1].isalnum()
    if mark[0] in ("”", "’"):
        return False
    next_character = text[mark.end() : mark.end() + 1]
    return mark.start() == start or (
        bool(next_character.strip()) and (text[mark.start() - 1] in " \xa0\n([—–-:" or next_character.isalnum())
    )


def _is_possessive(text: str, mark: re.Match[str], end: int) -> bool:
    """Match the apostrophe in 'the players' coach left,' where a later mark closes the quotation."""
    return text[mark.start() - 1] in "sn" and bool(
        re.match(r"[^'‘’]*(?:\w['’]\w[^'‘’]*)*[.,!?]['’]", text[mark.end() : end])
    )


def starts_line(text: str, offset: int) -> bool:
    while offset and text[offset - 1] in " \t\xa0":
        offset -= 1
    return offset == 0 or text[offset - 1] == "\n"
