import pytest
from playwright.sync_api import expect

from tests.analysis.synthetic import create_warehouse, make_page, make_publisher, run_builders
from verity_eq.report.formatting import format_percent
from verity_eq.report.index import write_index

pytestmark = pytest.mark.model


def test_the_index_gives_the_stored_shares_and_can_be_searched_and_ordered_on_a_phone(open_report, tmp_path):
    genders = {"a.example": ["male"] * 9 + ["female"], "b.example": ["female"] * 9 + ["male"]}
    pages = [page for domain in genders for page in make_publisher(domain, page_count=120, genders=genders[domain])]
    pages += [make_page(f"<i>{'small' * 9}{index}", 0, "Kim", "unknown", []) for index in range(3)]
    connection = run_builders(create_warehouse(pages))
    tab = open_report(write_index(connection, tmp_path), width=360)
    query = """
        SELECT domain, measure, known_share, known_high FROM presence
        WHERE (vertical, month, gender) = ('all', 'all', 'female') AND known_total > 0
            AND measure IN ('sources', 'people', 'headline names')
    """
    rows = connection.sql(query).fetchall()
    assert len(rows) == 6
    for domain, measure, share, high in rows:
        cell = tab.locator("tr", has_text=domain).locator(f'[data-label="{measure.capitalize()}"]')
        expect(cell.locator("b")).to_have_text(format_percent(share))
        expect(cell).to_contain_text(f"–{format_percent(high)}")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    comparable_links = tab.locator(".publishers").first.get_by_role("link")
    tab.get_by_label("Order").select_option(label="Women’s share of people")
    expect(comparable_links).to_have_text(["b.example", "a.example"])
    tab.get_by_label("Order").select_option(label="By name")
    expect(comparable_links).to_have_text(["a.example", "b.example"])
    tab.get_by_label("Find a publisher").press_sequentially("SMALL2")
    expect(tab.get_by_role("link")).to_have_text([f"<i>{'small' * 9}2"])
    expect(tab.get_by_role("status")).to_have_text("1 found")
