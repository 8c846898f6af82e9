from tests.analysis.synthetic import create_warehouse, make_page
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.organizations import compute_organization_presence

SOURCES = [
    ("d", "Ann", "female", "Oz Health Board"),
    ("d", "Ann", "female", "OHB"),
    ("d", "Bob", "male", "OZ health board"),
    ("d", "Kim", "unknown", "O.H.B."),
    ("d", "Cal", "male", "Acme"),
    ("d", "Dan", "male", "ORA"),
    ("d", "Eve", "female", None),
    ("d", "Unquoted", "female", "Acme"),
    ("e", "Fay", "female", "OHB"),
]


def test_sources_are_grouped_by_spelling_and_by_their_domains_unambiguous_acronyms():
    connection = create_warehouse(
        [make_page(domain, index, name, gender, ["wise"]) for index, (domain, name, gender, _) in enumerate(SOURCES)]
    )
    connection.executemany(
        "UPDATE people SET affiliation = ? WHERE page_id = ?",
        [(affiliation, f"{domain}-{index:05}") for index, (domain, *_, affiliation) in enumerate(SOURCES)],
    )
    connection.execute("""
        DELETE FROM quotes WHERE page_id = 'd-00007';
        INSERT INTO named_entities (domain, page_id, kind, text, name) VALUES
            ('d', 'd-00000', 'organization', 'OHB', 'Oz Health Board'),
            ('d', 'd-00000', 'organization', 'ORA', 'Oz Road Agency'),
            ('d', 'd-00001', 'organization', 'ORA', 'Oz Revenue Authority');
    """)
    rows = compute_organization_presence(AnalysisDataset(connection, ["d", "e"])).filter(gender="female")
    columns = ("domain", "rank", "organization", "person_count", "count", "total", "known_total")
    assert rows.select(columns).sort("domain", "rank").rows() == [
        ("d", 1, "Oz Health Board", 3, 2, 4, 3),
        ("d", 2, "Acme", 1, 0, 1, 1),
        ("d", 3, "ORA", 1, 0, 1, 1),
        ("e", 1, "OHB", 1, 1, 1, 1),
    ]
    assert (rows["known_low"] < rows["known_high"]).all()
