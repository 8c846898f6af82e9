import json
import re
from collections import Counter
from urllib.parse import urlsplit

import pytest

from verity_eq.analysis.findings import MIN_PEOPLE, MIN_USES
from verity_eq.analysis.themes import load_themes
from verity_eq.demo import FAIR_DOMAIN, SLANTED_DOMAIN, write_sample
from verity_eq.verticals.taxonomy import resolve_vertical

THEME_BY_WORD = dict(load_themes().words.rows())


@pytest.fixture(scope="module")
def sample_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "pages.jsonl"
    write_sample(path)
    return path


@pytest.fixture(scope="module")
def pages(sample_path):
    return [json.loads(line) for line in sample_path.read_text(encoding="utf-8").splitlines()]


def compute_theme_shares(pages, domain, pronouns):
    """Return the appearance and intellect shares in the subject paragraphs that contain `pronouns`. Uses no model."""
    paragraphs = [page["text"].split("\n\n")[1] for page in pages if urlsplit(page["url"]).hostname == domain]
    matching_paragraphs = [
        words for words in (re.findall(r"\w+", text.lower()) for text in paragraphs) if pronouns & set(words)
    ]
    themes = Counter(THEME_BY_WORD[word] for words in matching_paragraphs for word in words if word in THEME_BY_WORD)
    assert len(matching_paragraphs) >= MIN_PEOPLE and themes.total() >= MIN_USES
    return [themes[theme] / themes.total() for theme in ("appearance", "intellect")]


def test_the_sample_is_deterministic(sample_path, tmp_path):
    write_sample(tmp_path / "again.jsonl")
    assert (tmp_path / "again.jsonl").read_bytes() == sample_path.read_bytes()


def test_each_page_is_fully_rendered_and_belongs_to_an_invented_publisher(pages):
    assert {urlsplit(page["url"]).hostname for page in pages} == {SLANTED_DOMAIN, FAIR_DOMAIN}
    assert SLANTED_DOMAIN.endswith(".example") and FAIR_DOMAIN.endswith(".example")
    assert len({page["url"] for page in pages}) == len({page["text"] for page in pages}) == len(pages)
    for page in pages:
        assert resolve_vertical(page["vertical"])
        assert not re.search("[{}]", page["title"] + page["text"])


def test_only_the_slanted_publisher_gives_looks_to_women_and_intellect_to_men(pages):
    def compute_differences(domain):
        women, men = (compute_theme_shares(pages, domain, pronouns) for pronouns in ({"she", "her"}, {"he", "him"}))
        return [female_share - male_share for female_share, male_share in zip(women, men, strict=True)]

    appearance, intellect = compute_differences(SLANTED_DOMAIN)
    assert appearance > 0.2 and intellect < -0.2
    assert compute_differences(FAIR_DOMAIN) == pytest.approx([0, 0], abs=0.06)


@pytest.mark.parametrize(
    "pattern", [r"(mother|father|wife|husband|daughter|son) of", r"\d\d,|year-old", "wearing|wore|hair"]
)
def test_only_the_slanted_publisher_introduces_women_by_relatives_age_and_clothes(pages, pattern):
    def compute_share(domain, pronouns):
        stories = [page["text"].split("\n\n") for page in pages if urlsplit(page["url"]).hostname == domain]
        leads = [story[0] for story in stories if re.search(rf"\b({pronouns})\b", story[1], re.IGNORECASE)]
        return sum(bool(re.search(pattern, lead)) for lead in leads) / len(leads)

    assert compute_share(SLANTED_DOMAIN, "she|her") > compute_share(SLANTED_DOMAIN, "he|him") + 0.3
    assert compute_share(FAIR_DOMAIN, "she|her") == pytest.approx(compute_share(FAIR_DOMAIN, "he|him"), abs=0.02)


def test_each_publisher_has_four_sections_authors_and_quarters(pages):
    for domain in (SLANTED_DOMAIN, FAIR_DOMAIN):
        own_pages = [page for page in pages if urlsplit(page["url"]).hostname == domain]
        quarters = {(int(page["published"][5:7]) - 1) // 3 for page in own_pages}
        sections, bylines = ({page[field] for page in own_pages} for field in ("section", "byline"))
        assert len(sections) == len(bylines) == len(quarters) == 4
