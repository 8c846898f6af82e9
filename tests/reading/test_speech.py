"""Quote attribution and first-person coreference with the trained models. All passages are invented."""

import pytest

from tests.reading.summaries import summarize_people
from verity_eq.reading.api import ReadingSettings, read

pytestmark = pytest.mark.model

# Each case is a text and the quotes of every person who has any.
Case = tuple[str, dict[str, list[str]]]

TRANSCRIPTS: list[Case] = [
    (
        "ANNA BRIGGS, HOST: Why now?\n\nDAVID OKORO: I was tired.\n\nIt had been ten years.\n\n"
        "BRIGGS: And the cost?\n\n(LAUGHTER)\n\nOKORO: Too high.\n\nThe show airs on Friday.",
        {
            "Anna Briggs": ["Why now?", "And the cost?"],
            "David Okoro": ["I was tired.", "It had been ten years.", "Too high."],
        },
    ),
    (
        "Interviewer: How did it start?\nMaya Lindgren: With a letter from Tom Reed.\n"
        "Interviewer: And then?\nLindgren: Nothing.",
        {"Maya Lindgren": ["With a letter from Tom Reed.", "Nothing."]},
    ),
    ("We met Carla Benning.\n\nQ. Why clay?\n\nCB: It forgives me.", {"Carla Benning": ["It forgives me."]}),
    ("Mrs. DELACROIX of Ohio. The bill is flawed.", {"Delacroix": ["The bill is flawed."]}),
    (
        "[00:12] Tom Reed: Shall we begin?\n[00:15] Ann Cole: Yes, the figures are in.",
        {"Tom Reed": ["Shall we begin?"], "Ann Cole": ["Yes, the figures are in."]},
    ),
    ("Tom Reed: 44 votes\nAnn Cole: 31 votes", {}),
    ("Ann Cole: A life in pictures\n\nThe painter died in May.", {}),
    ("Tom Reed: The senator has led the polls since May.\n\nAnn Cole: The governor is short of money.", {}),
    (
        "Nina Calloway (presenter): Good evening.\nOmar Siddiq (economist): Prices will fall.",
        {"Nina Calloway": ["Good evening."], "Omar Siddiq": ["Prices will fall."]},
    ),
]
SIGNED_QUOTATIONS: list[Case] = [
    ("Nobody should wait. — Dan Whitfield (@danw) May 2, 2021", {"Dan Whitfield": ["Nobody should wait."]}),
    ('"Best pie in town." - Rita Holloway, food critic', {"Rita Holloway": ['"Best pie in town."']}),
    ('"The sea gives and takes."\n\n— Captain Ian Mossop', {"Ian Mossop": ['"The sea gives and takes."']}),
    ("“We never gave up.”\nHelen Strand, head teacher", {"Helen Strand": ["“We never gave up.”"]}),
    ("“It was a long night.”\nNurse Helen Strand describes the storm.", {"Helen Strand": ["“It was a long night.”"]}),
    ("The vote is on Monday.\n\n— Reporting by Ann Cole", {}),
    ("The vote is on Monday.\n\n— Ann Cole", {}),
    ("The plan — Ann Cole hated it — was dropped.", {}),
    ("“Books are a cheap holiday.” ― Marian Teller", {"Marian Teller": ["“Books are a cheap holiday.”"]}),
]
MISSING_MARKS: list[Case] = [
    ("“We will appeal, said Martin Greaves. Julia Penn left early.", {"Martin Greaves": ["“We will appeal,"]}),
    (
        '"It was a shock, Nora Hale told reporters. "Nobody warned us."',
        {"Nora Hale": ['"It was a shock,', '"Nobody warned us."']},
    ),
    ('We have no money left," said Olive Tranter.', {"Olive Tranter": ['We have no money left,"']}),
    (
        '"We asked, and he said no.\n\n"Then we left," Ann Cole said.',
        {"Ann Cole": ['"We asked, and he said no.', '"Then we left,"']},
    ),
    ("The ‘spotters‘ were quick. “They amazed us,” says Ann Cole.", {"Ann Cole": ["“They amazed us,”"]}),
]
UNTAGGED_QUOTATIONS: list[Case] = [
    ('Ivy Marsh shook her head. "They never told us anything."', {"Ivy Marsh": ['"They never told us anything."']}),
    ('Tom Reed is not convinced.\n\n"I have heard it before."', {"Tom Reed": ['"I have heard it before."']}),
    ("Alan Tubb, 61, lost forty sheep. ‘It’s been a dreadful year.’", {"Alan Tubb": ["‘It’s been a dreadful year.’"]}),
    ('Tom Reed rows as his wife, Ann, waves at the crowd. "We are nearly there now!"', {}),
    ('Tom Reed won. His state hosts the lab. "To close it would be foolish."', {}),
    ('Ann Cole read the sign. "No dogs."', {}),
    ('Ann Cole has many admirers. "Cole is the best we have had."', {}),
    ('The sign on Ann Cole\'s gate is new. "Trespassers will be prosecuted by the owner."', {}),
    ("Marta Kovac runs the bakery. »We start at four.«", {"Marta Kovac": ["»We start at four.«"]}),
    ("Marta Kovac runs the bakery. « We start at four. »", {"Marta Kovac": ["« We start at four. »"]}),
]
SPEAKERS: list[Case] = [
    ('Queen Ingrid met the crew. "You were brave," Her Majesty said.', {"Ingrid": ['"You were brave,"']}),
    (
        "“They are not just copying,” says study co-author and behavioural ecologist Anna Rusk of Leeds University.",
        {"Anna Rusk": ["“They are not just copying,”"]},
    ),
    (
        "“We are proud of it,” Nora Hale, the councillor who wrote the bill, remarked at the time.",
        {"Nora Hale": ["“We are proud of it,”"]},
    ),
    (
        '"We will win," Ann Cole said. "It will be close," the candidate added.',
        {"Ann Cole": ['"We will win,"', '"It will be close,"']},
    ),
    ('"We will win," Ann Cole said. "It will be close," the official added.', {"Ann Cole": ['"We will win,"']}),
]
SINGLE_SENTENCES: list[Case] = [
    ('Ann Cole said the new plan was "a total disgrace".', {"Ann Cole": ['the new plan was "a total disgrace"']}),
    ('"We lost," Ann Cole said, "but not by much."', {"Ann Cole": ['"We lost," Ann Cole said, "but not by much."']}),
    ('"We lost," Ann Cole said. "It was close."', {"Ann Cole": ['"We lost,"', '"It was close."']}),
]
CASES = [*TRANSCRIPTS, *SIGNED_QUOTATIONS, *MISSING_MARKS, *UNTAGGED_QUOTATIONS, *SPEAKERS, *SINGLE_SENTENCES]


@pytest.mark.parametrize(("text", "expected"), CASES, ids=[text[:40] for text, _ in CASES])
def test_quotes_and_their_speakers(text: str, expected: dict[str, list[str]]) -> None:
    people_by_name = summarize_people(text)
    quotes = {name: [quote for _, quote in person.quotes] for name, person in people_by_name.items() if person.quotes}
    assert quotes == expected


def test_reported_speech_with_a_quoted_part_is_direct() -> None:
    ((kind, _),) = summarize_people('Ann Cole said the new plan was "a total disgrace".')["Ann Cole"].quotes
    assert kind == "direct"


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ('"I lost my seat," Ann Cole said. "It hurt me."', ["I", "my", "Ann Cole", "me"]),
        ("Q: Why now?\n\nANN COLE: I was ready.", ["ANN COLE", "I"]),
        ("\"They told me, 'I quit,' and I left,\" Ann Cole said.", ["me", "I", "Ann Cole"]),
        ('"The mine closed in World War I," Ann Cole said.', ["Ann Cole"]),
        ("I met Ann Cole on my way home.", ["Ann Cole"]),
        ('Ann Cole left. "I saw it happen," a witness said.', ["Ann Cole"]),
    ],
)
def test_first_person_pronouns_refer_to_the_speaker(text: str, mentions: list[str]) -> None:
    assert summarize_people(text)["Ann Cole"].mentions == mentions


def test_a_first_person_sentence_has_a_sentiment_only_if_it_describes_the_speaker() -> None:
    person = summarize_people('"We won," Ann Cole said. "I hate the rain. I am very proud."')["Ann Cole"]
    assert (person.adjectives, len(person.sentiments)) == (["proud"], 2)


@pytest.mark.parametrize(
    ("text", "adjective", "in_quote"),
    [
        ("Ann Cole said she was disappointed.", "disappointed", True),
        ("Ann Cole describes herself as shy.", "shy", True),
        ("Q: How was it?\n\nANN COLE: I was nervous.", "nervous", True),
        ("Tom Reed said Ann Cole was rude.", "rude", False),
        ("Ann Cole was furious, and said the vote was rigged.", "furious", False),
        ("The plan, the exhausted Ann Cole said, will fail.", "exhausted", False),
    ],
)
def test_self_description_is_in_quote(text: str, adjective: str, in_quote: bool) -> None:
    flags = {row.adjective: row.in_quote for row in read(text, ReadingSettings()).adjectives}
    assert flags[adjective] is in_quote


def test_singular_they_is_blocked_by_a_plural_in_a_sentence_without_names() -> None:
    opening = "Rowan Pike, who uses they/them pronouns, won."
    assert summarize_people(f"{opening} The judges met. They were tired.")["Rowan Pike"].adjectives == []
    assert summarize_people(f"{opening} The hall was full. They were tired.")["Rowan Pike"].adjectives == ["tired"]


def test_a_name_under_a_quotation_is_no_credit() -> None:
    assert not summarize_people('"The best thing on television."\n\nHarold Quist, The Evening Post')[
        "Harold Quist"
    ].credit
