"""The BiLSTM encoder, training loop and ONNX export shared by the NER, parser and sentiment networks."""

import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn

from verity_eq.atomic_files import write_atomically
from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.reading.features import VECTOR_DIMENSION, VOCABULARY_SIZES, encode_sentences

if TYPE_CHECKING:
    from onnx import ModelProto

EMBEDDING_DIMENSIONS = (48, 24, 16, 16, 8)
# A sentence's words and its labels: one row per word, or a single row for the sentence.
Example = tuple[list[str], np.ndarray]


class Encoder(nn.Module):
    def __init__(self, hidden_size: int, layer_count: int, dropout: float, extra_size: int = 0) -> None:
        super().__init__()
        self.embeddings = nn.ModuleList(
            nn.Embedding(*size) for size in zip(VOCABULARY_SIZES, EMBEDDING_DIMENSIONS, strict=True)
        )
        for embedding in self.embeddings:
            nn.init.normal_(embedding.weight, std=0.1)
        self.dropout = nn.Dropout(dropout)
        input_size = VECTOR_DIMENSION + sum(EMBEDDING_DIMENSIONS) + extra_size
        self.layers = nn.ModuleList(
            nn.LSTM(2 * hidden_size if depth else input_size, hidden_size, bidirectional=True)
            for depth in range(layer_count)
        )

    def forward(self, vectors: Tensor, ids: Tensor, *extra_features: Tensor) -> Tensor:
        """The inputs and the output have shape `(token, sentence, feature)`."""
        ids = ids.long()
        parts = [vectors.float() / 12, *(embedding(ids[..., index]) for index, embedding in enumerate(self.embeddings))]
        if self.training:  # Word dropout, so that the network learns to use context and spelling.
            parts[0] = parts[0] * (torch.rand(*ids.shape[:2], 1) > 0.08)
            parts[1] = parts[1] * (torch.rand(*ids.shape[:2], 1) > 0.3)
        states = torch.cat([*parts, *extra_features], dim=-1)
        for depth, layer in enumerate(self.layers):
            output = layer(self._apply_dropout(states))[0]
            states = states + output if depth else output
        return self._apply_dropout(states)

    def _apply_dropout(self, states: Tensor) -> Tensor:
        """Apply one dropout mask to all tokens of a sentence, which is much cheaper than one mask per token."""
        return states * self.dropout(torch.ones_like(states[:1])) if self.training else states


def build_batches(examples: Sequence[Example], rng: random.Random, tokens_per_batch: int = 1200) -> list[list[Example]]:
    """Return shuffled batches of sentences of equal length, which need no padding."""
    by_length = defaultdict(list)
    for example in rng.sample(examples, len(examples)):
        by_length[len(example[0])].append(example)
    batches = []
    for length, group in by_length.items():
        batch_count = -(-len(group) // min(max(tokens_per_batch // length, 1), 128))
        batches += [group[offset::batch_count] for offset in range(batch_count)]
    rng.shuffle(batches)
    return batches


def collate_batch(batch: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
    vectors, ids = encode_sentences([words for words, _ in batch])
    labels = np.stack([labels for _, labels in batch], axis=1)
    return torch.tensor(vectors), torch.tensor(ids), torch.from_numpy(labels)


def train_model(
    model: nn.Module,
    generate_examples: Callable[[random.Random], Sequence[Example]],
    epoch_count: int,
    evaluate_model: Callable[[], object],
    learning_rate: float = 3e-3,
) -> None:
    """Train `model`. `generate_examples` runs once per epoch. `model.compute_loss` sums over a batch."""
    rng = random.Random(0)
    optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    for epoch in range(epoch_count):
        model.train()
        epoch_batches = build_batches(generate_examples(rng), rng)
        for step, batch in enumerate(epoch_batches):
            progress = (epoch + step / len(epoch_batches)) / epoch_count
            optimizer.param_groups[0]["lr"] = learning_rate * min(progress / 0.02 + 0.01, 1, (1 - progress) / 0.7)
            with torch.autocast("cpu"):
                loss = model.compute_loss(*collate_batch(batch))
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
            optimizer.step()
        model.eval()
        with torch.no_grad():
            print(f"epoch {epoch + 1}:", evaluate_model(), flush=True)


def get_padding_mask(ids: Tensor) -> Tensor:
    """Return True at padded positions, which occur only in the input of exported networks."""
    return ids[..., 0].long() < 0


def _add_lengths_input(model: ModelProto) -> ModelProto:
    import onnx

    model.graph.input.append(onnx.helper.make_tensor_value_info("lengths", onnx.TensorProto.INT32, ["sentences"]))
    for node in model.graph.node:
        if node.op_type == "LSTM":
            node.input[4:7] = ["lengths", "", ""]  # The initial states default to zero.
    names = [[value.name for value in values] for values in (model.graph.input, model.graph.output)]
    return onnx.utils.Extractor(onnx.shape_inference.infer_shapes(model)).extract_model(*names)


def export_onnx(model: nn.Module, name: str, work_directory: Path, *extra_inputs: Tensor) -> None:
    """Write `model` as int8 ONNX that takes padded sentences and their lengths."""
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    torch.save(model.state_dict(), work_directory / f"{name}.pt")
    vectors, ids, _ = collate_batch([("A short sentence .".split(), np.zeros(4))] * 2)
    input_names = ["vectors", "ids", "targets"][: 2 + len(extra_inputs)]
    with tempfile.TemporaryDirectory(dir=work_directory) as directory:
        float_path, quantized_path = Path(directory, "full.onnx"), Path(directory, "small.onnx")
        axes = {name: {0: "sentences"} if name == "targets" else {0: "words", 1: "sentences"} for name in input_names}
        torch.onnx.export(
            model, (vectors, ids, *extra_inputs), float_path, input_names=input_names, dynamic_axes=axes, dynamo=False
        )
        onnx.save(_add_lengths_input(onnx.load(float_path)), float_path)
        # 7 bits, because 8-bit sums overflow on processors without VNNI.
        quantize_dynamic(
            float_path, quantized_path, op_types_to_quantize=["LSTM", "MatMul"], per_channel=True, reduce_range=True
        )
        write_atomically(WEIGHTS_DIRECTORY / f"{name}.onnx", quantized_path.read_bytes())
