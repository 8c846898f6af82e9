"""Features of an adjective candidate. They use only masked tokens, so they carry no name and no gender."""

from functools import lru_cache

import numpy as np

from verity_eq.reading.extraction.adjective_candidates import Candidate
from verity_eq.reading.extraction.adjectives import PARTICIPLES, PERSON_ADJECTIVES
from verity_eq.reading.extraction.descriptive import is_descriptive
from verity_eq.reading.factuality import is_clause_negated, is_irrealis
from verity_eq.reading.features import get_word_vector
from verity_eq.reading.lexicons.person_nouns import is_person_noun, is_plural_person_noun
from verity_eq.reading.normalization import normalize_punctuation
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token
from verity_eq.reading.syntax_patterns import find_subject


def extract_symbolic_features(candidate: Candidate) -> list[str]:
    """Return the names of the binary features that are true of `candidate`."""
    match = candidate.rule_match
    verdict = f"{is_descriptive(candidate.word, match)}" if match else "none"
    return [
        f"rule={verdict}",
        f"rule_relation={match.relation if match else ''}",
        *_extract_word_features(candidate, verdict),
        *_extract_path_features(candidate),
        *_extract_mention_features(candidate),
        *_extract_clause_features(candidate),
    ]


def extract_word_vectors(candidate: Candidate) -> np.ndarray:
    """Return the concatenated vectors of the adjective, its syntactic head and the next word."""
    head = _get_first_conjunct(candidate.head_token).head
    vector = get_word_vector(candidate.word)
    if candidate.first_token is not candidate.last_token and not vector.any():
        vector = get_word_vector(_get_word(candidate.last_token))
    next_word = _get_word(candidate.last_token.get_neighbor(1))
    return np.concatenate([vector, get_word_vector(_get_word(head)), get_word_vector(next_word or ".")])


def _extract_word_features(candidate: Candidate, verdict: str) -> list[str]:
    word, first_token, last_token = candidate.word, candidate.first_token, candidate.last_token
    token = candidate.head_token
    conjunct = _get_first_conjunct(token)
    head = conjunct.head
    previous_token, next_token = first_token.get_neighbor(-1), last_token.get_neighbor(1)
    previous_word, next_word = _get_word(previous_token), _get_word(next_token)
    lexicon = f"{word in PERSON_ADJECTIVES}{word in PARTICIPLES}"
    is_capitalized = first_token.masked[0].isupper()
    return [
        f"word={word}",
        f"suffix={word[-3:]}",
        f"hyphenated={first_token is not last_token}",
        f"lexicon={lexicon}",
        f"lexicon,rule={lexicon},{verdict}",
        f"lexicon,tag={lexicon},{token.tag}",
        f"lexicon,relation={lexicon},{conjunct.relation}",
        f"tag,relation={token.tag},{token.relation}",
        f"case={is_capitalized},{_get_case(previous_token)},{_get_case(next_token)}",
        f"previous={previous_word}",
        f"previous2={_get_word(first_token.get_neighbor(-2))}",
        f"previous_class={_get_class(previous_token)}",
        f"next={next_word}",
        f"next_class={_get_class(next_token)}",
        f"next_classes={_get_class(next_token)},{_get_class(last_token.get_neighbor(2))}",
        f"neighbor_classes={_get_class(previous_token)},{_get_class(next_token)}",
        f"word,next={word},{next_word}",
        f"word,next_class={word},{_get_class(next_token)}",
        f"previous,word={previous_word},{word}",
        f"word,relation={word},{conjunct.relation}",
        f"head={_get_word(head)}",
        f"word,head={word},{_get_word(head)}",
        f"head_class={conjunct.relation},{_get_class(head)}",
        f"head_relation={conjunct.relation},{_get_class(head)},{head.relation}",
        *(f"child={token.tag[:2]},{child.relation}" for child in token.children),
        *(f"sibling={_get_class(head)},{child.relation}" for child in head.children if child is not conjunct),
        *(f"determiner={_get_word(child)}" for child in head.get_dependents("det", "poss")),
    ]


def _extract_path_features(candidate: Candidate) -> list[str]:
    upward, downward = candidate.upward_path, candidate.downward_path
    ancestor = upward[-1].head if upward else candidate.head_token
    up, down = (">".join(token.relation for token in path if token.relation != "conj") for path in (upward, downward))
    is_known = candidate.word in PERSON_ADJECTIVES
    features = [
        f"path={up}|{down}",
        f"path,lexicon={up}|{down},{is_known}",
        f"path,ancestor={up}|{down},{_get_word(ancestor)}",
        f"path,classes={up}|{down},{_get_class(ancestor)},{_get_class(candidate.head_token)}",
        f"up={up}",
        f"down={down}",
        f"path_lengths={len(upward)},{len(downward)}",
        f"ancestor={_get_word(ancestor)}",
        f"ancestor_class={_get_class(ancestor)},{ancestor.relation}",
    ]
    features += [f"up_step={token.relation},{_get_class(token.head)}" for token in upward]
    features += [f"down_step={token.relation},{_get_class(token.head)}" for token in downward]
    features += [f"up_word={_get_word(token)}" for token in upward[1:]]
    # The nearest subject above the adjective usually is what it describes.
    for token in (*upward, ancestor):
        if subjects := token.get_dependents(*SUBJECT_RELATIONS):
            is_mention = subjects[0] is candidate.mention
            features.append(f"subject={is_mention},{subjects[0] in downward},{token is ancestor}")
            features.append(f"subject_class={is_mention},{_get_class(subjects[0])}")
            break
    return features


def _extract_mention_features(candidate: Candidate) -> list[str]:
    mention, first_token, last_token = candidate.mention, candidate.first_token, candidate.last_token
    precedes = mention.index < first_token.index
    start, end = (mention.index, first_token.index) if precedes else (last_token.index, mention.index)
    between = mention.sentence.tokens[start + 1 : end]
    classes = [_get_class(token) for token in between]
    features = [
        f"mention={_get_class(mention)},{mention.relation}",
        f"mention_next={_get_word(mention.get_neighbor(1))}",
        f"mention_previous={_get_class(mention.get_neighbor(-1))}",
        f"distance={precedes},{len(between) if len(between) < 5 else 3 + len(between).bit_length()}",
        f"between_start={precedes},{classes[:2]}",
        f"between_end={precedes},{classes[-2:]}",
        *(f"between={precedes},{word_class}" for word_class in dict.fromkeys(classes)),
    ]
    if len(between) <= 4:
        features.append(f"between_all={precedes},{classes},{mention.tag == 'PRP$'}")
        features += [f"between_word={_get_word(token)}" for token in between]
    return features


def _extract_clause_features(candidate: Candidate) -> list[str]:
    token = candidate.head_token
    features = [f"sentence_end={_get_word(token.sentence.tokens[-1]) == '?'}"]
    verb = next((word for word in (token, *token.iter_ancestors()) if word.tag.startswith("V") and word.children), None)
    if verb is None:
        return [*features, "verb=none"]
    return [
        *features,
        f"verb={_get_word(verb)}",
        f"verb_relation={verb.relation}",
        f"verb_head={verb.relation},{_get_word(verb.head)}",
        f"verb_subject={find_subject(verb) is candidate.mention},{verb is token},{verb is token.head}",
        f"irrealis={is_irrealis(verb)}",
        f"head_irrealis={is_irrealis(verb.head)}",
        f"negated={is_clause_negated(verb)}",
        f"head_negated={is_clause_negated(verb.head)}",
        *(f"auxiliary={_get_word(child)}" for child in verb.get_dependents("aux", "auxpass", "mark")),
    ]


def _get_first_conjunct(token: Token) -> Token:
    while token.relation == "conj" and token.head.tag[:2] == token.tag[:2]:
        token = token.head
    return token


def _get_word(token: Token | None) -> str:
    return _normalize_word(token.masked) if token else ""


@lru_cache(maxsize=100_000)
def _normalize_word(masked_word: str) -> str:
    return normalize_punctuation(masked_word).lower()


def _get_case(token: Token | None) -> str:
    return "none" if token is None or token.is_name or not token.masked.isalpha() else str(token.masked[0].isupper())


def _get_class(token: Token | None) -> str:
    """Return the part-of-speech tag, refined for names, person nouns, copulas and function words."""
    if token is None:
        return ""
    return "NAME" if token.is_name else _classify_word(token.masked, token.tag)


@lru_cache(maxsize=100_000)
def _classify_word(masked_word: str, tag: str) -> str:
    word = _normalize_word(masked_word)
    if tag.startswith("N"):
        return "PERSON" if is_person_noun(word.rstrip(".")) else "PEOPLE" if is_plural_person_noun(word) else tag
    if tag.startswith("V"):
        return "BE" if word in ("be", "is", "am", "are", "was", "were", "been", "being", "'s", "'m") else tag
    if word in ("it", "to", "of", "as", "by", "with", "who", "if"):
        return word
    return '"' if tag in ("``", "''") else tag
