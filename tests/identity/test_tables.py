"""`identities` in a real run."""

from tests.homes import NORTH, NORTH_SCIENCE, NORTH_SPORTS, SOUTH, SOUTH_SPORTS, build_page

PAGES = [
    build_page("vote", "Senator Lindsey Brandvold is calm. He said that his bill would pass."),
    build_page("lab", "Lindsey Brandvold is cheerful.", NORTH_SCIENCE),
    build_page("tour", "Senator Brandvold is tired."),
    build_page("away", "Lindsey Brandvold is careful.", SOUTH_SPORTS),
]


def test_a_later_page_decides_the_gender_in_every_table_of_its_domain_only(home):
    home.run(PAGES[1:])
    run = home.run(PAGES[:1])
    assert run.annotated_page_count == 1
    assert run.rewritten["people"] == {NORTH_SPORTS, NORTH_SCIENCE}
    query = "SELECT domain, person_key, aliases, page_count FROM identities WHERE name LIKE '%Brandvold' ORDER BY 1"
    assert home.query_rows(query) == [
        (NORTH, "lindsey brandvold/male", ["Brandvold"], 3),
        (SOUTH, "lindsey brandvold/female", [], 1),
    ]
    assert home.query_rows("""
        SELECT people.gender, page_gender, adjectives.gender, gendered_sentences.gender FROM people
        JOIN adjectives USING (page_id, person_id) JOIN gendered_sentences USING (page_id, person_id)
        WHERE name = 'Lindsey Brandvold' AND people.vertical = 'Science'
    """) == [("male", "female", "male", "male")]
    assert home.query_rows("SELECT domain, person_key, gender, page_count FROM identities ORDER BY ALL") == (
        home.query_rows(
            "SELECT domain, person_key, gender, count(DISTINCT page_id) FROM people GROUP BY ALL ORDER BY ALL"
        )
    )


def test_a_domain_without_people_has_no_identities(home):
    home.run([{"url": "https://east.example/rain", "text": "It rained all day, and the river rose."}])
    assert home.query_rows("FROM identities WHERE domain = 'east.example'") == []


def test_an_override_by_any_name_reaches_every_page_and_runs_no_model(home):
    home.run(PAGES[:3])
    home.overrides.write_text("name,gender\nBrandvold,nonbinary\n")
    assert home.run().annotated_page_count == 0
    assert home.query_column("SELECT gender FROM people WHERE name LIKE '%Brandvold'") == ["nonbinary"] * 3
