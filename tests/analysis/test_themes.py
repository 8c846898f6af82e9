import pytest

from verity_eq.analysis.themes import load_themes
from verity_eq.errors import VerityError
from verity_eq.reading.extraction.descriptive import NOT_DESCRIPTIVE


def write_themes(tmp_path, content):
    path = tmp_path / "themes.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_the_default_lists_cover_the_documented_themes():
    sizes = dict(load_themes().words["theme"].value_counts().rows())
    for theme in ("appearance", "intellect", "competence", "emotion", "warmth", "power", "age", "morality"):
        assert sizes[theme] >= 30


def test_the_default_lists_have_no_word_that_is_never_counted():
    assert NOT_DESCRIPTIVE & set(load_themes().words["adjective"]) == set()


def test_the_version_depends_on_the_words_and_not_on_formatting(tmp_path):
    plain = load_themes(write_themes(tmp_path, 'looks = "tall slim"'))
    reformatted = load_themes(write_themes(tmp_path, '\ufeff# Mine\r\nlooks = ["Slim,", "TALL"]\r\n'))
    assert plain.words.rows() == reformatted.words.rows() == [("slim", "looks"), ("tall", "looks")]
    assert plain.version == reformatted.version != load_themes(write_themes(tmp_path, 'looks = "tall"')).version


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('a = "tall"\nb = "tall"', "`tall` is in both `a` and `b`"),
        ("a = 3", "`a` is not a list of words"),
        ("a = tall", "Could not read"),
        (b'a = "na\xefve"', "Could not read"),
    ],
)
def test_an_invalid_file_raises_an_error_with_its_cause(tmp_path, content, cause):
    with pytest.raises(VerityError, match=cause):
        load_themes(write_themes(tmp_path, content))


@pytest.mark.parametrize("content", ["", "\ufeff\r\n", "# Only a comment\n", 'looks = " , "', "looks = []"])
def test_a_file_without_words_is_an_error_that_names_the_remedy(tmp_path, content):
    path = write_themes(tmp_path, content)
    with pytest.raises(VerityError, match=r"lists no words.*delete it") as raised:
        load_themes(path)
    assert str(path) in str(raised.value)
    assert "\n" not in str(raised.value)
