"""Invented pages of a news site: articles, the pages around them, and the walls before them."""

import json
import random

from tests.sources.samples import build_web_page

NAMES = ("Ana Silva", "Tom Reed", "Mei Lund", "Omar Haddad", "Ruth Okafor", "Ivan Petrov")
VERBS = ("inspected", "opened", "criticised", "praised", "photographed", "repaired", "funded", "measured", "visited")
PLACES = ("bridge", "library", "harbour", "school", "market", "clinic", "museum", "station", "theatre", "stadium")
TIMES = ("at dawn", "on Monday", "last week", "after the vote", "in the rain", "before lunch", "during the strike")
STORY_PATH = "/news/mayor-opens-new-bridge"
HEADLINE = "Mayor opens the new bridge"


def build_paragraphs(seed, count=8):
    generator = random.Random(seed)

    def build_sentence():
        name, verb, place, time = map(generator.choice, (NAMES, VERBS, PLACES, TIMES))
        return f"{name} {verb} the {place} {time} with {generator.randrange(2, 900)} of the residents."

    return [" ".join(build_sentence() for _ in range(3)) for _ in range(count)]


def format_paragraphs(paragraphs):
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


def build_json_ld(**item):
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def build_article(seed=0, count=8, canonical=None, ending="", head=""):
    link = f'<link rel="canonical" href="{canonical}">' if canonical else ""
    return build_web_page(get_headline(seed), format_paragraphs(build_paragraphs(seed, count)) + ending, head + link)


def get_headline(seed):
    return f"Residents visit site number {seed}"


def get_article_text(seed=0, count=8):
    return "\n\n".join([get_headline(seed), *build_paragraphs(seed, count)])


def build_plain_page(title, body, head="", body_class=""):
    """Return a page without semantic elements."""
    return f'<html><head><title>{title}</title>{head}</head><body class="{body_class}">{body}</body></html>'


def build_teasers(paths, template="<article><h2>{link}</h2><p>{summary}</p></article>"):
    return "".join(
        template.format(link=f'<a href="{path}">{get_headline(index)}</a>', summary=build_paragraphs(index, 1)[0])
        for index, path in enumerate(paths)
    )


def build_index(title, paths, introduction=""):
    return build_plain_page(f"{title} | Daily", f"<main><h1>{title}</h1>{introduction}{build_teasers(paths)}</main>")


def build_stub(prompt, seed=0, head=""):
    return build_article(seed, count=1, ending=prompt, head=head)


SOFT_404 = build_web_page("Page not found", "<p>Sorry, the page you are looking for does not exist.</p>")
LOGIN_PAGE = build_web_page("Log in", '<form><input name="user"><input type="password"></form><p>Welcome back.</p>')
ABOUT_PAGE = build_web_page("About us", format_paragraphs(build_paragraphs("about")))
PRIVACY_PAGE = build_web_page("Privacy policy", format_paragraphs(build_paragraphs("privacy")))
PAYWALL_PROMPT = "<div><p>Subscribe to continue reading. Already a subscriber? Log in.</p></div>"
BOT_CHECK_PAGE = build_plain_page(
    "Just a moment...", "<h1>daily.example</h1><p>Verifying you are human. This may take a few seconds.</p>"
)
CONSENT_PAGE = build_plain_page(
    "Daily",
    "<h2>Your choices</h2><p>We and our 840 partners use cookies to store and access information on a device.</p>"
    "<p>You can change your mind at any time.</p><button>Accept all</button>",
)
