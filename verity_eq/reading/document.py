"""A page after tokenization, NER, parsing, name clustering, quote attribution and coreference."""

from collections import defaultdict
from collections.abc import Iterator

from verity_eq.reading.coreference.cataphora import link_cataphora
from verity_eq.reading.coreference.name_clustering import cluster_names
from verity_eq.reading.coreference.nominal_ranker import may_be_definite_nominal
from verity_eq.reading.coreference.resolver import CoreferenceResolver
from verity_eq.reading.coreference.speakers import find_speakers, link_first_person
from verity_eq.reading.entity import is_non_person
from verity_eq.reading.extraction.attribution import attribute_quotes
from verity_eq.reading.extraction.credits import mark_credit
from verity_eq.reading.extraction.quotations import QuotationIndex
from verity_eq.reading.extraction.speech import SpeechIndex
from verity_eq.reading.extraction.turns import find_turns
from verity_eq.reading.gender.evidence import collect_roles_and_gender
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_PRONOUN
from verity_eq.reading.lexicons.person_nouns import is_person_noun
from verity_eq.reading.name_repair.false_names import filter_names
from verity_eq.reading.name_repair.repair import repair_name_spans
from verity_eq.reading.named_entities.classifier import find_entities
from verity_eq.reading.ner import decode_name_spans, tag_segments
from verity_eq.reading.parser import Sentence, Token, parse_sentences
from verity_eq.reading.tokenizer import segment_text

LINKING_VERBS = frozenset("am 'm was be been became become feel felt feeling get got look looked remain grew".split())
OBJECT_PREDICATE_STEMS = ("call", "mak", "made", "consider", "describ", "find", "found", "left", "leav", "keep", "kept")


class ParsedDocument:
    def __init__(self, text: str) -> None:
        segments = segment_text(text)
        spans_by_segment = defaultdict(list)
        tagger_outputs = tag_segments(segments)
        name_spans = filter_names(segments, repair_name_spans(segments, decode_name_spans(segments, tagger_outputs)))
        self.entities, name_spans = find_entities(segments, tagger_outputs, name_spans)
        for span in name_spans:
            spans_by_segment[span.segment_index].append(span)
        self.text = text
        self.quotations = QuotationIndex(text, segments)
        self.sentences = (
            [Sentence(text, segment, i, spans_by_segment.get(i, ())) for i, segment in enumerate(segments)]
            if spans_by_segment
            else []
        )
        parse_sentences([self.sentences[index] for index in spans_by_segment])
        self.people = cluster_names(
            [token for index in spans_by_segment for token in self.sentences[index].tokens if token.is_name]
        )
        for person in self.people:
            collect_roles_and_gender(person)
            mark_credit(person, text)
        self.people = [person for person in self.people if not is_non_person(person)]
        turns = find_turns(text, self.sentences, self.quotations)
        self.quotations.add_spans(turns)
        nameless_sentences = [sentence for sentence in self.sentences if sentence.index not in spans_by_segment]
        parse_sentences(list(self._select_sentences_to_parse(nameless_sentences)))
        self.utterances = attribute_quotes(text, self.sentences, self.quotations, turns)

    def resolve_coreference(self) -> None:
        """Add pronouns and nominals to `people`, and set `speech`."""
        resolver = CoreferenceResolver(self.people, self.quotations, self.utterances)
        resolver.resolve(self.sentences)
        link_cataphora(self.people, resolver.entity_by_mention, self.quotations)
        speakers = find_speakers(self.utterances, resolver.entity_by_mention)
        self.speech = SpeechIndex(speakers, self.quotations)
        for _, speaker in speakers:
            speaker.credit = speaker.credit and len(speaker.mentions) > 1  # A name under a quotation is no byline.
        pronouns = link_first_person(self.text, self.sentences, speakers, resolver.entity_by_mention)
        sentences = (pronoun.sentence for pronoun in pronouns if not pronoun.tag and _may_be_described(pronoun))
        parse_sentences(list(dict.fromkeys(sentences)))

    def _select_sentences_to_parse(self, sentences: list[Sentence]) -> Iterator[Sentence]:
        """Yield the `sentences`, which contain no name, that may hold a mention. Parsing is the most expensive step."""
        if any(person.is_nonbinary for person in self.people):
            yield from sentences  # Any sentence may hold a plural antecedent of "they".
            return
        has_pronoun = [
            not GENDER_BY_PRONOUN.keys().isdisjoint(token.lower for token in sentence.tokens) for sentence in sentences
        ]
        for index, sentence in enumerate(sentences):
            # The sentence before a pronoun may hold an unnamed antecedent: "A witness ran off. She ...".
            precedes_pronoun = (
                index + 1 < len(sentences)
                and has_pronoun[index + 1]
                and sentences[index + 1].index == sentence.index + 1
            )
            if (
                has_pronoun[index]
                or (precedes_pronoun and any(is_person_noun(token.lower) for token in sentence.tokens))
                or any(map(may_be_definite_nominal, sentence.tokens))
            ):
                yield sentence


def _may_be_described(pronoun: Token) -> bool:
    """Match a first-person `pronoun` before a linking verb ("I was so"), or after a verb such as "called"."""
    if pronoun.lower == "i":
        return not LINKING_VERBS.isdisjoint(map(pronoun.get_word_at, (1, 2, 3)))
    return pronoun.lower in ("me", "myself") and pronoun.get_word_at(-1).startswith(OBJECT_PREDICATE_STEMS)
