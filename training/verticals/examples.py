"""Generates training examples as bags of token ids: real pages, and synthetic mixtures of the subjects' words."""

import numpy as np

from training.verticals.lexicon import read_word_list
from training.verticals.real_texts import LabelledTexts
from training.verticals.subjects import EmbeddingSpace, Subject

NEIGHBOR_COUNT = 400
POOL_SIZE = 2000  # A distribution over tokens is stored as this many samples from it.
REAL_PAGE_FRACTION = 0.04


class ExampleGenerator:
    def __init__(
        self, space: EmbeddingSpace, subjects: list[Subject], headlines: LabelledTexts, pages: LabelledTexts
    ) -> None:
        self.rng = np.random.default_rng(0)
        self.space = space
        self.subjects = subjects
        directions = np.array([subject.direction for subject in subjects])
        self.neighbor_pools = [self.sample_neighbors(similarities) for similarities in directions @ space.vectors.T]
        self.neutral_pools = [space.get_token_ids(line.split()) for line in read_word_list("neutral.txt")]
        self.background_pool = 1 + self.sample_indices(space.frequencies[1:], 200 * POOL_SIZE)
        bags: list[list[int]] = [[] for _ in subjects]
        for token_ids, subject in headlines:
            bags[subject].extend(token_ids)
        self.headline_pools = [np.array(bag, int) for bag in bags]
        self.pages = pages
        self.subject_pool = self.sample_indices(np.array([subject.weight for subject in subjects]), 200 * POOL_SIZE)

    def sample_indices(self, weights: np.ndarray, count: int = POOL_SIZE) -> np.ndarray:
        return self.rng.choice(len(weights), count, p=weights / weights.sum())

    def sample_neighbors(self, similarities: np.ndarray) -> np.ndarray:
        nearest = np.argpartition(-similarities, NEIGHBOR_COUNT)[:NEIGHBOR_COUNT]
        return nearest[self.sample_indices(np.exp(6 * similarities[nearest]) * self.space.frequencies[nearest] ** 0.6)]

    def sample_from_pool(self, pool: np.ndarray, count: float) -> np.ndarray:
        return pool[self.rng.integers(len(pool), size=int(count + self.rng.random()))]

    def sample_subject_tokens(self, index: int, count: float) -> np.ndarray:
        subject = self.subjects[index]
        pools = [subject.own_ids, subject.category_ids, self.neighbor_pools[index], self.headline_pools[index]]
        shares = self.rng.dirichlet([2, 1, 3, min(2, len(pools[-1]) / 300) + 1e-3])
        counts = count * shares * [1, 1, 1, 2]  # About half of the words in headlines are topical.
        return np.concatenate(
            [
                self.sample_from_pool(pool, pool_count)
                for pool, pool_count in zip(pools, counts, strict=True)
                if len(pool)
            ]
        )

    def sample_filler_tokens(self, count: float) -> np.ndarray:
        """Sample tokens of no subject. Some repeat, as on real pages."""
        neutral_pool = self.neutral_pools[self.rng.integers(len(self.neutral_pools))]
        share = self.rng.beta(1, 4)
        background_ids = self.sample_from_pool(self.background_pool, count * (1 - share) * 0.7)
        return np.concatenate(
            [
                self.sample_from_pool(neutral_pool, count * share),
                np.repeat(background_ids, self.rng.geometric(0.7, len(background_ids))),
            ]
        )

    def sample_example(self) -> tuple[np.ndarray, int]:
        """Return a page's token ids and its subject index."""
        rng = self.rng
        if rng.random() < REAL_PAGE_FRACTION:
            token_ids, subject = self.pages[rng.integers(len(self.pages))]
            return token_ids[: rng.integers(30, 300)], subject
        subject, second_subject, third_subject = self.subject_pool[rng.integers(len(self.subject_pool), size=3)]
        length = np.exp(rng.uniform(np.log(20), np.log(200)))
        subject_token_count = 2 + length * rng.uniform(0.05, 0.3)
        parts = [
            self.sample_subject_tokens(subject, subject_token_count),
            self.sample_filler_tokens(length - subject_token_count),
        ]
        parts += [
            self.sample_subject_tokens(extra, subject_token_count * max_fraction * rng.random())
            for extra, max_fraction in ((second_subject, 0.9), (third_subject, 0.5))
        ]
        return np.concatenate(parts), subject
