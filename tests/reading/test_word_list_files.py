"""The shipped word lists of attributes, and a home's replacements."""

import pickle
from pathlib import Path

import pytest

from verity_eq.analysis.themes import load_themes
from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.reading.api import ReadingSettings, get_annotator_version, read
from verity_eq.reading.extraction.attributes.terms import build_lexicon
from verity_eq.reading.extraction.attributes.word_list_files import (
    DEFAULT_DIRECTORY,
    load_custom_word_lists,
    load_default_word_lists,
)
from verity_eq.reading.lexicons.gendered_words import NOUN_PAIRS
from verity_eq.user_inputs import WORD_LISTS, UserInputs

# These pairs only serve masking: their two words differ in meaning.
UNEQUAL_PAIRS = {("housewife", "husband")}


def write_word_list(home_directory: Path, content: str, file_name: str = "occupations.toml") -> Path:
    directory = Home(home_directory).word_lists
    directory.mkdir(exist_ok=True)
    (directory / file_name).write_bytes(content.encode())
    return directory


def test_paired_gendered_words_have_the_same_keys() -> None:
    lexicon = build_lexicon()
    assert [
        (female, male)
        for index in (lexicon.occupations, lexicon.family_roles, lexicon.descriptive_nouns)
        for female, male in set(NOUN_PAIRS) - UNEQUAL_PAIRS
        if index.get_keys(female) != index.get_keys(male)
    ] == []


def test_most_descriptive_nouns_have_a_theme() -> None:
    nouns = {term.replace(" ", "-") for _, term in load_default_word_lists()["descriptive_nouns"].entries}
    assert len(nouns & set(load_themes().words["adjective"])) > 0.75 * len(nouns)


@pytest.mark.parametrize("name", load_default_word_lists())
def test_a_copy_of_a_shipped_list_is_valid_and_changes_nothing(tmp_path: Path, name: str) -> None:
    content = (DEFAULT_DIRECTORY / f"{name}.toml").read_text(encoding="utf-8")
    assert load_custom_word_lists(write_word_list(tmp_path, content, f"{name}.toml")) == ()


@pytest.mark.parametrize(
    "content",
    [
        'civil_society = "imam shop-steward"',
        '\ufeff# Mine\r\nCivil_Society = """\r\nIMAM  # A comment.\r\nShop-Steward\r\n"""\r\n',
        '"civil society" = "imam, shop steward,"',
        'civil-society = ["Shop steward", " imam", ""]',
    ],
)
def test_formatting_does_not_change_a_list(tmp_path: Path, content: str) -> None:
    (word_list,) = load_custom_word_lists(write_word_list(tmp_path, content, "Occupations.TOML"))
    assert word_list.entries == (("civil_society", "imam"), ("civil_society", "shop steward"))


@pytest.mark.parametrize(
    ("file_name", "content", "message"),
    [
        ("occupation.toml", 'law = "judge"', "Valid file names: appearance.toml"),
        ("occupations.toml.txt", 'law = "judge"', "Valid file names"),
        ("occupations.toml", "law = judge", "as TOML"),
        ("occupations.toml", "law = 3", "`law` is not a list of terms"),
        ("occupations.toml", 'laws = "judge"', "unknown key `laws`. Valid keys: arts"),
        ("occupations.toml", "# Nothing.", "lists no terms"),
        ("occupations.toml", 'law = "chairman"\narts = "chairwoman"', "is in both `arts` and `law`"),
        ("occupations.toml", 'law = "a b c d e f, g"', "must have 1 to 5 words"),
    ],
)
def test_an_invalid_list_names_its_fault(tmp_path: Path, file_name: str, content: str, message: str) -> None:
    with pytest.raises(VerityError, match=message):
        load_custom_word_lists(write_word_list(tmp_path, content, file_name))


def test_an_edit_changes_the_versions_of_the_input_and_the_readings(tmp_path: Path) -> None:
    def get_versions() -> tuple[str, str]:
        inputs = UserInputs(Home(tmp_path))
        return inputs.get_version(WORD_LISTS), get_annotator_version(inputs.reading_settings)

    default_versions = get_versions()
    write_word_list(tmp_path, 'law = "judge"')
    assert set(get_versions()).isdisjoint(default_versions)


@pytest.mark.model
def test_a_replacement_decides_the_reading_after_serialization(tmp_path: Path) -> None:
    write_word_list(tmp_path, 'other = ["bee keeper"]')
    settings = pickle.loads(pickle.dumps(UserInputs(Home(tmp_path)).reading_settings))
    text = "Senator Tom Reed met bee keepers Ann Cole and Helen Hale."
    assert [(row.person_id, row.value) for row in read(text, settings).attributes] == [
        (1, "bee keeper"),
        (2, "bee keeper"),
    ]
    assert read(text, ReadingSettings()).attributes[0].value == "senator"
