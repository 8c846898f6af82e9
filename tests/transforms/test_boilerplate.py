"""The rule for boilerplate paragraphs, on a warehouse in memory."""

import duckdb
import pytest

from tests.ingestion.articles import FOOTER
from verity_eq.schema.table import Partition
from verity_eq.transforms.page_tables import SQL_DIRECTORY
from verity_eq.warehouse.connection import prepare_warehouse
from verity_eq.warehouse.writing import convert_to_arrow, insert_rows, set_current_batch

QUOTATION = '"We will not close the bridge," Anna Silverdale said on Monday.'
WIRE_PARAGRAPH = "Thomas Reedham has denied any wrongdoing."
BIOGRAPHY = "Nora Quillfield is an award-winning reporter who covers the harbour."
CORRECTION = "An earlier version of this article misspelt the name of Joan Pricewell."
DEDICATION = "In memory of our founder, Agnes Polwhistle."


@pytest.fixture(scope="module")
def find_boilerplate():
    def find(texts, domains=None):
        """Return the text of each boilerplate span. The first line of a text is its title."""
        rows = [
            (domains[index] if domains else "a", "Sports", str(index), text.partition("\n")[0], text)
            for index, text in enumerate(texts)
        ]
        connection.execute("DELETE FROM pages")
        insert_rows(connection, "pages", convert_to_arrow(("domain", "vertical", "page_id", "title", "text"), rows))
        connection.execute("DELETE FROM paragraphs")
        set_current_batch(connection, {Partition(domain, "Sports") for domain, *_ in rows})
        insert_rows(connection, "paragraphs", (SQL_DIRECTORY / "paragraphs.sql").read_text(encoding="utf-8"))
        spans = connection.execute((SQL_DIRECTORY / "boilerplate.sql").read_text(encoding="utf-8")).fetchall()
        return [texts[int(page_id)][start:end].strip() for _, _, page_id, start, end in spans]

    with duckdb.connect(config={"threads": 1}) as connection:
        prepare_warehouse(connection)
        yield find


def build_texts(paragraph, shared_count, total_count=20):
    return [
        f"Story {index}\n\nThe café 🌉 opened on day {index}." + f"\n\n{paragraph}" * (index < shared_count)
        for index in range(total_count)
    ]


@pytest.mark.parametrize(
    ("paragraph", "min_page_count"),
    [(FOOTER, 2), (BIOGRAPHY, 2), (CORRECTION, 2), (WIRE_PARAGRAPH, 5), (QUOTATION, 10)],
)
def test_the_wording_decides_how_many_pages_make_boilerplate(find_boilerplate, paragraph, min_page_count):
    assert find_boilerplate(build_texts(paragraph, min_page_count - 1)) == []
    assert find_boilerplate(build_texts(paragraph, min_page_count)) == [paragraph] * min_page_count


def test_a_footer_on_most_pages_of_a_small_domain_is_boilerplate(find_boilerplate):
    assert find_boilerplate(build_texts(DEDICATION, 3, 4)) == [DEDICATION] * 3
    assert find_boilerplate(build_texts(QUOTATION, 3, 4)) == []


def test_other_domains_do_not_count(find_boilerplate):
    assert find_boilerplate(build_texts(FOOTER, 2, 2), domains="ab") == []


def test_versions_of_one_story_are_not_boilerplate(find_boilerplate):
    assert find_boilerplate([f"Live\n\nThis is update {index}.\n\n{WIRE_PARAGRAPH}" for index in range(8)]) == []
    assert find_boilerplate([f"Headline {index}\n\n{WIRE_PARAGRAPH}" for index in range(8)]) == []


def test_a_title_is_never_boilerplate(find_boilerplate):
    assert find_boilerplate([f"Sign up with Nora Quillfield\n\nLetter {index}." for index in range(8)]) == []
