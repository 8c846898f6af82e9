"""Real headlines and pages. Each is labelled with the nearest topic among those that its source allows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from training.corpora import read_jsonl
from training.verticals.lexicon import require_vertical
from training.verticals.subjects import EmbeddingSpace, Subject

ENTERTAINMENT = "Pop Culture; Movies; Television; Music and Audio"
ARTS = "Fine Art; Books and Literature; Music and Audio"
NEWS = "News and Politics; Politics"
# The categories that a HuffPost section may mean. Sections about an audience, not a subject, are excluded.
CATEGORIES_BY_SECTION = {
    "POLITICS": "Politics",
    **dict.fromkeys(("WORLD NEWS", "WORLDPOST", "THE WORLDPOST"), NEWS),
    "U.S. NEWS": f"{NEWS}; Weather",
    "CRIME": "News and Politics",
    **dict.fromkeys(("ENTERTAINMENT", "COMEDY"), ENTERTAINMENT),
    **dict.fromkeys(("ARTS", "ARTS & CULTURE", "CULTURE & ARTS"), ARTS),
    "SPORTS": "Sports",
    **dict.fromkeys(("STYLE", "STYLE & BEAUTY"), "Style & Fashion"),
    "HOME & LIVING": "Home & Garden; Real Estate; Hobbies & Interests",
    **dict.fromkeys(("ENVIRONMENT", "GREEN"), "Science; Weather; Pets"),
    **dict.fromkeys(("WELLNESS", "HEALTHY LIVING"), "Healthy Living; Medical Health"),
    **dict.fromkeys(("PARENTING", "PARENTS"), "Family and Relationships; Pregnancy"),
    **dict.fromkeys(("FOOD & DRINK", "TASTE"), "Food & Drink"),
    "BUSINESS": "Business and Finance; Careers",
    "MONEY": "Personal Finance; Shopping; Careers",
    "TECH": "Technology & Computing; Video Gaming",
    "SCIENCE": "Science",
    "RELIGION": "Religion & Spirituality",
    "TRAVEL": "Travel",
    **dict.fromkeys(("EDUCATION", "COLLEGE"), "Education; Student Financial Aid"),
    "WEDDINGS": "Wedding; Dating",
    **dict.fromkeys(("DIVORCE", "QUEER VOICES"), "Dating"),
}
CATEGORIES_BY_CORPUS = {"politics": f"{NEWS}; Business and Finance", "celebrity": f"{ENTERTAINMENT}; Style & Fashion"}
PAGES_PER_CORPUS = 1500
# A text is dropped if its cosine to the best allowed topic is this much below that to the best topic overall.
MAX_COSINE_GAP = 0.04

type Example = tuple[str, list[str]]  # A text and its acceptable categories.
LabelledTexts = list[tuple[np.ndarray, int]]  # Each text's token ids, and the index of its topic.


def label_texts(texts: Iterable[tuple[str, str]], space: EmbeddingSpace, topics: list[Subject]) -> LabelledTexts:
    """Label `(text, category_names)` pairs, where `category_names` lists the allowed categories, joined by ";"."""

    @cache
    def get_allowed_mask(category_names: str) -> np.ndarray:
        labels = {require_vertical(name)[:2] for name in category_names.split(";")}
        return np.array([topic.label in labels for topic in topics])

    bags = [
        (np.array(token_ids), category_names)
        for text, category_names in texts
        if (token_ids := space.vocabulary.encode(text))
    ]
    similarities = (
        np.array([space.compute_centroid(token_ids) for token_ids, _ in bags])
        @ np.array([topic.direction for topic in topics]).T
    )
    allowed_similarities = np.where([get_allowed_mask(category_names) for _, category_names in bags], similarities, -1)
    kept_indices = np.flatnonzero(allowed_similarities.max(1) > similarities.max(1) - MAX_COSINE_GAP)
    return [(bags[index][0], allowed_similarities[index].argmax()) for index in kept_indices]


def read_headlines(shared_directory: Path) -> Iterator[tuple[str, str]]:
    for row in read_jsonl(shared_directory / "data/training/huffpost.jsonl.gz"):
        if row["category"] in CATEGORIES_BY_SECTION:
            yield row["text"], CATEGORIES_BY_SECTION[row["category"]]


def sample_headlines(
    shared_directory: Path, rng: np.random.Generator, example_count: int, headline_count: int
) -> Iterator[Example]:
    """Yield `example_count` examples per set of categories, each of `headline_count` headlines."""
    texts_by_categories = defaultdict(list)
    for text, category_names in read_headlines(shared_directory):
        texts_by_categories[category_names].append(text)
    for category_names, texts in texts_by_categories.items():
        for indices in rng.integers(len(texts), size=(example_count, headline_count)):
            yield " ".join(texts[index] for index in indices), category_names.split(";")


def read_pages(shared_directory: Path) -> Iterator[tuple[str, str]]:
    """Yield `(text, category_names)` pairs. Pages that are also in the benchmark `bench-1k` are excluded."""
    directory = shared_directory / "data/corpora"
    benchmark_texts = {page["text"] for page in read_jsonl(directory / "bench-1k.jsonl.gz")}
    for corpus, category_names in CATEGORIES_BY_CORPUS.items():
        pages = [page for page in read_jsonl(directory / f"{corpus}.jsonl.gz") if page["text"] not in benchmark_texts]
        for page in pages[:: len(pages) // PAGES_PER_CORPUS][:PAGES_PER_CORPUS]:
            yield f"{page['title'] or ''}\n\n{page['text']}", category_names
