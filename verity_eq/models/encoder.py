"""transformers' BERT in float32. A GPU runs it as it is, and `quantization.py` converts it for the CPU."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel, logging

from verity_eq.models.errors import ModelLoadError


class Encoder(nn.Module):
    def __init__(self, model_directory: Path) -> None:
        super().__init__()
        logging.set_verbosity_error()  # It would list the checkpoint's unused pretraining heads.
        logging.disable_progress_bar()
        # The default configuration is bert-base-uncased's, so `model_directory` needs no config.json.
        loaded: Any = BertModel.from_pretrained(
            model_directory, config=BertConfig(), add_pooling_layer=False, dtype=torch.float32, output_loading_info=True
        )
        self.bert, loading_info = loaded
        if missing_names := loading_info["missing_keys"]:
            raise ValueError(f"the weights lack {min(missing_names)}")
        self.requires_grad_(False).eval()

    def forward(self, piece_ids: Tensor, positions: Tensor) -> Tensor:
        """Return the last layer's states at `positions` of the flattened `piece_ids`, a matrix without padding."""

        def select_positions(module: nn.Module, inputs: object, outputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
            return outputs[0].flatten(0, 1).index_select(0, positions)[None], *outputs[1:]

        # After the last attention block no position depends on another, so the other positions are dropped there.
        with self.bert.encoder.layer[-1].attention.register_forward_hook(select_positions):
            return self.bert(piece_ids).last_hidden_state[0]


class TorchBackend:
    max_batch_pieces, thread_count = 8192, 1

    def __init__(self, model_directory: Path, device: str) -> None:
        try:
            torch.zeros(1, device=device)
        except Exception as error:  # torch raises a different type for each kind of device.
            raise ModelLoadError(
                f"torch cannot use the device {device!r}. Install its build for that device, or change `bert_device`."
            ) from error
        self._encoder, self._device = Encoder(model_directory).to(device), device

    @torch.inference_mode()
    def compute_states(self, piece_ids: np.ndarray, positions: np.ndarray) -> np.ndarray:
        inputs = (torch.from_numpy(array).to(self._device) for array in (piece_ids, positions))
        return self._encoder(*inputs).cpu().numpy()
