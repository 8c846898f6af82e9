"""Loads the teacher's labels, segmented by the product's sentence splitter."""

from pathlib import Path
from typing import NamedTuple

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from verity_eq.reading.tokenizer import find_sentence_bounds

HELD_OUT_SENTENCES = 1500  # Sentences.


class LabelledSentence(NamedTuple):
    words: list[str]
    tags: list[str]
    heads: list[int]  # A root is its own head.
    relations: list[str]
    entities: list[tuple[int, int, str]]


def load_labelled_sentences(work_directory: Path) -> list[LabelledSentence]:
    sentences, vocab = [], Vocab()
    for path in sorted(path for path in work_directory.glob("syntax/*.spacy") if path.stat().st_size):
        for doc in DocBin().from_disk(path).get_docs(vocab):
            words, entities = [token.text for token in doc], doc.ents
            for start, end in find_sentence_bounds(words, [token.idx for token in doc]):
                tokens = doc[start:end]
                heads = [(token.head.i if start <= token.head.i < end else token.i) - start for token in tokens]
                spans = [
                    # The teacher often includes "'s" in a name.
                    (span.start - start, span.end - start - (span[-1].tag_ == "POS" and len(span) > 1), span.label_)
                    for span in entities
                    if start <= span.start and span.end <= end
                ]
                relations = ["ROOT" if heads[i] == i else token.dep_ for i, token in enumerate(tokens)]
                sentences.append(
                    LabelledSentence(words[start:end], [token.tag_ for token in tokens], heads, relations, spans)
                )
    return sentences
