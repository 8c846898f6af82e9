"""The published method (`method = "post"`), unmodified for reproducibility: each name mention is a separate person."""

from collections.abc import Iterator

import spacy
from gender_guesser.detector import Detector
from spacy.tokens import Doc, Span

from verity_eq.models.download import get_spacy_directory
from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.reading.masking import NAME_MASK, TARGET_MASK, mask_gender
from verity_eq.reading.named_entities.classifier import EntitySpan
from verity_eq.reading.named_entities.rows import build_entity_rows
from verity_eq.reading.sentiment.fasttext_classifier import FastTextClassifier
from verity_eq.reading.settings import ReadingSettings
from verity_eq.schema.reading import Adjective, EntityKind, Gender, Mention, Person, PersonSentence, Reading

SENTENCE_MODEL_PATH = WEIGHTS_DIRECTORY / "sentence-sentiment.bin"
ADJECTIVE_WINDOW = 5  # Tokens on each side of the name.
MAX_CHUNK_CHARS = 50_000  # spaCy's memory use grows with the length of the text in one call.
KIND_BY_LABEL: dict[str, EntityKind] = {"ORG": "organization", "GPE": "location", "LOC": "location"}
GENDER_BY_GUESS: dict[str, Gender] = {
    "female": "female",
    "mostly_female": "female",
    "male": "male",
    "mostly_male": "male",
}


class BaselineAnnotator:
    def __init__(self, settings: ReadingSettings) -> None:
        self._nlp = spacy.load(get_spacy_directory(settings.models_dir), exclude=["lemmatizer", "attribute_ruler"])
        self._detector = Detector(case_sensitive=False)
        self._predict_sentiment = FastTextClassifier(settings.sentiment_model or SENTENCE_MODEL_PATH.read_bytes())
        # A custom model is trained on masked sentences.
        self._uses_masking = settings.sentiment_model is not None

    def __call__(self, text: str) -> Reading:
        reading, spans = Reading.create_empty(), []
        for sentence_id, sentence in enumerate(self._parse_text(text).sents):
            for name in sentence.ents:
                if name.label_ == "PERSON":
                    self._add_person(reading, name, sentence, sentence_id)
                elif kind := KIND_BY_LABEL.get(name.label_):
                    spans.append(EntitySpan(name.start_char, name.end_char, kind, name.start_char, name.end_char))
        reading.entities.extend(build_entity_rows(text, reading.mentions, spans))
        return reading

    def _parse_text(self, text: str) -> Doc:
        chunks = list(self._nlp.pipe(_split_chunks(text), batch_size=1))
        if len(chunks) == 1:
            return chunks[0]
        return Doc.from_docs(chunks, ensure_whitespace=False, exclude=["tensor"])  # type: ignore[call-arg]

    def _add_person(self, reading: Reading, name: Span, sentence: Span, sentence_id: int) -> None:
        person_id = len(reading.people)
        gender = GENDER_BY_GUESS.get(self._detector.get_gender(name[0].text), "unknown")
        evidence = "none" if gender == "unknown" else f"first name: {name[0].text}"
        reading.people.append(Person(person_id, " ".join(name.text.split()), gender, evidence, credit=False))
        reading.mentions.append(Mention(person_id, name.start_char, name.end_char, "name", sentence_id, None, False))
        (sentiment,) = self._predict_sentiment(
            [_mask_sentence(sentence, name) if self._uses_masking else [sentence.text]]
        )
        reading.sentences.append(
            PersonSentence(person_id, sentence_id, sentence.start_char, sentence.end_char, *sentiment)
        )
        reading.adjectives.extend(
            Adjective(person_id, sentence_id, word.idx, word.idx + len(word), word.lower_, "near", False, True, False)
            for word in name.doc[
                max(sentence.start, name.start - ADJECTIVE_WINDOW) : min(sentence.end, name.end + ADJECTIVE_WINDOW)
            ]
            if word.tag_.startswith("JJ")
        )


def _mask_sentence(sentence: Span, target: Span) -> list[str]:
    return [
        TARGET_MASK if word.i == target.start else NAME_MASK if word.ent_type_ == "PERSON" else mask_gender(word.text)
        for word in sentence
        if word.ent_type_ != "PERSON" or word.ent_iob_ == "B"
    ]


def _split_chunks(text: str) -> Iterator[str]:
    while len(text) > MAX_CHUNK_CHARS:
        split_index = (
            text.rfind("\n", 0, MAX_CHUNK_CHARS) + 1 or text.rfind(" ", 0, MAX_CHUNK_CHARS) + 1 or MAX_CHUNK_CHARS
        )
        yield text[:split_index]
        text = text[split_index:]
    yield text
