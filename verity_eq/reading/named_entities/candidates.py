"""Spans that may name an organization or a location, from the tags of the NER network."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from verity_eq.reading.name_repair.false_names import has_person_context
from verity_eq.reading.ner import STOP_WORDS, TAG_COUNT, NameSpan
from verity_eq.reading.normalization import fold_text
from verity_eq.reading.tokenizer import Segment

# The minimum probability of an entity tag. It is low for capitalized words, because the classifier rejects spans.
MIN_CAPITALIZED_PROBABILITY, MIN_PROBABILITY = 0.15, 0.5
MIN_CERTAIN_PROBABILITY = 0.95
URL_PART = re.compile(r"://|www\.|\.html?\b|/\S+[-/]\S+[-/]")
SEPARATORS = frozenset('()[]:;/|"“”–—')


class Candidate(NamedTuple):
    segment_index: int
    start: int  # Token indexes. `end` is exclusive.
    end: int
    key: str  # Equal for the mentions of one name.
    person_span: NameSpan | None = None  # Set if the span is a person's name unless the classifier overrules that.


def find_candidates(
    segments: list[Segment], tagger_outputs: dict[int, np.ndarray], person_spans: list[NameSpan]
) -> list[Candidate]:
    """Return candidates in document order. They include the doubtful `person_spans`, and overlap no other."""
    covered_tokens: dict[int, set[int]] = defaultdict(set)
    for span in person_spans:
        covered_tokens[span.segment_index].update(range(span.start, span.end))
    candidates = list(_find_doubtful_persons(segments, person_spans))
    for index, output in tagger_outputs.items():
        words = segments[index].words
        for start, end in _find_runs(segments[index], output, covered_tokens[index]):
            while start < end and not _may_start_name(words[start]):
                start += 1
            while start < end and not _may_end_name(words, end - 1):
                end -= 1
            is_capitalized = any(len(word) > 1 and word != word.lower() for word in words[start:end])
            if is_capitalized and not _is_in_url(segments[index], start, end):
                candidates.append(Candidate(index, start, end, get_name_key(words[start:end])))
    for candidate in candidates:
        covered_tokens[candidate.segment_index].update(range(candidate.start, candidate.end))
    candidates += _find_repetitions(segments, tagger_outputs, candidates, covered_tokens)
    return sorted(candidates, key=lambda candidate: candidate[:2])


def _find_repetitions(
    segments: list[Segment],
    segment_indexes: Iterable[int],
    candidates: list[Candidate],
    covered_tokens: dict[int, set[int]],
) -> list[Candidate]:
    """Return the other occurrences of the one-word `candidates`, which the network may have missed."""
    key_by_word = {
        segments[index].words[start]: key
        for index, start, end, key, person_span in candidates
        if end - start == 1 and not person_span
    }
    return [
        Candidate(index, start, start + 1, key_by_word[word])
        for index in segment_indexes
        for start, word in enumerate(segments[index].words)
        if word in key_by_word
        and start not in covered_tokens[index]
        and not _is_in_url(segments[index], start, start + 1)
    ]


def _find_doubtful_persons(segments: list[Segment], spans: list[NameSpan]) -> Iterator[Candidate]:
    """Yield the names that share no word with a certain full name, or with a name in a context of persons."""
    names = [segments[span.segment_index].words[span.start : span.end] for span in spans]
    supported_words = {
        fold_text(word)
        for span, name in zip(spans, names, strict=True)
        if (len(name) > 1 and span.probability > MIN_CERTAIN_PROBABILITY)
        or has_person_context(segments[span.segment_index].words, span.start)
        or has_person_context(segments[span.segment_index].words, span.end - 1)
        for word in name
    }
    for span, name in zip(spans, names, strict=True):
        if supported_words.isdisjoint(map(fold_text, name)):
            yield Candidate(span.segment_index, span.start, span.end, get_name_key(name), span)


def get_name_key(words: list[str]) -> str:
    return " ".join(fold_text(word).replace(".", "") for word in words)


def _find_runs(segment: Segment, output: np.ndarray, excluded_tokens: set[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for index in np.flatnonzero(output[:, 0] < 1 - MIN_CAPITALIZED_PROBABILITY).tolist():
        word, tags = segment.words[index], output[index, :TAG_COUNT].tolist()
        if index in excluded_tokens or word in SEPARATORS or (not word[0].isupper() and 1 - tags[0] < MIN_PROBABILITY):
            continue
        if runs and runs[-1][1] == index and sum(tags[1::2]) < 2 * sum(tags[2::2]):
            runs[-1][1] += 1
        else:
            runs.append([index, index + 1])
    return runs


def _is_in_url(segment: Segment, start: int, end: int) -> bool:
    while segment.is_joined_to_previous(start):
        start -= 1
    while end < len(segment.words) and segment.is_joined_to_previous(end):
        end += 1
    return URL_PART.search("".join(segment.words[start:end])) is not None


def _may_start_name(word: str) -> bool:
    return word[0].isalnum() and (word.isupper() or word.lower() not in STOP_WORDS)


def _may_end_name(words: list[str], index: int) -> bool:
    word = words[index]
    return word[0].isalnum() and word not in STOP_WORDS


def find_acronym_definitions(segments: list[Segment], candidates: list[Candidate]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of an acronym and of the candidate that it abbreviates, if the page has exactly one."""
    indexes_by_initials: dict[str, dict[str, int]] = defaultdict(dict)
    for index, (segment_index, start, end, key, _) in enumerate(candidates):
        words = [word for word in segments[segment_index].words[start:end] if word[0].isalpha()]
        if len(words) > 1:
            for initials in ([word[0] for word in words if word[0].isupper()], [word[0] for word in words]):
                indexes_by_initials["".join(initials).lower()].setdefault(key, index)
    for index, (segment_index, start, end, key, _) in enumerate(candidates):
        words = segments[segment_index].words
        if end - start == 1 and index and _is_bracketed_acronym(words, start):
            previous = candidates[index - 1]
            if (previous.segment_index, previous.end) == (segment_index, start - 1) and previous.key[0] == key[0]:
                indexes_by_initials[key] = {previous.key: index - 1}
    for index, (segment_index, start, end, key, _) in enumerate(candidates):
        expansions = indexes_by_initials.get(key, {})
        word = segments[segment_index].words[start]
        if end - start == 1 and len(expansions) == 1 and (len(key) > 3 or word.isupper()):
            yield index, next(iter(expansions.values()))


def _is_bracketed_acronym(words: list[str], index: int) -> bool:
    return words[index - 1 : index] == ["("] and words[index + 1 : index + 2] == [")"]
