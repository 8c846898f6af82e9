"""Full-batch minimization of the convex losses of the linear page models."""

from collections.abc import Callable, Sequence

import torch

MAX_ITERATION_COUNT = 150


def minimize_loss(parameters: Sequence[torch.Tensor], compute_loss: Callable[[], torch.Tensor]) -> None:
    optimizer = torch.optim.LBFGS(parameters, max_iter=MAX_ITERATION_COUNT, line_search_fn="strong_wolfe")

    def compute_gradients() -> torch.Tensor:
        optimizer.zero_grad()
        (loss := compute_loss()).backward()
        return loss

    optimizer.step(compute_gradients)


def compute_label_loss(logits: torch.Tensor, is_correct: torch.Tensor) -> torch.Tensor:
    """Return the mean cross-entropy, where any class in a row of `is_correct` is right."""
    return -logits.log_softmax(1).masked_fill(~is_correct, -torch.inf).logsumexp(1).mean()
