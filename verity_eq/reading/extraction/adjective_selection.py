"""Selects the adjectives of each person on a page: candidate generation, verification and conflict resolution."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from verity_eq.reading.extraction.adjective_candidates import Candidate, generate_candidates, requires_verification
from verity_eq.reading.extraction.adjective_verifier import Label, load_verifier_weights, predict_probabilities
from verity_eq.reading.extraction.adjectives import AdjectiveMatch
from verity_eq.reading.extraction.descriptive import is_descriptive
from verity_eq.reading.factuality import is_adjective_negated, is_counterfactual
from verity_eq.reading.parser import Sentence, Token
from verity_eq.reading.syntax_patterns import get_phrase_head

# Thresholds of P(descriptive). The first applies to a candidate that the rules also find.
MIN_RULE_MATCH_PROBABILITY, MIN_PROBABILITY = 0.35, 0.55
MAX_UNRELATED_PROBABILITY = 0.5  # Below it, a rejected rule match is kept as non-descriptive.


class PersonAdjective(NamedTuple):
    person_id: int
    mention: Token
    match: AdjectiveMatch
    descriptive: bool


def find_adjectives(person_id_by_mention: Mapping[Token, int]) -> list[PersonAdjective]:
    """Return the adjectives of one page's people, sorted by person and offset."""
    mentions_by_sentence: dict[Sentence, dict[Token, int]] = defaultdict(dict)
    for mention, person_id in person_id_by_mention.items():
        if mention.tag:  # Most sentences whose only mention is "I" are not parsed.
            mentions_by_sentence[mention.sentence][mention] = person_id
    candidates = [pair for mentions in mentions_by_sentence.values() for pair in generate_candidates(mentions)]
    candidates = list(filter(_is_asserted, candidates))
    adjectives = [
        PersonAdjective(candidate.person_id, candidate.mention, match, is_descriptive(candidate.word, match))
        for candidate in candidates
        if (match := candidate.rule_match) and not requires_verification(candidate)
    ]
    candidates = list(filter(requires_verification, candidates))
    adjectives += select_adjectives(candidates, predict_probabilities(candidates, load_verifier_weights()).tolist())
    return sorted(adjectives, key=lambda adjective: (adjective.person_id, adjective.match.first_token.start))


def select_adjectives(
    candidates: Sequence[Candidate], probabilities: Sequence[Sequence[float]]
) -> Iterator[PersonAdjective]:
    """Yield the accepted `candidates`. `probabilities` has one row per candidate, indexed by `Label`.

    An adjective describes only its most probable person, and the people who are coordinated with that person.
    """
    best_by_token: dict[Token, Candidate] = {}
    for candidate, row in sorted(zip(candidates, probabilities, strict=True), key=lambda x: -x[1][Label.DESCRIPTIVE]):
        if row[Label.DESCRIPTIVE] >= (MIN_RULE_MATCH_PROBABILITY if candidate.rule_match else MIN_PROBABILITY):
            best = best_by_token.setdefault(candidate.first_token, candidate)
            if _get_first_conjunct(best.mention) is _get_first_conjunct(candidate.mention):
                match = candidate.rule_match or _build_match(candidate)
                yield PersonAdjective(candidate.person_id, candidate.mention, match, descriptive=True)
        elif candidate.rule_match and row[Label.UNRELATED] < MAX_UNRELATED_PROBABILITY:
            yield PersonAdjective(candidate.person_id, candidate.mention, candidate.rule_match, descriptive=False)


def _is_asserted(candidate: Candidate) -> bool:
    """Return False for the predicate of a counterfactual clause. A modifier of the mention itself is presupposed."""
    token = candidate.head_token
    while token.relation in ("conj", "amod") and token.head is not candidate.mention:
        token = token.head
    return token.relation not in ("acomp", "attr") or not is_counterfactual(token.head)


def _get_first_conjunct(mention: Token) -> Token:
    while (mention := get_phrase_head(mention)).relation == "conj":
        mention = mention.head
    return mention


def _build_match(candidate: Candidate) -> AdjectiveMatch:
    token = candidate.head_token
    relation = "attributive" if token.relation == "amod" and token.index < token.head.index else "predicate"
    negated = is_adjective_negated(candidate.first_token, in_negated_clause=False)
    return AdjectiveMatch(candidate.first_token, candidate.last_token, relation, negated)
