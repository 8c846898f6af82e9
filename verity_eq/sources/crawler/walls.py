"""Detection of responses with status 200 that withhold the article: paywalls, bot checks and consent walls.

A prompt counts only where it addresses the reader outside quotation marks, so a story about paywalls is no paywall.
"""

import re
from difflib import SequenceMatcher

from verity_eq.sources.crawler.copies import is_same_article, split_words
from verity_eq.sources.crawler.non_articles import normalise_phrase
from verity_eq.sources.crawler.outline import PageOutline
from verity_eq.sources.records import RawPage

PAYWALL, BOT_CHECK, CONSENT_WALL, ERROR_PAGE = "paywall or login wall", "bot check", "consent wall", "error page"
TRUNCATED = "only part of the stored article"

_ITEM = r"(article|story|stories|post|content|piece|report)s?"
_PAYWALL_PROMPT = re.compile(
    r"(^|\b(please|must|need to|or) )(subscribe|(log|sign) ?(in|up)|register|join|upgrade|become a|create an?|start)\b"
    rf".{{0,60}}\b(to (continue|keep reading|read (on|more|it|th(is|e)|all)"
    rf"|(unlock|view|access|see) th(is|e) (\w+ )?{_ITEM}))"
    r"|^(to |want to )?(continue|keep|carry on) reading\b.{0,60}"
    r"\b(subscri|(log|sign) ?(in|up)|regist|account|trial|member)"
    rf"|^to (read|view|access|unlock) th(is|e)\b.{{0,60}}\b(subscri|(log|sign) ?(in|up)|regist|account|member)"
    rf"|^(the rest of )?(this|the full) (\w+ )?{_ITEM} is (\w+ ){{0,3}}(for|to) (\w+ ){{0,2}}(subscribers|members)"
    rf"|^you('ve| have) (reached|read|used|hit) .{{0,40}}\b(limit|free {_ITEM})"
    rf"|^(subscribers?|members?)[- ]only( {_ITEM})?$|^unlock th(is|e) (\w+ )?{_ITEM}"
)
# These also follow complete articles.
_SUBSCRIPTION_OFFER = re.compile(
    r"^already (a (paid )?(subscriber|member)|subscribed|have an account)|^subscribe\b.{0,60}\b(full|unlimited) access"
)
_INTERSTITIAL_PROMPTS = {
    BOT_CHECK: re.compile(
        r"^(please )?(verify|verifying|confirm|prove|making sure|checking)\b.{0,20}\byou('re| are) (a )?(human|not a)"
        r"|^checking (your browser|if the site)|^(please )?(enable|turn on) (javascript|js|cookies)\b"
        r"|^(please )?(complete|solve) the (security check|captcha|challenge)|^press (and|&) hold|^are you a (ro)?bot"
        r"|^(we|our systems?)('ve| have| has)? detected (unusual|automated|suspicious)|^(sorry, )?you have been blocked"
        r"|needs to review the security of your connection|^you (don't|do not) have permission to access"
        r"|^(you need to enable javascript|javascript is (disabled|required))|made us think you were a bot"
        r"|^(please )?(disable|turn off) (your|any) ad ?block"
    ),
    CONSENT_WALL: re.compile(
        r"^(we|this (web)?site)( and our (\d+ )?partners)? (also )?(uses?|store|process)\b"
        r".{0,40}\b(cookies|device|data)"
        r"|^we (value|care about|respect) your privacy|^(please )?(accept|reject|allow) (all|(our |the )?cookies)"
        r"|^(by clicking|if you choose( to)?|click)\b.{0,20}\b(accept|agree)|^manage (your )?(cookie|privacy|consent)"
        r"|^we need your consent|^before you continue"
    ),
    ERROR_PAGE: re.compile(
        r"^(th(is|e)|our) (web)?(site|service|page|content) is (currently |temporarily )*"
        r"(down|undergoing|unavailable|(not |un)available in your)|^(please )?try again (later|in a few)"
    ),
}
_INTERSTITIAL_TITLES = {
    BOT_CHECK: re.compile(
        r"just a moment|one (moment|more step)(, please)?|attention required|access (to this page has been )?denied"
        r"|are you (a )?(robot|human)|(robot|bot|security|browser) check|(human|bot) verification|captcha"
        r"|pardon our interruption|checking your browser.*|verify(ing)? (that )?you are (a )?human|request blocked"
    ),
    CONSENT_WALL: re.compile(
        r"before you continue( to .*)?|we (value|care about) your privacy|your privacy( choices| matters)?"
        r"|(cookie|privacy) (consent|settings|preferences)|consent( required)?"
    ),
    ERROR_PAGE: re.compile(
        r"(5\d\d\W+|error\W+)?(service|site)? ?(temporarily )?unavailable|(down for |under |site )?maintenance( mode)?"
        r"|we'll be (right )?back( soon| shortly)?|internal server error|too many requests|something went wrong"
        r"|(database )?error( establishing a database connection)?"
    ),
    PAYWALL: re.compile(r"(log|sign) ?in( to .*| required)?|subscribe( to .*| now)?|subscription required"),
}
_ACCESS_VOCABULARY = re.compile(
    r"subscri|(log|sign)(ged|ed)?[ -]?(in|up)\b|regist(er|ration)\b|members?\b|premium|unlock|free trial"
    r"|per (month|week)|cookies|consent|javascript|browser|captcha|robot",
    re.IGNORECASE,
)
_READER_ADDRESS = re.compile(
    r"\b(you|your|please|we|our)\b|^(subscribe|(log|sign) ?(in|up)|register|join|get|become|upgrade|enable|unlock)\b"
)
_SECOND_PERSON = re.compile(r"\b(you|your|please)\b", re.IGNORECASE)
_QUOTATION = re.compile(r'"[^"]*("|$)|“[^”]*(”|$)|‘.*?’(?!\w)')
_SENTENCE_BOUNDARY = re.compile(r"(?<=[.!?…])\s+|\n+")
_TRUNCATION_MARK = re.compile(r"(\.\.\.|…)\]?(\s*(read|continue) (more|reading)\W*)?$", re.IGNORECASE)

_MAX_STUB_WORDS = 250
_MAX_INTERSTITIAL_WORDS = 400
_MIN_STORY_WORDS = 10
_MIN_PROMPT_SHARE = 0.5
_MAX_TRUNCATED_SHARE = 0.6
_MIN_EXCERPT_SHARE = 0.7
_MIN_LOST_WORDS = 20
_MAX_NOTICE_WORDS = 60


def detect_wall(outline: PageOutline, page: RawPage) -> str | None:
    """Return the skip reason if the response is a wall, judged without an earlier version of the page."""
    word_count = len(page.body.split())
    if word_count > _MAX_INTERSTITIAL_WORDS:
        return None
    for reason, title_pattern in _INTERSTITIAL_TITLES.items():
        has_title = any(title_pattern.fullmatch(normalise_phrase(title)) for title in outline.titles[-1:])
        if (
            has_title
            and not outline.is_declared_article
            and (word_count < _MIN_STORY_WORDS or _is_addressed_to_reader(page.body))
        ):
            return reason
    if word_count <= _MAX_STUB_WORDS and _is_paywall_stub(outline, page):
        return PAYWALL
    return _find_interstitial_prompt(outline, page)


def is_degraded(outline: PageOutline, page: RawPage, stored: RawPage) -> bool:
    """Return whether `page` is a stub of, or an interstitial before, the article `stored`, in any wording.

    A shorter rewrite or a retraction notice under the same headline is a new version, and returns False.
    """
    words, stored_words = split_words(page.body), split_words(stored.body)
    new_text = " ".join(sentence for sentence in _SENTENCE_BOUNDARY.split(page.body) if sentence not in stored.body)
    is_unrelated = page.title != stored.title and not is_same_article(page.body, stored.body)
    is_about_access = _ACCESS_VOCABULARY.search(new_text) is not None
    if is_unrelated and is_about_access and len(words) <= _MAX_INTERSTITIAL_WORDS and _is_addressed_to_reader(new_text):
        return True
    if len(stored_words) - len(words) < _MIN_LOST_WORDS:
        return False
    if len(words) < 0.9 * len(stored_words) and _is_paywall_stub(outline, page):
        return True
    if len(words) > _MAX_TRUNCATED_SHARE * len(stored_words):
        return False
    is_notice = len(new_text.split()) <= _MAX_NOTICE_WORDS
    return bool(
        outline.is_declared_paywalled
        or _TRUNCATION_MARK.search(page.body)
        or words == split_words(outline.description)
        or _is_excerpt(words, stored_words)
        or (is_notice and (is_unrelated or is_about_access or _SECOND_PERSON.search(_QUOTATION.sub("", new_text))))
    )


def _is_excerpt(words: list[str], stored_words: list[str]) -> bool:
    """Return whether most of the opening of `words` is one passage from the opening of `stored_words`."""
    matcher = SequenceMatcher(None, words[:_MAX_STUB_WORDS], stored_words[:_MAX_STUB_WORDS], autojunk=False)
    return matcher.find_longest_match().size >= _MIN_EXCERPT_SHARE * min(len(words), _MAX_STUB_WORDS)


def _is_addressed_to_reader(text: str) -> bool:
    return any(map(_READER_ADDRESS.search, _split_unquoted_sentences(text)))


def _is_paywall_stub(outline: PageOutline, page: RawPage) -> bool:
    texts = _get_content_texts(outline, page)
    if _has_paywall_prompt(texts):
        return True
    has_offer = any(
        _SUBSCRIPTION_OFFER.match(sentence) for text in texts for sentence in _split_unquoted_sentences(text)
    )
    is_truncated = any(_TRUNCATION_MARK.search(paragraph) for paragraph in page.body.split("\n\n")[-3:])
    return has_offer + is_truncated + outline.is_declared_paywalled >= 2


def _get_content_texts(outline: PageOutline, page: RawPage) -> list[str]:
    """Return the visible blocks of the main content. The article extractor may drop a prompt as boilerplate."""
    start = next((index for index, block in enumerate(outline.blocks) if block.heading_level == 1), 0)
    blocks = [block for block in outline.blocks[start:] if not block.is_hidden]
    has_container = any(block.is_in_container for block in blocks)
    return [
        block.text
        for block in blocks
        if block.is_in_container or not has_container or outline.is_declared_paywalled or block.text in page.body
    ]


def _has_paywall_prompt(texts: list[str]) -> bool:
    return any(_PAYWALL_PROMPT.search(sentence) for text in texts for sentence in _split_unquoted_sentences(text))


def _find_interstitial_prompt(outline: PageOutline, page: RawPage) -> str | None:
    """Return a reason if paragraphs with a prompt are most of the text. A cookie banner beside a story is no wall."""
    paragraphs = page.body.split("\n\n") if page.body.strip() else [block.text for block in outline.blocks]
    for reason, pattern in _INTERSTITIAL_PROMPTS.items():
        others = [text for text in paragraphs if not any(map(pattern.search, _split_unquoted_sentences(text)))]
        if len(others) == len(paragraphs):
            continue
        # Buttons and labels are no sentences, and a wall's other sentences address the reader too.
        story = [text for text in others if re.search(r"[.!?]", text) and not re.search(r"(?i)\b(your?|our)\b", text)]
        has_story = story and (outline.has_headline or outline.is_declared_article or _is_under_heading(outline, story))
        if not has_story and sum(map(len, story)) < _MIN_PROMPT_SHARE * sum(map(len, paragraphs)):
            return reason
    return None


def _is_under_heading(outline: PageOutline, paragraphs: list[str]) -> bool:
    """Return whether one of `paragraphs` is the first block after an <h1>."""
    successors = zip(outline.blocks, outline.blocks[1:], strict=False)
    return any(heading.heading_level == 1 and block.text in paragraphs for heading, block in successors)


def _split_unquoted_sentences(text: str) -> list[str]:
    return [normalise_phrase(sentence) for sentence in _SENTENCE_BOUNDARY.split(_QUOTATION.sub('"', text))]
