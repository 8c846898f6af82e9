"""Classifies candidate spans with one hidden layer over the NER network's outputs and the rest of the page."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.reading.features import get_word_vector
from verity_eq.reading.lexicons.first_names import get_frequency_bucket
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_PRONOUN
from verity_eq.reading.lexicons.person_nouns import is_person_noun
from verity_eq.reading.name_repair.false_names import filter_names, has_person_context, precedes_pronoun
from verity_eq.reading.named_entities.candidates import Candidate, find_acronym_definitions, find_candidates
from verity_eq.reading.ner import ENTITY_THRESHOLD, TAG_COUNT, NameSpan, is_headline, remove_non_persons
from verity_eq.reading.normalization import fold_text
from verity_eq.reading.tokenizer import Segment
from verity_eq.schema.reading import EntityKind

ENTITY_WEIGHTS_PATH = WEIGHTS_DIRECTORY / "entities.npz"
KINDS: tuple[EntityKind | None, ...] = (None, "organization", "location", "person")
PAGE_WEIGHT = 0.5  # Of the mean over a name's mentions, in each mention's probabilities.
MIN_KIND_PROBABILITY, MIN_PERSON_PROBABILITY = 0.4, 0.65
MIN_OVERRULING_PROBABILITY = 0.9  # That a name which was read as a person is an organization or a location.
# Sums each entity type's begin and inside tags.
TYPE_BY_TAG = np.eye(TAG_COUNT // 2 + 1, dtype=np.float32)[(np.arange(TAG_COUNT) + 1) // 2]


class EntitySpan(NamedTuple):
    start: int  # Character offsets.
    end: int
    kind: EntityKind
    name_start: int  # Where the page spells the name out, if this is an acronym. Otherwise equal to `start`.
    name_end: int


def find_entities(
    segments: list[Segment], tagger_outputs: dict[int, np.ndarray], person_spans: list[NameSpan]
) -> tuple[list[EntitySpan], list[NameSpan]]:
    """Return the organizations and locations in document order, and the corrected `person_spans`."""
    candidates = find_candidates(segments, tagger_outputs, person_spans)
    if not candidates:
        return [], person_spans
    expansions = dict(find_acronym_definitions(segments, candidates))
    probabilities = _predict_probabilities(extract_features(segments, tagger_outputs, candidates, expansions))
    page_means, mention_counts = _average_by_name(probabilities, candidates, expansions)
    probabilities = PAGE_WEIGHT * page_means + (1 - PAGE_WEIGHT) * probabilities
    offsets = [
        (segments[index].starts[start], segments[index].get_token_end(end - 1)) for index, start, end, *_ in candidates
    ]
    entities, overruled_ids, missed_persons = [], set(), []
    for index, (candidate, row) in enumerate(zip(candidates, probabilities.tolist(), strict=True)):
        _, organization, location, person = row
        if candidate.person_span:
            if page_means[index, 1:3].sum() < MIN_OVERRULING_PROBABILITY or (
                mention_counts[index] == 1 and precedes_pronoun(segments, candidate.person_span)
            ):
                continue
            overruled_ids.add(id(candidate.person_span))
        elif person > MIN_PERSON_PROBABILITY and _may_be_missed_person(segments, tagger_outputs, candidate):
            missed_persons.append(NameSpan(*candidate[:3], person))
            continue
        elif max(organization, location) < MIN_KIND_PROBABILITY:
            continue
        kind: EntityKind = "organization" if organization > location else "location"
        entities.append(EntitySpan(*offsets[index], kind, *offsets[expansions.get(index, index)]))
    persons = [span for span in person_spans if id(span) not in overruled_ids]
    if missed_persons:
        spans = sorted(persons + missed_persons, key=lambda span: (span.segment_index, span.start))
        kept_ids = set(map(id, persons + filter_names(segments, remove_non_persons(segments, spans))))
        persons = [span for span in spans if id(span) in kept_ids]
    return entities, persons


def _may_be_missed_person(segments: list[Segment], tagger_outputs: dict[int, np.ndarray], candidate: Candidate) -> bool:
    """Exclude what the network tagged as a person, since a rule then rejected it."""
    words, output = segments[candidate.segment_index].words, tagger_outputs[candidate.segment_index]
    return (
        not is_headline(words)
        and all(
            word.istitle() and word.isalpha() and not is_person_noun(word.lower())
            for word in words[candidate.start : candidate.end]
        )
        and output[candidate.start : candidate.end, 1:3].sum(1).max() < ENTITY_THRESHOLD
    )


def _predict_probabilities(features: np.ndarray) -> np.ndarray:
    weights = load_entity_weights()
    logits = np.maximum(features @ weights["hidden"] + weights["hidden_bias"], 0) @ weights["output"]
    logits += weights["output_bias"]
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def extract_features(
    segments: list[Segment],
    tagger_outputs: dict[int, np.ndarray],
    candidates: list[Candidate],
    expansions: dict[int, int],
) -> np.ndarray:
    """Return one row per candidate. `expansions` maps the index of an acronym to that of its full name."""
    lower_words = {word for segment in segments for word in segment.words if word.islower()}
    headline_indexes = {
        index for index in {each.segment_index for each in candidates} if is_headline(segments[index].words)
    }
    outputs, last_outputs, vectors, flags = [], [], [], []
    for index, (segment_index, start, end, *_) in enumerate(candidates):
        words, output = segments[segment_index].words, tagger_outputs[segment_index]
        previous, following = words[start - 1] if start else "", words[end] if end < len(words) else ""
        first, last = words[start], words[end - 1]
        outputs.append(output[start:end].sum(0) / (end - start))
        last_outputs.append(output[end - 1, :TAG_COUNT])
        vectors.append([get_word_vector(word) for word in (first, last, previous, following)])
        flags.append(
            (
                end - start == 1,
                end - start > 2,
                start == 0,
                segment_index in headline_indexes,
                first.isupper(),
                last.islower(),
                last.lower() in lower_words,
                index in expansions,
                previous.lower() == "the",
                previous in ("in", "near", "from", "to"),
                previous == "(",
                previous.istitle(),
                following == "(",
                following.istitle(),
                following == ",",
                following in ("'s", "’s"),
                has_person_context(words, start),
                get_frequency_bucket(fold_text(first)) / 4,
                not GENDER_BY_PRONOUN.keys().isdisjoint(words[end:]),
            )
        )
    mean_outputs = np.array(outputs)
    types, last_types = mean_outputs[:, :TAG_COUNT] @ TYPE_BY_TAG, np.array(last_outputs) @ TYPE_BY_TAG
    page_types, mention_counts = _average_by_name(types, candidates, expansions)
    probabilities = np.hstack([types, last_types, page_types])
    return np.hstack(
        [
            2 * probabilities,
            np.log(probabilities + 0.003) / 3,
            np.log(mention_counts) / 2,
            flags,
            mean_outputs[:, TAG_COUNT:] / 4,
            np.reshape(vectors, (len(candidates), -1)) / 48,
        ],
        dtype=np.float32,
    )


def _average_by_name(
    rows: np.ndarray, candidates: list[Candidate], expansions: dict[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean of `rows` over the mentions of each candidate's name and acronym, and their number."""
    group_by_key: dict[str, int] = defaultdict(lambda: len(group_by_key))
    groups = np.array([group_by_key[candidates[expansions.get(index, index)].key] for index in range(len(rows))])
    sums, counts = np.zeros((len(group_by_key), rows.shape[1]), np.float32), np.bincount(groups)[groups, None]
    np.add.at(sums, groups, rows)
    return sums[groups] / counts, counts


@cache
def load_entity_weights() -> dict[str, np.ndarray]:
    return {name: array.astype(np.float32) for name, array in np.load(ENTITY_WEIGHTS_PATH).items()}
