"""ONNX models, run the same way everywhere."""

import platform
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from haize_voice.model.errors import ModelError
from haize_voice.runtime.converted import converted_folder
from haize_voice.runtime.downloads import fingerprint
from haize_voice.runtime.memo import content_key
from haize_voice.runtime.memory import trim_heaps

_WORTH_CONVERTING_BYTES = 8 * 2**20
_GRAPH_FILE = "model.onnx"


def open_session(model: Path, weights: Mapping[str, Any] | None = None, has_arena: bool = False) -> Any:
    """A session on one thread: results repeat exactly, and no idle worker spins. Several threads may call it.

    `weights` holds arrays, by name, for a graph that is stored without them. An arena keeps the longest input's
    memory for ever, unless each run is told to shrink it.
    """
    import onnxruntime

    options = _options(has_arena)
    if weights:
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        options.add_external_initializers(list(weights), values)
        return _session(model, options)
    with suppress(OSError, ModelError):  # A full or read-only disk only costs time.
        if model.stat().st_size >= _WORTH_CONVERTING_BYTES:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
            return _session(_optimised(model), options)
    return _session(model, _options(has_arena))


def _optimised(model: Path) -> Path:
    """A copy that loads in a fraction of the time. Its weights lie in a file that is mapped, not read."""
    import onnxruntime

    def convert(folder: Path) -> None:
        options = _options()
        # The level above this one suits the graph to one kind of processor.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(folder / _GRAPH_FILE)
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights")
        options.add_session_config_entry("session.disable_prepacking", "1")
        _session(model, options)
        trim_heaps()

    key = content_key(fingerprint(model), onnxruntime.__version__, platform.machine())
    return converted_folder(f"onnx-{key[:12]}", convert) / _GRAPH_FILE


def _options(has_arena: bool = False) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = has_arena
    options.enable_mem_pattern = False  # A pattern is kept for each length of input.
    options.log_severity_level = 3
    return options


def _session(model: Path, options: Any) -> Any:
    import onnxruntime

    try:
        return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ModelError(f"{model} is not a usable ONNX model: {error}") from error
