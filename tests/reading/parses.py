"""Builds documents from parses that are written out in full, so that rules can be tested without a model.

A token is `text/TAG/relation/head`, where `head` is the text of the first matching token in the sentence. The tag
`NAME` marks a name, with `_` for its spaces. "Lee" and "Kim" are always names. `PARAGRAPH` separates paragraphs.
"""

from dataclasses import dataclass

from verity_eq.reading.coreference.name_clustering import cluster_names
from verity_eq.reading.coreference.resolver import CoreferenceResolver
from verity_eq.reading.entity import Entity
from verity_eq.reading.extraction.attribution import Utterance, attribute_quotes
from verity_eq.reading.extraction.quotations import QuotationIndex
from verity_eq.reading.gender.evidence import collect_roles_and_gender
from verity_eq.reading.ner import NameSpan
from verity_eq.reading.parser import Sentence
from verity_eq.reading.tokenizer import Segment

PARAGRAPH = "\n\n"
NO_SPACE_BEFORE = (",", ".", ":", "?", "”", "'s", "-")
NO_SPACE_AFTER = ("“", "-", "\n")


@dataclass
class Document:
    text: str
    sentences: list[Sentence]
    quotations: QuotationIndex

    def cluster_people(self) -> list[Entity]:
        people = cluster_names([token for sentence in self.sentences for token in sentence.tokens if token.is_name])
        for person in people:
            collect_roles_and_gender(person)
        return people

    def attribute_quotes(self) -> list[Utterance]:
        return attribute_quotes(self.text, self.sentences, self.quotations, {})

    def resolve_people(self) -> list[Entity]:
        people = self.cluster_people()
        CoreferenceResolver(people, self.quotations, self.attribute_quotes()).resolve(self.sentences)
        return people


def build_document(*notations: str) -> Document:
    text, paragraph_index = "", 0
    segments: list[Segment] = []
    sentences: list[Sentence] = []
    for notation in notations:
        if notation == PARAGRAPH:
            text, paragraph_index = text + PARAGRAPH, paragraph_index + 1
            continue
        keys, tags, relations, heads = zip(*(token.split("/") for token in notation.split()), strict=True)
        words, starts = [key.replace("_", " ") for key in keys], []
        for word in words:
            if text and word not in NO_SPACE_BEFORE and not text.endswith(NO_SPACE_AFTER):
                text += " "
            starts.append(len(text))
            text += word
        name_indexes = [index for index, word in enumerate(words) if tags[index] == "NAME" or word in ("Lee", "Kim")]
        name_spans = [NameSpan(len(segments), index, index + 1) for index in name_indexes]
        segments.append(Segment(words, starts, paragraph_index))
        sentence = Sentence(text, segments[-1], len(sentences), name_spans)
        sentence.set_parse([tag.replace("NAME", "NNP") for tag in tags], list(map(keys.index, heads)), relations)
        sentences.append(sentence)
    return Document(text, sentences, QuotationIndex(text, segments))


def build_sentence(notation: str) -> Sentence:
    return build_document(notation).sentences[0]


def format_clause(subject: str, verb: str = "left", title: str = "") -> str:
    """Return the notation of "<title> <subject> <verb>.". A `subject` other than a pronoun is a name."""
    key = subject.replace(" ", "_")
    tag = "PRP" if subject.lower() in ("she", "he", "they") else "NAME"
    title_token = f"{title}/NNP/compound/{key} " if title else ""
    return f"{title_token}{key}/{tag}/nsubj/{verb} {verb}/VBD/ROOT/{verb} ././punct/{verb}"
