"""Overrides with a `page_id`. They apply after entity resolution, so each reaches one identity and no namesake."""

from collections.abc import Sequence

from verity_eq.identity.cluster import Cluster
from verity_eq.identity.names import get_name_key
from verity_eq.identity.overrides import Correction, OverrideRule
from verity_eq.identity.resolution import Identity, build_identities


def apply_page_rules(identities: list[Identity], rules: Sequence[OverrideRule]) -> list[Identity]:
    """Apply `rules` in order. A rule whose page does not have its name changes nothing."""
    if not rules:
        return identities
    identity_by_cluster = {Cluster(list(identity.appearances)): identity for identity in identities}
    page_ids = {page_id for rule in rules for page_id in (rule.page_id, rule.same_as_page_id)}
    cluster_by_anchor: dict[tuple[str | None, str], Cluster] = {}
    for cluster, identity in sorted(identity_by_cluster.items(), key=lambda item: -len(item[0].appearances)):
        cluster_by_anchor.setdefault((None, get_name_key(identity.name)), cluster)
        for each in cluster.appearances:
            if each.page_id in page_ids:
                for name in (each.name, identity.name):
                    cluster_by_anchor.setdefault((each.page_id, get_name_key(name)), cluster)
    successors: dict[Cluster, Cluster] = {}

    def find_cluster(page_id: str | None, name: str) -> Cluster | None:
        cluster = cluster_by_anchor.get((page_id, get_name_key(name)))
        while cluster in successors:
            cluster = successors[cluster]
        return cluster if cluster and cluster.appearances else None

    for rule in rules:
        if (person := find_cluster(rule.page_id, rule.name)) is None:
            continue
        if rule.not_a_person:
            person.appearances = []
        main_name = person.main_name
        if rule.same_as:
            target = find_cluster(rule.same_as_page_id, rule.same_as)
            main_name = (target.main_name or identity_by_cluster[target].name) if target else rule.same_as
            if target and target is not person:
                target.appearances += person.appearances
                person.appearances, successors[person] = [], target
                person = target
        genders = (rule.gender, *(each.correction.new_gender for each in person.appearances))
        correction = Correction(main_name, next(filter(None, genders), None), False)
        for each in person.appearances:
            each.correction = correction
    unresolved = {
        cluster
        for cluster, identity in identity_by_cluster.items()
        if identity.review_reason == "ambiguous name" and not cluster.main_name
    }
    return build_identities(list(identity_by_cluster), unresolved)
