"""Tokenization, and segmentation into sentences and paragraphs."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

MAX_SENTENCE_TOKENS = 120  # Longer sentences are split, which keeps run time linear in the page length.
WRAPPED_LINE_LENGTHS = range(55, 101)  # Typical lengths of hard-wrapped lines.
# Emoji and zero-width characters separate tokens like spaces. A chunk has at most 60 characters.
CHUNK = re.compile(r"[^\s\u200b\u2060\ufeff\ufe0f\u2600-\u27bf\U0001f000-\U0001faff]{1,60}")
PLAIN_WORD = re.compile(r"([A-Za-z]+)(,|(?<=[a-z])\.)?")
LIST_ENTRY_WITH_PARTICLE = re.compile(r"(?:(?:van|von|de|der|den|ter|la|da|di) )+[A-Z]\w+, [A-Z]")  # "van Dam, Eva"
CLOSING_MARKS = frozenset(['"', "”", "’", "'", "''", ")", "]", "»"])
SENTENCE_TERMINATOR = re.compile(r"[.!?]+|…")
ABBREVIATIONS = (
    "Sens. Reps. Sgt. Lt. Col. Capt. Maj. Cpl. Pvt. Cmdr. Det. Insp. Supt. Fr. Sr. Hon. Pres. Sec. Amb. Atty. Mx. "
    "Mme. Mlle. Drs. Cllr. Gens. Govs. Brig. Spc. Ofc. Asst. Assoc. Dept. Univ. Ave. Blvd. Rd. Ft. Md. Tex. Engr. "
    "MR. MRS. MS. DR. PROF. SEN. REP. GOV. GEN. REV."
).split()
# After an abbreviation such as "U.S." or "Jr.", only these words start a new sentence.
SENTENCE_STARTERS = frozenset(
    "The A An He She It They We I His Her Their This That These Those There But And In On At As If When While After "
    "However Meanwhile For Some What So Now".split()
)


class Segment(NamedTuple):
    words: list[str]
    starts: list[int]
    paragraph: int

    @property
    def start(self) -> int:
        return self.starts[0]

    @property
    def end(self) -> int:
        return self.get_token_end(-1)

    def get_token_end(self, token_index: int) -> int:
        return self.starts[token_index] + len(self.words[token_index])

    def is_joined_to_previous(self, token_index: int) -> bool:
        return token_index > 0 and self.starts[token_index] == self.get_token_end(token_index - 1)


def segment_text(text: str) -> list[Segment]:
    segments = []
    for paragraph, (start, end) in enumerate(_find_paragraph_bounds(text)):
        words: list[str] = []
        starts: list[int] = []
        for chunk in CHUNK.finditer(text, start, end):
            position = chunk.start()
            for word in _tokenize_chunk(chunk[0]):
                words.append(word)
                starts.append(position)
                position += len(word)
        segments += [
            Segment(words[first:last], starts[first:last], paragraph)
            for first, last in find_sentence_bounds(words, starts)
        ]
    return segments


def find_sentence_bounds(words: list[str], starts: list[int]) -> Iterator[tuple[int, int]]:
    start = 0
    for boundary in [*_find_boundaries(words, starts), len(words)]:
        while boundary - start > MAX_SENTENCE_TOKENS:
            clause_boundaries = (
                i + 1 for i in range(start + MAX_SENTENCE_TOKENS - 1, start + 40, -1) if words[i] in (";", ",")
            )
            split_index = next(clause_boundaries, start + MAX_SENTENCE_TOKENS)
            yield start, split_index
            start = split_index
        if boundary > start:
            yield start, boundary
            start = boundary


def _find_boundaries(words: list[str], starts: list[int]) -> Iterator[int]:
    for index in [i for i, word in enumerate(words) if word[-1] in ".!?…"]:
        next_index = index + 1
        while next_index < len(words) and words[next_index] in CLOSING_MARKS:
            if words[next_index] in "\"'" and starts[next_index] > starts[next_index - 1] + len(words[next_index - 1]):
                break
            next_index += 1
        if next_index == len(words) or words[next_index][0].islower() or words[next_index][0] in ",;:.!?-–—":
            continue
        if not SENTENCE_TERMINATOR.fullmatch(words[index]):
            if words[next_index] in SENTENCE_STARTERS or next_index > index + 1 or words[next_index] == "“":
                yield next_index
        elif words[index] == ".":
            if not (words[next_index][0].isdigit() and words[index - 1] in ("No", "no")):
                yield next_index
        elif next_index == index + 1 or not _is_reporting_clause(words[next_index : next_index + 5]):
            yield next_index


def _is_reporting_clause(words: list[str]) -> bool:
    """Return whether `words`, which follow `?"` or `!"`, are a reporting clause such as `Lee asked.`"""
    verb = next((word for word in words if not word[0].isupper()), "")
    return verb.endswith("ed") or verb in ("said", "says", "asks", "wrote", "writes", "told")


def _find_paragraph_bounds(text: str) -> Iterator[tuple[int, int]]:
    start = end = previous_length = 0
    for line in re.finditer(r"\S(?:.*\S)?", text):
        is_continuation = (line[0][0].islower() and not LIST_ENTRY_WITH_PARTICLE.match(line[0])) or (
            previous_length in WRAPPED_LINE_LENGTHS and text[end - 1] not in '.!?"”:'
        )
        if previous_length and not (is_continuation and text.count("\n", end, line.start()) == 1):
            yield start, end
            start = line.start()
        end, previous_length = line.end(), len(line[0])
    if previous_length:
        yield start, end


@lru_cache(maxsize=200_000)
def _tokenize_chunk(chunk: str) -> tuple[str, ...]:
    """Most chunks are a plain word, which needs none of spaCy's slow affix rules."""
    if (match := PLAIN_WORD.fullmatch(chunk)) and _get_special_cases().isdisjoint((chunk, match[1])):
        return (match[1], match[2]) if match[2] else (chunk,)
    return tuple(token.text for token in load_tokenizer()(chunk))


@cache
def _get_special_cases() -> frozenset[str]:
    return frozenset(load_tokenizer().rules)


@cache
def load_tokenizer() -> Tokenizer:
    from spacy.lang.en import English
    from spacy.tokenizer import Tokenizer
    from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
    from spacy.vocab import Vocab

    rules = English.Defaults
    # An empty `Vocab`: the English one would compute unused lexical attributes for each new word.
    return Tokenizer(
        Vocab(),
        rules=rules.tokenizer_exceptions | {word: [{"ORTH": word}] for word in (*ABBREVIATIONS, "'t", "’t")},
        prefix_search=compile_prefix_regex(rules.prefixes or ()).search,
        suffix_search=compile_suffix_regex([*(rules.suffixes or ()), r"(?<=\w)‘s"]).search,  # A reversed apostrophe.
        infix_finditer=compile_infix_regex(rules.infixes or ()).finditer,
        url_match=rules.url_match,
    )
