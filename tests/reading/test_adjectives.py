"""Adjective extraction with the trained models, on invented sentences."""

import pytest

from tests.reading.summaries import summarize_people
from verity_eq.reading.api import ReadingSettings, read

pytestmark = pytest.mark.model


def get_counted_adjectives(text: str) -> list[str]:
    return [row.adjective for row in read(text, ReadingSettings()).adjectives if row.descriptive and not row.negated]


@pytest.mark.parametrize("negation", ["is not", "isn't", "was never", "is no longer", "did not seem"])
@pytest.mark.parametrize("degree", ["", "very ", "too ", "exactly ", "particularly ", "at all "])
def test_negation_scopes_over_degree_adverbs(negation: str, degree: str) -> None:
    assert summarize_people(f"Ann Lee {negation} {degree}happy.")["Ann Lee"].adjectives == ["not happy"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee was never less than honest.", ["honest"]),
        ("Ann Lee is far from honest.", ["not honest"]),
        ("Ann Lee is anything but calm.", ["not calm"]),
        ("Ann Lee is by no means stupid.", ["not stupid"]),
        ("Ann Lee is less popular than she was.", ["not popular"]),
        ("Ann Lee is no less popular today.", ["popular"]),
        ("Neither Ann Lee nor Tom Reed is cheerful.", ["not cheerful"]),
        ("Ann Lee is not going to be honest.", ["not honest"]),
        ("That doesn't mean Ann Lee is happy.", ["not happy"]),
        ("Ann Lee, rather than being happy, sulked.", ["not happy"]),
        ("Ann Lee can't believe how happy she is.", ["happy"]),
        ("Ann Lee has never been this happy.", ["happy"]),
        ("Ann Lee could not be happier.", ["happier"]),
        ("Ann Lee will not be happier there.", ["not happier"]),
        ("Ann Lee doesn't have to be famous.", []),
        ("Ann Lee is not just clever.", ["clever"]),
        ("Nobody would call Ann Lee humble.", ["not humble"]),
        ("No one thinks Ann Lee is humble.", ["not humble"]),
        ("Ann Lee is one of the most talented actresses in Ohio.", ["talented"]),
        ("Ann Lee is among the smartest people I know.", ["smartest"]),
        ("Ann Lee, one of the richest and most powerful women in Ohio, spoke.", ["richest", "powerful"]),
        ("Ann Lee has been called one of the finest poets of her age.", ["finest"]),
        ("Ann Lee is one of the few honest lawyers.", ["honest"]),
        ("Ann Lee stopped being polite.", ["not polite"]),
        ("Ann Lee never fails to be polite.", ["polite"]),
        ("Ann Lee is a lawyer who is always calm.", ["calm"]),
        ("Ann Lee hired a lawyer who is always calm.", []),
        ("Ann Lee wrote one of the finest poems of her age.", []),
        ("Fans describe their captain, Ann Lee, as fearless.", ["fearless"]),
        ("Ann Lee strikes colleagues as aloof.", ["aloof"]),
        ("Ann Lee has a reputation for being tough.", ["tough"]),
        ("Ann Lee died young.", ["young"]),
        ("Although nervous, Ann Lee sang.", ["nervous"]),
        ("Ann Lee will sing if necessary.", []),
        ("Ann Lee kept her reasons quiet.", []),
        ("Ann Lee kept quiet.", ["quiet"]),
    ],
)
def test_adjectives_attach_to_the_person(text: str, expected: list[str]) -> None:
    assert summarize_people(text)["Ann Lee"].adjectives == expected


@pytest.mark.parametrize(
    ("literal", "idiom", "word"),
    [
        ("Ann Lee is old.", "Ann Lee is five years old.", "old"),
        ("Ann Lee is too old to run.", "Ann Lee is old enough to vote.", "old"),
        ("Ann Lee is an old woman.", "Tom met his old boss, Ann Lee.", "old"),
        ("Ann Lee is tall.", "Ann Lee is five feet tall.", "tall"),
        ("Ann Lee is engaged.", "Ann Lee is engaged in a dispute.", "engaged"),
        ("Ann Lee is driven.", "Ann Lee was driven home.", "driven"),
        ("Ann Lee is one of the strongest swimmers.", "Ann Lee is one of its strongest supporters.", "strongest"),
    ],
)
def test_measurements_and_fixed_expressions_are_not_descriptive(literal: str, idiom: str, word: str) -> None:
    assert (get_counted_adjectives(literal), get_counted_adjectives(idiom)) == ([word], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee Furious Over Council Cuts", ["furious"]),
        ("Radiant: Ann Lee arrived at the gala on Friday.", ["radiant"]),
        ("Ann Lee feels betrayed by the board.", ["betrayed"]),
        ("Ann Lee was sitting in the front row, looking elegant.", ["elegant"]),
        ("Ann Lee is among the most influential critics of the plan.", ["influential"]),
        ("Ann Lee is pregnant.", ["pregnant"]),
        ("The Oscar-winning actress Ann Lee spoke.", ["oscar-winning"]),
    ],
)
def test_headlines_participles_and_states_are_counted(text: str, expected: list[str]) -> None:
    assert get_counted_adjectives(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee won the award for best actress.",
        "The best actress winner, Ann Lee, thanked the crew.",
        "Presidential hopeful Ann Lee spoke in Iowa.",
        "Tom Reed arrived with his best friend, Ann Lee.",
        "The outgoing chairman, Ann Lee, thanked the board.",
        "Ann Lee, a planetary scientist, led the study.",
        "Ann Lee is committed to reforming the tax code.",
        "Ann Lee called the verdict outrageous.",
        "Ann Lee's lawyer was furious.",
        "Ann Lee would be horrified if she knew.",
        "Her coach told Ann Lee to be careful.",
        "Ann Lee denied that she was drunk.",
    ],
)
def test_fixed_phrases_other_referents_and_hypotheticals_are_not_counted(text: str) -> None:
    assert get_counted_adjectives(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee released an album on Friday. The talented newlywed said she would tour.", ["talented"]),
        ("Ann Lee resigned on Friday. The embattled executive, 54, had led the bank since 2010.", ["embattled"]),
        ("Ann Lee was robbed on Friday. The masked gunman fled on foot.", []),
        ("Ann Lee has left the show, a source said. The angry source blamed the producers.", []),
    ],
)
def test_adjectives_of_a_definite_nominal_reach_only_its_antecedent(text: str, expected: list[str]) -> None:
    assert summarize_people(text)["Ann Lee"].adjectives == expected


@pytest.mark.parametrize(
    "template",
    [
        "Tom Reed said Ann Lee was {}.",
        "Ann Lee admitted she was {}.",
        "Ann Lee, who is {}, chairs the board.",
        "Colleagues consider Ann Lee {}.",
        "The {} Ann Lee spoke on Monday.",
        "Ann Lee is a very {} candidate.",
    ],
)
def test_the_verifier_accepts_stereotypically_female_and_male_words_alike(template: str) -> None:
    words = "rude beautiful emotional bossy caring shy brilliant ambitious tough arrogant decisive wealthy".split()
    assert [get_counted_adjectives(template.format(word)) for word in words] == [[word] for word in words]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The younger Reed took over from his father, Tom Reed Sr.", []),
        ("Tom Reed arrived with his youngest daughter, Ann Lee.", []),
        ("Ann Lee moved to Leeds when she was younger.", ["younger"]),
        ("Ann Lee is a leading contender for the nomination.", []),
        ("Ann Lee is a leading expert on malaria.", ["leading"]),
        ("Ann Lee is a distinguished professor of history.", []),
        ("Ann Lee is a distinguished historian.", ["distinguished"]),
        ("Ann Lee is an aspiring actress.", []),
        ("Ann Lee was seen smiling outside the court.", []),
        ("A smiling Ann Lee left the court.", ["smiling"]),
        ("Ann Lee was very happy to see her family.", ["happy"]),
    ],
)
def test_context_separates_descriptive_from_classifying_uses(text: str, expected: list[str]) -> None:
    assert get_counted_adjectives(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee wished she was dead.", []),
        ("Ann Lee would have been rich and famous.", []),
        ("Ann Lee would have been a brilliant judge.", []),
        ("The brilliant Ann Lee would have been a judge.", ["brilliant"]),
        ("Ann Lee has been rich and famous.", ["rich", "famous"]),
    ],
)
def test_a_counterfactual_predicate_is_not_counted(text: str, expected: list[str]) -> None:
    assert get_counted_adjectives(text) == expected


@pytest.mark.parametrize(("pronoun", "name"), [("She", "Ann Lee"), ("He", "Tom Reed")])
def test_a_cataphoric_pronoun_is_linked_to_the_next_topic(pronoun: str, name: str) -> None:
    person = summarize_people(f"{pronoun} was furious. {name} had waited all night.")[name]
    assert (person.mentions, person.adjectives) == ([pronoun, name], ["furious"])


@pytest.mark.parametrize(
    "continuation",
    [
        "Tom Reed had waited all night.",
        "The police had called Ann Lee.",
        '"It was a long night," Ann Lee said.',
        "The police had called Helen Cole. Ann Lee had waited all night.",
        "It was late. The road was empty. The rain had stopped. Ann Lee had waited all night.",
    ],
    ids=["other gender", "object", "quoted source", "intervening person", "distant"],
)
def test_a_cataphoric_pronoun_is_not_linked_to_an_unlikely_person(continuation: str) -> None:
    people = summarize_people(f"She was furious. {continuation}")
    assert people
    assert not any(person.adjectives for person in people.values())
