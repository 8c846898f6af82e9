import html
import json
import re
import socket
import tempfile

import duckdb
import pytest
from starlette.testclient import TestClient

from tests.homes import NORTH, SOUTH, find_files_containing
from tests.review.helpers import DRAFT, MARKUP
from tests.sources.samples import build_web_page
from tests.sources.test_platform_exports import build_docx, format_word_paragraphs
from verity_eq.flags.rules import RULES, Flag
from verity_eq.home import Home
from verity_eq.identity.overrides import load_override_rules
from verity_eq.review.app import MAX_UPLOAD_BYTES, ReviewApp
from verity_eq.review.people import PeopleDirectory
from verity_eq.review.refresh import RefreshScheduler
from verity_eq.review.snapshot import open_snapshot
from verity_eq_assets.cli import main

ORIGIN = "http://127.0.0.1:8400"


@pytest.fixture
def client(review_home):
    """Its refresh does nothing, so each test decides when the home runs."""
    app = ReviewApp(review_home, RefreshScheduler(review_home, lambda report_status: None))
    return TestClient(app.build_application(), ORIGIN, headers={"Origin": ORIGIN})


def list_names(client, **parameters):
    response = client.get("/people", params={"domain": NORTH, **parameters})
    assert response.status_code == 200
    return re.findall(r'<h2 id="person-\d+">(.*?)</h2>', response.text)


def find_anchor(home, name, gender):
    with open_snapshot(home) as connection:
        (person,) = (each for each in PeopleDirectory(connection, NORTH).list_people(name) if each["gender"] == gender)
    return person["anchor"]


def post_decision(client, anchor, **change):
    response = client.post("/api/corrections", json={"domain": NORTH, "person": anchor, **change})
    assert response.status_code == 200, response.text
    return re.search("data-rule='(.*?)'", response.text)[1]


def load_identities(home):
    return set(home.query_rows("SELECT domain, name, gender, page_count FROM identities"))


def test_the_queue_is_ordered_by_impact_and_the_search_finds_anyone(client):
    assert list_names(client) == ["Xiaoyu Brandvold", "Wei Zhang"]
    assert list_names(client, offset=1) == ["Wei Zhang"]
    assert list_names(client, search="quist, NÓRA") == ["Nora Quist"]
    assert list_names(client, search="' OR 1=1 --") == []
    assert "said <mark>Xiaoyu Brandvold</mark>, the coach" in client.get("/people").text


def test_the_text_of_pages_stays_text(client, review_home):
    with duckdb.connect(review_home.snapshot) as connection:
        connection.execute("UPDATE pages SET title = ?, url = 'javascript:alert(1)'", [MARKUP])
        connection.execute("UPDATE gendered_sentences SET sentence = sentence || ?", [MARKUP])
        connection.execute("UPDATE identities SET name = name || ?", [MARKUP])
    page = client.get("/people").text
    assert f"<figcaption>{html.escape(MARKUP)}" in page
    assert "<img" not in page and "javascript:" not in page


def test_corrections_reach_one_person_of_one_publisher_and_can_be_undone(client, review_home):
    review_home.overrides.write_text(user_rows := f"name,gender,domain\nWei Zhang,male,{NORTH}\n")
    original = load_identities(review_home)
    senator, coach = (find_anchor(review_home, "Robin Reed", gender) for gender in ("female", "male"))
    rules = [
        post_decision(client, find_anchor(review_home, "Brandvold", "unknown"), gender="female"),
        post_decision(client, find_anchor(review_home, "Wei Zhang", "unknown"), gender="nonbinary"),
        post_decision(client, find_anchor(review_home, "Okonjo", "male"), same_as=coach),
        post_decision(client, senator, not_a_person=True),
    ]
    assert list_names(client) == []
    assert [bool(rule.page_id) for rule in load_override_rules(review_home.overrides)] == [0, 0, 1, 1, 1]
    review_home.run()
    assert load_identities(review_home) - original == {
        (NORTH, "Xiaoyu Brandvold", "female", 3),
        (NORTH, "Wei Zhang", "nonbinary", 1),
        (NORTH, "Robin Reed", "male", 2),
    }
    assert len(load_identities(review_home)) == len(original) - 2
    assert (SOUTH, "Xiaoyu Brandvold", "unknown", 1) in load_identities(review_home)
    assert list_names(client, search="Reed") == ["Robin Reed"]
    assert client.post("/api/corrections", json={"domain": NORTH, "person": senator, "gender": "male"}).is_client_error

    for rule in rules:
        assert client.post("/api/undo", content=rule).status_code == 204
    assert review_home.overrides.read_text().splitlines()[1:] == user_rows.splitlines()[1:]
    review_home.overrides.unlink()
    review_home.run()
    assert load_identities(review_home) == original


@pytest.mark.parametrize("change", [{}, {"gender": "girl"}, {"gender": "male", "not_a_person": True}])
def test_an_invalid_decision_is_rejected(client, review_home, change):
    anchor = find_anchor(review_home, "Brandvold", "unknown")
    assert client.post("/api/corrections", json={"domain": NORTH, "person": anchor, **change}).status_code == 400
    assert load_override_rules(review_home.overrides) == []


def test_host_and_origin_are_checked(client):
    assert client.get("/", headers={"Host": "news.example"}).status_code == 400
    assert client.get("/people", headers={"Origin": "https://news.example"}).status_code == 403
    for origin in ("null", "https://news.example", "http://127.0.0.1:8401"):
        assert client.post("/api/refresh", headers={"Origin": origin}).status_code == 403
    assert client.post("/api/refresh").status_code == 204
    del client.headers["Origin"]
    assert client.post("/api/refresh").status_code == 403
    assert "script-src 'self'" in client.get("/").headers["Content-Security-Policy"]


def test_uploads_are_limited_with_or_without_a_length(client):
    body = b"a" * (MAX_UPLOAD_BYTES + 1)
    assert client.post("/api/draft", content=body).status_code == 413
    assert client.post("/api/draft", content=iter([body])).status_code == 413


def test_reports_are_served_and_no_other_file(client, review_home):
    (period_directory := review_home.reports / "periods/2024-01-01_2024-03-31").mkdir(parents=True)
    (period_directory / "index.html").write_text("A period")
    links = dict(re.findall(r'href="(/reports/.*?)".*?>(.*?)<', client.get("/").text))
    assert links["/reports/periods/2024-01-01_2024-03-31/index.html"] == "Q1 2024"
    assert [client.get(url).status_code for url in links] == [200] * 4
    (review_home.reports / "link.html").symlink_to(review_home.settings)
    for path in ("%2e%2e/settings.toml", "..%2fsettings.toml", "..%5csettings.toml", "link.html"):
        assert client.get(f"/reports/{path}").status_code == 404


def test_an_analysts_write_connection_blocks_only_the_people(client, review_home):
    with duckdb.connect(review_home.snapshot):
        assert client.get("/").status_code == client.get("/draft").status_code == 200
        assert "is open for writing" in client.get("/people").text


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (None, DRAFT),
        (".md", f"# An election\n\n{DRAFT}"),
        (".HTML", build_web_page("An election", f"<p>{DRAFT}</p>")),
        (".docx", build_docx(format_word_paragraphs(DRAFT.split("\n\n")))),
    ],
    ids=["pasted", "markdown", "html", "word"],
)
def test_a_draft_gets_advice_and_is_not_stored(client, review_home, monkeypatch, tmp_path, suffix, content):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))  # Creating a temporary file would fail.
    paths = set(review_home.directory.rglob("*"))
    result = html.unescape(client.post("/api/draft", params={"suffix": suffix} if suffix else {}, content=content).text)
    assert [rule.advice in result for rule in RULES.values()] == [True] * 5
    assert "Robert Hale, David Lindqvist, Peter Novak" in result
    assert set(review_home.directory.rglob("*")) == paths


def test_a_draft_stays_text_and_leaves_no_trace(client, review_home):
    result = client.post("/api/draft", content=f"Ida Zyxwell, a mother of two, typed {MARKUP}.").text
    assert html.escape(MARKUP) in result and MARKUP not in result
    assert find_files_containing(review_home, "Zyxwell") == []


@pytest.mark.parametrize(
    ("suffix", "content", "expected_message"),
    [(".pdf", b"%PDF", "cannot be checked"), (".docx", b"PK broken", "draft.docx"), (".txt", b" ", "no text")],
)
def test_an_unusable_draft_gets_a_clear_error(client, suffix, content, expected_message):
    response = client.post("/api/draft", params={"suffix": suffix}, content=content)
    assert (response.status_code, expected_message in response.text) == (422, True)


def test_inspect_gives_the_flags_of_the_table_and_applies_overrides(review_home, tmp_path, capsys):
    def inspect_draft(*options):
        capsys.readouterr()
        assert review_home.run_command("inspect", tmp_path / "draft.txt", "--format", "json", *options) == 0
        return json.loads(capsys.readouterr().out)

    (tmp_path / "draft.txt").write_text(DRAFT)
    flags = inspect_draft()["flags"]
    query = f"SELECT {', '.join(Flag._fields)} FROM page_flags JOIN pages USING (page_id) WHERE text = ?"
    assert {tuple(flag[name] for name in Flag._fields) for flag in flags} == set(review_home.query_rows(query, DRAFT))
    assert {flag["rule"] for flag in flags} == set(RULES)
    assert [(flag["name"], flag["text"]) for flag in flags if flag["rule"] == "first_name"] == [("Nora Quist", "Nora")]

    review_home.overrides.write_text(f"name,gender,not_a_person,domain\nNora Quist,,yes,\nPeter Novak,female,,{NORTH}")
    assert [flag["rule"] for flag in inspect_draft()["flags"]] == ["single_gender_sources"]
    result = inspect_draft("--domain", NORTH)
    assert (result["flags"], result["sources"]["female"]) == ([], ["Peter Novak"])


def test_a_busy_port_is_named(review_home, capsys):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert review_home.run_command("review", "--port", port := listener.getsockname()[1]) == 1
    assert f"Cannot serve on port {port}" in capsys.readouterr().err


def test_a_home_without_results_is_refused(tmp_path, capsys):
    home = Home(tmp_path / "home")
    assert main(["review", "--home", str(home.directory)]) == 1
    assert "has no results to review yet" in capsys.readouterr().err
    assert not home.directory.exists()
