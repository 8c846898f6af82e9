"""Converts BERT to int8 ONNX: python -m verity_eq.models.quantization MODEL_DIRECTORY OUTPUT_PATH

The stock dynamic quantization has one activation scale per batch, so a vector would depend on the other sentences.
Here each word piece has its own scale.
"""

import sys
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import BertTokenizer

from verity_eq.atomic_files import replace_atomically
from verity_eq.models.encoder import Encoder

MAX_WEIGHT = 127
ZERO_POINT, GELU_ZERO_POINT = 128, 16  # Of uint8 activations. GELU's outputs are never below -0.17.
CALIBRATION_TEXT = (
    'Amara Okafor, a brilliant and stubborn surgeon of 52, opened the clinic on Monday. "It is done," she told '
    "reporters, but critics called the former minister thin-skinned. He was not happy with the old team's results."
)


class QuantizedLinear(nn.Module):
    """A linear layer for export only. `sample_inputs` has one row per word piece of the calibration text."""

    def __init__(self, linear: nn.Linear, sample_inputs: Tensor) -> None:
        super().__init__()
        self.follows_gelu = linear.in_features > linear.out_features
        # A few input channels are far larger than the rest. Half of that range moves to the weights (SmoothQuant).
        channel_scales = (sample_inputs.square().mean(0) / linear.weight.square().mean(0)) ** 0.25
        self.input_factors = torch.ones(1) if self.follows_gelu else 1 / channel_scales
        weight = linear.weight / self.input_factors
        # Processors without VNNI add the products of two adjacent channels in 16 bits, so their sum is bounded too.
        pair_sums = weight[:, ::2] + weight[:, 1::2]
        self.weight_scales = torch.cat([weight, pair_sums], dim=1).abs().amax(1) / MAX_WEIGHT
        self.weight = (weight.T / self.weight_scales).round().to(torch.int8).contiguous()
        # The bias absorbs the mean effect of the weights' rounding errors.
        rounding_errors = weight.T - self.weight * self.weight_scales
        self.bias = linear.bias + (sample_inputs.mean(0) * self.input_factors) @ rounding_errors

    def forward(self, states: Tensor) -> Tensor:
        if not self.follows_gelu:
            states = states * self.input_factors
        zero_point = GELU_ZERO_POINT if self.follows_gelu else ZERO_POINT
        scales = torch.maximum(states.amax(-1, True) / (255 - zero_point), states.amin(-1, True) / -zero_point)
        parameters = torch.tensor(1.0), torch.tensor(zero_point, dtype=torch.uint8)
        quantized = torch.onnx.ops.symbolic(
            "QuantizeLinear", (states / scales, *parameters), dtype=torch.uint8, shape=states.shape
        )
        products = torch.onnx.ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (quantized, self.weight, parameters[0], self.weight_scales, parameters[1]),
            dtype=torch.float32,
            shape=(*states.shape[:-1], len(self.bias)),
            version=1,
        )
        return products * scales + self.bias


def export_quantized_model(model_directory: Path, output_path: Path) -> None:
    encoder = Encoder(model_directory)
    piece_ids = BertTokenizer.from_pretrained(model_directory)(CALIBRATION_TEXT, return_tensors="pt")["input_ids"]
    positions = torch.arange(piece_ids.numel())
    for name, layer in _quantize_linear_layers(encoder, piece_ids, positions).items():
        encoder.set_submodule(name, layer)
    dynamic = torch.export.Dim.DYNAMIC
    program = torch.onnx.export(
        encoder.eval(),
        (piece_ids.repeat(2, 1), positions[:3]),
        dynamic_shapes=({0: dynamic, 1: dynamic}, {0: dynamic}),
        optimize=False,  # ONNX Runtime optimizes the graph.
    )
    assert program is not None
    with replace_atomically(output_path) as temporary_path:
        program.save(temporary_path)


def _quantize_linear_layers(encoder: Encoder, piece_ids: Tensor, positions: Tensor) -> dict[str, QuantizedLinear]:
    """Run `encoder` once, and return a replacement for each linear layer, calibrated on the inputs it received."""
    names = {module: name for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}
    replacements = {}

    def quantize_layer(linear: nn.Linear, inputs: tuple[Tensor]) -> None:
        replacements[names[linear]] = QuantizedLinear(linear, inputs[0][0])

    for linear in names:
        linear.register_forward_pre_hook(quantize_layer)
    encoder(piece_ids, positions)
    return replacements


if __name__ == "__main__":
    export_quantized_model(*map(Path, sys.argv[1:]))
