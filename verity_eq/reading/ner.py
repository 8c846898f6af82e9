"""Person NER: per-token BiLSTM probabilities, averaged over repeated tokens in the document, then rule-based repair."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from verity_eq.reading.inference import run_network
from verity_eq.reading.lexicons.person_nouns import TITLES
from verity_eq.reading.lexicons.word_lists import load_word_list
from verity_eq.reading.normalization import fold_text
from verity_eq.reading.tokenizer import Segment

# Outside, then a begin and an inside tag for person, organization, location, facility, nationality and other.
TAG_COUNT = 13
ENTITY_THRESHOLD, HIGH_CONFIDENCE_THRESHOLD = 0.45, 0.8
NAME_PARTICLES = frozenset(
    "al el bin bint binti binte ibn abu de del della dei der den di da das dos du la las le los van von ten ter zu "
    "y 't ’t".split()
)
NON_PERSON_SUFFIXES = load_word_list("non_person_suffixes")
NON_PERSON_PREFIXES = frozenset("storm hurricane typhoon cyclone uss hms mount mt. lake fort port operation".split())
COMPANY_CONTEXTS = {
    "at": frozenset(
        "profits sales revenue earnings work works worked working job staff analyst analysts economist economists "
        "strategist banker bankers partner director executive executives employees workers intern".split()
    ),
    "in": frozenset("shares stake shareholder shareholders investors".split()),
    "of": frozenset("shares subsidiary ceo".split()),
}
VIRTUAL_ASSISTANTS = frozenset("siri alexa cortana chatgpt".split())
DETERMINERS = frozenset("a an his her their my your our its".split())
OPENING_MARKS, CLOSING_MARKS = frozenset("\"“'‘("), frozenset("\"”'’)")
STOP_WORDS = frozenset(
    "the a an but and in on at it its he his she her they their we our you i this that these those there if when while "
    "as for with after before what why how some many most so yet now then one by to of from not even however".split()
)


@dataclass(slots=True)
class NameSpan:
    segment_index: int
    start: int  # Token indexes. `end` is exclusive.
    end: int
    probability: float = 1.0  # The mean over its tokens. Spans that rules add keep the default.


def find_name_spans(segments: list[Segment]) -> list[NameSpan]:
    return decode_name_spans(segments, tag_segments(segments))


def tag_segments(segments: list[Segment]) -> dict[int, np.ndarray]:
    """Return a row per token of each segment that may hold a name: `TAG_COUNT` probabilities, then a hidden state."""
    candidate_words = {
        index: segment.words for index, segment in enumerate(segments) if _may_contain_name(segment.words)
    }
    outputs = run_network("names", list(candidate_words.values()))
    return {
        index: output[: len(candidate_words[index])] for index, output in zip(candidate_words, outputs, strict=True)
    }


def decode_name_spans(segments: list[Segment], tagger_outputs: dict[int, np.ndarray]) -> list[NameSpan]:
    probabilities_by_segment = {index: output[:, 1:3].copy() for index, output in tagger_outputs.items()}
    _pool_probabilities(segments, probabilities_by_segment)
    spans = [
        NameSpan(index, start, end, float(probabilities[start:end].sum()) / (end - start))
        for index, probabilities in probabilities_by_segment.items()
        for start, end in _merge_spans(segments[index], _decode_spans(segments[index], probabilities))
    ]
    _trim_headline_spans(segments, spans)
    return remove_non_persons(segments, spans)


def is_headline(words: list[str]) -> bool:
    """Return whether `words` are in upper case or title case, where capitalization is uninformative."""
    long_words = [word for word in words if len(word) > 3 and word.isalpha()]
    return len(long_words) > 2 and sum(word[0].islower() for word in long_words) * 6 < len(long_words)


def _may_contain_name(words: list[str]) -> bool:
    return not " ".join(word for word in words if word.lower() not in STOP_WORDS).islower()


def _pool_probabilities(segments: list[Segment], probabilities_by_segment: dict[int, np.ndarray]) -> None:
    """Shift each capitalized token's probabilities, in place, toward the mean over its occurrences in the document."""
    occurrences_by_word = defaultdict(list)
    full_name_words = set()
    for index, probabilities in probabilities_by_segment.items():
        words, totals = segments[index].words, [0.0, *probabilities.sum(axis=1).tolist(), 0.0]
        in_headline = is_headline(words)
        for token_index, word in enumerate(words):
            if word[0].isupper() and len(word) > 1:
                previous_total, total, next_total = totals[token_index : token_index + 3]
                if total > HIGH_CONFIDENCE_THRESHOLD and max(previous_total, next_total) > HIGH_CONFIDENCE_THRESHOLD:
                    full_name_words.add(fold_text(word))
                if in_headline or not _is_in_non_person_name(words, token_index, previous_total, next_total):
                    # Acronyms keep their case, so that "UN" is not pooled with "Kim Jong Un".
                    is_acronym = word.isupper() and len(word) < 5 and not in_headline
                    occurrences_by_word[word if is_acronym else fold_text(word)].append(
                        (probabilities[token_index], total)
                    )
    for word, occurrences in occurrences_by_word.items():
        is_in_full_name = word in full_name_words
        if len(occurrences) > 1 or is_in_full_name:
            mean = fmean(total for _, total in occurrences)
            for probabilities, total in occurrences:
                pooled = (total + 2 * mean) / 3 + (0.35 if is_in_full_name and total > 0.01 else 0)
                probabilities *= pooled / max(total, 1e-9)


def _is_in_non_person_name(words: list[str], token_index: int, previous_total: float, next_total: float) -> bool:
    """Detect "Clinton" in "Clinton Foundation", which is no evidence about "Clinton" alone."""
    follows = (
        token_index > 1
        and words[token_index - 1].istitle()
        and words[token_index - 1].lower().rstrip(".") not in TITLES
    )
    precedes = token_index + 1 < len(words) and words[token_index + 1].istitle()
    return (follows and previous_total < ENTITY_THRESHOLD) or (precedes and next_total < ENTITY_THRESHOLD)


def _decode_spans(segment: Segment, probabilities: np.ndarray) -> Iterator[tuple[int, int]]:
    """Yield `(start, end)` for each run of tokens above `ENTITY_THRESHOLD`, without titles and punctuation."""
    bounds: list[list[int]] = []
    for token_index in np.flatnonzero(probabilities.sum(axis=1) > ENTITY_THRESHOLD).tolist():
        begin_probability, inside_probability = probabilities[token_index]
        begins_name = begin_probability > 4 * inside_probability and not segment.is_joined_to_previous(token_index)
        if bounds and bounds[-1][1] == token_index and not (begins_name and token_index - bounds[-1][0] > 1):
            bounds[-1][1] += 1
        else:
            bounds.append([token_index, token_index + 1])
    words = segment.words
    for start, end in bounds:
        while start < end and (not words[start][0].isalpha() or words[start].lower().rstrip(".") in TITLES):
            if end - start == 1 and words[start].isalpha() and words[start].lower() in ("pope", "bishop", "lord"):
                break
            start += 1
        while end > start and not _may_end_name(words, end - 1):
            end -= 1
        if end - start > 2 and words[start].lower() in ("anti", "pro") and words[start + 1] == "-":
            start += 2
        if split_index := _find_repetition(words, start, end):
            yield from ((start, split_index), (split_index, end))
        elif any(word[0].isupper() and word.lower() not in STOP_WORDS for word in words[start:end]):
            yield start, end
        elif (
            end - start == 1
            and words[start].istitle()
            and probabilities[start].sum() > HIGH_CONFIDENCE_THRESHOLD
            and start
        ):
            yield start, end  # "He" and "An" are surnames too.


def _find_repetition(words: list[str], start: int, end: int) -> int | None:
    """Return where a name repeats because a caption was joined to the text: "Ann Lee Ann Lee", "Ann Lee Lee"."""
    split_indexes = (index for index in range(start + 2, end) if words[start:index][index - end :] == words[index:end])
    return next((index for index in split_indexes if len(words[end - 1]) > 3 or end - index > 1), None)


def _may_end_name(words: list[str], token_index: int) -> bool:
    """A name may end in a lower-case token only after a hyphen, as in "Ji-hoon"."""
    word = words[token_index]
    return word[0].isalpha() and (not word.islower() or (token_index > 0 and words[token_index - 1] == "-"))


def _merge_spans(segment: Segment, bounds: Iterator[tuple[int, int]]) -> list[tuple[int, int]]:
    """Merge spans that are separated by a hyphen, a particle or a quoted nickname."""
    words = segment.words
    merged: list[tuple[int, int]] = []
    for start, end in bounds:
        if start > 1 and words[start - 1] == "-" and segment.is_joined_to_previous(start):
            prefix = words[start - 2]
            start -= 2 * (prefix.lower() in NAME_PARTICLES or (len(prefix) == 1 and prefix.isupper()))
        suffix_index = end + (words[end : end + 1] == [","])
        if suffix_index < len(words) and words[suffix_index].rstrip(".") in ("Jr", "Sr"):
            end = suffix_index + 1
        if merged:
            previous_start, previous_end = merged[-1]
            between = words[previous_end:start]
            is_hyphenated = (
                between == ["-"]
                and segment.is_joined_to_previous(start)
                and (previous_end - previous_start == 1) != (end - start == 1)
            )
            encloses_nickname = len(between) == 3 and between[0] in OPENING_MARKS and between[2] in CLOSING_MARKS
            opens_nickname = (
                len(between) == 1 and between[0] in OPENING_MARKS and end < len(words) and words[end] in CLOSING_MARKS
            )
            closes_nickname = (
                len(between) == 1
                and between[0] in CLOSING_MARKS
                and not OPENING_MARKS.isdisjoint(words[previous_start:previous_end])
            )
            closes_nickname = closes_nickname and segment.is_joined_to_previous(previous_end)
            has_particles = between and all(word in NAME_PARTICLES and word != "y" for word in between)
            if (
                start < previous_end
                or is_hyphenated
                or has_particles
                or closes_nickname
                or (previous_end - previous_start == 1 and (encloses_nickname or opens_nickname))
            ):
                start = merged.pop()[0]
        merged.append((start, end))
    return merged


def _trim_headline_spans(segments: list[Segment], spans: list[NameSpan]) -> None:
    """Trim a headline span such as "Nora Quillan Pulls" to the words that occur in names in the body."""
    headline_indexes = {span.segment_index for span in spans if is_headline(segments[span.segment_index].words)}
    body_name_words = {
        fold_text(word)
        for span in spans
        if span.segment_index not in headline_indexes
        for word in _get_span_words(segments, span)
    }
    for span in spans:
        if span.segment_index in headline_indexes:
            words = segments[span.segment_index].words
            known_indexes = [
                token_index
                for token_index in range(span.start, span.end)
                if fold_text(words[token_index]) in body_name_words
            ]
            if len(known_indexes) > 1:
                span.start, span.end = known_indexes[0], known_indexes[-1] + 1


def remove_non_persons(segments: list[Segment], spans: list[NameSpan]) -> list[NameSpan]:
    """Remove storms, prizes, companies, products and families that are named after people."""
    kept, non_person_words = [], set(VIRTUAL_ASSISTANTS)
    last_words = {fold_text(_get_span_words(segments, span)[-1]) for span in spans}
    for span in spans:
        words = segments[span.segment_index].words
        context = [fold_text(word) for word in ["", *words, ""][span.start : span.end + 2]]
        previous_word, *name_words, _ = context
        if previous_word in NON_PERSON_PREFIXES and not is_headline(words):
            non_person_words.update(name_words)
        elif name_words[0] in NON_PERSON_PREFIXES and len(name_words) == 2 and name_words[0] != "lake":
            non_person_words.add(name_words[1])
        elif (
            len(name_words) == 1
            and previous_word == "the"
            and name_words[0].endswith("s")
            and name_words[0][:-1] in last_words
        ):
            non_person_words.add(name_words[0])  # "The Clintons".
        elif len(name_words) == 1 and previous_word in DETERMINERS and not may_start_noun(words, span.end):
            non_person_words.add(name_words[0])
        elif not _has_non_person_suffix(words, span) and not _is_company(words, span):
            kept.append((span, name_words))
    non_person_words -= {word for _, name_words in kept if len(name_words) > 1 for word in name_words}
    return [span for span, name_words in kept if len(name_words) > 1 or name_words[0] not in non_person_words]


def _has_non_person_suffix(words: list[str], span: NameSpan) -> bool:
    suffixes = words[span.end : span.end + 1] + words[span.start + 2 : span.end][-1:]
    has_suffix = any(word[0].isupper() and word.lower().rstrip(".") in NON_PERSON_SUFFIXES for word in suffixes)
    return has_suffix and not is_headline(words)


def _is_company(words: list[str], span: NameSpan) -> bool:
    """Match "analysts at Philip Morris" and "shares in Ted Baker", but not "a nurse at Ann Lee's clinic"."""
    if span.start < 2 or words[span.end : span.end + 1] in (["'s"], ["’s"], ["'"], ["’"]):
        return False
    word, preposition = (word.lower() for word in words[span.start - 2 : span.start])
    return word in COMPANY_CONTEXTS.get(preposition, ())


def may_start_noun(words: list[str], token_index: int) -> bool:
    """Return whether a noun may start at `token_index`, which makes the name a modifier: "a Trump adviser"."""
    return token_index < len(words) and (
        words[token_index] == "-" or (words[token_index].isalpha() and words[token_index] not in STOP_WORDS)
    )


def _get_span_words(segments: list[Segment], span: NameSpan) -> list[str]:
    return segments[span.segment_index].words[span.start : span.end]
