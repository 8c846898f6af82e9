"""Finds names that the NER network missed: aliases, speakers and further occurrences of known names."""

from verity_eq.reading.lexicons.first_names import get_frequency_bucket
from verity_eq.reading.lexicons.person_nouns import is_person_noun
from verity_eq.reading.name_formats import (
    ALIAS_CUE,
    ALIAS_CUE_ENDINGS,
    BIRTH_NAME_CUES,
    INITIALS,
    REPORTING_VERBS,
    is_name_suffix,
)
from verity_eq.reading.name_repair.boundaries import extend_span
from verity_eq.reading.name_repair.words import (
    HOMOGRAPH_SURNAMES,
    MAX_NAME_WORDS,
    Bounds,
    find_name_end,
    get_word,
    is_covered,
    is_name_word,
    merge_overlaps,
)
from verity_eq.reading.ner import (
    OPENING_MARKS,
    NameSpan,
    is_headline,
    remove_non_persons,
)
from verity_eq.reading.tokenizer import Segment

MIN_PROPAGATION_PROBABILITY = 0.6  # Required of a name before its untagged occurrences are added.


def find_aliases(segment: Segment, bounds: list[Bounds]) -> list[Bounds]:
    """Find the name after "née" or "performs as", which often does not look like a personal name."""
    words, aliases = segment.words, []
    for index in range(bounds[0][1], len(words) - 1) if bounds else ():
        if words[index] in ALIAS_CUE_ENDINGS:
            previous_end = max(end for _, end in bounds if end <= index)
            start = index + 1 + (words[index + 1] in OPENING_MARKS)
            end = find_name_end(words, start)
            cue = ALIAS_CUE.fullmatch(" ".join(words[previous_end : index + 1]).lower())
            if cue and end > start and not any(is_covered(bounds, position) for position in range(start, end)):
                aliases.append([start, end])
    return aliases


def find_bracketed_names(words: list[str], bounds: list[Bounds]) -> list[Bounds]:
    """Find a name with a birth name or a nickname in brackets: "Joyce (Hall) Tennick", "Ann (née Cole) Reed"."""
    names = []
    for start, end in bounds if "(" in words else ():
        closing_index = end + 2 + (get_word(words, end + 1) in BIRTH_NAME_CUES)
        if (
            get_word(words, end) == "("
            and get_word(words, closing_index) == ")"
            and words[closing_index - 1].istitle()
            and all(get_frequency_bucket(word) >= 4 or INITIALS.fullmatch(word) for word in words[start:end])
            and (name_end := find_name_end(words, closing_index + 1)) > closing_index + 1
            and (name_end == closing_index + 2 or words[closing_index + 2] == "-")
        ):
            names.append([start, name_end])
    return names


def add_missed_names(
    segments: list[Segment],
    bounds_by_segment: dict[int, list[Bounds]],
    probabilities: dict[tuple[int, int, int], float],
) -> None:
    """Add speakers that the network missed, and untagged occurrences of the names that it found."""
    full_names, surnames = set(), set()
    for index, bounds in bounds_by_segment.items():
        for start, end in bounds:
            name = segments[index].words[start:end]
            name = name[:-1] if len(name) > 1 and is_name_suffix(name[-1]) else name
            if len(name) > 1 and probabilities.get((index, start, end), 1.0) > MIN_PROPAGATION_PROBABILITY:
                full_names.add(tuple(name))
            if name[-1].istitle() and len(name[-1]) > 2:
                surnames.add(name[-1])
    first_words = {name[0] for name in full_names}
    homographs = first_words & HOMOGRAPH_SURNAMES
    triggers = surnames | first_words | REPORTING_VERBS | {":", "—", "–", "―"}
    label_words = {word.upper() for name in full_names for word in (name[0], name[-1])}
    missed = []
    for index, segment in enumerate(segments):
        words, bounds = segment.words, bounds_by_segment.get(index, [])
        for position in [position for position, word in enumerate(words) if word in triggers]:
            if is_covered(bounds, position):
                continue
            word = words[position]
            if word in REPORTING_VERBS:
                pair = _find_speaker_name(words, position)
            elif word in "—–―":
                pair = _find_signature_name(words, position)
            elif word == ":":
                pair = _find_speaker_label(words, position, label_words)
            else:
                pair = _find_repeated_name(words, position, full_names, surnames)
                if pair is None and word in homographs and _is_homograph_name(words, position):
                    bounds_by_segment[index].append([position, position + 1])
            if pair and not all(is_covered(bounds, other) for other in range(*pair)):
                missed.append(NameSpan(index, *extend_span(segment, pair[0], pair[1], bounds)))
    for span in remove_non_persons(segments, missed):
        bounds_by_segment[span.segment_index].append([span.start, span.end])
    for bounds in bounds_by_segment.values():
        if len(bounds) > 1:
            bounds[:] = merge_overlaps(bounds)


def _find_speaker_name(words: list[str], verb_index: int) -> Bounds | None:
    """Find the name in `," said Ann Lee.`"""
    start = verb_index + 1
    end = find_name_end(words, start)
    follows_quotation = not {",", '"', "”"}.isdisjoint(words[max(verb_index - 1, 0) : verb_index])
    is_match = (
        follows_quotation
        and words[verb_index] != "told"
        and 2 <= end - start <= 3
        and get_frequency_bucket(words[start]) >= 4
        and get_word(words, end) in (",", ".", "of", "at")
        and not any(is_person_noun(word.lower()) for word in words[start : end - 1])
    )
    return [start, end] if is_match else None


def _find_signature_name(words: list[str], dash_index: int) -> Bounds | None:
    """Find the name in "— Ann Lee, teacher", at the start of a sentence or after a quotation."""
    start = dash_index + 1
    end = find_name_end(words, start)
    is_match = (
        get_word(words, dash_index - 1) in (" ", '"', "”")
        and end - start == 2
        and get_frequency_bucket(words[start]) == 5
        and get_word(words, end) in (" ", ",", "(")
    )
    return [start, end] if is_match else None


def _find_speaker_label(words: list[str], colon_index: int, label_words: set[str]) -> Bounds | None:
    """Find the name in the transcript label "ANN LEE:", or in "LEE:" if `label_words` contains it."""
    if colon_index == 1:
        return [0, 1] if words[0].upper() in label_words and is_name_word(words[0]) else None
    is_match = (
        colon_index == 2
        and words[0].isupper()
        and words[1].isupper()
        and get_frequency_bucket(words[0]) == 5
        and not any(is_person_noun(word.lower()) or not is_name_word(word) for word in words[:2])
    )
    return [0, 2] if is_match else None


def _find_repeated_name(
    words: list[str], index: int, full_names: set[tuple[str, ...]], surnames: set[str]
) -> Bounds | None:
    """Find one of `full_names` at `index`, or one of `surnames` after initials or next to a reporting verb."""
    previous_word = get_word(words, index - 1)
    if previous_word == "the" or (
        index > 1 and previous_word.istitle() and "." not in previous_word and not is_person_noun(previous_word.lower())
    ):
        return None
    for end in range(min(index + MAX_NAME_WORDS, len(words)), index + 1, -1):
        if tuple(words[index:end]) in full_names:
            next_word = get_word(words, end)
            return None if next_word.istitle() and not is_name_suffix(next_word) else [index, end]
    next_word = get_word(words, index + 1)
    is_speaker = next_word in REPORTING_VERBS or (previous_word in ("said", "says") and next_word in (",", "."))
    is_match = (
        words[index] in surnames and not next_word.istitle() and (is_speaker or INITIALS.fullmatch(previous_word))
    )
    return [index, index + 1] if is_match and words[index] not in HOMOGRAPH_SURNAMES else None


def _is_homograph_name(words: list[str], index: int) -> bool:
    """Match "So" as a surname: capitalized inside a sentence, or the subject of a third-person clause."""
    next_word = get_word(words, index + 1)
    if is_headline(words):
        return False
    if index > 0 and (words[index - 1][0].isalpha() or words[index - 1] == ","):
        return not next_word.istitle()
    if next_word in ("'s", "’s") or (next_word == "," and get_word(words, index + 2)[0].isdigit()):
        return words[index] != "He"
    is_verb = next_word in REPORTING_VERBS or next_word.endswith("ed") or next_word in ("has", "was", "is", "won")
    pronoun = get_word(words, index + 2 + (get_word(words, index + 2) == "that"))
    if words[index] == "He":
        return next_word in REPORTING_VERBS and pronoun in ("she", "her")
    if words[index] == "You":
        return is_verb and (next_word in ("says", "has", "was", "is") or pronoun in ("she", "her", "he", "his"))
    return is_verb and not (next_word in ("has", "was", "is") and pronoun[0].isupper())  # "So has Lee."
