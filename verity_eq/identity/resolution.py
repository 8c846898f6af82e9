"""Entity resolution over one domain. The result depends on the set of pages, and not on their order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from verity_eq.identity.appearances import NOBLE_TITLES, Appearance
from verity_eq.identity.cluster import Cluster, CooccurrenceIndex
from verity_eq.identity.full_names import FullNameClusterer
from verity_eq.identity.gender import MAX_STRAY_WEIGHT, GenderDecision, decide_gender
from verity_eq.identity.names import ParsedName, get_name_key, is_common_given_name, is_common_surname
from verity_eq.identity.namesakes import split_namesakes
from verity_eq.identity.non_persons import Usage, find_non_persons, list_candidate_names, measure_usage
from verity_eq.identity.partial_names import PartialNameLinker

MIN_OWN_NAME_SHARE = 0.75


class Identity(NamedTuple):
    person_key: str
    name: str
    aliases: list[str]
    gender: str
    gender_evidence: str
    review_reason: str | None
    appearances: list[Appearance]


def resolve_identities(appearances: Iterable[Appearance], texts: Iterable[str]) -> list[Identity]:
    """Group `appearances` by person. `texts` are all pages of the domain. A name that is no person is left out."""
    appearances = list(appearances)
    return resolve_with_usages(appearances, measure_usage(list_candidate_names(appearances), texts))


def resolve_with_usages(appearances: Iterable[Appearance], usages: Mapping[str, Usage]) -> list[Identity]:
    """As `resolve_identities`, where the usage of the candidate names has been measured."""
    ordered = _sort_appearances(appearances)
    non_persons = find_non_persons(ordered, usages)
    ordered = [each for each in ordered if each not in non_persons]
    index = CooccurrenceIndex(ordered)
    full, partial = list[Appearance](), list[Appearance]()
    for each in ordered:
        (partial if each.parsed_name.is_partial and not each.correction.new_name else full).append(each)
    clusters, ambiguous_names = FullNameClusterer(full, index).cluster()
    people = [person for cluster in clusters for person in split_namesakes(cluster, index)]
    linker = PartialNameLinker(people, index, {each.parsed_name for each in partial})
    unresolved = []
    for cluster, candidates in ambiguous_names:
        links = {each: linker.link_ambiguous_name(each, candidates) for each in cluster.appearances}
        unresolved.append(Cluster(_apply_links(links, linker)))
    unlinked = _apply_links({each: linker.link_partial_name(each) for each in partial}, linker)
    for cluster in _group_unlinked(unlinked, linker, index):
        (unresolved if linker.count_bearers(cluster.appearances[0]) else people).append(cluster)
    return build_identities([*people, *unresolved], set(unresolved))


def group_by_name(appearances: Iterable[Appearance]) -> list[Identity]:
    """The published method: a person is a name with its first name's gender. Only overrides join names."""
    groups: dict[tuple[str, str | None], list[Appearance]] = defaultdict(list)
    for each in _sort_appearances(appearances):
        main_name, gender, _ = each.correction
        groups[get_name_key(main_name or each.name), None if main_name else gender or each.gender].append(each)
    return build_identities([Cluster(group) for group in groups.values()], set())


def _sort_appearances(appearances: Iterable[Appearance]) -> list[Appearance]:
    return sorted(appearances, key=attrgetter("page_id", "person_id"))


def _apply_links(links: dict[Appearance, Cluster | None], linker: PartialNameLinker) -> list[Appearance]:
    """Add each appearance to its person, and return those that have none.

    A gender override on a partial name changes a person's gender only if the name nearly always means that person.
    """
    name_counts = Counter(each.parsed_name for each in links)
    link_counts = Counter((each.parsed_name, person) for each, person in links.items())
    unlinked: list[Appearance] = []
    for each, person in links.items():
        if person and (override := each.correction.new_gender) and override != linker.get_gender(person).gender:
            is_own_name = link_counts[each.parsed_name, person] >= MIN_OWN_NAME_SHARE * name_counts[each.parsed_name]
            if not is_own_name or linker.get_gender(person).evidence == "override":
                person = None
        (person.appearances if person else unlinked).append(each)
    return unlinked


def _group_unlinked(
    appearances: Sequence[Appearance], linker: PartialNameLinker, index: CooccurrenceIndex
) -> Iterator[Cluster]:
    """Group the partial names that fit no full name. Equal ones are one person only if the name is distinctive."""
    groups: dict[tuple[ParsedName, str | None], list[Appearance]] = defaultdict(list)
    for each in appearances:
        groups[each.parsed_name, each.correction.new_gender].append(each)
    for (name, _), group in groups.items():
        if len(name.words) > 1 or _is_distinctive(name.surname, linker.count_bearers(group[0])):
            yield from split_namesakes(Cluster(group), index)
        else:
            yield from _group_by_context(group, index)


def _is_distinctive(word: str, bearer_count: int) -> bool:
    """`bearer_count` is the number of the domain's people who have `word` in their full name."""
    if is_common_given_name(word):
        return bearer_count == 0
    return bearer_count <= 1 and not is_common_surname(word)


def _group_by_context(appearances: Sequence[Appearance], index: CooccurrenceIndex) -> list[Cluster]:
    """Join equal common names that share a title, or else two co-occurring people: "Prince Harry" and "Harry"."""
    clusters: list[Cluster] = []
    clusters_by_feature: dict[object, Cluster] = {}
    genders: dict[Cluster, str] = {}
    for each in sorted(appearances, key=lambda each: (NOBLE_TITLES.isdisjoint(each.titles), not each.titles)):
        titles = sorted(NOBLE_TITLES.intersection(each.titles)) or list(each.titles)
        companions = index.list_companions(each)
        votes = Counter(clusters_by_feature[key] for key in [*titles, *titles] if key in clusters_by_feature)
        if NOBLE_TITLES.isdisjoint(titles):
            votes.update(clusters_by_feature[key] for key in companions if key in clusters_by_feature)
        gender = each.gender if each.gender_weight > MAX_STRAY_WEIGHT else None
        matches = (c for c, count in votes.most_common() if count > 1 and gender in (None, genders.get(c, gender)))
        if (cluster := next(matches, None)) is None:
            clusters.append(cluster := Cluster([]))
        cluster.appearances.append(each)
        if gender:
            genders[cluster] = gender
        for key in (*titles, *companions):
            clusters_by_feature.setdefault(key, cluster)
    return clusters


def build_identities(clusters: Sequence[Cluster], unresolved: set[Cluster]) -> list[Identity]:
    """Namesakes of one gender get numbered keys, the most covered first."""
    identities = []
    key_counts: Counter[str] = Counter()
    for cluster in sorted(clusters, key=lambda cluster: -len(cluster.appearances)):
        appearances = _remove_non_persons(cluster)
        if not appearances:
            continue
        name, decision = cluster.main_name or _select_name(appearances), decide_gender(appearances)
        key = f"{get_name_key(name)}/{decision.gender}"
        key_counts[key] += 1
        identities.append(
            Identity(
                key if key_counts[key] == 1 else f"{key}/{key_counts[key]}",
                name,
                sorted({each.name for each in appearances} - {name}),
                decision.gender,
                decision.evidence,
                _get_review_reason(decision, cluster in unresolved),
                _sort_appearances(appearances),
            )
        )
    return sorted(identities, key=lambda identity: identity.person_key)


def _remove_non_persons(cluster: Cluster) -> list[Appearance]:
    """`not_a_person` on the person's main name removes the person. On another name, it removes that name only."""
    removed_names = {each.name for each in cluster.appearances if each.correction.not_a_person}
    if removed_names and not cluster.main_name and _select_name(cluster.appearances) in removed_names:
        return [each for each in cluster.appearances if each.correction.new_gender]
    return [each for each in cluster.appearances if not each.correction.not_a_person]


def _select_name(appearances: Sequence[Appearance]) -> str:
    """Return the most frequent full name, or else the most frequent partial one."""
    if len(names := {each.name for each in appearances}) == 1:
        return names.pop()
    counts = Counter((each.parsed_name.is_partial, each.name) for each in appearances)
    return min(counts, key=lambda key: (key[0], -counts[key], -len(key[1]), key[1]))[1]


def _get_review_reason(decision: GenderDecision, is_unresolved: bool) -> str | None:
    if decision.evidence == "override":
        return None
    return "ambiguous name" if is_unresolved else decision.review_reason
