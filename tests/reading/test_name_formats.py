"""Name formats that are rare in news, read by the trained models. All passages are invented."""

import pytest

from tests.reading.summaries import summarize_people

pytestmark = pytest.mark.model

# Each case is a text and, for every person in it, `name: (gender, mentions)`.
Case = tuple[str, dict[str, tuple[str, list[str]]]]
F, M, UNKNOWN = "female", "male", "unknown"

HEADLINE_NOUNS: list[Case] = [
    ("Baker wins bread prize\n\nThe baker, Fiona Aldous, opened in 1998.", {"Fiona Aldous": (F, ["Fiona Aldous"])}),
    ("Mason fined over wall\n\nA builder was fined, Ruth Ellery said.", {"Ruth Ellery": (F, ["Ruth Ellery"])}),
    ("Barge Sinks Near Lock Gates\n\nThe barge went down overnight.", {}),
    ("Heron returns to town pond\n\nHerons had not nested there since 1990.", {}),
    ("Crane wins seat\n\nAlice Crane won. A crane stood idle.", {"Alice Crane": (F, ["Crane", "Alice Crane"])}),
    ("Okafor quits\n\nOkafor resigned on Monday after a row.", {"Okafor": (UNKNOWN, ["Okafor", "Okafor"])}),
]
ALIASES: list[Case] = [
    (
        "Margaret Ashdown, née Pellow, died on Friday. She ran the post office.",
        {"Margaret Ashdown": (F, ["Margaret Ashdown", "Pellow", "She"])},
    ),
    (
        "Edith (née Garrow) Lindley was born in Hull. Lindley taught for thirty years.",
        {"Edith Lindley": (F, ["Edith (née Garrow) Lindley", "Lindley"])},
    ),
    ("Mary Ann (Kowalczyk) Brandt, 91, died Tuesday.", {"Mary Ann Brandt": (F, ["Mary Ann (Kowalczyk) Brandt"])}),
    ("Irene Stobart, formerly Irene Maddox, has retired.", {"Irene Stobart": (F, ["Irene Stobart", "Irene Maddox"])}),
    (
        "Clara Voss has died aged 80. She was born Klara Vosniak in Lodz.",
        {"Clara Voss": (F, ["Clara Voss", "She", "Klara Vosniak"])},
    ),
    (
        "Born Edna Crabbe in 1931, Vivian Lamarr became a star at twenty.",
        {"Vivian Lamarr": (F, ["Edna Crabbe", "Vivian Lamarr"])},
    ),
    (
        "Marcus Obuya, who raps as Kid Meridian, has signed a deal. Meridian said he was thrilled.",
        {"Marcus Obuya": (M, ["Marcus Obuya", "Kid Meridian", "Meridian", "he"])},
    ),
    (
        "Leonard Pask, known professionally as Leo Sterling Moon, opened the show.",
        {"Leonard Pask": (M, ["Leonard Pask", "Leo Sterling Moon"])},
    ),
    (
        "Helen Garside, who publishes under the pseudonym Max Thorne, has a new book.",
        {"Helen Garside": (F, ["Helen Garside", "Max Thorne"])},
    ),
    (
        "Ann Tolley, who starred as Jane Eyre, has retired.",
        {"Ann Tolley": (F, ["Ann Tolley"]), "Jane Eyre": (F, ["Jane Eyre"])},
    ),
    (
        "Ann Tolley, who is as famous as Peter Hale, has retired.",
        {"Ann Tolley": (F, ["Ann Tolley"]), "Peter Hale": (M, ["Peter Hale"])},
    ),
    (
        "Tom Reed (Labour) and Ann Cole (Green) both stood.",
        {"Tom Reed": (M, ["Tom Reed"]), "Ann Cole": (F, ["Ann Cole"])},
    ),
    (
        "Ann Tolley, best known for her role as Jane Eyre, has retired.",
        {"Ann Tolley": (F, ["Ann Tolley", "her"]), "Jane Eyre": (F, ["Jane Eyre"])},
    ),
    (
        "Ann Tolley was known as Peter Hale's sister.",
        {"Ann Tolley": (F, ["Ann Tolley"]), "Peter Hale": (M, ["Peter Hale"])},
    ),
]
SUFFIXES: list[Case] = [
    (
        "Robert Keane Snr and Robert Keane Jnr both played. Keane Jnr scored.",
        {"Robert Keane Snr": (M, ["Robert Keane Snr"]), "Robert Keane Jnr": (M, ["Robert Keane Jnr", "Keane Jnr"])},
    ),
    (
        "Philip Strand III runs the firm that Philip Strand II built. Strand II was cautious.",
        {"Philip Strand III": (M, ["Philip Strand III"]), "Philip Strand II": (M, ["Philip Strand II", "Strand II"])},
    ),
    (
        "Pope Clement XV met Pope Clement XIV.",
        {"Clement XV": (M, ["Clement XV"]), "Clement XIV": (M, ["Clement XIV"])},
    ),
    (
        "Victor Lane Junior runs the garage that Victor Lane Senior opened.",
        {"Victor Lane Junior": (M, ["Victor Lane Junior"]), "Victor Lane Senior": (M, ["Victor Lane Senior"])},
    ),
]
POST_NOMINALS: list[Case] = [
    (
        "Martin Ellery, FRCS, and Joanna Pike, RN, ran the clinic. She is calm.",
        {"Martin Ellery": (M, ["Martin Ellery"]), "Joanna Pike": (F, ["Joanna Pike", "She"])},
    ),
    ("Susan Hartley QC led the inquiry. Hartley left.", {"Susan Hartley": (F, ["Susan Hartley", "Hartley"])}),
    ("Dana Whitcombe, M.D., M.P.H., wrote the paper.", {"Dana Whitcombe": (F, ["Dana Whitcombe"])}),
    ("Priya Nair, CPA, CFA, joined the firm. She is diligent.", {"Priya Nair": (F, ["Priya Nair", "She"])}),
    ("Jack Ma spoke, and Wei LI replied.", {"Jack Ma": (M, ["Jack Ma"]), "Wei LI": (UNKNOWN, ["Wei LI"])}),
]
STYLES_OF_ADDRESS: list[Case] = [
    ("Pope Urban IX arrived. His Holiness smiled.", {"Urban IX": (M, ["Urban IX", "His"])}),
    ("Ann Cole works for Her Majesty's Treasury.", {"Ann Cole": (F, ["Ann Cole"])}),
]
HOMOGRAPH_SURNAMES: list[Case] = [
    ("He Lihua won the final. He said she had trained for years.", {"He Lihua": (F, ["He Lihua", "He", "she"])}),
    ("An Se-young beat the champion. An said she was tired.", {"An Se-young": (F, ["An Se-young", "An", "she"])}),
    ("Do Thi Hanh sells flowers. Do said she earns little.", {"Do Thi Hanh": (F, ["Do Thi Hanh", "Do", "she"])}),
    ("No Hye-jin directs the museum. She joined in 2010.", {"No Hye-jin": (F, ["No Hye-jin", "She"])}),
    ("So Maria left early. So did Tom Reed.", {"Maria": (F, ["Maria"]), "Tom Reed": (M, ["Tom Reed"])}),
    ("Helen Major runs the school. Major said it was safe.", {"Helen Major": (F, ["Helen Major", "Major"])}),
    ("An Qi won the chess title. She is sixteen.", {"An Qi": (F, ["An Qi", "She"])}),
]
INVISIBLE_CHARACTERS: list[Case] = [
    (
        "Kath\xader\xadine Ash\xadworth is here. Ashworth won.",
        {"Katherine Ashworth": (F, ["Kath\xader\xadine Ash\xadworth", "Ashworth"])},
    ),
    ("Jean\u2011Luc Moreau resigned.", {"Jean-Luc Moreau": (M, ["Jean\u2011Luc Moreau"])}),
    (
        "Chris\u200btopher Wain\u200bwright spoke. Wainwright\u2060 left.",
        {"Christopher Wainwright": (M, ["Chris\u200btopher Wain\u200bwright", "Wainwright"])},
    ),
    ("Laura\u200bBennett won the race.", {"Laura Bennett": (F, ["Laura\u200bBennett"])}),
]
COUPLES: list[Case] = [
    (
        "Mr and Mrs Peter and Jean Holloway celebrated sixty years.",
        {"Peter": (M, ["Peter"]), "Jean Holloway": (F, ["Jean Holloway"])},
    ),
    (
        "Mr. and Mrs. Carol and David Finch hosted the party.",
        {"Carol": (F, ["Carol"]), "David Finch": (M, ["David Finch"])},
    ),
    (
        "Rev. and Mrs. Alan and Pat Dunmore were there.",
        {"Alan": (M, ["Alan"]), "Pat Dunmore": (F, ["Pat Dunmore"])},
    ),
    ("Mr. and Mrs. Harold Pym hosted the party.", {"Harold Pym": (M, ["Harold Pym"])}),
    ("Mr and Mrs Okafor were away.", {"Okafor": (UNKNOWN, ["Okafor"])}),
    ("Mr Reed and Mrs Cole were there.", {"Reed": (M, ["Reed"]), "Cole": (F, ["Cole"])}),
]
INVERTED_NAMES: list[Case] = [
    (
        "PEMBROKE, Arthur John, aged 88, passed away on Monday. He was a keen angler.",
        {"Arthur John Pembroke": (M, ["PEMBROKE, Arthur John", "He"])},
    ),
    (
        "Graduates:\nAbbott, Rachel M.\nvan der Berg, Pieter\nSmith-Rowe, Olivia",
        {
            "Rachel M. Abbott": (F, ["Abbott, Rachel M."]),
            "Pieter van der Berg": (M, ["van der Berg, Pieter"]),
            "Olivia Smith-Rowe": (F, ["Smith-Rowe, Olivia"]),
        },
    ),
    ("Thackeray, Louise (Independent) 1,204 votes", {"Louise Thackeray": (F, ["Thackeray, Louise"])}),
    ("Yesterday, Gerald, 44, was charged.", {"Gerald": (M, ["Gerald"])}),
    ("Tom, Dick and Harry left.", {"Tom": (M, ["Tom"]), "Dick": (M, ["Dick"]), "Harry": (M, ["Harry"])}),
    ("ATLANTA, Georgia (CNN) -- Ann Cole won.", {"Ann Cole": (F, ["Ann Cole"])}),
    ("Thanks, Linda.", {"Linda": (F, ["Linda"])}),
]
INITIALS_AND_PARTICLES: list[Case] = [
    ("JK Ashby has a new play. Ashby said she wrote it.", {"JK Ashby": (F, ["JK Ashby", "Ashby", "she"])}),
    (
        "Emma Holt and James Holt both ran. E. Holt won, and J. Holt fell.",
        {"Emma Holt": (F, ["Emma Holt", "E. Holt"]), "James Holt": (M, ["James Holt", "J. Holt"])},
    ),
    (
        "Marijke van 't Hoff met Pieter ten Brink. Van 't Hoff agreed.",
        {
            "Marijke van 't Hoff": (F, ["Marijke van 't Hoff", "Van 't Hoff"]),
            "Pieter ten Brink": (M, ["Pieter ten Brink"]),
        },
    ),
    (
        "Maria de los Santos won. De los Santos said she was glad.",
        {"Maria de los Santos": (F, ["Maria de los Santos", "De los Santos", "she"])},
    ),
    ("Femke op den Kamp leads the team.", {"Femke op den Kamp": (F, ["Femke op den Kamp"])}),
    ("MR. TANSLEY: That is correct.", {"Tansley": (M, ["TANSLEY"])}),
]
CASES = [
    *HEADLINE_NOUNS,
    *ALIASES,
    *SUFFIXES,
    *POST_NOMINALS,
    *STYLES_OF_ADDRESS,
    *HOMOGRAPH_SURNAMES,
    *INVISIBLE_CHARACTERS,
    *COUPLES,
    *INVERTED_NAMES,
    *INITIALS_AND_PARTICLES,
]


@pytest.mark.parametrize(("text", "expected"), CASES, ids=[text[:40] for text, _ in CASES])
def test_people_genders_and_mentions(text: str, expected: dict[str, tuple[str, list[str]]]) -> None:
    assert {name: (person.gender, person.mentions) for name, person in summarize_people(text).items()} == expected


def test_an_adjective_is_stored_without_its_soft_hyphens() -> None:
    assert summarize_people("Ann Cole is de\xadter\xadmined.")["Ann Cole"].adjectives == ["determined"]


def test_a_full_name_gives_the_gender_when_the_longest_mention_has_only_initials() -> None:
    (person,) = summarize_people("The paper is by M. K. Tolland. Martha Tolland led the work.").values()
    assert (person.gender, person.evidence) == (F, "first name: Martha")


@pytest.mark.parametrize(("first_name", "gender"), [("Joan", F), ("Michele", F), ("Robin", UNKNOWN), ("Kim", UNKNOWN)])
def test_english_usage_decides_only_names_that_are_unambiguous_in_english(first_name: str, gender: str) -> None:
    assert summarize_people(f"{first_name} Mallory won the race.")[f"{first_name} Mallory"].gender == gender


def test_a_stray_possessive_does_not_override_a_decisive_first_name() -> None:
    assert summarize_people("Andrew Tolland examined the samples. Her death was sudden.")["Andrew Tolland"].gender == M


def test_an_acronym_is_no_person_but_a_lone_surname_in_a_short_text_is() -> None:
    page = "SOFIA flew in May. Its mirror is large. Costs have risen. NASA may ground SOFIA next year."
    assert summarize_people(page) == {}
    assert list(summarize_people("Dasgupta is right in saying that prices rose.")) == ["Dasgupta"]
