"""The default annotator: runs the annotation steps in order and converts their results to rows."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from verity_eq.reading.coreference.name_clustering import load_nicknames
from verity_eq.reading.coreference.name_forms import classify_name_forms
from verity_eq.reading.coreference.nominal_ranker import load_nominal_weights
from verity_eq.reading.coreference.ranker import load_ranker_weights
from verity_eq.reading.document import ParsedDocument
from verity_eq.reading.extraction.adjective_selection import PersonAdjective, find_adjectives
from verity_eq.reading.extraction.adjective_verifier import load_verifier_weights
from verity_eq.reading.extraction.adjectives import get_hyphenated_span
from verity_eq.reading.extraction.attributes.extractor import extract_attributes
from verity_eq.reading.extraction.attributes.terms import Lexicon, build_lexicon
from verity_eq.reading.extraction.descriptors import find_descriptors
from verity_eq.reading.extraction.verbs import find_verbs
from verity_eq.reading.features import load_word_vectors
from verity_eq.reading.gender.evidence import infer_gender
from verity_eq.reading.gender.given_names import load_surnames
from verity_eq.reading.inference import load_session
from verity_eq.reading.invisible_characters import VisibleText
from verity_eq.reading.lexicons.first_names import load_name_table
from verity_eq.reading.lexicons.gendered_words import FIRST_PERSON_PRONOUNS, GENDER_BY_PRONOUN, THEY_PRONOUNS
from verity_eq.reading.named_entities.affiliations import AffiliationFinder
from verity_eq.reading.named_entities.classifier import load_entity_weights
from verity_eq.reading.named_entities.rows import build_entity_rows, get_full_name
from verity_eq.reading.parser import Token
from verity_eq.reading.sentiment.classifier import SentimentPredictor, build_context_window, predict_page_sentiment
from verity_eq.reading.sentiment.fasttext_classifier import FastTextClassifier
from verity_eq.reading.settings import ReadingSettings
from verity_eq.reading.tokenizer import load_tokenizer
from verity_eq.schema.reading import (
    Adjective,
    Descriptor,
    Mention,
    NameForm,
    Person,
    PersonSentence,
    Quote,
    Reading,
    Verb,
)


class DefaultAnnotator:
    def __init__(self, settings: ReadingSettings) -> None:
        for network_name in ("names", "parser", "sentiment"):
            load_session(network_name)
        load_tokenizer()
        load_word_vectors()
        load_name_table()
        load_nicknames()
        load_surnames()
        load_nominal_weights()
        load_verifier_weights()
        load_ranker_weights()
        load_entity_weights()
        self._lexicon = build_lexicon(settings.word_lists)
        self._predict_sentiment: SentimentPredictor = predict_page_sentiment
        if settings.sentiment_model:
            self._predict_sentiment = FastTextClassifier(settings.sentiment_model)

    def __call__(self, text: str) -> Reading:
        visible_text = VisibleText(text)
        return visible_text.restore_offsets(self._annotate_text(visible_text.text))

    def _annotate_text(self, text: str) -> Reading:
        document = ParsedDocument(text)
        document.resolve_coreference()
        reading = Reading.create_empty()
        person_id_by_mention: dict[Token, int] = {}
        affiliations = AffiliationFinder(document.entities)
        for person_id, person in enumerate(document.people):
            gender, evidence = infer_gender(person)
            organization = affiliations.find_affiliation(person)
            affiliation = get_full_name(text, organization) if organization else None
            reading.people.append(Person(person_id, person.name or "", gender, evidence, person.credit, affiliation))
            mentions = [
                mention
                for mention in person.mentions
                if mention.is_name or gender == "nonbinary" or GENDER_BY_PRONOUN.get(mention.lower, gender) == gender
            ]
            person_id_by_mention |= dict.fromkeys(mentions, person_id)
            name_forms = classify_name_forms(person)
            reading.mentions.extend(
                _build_mention(document, person_id, each, name_forms.get(each)) for each in mentions
            )
            reading.quotes.extend(
                Quote(person_id, utterance.start, utterance.end, utterance.kind)
                for utterance in document.speech.get_utterances(person)
            )
        reading.entities.extend(build_entity_rows(text, reading.mentions, document.entities))
        _add_descriptions(reading, document, person_id_by_mention)
        _add_attributes(reading, document, person_id_by_mention, self._lexicon)
        reading.verbs.extend(_build_verbs(document, person_id_by_mention))
        targets = list(_select_sentiment_targets(reading, person_id_by_mention))
        predictions = self._predict_sentiment([build_context_window(target) for target in targets])
        for target, prediction in zip(targets, predictions, strict=True):
            sentence = target.sentence
            reading.sentences.append(
                PersonSentence(person_id_by_mention[target], sentence.index, sentence.start, sentence.end, *prediction)
            )
        reading.quotes.sort(key=lambda quote: quote.start_char)
        return reading


def _is_first_person(mention: Token) -> bool:
    return mention.lower in FIRST_PERSON_PRONOUNS and not mention.is_name


def _rank_sentiment_target(mention: Token) -> tuple[bool, bool]:
    """Sort key that prefers arguments to modifiers, and then names to other mentions."""
    return mention.relation in ("poss", "compound"), not mention.is_name


def _add_descriptions(reading: Reading, document: ParsedDocument, person_id_by_mention: dict[Token, int]) -> None:
    reading.adjectives.extend(_build_adjective(document, row) for row in find_adjectives(person_id_by_mention))
    for person_id, mentions in _group_by_sentence(person_id_by_mention):
        key = (person_id, mentions[0].sentence.index)
        for first_token, last_token, descriptor, kind in find_descriptors(
            mentions, document.people[person_id], document.sentences
        ):
            reading.descriptors.append(Descriptor(*key, first_token.start, last_token.end, descriptor, kind))


def _add_attributes(
    reading: Reading, document: ParsedDocument, person_id_by_mention: dict[Token, int], lexicon: Lexicon
) -> None:
    def is_quoted(token: Token, person_id: int) -> bool:
        return document.speech.is_quoted(token, document.people[person_id])

    reading.attributes.extend(
        extract_attributes(document.text, person_id_by_mention, reading.adjectives, is_quoted, lexicon)
    )


def _select_sentiment_targets(reading: Reading, person_id_by_mention: dict[Token, int]) -> Iterator[Token]:
    descriptions = (reading.adjectives, reading.descriptors, reading.attributes)
    described = {(row.person_id, row.sentence_id) for rows in descriptions for row in rows}
    for person_id, mentions in _group_by_sentence(person_id_by_mention):
        # A sentence in which a speaker is only "I" is about them only if it describes them.
        if (person_id, mentions[0].sentence.index) in described or not all(map(_is_first_person, mentions)):
            yield min(mentions, key=_rank_sentiment_target)


def _group_by_sentence(person_id_by_mention: dict[Token, int]) -> Iterator[tuple[int, list[Token]]]:
    """Yield each person's mentions in one sentence. The keys must be sorted by person and offset."""
    groups = groupby(person_id_by_mention, key=lambda mention: (person_id_by_mention[mention], mention.sentence))
    return ((person_id, list(mentions)) for (person_id, _), mentions in groups)


def _build_mention(document: ParsedDocument, person_id: int, token: Token, name_form: NameForm | None) -> Mention:
    sentence_id, in_quote = token.sentence.index, document.quotations.find_at(token.start) is not None
    if token.is_name:
        return Mention(person_id, token.start, token.end, "name", sentence_id, name_form, in_quote)
    if token.lower in GENDER_BY_PRONOUN or token.lower in THEY_PRONOUNS or token.lower in FIRST_PERSON_PRONOUNS:
        return Mention(person_id, token.start, token.end, "pronoun", sentence_id, None, in_quote)
    return Mention(person_id, get_hyphenated_span(token)[0].start, token.end, "nominal", sentence_id, None, in_quote)


def _build_verbs(document: ParsedDocument, person_id_by_mention: dict[Token, int]) -> Iterable[Verb]:
    """Return one row per verb and person. Someone who acts on themselves is the agent."""
    rows: dict[tuple[int, int], Verb] = {}
    for sentence in dict.fromkeys(mention.sentence for mention in person_id_by_mention):
        for mention, token, lemma, role, speech, negated, hypothetical in find_verbs(sentence, person_id_by_mention):
            person_id = person_id_by_mention[mention]
            # A reporting verb can lie between two parts of the speech that it reports.
            in_quote = document.quotations.find_at(token.start) is not None or (
                not speech and document.speech.is_quoted(token, document.people[person_id])
            )
            span = person_id, sentence.index, token.start, token.end
            rows.setdefault((token.start, person_id), Verb(*span, lemma, role, speech, negated, hypothetical, in_quote))
    return (rows[key] for key in sorted(rows))


def _build_adjective(document: ParsedDocument, adjective: PersonAdjective) -> Adjective:
    match, key = adjective.match, (adjective.person_id, adjective.mention.sentence.index)
    start, end = match.first_token.start, match.last_token.end
    word = document.text[start:end].lower()
    in_quote = document.speech.is_quoted(match.first_token, document.people[key[0]])
    return Adjective(*key, start, end, word, match.relation, match.negated, adjective.descriptive, in_quote)
