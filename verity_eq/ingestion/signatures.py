"""The signature of a page for near-duplicate detection. It holds only hashes, so a forgotten page can keep one."""

import re
import zlib
from collections.abc import Iterable
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rensa import RMinHash

from verity_eq.reading.lexicons.first_names import get_frequency_bucket, get_name_data_version
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_HONORIFIC
from verity_eq.sources.normalize.url_variants import get_article_key
from verity_eq.versioning import compute_digest, get_code_version

# Changing these three, or `_WORD`, makes the stored signatures of forgotten pages useless.
SHINGLE_WORD_COUNT, PERMUTATION_COUNT, MINHASH_SEED = 3, 150, 1
MIN_FIRST_NAME_BUCKET = 4  # Lower buckets hold many ordinary words.
HASH_TYPE = np.dtype("<u4")

_WORD = re.compile(r"[^\W_]+")
# A word and, by lookahead, the next one after any initials and particles. Neither starts with a-z.
_WORD_PAIR = re.compile(
    r"\b([^\W\d_a-z]\w+)(?=\.? (?:[A-Z]\.? |(?:van|von|de[lnr]?|d[aiu]|la|le|bin|al|el)[ -])*([^\W\d_a-z][\w'’-]*))"
)
_POSSESSIVE = re.compile(r"['’]s?$")
_CALENDAR_WORDS = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february march july september october november "
    "december".split()  # The other months are also first names.
)


class Signature(NamedTuple):
    """Each `bytes` field is an array of `HASH_TYPE`."""

    word_count: int  # Of the body.
    minhash: bytes  # Of the body's shingles.
    person_hashes: bytes  # Pairs of a first name or honorific and a surname.
    name_hashes: bytes  # Every capitalised word that may be part of a name.
    number_hashes: bytes  # Numbers, weekdays and months.
    title_hash: str | None
    day_hash: str | None  # Of the publication date.
    url_hash: str | None  # Equal for the AMP, print and mobile variants of a URL.
    canonical_hash: str | None  # The `url_hash` of its canonical link.


@cache
def get_signature_version() -> str:
    files = ("ingestion/signatures.py", "ingestion/non_names.txt", "sources/normalize/url_variants.py")
    code_version = get_code_version(*files, "ingestion/similarity.py", "ingestion/deduplication.py")
    return compute_digest(code_version, get_name_data_version(), RMinHash.ALGORITHM_VERSION)


def compute_signature(
    domain: str, text: str, title: str | None, published: datetime | None, url: str | None, canonical_url: str | None
) -> Signature:
    body = text.removeprefix(title or "")
    cased_words = _WORD.findall(body)
    body_words, title_words = " ".join(cased_words).lower().split(), _WORD.findall((title or "").lower())
    minhash = RMinHash(num_perm=PERMUTATION_COUNT, seed=MINHASH_SEED)
    shingles = zip(*(body_words[offset:] for offset in range(SHINGLE_WORD_COUNT)), strict=False)
    minhash.update(list(map(" ".join, shingles)) or body_words)
    vocabulary = {*body_words, *title_words}
    return Signature(
        word_count=len(body_words),
        minhash=np.array(minhash.digest(), HASH_TYPE).tobytes(),
        person_hashes=_hash_strings(_find_person_names(body)),
        name_hashes=_hash_strings(_find_name_words(set(cased_words), title or "", is_caseless=body.islower())),
        number_hashes=_hash_strings(word for word in vocabulary if word[0].isdigit() or word in _CALENDAR_WORDS),
        title_hash=compute_digest(title_words) if title_words else None,
        day_hash=compute_digest(published.date().isoformat()) if published else None,
        url_hash=compute_digest(get_article_key(url, domain)) if url else None,
        canonical_hash=compute_digest(get_article_key(canonical_url, domain)) if canonical_url else None,
    )


def _find_person_names(body: str) -> set[str]:
    return {
        f"{first} {_POSSESSIVE.sub('', last)}".lower()
        for first, last in set(_WORD_PAIR.findall(body))
        if last[0].isupper() and _can_start_name(first) and last.lower() not in _load_non_names()
    }


@lru_cache(maxsize=50_000)
def _can_start_name(word: str) -> bool:
    if not word[0].isupper() or word.lower() in _load_non_names():
        return False
    return word.lower() in GENDER_BY_HONORIFIC or get_frequency_bucket(word) >= MIN_FIRST_NAME_BUCKET


def _find_name_words(body_words: set[str], title: str, *, is_caseless: bool) -> set[str]:
    """Return the capitalised words in lower case. In a body without capitals, any word may be a name."""
    names = {word.lower() for word in body_words if word[0].isupper() or (is_caseless and word[0].isalpha())}
    # Headlines capitalise ordinary words too.
    names |= {word.lower() for word in _WORD.findall(title) if word[0].isupper()} - body_words
    return names - _load_non_names()


@cache
def _load_non_names() -> frozenset[str]:
    lines = Path(__file__).with_name("non_names.txt").read_text(encoding="utf-8").splitlines()
    return _CALENDAR_WORDS.union(*(line.split() for line in lines if not line.startswith("#")))


def _hash_strings(strings: Iterable[str]) -> bytes:
    return np.array(sorted({zlib.crc32(string.encode()) for string in strings}), HASH_TYPE).tobytes()
