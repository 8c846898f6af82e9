"""How the report names and describes each tested measure."""

from typing import NamedTuple

from verity_eq.analysis.measure_samples import THEME_MEASURE_PREFIX, VOCABULARY_MEASURE
from verity_eq.analysis.measures import QUOTE_LENGTH_MEASURE
from verity_eq.report.formatting import THEME_LABELS, format_percent, format_points


class Wording(NamedTuple):
    label: str
    sentence: str  # `{values}` stands for the list of each gender's `clause`.
    definition: str
    clause: str = "{value} of {people}"


MEASURE_WORDINGS = {
    "family_role": Wording(
        "Introduced as a relative",
        "{values} are introduced as someone\u2019s relative",
        "Or as a partner or parent: “his wife”, “her son”, “a father of three”.",
    ),
    "occupation": Wording(
        "Job or role given", "{values} have their job or role given", "“Senator Lee”, “a surgeon”, “the singer”."
    ),
    "age": Wording("Age given", "{values} have their age given", "“Lee, 34”, “in his fifties”."),
    "appearance": Wording(
        "Looks or clothes described", "{values} have their looks or clothes described", "Body, face, hair or clothes."
    ),
    "gender_marking": Wording(
        "Gender added to a role", "{values} have their gender added to a role", "“Female pilot”, “male nurse”."
    ),
    "first_name": Wording(
        "Called by first name",
        "when named again in one word, {values} are called by first name",
        "Of those named again in one word. Leaves out quotations, relatives who share a surname, and one-name stars.",
    ),
    "quoted": Wording(
        "Quoted", "{values} are quoted or paraphrased when a page names them", "Directly or in reported speech."
    ),
    QUOTE_LENGTH_MEASURE: Wording(
        "Length of quotes", "{values}", "Words on a page that quotes the person.",
        "quoted {people} get {value} per page",
    ),
    "agent": Wording(
        "Acting, not acted on",
        "people act, rather than being acted on, in {values}",
        "Share of verbs: “she won” rather than “she was praised”. Leaves out verbs of speech.",
        "{value} of the verbs about {people}",
    ),
    **{
        f"{sentiment}_sentiment": Wording(
            f"Clearly {sentiment} sentences",
            f"clearly {sentiment} sentences are {{values}}",
            f"Share of sentences that the software is very sure are {sentiment} toward the person.",
            "{value} of those about {people}",
        )
        for sentiment in ("negative", "positive")
    },
}  # fmt: skip


def get_measure_label(measure: str) -> str:
    if measure in MEASURE_WORDINGS:
        return MEASURE_WORDINGS[measure].label
    return "Adjectives overall" if measure == VOCABULARY_MEASURE else f"Adjectives about {get_theme_label(measure)}"


def get_theme_label(measure: str) -> str:
    theme = measure.removeprefix(THEME_MEASURE_PREFIX)
    return THEME_LABELS.get(theme, theme)


def format_value(value: float, measure: str) -> str:
    return f"{value:,.0f} words" if measure == QUOTE_LENGTH_MEASURE else format_percent(value)


def format_gap(difference: float, measure: str) -> str:
    return format_value(abs(difference), measure) if measure == QUOTE_LENGTH_MEASURE else format_points(difference)
