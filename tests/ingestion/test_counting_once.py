"""Copies, boilerplate, edited files and bylines, through whole runs."""

import random

import pytest

from tests.homes import (
    NORTH,
    NORTH_SCIENCE,
    NORTH_SPORTS,
    PAGES,
    assert_tables_equal,
    build_page,
    find_files_containing,
)
from tests.ingestion.articles import ARTICLE, EDITED_ARTICLE, FOOTER, OTHER_ARTICLE

MATCH_REPORTS = [f"{name} scored in the first half." for name in ("Tom Ashford", "John Bradwick", "Mark Calley")]
REPEATED_SENTENCE = "Helen Marsh is fearless."


def list_urls(home, word):
    return home.query_column("SELECT url FROM pages WHERE contains(text, ?) ORDER BY url", word)


def test_copies_are_one_page_and_are_forgotten_together(home):
    original, copy = build_page("bridge", EDITED_ARTICLE), build_page("local/bridge", ARTICLE)
    mobile = build_page("bridge", f"{ARTICLE} View the full site.") | {"url": f"https://m.{NORTH}/bridge"}
    run = home.run([mobile, copy, original, build_page("other", OTHER_ARTICLE)])
    assert (run.counts, run.annotated_page_count) == ((2, 0, 0, 2), 2)
    assert list_urls(home, "Silverdale") == [original["url"]]
    assert home.query_rows("SELECT reason, detail[:16] FROM skipped_pages") == [("duplicate", "A near-duplicate")] * 2

    assert "Forgot 3 pages." in home.run(forget=[copy["url"]]).summary_lines
    returning = build_page("archive/1", ARTICLE.replace("long closure", "lengthy closure"))
    assert home.run([returning, build_page("other", OTHER_ARTICLE)]).counts == (0, 0, 1, 1)
    assert find_files_containing(home, "Silverdale") == find_files_containing(home, "archive/1") == []

    home.run([returning], allow_again=[copy["url"]])
    assert list_urls(home, "Silverdale") == [returning["url"]]


def test_boilerplate_and_repeated_sentences_are_not_counted(home):
    texts = [f"{report} {REPEATED_SENTENCE}\n\n{FOOTER}" for report in MATCH_REPORTS]
    texts.append(f"Sarah Jonesby won a prize.\n\n{FOOTER}")
    pages = [
        build_page(index, text, NORTH_SPORTS if index else NORTH_SCIENCE, published=f"2024-03-0{9 - index}")
        for index, text in enumerate(texts)
    ]
    home.run(pages)
    assert home.query_column("SELECT text FROM pages WHERE text LIKE '%Jonesby%' ORDER BY url") == texts
    query = "SELECT credit FROM people JOIN pages USING (page_id) WHERE name = 'Sarah Jonesby' ORDER BY url"
    assert home.query_column(query) == [True, True, True, False]
    query = "SELECT count(*) FROM {} JOIN people USING (page_id, person_id) WHERE name = 'Sarah Jonesby' AND NOT credit"
    counts = [
        home.query_column(query.format(name)) for name in ("person_mentions", "sentiments", "quotes", "adjectives")
    ]
    assert counts == [[1], [1], [0], [0]]
    query = "SELECT counted FROM adjectives JOIN pages USING (page_id) WHERE adjective = 'fearless' ORDER BY published"
    assert home.query_column(query) == [True, False, False]


def test_an_edited_file_replaces_its_earlier_version(home, tmp_path):
    first_path, second_path = tmp_path / "first.md", tmp_path / "second.txt"
    for path, text, expected_texts in [
        (first_path, "Nora Quist is kind.", ["Nora Quist is kind."]),
        (second_path, "Nora Quist is kind.", ["Nora Quist is kind."]),
        (second_path, "Nora Quist is calm.", ["Nora Quist is calm.", "Nora Quist is kind."]),
        (first_path, "---\ndraft: true\n---\nNora Quist is kind.", ["Nora Quist is calm."]),
        (second_path, "Nora Quist is wise.", ["Nora Quist is wise."]),
    ]:
        path.write_text(text)
        counts = home.run(sources=[str(path)], domain=NORTH, vertical="Sports").counts
        assert home.query_column("SELECT text FROM pages WHERE url IS NULL ORDER BY text") == expected_texts
    assert counts == (0, 1, 0, 0)


def test_a_page_that_is_no_longer_published_leaves_the_tables(home):
    pending_edit = PAGES[1] | {"status": "draft", "text": "Robert Hale is calm."}
    run = home.run([PAGES[0] | {"status": "private"}, PAGES[1] | {"status": "publish"}, pending_edit])
    assert run.counts == (0, 0, 1, 2)
    assert list_urls(home, "Alice Moreno") == []
    assert list_urls(home, "stubborn") == [PAGES[1]["url"]]


def test_sections_bylines_and_warnings_are_stored(home):
    sections = {"sport": "Sports", "Travel": "Travel", "Europe": None, "12": None, "Uncategorized": None}
    pages = [
        build_page(f"desk/{index}", f"It happened on day {index}.", vertical=None, section=name)
        for index, name in enumerate(sections)
    ]
    pages[0] |= {"byline": "By Alice Brandt, Robert Hale and K. Quist", "published": "some time ago"}
    lines = home.run([*pages, build_page("tour", "A tour.", vertical="Europe")]).summary_lines
    assert any(line.startswith("Warning for 1 page: ") and "date" in line for line in lines)
    query = "SELECT section, CASE WHEN vertical_confidence = 1 THEN vertical END FROM pages WHERE section NOT NULL"
    assert dict(home.query_rows(query)) == sections
    assert home.query_column("SELECT vertical FROM pages WHERE text = 'A tour.'") == ["Travel"]
    assert home.query_column("SELECT byline FROM pages WHERE byline NOT NULL") == [pages[0]["byline"]]
    query = "SELECT name, author_key, gender FROM page_authors ORDER BY name"
    assert home.query_rows(query) == [
        ("Alice Brandt", "alice brandt", "female"),
        ("K. Quist", "k quist", "unknown"),
        ("Robert Hale", "robert hale", "male"),
    ]

    home.overrides.write_text("name,gender,same_as,not_a_person\nK. Quist,nonbinary,Kit Quist,\nAlice Brandt,,,yes")
    run = home.run()
    assert set(run.rewritten) == {"page_authors", "author_presence", "author_gender_presence", "report"}
    assert run.rewritten["page_authors"] == {NORTH_SPORTS}
    assert not any("match nobody" in line for line in run.summary_lines)
    assert home.query_rows(query) == [("Kit Quist", "kit quist", "nonbinary"), ("Robert Hale", "robert hale", "male")]


@pytest.mark.parametrize("seed", range(2))
def test_any_series_of_runs_with_copies_and_boilerplate_equals_one_fresh_run(create_home, seed):
    rng, home, last_versions = random.Random(seed), create_home(), {}
    texts = [ARTICLE, EDITED_ARTICLE, OTHER_ARTICLE, f"{OTHER_ARTICLE} It rained."]
    texts += [f"{report} {REPEATED_SENTENCE}\n\n{FOOTER}" for report in MATCH_REPORTS]
    forgotten_text = ARTICLE.replace("Anna Silverdale", "Vera Holt")
    forgotten_pages = [build_page(f"gone/{index}", forgotten_text + " It rained." * index) for index in range(3)]
    for index, stop_after in enumerate(
        [*rng.sample(["pages", "boilerplate", "people", "repeated_sentences"], 2), None]
    ):
        pages = [
            build_page(
                f"{rng.randrange(7)}{rng.choice(['', '', '/amp'])}", text, rng.choice([NORTH_SPORTS, NORTH_SCIENCE])
            )
            | {"published": f"2024-0{rng.randint(1, 3)}-15", "byline": rng.choice([None, "Alice Brandt"])}
            for text in rng.sample(texts, 7)
        ]
        home.run([*pages, forgotten_pages[index]], stop_after, forget=[forgotten_pages[0]["url"]] * (index == 2))
        last_versions |= {page["url"]: page for page in pages}
    fresh = create_home()
    fresh.run(rng.sample(list(last_versions.values()), len(last_versions)))
    assert all(fresh.query_rows(f"FROM {name}") for name in ("internal.copies", "boilerplate", "repeated_sentences"))
    assert_tables_equal(home.load_tables(), fresh.load_tables())
