"""Generates (adjective, mention) pairs with high recall, for the adjective verifier to accept or reject."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from verity_eq.reading.extraction.adjectives import (
    PAIR_NOUNS,
    PARTICIPLES,
    PERSON_ADJECTIVES,
    AdjectiveMatch,
    extract_adjectives,
    get_hyphenated_span,
)
from verity_eq.reading.extraction.descriptive import AWARD_COMPOUND, is_classifying, is_fixed_expression
from verity_eq.reading.lexicons.person_nouns import is_plural_person_noun
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token
from verity_eq.reading.syntax_patterns import is_role_noun

MAX_PATH_LENGTH = 6  # Dependency arcs between the adjective and the mention.
MAX_ADJACENT_DISTANCE = 3  # Tokens. A pair this close is a candidate whatever its parse.
PREDICATE_RELATIONS = ("acomp", "oprd")


class Candidate(NamedTuple):
    person_id: int
    mention: Token
    first_token: Token
    last_token: Token
    word: str  # Lower case, with gendered parts masked.
    upward_path: list[Token]  # From the adjective up to, and excluding, the lowest common ancestor.
    downward_path: list[Token]  # The same, from `mention`.
    rule_match: AdjectiveMatch | None

    @property
    def head_token(self) -> Token:
        return get_span_head(self.first_token, self.last_token)

    @property
    def path_length(self) -> int:
        return len(self.upward_path) + len(self.downward_path)


def generate_candidates(person_id_by_mention: Mapping[Token, int]) -> Iterator[Candidate]:
    """Yield at most one candidate per adjective and person. All mentions must lie in one sentence."""
    rule_matches = {
        (match.first_token, person_id): (mention, match)
        for mention, person_id in person_id_by_mention.items()
        for match in extract_adjectives(mention)
    }
    for (first_token, person_id), (mention, match) in rule_matches.items():
        yield _build_candidate(person_id, mention, first_token, match.last_token, match)
    for first_token, last_token in _find_adjective_spans(next(iter(person_id_by_mention)).sentence.tokens):
        nearest: dict[int, Candidate] = {}
        for mention, person_id in person_id_by_mention.items():
            if (first_token, person_id) in rule_matches or first_token.index <= mention.index <= last_token.index:
                continue
            candidate = _build_candidate(person_id, mention, first_token, last_token, None)
            if person_id not in nearest or candidate.path_length < nearest[person_id].path_length:
                nearest[person_id] = candidate
        yield from filter(_is_plausible, nearest.values())


def requires_verification(candidate: Candidate) -> bool:
    """Return False where the rules decide alone.

    Negated, classifying and idiomatic uses are never counted. The verifier never saw "the happy couple Lee and Kim",
    and it underrates the rare compounds such as "Emmy-nominated".
    """
    if candidate.rule_match and (candidate.rule_match.negated or candidate.head_token.head.lower in PAIR_NOUNS):
        return False
    if candidate.rule_match and AWARD_COMPOUND.fullmatch(candidate.word):
        return False
    return not (is_classifying(candidate.word) or is_fixed_expression(candidate.word, candidate.first_token))


def get_span_head(first_token: Token, last_token: Token) -> Token:
    """Return the last token of the span whose head lies outside the span."""
    if first_token is last_token:
        return first_token
    tokens = first_token.sentence.tokens[first_token.index : last_token.index + 1]
    external = (token for token in reversed(tokens) if token.head not in tokens and token.tag != "HYPH")
    return next(external, last_token)


def _find_adjective_spans(tokens: list[Token]) -> Iterator[tuple[Token, Token]]:
    next_index = 0
    for token in tokens:
        if token.index < next_index or not (_may_be_adjective(token) or token.tag == "HYPH"):
            continue
        word = tokens[token.index - 1] if token.tag == "HYPH" and token.index else token
        first_token, last_token = get_hyphenated_span(word)
        if first_token.index < next_index or (token.tag == "HYPH" and first_token is last_token):
            continue
        next_index = last_token.index + 1
        has_name = any(part.is_name for part in tokens[first_token.index : next_index])
        if not has_name and not is_classifying(_join_tokens(first_token, last_token)):
            yield first_token, last_token


def _may_be_adjective(token: Token) -> bool:
    if not token.text.isalpha():
        return False
    if token.tag.startswith("JJ") or token.relation == "amod" or token.relation in PREDICATE_RELATIONS:
        return True
    is_passive = token.tag == "VBN" and (token.relation == "conj" or bool(token.get_dependents("auxpass")))
    return is_passive or token.lower in PARTICIPLES


def _is_plausible(candidate: Candidate) -> bool:
    if candidate.mention.lower in ("his", "hers") and candidate.mention.relation in SUBJECT_RELATIONS:
        return False  # The subject of "His was brave" is a thing.
    distance = abs(candidate.mention.index - candidate.last_token.index)
    if distance <= MAX_ADJACENT_DISTANCE:
        return True
    return candidate.path_length <= MAX_PATH_LENGTH and (
        candidate.word in PERSON_ADJECTIVES or not _is_unlikely_use(candidate)
    )


def _is_unlikely_use(candidate: Candidate) -> bool:
    """Match a modifier of a non-person argument ("the annual report") and a distant passive verb."""
    token = candidate.head_token
    if token.relation != "amod":
        return token.tag == "VBN" and token.relation not in PREDICATE_RELATIONS and candidate.path_length > 2
    noun = token.head
    is_person = noun.is_name or is_role_noun(noun) or is_plural_person_noun(noun.lower)
    return not is_person and noun.relation in ("dobj", "pobj", *SUBJECT_RELATIONS) and noun.head.lower != "as"


def _build_candidate(
    person_id: int, mention: Token, first_token: Token, last_token: Token, rule_match: AdjectiveMatch | None
) -> Candidate:
    head_token = get_span_head(first_token, last_token)
    upward_path, downward_path = [head_token, *head_token.iter_ancestors()], [mention, *mention.iter_ancestors()]
    while upward_path and downward_path and upward_path[-1] is downward_path[-1]:
        upward_path.pop()
        downward_path.pop()
    word = _join_tokens(first_token, last_token)
    return Candidate(person_id, mention, first_token, last_token, word, upward_path, downward_path, rule_match)


def _join_tokens(first_token: Token, last_token: Token) -> str:
    tokens = first_token.sentence.tokens[first_token.index : last_token.index + 1]
    return "".join(token.masked for token in tokens).lower()
