"""ONNX models, run the same way everywhere."""

from pathlib import Path
from typing import Any

from haize_voice.model.errors import ModelError


def open_session(model: Path) -> Any:
    """A session on one thread: results repeat exactly, and no idle worker spins. Several threads may call it."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # An arena would keep the longest input's memory for ever.
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ModelError(f"{model} is not a usable ONNX model: {error}") from error
