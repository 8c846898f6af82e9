from collections.abc import Iterator

import numpy as np
import pytest

from verity_eq.reading.coreference import nominal_ranker, resolver
from verity_eq.reading.lexicons import first_names

FEMALE_PROBABILITIES = {
    **dict.fromkeys(("ann", "helen", "elizabeth", "paula"), 0.99),
    **dict.fromkeys(("tom", "peter", "william", "paul", "george"), 0.01),
    "robin": 0.5,
    "dana": 0.8,
    "leslie": 0.85,
}


@pytest.fixture
def stub_models(monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """Replace the first-name table with a small one, and the antecedent ranker with one that prefers recency."""
    name_table = {name: (probability, 16) for name, probability in FEMALE_PROBABILITIES.items()}
    monkeypatch.setattr(first_names, "load_name_table", lambda: name_table)
    monkeypatch.setattr(resolver, "score_candidates", lambda _, candidates: 3.0 - np.arange(len(candidates)))
    # The stub nominal ranker accepts only the antecedent that the rules select, which is feature 0.
    monkeypatch.setattr(nominal_ranker, "score_antecedents", lambda inputs: 10 * inputs.features[:, 0] - 5)
    monkeypatch.setattr(nominal_ranker, "_get_unit_vector", lambda word: np.zeros(1))
    first_names.get_female_probability.cache_clear()
    yield
    first_names.get_female_probability.cache_clear()
