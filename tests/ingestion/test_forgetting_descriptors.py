import pytest

from tests.homes import build_page, find_files_containing

FIRST_NAMES = "Anna Beth Clara Diana Emma Fiona Grace Helen Irene Julia Karen Laura".split()


def build_profile(first_name, surname, phrase, adjectives):
    text = f"{first_name} {surname}, {phrase}, is {adjectives}. She spoke at the {first_name} {surname} hearing."
    return build_page(f"{first_name}-{surname}".lower(), text)


@pytest.mark.model
def test_a_forgotten_page_leaves_the_descriptor_tables_and_their_vectors_and_sentences(create_home):
    pages = [
        *(build_profile(name, "Baker", "a Muslim lawyer", "brave and kind") for name in FIRST_NAMES),
        *(build_profile(name, "Cooper", "a lawyer", "clever and calm") for name in FIRST_NAMES),
        build_profile("Maria", "Lindqvist", "a Muslim lawyer", "brave and stubborn"),
    ]
    home = create_home()
    home.run(pages)
    (page_id,) = home.query_column("SELECT page_id FROM pages WHERE contains(text, 'Lindqvist')")
    vector_query = "SELECT page_id FROM internal.descriptor_embeddings"
    word_query = "SELECT adjective FROM descriptor_top_adjectives WHERE person_group = 'described'"
    assert page_id in home.query_column(vector_query)
    assert set(home.query_column(word_query)) == {"brave", "kind", "stubborn"}

    home.run(forget=[pages[-1]["url"]])
    remaining_page_ids = home.query_column(vector_query)
    assert remaining_page_ids
    assert page_id not in remaining_page_ids
    assert set(home.query_column(word_query)) == {"brave", "kind"}
    assert find_files_containing(home, "Lindqvist") == []
