"""Detection of pages that are no article: indexes, soft 404s and utility pages. Doubt counts for an article."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from urllib.parse import urlsplit

from verity_eq.sources.crawler.outline import Block, PageOutline


class NonArticle(StrEnum):
    SOFT_404 = "a not-found page with status 200"
    UTILITY = "a login, about, contact or legal page"
    INDEX = "an index of other pages"


_UTILITY_PARENTS = (
    r"(/([a-z]{2}([-_][a-z]{2})?|about(-us)?|accounts?|auth|company|corporate|help|info|legal|members?|pages?|policies"
    r"|site|users?))*"
)
_SUFFIX = r"(/index)?(\.(html?|php|aspx?))?/?"
# No story has one of these paths.
_UTILITY_PATH = re.compile(
    rf"{_UTILITY_PARENTS}/((wp-)?log[-_]?(in|out|on)|sign[-_]?(in|up|out)|my-?account|(forgot|lost|reset)-password"
    r"|(about|contact|advertise-with|work-with|work-for)[-_]?us|(privacy|cookies?)[-_]?(policy|notice|statement)"
    r"|who-we-are|privacy-(and-)?cookies?(-policy)?|editorial-(policy|standards|guidelines)|corrections-policy"
    rf"|terms[-_](of[-_](use|service|sale)|(and[-_])?conditions)|subscribe|about|privacy){_SUFFIX}"
)
# These can also be the slug of a story.
_AMBIGUOUS_UTILITY_PATH = re.compile(
    rf"{_UTILITY_PARENTS}/(contacts?|terms|tos|legal|cookies|consent|account|register|subscriptions?|newsletters?"
    rf"|search|advertise|advertising|careers|faqs?|help|imprint|masthead|staff|team|accessibility|disclaimer|donate"
    rf"|sitemap|cart|checkout|paywall){_SUFFIX}|/(about|about-us|account|legal|help)/[^/]+/?"
)
_UTILITY_TITLE = re.compile(
    r"about( us| me| this (site|blog))?|contact( us)?|who we are|our (team|staff)|meet the team|advertise( with us)?"
    r"|(our )?(privacy|cookies?)( (and|&) cookies?)? (policy|notice|statement)|privacy|accessibility statement"
    r"|terms( of (use|service|sale)| (and|&) conditions)?|(log|sign) ?(in|up)( to your account| or register)?"
    r"|privacy (and|&) cookies|editorial (policy|standards|guidelines)"
    r"|register|create (an |your )?account|my account|subscribe|search( results( for\b.*)?)?"
)
_NOT_FOUND_TITLE = re.compile(
    r"((oops|sorry|error)\W+)*(404\b\W*(error\W*)?)?(404|((th(is|at|e) )?(page|article|story|post|content|file) )?"
    r"(was |is )?(not found|(can(no|')t|could ?n[o']t) be found|does ?n[o']t exist|no longer (exists|available))"
    r"|nothing (found|here)|we (can(no|')t|could ?n[o']t) find (that|this|the) page)(\W+(error )?404)?"
)
_NOT_FOUND_SENTENCE = re.compile(
    r"((oops|sorry|we('re| are) sorry|unfortunately|it (looks|seems)( like)?)\W+(but )?)*"
    r"((th(is|at|e)( requested)?) (page|article|story|url|content)"
    r"( (that )?you( are|'re| were|'ve| have)? (looking for|requested|asked for|wanted))? "
    r"((can(no|')t|could ?n[o']t) be found|(was|is) ?n[o']t found|does ?n[o']t (seem to )?exist|no longer exists"
    r"|is no longer available|(may|might) have been (re)?moved)"
    r"|we (looked everywhere,? but (we )?)?(can(no|')t|could ?n[o']t) (seem to )?find "
    r"(th(is|at|e) (page|article|story)|what you)"
    r"|nothing was found)"
)
_INDEX_URL = re.compile(
    r".*/(tags?|topics?|categor(y|ies)|sections?|authors?|contributors?|writers?|profiles?|by|archives?)(/[^/?]+)?/?"
    r"|.*/page/\d+/?|/(19|20)\d\d(/\d\d?){0,2}/?|.*[?&](s|q|cat|tag|author|paged)=.*"
)
_INDEX_SCHEMA_TYPES = frozenset(("CollectionPage", "ProfilePage", "SearchResultsPage", "profile"))
_INDEX_BODY_CLASSES = frozenset(("archive", "search-results", "tag-template", "author-template"))
_READ_MORE = re.compile(r"(read more|continue reading|full story)\W*$", re.IGNORECASE)
_BYLINE = re.compile(r"[Bb]y [A-Z]")
_SENTENCE_END = re.compile(r"""[.!?…]["'”’)]*(\s|$)""")

_MAX_NOT_FOUND_WORDS = 80
_MAX_INTRODUCTION_WORDS = 80  # A section's description.
_MAX_PROFILE_WORDS = 250  # An author's biography or a topic's description.
_MAX_TEASER_WORDS = 70
_MIN_TEASER_LINK_WORDS = 3


@dataclass
class _Layout:
    link_count: int  # Blocks that are a link to another page of the site.
    teaser_count: int = 0  # Linked headlines.
    teaser_word_count: int = 0  # With their summaries.
    own_paragraphs: list[str] = field(default_factory=list)  # Prose that belongs to no teaser.
    has_dateline: bool = False  # A time or a byline follows the page's own heading.

    @property
    def own_word_count(self) -> int:
        return sum(len(paragraph.split()) for paragraph in self.own_paragraphs)


def detect_non_article(outline: PageOutline) -> NonArticle | None:
    layout = _measure_layout(outline.blocks)
    if _is_soft_404(outline, layout):
        return NonArticle.SOFT_404
    if _is_utility_page(outline, layout):
        return NonArticle.UTILITY
    return NonArticle.INDEX if _is_index(outline, layout) else None


def is_utility_url(url: str) -> bool:
    path = urlsplit(url).path.lower()
    return bool(_UTILITY_PATH.fullmatch(path) or _AMBIGUOUS_UTILITY_PATH.fullmatch(path))


def normalise_phrase(text: str) -> str:
    return text.lower().replace("’", "'").strip(" .!?…:")


def _is_soft_404(outline: PageOutline, layout: _Layout) -> bool:
    if "error404" in outline.body_classes:
        return True
    if outline.is_declared_article or layout.own_word_count > _MAX_NOT_FOUND_WORDS:
        return False
    if any(_NOT_FOUND_TITLE.fullmatch(normalise_phrase(title)) for title in outline.titles):
        return True
    return any(_NOT_FOUND_SENTENCE.match(normalise_phrase(text)) for text in layout.own_paragraphs[:1])


def _is_utility_page(outline: PageOutline, layout: _Layout) -> bool:
    # SEO plugins declare static pages as `Article`, but not as news or posts.
    is_declared_story = not outline.schema_types.isdisjoint(("NewsArticle", "BlogPosting"))
    if _UTILITY_PATH.fullmatch(urlsplit(outline.url).path.lower()):
        return not (is_declared_story and outline.has_headline)
    has_utility_title = any(_UTILITY_TITLE.fullmatch(normalise_phrase(title)) for title in outline.titles[-1:])
    if is_utility_url(outline.url):
        return not is_declared_story and (
            has_utility_title or not (outline.is_declared_article or (outline.has_headline and outline.has_story_url))
        )
    if outline.is_declared_article or layout.has_dateline:
        return False
    site_name = re.escape(normalise_phrase(outline.site_name).removeprefix("the "))
    if any(re.fullmatch(f"about (the )?{site_name}", normalise_phrase(title)) for title in outline.titles):
        return True
    return not outline.has_story_url and (
        has_utility_title or (outline.has_password_field and not layout.own_paragraphs)
    )


def _is_index(outline: PageOutline, layout: _Layout) -> bool:
    parts = urlsplit(outline.url.lower())
    has_index_url = bool(_INDEX_URL.fullmatch(parts.path) or _INDEX_URL.fullmatch(f"{parts.path}?{parts.query}"))
    story_signal_count = outline.has_headline + outline.has_story_url + layout.has_dateline
    if outline.is_declared_article:  # Some templates declare every page as an article.
        has_only_teasers = not layout.own_paragraphs and layout.teaser_count >= 2
        return has_only_teasers and (has_index_url or story_signal_count == 0)
    is_declared_index = outline.schema_types & _INDEX_SCHEMA_TYPES or outline.body_classes & _INDEX_BODY_CLASSES
    if is_declared_index or (has_index_url and (story_signal_count < 2 or not layout.own_paragraphs)):
        # Columns are also published under /writers/ or /topics/.
        has_story_signal = outline.has_headline or (outline.has_story_url and len(layout.own_paragraphs) > 1)
        return layout.own_word_count <= _MAX_PROFILE_WORDS and (layout.link_count > 0 or not has_story_signal)
    if story_signal_count >= 2:
        return False
    if not layout.own_paragraphs:
        return layout.teaser_count > story_signal_count or (story_signal_count == 0 and layout.link_count >= 2)
    is_mostly_teasers = layout.own_word_count <= min(_MAX_INTRODUCTION_WORDS, layout.teaser_word_count)
    return story_signal_count == 0 and layout.teaser_count >= 2 and is_mostly_teasers


def _measure_layout(blocks: tuple[Block, ...]) -> _Layout:
    """Divide the text between teasers of other pages and the page itself."""
    layout = _Layout(link_count=sum(_is_link(block) for block in blocks))
    sections = _split_sections(blocks)
    candidates = [section for section in sections if _may_be_teaser(section)]
    levels = Counter(section[0].heading_level for section in candidates)
    long_count = sum(_count_words(section[1:]) > _MAX_TEASER_WORDS for section in candidates)
    for section in sections:
        # A kicker or byline can be a linked heading too. A blog's index has several posts in full.
        is_repeated = levels[section[0].heading_level] >= 2
        is_teaser = _may_be_teaser(section) and (is_repeated or section[0].word_count > _MIN_TEASER_LINK_WORDS)
        if is_teaser and (_count_words(section[1:]) <= _MAX_TEASER_WORDS or (is_repeated and long_count >= 2)):
            layout.teaser_count += 1
            layout.teaser_word_count += _count_words(section)
        else:
            _measure_section(section, layout)
    return layout


def _measure_section(section: list[Block], layout: _Layout) -> None:
    """Add the blocks under a heading that is no teaser. In a list of headlines, each may have one summary."""
    is_list = sum(map(_starts_with_headline, section)) >= 2
    is_after_headline = has_headline = False
    for block in section:
        if _starts_with_headline(block) and (is_list or _is_link(block)):
            layout.teaser_count += 1
            layout.teaser_word_count += block.word_count
            is_after_headline = is_list and _is_link(block) and block.word_count > _MIN_TEASER_LINK_WORDS
            has_headline = True
        elif _is_prose(block):
            if is_after_headline and block.word_count <= _MAX_TEASER_WORDS:
                layout.teaser_word_count += block.word_count
            else:
                layout.own_paragraphs.append(block.text)
            is_after_headline = False
        if section[0].heading_level == 1 and not has_headline and (block.has_time or _BYLINE.match(block.text)):
            layout.has_dateline = True


def _split_sections(blocks: tuple[Block, ...]) -> list[list[Block]]:
    sections: list[list[Block]] = []
    for block in blocks:
        if block.heading_level or not sections:
            sections.append([])
        sections[-1].append(block)
    return sections


def _may_be_teaser(section: list[Block]) -> bool:
    heading = section[0]
    has_read_more_link = any(block.link_word_count and _READ_MORE.search(block.text) for block in section)
    return heading.heading_level > 0 and (_is_link(heading) or (heading.heading_level > 1 and has_read_more_link))


def _starts_with_headline(block: Block) -> bool:
    return block.leading_link_word_count >= _MIN_TEASER_LINK_WORDS and block.word_count <= _MAX_TEASER_WORDS


def _is_link(block: Block) -> bool:
    return block.leading_link_word_count > 0 and 2 * block.link_word_count > block.word_count


def _is_prose(block: Block) -> bool:
    if block.heading_level or (block.leading_link_word_count and block.link_word_count >= 0.9 * block.word_count):
        return False
    return block.word_count > _MAX_TEASER_WORDS or _SENTENCE_END.search(block.text) is not None


def _count_words(blocks: list[Block]) -> int:
    return sum(block.word_count for block in blocks)
