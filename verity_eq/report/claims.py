"""Significant findings, rendered as English sentences."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from verity_eq.analysis.findings import COMPARED_GENDERS, Row
from verity_eq.analysis.measure_samples import THEME_MEASURE_PREFIX, VOCABULARY_MEASURE
from verity_eq.analysis.measures import QUOTE_LENGTH_MEASURE
from verity_eq.report.formatting import GENDER_NOUNS, format_count, format_list
from verity_eq.report.wording import MEASURE_WORDINGS, format_gap, format_value, get_theme_label
from verity_eq.schema.constants import ALL

MAX_EXAMPLE_WORDS = 4
MAX_OTHER_CELLS = 2


class GroupValue(NamedTuple):
    gender: str  # `others` for women and men together.
    people: str
    value: float
    text: str


class Claim(NamedTuple):
    """One significant difference, described for the widest cell in which it is significant."""

    test: Row
    sentence: str
    values: list[GroupValue]  # Those that `sentence` states.
    details: list[str]
    caveats: list[str]
    words: dict[str, list[Row]]  # Example words by gender, each with its `adjective` and `uses`.


def build_claims(tests: Sequence[Row]) -> list[Claim]:
    """Return one claim per comparison, measure and direction. Robust claims about the whole publisher come first.

    Each of `tests` is a significant row of one domain's `findings`. An adjective test gets example words if it has its
    cell's `ranked_words` and `distinctive_words`.
    """
    tests_by_claim = defaultdict(list)
    for test in sorted(tests, key=_get_sort_key):
        if not test["repeats_wider_cell"]:
            tests_by_claim[test["comparison"], test["measure"], test["difference"] > 0].append(test)
    claims = [_build_claim(widest, others) for widest, *others in tests_by_claim.values()]
    return sorted(claims, key=lambda claim: (bool(claim.test["fragile"]), claim.test["measure"] == VOCABULARY_MEASURE))


def _get_sort_key(test: Row) -> tuple[Any, ...]:
    """Order tests by the width of their cell, then by strength."""
    filter_count = (test["vertical"] != ALL) + (test["sentiment"] != ALL)
    effect_size = abs(test["difference"]) / max(test["chance_difference"], 1e-9)
    key = (test[column] for column in ("vertical", "sentiment", "comparison", "measure"))
    return filter_count, test["vertical"] != ALL, test["p_value"], -round(effect_size, 6), *key


def _build_claim(test: Row, other_tests: Sequence[Row]) -> Claim:
    genders = COMPARED_GENDERS[test["comparison"]]
    values: list[GroupValue] = []
    caveats = describe_fragility(test)
    if test["measure"] == VOCABULARY_MEASURE:
        sentence = describe_vocabulary(test, [GENDER_NOUNS[gender] for gender in genders])
    else:
        sentence, values, adjustment_caveats = _describe_values(test, genders)
        caveats += adjustment_caveats
    details = [_describe_sample(test, genders)]
    if other_cells := [_describe_cell(other) for other in other_tests]:
        omitted_count = len(other_cells) - MAX_OTHER_CELLS
        suffix = f"; and {omitted_count} more" if omitted_count > 0 else ""
        details.append(f"Also found in {'; '.join(other_cells[:MAX_OTHER_CELLS])}{suffix}.")
    cell = _describe_cell(test)
    sentence = f"In {cell}, {sentence}." if cell else f"{sentence[0].upper()}{sentence[1:]}."
    return Claim(test, sentence, values, details, caveats, _select_example_words(test, genders))


def _describe_values(test: Row, genders: Sequence[str]) -> tuple[str, list[GroupValue], list[str]]:
    """Return the sentence, its values and its caveats. Plain values that contradict the test are never its subject."""
    measure, (first, *others) = test["measure"], genders
    weights = [test[f"{gender}_people" if measure in MEASURE_WORDINGS else f"{gender}_uses"] for gender in others]
    other_value = sum(test[f"{gender}_value"] * weight for gender, weight in zip(others, weights, strict=True))
    ratio = (test[f"{first}_value"] - other_value / sum(weights)) / test["difference"]
    plain = format_values(measure, {gender: test[f"{gender}_value"] for gender in genders})
    second = others[0] if len(others) == 1 else "others"
    adjusted = format_values(measure, {first: test["first_adjusted_value"], second: test["second_adjusted_value"]})
    if ratio <= 0.5:
        listed = format_list([f"{value.text} for {value.people}" for value in plain])
        sentence = f"among people with similar coverage, {fill_sentence(measure, adjusted)}"
        return sentence, adjusted, [f"Without allowing for topic and amount of coverage, it is {listed}."]
    caveats = []
    if ratio >= 2:
        caveats.append(
            f"Among people with similar coverage, the gap is only {format_gap(test['difference'], measure)}."
        )
    return fill_sentence(measure, plain), plain, caveats


def format_values(measure: str, values: dict[str, float], nouns: Mapping[str, str] = GENDER_NOUNS) -> list[GroupValue]:
    texts = [format_value(value, measure) for value in values.values()]
    if len(set(texts)) == 1:
        texts = [
            f"{value:.1f} words" if measure == QUOTE_LENGTH_MEASURE else f"{value:.1%}" for value in values.values()
        ]
    return [
        GroupValue(gender, nouns.get(gender, "women and men"), value, text)
        for (gender, value), text in zip(values.items(), texts, strict=True)
    ]


def fill_sentence(measure: str, values: Sequence[GroupValue]) -> str:
    if wording := MEASURE_WORDINGS.get(measure):
        clauses = [wording.clause.format(value=value.text, people=value.people) for value in values]
        return wording.sentence.format(values=format_list(clauses))
    clauses = [
        f"{value.text} of those {'for' if index else 'used for'} {value.people}" for index, value in enumerate(values)
    ]
    return f"adjectives about {get_theme_label(measure)} are {format_list(clauses)}"


def describe_vocabulary(test: Row, group_nouns: Sequence[str]) -> str:
    first, *others = group_nouns
    ratio = test["difference"] / test["chance_difference"]
    return (
        f"the adjectives used for {first} and for {format_list(others)} are {ratio:.1f} times as far apart in meaning "
        "as chance would put them"
    )


def describe_fragility(test: Row) -> list[str]:
    if test["fragile_reason"] == "one person":
        return [f"Leaving out one person ({test['fragile_person']}) is enough to undo it."]
    if test["fragile"]:
        return ["It does not hold without the people whose name or gender needs checking."]
    if test["rests_on"]:
        return [f"This rests on one much-covered person: without {test['rests_on']}, half or more of it is gone."]
    return []


def _describe_sample(test: Row, genders: Sequence[str]) -> str:
    sizes = [f"{test[f'{gender}_people']:,} {GENDER_NOUNS[gender]}" for gender in genders]
    if test["measure"] in MEASURE_WORDINGS:
        return f"Based on {format_list(sizes)}."
    counts = [format_count(test[f"{gender}_uses"], "adjective") for gender in genders]
    return f"Based on {format_list([f'{count} for {size}' for count, size in zip(counts, sizes, strict=True)])}."


def _select_example_words(test: Row, genders: Sequence[str]) -> dict[str, list[Row]]:
    """Words used for a single person sort last, because they do not represent the gender."""
    if "ranked_words" not in test:
        return {}
    words, (first, *others) = test["ranked_words"], genders
    if test["measure"] != VOCABULARY_MEASURE:
        words = [row for row in words if row["theme"] == test["measure"].removeprefix(THEME_MEASURE_PREFIX)]
        genders = [first if test["difference"] > 0 else max(others, key=lambda gender: test[f"{gender}_value"])]
    elif first == "nonbinary":
        genders = [first]
    else:
        words = test["distinctive_words"]
    ordered = sorted(words, key=lambda row: row["people"] == 1)
    return {gender: [row for row in ordered if row["gender"] == gender][:MAX_EXAMPLE_WORDS] for gender in genders}


def _describe_cell(test: Row) -> str:
    vertical, sentiment = test["vertical"], test["sentiment"]
    if sentiment == ALL:
        return "" if vertical == ALL else f"{vertical} pages"
    return f"{sentiment} sentences" + ("" if vertical == ALL else f" of {vertical} pages")
