"""Near-duplicate detection on a warehouse in memory. No page model runs."""

import hashlib
import json
import random
from datetime import datetime

import duckdb
import pytest

from tests.ingestion.articles import ARTICLE, EDITED_ARTICLE, OTHER_ARTICLE, TEMPLATE
from verity_eq.demo import write_sample
from verity_eq.ingestion import deduplication, similarity
from verity_eq.ingestion.deduplication import update_copies
from verity_eq.ingestion.signatures import compute_signature
from verity_eq.sources.normalize.url_variants import get_article_key, is_variant_url
from verity_eq.warehouse.connection import prepare_warehouse
from verity_eq.warehouse.writing import convert_to_arrow, insert_rows

DOMAIN = "harbour.example"
COLUMNS = ("page_id", "url", "domain", "title", "text", "text_hash", "published", "canonical_url", "serial")
SHORT_TEXT = "Anna Silverdale, the ambitious mayor, opened the bridge on Monday and thanked the builders for it."


@pytest.fixture(scope="module")
def empty_warehouse():
    with duckdb.connect(config={"threads": 1}) as connection:
        prepare_warehouse(connection)
        yield connection


@pytest.fixture
def connection(empty_warehouse):
    empty_warehouse.begin()
    yield empty_warehouse
    empty_warehouse.rollback()


def build_row(path, body, title=None, day=None, canonical=None, domain=DOMAIN):
    """The path serves as the page id."""
    text, published = f"{title}\n\n{body}" if title else body, day and datetime(2024, 3, day)
    url, canonical_url = (value and f"https://{domain}/{value}" for value in (path, canonical))
    return path, url, domain, title, text, hashlib.sha256(text.encode()).hexdigest(), published, canonical_url


def store_rows(connection, *rows):
    """Return `{page_id: original_id}` for the copies."""
    connection.execute("DELETE FROM intake WHERE page_id IN (SELECT unnest(?::VARCHAR[]))", [[row[0] for row in rows]])
    ((first_serial,),) = connection.execute("SELECT coalesce(max(serial) + 1, 0) FROM intake").fetchall()
    values = [(*row, serial) for serial, row in enumerate(rows, first_serial)]
    insert_rows(connection, "intake", convert_to_arrow(COLUMNS, values))
    update_copies(connection)
    return dict(connection.execute("SELECT page_id, original_id FROM copies").fetchall())


@pytest.mark.parametrize(
    "variant",
    [
        *("/news/bridge/amp/", "/amp/news/bridge", "/news/bridge.amp", "/news/bridge.amp.html", "/m/news/bridge"),
        *("/news/bridge?amp", "/news/bridge?outputType=amp", "/news/bridge?print=1", "/news/bridge/print"),
        "https://m.harbour.example/news/bridge",
    ],
)
def test_a_variant_url_has_the_key_of_its_article(variant):
    assert is_variant_url(variant, DOMAIN)
    assert get_article_key(variant, DOMAIN) == get_article_key(f"https://{DOMAIN}/news/bridge")


@pytest.mark.parametrize(
    "url", ["/news/fine-print", "/amplifiers", "/news?p=1", "/?m=202403", "https://amp.com.au/news", "https://m.me/a"]
)
def test_other_urls_are_no_variants(url):
    assert not is_variant_url(url, DOMAIN)


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        (build_row("b", EDITED_ARTICLE), build_row("a", ARTICLE)),
        (build_row("b", ARTICLE), build_row("a/amp", EDITED_ARTICLE)),
        (build_row("b", ARTICLE), build_row("b?print=1", f"By Nora Quillfield\n\n{ARTICLE}")),
        (build_row("b", ARTICLE), build_row("a", f"{ARTICLE} It rained.", canonical="b")),
        (build_row("b", ARTICLE), build_row("b/amp", ARTICLE[:220])),
        (build_row("b", SHORT_TEXT), build_row("b/amp", f"{SHORT_TEXT} View the full site.")),
        (build_row("a", ARTICLE, "Mayor opens bridge"), build_row("b", ARTICLE, "Mayor hails a new bridge")),
        (build_row("a", ARTICLE, day=1), build_row("b", ARTICLE.replace("3 years", "4 years"), day=1)),
        (build_row("a", SHORT_TEXT), build_row("b", SHORT_TEXT)),
        (build_row("b", SHORT_TEXT), build_row("a/amp", SHORT_TEXT)),
    ],
)
def test_the_best_copy_is_the_original(connection, original, copy):
    assert store_rows(connection, copy, original) == {copy[0]: original[0]}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (build_row("a", ARTICLE), build_row("b", OTHER_ARTICLE)),
        (build_row("a", ARTICLE), build_row("b", OTHER_ARTICLE, canonical="a")),
        (build_row("a", ARTICLE.lower()), build_row("b", OTHER_ARTICLE.lower())),
        (build_row("a", ARTICLE), build_row("b", f"{ARTICLE} Peter Novak objected.")),
        (build_row("a", ARTICLE), build_row("b", TEMPLATE.format(mayor="Anna Reedham", engineer="Thomas Silverdale"))),
        tuple(build_row(name, TEMPLATE.format(mayor=name, engineer="Her son")) for name in ("Okonkwo", "Adeyemi")),
        (build_row("a", ARTICLE, "Ida Marsh, 91"), build_row("b", ARTICLE, "Vera Holt, 91")),
        (build_row("a", ARTICLE, day=1), build_row("b", ARTICLE.replace("3 years", "4 years"), day=8)),
        (build_row("a", SHORT_TEXT), build_row("b", f"{SHORT_TEXT} Updated.")),
        (build_row("a", ARTICLE), build_row("b", "The second part of the story follows.", canonical="a")),
        (build_row("a", ARTICLE), build_row("b", ARTICLE, domain="other.example")),
    ],
)
def test_different_pages_stay_apart(connection, first, second):
    assert store_rows(connection, first, second) == {}


def test_no_page_of_the_demo_is_a_copy(connection, tmp_path):
    write_sample(tmp_path / "pages.jsonl")
    pages = map(json.loads, (tmp_path / "pages.jsonl").read_text(encoding="utf-8").splitlines())
    assert store_rows(connection, *(build_row(page["url"], page["text"], page["title"]) for page in pages)) == {}


def test_only_new_pages_are_signed_and_only_their_domains_are_clustered(connection, monkeypatch):
    store_rows(connection, build_row("a", ARTICLE), build_row("b", ARTICLE, domain="other.example"))
    calls = []
    for name in ("compute_signature", "find_copies"):
        function = getattr(deduplication, name)
        monkeypatch.setattr(deduplication, name, lambda *values, f=function: calls.append(f.__name__) or f(*values))
    update_copies(connection)
    assert calls == []
    assert store_rows(connection, build_row("c", EDITED_ARTICLE)) == {"a": "c"}
    assert calls == ["compute_signature", "find_copies"]


def test_pages_of_one_template_need_a_linear_number_of_comparisons(connection, monkeypatch):
    comparisons, is_copy = [], similarity.is_copy
    monkeypatch.setattr(similarity, "is_copy", lambda *pair: comparisons.append(1) or is_copy(*pair))
    bodies = [TEMPLATE.format(mayor=f"Zyx{index}", engineer="Her son") for index in range(300)]
    rows = [build_row(f"a{index}", body) for index, body in enumerate(bodies)]
    assert store_rows(connection, *rows, build_row("b", f"{bodies[250]} Updated.")) == {"a250": "b"}
    assert len(comparisons) <= similarity.MAX_CANDIDATE_COUNT * len(rows)


@pytest.mark.parametrize("seed", range(5))
def test_copies_do_not_depend_on_the_order_of_arrival(connection, seed):
    rng, last_versions = random.Random(seed), {}
    for _ in range(12):
        body = rng.choice([ARTICLE, EDITED_ARTICLE, OTHER_ARTICLE]) + rng.choice(
            ["", " It rained.", " Peter Novak ran."]
        )
        row = build_row(rng.choice("abcd") + rng.choice(["", "/amp"]), body, canonical=rng.choice([None, None, "a"]))
        last_versions[row[0]] = row
        copies = store_rows(connection, row)
    connection.execute("DELETE FROM intake; DELETE FROM signatures; DELETE FROM copies")
    assert store_rows(connection, *rng.sample(list(last_versions.values()), len(last_versions))) == copies != {}
    assert copies.keys().isdisjoint(copies.values())


def test_the_minhash_of_a_text_never_changes():
    """A forgotten page has only its signature left, which cannot be computed again after an upgrade."""
    minhash = compute_signature(DOMAIN, ARTICLE, None, None, None, None).minhash
    assert hashlib.sha256(minhash).hexdigest()[:16] == "d2497a8129cd7320"
