import json
import re
from io import BytesIO
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.analysis.synthetic import (
    OPTIONS,
    copy_tables,
    create_warehouse,
    make_page,
    make_publisher,
    run_builders,
)
from verity_eq.report import clouds, content, examples
from verity_eq.report.cloud_image import render_cloud_png
from verity_eq.report.publish import get_report_path, write_reports

DOMAINS = ["a.example", "b.example"]


@pytest.fixture(scope="module")
def connection():
    return run_builders(
        create_warehouse(
            make_publisher("a.example", slant=0.4, page_count=400) + make_publisher("b.example", 1, page_count=3)
        )
    )


def read_embedded_rows(path, name):
    table = json.loads(re.search('id="data">(.*?)</script>', path.read_text(encoding="utf-8"))[1])["tables"][name]
    return [
        dict(zip([*table["keys"], *table["columns"]], [*key.split("|"), *row], strict=True))
        for key, rows in table["groups"].items()
        for row in rows
    ]


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.text() | st.sampled_from(["index", "con", "A.com", "a.com", "..", "a/b", "a-b"]), unique=True))
def test_each_domain_has_its_own_safe_file(tmp_path_factory, domains):
    directory = tmp_path_factory.getbasetemp()
    paths = [get_report_path(directory, domain) for domain in domains]
    assert len({path.name for path in paths}) == len(domains)
    for path in paths:
        assert path.parent == directory and re.fullmatch(r"[a-z0-9_][a-z0-9._-]{0,120}\.html", path.name)
        assert path.name not in ("index.html", "con.html")


def test_a_report_does_not_depend_on_its_batch(connection, tmp_path):
    together = write_reports(connection, DOMAINS, tmp_path / "together", OPTIONS)
    for domain, path in zip(DOMAINS, together, strict=True):
        assert write_reports(connection, [domain], tmp_path, OPTIONS)[0].read_bytes() == path.read_bytes()


def test_under_a_tight_budget_every_listed_word_keeps_a_sentence(connection, tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "MAX_EXAMPLE_BYTES", 110_000)
    (path,) = write_reports(connection, ["a.example"], tmp_path, OPTIONS)
    embedded_examples = read_embedded_rows(path, "examples")
    assert len(embedded_examples) < 0.7 * 1200
    for word in read_embedded_rows(path, "top") + read_embedded_rows(path, "clouds"):
        filters = {key: word[key] for key in ("vertical", "sentiment", "gender", "adjective") if word[key] != "all"}
        assert any(filters.items() <= example.items() for example in embedded_examples)


def test_sentences_get_only_the_bytes_that_the_other_tables_leave(connection, tmp_path, monkeypatch):
    monkeypatch.setattr(content, "MAX_DATA_BYTES", 200_000)
    (path,) = write_reports(connection, ["a.example"], tmp_path, OPTIONS)
    assert len(re.search(b'id="data">(.*?)</script>', path.read_bytes())[1]) <= 200_000
    assert 0 < len(read_embedded_rows(path, "examples")) < 1200
    assert read_embedded_rows(path, "evidence")


def test_a_report_warns_when_the_baseline_method_was_used(tmp_path):
    pages = [make_page(relation, 0, "Ann", "female", ["wise"], relation=relation) for relation in ("near", "predicate")]
    paths = write_reports(run_builders(create_warehouse(pages)), ["near", "predicate"], tmp_path, OPTIONS)
    assert ["every adjective near a name" in path.read_text(encoding="utf-8") for path in paths] == [True, False]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.dictionaries(st.text("aeilmw-é", min_size=1, max_size=30), st.integers(1, 500), min_size=8, max_size=30))
def test_cloud_words_stay_inside_and_never_overlap(uses):
    words = sorted(uses, key=uses.get, reverse=True)
    placements = clouds.compute_layout(tuple(words), tuple(map(uses.get, words)))
    assert placements[0]
    boxes = [
        (
            placement.x,
            placement.x + placement.width,
            placement.y - 0.75 * placement.size,
            placement.y + 0.2 * placement.size,
        )
        for placement in placements
        if placement
    ]
    assert all(
        left >= 0 and right <= clouds.CANVAS_WIDTH and top >= 0 and bottom <= clouds.CANVAS_HEIGHT
        for left, right, top, bottom in boxes
    )
    for first, second in combinations(boxes, 2):
        assert first[1] <= second[0] or second[1] <= first[0] or first[3] <= second[2] or second[3] <= first[2]


def test_a_word_that_is_wider_than_the_canvas_does_not_break_the_layout():
    words = ("w" * 500, "active", "better", "compelling", "moderate", "successful", "undecided", "worried")
    assert all(clouds.compute_layout(words, (9, *[1] * 7))[1:])


def test_a_sparse_cloud_loses_no_word():
    words = ("active", "better", "compelling", "moderate", "successful", "transcendent", "undecided", "worried")
    assert all(clouds.compute_layout(words, (1,) * len(words)))


@pytest.mark.parametrize(("stride", "point_count"), [(1, 27), (3, 9)])
def test_the_trend_is_quarterly_when_months_have_few_pages(tmp_path, stride, point_count):
    pages = [make_page("d", index, "Ann", "female", ["wise"]) for index in range(0, 400, stride)]
    (path,) = write_reports(run_builders(create_warehouse(pages)), ["d"], tmp_path, OPTIONS)
    assert len({row["month"] for row in read_embedded_rows(path, "trend")}) == point_count


def test_a_png_is_rendered_only_if_there_is_a_cloud(connection):
    assert len(Image.open(BytesIO(render_cloud_png(connection, "a.example", "Sports"))).getcolors()) > 2
    assert render_cloud_png(connection, "b.example") is None


def test_a_person_is_listed_once_with_aliases_and_the_reason_for_review(tmp_path):
    pages = [
        make_page("a.example", index, name, "male", ["calm"], person_key="ward")
        for index, name in enumerate(["Kelly Ward", "Ward", "Ward"])
    ]
    connection = run_builders(create_warehouse([*pages, make_page("a.example", 3, "Ann Pike", "female", ["calm"])]))
    connection.execute("""
        UPDATE identities SET aliases = ['Ward'], needs_review = true, review_reason = 'conflicting evidence'
        WHERE person_key = 'ward'
    """)
    write_reports(connection, ["a.example"], tmp_path, OPTIONS)
    people = read_embedded_rows(tmp_path / "a.example.html", "people")
    assert {(row["name"], row["aliases"], row["pages"], row["review_reason"]) for row in people} == {
        ("Kelly Ward", "Ward", 3, "conflicting evidence"),
        ("Ann Pike", "", 1, None),
    }


def test_a_report_reads_only_its_inputs_and_shows_the_stored_summaries(tmp_path):
    pages = [*make_publisher("d"), make_page("d", 0, "Ann", "female", ["Sikh"], descriptor="Sikh", page_id="d-99999")]
    input_names = """
        pages people person_mentions quotes sentiments gendered_sentences adjectives descriptors partition_scores
        roll_up_scores findings theme_shares distinctive_words presence descriptor_summary identities readings
        measure_summary occupation_sources distinctive_terms person_attributes person_verbs page_flags page_desks
        page_authors desk_presence topic_presence author_presence author_gender_presence scorecard
        organization_presence descriptor_findings descriptor_top_adjectives descriptor_scores
    """
    connection = copy_tables(run_builders(create_warehouse(pages)), input_names.split())
    connection.execute("""
        UPDATE theme_shares SET total = 777; UPDATE distinctive_words SET male_uses = 777;
        UPDATE presence SET total = 777, known_total = 777; UPDATE descriptor_summary SET uses = 777
    """)
    (path,) = write_reports(connection, ["d"], tmp_path, OPTIONS)
    columns = {"themes": "total", "distinctive": "male_uses", "presence": "total", "trend": "total"}
    for name, column in (columns | {"descriptors": "uses"}).items():
        assert {row[column] for row in read_embedded_rows(path, name)} == {777}, name


def test_a_theme_that_only_people_of_unknown_gender_have_is_not_listed(tmp_path):
    pages = [make_page("d", 0, "Ann", "female", ["wise"]), make_page("d", 1, "Kim", "unknown", ["slim"])]
    (path,) = write_reports(run_builders(create_warehouse(pages)), ["d"], tmp_path, OPTIONS)
    assert {(row["gender"], row["theme"]) for row in read_embedded_rows(path, "themes")} == {("female", "intellect")}
