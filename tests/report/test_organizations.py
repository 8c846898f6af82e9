import pytest
from playwright.sync_api import expect

from tests.analysis.synthetic import OPTIONS, create_warehouse, make_page, run_builders
from verity_eq.report.publish import write_reports

MARKUP = "<img src=x> Ltd"


@pytest.mark.model
def test_organizations_are_ranked_by_sources_and_their_names_stay_text(open_report, tmp_path):
    people = {"Ann": "female", "Bob": "male", "Cal": "male", "Dee": "unknown", "Kim": "unknown"}
    connection = create_warehouse(
        [make_page("d", index, *person, ["wise"]) for index, person in enumerate(people.items())]
    )
    connection.execute("UPDATE people SET affiliation = if(name = 'Kim', 'Acme', ?)", [MARKUP])
    (path,) = write_reports(run_builders(connection), ["d"], tmp_path, OPTIONS)
    rows = open_report(path).locator("#organizations tbody tr")
    expect(rows).to_have_count(2)
    first, second = (row.locator("th, td").all_inner_texts() for row in rows.all())
    assert first[:3] == [MARKUP, "4", "4"] and first[-1].startswith("33%")
    assert second[:3] == ["Acme", "1", "1"] and second[-1] == "–"
