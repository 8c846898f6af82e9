import random

import pytest

from verity_eq.verticals.sensitive_topics import LEARNED_TOPICS, RISKS, predict_sensitive_topics
from verity_eq.verticals.topic_cues import find_cues, split_words

TEXT_BY_TOPIC = {
    "adult": "A leaked sex tape and nude photos of the singer were posted on porn sites, and the explicit clip spread.",
    "arms": "Gun sales rise. Dealers sold more rifles and ammunition last month, as senators debated gun control.",
    "crime": "Man arrested over robbery. Police charged him with theft and assault, and prosecutors want a trial.",
    "death_injury_conflict": "Forty killed in earthquake. The death toll rose overnight, and hundreds were injured.",
    "piracy": "Publishers sue over pirated books. The piracy site offered illegal downloads, in breach of copyright.",
    "hate_speech": "Neo-Nazi group daubs swastikas on a synagogue. The racist slurs are treated as a hate crime.",
    "drugs": "Heroin and cocaine use is rising. Addiction clinics say that overdoses doubled, and rehab is full.",
    "spam": "Phishing emails spread malware. The spam installs ransomware when users open the attachment.",
    "terrorism": "Islamic State claims the terror attack. The terrorist group said that a suicide bomber was to blame.",
    "social_issues": "Court hears abortion case. Pro-life and pro-choice groups clashed over the state's abortion ban.",
}


def get_risks(text):
    return {row.topic: row.risk for row in predict_sensitive_topics(text)}


def test_words_in_an_idiom_are_no_cues():
    assert {match.word for match in find_cues(split_words("A price war and a killer serve"))} == set()
    assert {match.word for match in find_cues(split_words("A civil war killed them"))} == {"civil_war", "war", "killed"}


@pytest.mark.model
@pytest.mark.parametrize("topic", LEARNED_TOPICS)
def test_a_central_topic_has_medium_risk(topic):
    assert get_risks(TEXT_BY_TOPIC[topic])[topic] == "medium"


@pytest.mark.model
@pytest.mark.parametrize(
    "text",
    [
        "",
        "Her killer serve shot down the top seed, who crashed out after a battle on Centre Court.",
        "Airlines are in a price war, and analysts say that the fight will hit profits and shares.",
        "Image copyright Getty Images. The council opened a library in Scunthorpe, near the shiitake farm.",
        "The bakery opened a second shop and hired six staff. " * 30 + "Its founder's uncle died long ago.",
    ],
)
def test_figures_of_speech_and_passing_mentions_are_no_topic(text):
    assert get_risks(text) == {}


@pytest.mark.model
def test_graphic_detail_raises_the_risk():
    text = TEXT_BY_TOPIC["death_injury_conflict"] + " Mangled corpses and severed limbs lay in pools of blood."
    assert get_risks(text)["death_injury_conflict"] == "high"


@pytest.mark.model
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The chef called the soup shit.", "low"),
        ("He said f*** off, and called it bullsh*t.", "low"),
        ("What the fuck, she said.", "medium"),
        ("Fuck this shit, you asshole.", "high"),
        ("Rated A* by staff, with grade C** and a 5* review.", None),
    ],
)
def test_profanity_depends_on_the_wording(text, expected):
    assert get_risks(text).get("profanity") == expected


@pytest.mark.model
def test_gender_changes_no_topic_and_random_texts_give_valid_rows():
    rng, words = random.Random(0), " ".join(TEXT_BY_TOPIC.values()).split()
    for _ in range(50):
        text = " ".join(rng.choices(words, k=rng.randint(1, 40)))
        rows = predict_sensitive_topics(f"Mrs Mary Okafor told her sister: {text}")
        assert rows == predict_sensitive_topics(f"Mr John Okafor told his brother: {text}")
        assert all(0 < row.confidence <= 1 and row.risk in RISKS for row in rows)
