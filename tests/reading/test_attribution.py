"""Quote attribution on hand-built parses."""

import pytest

from tests.reading.parses import PARAGRAPH, build_document, format_clause

OPEN, CLOSE = "“/``/punct/won", "”/''/punct/won"
WE_WON = "We/PRP/nsubj/won won/VBD/{} easily/RB/advmod/won"
QUOTE = f"{OPEN} {WE_WON.format('ccomp/said')} ,/,/punct/won {CLOSE}"
LEE_SAID = "Lee/NNP/nsubj/said said/VBD/ROOT/said"
UNCLOSED_QUOTE = f"{OPEN} {WE_WON.format('ROOT/won')} ././punct/won"
BARE_QUOTE = f"{UNCLOSED_QUOTE} {CLOSE}"
PRICES_ROSE = "prices/NNS/nsubj/rose rose/VBD/ccomp/{}"
CUED = ("Lee", "direct", "“We won easily,”")
UNCUED = ("Lee", "direct", "“We won easily.”")
REPORTED = ("Lee", "reported", "prices rose")
CASES = {
    "cue after the quotation": ([f"{QUOTE} {LEE_SAID}"], [CUED]),
    "inverted cue parsed as an object": ([f"{QUOTE} said/VBD/ROOT/said Lee/NNP/dobj/said"], [CUED]),
    "speaker, not addressee": (
        [f"{QUOTE.replace('said', 'told')} Lee/NNP/nsubj/told told/VBD/ROOT/told Kim/NNP/dobj/told"],
        [CUED],
    ),
    "reported speech": ([f"{LEE_SAID} {PRICES_ROSE.format('said')}"], [REPORTED]),
    "according to": (
        ["prices/NNS/nsubj/rose rose/VBD/ROOT/rose according/VBG/prep/rose to/IN/prep/according Lee/NNP/pobj/to"],
        [REPORTED],
    ),
    "speaker continues": ([f"{QUOTE} {LEE_SAID}", BARE_QUOTE], [CUED, UNCUED]),
    "speaker continues in the next paragraph": ([f"{QUOTE} {LEE_SAID}", PARAGRAPH, BARE_QUOTE], [CUED, UNCUED]),
    "unclosed quotation takes the next speaker": (
        [UNCLOSED_QUOTE, PARAGRAPH, f"{QUOTE} {LEE_SAID}"],
        [("Lee", "direct", "“We won easily."), CUED],
    ),
    "name and colon": ([f"Lee/NNP/ROOT/Lee :/:/punct/Lee {BARE_QUOTE.replace('ROOT/won', 'ccomp/Lee')}"], [UNCUED]),
    "subject of the narration": ([format_clause("Lee"), BARE_QUOTE], [UNCUED]),
    "narration changes the speaker": (
        [f"{QUOTE} {LEE_SAID}", format_clause("Kim"), BARE_QUOTE],
        [CUED, ("Kim", *UNCUED[1:])],
    ),
    # These must not match.
    "no cue and no narration": ([BARE_QUOTE, format_clause("Lee")], []),
    "closed quotation does not take the next speaker": ([BARE_QUOTE, PARAGRAPH, f"{QUOTE} {LEE_SAID}"], [CUED]),
    "negated cue": ([f"Lee/NNP/nsubj/said never/RB/neg/said said/VBD/ROOT/said {PRICES_ROSE.format('said')}"], []),
    "modal cue": ([f"Lee/NNP/nsubj/say will/MD/aux/say say/VB/ROOT/say {PRICES_ROSE.format('say')}"], []),
    "cognition verb": ([f"Lee/NNP/nsubj/thought thought/VBD/ROOT/thought {PRICES_ROSE.format('thought')}"], []),
    "passive subject is the addressee": (
        [f"Lee/NNP/nsubjpass/told was/VBD/auxpass/told told/VBN/ROOT/told {PRICES_ROSE.format('told')}"],
        [],
    ),
    "title of a work": (
        [
            "Lee/NNP/nsubj/wrote wrote/VBD/ROOT/wrote “/``/punct/Road The/DT/det/Road Long/NNP/compound/Road "
            "Road/NNP/dobj/wrote ”/''/punct/Road"
        ],
        [],
    ),
    "cue inside a quotation": (
        [f"“/``/punct/said {LEE_SAID} {PRICES_ROSE.format('said')} ././punct/said ”/''/punct/said"],
        [],
    ),
}


@pytest.mark.parametrize(("notations", "expected"), CASES.values(), ids=CASES)
def test_speaker_kind_and_span(notations: list[str], expected: list[tuple[str, str, str]]) -> None:
    document = build_document(*notations)
    quotes = [
        (item.speaker.text, item.kind, document.text[item.start : item.end]) for item in document.attribute_quotes()
    ]
    assert quotes == expected
