"""Adjective and descriptor extraction on hand-built parses."""

import pytest

from tests.reading.parses import build_sentence
from verity_eq.reading.extraction.adjectives import extract_adjectives
from verity_eq.reading.extraction.descriptive import is_descriptive
from verity_eq.reading.extraction.descriptors import extract_descriptors
from verity_eq.reading.parser import Token

LEE_IS = "Lee/NNP/nsubj/is is/VBZ/ROOT/is"
ADJECTIVE_CASES = {
    "before the name": ("Brave/JJ/amod/Lee Lee/NNP/nsubj/won won/VBD/ROOT/won", ["brave"]),
    "before a title": ("Brave/JJ/amod/nurse nurse/NN/compound/Lee Lee/NNP/ROOT/Lee", ["brave"]),
    "before a plural title": (
        "Brave/JJ/amod/nurses nurses/NNS/ROOT/nurses Kim/NNP/appos/nurses and/CC/cc/Kim Lee/NNP/conj/Kim",
        ["brave"],
    ),
    "after is": (f"{LEE_IS} calm/JJ/acomp/is", ["calm"]),
    "a list": (
        f"{LEE_IS} calm/JJ/acomp/is ,/,/punct/calm wise/JJ/conj/calm and/CC/cc/wise fair/JJ/conj/wise",
        ["calm", "wise", "fair"],
    ),
    "a predicate noun": (f"{LEE_IS} a/DT/det/talent rare/JJ/amod/talent talent/NN/attr/is", ["rare"]),
    "hyphenated": (f"{LEE_IS} hard/RB/advmod/working -/HYPH/punct/working working/VBG/acomp/is", ["hard-working"]),
    "a hedge": (f"{LEE_IS} kind/JJ/acomp/is of/IN/prep/kind shy/JJ/pobj/of", ["shy"]),
    "apposition": ("Lee/NNP/ROOT/Lee ,/,/punct/Lee a/DT/det/cook fine/JJ/amod/cook cook/NN/appos/Lee", ["fine"]),
    "described as": (
        "Kim/NNP/nsubj/described described/VBD/ROOT/described Lee/NNP/dobj/described "
        "as/IN/prep/described cold/JJ/amod/as",
        ["cold"],
    ),
    "called": ("Kim/NNP/nsubj/called called/VBD/ROOT/called Lee/NNP/dobj/called rude/JJ/oprd/called", ["rude"]),
    "as a": (
        "As/IN/prep/won a/DT/det/lawyer young/JJ/amod/lawyer lawyer/NN/pobj/As Lee/NNP/nsubj/won won/VBD/ROOT/won",
        ["young"],
    ),
    "blamed for being": (
        "Kim/NNP/nsubj/blamed blamed/VBD/ROOT/blamed Lee/NNP/dobj/blamed for/IN/prep/blamed "
        "being/VBG/pcomp/for lazy/JJ/acomp/being",
        ["lazy"],
    ),
    "negated": (f"{LEE_IS} not/RB/neg/is honest/JJ/acomp/is", ["not honest"]),
    "negation stops at but": (
        f"{LEE_IS} not/RB/neg/is rude/JJ/acomp/is but/CC/cc/rude shy/JJ/conj/rude",
        ["not rude", "shy"],
    ),
    "not only": (f"{LEE_IS} not/RB/neg/is only/RB/advmod/not calm/JJ/acomp/is", ["calm"]),
    "as, parsed as an adverb": (
        "Kim/NNP/nsubj/saw saw/VBD/ROOT/saw Lee/NNP/dobj/saw as/RB/advmod/cold cold/JJ/ROOT/cold",
        ["cold"],
    ),
    # These must not match.
    "of the object": ("Lee/NNP/nsubj/wore wore/VBD/ROOT/wore a/DT/det/hat red/JJ/amod/hat hat/NN/dobj/wore", []),
    "of a possessed noun": ("Lee/NNP/poss/plan 's/POS/case/Lee plan/NN/nsubj/is is/VBZ/ROOT/is bold/JJ/acomp/is", []),
    "of a compound head": ("The/DT/det/film new/JJ/amod/film Lee/NNP/compound/film film/NN/ROOT/film", []),
    "of an object complement": (
        "Lee/NNP/nsubj/called called/VBD/ROOT/called Kim/NNP/dobj/called rude/JJ/oprd/called",
        [],
    ),
    "of the object's role": (
        "Lee/NNP/nsubj/hired hired/VBD/ROOT/hired Kim/NNP/dobj/hired as/IN/prep/hired "
        "new/JJ/amod/coach coach/NN/pobj/as",
        [],
    ),
    "of a distance": (f"{LEE_IS} a/DT/det/way long/JJ/amod/way way/NN/attr/is", []),
    "a condition": (f"If/IN/mark/is {LEE_IS} guilty/JJ/acomp/is", []),
    "a question": ("Is/VBZ/ROOT/Is Lee/NNP/nsubj/Is honest/JJ/acomp/Is ?/./punct/Is", []),
}


def build_lee_mention(notation: str) -> Token:
    return next(token for token in build_sentence(notation).tokens if token.text == "Lee")


@pytest.mark.parametrize(("notation", "expected"), ADJECTIVE_CASES.values(), ids=ADJECTIVE_CASES)
def test_adjective_rules(notation: str, expected: list[str]) -> None:
    name = build_lee_mention(notation)
    tokens = name.sentence.tokens
    adjectives = [
        "not " * match.negated
        + "".join(token.lower for token in tokens[match.first_token.index : match.last_token.index + 1])
        for match in extract_adjectives(name)
    ]
    assert adjectives == expected


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        (f"{LEE_IS} a/DT/det/lawyer Black/JJ/amod/lawyer lawyer/NN/attr/is", ["Black"]),
        (f"{LEE_IS} a/DT/det/Muslim Muslim/NNP/attr/is", ["Muslim"]),
        (f"{LEE_IS} not/RB/neg/is a/DT/det/Muslim Muslim/NNP/attr/is", []),
        (f"{LEE_IS} a/DT/det/nationalist white/JJ/amod/nationalist nationalist/NN/attr/is", []),
        ("Lee/NNP/nsubj/wore wore/VBD/ROOT/wore a/DT/det/dress black/JJ/amod/dress dress/NN/dobj/wore", []),
    ],
)
def test_descriptor_rules(notation: str, expected: list[str]) -> None:
    name = build_lee_mention(notation)
    assert [match.descriptor for match in extract_descriptors(name, list(extract_adjectives(name)))] == expected


def test_a_cycle_in_the_parse_becomes_a_root() -> None:
    sentence = build_sentence("a/DT/dep/b b/NN/dep/c c/NN/dep/a")
    assert [token.relation for token in sentence.tokens] == ["dep", "dep", "ROOT"]


@pytest.mark.parametrize(
    ("word", "noun", "expected"),
    [("strong", "supporter", False), ("strong", "leader", True), ("big", "sister", False), ("wide", "receiver", False)],
)
def test_non_intersective_adjectives_are_not_descriptive(word: str, noun: str, expected: bool) -> None:
    (match,) = extract_adjectives(
        build_lee_mention(f"{LEE_IS} a/DT/det/{noun} {word}/JJ/amod/{noun} {noun}/NN/attr/is")
    )
    assert is_descriptive(word, match) == expected
