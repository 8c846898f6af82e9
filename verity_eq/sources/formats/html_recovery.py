"""Recovery of the parts of an article that trafilatura omits: later containers, live blog posts, paywalled text."""

import copy
import re
from collections import Counter, defaultdict
from typing import Any

from lxml import etree

from verity_eq.sources.formats.html_text import (
    NON_CONTENT_TAGS,
    extract_fragment_text,
    extract_paragraphs,
    get_element_names,
    remove_element,
)

_EXCLUDED_TAGS = frozenset(("aside", "footer", "header", "figure", "figcaption", "form", "noscript", "template"))
_EXCLUDED_NAME = re.compile(
    r"(?<![a-z])(?:ads?|advert\w*|sponsor\w*|promo\w*|related|recommend\w*|comments?|newsletter|subscri\w+|signup|"
    r"share|sharing|social|author|bio|byline|caption|credit|sidebar|widget|teaser|footer|disclaimer|copyright|cookie|"
    r"consent|modal|popup|gallery|tags|cta|donat\w+|trending|popular)(?![a-z])"
)
_BODY_NAME = re.compile(r"(?:article|story|post|entry)[-_]*(?:body|content|text)|body[-_]*(?:text|copy|content)")
_POSITION_NAME = re.compile(r"(?<![a-z])(?:ads?|advert\w*|subscriber\w*)")  # As in "article-body-after-ad".
_ADVERTISEMENT_NAME = re.compile(r"(?<![a-z])(?:ads?|advert\w*|adsbygoogle|dfp|mpu)(?![a-z])")
_POST_PERMALINK = re.compile(r"#|[?&](?:post|page|update|entry|block)\w*=")
_LIVE_NAME = re.compile(r"(?<![a-z])(?:live|liveblog\w*|lb|updates?)(?![a-z])")
_LIVE_TITLE = re.compile(r"\blive\b|as it happened|latest updates", re.IGNORECASE)
_MIN_ANCHOR_CHARACTERS = 40
_MAX_LINK_DENSITY = 0.5
_MAX_SCOPE_LEVELS = 3
_MIN_PARAGRAPHS_BESIDE_LINK = 3
_MAX_INTRODUCTION_PARAGRAPHS = 2
_MIN_MISSING_SHARE = 0.15


def recover_paragraphs(tree: Any, paragraphs: list[str], title: str) -> list[str]:
    """Return `paragraphs`, which were extracted from `tree`, with the omitted parts of the same article."""
    indexes = {_compute_key(paragraph): index for index, paragraph in enumerate(paragraphs)}
    anchors = {
        element: indexes[key]
        for element in tree.iter("p")
        if len(key := _compute_key(element.text_content())) >= _MIN_ANCHOR_CHARACTERS and key in indexes
    }
    if posts := _find_live_posts(tree, anchors, title):
        post_paragraphs = [paragraph for post in posts for paragraph in _extract_clean_paragraphs(post)]
        post_keys = {_compute_key(paragraph) for post in posts for paragraph in extract_paragraphs(post)}
        introduction = [paragraph for paragraph in paragraphs if _compute_key(paragraph) not in post_keys]
        return (introduction or _extract_introduction(posts[0])) + post_paragraphs
    return _insert_omitted_containers(paragraphs, anchors) if anchors else paragraphs


def select_complete_body(paragraphs: list[str], linked_body: str) -> list[str]:
    """Return the paragraphs of JSON-LD's `linked_body` if `paragraphs` lack its ending, else `paragraphs`."""
    if not linked_body:
        return paragraphs
    if "</" not in linked_body:
        linked_body = re.sub(r"\s*\n\s*", "\n\n", linked_body)
    linked_body = extract_fragment_text(linked_body)
    if "</" in linked_body:  # The markup was escaped.
        linked_body = extract_fragment_text(linked_body)
    visible, linked = _list_shingles(" ".join(paragraphs)), _list_shingles(linked_body)
    unmatched_counts, is_visible = Counter(visible), []
    for shingle in linked:
        unmatched_counts[shingle] -= 1
        is_visible.append(unmatched_counts[shingle] >= 0)
    ending = is_visible[-max(1, round(_MIN_MISSING_SHARE * len(linked))) :]
    is_truncated = sum(ending) < 0.3 * len(ending)
    # Otherwise JSON-LD holds a summary, or describes another article.
    is_superset = sum(is_visible) >= 0.4 * len(visible) or len(linked) > 2 * len(visible)
    return linked_body.split("\n\n") if is_truncated and is_superset else paragraphs


def _find_live_posts(tree: Any, anchors: dict[Any, int], title: str) -> list[Any]:
    groups = defaultdict(list)
    for element in tree.xpath(
        "//article | //*[@itemprop='liveBlogUpdate'] | //*[self::div or self::li or self::section]"
        "[contains(@class, 'live') or contains(../@class, 'live')][.//time]"
    ):
        if element.find(".//p") is not None and (parent := element.getparent()) is not None:
            # Posts may each have a wrapper, such as a list item.
            container = parent.getparent() if len(parent) == 1 and parent.getparent() is not None else parent
            groups[container, element.tag].append(element)
    for (container, _), elements in sorted(groups.items(), key=lambda group: -len(group[1])):
        posts = [element for element in elements if not _is_teaser(element) and not _is_excluded(element, None)]
        if len(posts) < 2 or any(post.find(".//h1") is not None for post in elements):
            continue
        names = " ".join([*map(get_element_names, (container, *posts)), posts[0].get("itemprop", "").lower()])
        has_times = all(post.find(".//time") is not None for post in posts)
        post_set = set(posts)
        outside_count = sum(post_set.isdisjoint(anchor.iterancestors()) for anchor in anchors)
        holds_body = outside_count < len(anchors) or outside_count <= _MAX_INTRODUCTION_PARAGRAPHS
        has_live_name, has_live_title = bool(_LIVE_NAME.search(names)), bool(_LIVE_TITLE.search(title))
        # Beside a complete article, a list of timed items is a list of teasers unless the headline says otherwise.
        has_live_label = (has_live_name or has_live_title) if holds_body else (has_live_name and has_live_title)
        if has_live_label or (has_times and outside_count < len(anchors)):
            return posts
    return []


def _extract_introduction(first_post: Any) -> list[str]:
    """Return the paragraphs between the headline and the first post."""
    elements: list[Any] = []
    for element in reversed(first_post.xpath("preceding::p | preceding::h1")):
        if element.tag == "h1":
            return [paragraph for element in reversed(elements) for paragraph in extract_paragraphs(element)]
        if not _is_excluded(element, None):
            elements.append(element)
    return []


def _is_teaser(element: Any) -> bool:
    """Return whether a heading of `element` links to another page."""
    links = element.xpath(
        "(.//h2 | .//h3 | .//h4 | .//h5)[normalize-space()]//a/@href | .//a[h2 or h3 or h4 or h5]/@href"
    )
    return not all(map(_POST_PERMALINK.search, links)) or next(element.iterancestors("a"), None) is not None


def _insert_omitted_containers(paragraphs: list[str], anchors: dict[Any, int]) -> list[str]:
    containers = {anchor.getparent() for anchor in anchors}
    main_container = max(containers, key=lambda container: sum(child in anchors for child in container))
    scope = _find_scope(main_container)
    seen_text = " ".join(map(_compute_key, paragraphs))
    insertions: dict[int, list[str]] = defaultdict(list)
    visited = containers | {ancestor for container in containers for ancestor in container.iterancestors()}
    index = 0
    for element in scope.iter("p"):
        container = element.getparent()
        if element in anchors:
            index = max(index, anchors[element] + 1)
        elif container is main_container.getparent() and index and _is_loose_paragraph(element, scope):
            omitted = extract_paragraphs(element)
            insertions[index] += [paragraph for paragraph in omitted if _compute_key(paragraph) not in seen_text]
        elif container not in visited:
            visited.add(container)
            if _continues_body(container, main_container, scope):
                visited.update(container.iterdescendants())
                omitted = _extract_clean_paragraphs(container)
                insertions[index] += [paragraph for paragraph in omitted if _compute_key(paragraph) not in seen_text]
    for sibling in scope.itersiblings("article"):  # The next story has a heading, and a continuation has none.
        if _follows_split(sibling, scope) and not sibling.xpath(".//h1 | .//h2 | .//h3") and _is_prose(sibling):
            omitted = [] if _has_excluded_name(sibling) else _extract_clean_paragraphs(sibling)
            insertions[len(paragraphs)] += [text for text in omitted if _compute_key(text) not in seen_text]
    merged = insertions[0]
    for index, paragraph in enumerate(paragraphs, 1):
        merged += [paragraph, *insertions[index]]
    return merged


def _find_scope(container: Any) -> Any:
    """Return the element that holds the whole article of `container`."""
    article = next(container.iterancestors("article"), None)
    if container.tag == "article" or article is not None:
        return container if container.tag == "article" else article
    for _ in range(_MAX_SCOPE_LEVELS):
        if container.tag in ("main", "body") or container.getparent() is None or container.find(".//h1") is not None:
            break
        container = container.getparent()
    return container


def _continues_body(container: Any, main_container: Any, scope: Any) -> bool:
    names = f"{get_element_names(container)} {container.get('itemprop', '').lower()}"
    is_named_body = _BODY_NAME.search(names) is not None
    if _EXCLUDED_NAME.search(_POSITION_NAME.sub("", names) if is_named_body else names):
        return False
    if container.tag not in ("div", "section") or container.find(".//h1") is not None:
        return False
    if _is_excluded(container.getparent(), scope) or not _is_prose(container):
        return False
    if next(container.iterancestors("article"), None) is not next(main_container.iterancestors("article"), None):
        return False
    if _is_teaser(container) and len(container.findall("p")) < _MIN_PARAGRAPHS_BESIDE_LINK:
        return False
    classes, main_classes = container.get("class", "").split(), main_container.get("class", "").split()
    is_sibling = container.getparent() is main_container.getparent()
    # A first class such as "cell" or "row" is shared by unrelated elements.
    shares_body_class = any(
        name.startswith(main) for main in main_classes if _BODY_NAME.search(main) for name in classes
    )
    has_same_class = bool(classes) and (classes == main_classes or shares_body_class)
    return has_same_class or (
        is_sibling and (not classes or is_named_body or _follows_split(container, main_container))
    )


def _follows_split(element: Any, body_part: Any) -> bool:
    """Return whether only advertisements separate `element` from its preceding sibling `body_part`."""
    for index, sibling in enumerate(element.itersiblings(preceding=True)):
        if sibling is body_part:
            return index > 0
        if sibling.tag != "script" and not _ADVERTISEMENT_NAME.search(get_element_names(sibling)):
            break
    return False


def _is_loose_paragraph(paragraph: Any, scope: Any) -> bool:
    """Return whether `paragraph`, a sibling of the body's container, continues the body."""
    return scope.tag in ("article", "main") and not paragraph.attrib and bool(paragraph.text) and _is_prose(paragraph)


def _is_prose(element: Any) -> bool:
    text_length = len(_compute_key(element.text_content()))
    link_length = sum(len(_compute_key(link.text_content())) for link in element.iter("a"))
    return text_length >= _MIN_ANCHOR_CHARACTERS and link_length <= _MAX_LINK_DENSITY * text_length


def _is_excluded(element: Any, scope: Any) -> bool:
    """Return whether `element` or an ancestor below `scope` is an advertisement, a comment or the like."""
    for ancestor in (element, *element.iterancestors()):
        if ancestor is scope or ancestor.tag in ("main", "body") or ancestor.find(".//h1") is not None:
            break
        if _has_excluded_name(ancestor):
            return True
    return False


def _has_excluded_name(element: Any) -> bool:
    return element.tag in _EXCLUDED_TAGS or _EXCLUDED_NAME.search(get_element_names(element)) is not None


def _extract_clean_paragraphs(container: Any) -> list[str]:
    container = copy.deepcopy(container)
    etree.strip_elements(container, *NON_CONTENT_TAGS, with_tail=False)
    for element in list(container.iterdescendants()):
        is_timestamp = element.tag == "time" and element.getparent().tag != "p"
        if is_timestamp or (_has_excluded_name(element) and element.tag not in ("header", "a", "span")):
            remove_element(element)
    return extract_paragraphs(container)


def _compute_key(text: str) -> str:
    return "".join(text.split())


def _list_shingles(text: str) -> list[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return list(zip(words, words[1:], words[2:], strict=False))
