"""Device selection and the optimization loop of the pronoun ranker and of sentiment adaptation."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
WARM_UP_FRACTION = 0.06


def optimize_model[Batch](
    model: nn.Module,
    batches: Sequence[Batch],
    compute_loss: Callable[[Batch], Tensor],
    learning_rate: float,
    weight_decay: float = 0.01,
) -> None:
    """Run AdamW over `batches` with linear warm-up and decay, and leave `model` in evaluation mode."""
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=weight_decay, fused=True)
    model.train()
    for step, batch in enumerate(batches, start=1):
        progress = step / (len(batches) + 1)
        scale = min(progress / WARM_UP_FRACTION, (1 - progress) / (1 - WARM_UP_FRACTION))
        optimizer.param_groups[0]["lr"] = learning_rate * scale
        optimizer.zero_grad()
        compute_loss(batch).backward()
        nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        optimizer.step()
    model.eval()
