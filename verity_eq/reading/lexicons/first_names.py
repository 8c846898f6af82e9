"""Gender statistics of first names, merged from gender-guesser and nomquamgender."""

import json
import math
from contextlib import suppress
from functools import cache, lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock

from verity_eq.atomic_files import replace_atomically
from verity_eq.models.paths import get_cache_directory
from verity_eq.models.word_table import WordTable
from verity_eq.reading.normalization import fold_text

FEMALE_PROBABILITY_BY_GUESS = {"female": 0.98, "mostly_female": 0.73, "andy": 0.5, "mostly_male": 0.2, "male": 0.02}
GUESS_WEIGHT = 3  # gender-guesser counts as this many of nomquamgender's sources.
# If the other gender's probability is below this, weak evidence does not override a first name.
NAME_AMBIGUITY_THRESHOLD = 0.1
# The pages are in English. Where these countries agree on a name ("Joan"), their usage outweighs the worldwide mean.
ENGLISH_SPEAKING_COUNTRIES, ENGLISH_USAGE_WEIGHT = ("usa", "great_britain"), 0.6
TABLE_FORMAT_VERSION = 2
CACHE_MISS_ERRORS = (FileNotFoundError, BadZipFile, EOFError, ValueError)  # A missing or corrupt table.


@lru_cache(maxsize=50_000)
def get_female_probability(first_name: str) -> float:
    """Return the probability that a person with `first_name` is a woman, or 0.5 for an unknown name."""
    row = load_name_table().get(fold_text(first_name))
    if row is None:
        first, hyphen, rest = first_name.partition("-")
        # Fall back to the first half of "Anne-Sophie", but not to a syllable of "Ji-hoon".
        return get_female_probability(first) if hyphen and len(first) > 3 and rest[:1].isupper() else 0.5
    return float(row[0])


def get_frequency_bucket(word: str) -> int:
    """Return 0 to 5: the log-scaled number of sources that list `word` as a first name."""
    row = load_name_table().get(fold_text(word))
    return 0 if row is None else min(int(math.log2(row[1])) + 1, 5)


def get_name_data_version() -> str:
    return f"{TABLE_FORMAT_VERSION}-{version('gender-guesser')}-{version('nomquamgender')}"


@cache
def load_name_table() -> WordTable:
    """Load the merged table from the user's cache, building it if needed. Both source packages take seconds to load."""
    path = get_cache_directory() / f"first-names-{get_name_data_version()}.npz"
    with suppress(*CACHE_MISS_ERRORS):  # Without the lock, so that a read-only cache works.
        return WordTable(path)
    with FileLock(path.with_suffix(".lock")):
        with suppress(*CACHE_MISS_ERRORS):  # Another process may have built it.
            return WordTable(path)
        merged = _merge_sources()
        with replace_atomically(path) as temporary_path:
            WordTable.write(temporary_path, list(merged), np.array(list(merged.values()), np.float16))
    return WordTable(path)


def _merge_sources() -> dict[str, tuple[float, int]]:
    from gender_guesser.detector import Detector

    # Importing nomquamgender would load pandas; only its data is needed.
    package = find_spec("nomquamgender")
    assert package is not None and package.origin is not None
    counts_by_name = json.loads(Path(package.origin).with_name("name_data.json").read_bytes())
    detector = Detector(case_sensitive=False)
    guesses_by_name = {
        fold_text(name): FEMALE_PROBABILITY_BY_GUESS[detector.get_gender(name)]
        for name in sorted(detector.names, reverse=True)
    }
    merged = {}
    for name in counts_by_name.keys() | guesses_by_name.keys():
        source_count, person_count, female_fraction, _ = counts_by_name.get(name, (0, 0, 0.5, None))
        weight = source_count + math.log10(1 + person_count)
        guess_weight = GUESS_WEIGHT * (name in guesses_by_name)
        # Additive smoothing (0.2 / 0.4) shrinks rare names toward 0.5.
        probability = (female_fraction * weight + guesses_by_name.get(name, 0) * guess_weight + 0.2) / (
            weight + guess_weight + 0.4
        )
        if name in guesses_by_name and abs(probability - 0.5) < 0.4:
            english_guesses = {detector.get_gender(name, country) for country in ENGLISH_SPEAKING_COUNTRIES}
            if english_guesses in ({"female"}, {"male"}):
                probability += ENGLISH_USAGE_WEIGHT * (FEMALE_PROBABILITY_BY_GUESS[english_guesses.pop()] - probability)
        merged[name] = (probability, max(source_count, 1))
    return merged
