"""Detection of pages that are not in English."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_PRECHECK_CHARACTERS = 1200
_SAMPLE_CHARACTERS = 6000
_MIN_SAMPLE_BYTES = 12
_MIN_WORDS = 4
_MIN_UNCASED_WORDS = 40
_SHORT_SAMPLE_WORDS, _SHORT_SAMPLE_MIN_ODDS = 100, 1000  # Below this length, a language needs these odds over English.
_ACCEPTED_CODES = ("en", "pcm", "zxx")  # English, Nigerian Pidgin, and "no linguistic content".
# Frequent English words that are not also frequent in other languages, as "a", "in", "is", "was", "to" and "for" are.
_ENGLISH_ONLY_WORDS = frozenset(
    "the and that with this from has were been are they their there she his him who which what when would could should "
    "not but you your our its it said says about after into than then them these those how why out up more or".split()
)
# The added words also occur in Dutch, Danish or Spanish, so only the precheck uses them.
_COMMON_ENGLISH_WORDS = _ENGLISH_ONLY_WORDS | {"of", "had", "have", "be", "by", "at", "he"}
_URL_OR_HANDLE = re.compile(r"https?://\S+|[@#]\w+")
_NAME_PARTICLES = re.compile(r"\b([A-Z]\w+) (?:(?:van|von|de|den|der|del|la|los|da|dos|di|bin|al) )+(?=[A-Z])")
_NON_LETTERS = re.compile(r"[\x00-\x40\x5b-\x60\x7b-\xbf\u2000-\u206f\ud800-\uf8ff\ufdd0-\ufdef\ufff0-\U0010ffff]+")
_LATIN_LETTER = re.compile(r"[a-z\xe0-\u024f\u1e00-\u1eff]", re.IGNORECASE)


def detect_foreign_language(text: str) -> str | None:
    """Return the most probable language, or None for English or uncertain text: a wrong skip is the worse error."""
    precheck_samples = _sample_text(text, _PRECHECK_CHARACTERS)
    if sum(map(_is_clearly_english, precheck_samples)) > len(precheck_samples) / 2:
        return None
    text = _NAME_PARTICLES.sub(r"\1 ", " ".join(_sample_text(text, _SAMPLE_CHARACTERS)))
    words = _NON_LETTERS.sub(" ", _URL_OR_HANDLE.sub(" ", text)).split()
    letters = "".join(words)
    if len(_LATIN_LETTER.findall(letters)) < 0.1 * len(letters):
        return _identify_language(words)
    # Names are no evidence of the language. In mixed-case text, capitalised words are excluded as names.
    lowercase_words = [word for word in words if not word[0].isupper()]
    if letters.isupper() or len(lowercase_words) == len(words):
        words = [word.lower() for word in words]
        return (
            _identify_language(words)
            if len(words) >= _MIN_UNCASED_WORDS and _count_english_words(words) < 0.02 * len(words)
            else None
        )
    if len(lowercase_words) < _MIN_WORDS or _count_english_words(lowercase_words) >= 0.08 * len(lowercase_words):
        return None
    return _identify_language(lowercase_words)


def _sample_text(text: str, size: int) -> list[str]:
    """Sample the start, middle and end, since the start alone may be an English summary or notice."""
    if len(text) <= size:
        return [text]
    sample_size = size // 3
    return [text[start : start + sample_size] for start in (0, len(text) // 2, len(text) - sample_size)]


def _is_clearly_english(text: str) -> bool:
    tokens = text.lower().split()
    # The character count bounds the token count, since Chinese, Japanese and Thai have no spaces.
    return sum(map(_COMMON_ENGLISH_WORDS.__contains__, tokens)) >= 0.15 * max(len(tokens), len(text) / 8)


def _count_english_words(words: list[str]) -> int:
    return sum(map(_ENGLISH_ONLY_WORDS.__contains__, words))


def _identify_language(words: list[str]) -> str | None:
    from babel import Locale

    sample = " ".join(words).encode()
    if len(sample) < _MIN_SAMPLE_BYTES:
        return None
    ranking = _load_identifier().rank(sample)
    code, probability = ranking[0]
    min_odds = _SHORT_SAMPLE_MIN_ODDS if len(words) < _SHORT_SAMPLE_WORDS else 1
    if code in _ACCEPTED_CODES or probability < min_odds * dict(ranking)["en"]:
        return None
    return Locale("en").languages.get(code, code)


@cache
def _load_identifier() -> LanguageIdentifier:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
