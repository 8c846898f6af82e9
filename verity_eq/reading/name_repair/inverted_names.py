"""Joins the surname and given names of a list entry such as "Reed, Ann"."""

from collections.abc import Iterator

from verity_eq.reading.gender.given_names import load_surnames
from verity_eq.reading.lexicons.first_names import get_frequency_bucket
from verity_eq.reading.name_formats import (
    INITIALS,
)
from verity_eq.reading.name_repair.words import (
    DATELINE_WORDS,
    Bounds,
    find_name_end,
    get_word,
    is_covered,
    is_name_word,
    merge_overlaps,
)
from verity_eq.reading.ner import (
    NAME_PARTICLES,
)
from verity_eq.reading.tokenizer import Segment

SENTENCE_OPENERS = frozenset(
    "again also besides dear earlier elsewhere first hello hey hi indeed instead last later look meanwhile next no oh "
    "ok okay otherwise please plus second sadly sorry still sure thanks third thus tomorrow tonight well yeah "
    "yes".split()
)


def join_inverted_names(segments: list[Segment], bounds_by_segment: dict[int, list[Bounds]]) -> None:
    """Join "Reed, Ann" at the start of a line. It needs an upper-case surname, a tagged one, or a similar line."""
    candidates = list(_find_inverted_names(segments, bounds_by_segment))
    for index, start, comma_index, end in candidates:
        bounds, words = bounds_by_segment[index], segments[index].words
        is_tagged = is_covered(bounds, comma_index - 1), is_covered(bounds, comma_index + 1)
        if (
            (len(candidates) > 1 and (any(is_tagged) or len(candidates) > 2))
            or (words[comma_index - 1].isupper() and (is_tagged[1] or get_word(words, end) in (",", ".")))
            or (all(is_tagged) and get_frequency_bucket(words[comma_index - 1]) < 5)
        ):
            bounds[:] = merge_overlaps([*bounds, [start, end]])


def _find_inverted_names(
    segments: list[Segment], bounds_by_segment: dict[int, list[Bounds]]
) -> Iterator[tuple[int, int, int, int]]:
    """Yield `(segment_index, start, comma_index, end)`."""
    for index, segment in enumerate(segments):
        words = segment.words
        is_line_start = index == 0 or segments[index - 1].paragraph != segment.paragraph
        is_numbered = (
            not is_line_start and len(segments[index - 1].words) == 2 and segments[index - 1].words[0].isdigit()
        )
        starts = [0 if words[0][0].isalpha() else 1] if is_line_start or is_numbered else []
        if ";" in words:
            starts += [position + 1 for position, word in enumerate(words) if word in (";", ":")]
        for start in starts:
            comma_index = start
            while get_word(words, comma_index).lower() in NAME_PARTICLES and get_word(words, comma_index + 1) != ",":
                comma_index += 1
            comma_index += 3 if get_word(words, comma_index + 1) == "-" else 1
            if get_word(words, comma_index) != "," or not _is_inverted_surname(words[comma_index - 1]):
                continue
            end = find_name_end(words, comma_index + 1)
            end += bool(INITIALS.fullmatch(get_word(words, end)))
            given_names = [word for word in words[comma_index + 1 : end] if word != "-" and "." not in word]
            if (
                given_names
                and all(get_frequency_bucket(word) >= 3 for word in given_names)
                # Inside a line, "Shaw, Purdy;" is more often two surnames in a team list.
                and (
                    start < 2
                    or (get_frequency_bucket(given_names[0]) == 5 and given_names[0].lower() not in load_surnames())
                )
                and not (words[start].isupper() and given_names[0] in DATELINE_WORDS and get_word(words, end) != ",")
                and _ends_list_entry(words, end, bounds_by_segment.get(index, []), words[start].isupper())
            ):
                yield index, start, comma_index, end


def _is_inverted_surname(word: str) -> bool:
    lower_word = word.lower()
    is_adverb = lower_word.endswith(("day", "ally", "ully", "ely", "tly", "gly", "dly")) and not get_frequency_bucket(
        word
    )
    return is_name_word(word) and not is_adverb and lower_word not in SENTENCE_OPENERS


def _ends_list_entry(words: list[str], end: int, bounds: list[Bounds], is_upper_case: bool) -> bool:
    """Reject "Reed, Ann and Tom" and "Reed, Ann, Tom", which list several people, and a vocative in a sentence."""
    next_word, second_word = get_word(words, end), get_word(words, end + 1)
    if next_word == ",":
        return not is_covered(bounds, end + 1) and second_word not in ("and", "or", "I", "you", "we")
    if next_word == "(":
        return second_word not in ("AP", "CNN", "Reuters", "AFP", "UPI")
    return not next_word[0].isalnum() or (is_upper_case and next_word in ("died", "passed", "of", "aged", "née", "nee"))
