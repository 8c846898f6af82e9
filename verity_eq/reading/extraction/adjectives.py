"""Extracts the adjectives that are syntactically attached to a mention of a person."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from verity_eq.reading.factuality import (
    NEGATING_IDIOMS,
    NEGATION_WORDS,
    is_adjective_negated,
    is_clause_negated,
    is_irrealis,
)
from verity_eq.reading.lexicons.person_nouns import is_plural_person_noun
from verity_eq.reading.lexicons.word_lists import load_word_list
from verity_eq.reading.parser import SUBJECT_RELATIONS, Sentence, Token
from verity_eq.reading.syntax_patterns import (
    BE_FORMS,
    BECOME_FORMS,
    find_appositives,
    find_partitive_nouns,
    find_plural_title,
    find_predicate_nouns,
    find_subject,
    find_titles,
    is_role_noun,
    iter_conjuncts,
)

PARTICIPLES = load_word_list("participles")
PERSON_ADJECTIVES = load_word_list("person_adjectives")
LINKING_VERBS = BE_FORMS | BECOME_FORMS
LINKING_VERBS |= frozenset(
    "seem seems seemed seeming appear appears appeared appearing look looks looked looking sound sounds sounded "
    "sounding feel feels felt feeling stay stays stayed staying grow grows grew grown growing get gets got gotten "
    "getting prove proves proved proven turn turns turned keep keeps kept act acts acted fell went stood stands".split()
)
TRANSITIVE_LINKING_STEMS = ("keep", "kept", "get", "got", "turn", "prov", "grow", "grew")  # "She kept the plan quiet."
# Verbs that take a depictive predicate of their subject: "died young", "arrived exhausted".
DEPICTIVE_VERBS = frozenset(
    "die dies died arrive arrives arrived return returns returned emerge emerges emerged wake wakes woke sit sits sat "
    "lay lies".split()
)
# "Described her as", "is seen as", "served as", "came across as".
AS_COMPLEMENT_STEMS = (
    *("describ", "see", "saw", "regard", "view", "portray", "depict", "characteri", "know", "knew", "remember", "hail"),
    *("prais", "dismiss", "paint", "cast", "brand", "label", "perceiv", "recogni", "denounc", "critici", "attack"),
    *("refer", "serv", "work", "emerg", "came", "come", "identif", "laud", "present", "slam", "blast", "derid", "mock"),
)
EVALUATIVE_STEMS = (
    "find",
    "found",
    "call",
    "consider",
    "deem",
    "label",
    "brand",
    "declar",
    "think",
    "thought",
    "believ",
)
OBJECT_COMPLEMENT_STEMS = (
    *EVALUATIVE_STEMS,
    *"mak made leav left keep kept hold held nam dub render prov pronounc".split(),
)
# These modify the group, not its member: "one of the few".
GROUP_QUANTIFIERS = frozenset("few many several other only first last early".split())
PAIR_NOUNS = ("couple", "pair", "duo")
DEGREE_ADVERBS = frozenset("very so too quite extremely pretty more most less".split())


class AdjectiveMatch(NamedTuple):
    first_token: Token  # A hyphenated word is several tokens.
    last_token: Token
    relation: str
    negated: bool


def extract_adjectives(mention: Token) -> Iterator[AdjectiveMatch]:
    seen = set()
    for word, relation, negated in _find_candidates(mention):
        first_token, last_token = get_hyphenated_span(word)
        if first_token not in seen and _is_adjective(word, first_token, last_token):
            seen.add(first_token)
            yield AdjectiveMatch(first_token, last_token, relation, negated)


@lru_cache(maxsize=1)
def _index_verbs_by_subject(sentence: Sentence) -> dict[Token, list[Token]]:
    verbs_by_subject: dict[Token, list[Token]] = {}
    for verb in sentence.tokens:
        if verb.children and verb.tag.startswith("V") and (subject := find_subject(verb)) and not is_irrealis(verb):
            for conjunct in iter_conjuncts(subject):
                for mention in (conjunct, *(name for name in conjunct.get_dependents("appos") if name.is_name)):
                    verbs_by_subject.setdefault(mention, []).append(verb)
    return verbs_by_subject


def get_hyphenated_span(word: Token) -> tuple[Token, Token]:
    return _follow_hyphens(word, -1), _follow_hyphens(word, 1)


def _follow_hyphens(word: Token, offset: int) -> Token:
    while (
        (hyphen := word.get_neighbor(offset))
        and hyphen.text in ("-", "‐", "‑")
        and (other := hyphen.get_neighbor(offset))
    ):
        left, right = (other, word) if offset < 0 else (word, other)
        if left.end + 1 != right.start or not other.text[0].isalnum():
            break
        word = other
    return word


def _find_candidates(mention: Token) -> Iterator[tuple[Token, str, bool]]:
    yield from _find_modifiers(mention, "attributive", False)
    if mention.is_name:
        for title in filter(None, (*find_titles(mention), find_plural_title(mention), _find_group_noun(mention))):
            yield from _find_modifiers(title, "attributive", False)
        # An adjective directly before a name nearly always modifies it, whichever head the parser assigned.
        if (previous := mention.get_neighbor(-1)) and previous.relation == "amod" and _is_head_name(mention):
            yield previous, "attributive", False
    for noun in find_appositives(mention):
        yield from _find_modifiers(
            noun, "attributive" if noun.get_word_at(1) != "," and noun is mention.head else "apposition", False
        )
    for word in mention.get_dependents("appos", "acl"):
        if word.tag.startswith("JJ") and not word.get_dependents("det"):  # "Lee, calm as ever, left."
            yield from _expand_conjuncts(word, "apposition", False)
        yield from _find_partitive_modifiers(word, "apposition", False)
    if mention.lower not in ("his", "hers") or mention.is_name:  # The subject of "His was brave" is a thing.
        for verb in _index_verbs_by_subject(mention.sentence).get(mention, ()):
            yield from _find_subject_predicates(verb)
    # "They called the striker, Lee, fearless".
    phrase = mention.head if mention.relation == "appos" and mention.head in find_appositives(mention) else mention
    head = phrase.head
    if phrase.relation == "dobj":
        yield from _find_object_complements(head, anchor=mention)
    elif phrase.relation == "pobj" and head.lower in ("to", "of") and head.head.lower.startswith(("refer", "th")):
        yield from _find_as_complements(head.head)
    elif phrase.relation == "nsubj" and head.relation == "ccomp":  # "Customers find him cheerful."
        verbless = not head.tag.startswith("V") or head.lower in PARTICIPLES
        if verbless and head.head.lower.startswith(OBJECT_COMPLEMENT_STEMS):
            yield from _expand_complement(head, "object complement", is_clause_negated(head.head))


def _find_subject_predicates(verb: Token) -> Iterator[tuple[Token, str, bool]]:
    negated = is_clause_negated(verb)
    if verb.lower in LINKING_VERBS and not (
        verb.lower.startswith(TRANSITIVE_LINKING_STEMS) and verb.get_dependents("dobj")
    ):
        for word in verb.get_dependents("acomp", "oprd", "attr"):
            if not word.tag.startswith("N") or word.relation == "acomp":
                yield from _expand_conjuncts(word, "predicate", negated)
        complement = verb.get_neighbor(3) if (verb.get_word_at(1), verb.get_word_at(2)) in NEGATING_IDIOMS else None
        if (
            complement and complement.tag == "JJ" and complement.head.index < complement.index
        ):  # The parse of these idioms is unreliable.
            yield from _expand_conjuncts(complement, "predicate", negated)
        for word in verb.get_dependents("attr", "prep"):
            yield from _find_partitive_modifiers(word, "predicate noun", negated)
        for noun in find_predicate_nouns(verb):
            yield from _find_modifiers(noun, "predicate noun", negated)
        for word in verb.get_dependents("conj"):
            if word.tag.startswith("JJ") and not word.get_dependents(*SUBJECT_RELATIONS):
                yield from _expand_conjuncts(word, "predicate", False)
    elif verb.get_dependents("auxpass") or (verb.relation in ("acl", "advcl") and verb.tag == "VBN"):
        if verb.lower in PARTICIPLES and verb.get_dependents("auxpass") and not verb.get_dependents("agent"):
            yield from _expand_conjuncts(verb, "predicate", negated)
        yield from _find_object_complements(verb, anchor=verb)
    elif verb.lower in DEPICTIVE_VERBS and not verb.get_dependents("dobj", "ccomp"):
        for word in verb.get_dependents("acomp", "oprd"):
            if word.get_word_at(1) in ("", ".", ",", "and", "but", "at", "in", "after", "from"):
                yield from _expand_conjuncts(word, "predicate", negated)
    elif verb.lower in ("strike", "strikes", "struck"):  # "She strikes them as aloof."
        for preposition in verb.get_dependents("prep"):
            for word in preposition.get_dependents("amod") if preposition.lower == "as" else ():
                yield from _expand_conjuncts(word, "described as", negated)
    if not verb.get_dependents("dobj") and verb.lower.startswith(("serv", "work", "emerg", "came", "come", "identif")):
        yield from _find_as_complements(verb)
    for noun in _find_adjunct_roles(verb):
        yield from _expand_complement(noun, "apposition", False)
    for word in verb.get_dependents("advcl"):  # "Calm and precise, she won."
        subordinators = {
            subordinator.lower for subordinator in word.get_dependents("mark")
        }  # "She ran while pregnant."
        is_predicative = subordinators <= {"while", "although", "though"} if subordinators else word.index < verb.index
        if word.tag == "JJ" and is_predicative and not word.get_dependents(*SUBJECT_RELATIONS):
            yield from _expand_conjuncts(word, "apposition", False)


def _find_group_noun(name: Token) -> Token | None:
    """Return the noun in "the happy couple Lee and Kim" and in "prominent lawyers such as Lee and Kim"."""
    while name.relation == "conj" and name.head.is_name:
        name = name.head
    if name.get_word_at(-1) in PAIR_NOUNS and name.get_dependents("conj"):
        return name.get_neighbor(-1)
    preposition, noun = name.head, name.head.head
    is_example = preposition.lower in ("including", "like") or preposition.get_word_at(-1) == "such"
    return noun if name.relation == "pobj" and is_example and is_plural_person_noun(noun.lower) else None


def _is_head_name(name: Token) -> bool:
    """Reject "the new Lee film" and "young Lee's film", where the adjective may modify "film"."""
    return name.relation not in ("compound", "nmod", "amod", "npadvmod", "poss") and name.get_word_at(1) not in (
        "-",
        "'s",
    )


def _find_adjunct_roles(verb: Token) -> Iterator[Token]:
    """Yield role nouns in adjuncts: "as a young lawyer, she won", "she was born in Leeds, the child of a baker"."""
    for word in verb.get_dependents("prep", "npadvmod"):
        if word.lower == "as" and word.get_word_at(-1) not in ("such", "well"):
            between = verb.sentence.tokens[verb.index + 1 : word.index]
            if not any(t.is_name or t.masked.lower() == "her" or _is_person_object(t) for t in between):
                yield from (noun for noun in word.get_dependents("pobj") if noun.tag == "NN" and is_role_noun(noun))
        elif word.tag == "NN" and is_role_noun(word) and word.get_dependents("det") and word.get_word_at(1) != "-":
            yield word


def _is_person_object(token: Token) -> bool:
    return token.relation in ("dobj", "pobj") and (is_role_noun(token) or token.lower in ("me", "you", "us", "them"))


def _find_object_complements(verb: Token, anchor: Token) -> Iterator[tuple[Token, str, bool]]:
    if verb.lower.startswith(OBJECT_COMPLEMENT_STEMS):
        for word in verb.get_dependents("oprd", "acomp"):
            if word.index > anchor.index:
                yield from _expand_complement(word, "object complement", is_clause_negated(verb))
    yield from _find_as_complements(verb)
    # The parser may mistake this "as" for the comparative in "as tall as".
    complement = (
        anchor.get_neighbor(2) if anchor.get_word_at(1) == "as" and verb.lower.startswith(AS_COMPLEMENT_STEMS) else None
    )
    if complement and complement.tag == "JJ" and complement.relation != "amod" and complement.get_word_at(1) != "as":
        yield from _expand_conjuncts(complement, "described as", is_clause_negated(verb))


def _find_as_complements(verb: Token) -> Iterator[tuple[Token, str, bool]]:
    if verb.lower.startswith((*AS_COMPLEMENT_STEMS, "think", "thought")):
        for preposition in verb.get_dependents("prep"):
            if preposition.lower == "as":
                for word in preposition.get_dependents("amod", "pobj", "acomp", "pcomp"):
                    yield from _expand_complement(word, "described as", is_clause_negated(verb))


def _expand_complement(word: Token, relation: str, negated: bool) -> Iterator[tuple[Token, str, bool]]:
    if word.tag in ("NN", "NNP"):
        for noun in iter_conjuncts(word):
            if is_role_noun(noun):
                yield from _find_modifiers(noun, relation, negated)
    elif word.lower == "one":
        yield from _find_partitive_modifiers(word, relation, negated)
    else:
        yield from _expand_conjuncts(word, relation, negated)


def _find_partitive_modifiers(word: Token, relation: str, negated: bool) -> Iterator[tuple[Token, str, bool]]:
    for noun in find_partitive_nouns(word):
        yield from (
            candidate
            for candidate in _find_modifiers(noun, relation, negated)
            if candidate[0].lower not in GROUP_QUANTIFIERS
        )


def _find_modifiers(noun: Token, relation: str, negated: bool) -> Iterator[tuple[Token, str, bool]]:
    negated = negated or any(word.lower in NEGATION_WORDS for word in noun.get_dependents("det", "neg"))
    for word in noun.get_dependents("amod"):
        if get_hyphenated_span(word)[1].index < get_hyphenated_span(noun)[0].index or word.index > noun.index:
            yield from _expand_conjuncts(word, relation, negated)
    if not negated and noun.tag == "NN":  # "Lee is a lawyer who is always calm."
        for verb in noun.get_dependents("relcl"):
            if noun.get_word_at(1) == "who" and verb in _index_verbs_by_subject(noun.sentence).get(noun, ()):
                yield from _find_subject_predicates(verb)


def _expand_conjuncts(word: Token, relation: str, negated: bool) -> Iterator[tuple[Token, str, bool]]:
    """Yield `word` and its conjuncts. Negation scopes over "or" and "and", and ends at "but"."""
    if word.lower in ("kind", "sort") and word.get_word_at(1) == "of":  # "He is kind of shy."
        word = word.get_neighbor(2) or word
    word_negated = is_adjective_negated(get_hyphenated_span(word)[0], negated)
    yield word, relation, word_negated
    is_contrastive = any(conjunction.lower in ("but", "yet") for conjunction in word.get_dependents("cc"))
    for other in word.get_dependents("conj", "amod"):
        if other.get_dependents(*SUBJECT_RELATIONS) or (other.relation == "amod" and other.get_word_at(1) != ","):
            continue
        other_negated = word_negated and not is_contrastive and other.get_word_at(-1) not in ("just", "merely", "only")
        if other.tag == "NN" and is_role_noun(other):
            yield from _find_modifiers(other, relation, other_negated)
        else:
            yield from _expand_conjuncts(other, relation, other_negated)


def _is_adjective(word: Token, first_token: Token, last_token: Token) -> bool:
    if word.is_name or not any(letter.isalpha() for letter in word.text):
        return False
    if first_token is not last_token:
        return not any(token.is_name for token in word.sentence.tokens[first_token.index : last_token.index + 1])
    if word.lower in PARTICIPLES:  # Not "Lee, 28, surprised everyone".
        return not word.get_dependents("dobj")
    return word.tag.startswith("JJ") or (
        word.relation == "acomp" and word.tag == "VBN" and word.get_word_at(-1) in DEGREE_ADVERBS
    )
