"""Whisper's input: a log-mel spectrogram, a hundred frames a second."""

import importlib.util
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio
from haize_voice.model.errors import ModelError

HOP_SAMPLES = 160
FULL_WINDOW_SAMPLES = 30 * SAMPLE_RATE_HZ
_FFT_SAMPLES = 400
_TAPER = np.hanning(_FFT_SAMPLES + 1)[:-1].astype(np.float32)


def log_mel(audio: Audio, window_samples: int, bands: int) -> Audio:
    """The features of the audio followed by silence up to the window's length, as (bands, frames)."""
    padded = np.pad(audio, (_FFT_SAMPLES // 2, _FFT_SAMPLES))
    frames = sliding_window_view(padded, _FFT_SAMPLES)[::HOP_SAMPLES][: window_samples // HOP_SAMPLES]
    power = np.abs(np.fft.rfft(frames * _TAPER)) ** 2
    mel = np.zeros((bands, window_samples // HOP_SAMPLES), np.float32)
    # einsum keeps clear of BLAS, whose threads spin and whose sums depend on their number.
    mel[:, : len(frames)] = np.einsum("bf,tf->bt", _filters(bands), power)
    logs = np.log10(np.maximum(mel, 1e-10))
    return np.asarray((np.maximum(logs, logs.max() - 8) + 4) / 4, np.float32)


def faster_whisper_folder() -> Path:
    """Found, not imported: that takes half a second, and brings in FFmpeg."""
    package = importlib.util.find_spec("faster_whisper")
    if package is None or package.origin is None:
        raise ModelError("faster-whisper is missing; reinstall it")
    return Path(package.origin).parent


@cache
def _filters(bands: int) -> Audio:
    spec = importlib.util.spec_from_file_location("mel_filters", faster_whisper_folder() / "feature_extractor.py")
    assert spec and spec.loader
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return np.asarray(module.FeatureExtractor.get_mel_filters(SAMPLE_RATE_HZ, _FFT_SAMPLES, n_mels=bands), np.float32)
