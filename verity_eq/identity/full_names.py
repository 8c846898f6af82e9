"""Joins the variants of full names: spellings, nicknames, middle names and suffixes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product

from verity_eq.identity.appearances import Appearance
from verity_eq.identity.cluster import Cluster, CooccurrenceIndex, share_title
from verity_eq.identity.gender import MAX_STRAY_WEIGHT, decide_gender
from verity_eq.identity.matching import Match, are_distinct, compare_names, find_candidate_pairs
from verity_eq.identity.names import ParsedName, get_name_key, is_common_surname, parse_name

MAX_RARE_SURNAME_BEARERS = 3  # Given names that occur with a surname in the domain, with both that are compared.
MAX_VARIANT_PAGE_COUNT = 4  # Two names that are both on more pages always need a shared context.
DOMINANCE_RATIO = 8  # A name that matches two people joins one only if that one has this many times the pages.


class FullNameClusterer:
    """Greedy agglomerative clustering. A merge needs a matching pair of names, and no pair that contradicts it."""

    def __init__(self, appearances: Sequence[Appearance], index: CooccurrenceIndex) -> None:
        self._index = index
        self._appearances: dict[ParsedName, list[Appearance]] = defaultdict(list)
        self._clusters: dict[ParsedName, Cluster] = {}
        self._given_names: dict[str, set[str]] = defaultdict(set)
        self._isolated_clusters: list[Cluster] = []  # Overrides separate each from the cluster that has its name.
        self._create_initial_clusters(appearances)

    def cluster(self) -> tuple[list[Cluster], list[tuple[Cluster, list[Cluster]]]]:
        """Return the people, and each name that fits several of them ("George Bush") with those candidates."""
        links = self._find_links()
        neighbors = defaultdict(list)
        for first, second in links:
            neighbors[first].append(second)
            neighbors[second].append(first)
        ambiguous = {name: others for name, others in neighbors.items() if self._is_ambiguous(name, others)}
        for first, second in links:
            if first not in ambiguous and second not in ambiguous:
                self._merge_clusters(self._clusters[first], self._clusters[second])
        people = dict.fromkeys(cluster for name, cluster in sorted(self._clusters.items()) if name not in ambiguous)
        return [*people, *self._isolated_clusters], [
            (self._clusters[name], list(dict.fromkeys(self._clusters[key] for key in others if key not in ambiguous)))
            for name, others in sorted(ambiguous.items())
        ]

    def _create_initial_clusters(self, appearances: Sequence[Appearance]) -> None:
        """One cluster per parsed name, except that the overrides' aliases start in one cluster."""
        groups: dict[object, list[Appearance]] = defaultdict(list)
        for each in appearances:
            main_name, gender, _ = each.correction
            groups[get_name_key(main_name) if main_name else (each.parsed_name, gender)].append(each)
        for group in sorted(groups.values(), key=lambda group: not group[0].correction.new_name):
            cluster = Cluster(group)
            names = {each.parsed_name for each in group}
            if cluster.main_name:
                names.add(parse_name(cluster.main_name))
            for name in [name for name in sorted(names) if name not in self._clusters]:
                cluster.names.add(name)
                self._clusters[name], self._appearances[name] = cluster, list(group)
                if not name.is_partial:
                    self._given_names[name.surname].add(name.given)
            if not cluster.names and not self._merge_clusters(self._clusters[min(names)], cluster):
                self._isolated_clusters.append(cluster)

    def _find_links(self) -> list[tuple[ParsedName, ParsedName]]:
        """Return the pairs of names that may be joined, the best supported first."""
        links = []
        for first, second in find_candidate_pairs([name for name in self._clusters if not name.is_partial]):
            if (match := compare_names(first, second)) and self._is_supported(first, second, match):
                links.append((-match, -len(self._appearances[first]) * len(self._appearances[second]), first, second))
        return [(first, second) for *_, first, second in sorted(links)]

    def _is_supported(self, first: ParsedName, second: ParsedName, match: Match) -> bool:
        groups = self._appearances[first], self._appearances[second]
        if first.suffix != second.suffix:
            is_aligned = first.surname == second.surname and not {first.given, second.given} & {
                *first.middle,
                *second.middle,
            }
            return is_aligned and self._is_suffix_optional(first, second)
        if match == Match.SUFFICIENT:
            return True
        is_respelt = len(first.words) == len(second.words) and first.surname != second.surname
        if is_respelt and all(len(self._given_names[name.surname]) > 1 for name in (first, second)):
            return False  # Both surnames have other bearers, so neither is a misspelling.
        if min(map(len, groups)) > MAX_VARIANT_PAGE_COUNT:
            return share_title(*groups) or self._index.share_context(*groups)
        if first.surname == second.surname and first.given != second.given and _share_page(*groups):
            return not is_common_surname(first.surname) and match > Match.NEEDS_CONTEXT and min(map(len, groups)) == 1
        if match == Match.NEEDS_RARE_SURNAME:
            shorter = min(first, second, key=lambda name: len(name.words))
            bearer_count = len(self._given_names[shorter.surname]) + is_common_surname(shorter.surname)
            is_prominent = max(map(len, groups)) > MAX_VARIANT_PAGE_COUNT  # Then a variant is likelier than a namesake.
            if bearer_count <= MAX_RARE_SURNAME_BEARERS * (1 + is_prominent) or share_title(*groups):
                return True
        return self._index.share_context(*groups)

    def _is_suffix_optional(self, first: ParsedName, second: ParsedName) -> bool:
        """Whether a name with "Jr." or the like and the same name without it are one person's, and not relatives'."""
        plain, suffixed = sorted((first, second), key=lambda name: name.suffix)
        groups = self._appearances[plain], self._appearances[suffixed]
        if plain.suffix or _share_page(*groups):
            return False
        other_suffix = {"jr": "sr", "sr": "jr"}.get(suffixed.suffix)
        if other_suffix and suffixed._replace(suffix=other_suffix) in self._clusters:
            relative = self._appearances[suffixed._replace(suffix=other_suffix)]
            return _share_page(groups[0], relative)
        if plain.middle and plain.words == suffixed.words and suffixed.suffix == "jr":
            return True
        titles = [{title for each in group for title in each.full_name_titles} for group in groups]
        return bool(titles[0] & titles[1]) or (bool(suffixed.middle) and self._index.share_context(*groups))

    def _is_ambiguous(self, name: ParsedName, others: list[ParsedName]) -> bool:
        if self._clusters[name].main_name:
            return False
        for first, second in combinations(others, 2):
            smaller, larger = sorted(len(self._appearances[other]) for other in (first, second))
            is_dominated = max(larger, len(self._appearances[name]) / 2) >= DOMINANCE_RATIO * smaller
            if not is_dominated and len(self._appearances[name]) <= 2 * larger and are_distinct(first, second):
                return True
        return False

    def _merge_clusters(self, first: Cluster, second: Cluster) -> bool:
        if first is second or self._contradict(first, second):
            return False
        first.appearances = first.appearances + second.appearances
        first.names |= second.names
        self._clusters |= dict.fromkeys(second.names, first)
        return True

    def _get_usual_name(self, cluster: Cluster) -> ParsedName:
        return max(sorted(cluster.names), key=lambda name: len(self._appearances[name]))

    def _contradict(self, first: Cluster, second: Cluster) -> bool:
        if first.main_name and second.main_name:
            return True
        is_automatic = not (first.main_name or second.main_name)
        if is_automatic and second.names:
            usual_names = self._get_usual_name(first), self._get_usual_name(second)
            if usual_names[0].surname != usual_names[1].surname and not compare_names(*usual_names):
                return True  # Only a chain of variants links them.
        for names in product(first.names, second.names):
            is_relative = names[0].suffix != names[1].suffix and _share_page(*map(self._appearances.__getitem__, names))
            is_comparable = is_automatic or names[0].given == names[1].given  # An alias can be a relative's name.
            if is_relative or (is_comparable and are_distinct(*names)):
                return True
        genders = decide_gender(first.appearances), decide_gender(second.appearances)
        if genders[0].gender == genders[1].gender:
            return False
        if "override" in (genders[0].evidence, genders[1].evidence):
            return genders[0].evidence == genders[1].evidence
        return all(
            sum(each.gender_weight for each in cluster.appearances if each.gender == decision.gender) > MAX_STRAY_WEIGHT
            for cluster, decision in zip((first, second), genders, strict=True)
        )


def _share_page(first: list[Appearance], second: list[Appearance]) -> bool:
    """Whether some page has the two as different people."""
    return not Cluster(first).page_ids.isdisjoint(each.page_id for each in second)
