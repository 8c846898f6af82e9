"""Attributes of invented sentences, with the trained models."""

import pytest

from verity_eq.reading.api import ReadingSettings, read

pytestmark = pytest.mark.model

# Each expected row is "FIRST_NAME VALUE [GROUP] [FLAGS]".
FAMILY_ROLES = {
    "Tom Reed arrived with his wife, Ann Cole.": ["Ann wife"],
    "Ann Cole, a mother of three, agreed.": ["Ann mother"],
    "Ann Cole won. The mother-of-two said that it was close.": ["Ann mother"],
    "Tom Reed left. A source close to the father-of-four confirmed it.": ["Tom father"],
    "Ann Cole lives here. She is the widow of a pilot.": ["Ann widow"],
    "She met ex-boyfriend Tom Reed in May.": ["Tom boyfriend"],
    "Ann Ashford, 34, the sister of a local farmer, joined the debate.": ["Ann sister"],
    "They have two sons, Tom Reed and Peter Reed.": ["Tom son", "Peter son"],
    "Her son-in-law Tom Reed drove.": ["Tom son in law"],
    "She lives with her partner, Tom Reed.": ["Tom partner"],
    "Ann Cole is not his sister.": ["Ann sister negated"],
    "Ann Cole wants to be a mother.": ["Ann mother hypothetical"],
    '"Ann Cole is a great mother," a neighbour said.': ["Ann mother in_quote"],
    "Ann Cole was born in May. She is the first child for both of them.": ["Ann child"],
    "He came with his twins Ann Reed and Sir Tom Reed.": ["Ann twin", "Tom twin"],
    "Ann Cole's husband left.": [],
    "Ann Cole is married to Tom Reed, and they have two children.": [],
    "She sued her law partner, Tom Reed.": [],
    "Tom Reed, the father of the atom bomb, died.": [],
    "Ex-mayor Tom Reed spoke.": [],
    "Tom Reed remained mum on his source.": [],
    "Ann Cole is the fairy godmother of Tom Reed.": [],
    "Daddy Tom Reed says that the senators can go home.": [],
    "Tom Reed is like a brother to them.": [],
    "Ann Cole joined the board of the parent company.": [],
}
AGES = {
    "Ann Cole, 34, joined the debate on item 22. Ann voted after lunch, and she left at 4pm.": ["Ann 34"],
    "Ann Cole (34) won.": ["Ann 34"],
    "Ann Cole, aged 34, won.": ["Ann 34"],
    "Ann Cole won on Monday. The 34-year-old said that it was close.": ["Ann 34"],
    "Thirty-four-year-old Ann Cole won.": ["Ann 34"],
    "Ann Cole saw it. She was 12 at the time.": ["Ann 12"],
    "Tom Reed is in his early fifties.": ["Tom 50s"],
    "Tom Reed died on Monday at the age of 81.": ["Tom 81"],
    "Tom Reed has died aged 81.": ["Tom 81"],
    "Tom Reed, who turns 40 next week, is 39 years old.": ["Tom 40", "Tom 39"],
    "Ann Cole's 3-year-old son Tom Reed waved.": ["Tom 3"],
    "Ann Cole's 3-year-old son waved.": [],
    "Ann Cole sold her 90-year-old house.": [],
    "Ann Cole, 34 minutes later, left.": [],
    "Tom Reed was one of them, and he is 10 points ahead.": [],
    "Scorers: Tom Reed 12, Peter Hale 45.": [],
    "Tom Reed scored first. Peter Hale left at 5.": [],
    "Tom Reed (2019) disagrees.": [],
}
APPEARANCE = {
    "Ann Cole explained her flip-flop on taxes.": [],
    "Voters doubt Ann Cole, given her numerous flip-flops.": [],
    "Tom Reed wore flip-flops.": ["Tom flip flops"],
    "Tom Reed wore a grey suit.": ["Tom suit"],
    "Ann Cole wore white to the vote.": ["Ann wear"],
    "Ann Cole flaunts her curves.": ["Ann curves"],
    "Ann Cole showed off her slim figure.": ["Ann figure"],
    "Ann Cole looked stunning.": ["Ann stunning"],
    "Clad in leather, Ann Cole took the stage.": ["Ann clad"],
    "A bearded Tom Reed spoke.": ["Tom bearded"],
    "Ann Cole arrived in a red dress.": ["Ann dress"],
    "Tom Reed has blue eyes.": ["Tom eye"],
    "The silver-haired Tom Reed spoke.": ["Tom silver haired"],
    "Tom Reed did not wear a tie.": ["Tom tie negated"],
    "Ann Cole wore a pair of tight pants.": ["Ann pants"],
    "Tom Reed put on a T-shirt.": ["Tom t shirt"],
    "Tom Reed looked sharp in a green-and-gold paisley suit.": ["Tom suit"],
    "Ann Cole debuted a pixie cut.": ["Ann pixie cut"],
    "Tom Reed grew a beard.": ["Tom beard"],
    "Tom Reed stands six feet tall.": ["Tom height"],
    "Ann Cole is smartly dressed.": ["Ann smartly dressed"],
    "They sold the blue dress worn by Ann Cole.": ["Ann wear"],
    "They saw a message from Tom Reed — dressed in a purple shirt — at the end.": ["Tom shirt"],
    "Ann Cole was born on Monday, weighing 8 lbs.": [],
    "Tom Reed is on his last legs, and was wearing protective gear.": [],
    "The evidence included Ann Cole's tapes, a blue dress and a letter.": [],
    "Tom Reed scored a stunning win.": [],
    "Tom Reed looked tired of the debate, and broke his leg.": [],
    "Tom Reed wore a wire, and wears many hats.": [],
    "Ann Cole said that a man reached under her skirt.": [],
    "Ann Cole dropped her suit against the bank.": [],
    "Tom Reed criticised women wearing burqas.": [],
    "Ann Cole designs dresses.": [],
    "Ann Cole is pregnant, and showed her baby bump.": [],
}
GENDER_MARKING = {
    "A second woman, Ann Cole, said that he had followed her.": [],
    "Ann Cole was the second woman to lead the bank.": ["Ann second woman"],
    "Ann Cole, a female pilot, landed.": ["Ann female pilot"],
    "Tom Reed is a male nurse.": ["Tom male nurse"],
    "Ann Cole is the first woman to lead the bank.": ["Ann first woman"],
    "Tom Reed is the first man to lead the bank.": ["Tom first man"],
    "Ann Cole, a lady doctor, came.": ["Ann lady doctor"],
    "Ann Cole won best female singer.": ["Ann female singer"],
    "Ann Cole would be the first female mayor.": ["Ann female mayor hypothetical"],
    "Ann Cole, an actress and spokeswoman, won the women's final.": [],
    "Ann Cole was the third woman to accuse him.": [],
    "First lady Ann Cole spoke to female pilots.": [],
}
OCCUPATIONS = {
    "Secretary of State Ann Cole spoke.": ["Ann secretary of state politics"],
    "Company spokeswoman Ann Cole spoke.": ["Ann spokeswoman business"],
    "Ann Cole, a Senate aide, spoke.": ["Ann aide government"],
    "Ann Cole, president of the university, spoke.": ["Ann president research"],
    "Ann Cole, the president of Kenya, spoke.": ["Ann president politics"],
    "Ann Cole, who teaches law at Leeds University, agreed.": ["Ann teacher research"],
    "Dr Ann Cole agreed.": ["Ann dr research"],
    "Dr Ann Cole, a surgeon, agreed.": ["Ann dr health", "Ann surgeon health"],
    "Ann Cole MP agreed.": ["Ann mp politics"],
    "Tom Reed served as mayor.": ["Tom mayor politics"],
    "They appointed Ann Cole as ambassador.": ["Ann ambassador government"],
    "Prince Harry and the Duchess Kate met.": ["Prince prince politics", "Kate duchess politics"],
    "Rovers boss Tom Reed said that the team can win the league.": ["Tom boss sport"],
    "The film, starring Ann Cole, opens today.": ["Ann actor arts"],
    "Ann Cole is not a lawyer.": ["Ann lawyer law negated"],
    "Ann Cole of Acme, a Democrat, is a fan.": [],
    "Ann Cole's lawyer spoke.": [],
    "Ann Cole appears as a nurse in the play.": [],
    "According to Ann Cole, the mayor lied.": [],
    "Tom Reed directed the agency to act.": [],
}
DESCRIPTIVE_NOUNS = {
    "Ann Cole is a genius.": ["Ann genius"],
    "Critics called Tom Reed a diva.": ["Tom diva"],
    "Blonde bombshell Ann Cole left.": ["Ann bombshell"],
    "Ann Cole dropped a bombshell.": [],
    "Ann Cole won American Idol.": [],
}
CASES = {
    "family_role": FAMILY_ROLES,
    "age": AGES,
    "appearance": APPEARANCE,
    "gender_marking": GENDER_MARKING,
    "occupation": OCCUPATIONS,
    "descriptive_noun": DESCRIPTIVE_NOUNS,
}


def summarize_attributes(text: str, kind: str) -> list[str]:
    reading = read(text, ReadingSettings())
    summaries = []
    for row in reading.attributes:
        flags = [flag for flag in ("negated", "hypothetical", "in_quote") if getattr(row, flag)]
        words = reading.people[row.person_id].name.split()[0], row.value, row.occupation_group, *flags
        summaries += [" ".join(filter(None, words))] * (row.kind == kind)
    return summaries


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, cases in CASES.items() for text in cases])
def test_attributes_of_a_sentence(kind: str, text: str) -> None:
    assert summarize_attributes(text, kind) == CASES[kind][text]


def test_offsets_count_invisible_characters_and_each_row_has_a_sentence() -> None:
    text = 'The sur\xadgeon Ann Cole, 34, spoke. "I am a mother of two," she said.'
    reading = read(text, ReadingSettings())
    assert [text[row.start_char : row.end_char] for row in reading.attributes] == ["sur\xadgeon", "34", "mother"]
    assert {row[:2] for row in reading.attributes} <= {row[:2] for row in reading.sentences}


def test_a_reversed_apostrophe_is_no_part_of_a_name() -> None:
    assert summarize_attributes("Fans adore Ann Cole‘s curves.", "appearance") == ["Ann curves"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The happy couple Ann Cole and Tom Reed left.", ["happy", "happy"]),
        ("He met prominent lawyers including Ann Cole.", ["prominent"]),
        ("Oscar-nominated actress Ann Cole left.", ["oscar-nominated"]),
        ("The cast includes Emmy-nominated actress Ann Cole.", ["emmy-nominated"]),
        ("Ann Cole has proven that she can win.", []),
        ('Ann Cole left. The "Fearless" singer was careful not to wave.', []),
        ("Ann Cole, a great grandmother, is good at chess.", []),
        ("Tennis great Ann Cole left.", []),
        ("The Anglo-Irish poet Ann Cole was sorry for the delay.", []),
    ],
)
def test_descriptive_adjectives(text: str, expected: list[str]) -> None:
    assert [row.adjective for row in read(text, ReadingSettings()).adjectives if row.descriptive] == expected
