"""Dependency parsing. A name is a single token, and names and gender are masked in the parser's input."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from verity_eq.reading.inference import run_network
from verity_eq.reading.masking import NAME_MASK, mask_gender
from verity_eq.reading.ner import NameSpan
from verity_eq.reading.normalization import normalize_punctuation
from verity_eq.reading.parser_labels import RELATIONS, TAGS
from verity_eq.reading.tokenizer import Segment

SUBJECT_RELATIONS = ("nsubj", "nsubjpass")
LABEL_COLUMNS = 3  # The network outputs a tag, a head and a relation per token, and then its encoder's state.
STATE_SIZE = 320


class Token:
    __slots__ = ("children", "end", "head", "index", "lower", "masked", "relation", "sentence", "start", "tag", "text")

    def __init__(self, sentence: Sentence, text: str, start: int, masked: str) -> None:
        self.sentence = sentence
        self.index = len(sentence.tokens)
        self.text = text
        self.lower = text.lower() if text.isascii() else normalize_punctuation(text).lower()
        self.start, self.end = start, start + len(text)
        self.masked = masked
        self.tag = ""
        self.relation = "ROOT"
        self.head = self
        self.children: list[Token] = []

    @property
    def is_name(self) -> bool:
        return self.masked == NAME_MASK

    def get_dependents(self, *relations: str) -> list[Token]:
        return [child for child in self.children if child.relation in relations]

    def get_neighbor(self, offset: int) -> Token | None:
        tokens, index = self.sentence.tokens, self.index + offset
        return tokens[index] if 0 <= index < len(tokens) else None

    def get_word_at(self, offset: int) -> str:
        return token.lower if (token := self.get_neighbor(offset)) else ""

    def iter_ancestors(self) -> Iterator[Token]:
        token = self
        while token.head is not token:
            token = token.head
            yield token

    def iter_subtree(self) -> Iterator[Token]:
        yield self
        for child in self.children:
            yield from child.iter_subtree()


class Sentence:
    def __init__(self, text: str, segment: Segment, index: int, name_spans: Iterable[NameSpan]) -> None:
        self.index, self.paragraph = index, segment.paragraph
        self.start, self.end = segment.start, segment.end
        self.tokens: list[Token] = []
        self.states: np.ndarray | None = None  # Of the parser's encoder, one row per token.
        next_index = 0
        for span in name_spans:
            self._add_words(segment, next_index, span.start)
            start = segment.starts[span.start]
            self.tokens.append(Token(self, text[start : segment.get_token_end(span.end - 1)], start, NAME_MASK))
            next_index = span.end
        self._add_words(segment, next_index, len(segment.words))

    def _add_words(self, segment: Segment, start_index: int, end_index: int) -> None:
        for word, start in zip(
            segment.words[start_index:end_index], segment.starts[start_index:end_index], strict=True
        ):
            self.tokens.append(Token(self, word, start, mask_gender(word)))

    def set_parse(self, tags: Sequence[str], heads: Sequence[int], relations: Sequence[str]) -> None:
        """Set the tags and the dependency tree. A token whose head would create a cycle becomes a root."""
        for token, tag, index, relation in zip(self.tokens, tags, heads, relations, strict=True):
            token.tag = tag
            root = head = self.tokens[index]
            while root.head is not root:
                root = root.head
            if root is not token:
                token.head, token.relation = head, relation
                head.children.append(token)


def parse_sentences(sentences: Sequence[Sentence]) -> None:
    outputs = run_network("parser", [[token.masked for token in sentence.tokens] for sentence in sentences])
    for sentence, output in zip(sentences, outputs, strict=True):
        tags, heads, relations = output[: len(sentence.tokens), :LABEL_COLUMNS].astype(int).T.tolist()
        sentence.states = output[: len(sentence.tokens), LABEL_COLUMNS:].astype(np.float16)
        sentence.set_parse([TAGS[tag] for tag in tags], heads, [RELATIONS[relation] for relation in relations])
