"""A recording as a page holds it: an MP3, which every browser plays, and an outline of each channel."""

import base64
import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from markupsafe import Markup

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, to_int16, to_samples
from haize_voice.model.errors import InputError
from haize_voice.speech.audio_files import read_channels

BARS = 200
"""Across a whole time axis."""

_BITS_PER_S = 24_000
_BAR_HEIGHT = 20
_FIXED_BYTES = 8_000  # Two outlines, the MP3's header and the player's markup.
_FAST_LAME = {"compression_level": "7"}


@dataclass(frozen=True)
class EmbeddedAudio:
    url: Markup
    caller_outline: Markup
    agent_outline: Markup


def page_bytes(path: Path) -> int | None:
    """How much a recording adds to the page, from its header alone. None if it cannot be read."""
    try:
        return round(float(soundfile.info(path).duration) * _BITS_PER_S / 8 * 4 / 3) + _FIXED_BYTES
    except (soundfile.SoundFileError, OSError):
        return None


def load_sound(path: Path, axis_ms: int) -> EmbeddedAudio | None:
    try:
        channels = read_channels(path)
    except InputError:
        return None
    if len(channels) != 2:
        return None
    caller, agent = channels
    url = Markup("data:audio/mpeg;base64," + base64.b64encode(_mp3(caller + agent)).decode())
    return EmbeddedAudio(url, _outline(caller, axis_ms), _outline(agent, axis_ms))


def _mp3(audio: Audio) -> bytes:
    """At a constant bit rate, so that seeking is exact."""
    import av

    samples = to_int16(audio / np.abs(audio).max(initial=1.0))
    encoded = io.BytesIO()
    with av.open(encoded, "w", format="mp3") as container:
        stream = container.add_stream("libmp3lame", rate=SAMPLE_RATE_HZ, layout="mono", options=_FAST_LAME)
        stream.bit_rate = _BITS_PER_S
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="s16", layout="mono")
        frame.sample_rate, frame.pts = SAMPLE_RATE_HZ, 0
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return encoded.getvalue()


def _outline(channel: Audio, axis_ms: int) -> Markup:
    """An SVG path of upright bars. The square root keeps quiet noise visible beside speech."""
    starts = np.arange(0, len(channel), max(1, to_samples(axis_ms) // BARS))[:BARS]
    peaks = np.maximum.reduceat(np.abs(channel), starts).clip(max=1)
    heights = np.rint(np.sqrt(peaks) * _BAR_HEIGHT).astype(int)
    return Markup("".join(f"M{x}.5-{height}V{height}" for x, height in enumerate(heights) if height))
