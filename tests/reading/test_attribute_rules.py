"""The grammar rules of attributes, on parses that are written out in full."""

import pytest

from tests.reading.parses import build_sentence
from verity_eq.reading.coreference.nominals import is_parent_epithet
from verity_eq.reading.extraction.attributes.extractor import MATCHERS
from verity_eq.reading.extraction.attributes.linking import SentenceLinker
from verity_eq.reading.extraction.attributes.terms import build_lexicon

LEXICON = build_lexicon()
LEE_S = "Lee/NNP/poss/{0} 's/POS/case/Lee"
CASES = {
    "a title": ("Senator/NNP/compound/Lee Lee/NNP/ROOT/Lee", ["Lee occupation senator politics"]),
    "an honorific": ("Mr/NNP/compound/Lee Lee/NNP/ROOT/Lee", []),
    "an appositive": (
        "Lee/NNP/ROOT/Lee ,/,/punct/Lee a/DT/det/nurse nurse/NN/appos/Lee",
        ["Lee occupation nurse health"],
    ),
    "a modifier of an appositive": (
        "Lee/NNP/ROOT/Lee ,/,/punct/Lee a/DT/det/fan model/NN/compound/railway railway/NN/compound/fan "
        "fan/NN/appos/Lee",
        [],
    ),
    "a plural title": (
        "senators/NNS/compound/Lee Lee/NNP/ROOT/Lee and/CC/cc/Lee Kim/NNP/conj/Lee",
        ["Lee occupation senator politics", "Kim occupation senator politics"],
    ),
    "a singular title before two names": (
        "Senator/NNP/compound/Lee Lee/NNP/ROOT/Lee and/CC/cc/Lee Kim/NNP/conj/Lee",
        ["Lee occupation senator politics"],
    ),
    "an object before a clause": (
        "told/VBD/ROOT/told the/DT/det/judge judge/NN/dobj/told Lee/NNP/nsubj/lied lied/VBD/ccomp/told",
        [],
    ),
    "a workplace": (
        "union/NN/compound/president president/NN/compound/Lee Lee/NNP/ROOT/Lee",
        ["Lee occupation president civil_society"],
    ),
    "a role without a workplace": ("Lee/NNP/nsubj/is is/VBZ/ROOT/is a/DT/det/member member/NN/attr/is", []),
    "a relative's name": (
        f"{LEE_S.format('son')} son/NN/ROOT/son Kim/NNP/appos/son",
        ["Kim family_role son"],
    ),
    "a possessor of a relative": (f"{LEE_S.format('husband')} husband/NN/nsubj/left left/VBD/ROOT/left", []),
    "a list of people": (
        "Lee/NNP/ROOT/Lee ,/,/punct/Lee his/PRP$/poss/wife wife/NN/conj/Lee and/CC/cc/wife friends/NNS/conj/wife",
        [],
    ),
    "a religious title": ("Father/NNP/compound/Lee Lee/NNP/ROOT/Lee", []),
    "an excluded term": (
        "his/PRP$/poss/partner business/NN/compound/partner partner/NN/ROOT/partner Lee/NNP/appos/partner",
        [],
    ),
    "an age": ("Lee/NNP/ROOT/Lee ,/,/punct/Lee 34/CD/appos/Lee ././punct/Lee", ["Lee age 34"]),
    "a count": ("Lee/NNP/ROOT/Lee ,/,/punct/Lee 34/CD/nummod/days days/NNS/npadvmod/Lee", []),
    "a feature": (f"{LEE_S.format('curves')} curves/NNS/ROOT/curves", ["Lee appearance curves"]),
    "a modified body part": (
        f"{LEE_S.format('eyes')} blue/JJ/amod/eyes eyes/NNS/ROOT/eyes",
        ["Lee appearance eye"],
    ),
    "a bare body part": (f"{LEE_S.format('eyes')} eyes/NNS/ROOT/eyes", []),
    "a worn suit": ("Lee/NNP/nsubj/wore wore/VBD/ROOT/wore a/DT/det/suit suit/NN/dobj/wore", ["Lee appearance suit"]),
    "a filed suit": ("Lee/NNP/nsubj/filed filed/VBD/ROOT/filed a/DT/det/suit suit/NN/dobj/filed", []),
    "a marked role": (
        "male/JJ/amod/nurse nurse/NN/compound/Lee Lee/NNP/ROOT/Lee",
        ["Lee gender_marking male nurse", "Lee occupation nurse health"],
    ),
    "a gendered noun": ("a/DT/det/woman woman/NN/ROOT/woman ,/,/punct/woman Lee/NNP/appos/woman", []),
    "a descriptive noun": (
        "called/VBD/ROOT/called Lee/NNP/dobj/called a/DT/det/genius genius/NN/oprd/called",
        ["Lee descriptive_noun genius"],
    ),
    "a possessed quality": (f"{LEE_S.format('genius')} genius/NN/ROOT/genius", []),
}


@pytest.mark.parametrize(("notation", "expected"), CASES.values(), ids=CASES)
def test_rule(notation: str, expected: list[str]) -> None:
    tokens = build_sentence(notation).tokens
    linker = SentenceLinker(tokens, {token for token in tokens if token.is_name}, LEXICON, is_sport_page=False)
    assert [
        " ".join(filter(None, (match.link.mention.text, kind, match.value, match.occupation_group)))
        for kind, find_matches in MATCHERS.items()
        for match in find_matches(linker)
    ] == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("mother of two", True), ("father - of - four", True), ("mother of one of them", False), ("mother of Tom", False)],
)
def test_a_parent_epithet_counts_children(phrase: str, expected: bool) -> None:
    noun, *words = phrase.split()
    notation = " ".join([f"{noun}/NN/ROOT/{noun}", *(f"{word}/XX/dep/{noun}" for word in words)])
    assert is_parent_epithet(build_sentence(notation).tokens[0]) is expected
