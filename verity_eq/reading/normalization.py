"""Normalization of punctuation, case and diacritics."""

import unicodedata

ASCII_QUOTES = str.maketrans({"’": "'", "‘": "'", "`": "'", "“": '"', "”": '"', "„": '"', "«": '"', "»": '"'})
ASCII_PUNCTUATION = {"''": '"', "—": "--", "–": "--", "―": "--", "…": "..."}


def normalize_punctuation(word: str) -> str:
    word = word.translate(ASCII_QUOTES)
    return ASCII_PUNCTUATION.get(word, word)


def fold_text(word: str) -> str:
    """Lower-case `word` and strip its diacritics, so that "Ibáñez" matches "IBANEZ"."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
