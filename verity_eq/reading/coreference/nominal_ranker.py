"""Ranks the named antecedents of a definite nominal ("the singer") with a small network over masked features."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.reading.coreference.nominals import (
    EPITHETS,
    GENERIC_EPITHETS,
    RESTRICTIVE_MODIFIERS,
    agrees_in_gender,
    continues_topic,
    find_nominal_antecedent,
    get_implied_roles,
    has_compatible_modifiers,
    has_referring_coargument,
    is_definite,
    is_other_office,
    is_parent_epithet,
)
from verity_eq.reading.entity import Entity
from verity_eq.reading.extraction.adjectives import PERSON_ADJECTIVES
from verity_eq.reading.extraction.attribution import SPEECH_VERBS
from verity_eq.reading.features import get_word_vector
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_NOUN, GENDER_BY_PRONOUN
from verity_eq.reading.lexicons.person_nouns import is_person_noun
from verity_eq.reading.masking import mask_gender
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token
from verity_eq.reading.syntax_patterns import find_pronoun_gender, get_phrase_head, is_age_noun

NOMINAL_WEIGHTS_PATH = WEIGHTS_DIRECTORY / "nominals.npz"
MAX_CANDIDATES = 6
# Thresholds of the antecedent's probability. The first applies to the entity that the rules also select.
MIN_RULE_MATCH_PROBABILITY, MIN_PROBABILITY = 0.35, 0.6
MIN_TOPIC_PROBABILITY = 0.1  # For the best entity, if the nominal continues it as the topic.
CONTRASTIVE_MODIFIERS = frozenset("other next opposing rival".split())  # These introduce another referent.
DEFINITE_DETERMINERS = ("the", "this")
MAX_DETERMINER_DISTANCE = 8  # Tokens.


class NominalContext(NamedTuple):
    noun: Token
    previous_mentions: list[tuple[Token, Entity]]  # In document order.
    in_quote: bool


class NominalInputs(NamedTuple):
    entities: list[Entity]
    features: np.ndarray  # One row per entity. The first column is 1 for the entity that the rules select.
    noun_vector: np.ndarray


def has_definite_determiner(noun: Token) -> bool:
    return any(word.lower in DEFINITE_DETERMINERS for word in noun.get_dependents("det"))


def may_be_definite_nominal(token: Token) -> bool:
    """Approximate `has_definite_determiner` for a person noun in a sentence that is not parsed."""
    if not (is_person_noun(token.lower) or is_age_noun(token)):
        return False
    for offset in range(-1, -MAX_DETERMINER_DISTANCE - 1, -1):
        if (word := token.get_word_at(offset)) in ("", "a", "an", "to", "in", "for", "by", "with", "that", "'s"):
            return False
        if word in DEFINITE_DETERMINERS:
            return True
    return False


def resolve_nominal(context: NominalContext) -> Entity | None:
    """Return the named antecedent of `context.noun`, else the unnamed one that the rules select, else None."""
    rule_entity = apply_rules(context)
    if inputs := build_inputs(context, rule_entity):
        log_odds = score_antecedents(inputs)
        if (index := select_index(inputs, log_odds)) is not None:
            return inputs.entities[index]
        best_entity = inputs.entities[int(log_odds.argmax())]
        is_plausible = not context.in_quote and _compute_max_probability(log_odds) >= MIN_TOPIC_PROBABILITY
        if is_plausible and continues_topic(context.noun, best_entity, context.previous_mentions):
            return best_entity
    return None if rule_entity and rule_entity.name else rule_entity


def apply_rules(context: NominalContext) -> Entity | None:
    return find_nominal_antecedent(context.noun, context.previous_mentions) if is_definite(context.noun) else None


def build_inputs(context: NominalContext, rule_entity: Entity | None) -> NominalInputs | None:
    """Return the features of the nearest named entities that agree in gender, or None if there is none."""
    noun = context.noun
    if any(modifier.lower in CONTRASTIVE_MODIFIERS for modifier in noun.get_dependents("amod")):
        return None
    mentions_by_entity: dict[Entity, list[Token]] = {}
    for token, entity in reversed(context.previous_mentions):
        if entity.name:
            mentions_by_entity.setdefault(entity, []).append(token)
    agreeing = [
        entity for entity in mentions_by_entity if agrees_in_gender(noun, entity) and not is_other_office(noun, entity)
    ]
    entities = [
        entity
        for rank, entity in enumerate(agreeing)
        if rank < MAX_CANDIDATES or noun.lower in get_implied_roles(entity)
    ]
    if not entities:
        return None
    mention_count = sum(len(mentions_by_entity[entity]) for entity in entities)
    role_holders = [entity for entity in entities if noun.lower in get_implied_roles(entity)]
    noun_features = [*_extract_noun_features(context), bool(role_holders), rule_entity is not None, 1 / len(entities)]
    rows = [
        [
            entity is rule_entity,
            entity in role_holders,
            entity in role_holders[:1],
            rank == 0,
            rank == 1,
            len(mentions_by_entity[entity]) / mention_count,
            *_extract_pair_features(noun, entity, mentions_by_entity[entity]),
            *noun_features,
        ]
        for rank, entity in enumerate(entities)
    ]
    return NominalInputs(entities, np.array(rows, np.float32), _get_unit_vector(noun.lower))


def score_antecedents(inputs: NominalInputs) -> np.ndarray:
    """Return each entity's log-odds relative to the nominal having no named antecedent."""
    weights = load_nominal_weights()
    hidden = inputs.features @ weights["hidden"] + inputs.noun_vector @ weights["noun"] + weights["bias"]
    return np.maximum(hidden, 0) @ weights["output"] + inputs.features @ weights["direct"]


def select_index(inputs: NominalInputs, log_odds: np.ndarray) -> int | None:
    """Return the index of the highest score, or None if its probability is below the threshold."""
    index = int(log_odds.argmax())
    threshold = MIN_RULE_MATCH_PROBABILITY if inputs.features[index, 0] else MIN_PROBABILITY
    return index if _compute_max_probability(log_odds) >= threshold else None


def _compute_max_probability(log_odds: np.ndarray) -> float:
    odds = np.exp(log_odds)
    return float(odds.max() / (1 + odds.sum()))


@cache
def load_nominal_weights() -> dict[str, np.ndarray]:
    return dict(np.load(NOMINAL_WEIGHTS_PATH))


def _extract_noun_features(context: NominalContext) -> list[float]:
    noun = context.noun
    word, modifiers = noun.masked.lower(), noun.get_dependents("amod", "compound", "nmod")
    unnamed = [token for token, entity in context.previous_mentions if not entity.name and token.lower == noun.lower]
    is_subject, is_parent = noun.relation in SUBJECT_RELATIONS, is_parent_epithet(noun)
    return [
        1,
        context.in_quote,
        is_definite(noun),
        word in EPITHETS or is_parent,
        word in GENERIC_EPITHETS,
        word == "old",
        noun.masked[0].isupper(),
        not modifiers,
        any(modifier.lower in PERSON_ADJECTIVES for modifier in modifiers),
        any(modifier.lower in RESTRICTIVE_MODIFIERS for modifier in modifiers),
        any(modifier.lower == "former" for modifier in modifiers),
        any(modifier.tag == "JJS" or modifier.get_word_at(-1) == "most" for modifier in modifiers),
        any(modifier.masked[0].isupper() for modifier in modifiers),
        any(modifier.is_name for modifier in modifiers),
        any(child.lower == "this" for child in noun.children),
        any(child.is_name for child in noun.get_dependents("appos")),
        bool(noun.get_dependents("relcl", "acl")) and noun.get_word_at(1) != ",",
        bool(noun.get_dependents("prep")) and not is_parent,
        noun.get_word_at(1) == "of" and not is_parent,
        noun.get_word_at(1) == ",",
        is_subject,
        is_subject and noun.head.relation == "ROOT",
        is_subject and noun.head.lower in SPEECH_VERBS,
        noun.relation == "poss",
        noun.relation == "pobj",
        noun.relation == "conj" or bool(noun.get_dependents("conj")),
        has_referring_coargument(noun),
        find_pronoun_gender(noun) is not None,
        bool(unnamed),
        any(child.lower in ("a", "an", "another", "one") for token in unnamed for child in token.children),
    ]


def _extract_pair_features(noun: Token, entity: Entity, mentions: list[Token]) -> list[float]:
    """`mentions` are those of `entity` that precede `noun`, nearest first."""
    phrases = [get_phrase_head(mention) for mention in mentions]
    distances = [noun.sentence.index - mention.sentence.index for mention in mentions]
    subject_distance = next(
        (distance for distance, phrase in zip(distances, phrases, strict=True) if phrase.relation in SUBJECT_RELATIONS),
        20,
    )
    nominals = [mention for mention in mentions if not mention.is_name and mention.lower not in GENDER_BY_PRONOUN]
    roles = entity.roles - {"mr", "mrs", "ms"} | {nominal.lower for nominal in nominals}
    similarity = max((float(_get_unit_vector(role) @ _get_unit_vector(noun.lower)) for role in roles), default=0)
    modifiers = {word.lower for word in noun.iter_subtree() if word.index < noun.index and word.tag[:2] in ("NN", "JJ")}
    nearby_words = {mention.get_word_at(offset) for mention in mentions[-3:] for offset in range(-5, 8)}
    next_pronoun = next((t for t in noun.sentence.tokens[noun.index :] if t.lower in GENDER_BY_PRONOUN), None)
    return [
        *(min(distances[0], 3) == distance for distance in range(4)),
        math.log1p(distances[0]),
        subject_distance == 0,
        subject_distance == 1,
        math.log1p(subject_distance),
        math.log1p(len(mentions)),
        math.log1p(sum(mention.is_name for mention in entity.mentions)),
        math.log1p(sum(distance <= 2 for distance in distances)),
        min(entity.mentions[0].sentence.index, 4) / 4,
        phrases[0].relation in SUBJECT_RELATIONS and phrases[0].head.lower in SPEECH_VERBS,
        phrases[0].relation in ("poss", "compound"),
        phrases[0].relation == "conj" or bool(phrases[0].get_dependents("conj")),
        any(phrase.head is noun.head for phrase in phrases),
        distances[0] == 0 and phrases[0].relation in SUBJECT_RELATIONS and phrases[0].head in noun.iter_ancestors(),
        any(mention.sentence is noun.sentence and mention.start > noun.start for mention in entity.mentions),
        bool(roles),
        bool(nominals),
        any(nominal.lower == noun.lower for nominal in nominals),
        2 * similarity,
        noun.lower in nearby_words,
        not modifiers.isdisjoint(nearby_words),
        has_compatible_modifiers(noun, mentions[0], entity),
        _compute_agreement(entity, GENDER_BY_NOUN.get(noun.lower)),
        _compute_agreement(entity, find_pronoun_gender(noun)),
        _compute_agreement(entity, GENDER_BY_PRONOUN[next_pronoun.lower] if next_pronoun else None),
    ]


def _compute_agreement(entity: Entity, gender: str | None) -> float:
    """Return a value from -1 (`entity` is not of `gender`) to 1. It is 0 if either is unknown."""
    if gender is None:
        return 0
    if entity.stated_gender:
        return 1 if entity.stated_gender[0] == gender else -1
    pronouns = [GENDER_BY_PRONOUN[mention.lower] for mention in entity.mentions if mention.lower in GENDER_BY_PRONOUN]
    female_probability = (pronouns.count("female") + entity.female_probability) / (len(pronouns) + 1)
    return (2 * female_probability - 1) * (1 if gender == "female" else -1)


@lru_cache(maxsize=10_000)
def _get_unit_vector(word: str) -> np.ndarray:
    vector = get_word_vector(mask_gender(word)).astype(np.float32)
    return vector / (np.linalg.norm(vector) or 1)
