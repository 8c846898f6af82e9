"""Loads and validates the word lists of attributes. A file in a home replaces the default file of the same name."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

from verity_eq.errors import VerityError

DEFAULT_DIRECTORY = Path(__file__).with_name("word_lists")
MAX_TERM_WORDS = 5
TERM_WORD = re.compile(r"'s\b|'|[^\s'-]+")  # Splits a term as the tokenizer splits text, without the hyphens.


class WordList(NamedTuple):
    name: str  # The file name without ".toml".
    entries: tuple[tuple[str, str], ...]  # Sorted (key, term) pairs.


def load_custom_word_lists(directory: Path) -> tuple[WordList, ...]:
    """Return the word lists in `directory` that differ from the defaults. The directory may be missing."""
    if directory.is_file():
        raise VerityError(f"{directory} must be a directory of word lists, like {DEFAULT_DIRECTORY}.")
    defaults = load_default_word_lists()
    word_lists: dict[str, WordList] = {}
    for path in sorted(directory.glob("[!.]*.toml*", case_sensitive=False)):
        name = path.name.lower().removesuffix(".toml")
        if name.endswith(("~", ".bak")):
            continue
        if name not in defaults or name in word_lists:
            file_names = ", ".join(f"{default_name}.toml" for default_name in defaults)
            raise VerityError(f"Unknown or repeated word list {path}. Valid file names: {file_names}.")
        word_lists[name] = WordList(name, _parse_entries(path))
        _validate_entries(path, word_lists[name], defaults[name])
    return tuple(word_lists[name] for name in sorted(word_lists) if word_lists[name] != defaults[name])


@cache
def load_default_word_lists() -> dict[str, WordList]:
    return {path.stem: WordList(path.stem, _parse_entries(path)) for path in sorted(DEFAULT_DIRECTORY.glob("*.toml"))}


def split_term(term: str) -> tuple[str, ...]:
    return tuple(normalize_word(word) for word in TERM_WORD.findall(term))


def normalize_word(lower_word: str) -> str:
    """Drop an abbreviation's full stop, and map "spokeswoman" and "spokesperson" to "spokesman"."""
    word = lower_word.rstrip(".")
    if len(word) > 7 and word.endswith(("woman", "women", "person")):
        return word.replace("woman", "man").replace("women", "men").replace("person", "man")
    return word


def _parse_entries(path: Path) -> tuple[tuple[str, str], ...]:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise VerityError(
            f"Cannot read the word list {path} as TOML in UTF-8 ({error}). Fix it, or delete it to use the default."
        ) from error
    entries = set()
    for key, value in content.items():
        terms = _split_terms(value) if isinstance(value, str) else value
        if not isinstance(terms, list) or not all(isinstance(term, str) for term in terms):
            raise VerityError(f'{path}: `{key}` is not a list of terms. Write it as {key} = ["nurse", "first lady"].')
        normalized_key = re.sub(r"[\s-]+", "_", key.strip().lower())
        entries |= {(normalized_key, _normalize_term(term)) for term in terms if term.strip()}
    return tuple(sorted(entries))


def _split_terms(text: str) -> list[str]:
    """Split each line at commas and semicolons if it has any, and otherwise at whitespace."""
    lines = [line.partition("#")[0] for line in text.splitlines()]
    return [term for line in lines for term in re.split(r"[,;]" if re.search(r"[,;]", line) else r"\s+", line)]


def _normalize_term(term: str) -> str:
    return re.sub(r"[\s\u2010\u2011-]+", " ", unicodedata.normalize("NFC", term).lower().replace("’", "'")).strip()


def _validate_entries(path: Path, word_list: WordList, default: WordList) -> None:
    if not word_list.entries:
        raise VerityError(f"{path} lists no terms. Add some, or delete it to use the default.")
    valid_keys = sorted({key for key, _ in default.entries})
    key_by_words: dict[tuple[str, ...], str] = {}
    for key, term in word_list.entries:
        if key not in valid_keys:
            raise VerityError(f"{path}: unknown key `{key}`. Valid keys: {', '.join(valid_keys)}.")
        if not 0 < len(words := split_term(term)) <= MAX_TERM_WORDS:
            raise VerityError(
                f"{path}: the term {term!r} in `{key}` must have 1 to {MAX_TERM_WORDS} words. "
                "Separate all terms on a line with spaces, or all with commas."
            )
        if word_list.name == "occupations" and key_by_words.setdefault(words, key) != key:
            raise VerityError(f"{path}: {term!r} is in both `{key_by_words[words]}` and `{key}`. Keep it in one.")
