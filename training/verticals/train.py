"""Rebuild the vertical classifier's weights.

python -m training.verticals.train SHARED CACHE
"""

import argparse
import pickle
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from training.verticals import real_texts, teachers
from training.verticals.examples import ExampleGenerator
from training.verticals.fine_tuning import fine_tune_subjects, measure_accuracy
from training.verticals.lexicon import build_lexicon, load_listed_words, load_topics
from training.verticals.page_labels import load_pages
from training.verticals.subjects import EmbeddingSpace, Subject, build_subjects
from verity_eq.models.download import get_spacy_directory
from verity_eq.verticals.classifier import WEIGHTS_PATH

EMBEDDING_SIZE, BATCH_SIZE = 256, 256
INITIAL_LOGIT_SCALE = 12.0  # Logits per unit of cosine similarity.


class StudentModel(nn.Module):
    """Initialized to the cosine between a page and each subject. Learns the subject vectors and token weights."""

    def __init__(self, space: EmbeddingSpace, subjects: list[Subject]) -> None:
        super().__init__()
        directions = np.array([subject.direction for subject in subjects])
        axes = np.linalg.svd(directions, full_matrices=False).Vh[:EMBEDDING_SIZE].T
        self.words = torch.from_numpy(space.vectors @ axes)
        self.subjects = nn.Parameter(torch.from_numpy(directions @ axes))
        self.bias = nn.Parameter(torch.tensor([subject.weight for subject in subjects]).log())
        self.log_logit_scale = nn.Parameter(torch.tensor(INITIAL_LOGIT_SCALE).log())
        self.inverse_frequencies = torch.from_numpy(space.inverse_frequencies)
        nearest = (self.words @ self.subjects.detach().T).topk(20).values[:, [0, 4, 19]]
        token_features = torch.column_stack([self.inverse_frequencies, self.words.norm(dim=1), nearest])
        self.token_features = torch.column_stack(
            [(token_features - token_features.mean(0)) / token_features.std(0), self.words]
        )
        self.salience = nn.Sequential(nn.Linear(self.token_features.shape[1], 16), nn.Tanh(), nn.Linear(16, 1))
        self.classes = sorted({subject.label for subject in subjects})
        self.subject_classes = torch.tensor([self.classes.index(subject.label) for subject in subjects])

    def compute_token_weights(self, token_ids: torch.Tensor) -> torch.Tensor:
        return self.inverse_frequencies[token_ids] * self.salience(self.token_features[token_ids])[:, 0].sigmoid()

    def scale_subjects(self) -> torch.Tensor:
        return self.subjects * self.log_logit_scale.exp()

    def embed_pages(self, bags: Sequence[np.ndarray]) -> torch.Tensor:
        token_ids = torch.from_numpy(np.concatenate(bags))
        offsets = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
        unique_ids, inverse_indices = token_ids.unique(return_inverse=True)
        weights = self.compute_token_weights(unique_ids)[inverse_indices]
        return nn.functional.embedding_bag(token_ids, self.words, offsets, mode="sum", per_sample_weights=weights)

    def compute_loss(self, bags: Sequence[np.ndarray], subjects: Sequence[int]) -> torch.Tensor:
        """Return the cross-entropy of the correct class, whose probability is the sum over its subjects."""
        logits = nn.functional.normalize(self.embed_pages(bags)) @ self.scale_subjects().T + self.bias
        is_correct_class = self.subject_classes == self.subject_classes[list(subjects), None]
        return (logits.logsumexp(1) - logits.masked_fill(~is_correct_class, -torch.inf).logsumexp(1)).mean()


def train_student(student: StudentModel, examples: ExampleGenerator, step_count: int) -> None:
    high_rate_parameters = [*student.salience.parameters(), student.log_logit_scale, student.bias]
    optimizer = torch.optim.Adam([{"params": high_rate_parameters}, {"params": [student.subjects]}])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, [1e-2, 5e-4], total_steps=step_count, pct_start=0.1)
    for step in range(step_count):
        loss = student.compute_loss(*zip(*(examples.sample_example() for _ in range(BATCH_SIZE)), strict=True))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        if step % 100 == 0:
            print(step, round(loss.item(), 3), flush=True)


@torch.no_grad()
def export_weights(student: StudentModel, examples: ExampleGenerator) -> dict[str, np.ndarray]:
    lexicon = examples.space.lexicon
    scales = student.words.abs().amax(1) / 127
    filler_scores = (
        student.embed_pages([examples.sample_filler_tokens(4) for _ in range(2000)]) @ student.scale_subjects().T
    )
    return {
        "entries": np.frombuffer(" ".join(lexicon.token_ids).encode(), np.uint8),
        "rows": np.array(list(lexicon.token_ids.values()), np.int32),
        "first_names": np.frombuffer(" ".join(sorted(lexicon.first_names)).encode(), np.uint8),
        "words": (student.words / scales[:, None]).round().to(torch.int8).numpy(),
        "scales": (scales * student.compute_token_weights(torch.arange(len(scales)))).numpy(),
        "subjects": student.scale_subjects().numpy(),
        "bias": student.bias.detach().numpy(),
        "subject_classes": student.subject_classes.numpy(),
        "classes": np.array(student.classes),
        "least_evidence": filler_scores.amax(1).quantile(0.7).numpy(),
    }


def load_or_compute[Result](path: Path, compute: Callable[[], Result]) -> Result:
    """Return the result pickled at `path`, computing and storing it on the first call."""
    if not path.exists():
        path.write_bytes(pickle.dumps(compute()))
    return pickle.loads(path.read_bytes())


def build_space(spacy_pipeline: Path, cache_directory: Path) -> EmbeddingSpace:
    vocab = teachers.load_spacy_vocab(spacy_pipeline)
    common = load_or_compute(
        cache_directory / "teacher-vectors.pickle",
        lambda: teachers.embed_words(teachers.list_common_words(vocab), vocab),
    )
    additional = teachers.embed_words(sorted(load_listed_words() - set(common.words)), vocab)
    return EmbeddingSpace(build_lexicon(common, additional, teachers.get_frequency_ranks(vocab)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument(
        "cache_directory", type=Path, help="delete its embedding-space.pickle after editing the word lists"
    )
    parser.add_argument("--models-dir", type=Path)
    parser.add_argument("--steps", dest="step_count", type=int, default=400)
    parser.add_argument("--output", type=Path, default=WEIGHTS_PATH)
    args = parser.parse_args()
    torch.manual_seed(0)
    args.cache_directory.mkdir(parents=True, exist_ok=True)
    space = load_or_compute(
        args.cache_directory / "embedding-space.pickle",
        lambda: build_space(get_spacy_directory(args.models_dir), args.cache_directory),
    )
    subjects = build_subjects(space)
    topics = subjects[: len(load_topics())]
    headlines = real_texts.label_texts(real_texts.read_headlines(args.shared), space, topics)
    examples = ExampleGenerator(
        space, subjects, headlines, real_texts.label_texts(real_texts.read_pages(args.shared), space, topics)
    )
    student = StudentModel(space, subjects)
    train_student(student, examples, args.step_count)
    weights, pages = export_weights(student, examples), load_pages(args.shared)
    development_weights = fine_tune_subjects(weights, [page for page in pages if not page.is_development], args.shared)
    development_pages = [page for page in pages if page.is_development]
    print(f"Development accuracy: {measure_accuracy(development_weights, development_pages):.3f}")
    np.savez(args.output, **fine_tune_subjects(weights, pages, args.shared))


if __name__ == "__main__":
    main()
