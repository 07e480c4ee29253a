"""Write the trained networks as ONNX, the reader in int8."""

import tempfile
import warnings
from pathlib import Path

import torch
from tokenizers import Tokenizer

from telltale.engines.builtin.model import JUDGE, READER, TOKENIZER
from telltale_training.builtin.network import Judge, Reader

_OPSET = 18


def export(reader: Reader, judge: Judge, tokenizer: Tokenizer, folder: Path) -> None:
    from onnxruntime.quantization import QuantType, quantize_dynamic  # After our model module has turned telemetry off.

    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    _trace(judge, torch.zeros(5, reader.width), "sentences", 0, ["tics", "evidence", "traits"], folder / JUDGE)
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / READER
        _trace(reader, torch.ones(1, 9, dtype=torch.long), "ids", 1, ["vectors", "tics"], full)
        # Seven-bit weights cannot overflow the 16-bit sums of CPUs without VNNI, so that every CPU gives like results.
        quantize_dynamic(full, folder / READER, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)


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
