import numpy as np
import pytest

from verity_eq.reading.api import ReadingSettings, read
from verity_eq.reading.named_entities.candidates import find_acronym_definitions, find_candidates
from verity_eq.reading.ner import TAG_COUNT, NameSpan
from verity_eq.reading.tokenizer import segment_text


def find_capitalized_candidates(text, person_spans=()):
    """Use tags that put every token inside an organization if it is capitalized, "of" or a bracket."""
    segments = segment_text(text)
    outputs = {
        index: np.eye(TAG_COUNT)[[4 * (word[0].isupper() or word in ("of", "(", ")")) for word in segment.words]]
        for index, segment in enumerate(segments)
    }
    return segments, find_candidates(segments, outputs, list(person_spans))


def test_a_candidate_excludes_articles_brackets_urls_and_certain_persons():
    text = "The Bank of Oz (BOZ) hired Ann Lee, see oz.example/news/Big-Day-Out.html now."
    _, candidates = find_capitalized_candidates(text, [NameSpan(0, 8, 10)])
    assert [candidate.key for candidate in candidates] == ["bank of oz", "boz"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Oz Revenue Authority met. Then staff of the ORA left.", {("ora", "oz revenue authority")}),
        ("The Oz Petroleum Company (Ozpet) grew.", {("ozpet", "oz petroleum company")}),
        ("The Oz Revenue Authority and the Oz Road Agency met, said the ORA.", set()),
        ("It is in Ash Town, not at home.", set()),
    ],
)
def test_an_acronym_is_linked_only_to_an_unambiguous_full_name(text, expected):
    segments, candidates = find_capitalized_candidates(text)
    pairs = find_acronym_definitions(segments, candidates)
    assert {(candidates[acronym].key, candidates[name].key) for acronym, name in pairs} == expected


@pytest.mark.model
def test_entities_have_kinds_offsets_and_full_names():
    text = "Ann Lee flew to Nai\xadrobi, where the Kenya Forest Service (KFS) met her. The KFS declined to comment."
    rows = read(text, ReadingSettings()).entities
    assert [(row.kind, text[row.start_char : row.end_char], row.name) for row in rows] == [
        ("person", "Ann Lee", None),
        ("location", "Nai\xadrobi", "Nairobi"),
        *(("organization", name, "Kenya Forest Service") for name in ("Kenya Forest Service", "KFS", "KFS")),
    ]


@pytest.mark.model
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"It works," said Ann Lee of Acme Corp.', "Acme Corp."),
        ('"It works," said Ann Lee, a biologist at Leeds University.', "Leeds University"),
        ("Microsoft chief executive Ann Lee resigned.", "Microsoft"),
        ("Microsoft's Ann Lee disagreed.", "Microsoft"),
        ("A Microsoft spokeswoman, Ann Lee, disagreed.", "Microsoft"),
        ("Ann Lee, a professor of law at the University of Ghana, disagreed.", "University of Ghana"),
        ("Ann Lee, who studies whales at Duke University, disagreed.", "Duke University"),
        ("Ann Lee, who heads the World Bank, disagreed.", "World Bank"),
        ("Ann Lee disagreed. She works for Microsoft.", "Microsoft"),
        ("The World Health Organization (WHO) met. WHO director Ann Lee spoke.", "World Health Organization"),
        ("Former Microsoft chief executive Ann Lee disagreed.", None),
        ("Ann Lee, a former engineer at Microsoft, disagreed.", None),
        ("Ann Lee was an engineer at Microsoft.", None),
        ("Ann Lee, a critic of Microsoft, disagreed.", None),
        ("Ann Lee never works for Microsoft.", None),
        ("Ann Lee sued Microsoft.", None),
        ("He told Reuters President Ann Lee was ill.", None),
        ("Ann Lee, a lawyer for Microsoft workers, disagreed.", None),
        ("Ann Lee of Nairobi disagreed.", None),
        ("Ann Lee met Tom Cole of Microsoft.", None),
    ],
)
def test_an_affiliation_is_stated_and_current(text, expected):
    people = read(text, ReadingSettings()).people
    assert {person.name: person.affiliation for person in people}["Ann Lee"] == expected
