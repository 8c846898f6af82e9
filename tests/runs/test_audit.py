"""Desks, targets and period reports over a series of runs."""

from tests.homes import NORTH, SOUTH, SOUTH_SPORTS, build_page, find_files_containing
from verity_eq.schema.table import Partition

QUOTE = '"We earned it," said Mrs {}. She is brilliant.'


def test_desks_and_targets_rebuild_only_their_domain(create_home):
    home, sections = create_home(), ["Football", "football ", "Football", "Cricket", None]
    pages = [
        build_page(index, QUOTE.format(f"Ann Lee{'s' * index}"), section=name) for index, name in enumerate(sections)
    ]
    home.run([*pages, build_page("cup", QUOTE.format("Eve Hart"), SOUTH_SPORTS, section="Cricket")])
    query = (
        "SELECT desk, count FROM desk_presence WHERE (domain, measure, gender) = (?, 'sources', 'female') ORDER BY 1"
    )
    assert home.query_rows(query, NORTH) == [("Cricket", 1), ("Football", 3), ("No section", 1)]
    home.configure(f"""publishers."{NORTH}" = {{ desks.Sport = ["football", "Cricket"], targets.sources = 0.5 }}""")
    rewritten = home.run().rewritten
    assert rewritten == {
        name: {Partition(NORTH, "all")} for name in ("page_desks", "desk_presence", "scorecard", "report")
    }
    assert home.query_rows(query, NORTH) == [("No section", 1), ("Sport", 4)]
    assert home.query_rows(query, SOUTH) == [("Cricket", 1)]
    assert home.query_rows("SELECT domain, target FROM scorecard WHERE target NOT NULL") == [(NORTH, 0.5)]


def test_a_period_report_follows_new_and_forgotten_pages_until_it_is_removed(home):
    options = ("report", "--since", "2024-04-01", "--until", "2024-04-30", "--compare-previous")
    assert home.run_command(*options) == 0
    (path,) = home.reports.glob(f"periods/*/{NORTH}_2024-04-01_2024-04-30_vs_previous.html")
    assert path.name in (home.reports / "index.html").read_text()
    home.run([page := build_page("cup", QUOTE.format("Helen Marshwick"), published="2024-04-09")])
    assert "Marshwick" in path.read_text()
    home.run(forget=[page["url"]])
    assert "Robert Hale" in path.read_text() and not find_files_containing(home, "Marshwick")
    assert home.run_command(*options, "--remove") == 0
    assert not path.parent.exists() and path.name not in (home.reports / "index.html").read_text()
    assert home.run_command(*options, "--remove") != 0
