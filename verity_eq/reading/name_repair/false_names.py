"""Removes names that nothing on the page shows to be a person: common nouns, acronyms, outlets, titles of works."""

from collections import defaultdict

from verity_eq.reading.lexicons.first_names import get_frequency_bucket
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_PRONOUN
from verity_eq.reading.lexicons.person_nouns import is_person_noun
from verity_eq.reading.name_formats import ALIAS_CUE_ENDINGS, REPORTING_VERBS
from verity_eq.reading.name_repair.boundaries import WEEKDAYS
from verity_eq.reading.ner import (
    CLOSING_MARKS,
    NON_PERSON_SUFFIXES,
    OPENING_MARKS,
    STOP_WORDS,
    NameSpan,
    is_headline,
    may_start_noun,
)
from verity_eq.reading.normalization import fold_text
from verity_eq.reading.tokenizer import Segment

MIN_UNSUPPORTED_PROBABILITY = 0.7  # Required of a one-word name without any supporting context.
MIN_PAGE_SENTENCES = 4  # In a shorter text, a lack of supporting context is no evidence.
MAX_HEADLINE_TOKENS = 18


def filter_names(segments: list[Segment], spans: list[NameSpan]) -> list[NameSpan]:
    has_headline = (
        len(segments) > 1
        and segments[1].paragraph > 0
        and segments[0].words[-1] not in '.!?:"”'
        and len(segments[0].words) <= MAX_HEADLINE_TOKENS
    )
    supported_words: set[str] = set()
    spans_by_name = defaultdict(list)
    non_person_spans = []
    for span in spans:
        words = segments[span.segment_index].words
        name = tuple(map(fold_text, words[span.start : span.end]))
        # In title case, the network may take "Barge Sinks" for a full name.
        opens_title = has_headline and span.segment_index == span.start == 0 and is_headline(words)
        if _is_non_person_position(words, span):
            non_person_spans.append((name, span))
        elif opens_title or (len(name) == 1 and not has_person_context(words, span.start)):
            spans_by_name[name].append(span)
        else:
            supported_words.update(name)
    unsupported = [name_spans for name, name_spans in spans_by_name.items() if supported_words.isdisjoint(name)]
    body_words = {word for segment in segments[has_headline:] for word in segment.words} if unsupported else set()
    removed_ids = {
        id(span)
        for name_spans in unsupported
        if _is_common_noun(segments, name_spans, body_words, has_headline) or _is_other_entity(segments, name_spans)
        for span in name_spans
    }
    known_words = supported_words.union(*spans_by_name)
    removed_ids |= {id(span) for name, span in non_person_spans if name[-1] not in known_words}
    return [span for span in spans if id(span) not in removed_ids]


def _is_non_person_position(words: list[str], span: NameSpan) -> bool:
    """Match an outlet in '," she told Kyodo.', a ship in "the Ann Cole", a quoted title, and "Ann Cole State Park"."""
    second_previous, previous = ["", "", *words][span.start : span.start + 2]
    following_words = words[span.end : span.end + 2]
    first_word = words[span.start]
    if previous in ("told", "tells", "tell"):
        return span.probability < 0.9 and (len(first_word) < 3 or get_frequency_bucket(first_word) < 3)
    if previous == "(" and following_words[:1] == [")"] and span.end - span.start == 1:
        return second_previous.istitle()  # A party or a club: "Ann Cole (Green)".
    if previous == "the" and span.end - span.start > 1 and not may_start_noun(words, span.end):
        return following_words[:1] not in (["'s"], ["’s"])
    if previous in OPENING_MARKS - {"("} and not CLOSING_MARKS.isdisjoint(following_words[:1]):
        return (
            second_previous not in ALIAS_CUE_ENDINGS
            and second_previous not in ("called", "named")
            and not is_person_noun(second_previous)
        )
    return (
        len(following_words) == 2
        and all(word.istitle() and word.isalpha() and word.lower() not in STOP_WORDS for word in following_words)
        and following_words[1].lower() in NON_PERSON_SUFFIXES | {"park"}
        and not is_headline(words)
    )


def _is_common_noun(segments: list[Segment], spans: list[NameSpan], body_words: set[str], has_headline: bool) -> bool:
    """Match a word that only starts sentences, if `body_words` has it in lower case or only the headline has it."""
    if any(span.start > 0 for span in spans):
        return False
    word = segments[spans[0].segment_index].words[0]
    lower_word = word.lower()
    if not body_words.isdisjoint((lower_word, f"{lower_word}s", lower_word.removesuffix("s"))):
        return True
    in_headline = has_headline and spans[0].segment_index == 0
    return in_headline and spans[0].end == 1 and body_words.isdisjoint((word, word.title()))


def _is_other_entity(segments: list[Segment], spans: list[NameSpan]) -> bool:
    """Match a word whose contexts or low probability suggest a non-person, unless "he" or "she" follows it."""
    if spans[0].end - spans[0].start > 1 or len(segments) < MIN_PAGE_SENTENCES:
        return False
    if 2 * sum(_has_non_person_context(segments[span.segment_index], span.start) for span in spans) > len(spans):
        return True
    probability = max(span.probability for span in spans)
    return probability < MIN_UNSUPPORTED_PROBABILITY and not any(precedes_pronoun(segments, span) for span in spans)


def precedes_pronoun(segments: list[Segment], span: NameSpan) -> bool:
    segment, *next_segments = segments[span.segment_index : span.segment_index + 2]
    words = segment.words[span.end :] + [word for next_segment in next_segments for word in next_segment.words[:12]]
    return not GENDER_BY_PRONOUN.keys().isdisjoint(map(str.lower, words))


def has_person_context(words: list[str], index: int) -> bool:
    """Match "Mr Crane", "his son, Crane", "née Crane", "Crane said", "Crane, who", "Crane, 44" and "Crane:"."""
    second_previous, previous, _, following, second_following = ["", "", *words, "", ""][index : index + 5]
    return (
        is_person_noun((second_previous if previous == "," else previous).lower().rstrip("."))
        or previous in REPORTING_VERBS
        or (len(previous) == 1 and previous.isupper() and previous not in "AI")
        or (previous in ALIAS_CUE_ENDINGS and previous not in ("as", "by", "under", "is", "was"))
        or following in REPORTING_VERBS
        or (
            following == ","
            and (second_following in ("who", "whose") or (second_following.isdigit() and len(second_following) < 3))
        )
        or (following == ":" and index == 0)
    )


def _has_non_person_context(segment: Segment, index: int) -> bool:
    """Match "the Swede won", "RNA", "Dow Jones", "Hapag Lloyd" and "in Bolton"."""
    words = segment.words
    previous, word, following = ["", *words, ""][index : index + 3]
    if is_headline(words):
        return False
    is_modifier = following in ("-", "'s", "’s") or (
        following.isalpha()
        and following not in STOP_WORDS
        and not following.endswith("ed")
        and following not in ("is", "was", "has", "had")
    )
    return (
        (previous.lower() == "the" and not is_modifier)
        or (len(word) < 7 and sum(map(str.isupper, word)) > 2)
        or word.endswith(".")
        or (index > 1 and previous.istitle() and previous.isalpha() and previous.lower() not in STOP_WORDS)
        or (
            following.istitle()
            and following.isalpha()
            and len(following) > 1
            and not is_person_noun(following.lower())
            and following not in WEEKDAYS
        )
        or (previous == "in" and not is_modifier)
    )
