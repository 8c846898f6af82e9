"""The antecedent ranker's inputs on hand-built parses, and the trained ranker on invented passages."""

import numpy as np
import pytest

from tests.reading.parses import build_sentence, format_clause
from tests.reading.summaries import summarize_people
from verity_eq.reading.coreference.ranker import Candidate, get_parser_states, score_candidates
from verity_eq.reading.coreference.resolver import CoreferenceResolver
from verity_eq.reading.document import ParsedDocument
from verity_eq.reading.entity import Entity
from verity_eq.reading.parser import STATE_SIZE, Token

TEMPLATE = "{} met {}, a {}, in Leeds. Later {} thanked {} for {} work."
WOMEN = TEMPLATE.format("Ann Vance", "Helen Cole", "businesswoman", "she", "her", "her")
MEN = TEMPLATE.format("Tom Vance", "Peter Cole", "businessman", "he", "him", "his")


class CandidateRecorder(CoreferenceResolver):
    def __init__(self, text: str) -> None:
        document = ParsedDocument(text)
        super().__init__(document.people, document.quotations, document.utterances)
        self.candidates_by_pronoun: dict[Token, list[Candidate]] = {}
        self.resolve(document.sentences)

    def select_antecedent(self, pronoun: Token, candidates: list[Candidate]) -> Entity | None:
        self.candidates_by_pronoun[pronoun] = candidates
        return None


def test_a_mention_has_its_own_state_and_that_of_its_governor() -> None:
    sentence = build_sentence(format_clause("Ann Vance", title="Sen."))
    sentence.states = np.repeat(np.arange(4, dtype=np.float16)[:, None], STATE_SIZE, axis=1)
    assert get_parser_states([sentence.tokens[1]])[:, 0].tolist() == [1, 2]


def test_an_unparsed_mention_has_zero_states() -> None:
    states = get_parser_states([build_sentence(format_clause("Ann Vance")).tokens[0]])
    assert states.shape == (2, STATE_SIZE) and not states.any()


@pytest.mark.model
def test_scores_do_not_depend_on_the_order_of_candidates() -> None:
    pronoun, candidates = CandidateRecorder(WOMEN).candidates_by_pronoun.popitem()
    assert len(candidates) > 2
    reversed_scores = score_candidates(pronoun, candidates[::-1])
    assert reversed_scores[::-1] == pytest.approx(score_candidates(pronoun, candidates), abs=1e-4)


@pytest.mark.model
def test_scores_do_not_depend_on_names_or_gender() -> None:
    women, men = (
        np.concatenate([score_candidates(*item) for item in CandidateRecorder(text).candidates_by_pronoun.items()])
        for text in (WOMEN, MEN)
    )
    # Distances count characters, so they differ slightly with the length of the words.
    assert women == pytest.approx(men, abs=0.15)


@pytest.mark.model
@pytest.mark.parametrize(
    ("text", "expected_name"),
    [
        ("Ann Vance hired Helen Cole, who had just finished her degree.", "Helen Cole"),
        ("Ann Vance wrote to Helen Cole and asked her to resign.", "Helen Cole"),
        ("Ann Vance, a friend of Helen Cole, said that she would resign.", "Ann Vance"),
    ],
)
def test_the_ranker_chooses_between_people_of_one_gender(text: str, expected_name: str) -> None:
    people = summarize_people(text)
    assert [name for name, person in people.items() if {"she", "her"} & set(person.mentions)] == [expected_name]
