"""One gender per person, from the evidence of all their pages."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from verity_eq.identity.appearances import EVIDENCE_WEIGHTS, Appearance

# Coreference prefers an antecedent whose first name fits the pronoun, so evidence against the name counts more.
CONTRARY_EVIDENCE_FACTOR = 2
MIN_CHANGE_WEIGHT = 4  # Of the consecutive pages that present a new gender.
MAX_STRAY_WEIGHT = 1  # A page with this weight has one pronoun.
CONFLICT_SHARE = 0.2  # Of the total weight. More for another gender is a conflict.
THIN_EVIDENCE_PAGE_COUNT = 3  # From this many pages on, a gender that no page's text confirms needs review.


class GenderDecision(NamedTuple):
    gender: str
    evidence: str
    review_reason: str | None = None


def decide_gender(appearances: Sequence[Appearance]) -> GenderDecision:
    """Use an override, else the latest presentation after a change, else the text's weight, else the first name."""
    if override := next((each.correction.new_gender for each in appearances if each.correction.new_gender), None):
        return GenderDecision(override, "override")
    named = [each for each in appearances if not each.gender_weight and each.gender != "unknown"]
    name_gender = _find_leader(Counter(each.gender for each in named)) if named else None
    stated = [each for each in appearances if each.gender_weight]
    if changed_gender := find_changed_gender(stated):
        return GenderDecision(changed_gender, _select_evidence(stated, changed_gender), "change of gender")
    weights: Counter[str] = Counter()
    for each in stated:
        is_contrary = name_gender not in (None, each.gender) and each.gender_weight > MAX_STRAY_WEIGHT
        weights[each.gender] += each.gender_weight * (CONTRARY_EVIDENCE_FACTOR if is_contrary else 1)
    gender = _find_leader(weights)
    is_stray = gender is not None and weights[gender] <= MAX_STRAY_WEIGHT
    if gender and not (is_stray and name_gender not in (None, gender)):
        reason = None
        if weights.total() - weights[gender] > CONFLICT_SHARE * weights.total():
            reason = "conflicting evidence"
        elif is_stray and name_gender is None and len(appearances) >= THIN_EVIDENCE_PAGE_COUNT:
            reason = "thin evidence"
        return GenderDecision(gender, _select_evidence(stated, gender), reason)
    if name_gender:
        is_thin = len(appearances) >= THIN_EVIDENCE_PAGE_COUNT
        reason = "conflicting evidence" if stated else "thin evidence" if is_thin else None
        return GenderDecision(name_gender, _select_evidence(named, name_gender), reason)
    return GenderDecision("unknown", "none", "conflicting evidence" if stated or named else "no evidence")


def find_changed_gender(stated: Sequence[Appearance]) -> str | None:
    """Return the new gender if the dated pages present one gender until some day, and another after it."""
    if len({each.gender for each in stated}) < 2:
        return None
    dated = sorted((each for each in stated if each.day), key=lambda each: (each.day, each.gender, each.page_id))
    firm = [each for each in dated if each.gender_weight > MAX_STRAY_WEIGHT]
    for pages in (dated, firm):
        runs = [list(run) for _, run in groupby(pages, key=lambda each: each.gender)]
        if len(runs) > 1 and runs[-2][-1].day != runs[-1][0].day and _is_new_presentation(runs[-1], dated):
            return runs[-1][0].gender
    return None


def _is_new_presentation(run: Sequence[Appearance], dated: Sequence[Appearance]) -> bool:
    gender, start = run[0].gender, dated.index(run[0])
    if sum(each.gender_weight for each in dated[start:] if each.gender != gender) > _sum_weights(run) / 3:
        return False
    earlier_weight = _sum_weights(dated[:start])
    new_gender_weight = _sum_weights(each for each in dated[:start] if each.gender == gender)
    if new_gender_weight > earlier_weight / 2 or earlier_weight - new_gender_weight <= MAX_STRAY_WEIGHT:
        return False  # The earlier pages have no established other gender.
    if any(_is_explicit(each) for each in run):
        return True
    if _sum_weights(dated) - _sum_weights(run) < max(MIN_CHANGE_WEIGHT, CONFLICT_SHARE * _sum_weights(run)):
        return False  # The weight of evidence gives the same gender.
    is_interleaved = new_gender_weight > CONFLICT_SHARE * earlier_weight
    firm_page_count = sum(each.gender_weight > MAX_STRAY_WEIGHT for each in run)
    return firm_page_count > 1 and _sum_weights(run) >= MIN_CHANGE_WEIGHT and not is_interleaved


def _is_explicit(appearance: Appearance) -> bool:
    return appearance.gender_weight >= EVIDENCE_WEIGHTS["stated"] or (
        (appearance.has_transition_cue or appearance.gender == "nonbinary")
        and appearance.gender_weight > MAX_STRAY_WEIGHT
    )


def _sum_weights(appearances: Iterable[Appearance]) -> int:
    return sum(each.gender_weight for each in appearances)


def _find_leader(weights: Counter[str]) -> str | None:
    """Return the key with the highest weight, or None if there is a tie."""
    if len(weights) < 2:
        return next(iter(weights), None)
    (leader, highest_weight), (_, second_weight) = weights.most_common(2)
    return leader if highest_weight > second_weight else None


def _select_evidence(appearances: Sequence[Appearance], gender: str) -> str:
    evidences = [each.gender_evidence for each in appearances if each.gender == gender]
    if len(set(evidences)) == 1:
        return evidences[0]
    counts = Counter(evidences)
    return min(counts, key=lambda evidence: (-counts[evidence], evidence))
