"""Grouping the URLs of one article, by redirects and canonical links, under the article's first id."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from verity_eq.sources.crawler.state import ArticleKeys, CrawlState, get_timestamp
from verity_eq.sources.normalize.urls import compute_page_id

_SHINGLE_WORDS = 3
_MIN_SHARED_SHINGLE_SHARE = 0.5


@dataclass
class ArticleGroups:
    article_ids: set[str] = field(default_factory=set)  # The ids of the pages to yield.
    primary_by_copy: dict[str, str] = field(default_factory=dict)  # Keys and values are entries' `page_id`.


def group_articles(state: CrawlState, forgotten_ids: frozenset[str]) -> ArticleGroups:
    """Choose one primary entry for each article, and store the article's id in it.

    The primary entry exchanges ids with the copy that has the oldest one. An id that is no longer in use therefore
    stays with a copy, which withdraws it in every run.
    """
    articles = [keys for keys in state.load_article_keys() if forgotten_ids.isdisjoint(keys[:4])]
    groups, now = ArticleGroups(), get_timestamp()
    without_id = []
    for members in _find_groups(state, articles):
        primary, *copies = members
        groups.primary_by_copy |= {copy.page_id: primary.page_id for copy in copies}
        owners = [keys for keys in members if keys.article_id and keys.article_id not in groups.article_ids]
        if not owners:
            without_id.append(primary)
            continue
        owner = min(owners, key=lambda keys: (keys.final_id != primary.final_id, keys.article_id_issued or ""))
        groups.article_ids.add(str(owner.article_id))
        if owner is not primary:
            state.set_article_id(primary.page_id, owner.article_id, owner.article_id_issued)
            state.set_article_id(owner.page_id, primary.article_id, primary.article_id_issued)
    for primary in without_id:
        article_id = state.find_issued_id(primary.final_id) or primary.final_id
        while article_id in groups.article_ids:  # A moved article keeps the id of a URL that now has another one.
            article_id = compute_page_id(None, text=article_id)
        groups.article_ids.add(article_id)
        state.set_article_id(primary.page_id, article_id, now)
    state.commit()
    return groups


def is_same_article(first_body: str, second_body: str) -> bool:
    """Return whether at least half of the shorter body's word trigrams occur in the longer one."""
    first, second = _get_shingles(first_body), _get_shingles(second_body)
    return len(first & second) >= _MIN_SHARED_SHINGLE_SHARE * min(len(first), len(second))


def split_words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _find_groups(state: CrawlState, articles: list[ArticleKeys]) -> list[list[ArticleKeys]]:
    """Return the entries of each article, the primary one first."""
    groups: dict[str, list[ArticleKeys]] = defaultdict(list)
    for keys in sorted(articles, key=lambda keys: keys.page_id != keys.final_id):
        groups[keys.final_id].append(keys)
    merged_into: dict[str, str] = {}
    for final_id in list(groups):
        primary = groups[final_id][0]
        if (target_id := primary.canonical_id) is None:
            continue
        if target_id not in groups:  # Copies of an unavailable page are merged into the first of them.
            merged_into.setdefault(target_id, final_id)
        while target_id in merged_into:
            target_id = merged_into[target_id]
        # Some sites give unrelated pages one canonical link, so the texts must agree.
        if target_id != final_id and _has_same_article(state, primary, groups[target_id][0]):
            groups[target_id] += groups.pop(final_id)
            merged_into[final_id] = target_id
    return list(groups.values())


def _has_same_article(state: CrawlState, *articles: ArticleKeys) -> bool:
    first, second = (state.get_entry(keys.page_id) for keys in articles)
    return bool(first and second and is_same_article(first.body or "", second.body or ""))


def _get_shingles(text: str) -> set[tuple[str, ...]]:
    words = split_words(text)
    return {tuple(words[index : index + _SHINGLE_WORDS]) for index in range(max(len(words) - _SHINGLE_WORDS + 1, 1))}
