"""The schema.org description of a page's article."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Review|Recipe")
_MAX_DEPTH = 4
# Other properties hold other articles, such as the items of a list of related stories.
_NESTING_KEYS = ("@graph", "mainEntity")


@dataclass(frozen=True)
class LinkedData:
    nodes: list[dict[str, Any]]  # Articles first, then web pages.
    nodes_by_id: dict[str, dict[str, Any]]

    @classmethod
    def from_tree(cls, tree: Any) -> LinkedData:
        nodes: list[dict[str, Any]] = []
        for script in tree.xpath("//script[contains(@type, 'ld+json')]"):
            text = (script.text or "").strip().removeprefix("//").removeprefix("<![CDATA[").rstrip("/]>; \n\t")
            try:
                # Stripping the CDATA terminator also strips the bracket that closes a top-level list.
                nodes += _iter_nodes(json.JSONDecoder(strict=False).raw_decode(f"{text.strip()}]]")[0], 0)
            except ValueError, RecursionError:
                continue
        articles = [node for node in nodes if _ARTICLE_TYPE.search(str(node.get("@type")))]
        web_pages = [node for node in nodes if "WebPage" in str(node.get("@type"))]
        return cls([*articles, *web_pages], {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)})

    def get_values(self, key: str) -> list[str]:
        """Return the strings or names under `key` in the first node that has any."""
        for node in self.nodes:
            if values := [text for value in _convert_to_list(node.get(key)) for text in self._iter_names(value)]:
                return values
        return []

    def get_body(self) -> str:
        """Return the first article's `articleBody`, followed by the posts of a live blog. It may be HTML."""
        for node in self.nodes:
            parts = _convert_to_list(node.get("articleBody"))
            for post in _convert_to_list(node.get("liveBlogUpdate")):
                if isinstance(post, dict):
                    parts = [*parts, post.get("headline"), post.get("articleBody")]
            if body := "\n\n".join(part for part in parts if isinstance(part, str)):
                return body
        return ""

    def _iter_names(self, value: Any) -> Iterator[str]:
        if isinstance(value, dict):
            node = self.nodes_by_id.get(str(value.get("@id")), {}) | value
            value = (
                node.get("name") or node.get("@value") or f"{node.get('givenName', '')} {node.get('familyName', '')}"
            )
        for name in _convert_to_list(value):
            if isinstance(name, str) and name.strip():
                yield html.unescape(name).strip()


def _iter_nodes(value: Any, depth: int) -> Iterator[dict[str, Any]]:
    for node in _convert_to_list(value):
        if isinstance(node, dict) and depth < _MAX_DEPTH:
            yield node
            for key in _NESTING_KEYS:
                yield from _iter_nodes(node.get(key), depth + 1)


def _convert_to_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
