"""Runs the repair rules in order."""

from collections import defaultdict

from verity_eq.reading.name_repair.boundaries import extend_span, is_post_nominal_span, trim_span
from verity_eq.reading.name_repair.inverted_names import join_inverted_names
from verity_eq.reading.name_repair.missed_names import add_missed_names, find_aliases, find_bracketed_names
from verity_eq.reading.name_repair.words import Bounds, merge_overlaps
from verity_eq.reading.ner import (
    NameSpan,
)
from verity_eq.reading.tokenizer import Segment


def repair_name_spans(segments: list[Segment], spans: list[NameSpan]) -> list[NameSpan]:
    bounds_by_segment: dict[int, list[Bounds]] = defaultdict(list)
    for span in spans:
        segment, bounds = segments[span.segment_index], bounds_by_segment[span.segment_index]
        start, end = trim_span(segment, span.start, span.end)
        if start < end and not is_post_nominal_span(segment.words, start, end, bounds):
            bounds.append([start, end])
    for index, bounds in bounds_by_segment.items():
        bounds += find_aliases(segments[index], bounds)
        bounds += find_bracketed_names(segments[index].words, bounds)
        bounds[:] = merge_overlaps([extend_span(segments[index], start, end, bounds) for start, end in bounds])
    probabilities = {(span.segment_index, span.start, span.end): span.probability for span in spans}
    add_missed_names(segments, bounds_by_segment, probabilities)
    join_inverted_names(segments, bounds_by_segment)
    keys = [(index, start, end) for index, bounds in sorted(bounds_by_segment.items()) for start, end in bounds]
    return [NameSpan(*key, probabilities.get(key, 1.0)) for key in keys]
