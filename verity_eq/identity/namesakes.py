"""Separates a woman and a man who have the same name."""

from verity_eq.identity.appearances import Appearance
from verity_eq.identity.cluster import Cluster, CooccurrenceIndex, share_title
from verity_eq.identity.gender import CONFLICT_SHARE, MAX_STRAY_WEIGHT, find_changed_gender
from verity_eq.schema.constants import BINARY_GENDERS

MIN_NAMESAKE_WEIGHT = 4


def split_namesakes(cluster: Cluster, index: CooccurrenceIndex) -> list[Cluster]:
    """Split `cluster` if both genders have firm evidence, in unrelated contexts, and not as a change of gender."""
    appearances = cluster.appearances
    firm = [each for each in appearances if each.gender_weight > MAX_STRAY_WEIGHT]
    women, men = ([each for each in firm if each.gender == gender] for gender in BINARY_GENDERS)
    if not (women and men) or any(each.has_transition_cue or any(each.correction) for each in appearances):
        return [cluster]
    weights = [sum(each.gender_weight for each in group) for group in (women, men)]
    if min(weights) < max(MIN_NAMESAKE_WEIGHT, CONFLICT_SHARE * sum(weights)):
        return [cluster]
    if share_title(women, men) or index.share_context(women, men):
        return [cluster]
    have_different_titles = bool(Cluster(women).titles and Cluster(men).titles)
    if not have_different_titles and (find_changed_gender(firm) or min(len(women), len(men)) < 2):
        return [cluster]
    profiles = [(Cluster(group).titles, index.count_companions(group)) for group in (women, men)]
    groups: dict[str, list[Appearance]] = {"female": [], "male": [], "unknown": []}
    for each in appearances:
        matches = [
            gender
            for gender, (titles, companions) in zip(BINARY_GENDERS, profiles, strict=True)
            if titles.keys() & each.titles or companions.keys() & index.list_companions(each)
        ]
        if each.gender_weight and each.gender in BINARY_GENDERS:
            matches = [each.gender]
        groups[matches[0] if len(matches) == 1 else "unknown"].append(each)
    return [Cluster(group, cluster.names) for group in groups.values() if group]
