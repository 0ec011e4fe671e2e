"""ONNX models, run the same way everywhere."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from haize_voice.model.errors import ModelError


def open_session(model: Path, weights: Mapping[str, Any] | None = None, has_arena: bool = False) -> Any:
    """A session on one thread: results repeat exactly, and no idle worker spins. Several threads may call it.

    `weights` holds arrays, by name, for a graph that is stored without them. An arena keeps the longest input's
    memory for ever, unless each run is told to shrink it.
    """
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = has_arena
    options.enable_mem_pattern = False  # A pattern is kept for each length of input.
    options.log_severity_level = 3
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in (weights or {}).values()]
    try:
        if weights:
            options.add_external_initializers(list(weights), values)
        return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ModelError(f"{model} is not a usable ONNX model: {error}") from error
