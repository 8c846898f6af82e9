"""A group of appearances that are taken to be one person, and the context in which they occur."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from verity_eq.identity.appearances import Appearance
from verity_eq.identity.names import ParsedName

MAX_COMPANIONS_PER_PAGE = 40  # Bounds the work on a page that lists hundreds of names.
MAX_PROFILE_PAGES = 200  # A sample of this size describes a person's context well enough.


@dataclass(slots=True, eq=False)
class Cluster:
    appearances: list[Appearance]
    names: set[ParsedName] = field(default_factory=set)

    @property
    def page_ids(self) -> set[str]:
        return {each.page_id for each in self.appearances}

    @property
    def titles(self) -> Counter[str]:
        return Counter(title for each in self.appearances for title in each.titles)

    @property
    def main_name(self) -> str | None:
        """The name that the overrides give to a person with aliases."""
        return next((each.correction.new_name for each in self.appearances if each.correction.new_name), None)


class CooccurrenceIndex:
    """Which full names occur on which pages of a domain."""

    def __init__(self, appearances: Iterable[Appearance]) -> None:
        self._names_by_page: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.page_counts: Counter[tuple[str, str]] = Counter()
        for each in appearances:
            names, name = self._names_by_page[each.page_id], (each.parsed_name.given, each.parsed_name.surname)
            if not each.parsed_name.is_partial and len(names) < MAX_COMPANIONS_PER_PAGE and name not in names:
                names.append(name)
                self.page_counts[name] += 1
        self.page_count = len(self._names_by_page)

    def list_companions(self, appearance: Appearance) -> list[tuple[str, str]]:
        """Return the given name and surname of each other person on the page who also occurs on another."""
        own_name = appearance.parsed_name.given, appearance.parsed_name.surname
        names = self._names_by_page[appearance.page_id]
        return [name for name in names if name != own_name and self.page_counts[name] > 1]

    def count_companions(self, appearances: list[Appearance]) -> Counter[tuple[str, str]]:
        """Count over `sample_appearances(appearances)`."""
        return Counter(name for each in sample_appearances(appearances) for name in self.list_companions(each))

    def share_context(self, first: list[Appearance], second: list[Appearance]) -> bool:
        """Whether the two groups share a title or co-occurring people, more specifically than any two people would."""
        shared_names = self.count_companions(first).keys() & self.count_companions(second).keys()
        pair_count = min(len(first), MAX_PROFILE_PAGES) * min(len(second), MAX_PROFILE_PAGES)
        score = 0.0
        for name in shared_names:
            other_page_share = (self.page_counts[name] - 2) / self.page_count
            score += 1 if other_page_share**2 * pair_count < 0.002 else 0.34
        return score + 0.7 * share_title(first, second) >= 1


def share_title(first: list[Appearance], second: list[Appearance]) -> bool:
    return not Cluster(first).titles.keys().isdisjoint(Cluster(second).titles)


def sample_appearances(appearances: list[Appearance]) -> list[Appearance]:
    """Return at most `MAX_PROFILE_PAGES` appearances, evenly spaced."""
    return appearances[:: len(appearances) // MAX_PROFILE_PAGES + 1]
