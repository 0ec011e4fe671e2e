"""Signal helpers that effects share. They use numpy's FFT, because scipy.signal takes a second to import."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from haize_voice.model.audio import FRAME_SAMPLES, SAMPLE_RATE_HZ, Audio, silence, to_samples

FloatArray = NDArray[np.floating[Any]]

_RINGING_SAMPLES = to_samples(50)
_FADE_SAMPLES = to_samples(5)


def as_audio(samples: NDArray[Any]) -> Audio:
    return np.asarray(samples, dtype=np.float32)


def seconds(samples: int) -> FloatArray:
    """The time of each sample."""
    return np.arange(samples) / SAMPLE_RATE_HZ


def fit(audio: Audio, samples: int) -> Audio:
    """Cut or pad with silence to a length."""
    return np.concatenate([audio[:samples], silence(max(0, samples - len(audio)))])


def mix(audio: Audio, added: Audio, start: int = 0) -> Audio:
    """Add one sound to another, which grows if it has to."""
    mixed = fit(audio, max(len(audio), start + len(added)))
    mixed[start : start + len(added)] += added
    return mixed


def faded(audio: Audio) -> Audio:
    """Ramp both ends, so that a cut does not click."""
    ramp_samples = min(_FADE_SAMPLES, len(audio) // 2)
    ramp = np.linspace(0, 1, ramp_samples, endpoint=False, dtype=np.float32)
    result = audio.copy()
    result[:ramp_samples] *= ramp
    result[len(audio) - ramp_samples :] *= ramp[::-1]
    return result


def fft_size(samples: int) -> int:
    """A quick size, with room for a filter to ring without wrapping round."""
    needed = samples + _RINGING_SAMPLES
    step = 1 << (needed.bit_length() - 3)
    return -(-needed // step) * step


def filtered(audio: Audio, response: Callable[[FloatArray], FloatArray]) -> Audio:
    """Apply a gain for each frequency in Hz, with no delay."""
    size = fft_size(len(audio))
    gains = as_audio(response(as_audio(np.fft.rfftfreq(size, 1 / SAMPLE_RATE_HZ))))
    return as_audio(np.fft.irfft(np.fft.rfft(audio, size) * gains, size)[: len(audio)])


def low_pass(hz: FloatArray, cutoff_hz: float, order: int) -> FloatArray:
    """A Butterworth magnitude: 3 dB down at the cutoff."""
    return as_audio(1 / np.sqrt(1 + (hz / cutoff_hz) ** (2 * order)))


def high_pass(hz: FloatArray, cutoff_hz: float, order: int) -> FloatArray:
    return as_audio((hz / cutoff_hz) ** order * low_pass(hz, cutoff_hz, order))


def white_noise(samples: int, rng: np.random.Generator) -> Audio:
    return rng.standard_normal(samples, dtype=np.float32)


def excerpt(loop: Audio, samples: int, rng: np.random.Generator) -> Audio:
    """A part from anywhere in a loop, going round as often as it takes."""
    return np.resize(np.roll(loop, -int(rng.integers(len(loop)))), samples)


def close_loop(audio: Audio, overlap: int) -> Audio:
    """Fade the end into the start at a steady power, so that the result, `overlap` shorter, repeats with no seam."""
    head, tail = audio[:overlap], audio[len(audio) - overlap :]
    # Hum adds in phase and hiss does not, so the fade has to allow for how alike the two ends are.
    likeness = max(0.0, float(head @ tail) / (float(np.linalg.norm(head) * np.linalg.norm(tail)) + 1e-20))
    rising = np.linspace(0, 1, overlap, dtype=np.float32)
    falling = 1 - rising
    power = rising**2 + falling**2 + 2 * likeness * rising * falling
    seam = (head * rising + tail * falling) / np.sqrt(power)
    return as_audio(np.concatenate([seam, audio[overlap : len(audio) - overlap]]))


def frame_energies(audio: Audio) -> FloatArray:
    whole = len(audio) // FRAME_SAMPLES * FRAME_SAMPLES
    return as_audio(np.square(audio[:whole]).reshape(-1, FRAME_SAMPLES).mean(axis=1))
