import math
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import polars as pl
import pytest

from verity_eq.analysis.summaries import compute_distinctive_words

COLUMNS = ("domain", "vertical", "sentiment", "gender", "person_key", "adjective")


def rank_words(rows):
    """Return `{(domain, vertical, sentiment, gender): [(adjective, z_score), ...]}` from the code under test."""
    ranked = compute_distinctive_words(pl.DataFrame(rows, schema=COLUMNS, orient="row")).sort("rank")
    return ranked.select(*COLUMNS[:4], "adjective", "z_score").rows_by_key(COLUMNS[:4])


def rank_words_in_plain_python(rows):
    """The reference implementation of `rank_words`."""
    domains, verticals, sentiments = ({row[index] for row in rows} for index in range(3))
    ranked = {}
    for cell in product(domains, verticals | {"all"}, sentiments | {"all"}):
        in_cell = [row for row in rows if all(key in ("all", value) for key, value in zip(cell, row, strict=False))]
        female, male = (Counter(row[5] for row in in_cell if row[3] == gender) for gender in ("female", "male"))
        if not female or not male or len(female + male) == 1:
            continue
        for word, count in (female + male).items():
            prior = 100 * count / (female.total() + male.total())
            female_odds, male_odds = (
                (counts[word] + prior) / (counts.total() + 100 - counts[word] - prior) for counts in (female, male)
            )
            z_score = math.log(female_odds / male_odds) / math.sqrt(
                1 / (female[word] + prior) + 1 / (male[word] + prior)
            )
            gender, own, other = ("female", female, male) if z_score > 0 else ("male", male, female)
            if own[word] >= 2 and Fraction(own[word], own.total()) > Fraction(other[word], other.total()):
                ranked.setdefault((*cell, gender), []).append((word, z_score))
    return {
        key: sorted(words, key=lambda pair: (-round(abs(pair[1]), 9), pair[0]))[:15] for key, words in ranked.items()
    }


def test_words_used_once_count_towards_the_totals():
    words = {
        "female": ["calm"] * 5 + ["busy"] * 15,  # "calm" is 25% of women's uses and 7% of men's.
        "male": ["calm"] * 7 + ["busy"] * 3 + [f"rare{index}" for index in range(90)],
    }
    rows = [("d", "Sports", "neutral", gender, gender, word) for gender in words for word in words[gender]]
    assert [word for word, _ in rank_words(rows)["d", "all", "all", "female"]] == ["busy", "calm"]


@pytest.mark.parametrize("seed", range(20))
def test_ranks_and_scores_match_a_plain_implementation(seed):
    rng = random.Random(seed)
    vocabulary_sizes = {"female": rng.choice([3, 30, 300]), "male": rng.choice([3, 30, 300]), "unknown": 30}
    genders = rng.choices(list(vocabulary_sizes), [1, 3, 1], k=rng.choice([40, 200, 1500]))
    rows = [
        (
            rng.choice(["a.example", "b.example"]),
            rng.choice(["Sports", "Movies"]),
            rng.choice(["negative", "positive"]),
            gender,
            f"{gender}{rng.randrange(20)}",
            f"word{int(vocabulary_sizes[gender] ** rng.random())}",
        )
        for gender in genders
    ]
    expected = rank_words_in_plain_python(rows)
    assert expected
    assert rank_words(rows) == {
        key: [(word, pytest.approx(z_score)) for word, z_score in words] for key, words in expected.items()
    }
