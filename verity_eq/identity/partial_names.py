"""Links a partial name ("Obama", "J. Robinson", "George Bush") on one page to a person of the domain.

Each candidate gets a naive Bayes weight: how often the domain calls that person by this name, times a likelihood ratio
each for gender, titles, co-occurring people and date. A person whom the domain never names in full competes with them.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from verity_eq.identity.appearances import NOBLE_TITLES, Appearance
from verity_eq.identity.cluster import Cluster, CooccurrenceIndex, sample_appearances
from verity_eq.identity.gender import MAX_STRAY_WEIGHT, GenderDecision, decide_gender
from verity_eq.identity.names import (
    CACHE_SIZE,
    ParsedName,
    get_transliteration_key,
    is_common_given_name,
    is_common_surname,
)

MIN_PROBABILITY = 0.85
MAX_CANDIDATES = 12  # The most covered bearers of a name. The others add to the weight of an unknown person.
SURNAME_PAGE_WEIGHT, GIVEN_NAME_PAGE_WEIGHT = 0.5, 0.1  # Of a page that does not itself use the word alone.
RARE_NAME_WEIGHT, COMMON_SURNAME_WEIGHT, COMMON_GIVEN_NAME_WEIGHT = 0.05, 0.5, 1.5  # Of an unknown person.
MIN_VARIANT_SHARE = 0.2
MIN_TRANSLITERATED_LENGTH = 7
SMOOTHING_PAGE_COUNT = 1  # A person's context is smoothed with this many average pages.
TITLE_MATCH_RATIO, FAMILY_RATIO = 12, 10
SURNAME_TITLE_WEIGHT = 0.1
DATE_EXPONENT = 0.6  # Tempers the ratio of the date, which is correlated with that of the companions.
NEUTRAL_COMPANION_WEIGHT = 0.15  # Of a companion with ratio 1, which is added to every page.
MIN_COMPANION_RATIO = 0.1
DATE_WINDOW_DAYS = 120


class Profile:
    """The context of a person's full-name appearances. It is fixed, so no link depends on an earlier link."""

    def __init__(self, cluster: Cluster, index: CooccurrenceIndex) -> None:
        self.cluster, self.appearances, self._index = cluster, list(cluster.appearances), index

    @cached_property
    def page_ids(self) -> set[str]:
        return Cluster(self.appearances).page_ids

    @cached_property
    def surnames(self) -> set[str]:
        return {name.surname for name in self.cluster.names}

    @cached_property
    def gender(self) -> GenderDecision:
        return decide_gender(self.appearances)

    @cached_property
    def titles(self) -> dict[str, float]:
        weights: dict[str, float] = defaultdict(float)
        for each in self.appearances:
            for title in each.titles:
                weights[title] += 1 if title in each.full_name_titles else SURNAME_TITLE_WEIGHT
        return dict(weights)

    @cached_property
    def short_names(self) -> Counter[str]:
        return Counter(word for each in self.appearances for word in each.short_names)

    @cached_property
    def companions(self) -> Counter[tuple[str, str]]:
        return self._index.count_companions(self.appearances)

    @cached_property
    def sample_size(self) -> int:
        return len(sample_appearances(self.appearances))

    @cached_property
    def days(self) -> list[int]:
        return sorted(each.day for each in self.appearances if each.day)


class PartialNameLinker:
    def __init__(
        self, people: Sequence[Cluster], index: CooccurrenceIndex, partial_names: Iterable[ParsedName]
    ) -> None:
        """Only `partial_names` can be linked or counted."""
        self._index = index
        self._profiles = {cluster: Profile(cluster, index) for cluster in people}
        self._days = sorted({each.page_id: each.day for c in people for each in c.appearances if each.day}.values())
        priors: dict[tuple[str, ...], dict[Profile, float]] = defaultdict(dict)
        lookup_keys = {_get_lookup_key(name.words) for name in partial_names}
        for cluster, profile in self._profiles.items():
            for key, weight in _list_partial_names(cluster).items():
                if _get_lookup_key(key) not in lookup_keys:
                    continue
                uses = profile.short_names[key[0]] if len(key) == 1 else 0
                prior, candidates = weight * len(profile.appearances) + uses, priors[_get_lookup_key(key)]
                candidates[profile] = max(prior, candidates.get(profile, 0))
        self._priors = dict(priors)
        self._ranked_priors: dict[tuple[str, ...], tuple[dict[Profile, float], float]] = {}

    def get_gender(self, person: Cluster) -> GenderDecision:
        """Return the gender that the full-name appearances of `person` give."""
        return self._profiles[person].gender

    def count_bearers(self, appearance: Appearance) -> int:
        return len(self._priors.get(_get_lookup_key(appearance.parsed_name.words), ()))

    def link_partial_name(self, appearance: Appearance) -> Cluster | None:
        name = appearance.parsed_name
        if name.words not in self._ranked_priors:
            ranked = sorted(self._priors.get(_get_lookup_key(name.words), {}).items(), key=lambda item: -item[1])
            unknown_weight = _get_unknown_weight(name.words) + sum(prior for _, prior in ranked[MAX_CANDIDATES:])
            # A writer omits the full name mostly for its best-known bearer.
            skewed = {profile: prior * (prior / ranked[0][1]) ** 0.5 for profile, prior in ranked[:MAX_CANDIDATES]}
            self._ranked_priors[name.words] = skewed, unknown_weight
        priors, unknown_weight = self._ranked_priors[name.words]
        if name.suffix:
            priors = {
                profile: prior
                for profile, prior in priors.items()
                if any(other.suffix == name.suffix for other in profile.cluster.names)
            }
        return self._select_candidate(appearance, priors, unknown_weight)

    def link_ambiguous_name(self, appearance: Appearance, candidates: Sequence[Cluster]) -> Cluster | None:
        profiles = [self._profiles[cluster] for cluster in candidates if cluster in self._profiles]
        return self._select_candidate(appearance, {each: len(each.appearances) for each in profiles}, RARE_NAME_WEIGHT)

    def _select_candidate(
        self, appearance: Appearance, priors: dict[Profile, float], unknown_weight: float
    ) -> Cluster | None:
        companions = self._index.list_companions(appearance)
        base_rates = [(name, (self._index.page_counts[name] - 1) / self._index.page_count) for name in companions]
        day = appearance.day or 0
        date_rate = (_count_nearby_days(self._days, day) + 1) / (len(self._days) + 1)
        weights = {
            profile: prior
            * gender_ratio
            * _compute_title_ratio(appearance, profile)
            * _compute_family_ratio(appearance, companions, profile)
            * _compute_companion_ratio(base_rates, profile)
            * _compute_date_ratio(day, date_rate, profile) ** DATE_EXPONENT
            for profile, prior in priors.items()
            if appearance.page_id not in profile.page_ids  # The page itself has shown them to be two people.
            and (gender_ratio := _compute_gender_ratio(appearance, profile))
        }
        best = max(weights, key=weights.__getitem__, default=None)
        is_clear = best and weights[best] >= MIN_PROBABILITY * (sum(weights.values()) + unknown_weight)
        return best.cluster if best and is_clear else None


def _compute_companion_ratio(base_rates: list[tuple[tuple[str, str], float]], profile: Profile) -> float:
    """Return the mean ratio over the companions. They are far from independent, so a product would be too sure."""
    total, counts, page_count = NEUTRAL_COMPANION_WEIGHT, profile.companions, profile.sample_size + SMOOTHING_PAGE_COUNT
    for name, base_rate in base_rates:
        total += (counts.get(name, 0) / base_rate + SMOOTHING_PAGE_COUNT) / page_count
    return max(total / (len(base_rates) + NEUTRAL_COMPANION_WEIGHT), MIN_COMPANION_RATIO)


def _compute_date_ratio(day: int, base_rate: float, profile: Profile) -> float:
    if not day or not profile.days:
        return 1
    nearby_count = _count_nearby_days(profile.days, day)
    return (nearby_count / base_rate + SMOOTHING_PAGE_COUNT) / (len(profile.days) + SMOOTHING_PAGE_COUNT)


def _list_partial_names(cluster: Cluster) -> dict[tuple[str, ...], float]:
    """Return the partial names that could refer to `cluster`, each with its weight per page."""
    weights: dict[tuple[str, ...], float] = {}
    parsed_names = [each.parsed_name for each in cluster.appearances]
    counts = Counter(parsed_names) if len(set(parsed_names)) > 1 else None
    for name in sorted(cluster.names):
        is_rare = counts and 0 < counts[name] < MIN_VARIANT_SHARE * max(counts.values())
        if is_rare and (len(name.words) > 2 or is_common_surname(name.surname)):
            continue  # Often a misspelling, or a name with a neighboring word.
        weights.setdefault(
            (name.given,), SURNAME_PAGE_WEIGHT if name.has_leading_family_name else GIVEN_NAME_PAGE_WEIGHT
        )
        weights[name.surname,] = weights[name.given[0], name.surname] = SURNAME_PAGE_WEIGHT
    return weights


@lru_cache(maxsize=CACHE_SIZE)
def _get_lookup_key(words: tuple[str, ...]) -> tuple[str, ...]:
    """The romanizations of a long, uncommon name share a key."""
    word = words[-1]
    is_exact = len(word) < MIN_TRANSLITERATED_LENGTH or is_common_surname(word) or is_common_given_name(word)
    return words if is_exact else (*words[:-1], f"~{get_transliteration_key(word)}")


def _get_unknown_weight(words: tuple[str, ...]) -> float:
    if len(words) > 1:
        return RARE_NAME_WEIGHT * (2 if is_common_surname(words[-1]) else 1)
    if is_common_surname(words[0]):
        return COMMON_SURNAME_WEIGHT
    return COMMON_GIVEN_NAME_WEIGHT if is_common_given_name(words[0]) else RARE_NAME_WEIGHT


def _compute_gender_ratio(appearance: Appearance, profile: Profile) -> float:
    gender = profile.gender.gender
    if not appearance.gender_weight or gender in ("unknown", appearance.gender):
        return 1
    if profile.gender.evidence == "override" and any(each.gender == appearance.gender for each in profile.appearances):
        return 1
    return 0 if appearance.gender_weight > MAX_STRAY_WEIGHT else 0.05


def _compute_title_ratio(appearance: Appearance, profile: Profile) -> float:
    if not appearance.titles:
        return 1
    page_count = len(profile.appearances)
    if title_count := max(profile.titles.get(title, 0) for title in appearance.titles):
        return 1 + TITLE_MATCH_RATIO * min(3 * title_count / page_count, 1)
    if NOBLE_TITLES.intersection(appearance.titles):
        is_peer = not {"lord", "lady", "baron", "baroness"}.isdisjoint(appearance.titles)
        return 0.3 / page_count if is_peer else 0
    return 1 / (1 + sum(profile.titles.values())) ** 0.7


def _compute_family_ratio(appearance: Appearance, companions: list[tuple[str, str]], profile: Profile) -> float:
    """A first name stands alone mostly beside a relative who is named in full."""
    is_first_name = appearance.parsed_name.surname not in profile.surnames
    return FAMILY_RATIO if is_first_name and any(surname in profile.surnames for _, surname in companions) else 1


def _count_nearby_days(days: list[int], day: int) -> int:
    return bisect_right(days, day + DATE_WINDOW_DAYS) - bisect_left(days, day - DATE_WINDOW_DAYS)
