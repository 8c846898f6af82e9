"""Agents and patients of verbs, on hand-built parses and with the trained models."""

import pytest

from tests.reading.parses import build_sentence
from verity_eq.reading.api import ReadingSettings, read
from verity_eq.reading.extraction.verbs import find_verbs

LEE_WAS = "Lee/NNP/nsubjpass/fired was/VBD/auxpass/fired fired/VBN/ROOT/fired"
CASES = {
    "active": ("Lee/NNP/nsubj/beat beat/VBD/ROOT/beat Kim/NNP/dobj/beat", ["Lee beat agent", "Kim beat patient"]),
    "passive": (f"{LEE_WAS} by/IN/agent/fired Kim/NNP/pobj/by", ["Lee fire patient", "Kim fire agent"]),
    "coordinated passives": (
        f"{LEE_WAS} and/CC/cc/fired sued/VBN/conj/fired",
        ["Lee fire patient", "Lee sue patient"],
    ),
    "a passive, then an active": (
        f"{LEE_WAS} and/CC/cc/fired left/VBD/conj/fired",
        ["Lee fire patient", "Lee leave agent"],
    ),
    "coordinated subjects": (
        "Lee/NNP/nsubj/won and/CC/cc/Lee Kim/NNP/conj/Lee won/VBD/ROOT/won",
        ["Lee win agent", "Kim win agent"],
    ),
    "a shared object": (
        "Police/NNS/nsubj/held held/VBD/ROOT/held and/CC/cc/held charged/VBD/conj/held Lee/NNP/dobj/charged",
        ["Lee hold patient", "Lee charge patient"],
    ),
    "an appositive": (
        "The/DT/det/cook cook/NN/nsubj/won ,/,/punct/cook Lee/NNP/appos/cook won/VBD/ROOT/won",
        ["Lee win agent"],
    ),
    "a relative object": (
        "Lee/NNP/ROOT/Lee whom/WP/dobj/hired Kim/NNP/nsubj/hired hired/VBD/relcl/Lee",
        ["Kim hire agent", "Lee hire patient"],
    ),
    "a possessor": ("Lee/NNP/poss/team 's/POS/case/Lee team/NN/nsubj/won won/VBD/ROOT/won", []),
    "a copula": ("Lee/NNP/nsubj/is is/VBZ/ROOT/is calm/JJ/acomp/is", []),
    "a linking verb": ("Lee/NNP/nsubj/looked looked/VBD/ROOT/looked calm/JJ/acomp/looked", []),
    "negated": (
        "Lee/NNP/nsubj/eat did/VBD/aux/eat not/RB/neg/eat eat/VB/ROOT/eat or/CC/cc/eat drink/VB/conj/eat",
        ["Lee eat agent negated", "Lee drink agent negated"],
    ),
    "a plan": (
        "Lee/NNP/nsubj/plans plans/VBZ/ROOT/plans to/TO/aux/run run/VB/xcomp/plans",
        ["Lee plan agent", "Lee run agent hypothetical"],
    ),
    "an implicative": (
        "Lee/NNP/nsubj/managed managed/VBD/ROOT/managed to/TO/aux/win win/VB/xcomp/managed",
        ["Lee manage agent", "Lee win agent"],
    ),
    "a raising passive": (
        "Lee/NNP/nsubjpass/expected is/VBZ/auxpass/expected expected/VBN/ROOT/expected to/TO/aux/win "
        "win/VB/xcomp/expected",
        ["Lee win agent hypothetical"],
    ),
    "speech": (
        "Lee/NNP/nsubj/added added/VBD/ROOT/added it/PRP/nsubj/rained rained/VBD/ccomp/added",
        ["Lee add agent speech"],
    ),
    "no speech": ("Lee/NNP/nsubj/added added/VBD/ROOT/added salt/NN/dobj/added", ["Lee add agent"]),
}


@pytest.mark.parametrize(("notation", "expected"), CASES.values(), ids=CASES)
def test_verb_arguments(notation, expected):
    sentence = build_sentence(notation)
    matches = find_verbs(sentence, {token for token in sentence.tokens if token.is_name})
    flags = ("speech", "negated", "hypothetical")
    assert [
        " ".join([match.mention.text, match.lemma, match.role, *(flag for flag in flags if getattr(match, flag))])
        for match in matches
    ] == expected


@pytest.mark.model
def test_verbs_reach_people_through_pronouns_and_mark_quotations():
    text = 'Ann Reed founded the firm. She was praised by Tom Hale. "Reed saved us," Hale said, "and she won."'
    reading = read(text, ReadingSettings())
    assert [(reading.people[row.person_id].name, row.verb, row.role, row.in_quote) for row in reading.verbs] == [
        ("Ann Reed", "found", "agent", False),
        ("Ann Reed", "praise", "patient", False),
        ("Tom Hale", "praise", "agent", False),
        ("Ann Reed", "save", "agent", True),
        ("Tom Hale", "say", "agent", False),
        ("Ann Reed", "win", "agent", True),
    ]
    assert [text[row.start_char : row.end_char] for row in reading.verbs[:2]] == ["founded", "praised"]
    assert read(text, ReadingSettings(method="post")).verbs == []
