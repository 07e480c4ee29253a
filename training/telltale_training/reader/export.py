"""Write the trained networks as ONNX, the encoder in int8."""

import tempfile
import warnings
from pathlib import Path

import torch

from telltale.engines.builtin.model import ENCODER, JUDGE, TOKENIZER
from telltale_training.reader.network import Networks

_OPSET = 18


def export(networks: Networks, folder: Path) -> None:
    from onnxruntime.quantization import QuantType, quantize_dynamic  # After our model module has turned telemetry off.

    folder.mkdir(parents=True, exist_ok=True)
    networks.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    judge = networks.cpu().eval().judge
    _trace(judge, torch.zeros(5, judge.width), "sentences", 0, ["tags", "evidence", "traits", "kinds"], folder / JUDGE)
    with tempfile.TemporaryDirectory() as scratch:
        traced, full = Path(scratch, "traced"), Path(scratch, ENCODER)
        _trace(networks.tagger, torch.ones(1, 9, dtype=torch.long), "ids", 1, ["vectors", "tags"], traced)
        _fold_constants(traced, full)
        # Seven-bit weights cannot overflow the 16-bit sums of CPUs without VNNI, so that every CPU gives like results.
        quantize_dynamic(full, folder / ENCODER, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)


def _fold_constants(source: Path, target: Path) -> None:
    """DeBERTa projects its table of distances in every layer, and would keep 14 MB of unquantised weights to do so."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(target)
    onnxruntime.InferenceSession(source, options)


def _trace(
    network: torch.nn.Module, sample: torch.Tensor, name: str, axis: int, outputs: list[str], path: Path
) -> None:
    with warnings.catch_warnings(action="ignore"):  # The tracing exporter is deprecated, and says so at length.
        torch.onnx.export(
            network,
            (sample,),
            path,
            input_names=[name],
            output_names=outputs,
            dynamic_axes={name: {axis: "length"}},
            opset_version=_OPSET,
            dynamo=False,
        )
