"""Embeds in a post: social media posts become quotations, and link previews and subscription forms are removed."""

import json
import re
from typing import Any

from lxml import etree

_EMBED_XPATH = etree.XPath(".//blockquote | .//div[@class] | .//figure[@class] | .//p[@class] | .//amp-twitter")
_SOCIAL_POST_CLASSES = frozenset(
    "twitter-tweet twitter-video bluesky-embed instagram-media tiktok-embed text-post-media mastodon-embed "
    "fb-xfbml-parse-ignore tweet twitter-embed".split()
)
# Ghost's cards, Substack's widgets and Medium's link previews.
_WIDGET_CLASSES = frozenset(
    "kg-bookmark-card kg-signup-card kg-button-card kg-cta-card kg-file-card kg-audio-card kg-video-container "
    "subscription-widget-wrap subscription-widget-wrap-editor button-wrapper captioned-button-wrap embedded-post-wrap "
    "embedded-publication-wrap digest-post-embed graf--mixtapeEmbed".split()
)
_STATUS_URL = re.compile(r"//(?:\w+\.)?(?:twitter|x)\.com/[^/]+/status")
_ATTRIBUTION = re.compile(r"(?:[—–]|(?<!\S)-|A (?:post|photo|video) shared by) ?([^—–]{0,80}\( ?@[\w.-]+ ?\).{0,80})$")
_PLACEHOLDER = re.compile(r"View this post on Instagram|View on Threads|\[image or embed\]")
_MAX_ATTRIBUTION_CHARACTERS = 200
_WRAPPER_TAGS = ("div", "figure", "span", "center", "amp-twitter", "blockquote")
_SINGLE_QUOTES = str.maketrans('“”"', "‘’'")
_XML_INCOMPATIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def rewrite_embeds(tree: Any) -> None:
    for element in _EMBED_XPATH(tree):
        classes = element.get("class", "").split()
        if element.getparent() is None:
            continue
        if not _WIDGET_CLASSES.isdisjoint(classes) and element.find(".//h1") is None:
            element.drop_tree()
        elif post := _parse_social_post(element, classes):
            _replace_with_quotation(element, *post)


def _parse_social_post(element: Any, classes: list[str]) -> tuple[str, str] | None:
    """Return the text and the attribution of an embedded post, or None if `element` is not one."""
    has_embed_class = not _SOCIAL_POST_CLASSES.isdisjoint(classes) or element.tag == "amp-twitter"
    if has_embed_class and element.get("data-attrs"):
        return _parse_substack_tweet(element.get("data-attrs"))
    if element.tag != "blockquote" and not (has_embed_class and element.find(".//blockquote") is None):
        return None
    # Feeds and editors often strip the class, but keep the link to the tweet.
    if not has_embed_class and not any(_STATUS_URL.search(link.get("href", "")) for link in element.iter("a")):
        return None
    for child in element.iter("br", "p", "div"):
        child.tail = child.tail if child is element else f" {_XML_INCOMPATIBLE.sub('', child.tail or '')}"
    etree.strip_elements(element, "script", "style", "svg", with_tail=False)
    text = " ".join(_PLACEHOLDER.sub("", element.text_content()).split())
    if attribution := _ATTRIBUTION.search(text, max(0, len(text) - _MAX_ATTRIBUTION_CHARACTERS)):
        return text[: attribution.start()], attribution[1]
    return (text, "") if has_embed_class and element.tag == "blockquote" else None


def _parse_substack_tweet(attributes: str) -> tuple[str, str] | None:
    try:
        tweet = json.loads(attributes)
        text = re.sub(r"</?\w[^<>]*>", "", tweet["full_text"])
        return text, f"{tweet.get('name', '')} (@{tweet['username']})" if tweet.get("username") else ""
    except ValueError, KeyError, TypeError, RecursionError:
        return None


def _replace_with_quotation(element: Any, text: str, attribution: str) -> None:
    # Article extraction discards wrappers with classes such as "embed" or "social", so they are replaced too.
    while (
        (parent := element.getparent()).tag in _WRAPPER_TAGS
        and parent.getparent() is not None
        and all(child is element or child.tag == "script" for child in parent)
        and not f"{parent.text or ''}{element.tail or ''}".strip()
    ):
        element = parent
    text = " ".join(text.split()).translate(_SINGLE_QUOTES)
    element.clear(keep_tail=True)
    element.tag = "p"
    if text:
        element.text = _XML_INCOMPATIBLE.sub("", f"“{text}” — {attribution.strip()}" if attribution else f"“{text}”")
