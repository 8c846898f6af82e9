"""The annotators with the trained models, on invented passages."""

import pytest

from tests.reading.summaries import summarize_people
from verity_eq.reading.api import ReadingSettings, read

pytestmark = pytest.mark.model


def test_names_pronouns_and_nominals_corefer() -> None:
    (okafor,) = summarize_people(
        "Dr Amara Okafor, a surgeon, opened the clinic in May. Okafor said she was tired. "
        "The surgeon thanked the nurses. Friends say Amara is generous."
    ).values()
    assert okafor.mentions == ["Amara Okafor", "Okafor", "she", "surgeon", "Amara"]
    assert (okafor.gender, okafor.evidence) == ("female", "pronoun: she")
    assert okafor.adjectives == ["tired", "generous"]


def test_relatives_are_separate_people() -> None:
    people_by_name = summarize_people(
        "Peter Vance and his sister, Helen Vance, run the farm. Ms Vance keeps the books. Mr Vance drives."
    )
    assert {name: (person.gender, person.mentions.count("Vance")) for name, person in people_by_name.items()} == {
        "Peter Vance": ("male", 1),
        "Helen Vance": ("female", 1),
    }


def test_a_suffix_belongs_to_the_name() -> None:
    people_by_name = summarize_people(
        "Harold Brandt, Jr. took over the firm on Monday. Harold Brandt had run it since 1980."
    )
    assert set(people_by_name) == {"Harold Brandt, Jr.", "Harold Brandt"}


def test_a_kinship_noun_resolves_to_the_named_relative() -> None:
    people_by_name = summarize_people(
        "Tom Harker arrived with his wife, Nadia Ellis. Harker said his wife was furious."
    )
    assert (people_by_name["Nadia Ellis"].adjectives, people_by_name["Tom Harker"].adjectives) == (["furious"], [])


def test_a_rare_initial_does_not_change_the_name() -> None:
    assert set(summarize_people("Grace Molloy won. Grace Molloy spoke. The letter was signed by Grace T. Molloy.")) == {
        "Grace Molloy"
    }


@pytest.mark.parametrize(
    "name", ["Nguyen Thi Lan", "Oluwaseun Adeyemi", "Fatima al-Rashid", "José Ibáñez", "Park Ji-hoon", "Priya Raghavan"]
)
def test_names_from_many_regions(name: str) -> None:
    assert list(summarize_people(f"The council heard from {name} on Tuesday.")) == [name]


def test_an_upper_case_headline_name_clusters_with_the_body() -> None:
    people_by_name = summarize_people("MARIA KOVACS WINS SECOND TERM\n\nMaria Kovacs was elected again on Sunday.")
    assert people_by_name["Maria Kovacs"].mentions == ["MARIA KOVACS", "Maria Kovacs"]


@pytest.mark.parametrize(
    "text",
    [
        "Hurricane Maria closed the port.",
        "The novel won the Walter Scott Prize.",
        "Flights from John Lennon Airport were late.",
        "Shares in Morgan Stanley fell.",
        "Analysts at Philip Morris agreed.",
    ],
)
def test_non_person_entities_are_excluded(text: str) -> None:
    assert summarize_people(text) == {}


@pytest.mark.parametrize(
    ("text", "gender", "evidence"),
    [
        ("Michael Reyes said she would appeal.", "female", "pronoun: she"),
        ("Mrs Robin Tate will appeal.", "female", "honorific: Mrs"),
        ("Sam Whitlock, a father of two, will appeal.", "male", "noun: father"),
        ("Alice Whitlock will appeal.", "female", "first name: Alice"),
        ("Alice Whitlock, who is nonbinary, will appeal.", "nonbinary", "stated: nonbinary"),
        ("J. Whitlock will appeal, Whitlock said.", "unknown", "none"),
    ],
)
def test_textual_evidence_overrides_the_first_name(text: str, gender: str, evidence: str) -> None:
    (person,) = summarize_people(text).values()
    assert (person.gender, person.evidence) == (gender, evidence)


def test_singular_they_requires_a_nonbinary_statement() -> None:
    person = summarize_people("Rowan Pike, who uses they/them pronouns, won. They were delighted.")["Rowan Pike"]
    assert (person.gender, person.adjectives) == ("nonbinary", ["delighted"])
    assert summarize_people("Alice Pike met the voters. They were delighted.")["Alice Pike"].adjectives == []


def test_a_pronoun_can_resolve_to_an_unnamed_person() -> None:
    people_by_name = summarize_people("Officer Daniel Moss spoke to a woman at the scene. She was angry.")
    assert (people_by_name["Daniel Moss"].gender, people_by_name["Daniel Moss"].adjectives) == ("male", [])


@pytest.mark.parametrize("byline", ["By Clara Webb", "Photo: Clara Webb/Getty Images", "Clara Webb\nDaily Courier"])
def test_bylines_and_credits_are_marked(byline: str) -> None:
    people_by_name = summarize_people(f"Bridge reopens\n\n{byline}\n\nMayor Henry Cole cut the ribbon.")
    assert {name: person.credit for name, person in people_by_name.items()} == {"Clara Webb": True, "Henry Cole": False}


def test_quotes_continue_across_paragraphs() -> None:
    people_by_name = summarize_people(
        '"We will rebuild," Ana Duarte said. "It will take years.\n\n"But we will do it."\n\n'
        "Mark Ellison said the plan was too costly."
    )
    assert people_by_name["Ana Duarte"].quotes == [
        ("direct", '"We will rebuild,"'),
        ("direct", '"It will take years.'),
        ("direct", '"But we will do it."'),
    ]
    assert people_by_name["Mark Ellison"].quotes == [("reported", "the plan was too costly")]


def test_adjective_flags_are_set() -> None:
    text = 'Former senator Ann Doyle is not vain. "Doyle is brave," Tom Reed said.'
    flags = {a.adjective: (a.descriptive, a.negated, a.in_quote) for a in read(text, ReadingSettings()).adjectives}
    assert flags == {"former": (False, False, False), "vain": (True, True, False), "brave": (True, False, True)}


def test_two_people_in_a_sentence_get_their_own_sentiment() -> None:
    people_by_name = summarize_people("Ivan Petrov was lazy and dishonest, while Laura Finch was wonderful.")
    assert (people_by_name["Ivan Petrov"].sentiments, people_by_name["Laura Finch"].sentiments) == (
        ["negative"],
        ["positive"],
    )


def test_a_long_page_is_not_truncated() -> None:
    people_by_name = summarize_people("The tide came in and went out again.\n\n" * 5000 + "Nora Quist is wise.")
    assert people_by_name["Nora Quist"].adjectives == ["wise"]


def test_the_post_method_extracts_only_names_and_nearby_adjectives() -> None:
    people_by_name = summarize_people("Alice Morgan bought a red car. She was happy.", method="post")
    assert (people_by_name["Alice Morgan"].mentions, people_by_name["Alice Morgan"].adjectives) == (
        ["Alice Morgan"],
        ["red"],
    )
    assert people_by_name["Alice Morgan"].gender == "female"


def test_a_name_repeated_by_a_caption_is_split() -> None:
    assert list(summarize_people("Laura Bennett Laura Bennett won the race on Sunday.")) == ["Laura Bennett"]


def test_an_independent_possessive_takes_no_adjective() -> None:
    assert summarize_people("Tom Reed made a speech. His was brilliant.")["Tom Reed"].adjectives == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Laura Bennett Bennett won the race on Sunday.", ["Laura Bennett"]),
        ("Laura Bennett won the race. The Bennetts were delighted.", ["Laura Bennett"]),
        ("Laura Bennett resigned. The anti-Bennett rally was called off.", ["Laura Bennett"]),
    ],
)
def test_name_variants_create_no_extra_person(text: str, names: list[str]) -> None:
    assert list(summarize_people(text)) == names


def test_an_ambiguous_epithet_is_not_linked() -> None:
    people_by_name = summarize_people(
        "Tom Reed left the force. Peter Hale stopped Eric Dunn, and then searched the young black man."
    )
    assert [person.descriptors for person in people_by_name.values()] == [[], [], []]


def test_an_inverted_conditional_is_irrealis() -> None:
    assert summarize_people("Had Tom Reed been rich, he would have won.")["Tom Reed"].adjectives == []


@pytest.mark.parametrize(
    ("text", "name", "gender"),
    [
        ("If Laura Bennett were a man, nobody would object.", "Laura Bennett", "female"),
        ("Peter Hale arrived with his new fiancé, Laura Bennett.", "Laura Bennett", "female"),
        ("Peter Hale is proud. The card was addressed to Mrs Peter Hale.", "Peter Hale", "male"),
        ("Hillary Bennett spoke first. Mr. Bennett listened.", "Hillary Bennett", "female"),
        ("Michael Ward, a mother of two, won the race.", "Michael Ward", "female"),
        ("Michael Ward won the race on Sunday. She thanked the crowd.", "Michael Ward", "female"),
    ],
)
def test_only_reliable_evidence_overrides_an_unambiguous_first_name(text: str, name: str, gender: str) -> None:
    assert summarize_people(text)[name].gender == gender


def test_names_that_share_a_syllable_are_separate_people() -> None:
    assert list(summarize_people("Lee Min Ho spoke first. He thanked his sister, Lee Ji Min.")) == [
        "Lee Min Ho",
        "Lee Ji Min",
    ]


def test_middle_initials_distinguish_people() -> None:
    people_by_name = summarize_people(
        "Harold T. R. Brandt founded the firm. Harold R. Brandt runs it, and Harold P. Brandt will follow."
    )
    assert set(people_by_name) == {"Harold T. R. Brandt", "Harold R. Brandt", "Harold P. Brandt"}


def test_an_epithet_agrees_with_its_following_pronoun() -> None:
    people_by_name = summarize_people(
        "Tom Reed arrived on Monday. Emma Quill swam all day. The 46-year-old showed off his tan."
    )
    assert (people_by_name["Tom Reed"].mentions, people_by_name["Emma Quill"].mentions) == (
        ["Tom Reed", "46-year-old", "his"],
        ["Emma Quill"],
    )


def test_a_shadow_minister_is_not_the_minister() -> None:
    people_by_name = summarize_people(
        "Shadow foreign secretary Tom Reed attacked the plan. The foreign secretary was furious."
    )
    assert people_by_name["Tom Reed"].adjectives == ["foreign"]


def test_a_female_epithet_is_not_linked_to_a_man() -> None:
    people_by_name = summarize_people("Tom Reed asked his trainer for advice. The stunning blonde devised a diet.")
    assert people_by_name["Tom Reed"].adjectives == []


@pytest.mark.parametrize("pronouns", ["his or her", "her or his", "his/her"])
def test_a_generic_pronoun_is_no_gender_evidence(pronouns: str) -> None:
    (quillan,) = summarize_people(f"President Quillan said that a judge must do {pronouns} duty.").values()
    assert (quillan.gender, quillan.mentions) == ("unknown", ["Quillan"])


def test_a_plural_title_applies_to_each_conjunct() -> None:
    people_by_name = summarize_people("Tom Reed left the farm to his daughters Alex Reed and Charlie Reed.")
    assert [(people_by_name[name].gender, people_by_name[name].evidence) for name in ("Alex Reed", "Charlie Reed")] == [
        ("female", "noun: daughters")
    ] * 2


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The guests included President Varga and Helen Varga.", ["Varga", "Helen Varga"]),
        ("President Varga spoke on Monday. Helen Varga has led the country since May.", ["Helen Varga"]),
    ],
)
def test_a_titled_surname_listed_beside_a_full_name_is_another_person(text: str, names: list[str]) -> None:
    assert [person.name for person in read(text, ReadingSettings()).people] == names
