"""Loading the word lists that map adjectives to themes."""

import tomllib
import unicodedata
from pathlib import Path
from typing import NamedTuple

import polars as pl

from verity_eq.errors import VerityError
from verity_eq.versioning import compute_digest

DEFAULT_THEMES_PATH = Path(__file__).with_name("themes.toml")


class Themes(NamedTuple):
    words: pl.DataFrame  # Columns: adjective, theme.
    version: str  # A digest of `words`. The file's formatting and comments do not affect it.


def load_themes(path: Path | None = None) -> Themes:
    """Load `path`, or the default themes. Each entry is `theme = "word word"` or `theme = ["word", "word"]`."""
    path = path or DEFAULT_THEMES_PATH
    try:
        word_lists = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise VerityError(
            f"Could not read the themes in {path} ({error}). Fix the file, or start from {DEFAULT_THEMES_PATH}."
        ) from error
    theme_by_word: dict[str, str] = {}
    for theme, value in word_lists.items():
        entries = [value] if isinstance(value, str) else value
        if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
            raise VerityError(f'{path}: `{theme}` is not a list of words. Write it as {theme} = "calm quiet".')
        for word in unicodedata.normalize("NFC", " ".join(entries)).lower().replace(",", " ").split():
            if theme_by_word.setdefault(word, theme) != theme:
                raise VerityError(f"{path}: `{word}` is in both `{theme_by_word[word]}` and `{theme}`. Keep it in one.")
    if not theme_by_word:
        raise VerityError(
            f'{path} lists no words. Add a line such as looks = "tall slim", or delete it to use the default themes.'
        )
    pairs = sorted(theme_by_word.items())
    words = pl.DataFrame(pairs, schema={"adjective": pl.String, "theme": pl.String}, orient="row")
    return Themes(words, compute_digest(pairs))
