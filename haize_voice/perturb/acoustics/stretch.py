"""Changing speed and pitch apart from each other, with FFmpeg's `atempo`."""

import math

import numpy as np
import soxr

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, to_samples
from haize_voice.perturb.dsp import as_audio, fit

# atempo sizes its window by the rate that it is told, and by nothing else. This gives 32 ms of our audio.
_DECLARED_RATE_HZ = 8000
_PADDING_SAMPLES = to_samples(256)


def stretch(audio: Audio, *, speed: float = 1.0, semitones: float = 0.0) -> Audio:
    pitch = 2 ** (semitones / 12)
    # It works on whole windows, and would lose the last one.
    stretched = _at_tempo(fit(audio, len(audio) + _PADDING_SAMPLES), speed / pitch)
    if semitones:
        stretched = soxr.resample(stretched, SAMPLE_RATE_HZ * pitch, SAMPLE_RATE_HZ)
    return fit(as_audio(stretched), max(1, round(len(audio) / speed)))


def _at_tempo(audio: Audio, tempo: float) -> Audio:
    import av

    frame = av.AudioFrame.from_ndarray(audio[np.newaxis], format="flt", layout="mono")
    frame.sample_rate, frame.pts = _DECLARED_RATE_HZ, 0
    # One filter can halve or double the tempo. Beyond that it refuses, or skips samples.
    steps = max(1, math.ceil(abs(math.log2(tempo))))
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add("abuffer", f"sample_rate={_DECLARED_RATE_HZ}:sample_fmt=flt:channel_layout=mono"),
        *(graph.add("atempo", str(tempo ** (1 / steps))) for _ in range(steps)),
        graph.add("abuffersink"),
    ).configure()
    graph.push(frame)
    graph.push(None)
    parts = []
    try:
        while True:
            parts.append(graph.pull().to_ndarray()[0])
    except EOFError:
        return as_audio(np.concatenate(parts))
