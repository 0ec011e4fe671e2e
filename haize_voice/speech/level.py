"""How loud speech is, measured while somebody is speaking."""

import numpy as np

from haize_voice.model.audio import FRAME_SAMPLES, Audio

SPEECH_LEVEL_DBFS = -23.0
_ACTIVE_WITHIN_DB = 16.0  # ITU-T P.56 counts what lies within about this margin of the active level.
_HIGHEST_PEAK = 0.98


def to_gain(db: float) -> float:
    return float(10 ** (db / 20))


def to_db(gain: float) -> float:
    return float(20 * np.log10(gain))


def frame_powers(audio: Audio, frame_samples: int = FRAME_SAMPLES) -> Audio:
    """The mean square of each frame. The last frame may be short."""
    if not len(audio):
        return np.zeros(0, np.float32)
    starts = np.arange(0, len(audio), frame_samples)
    sums = np.add.reduceat(np.square(audio), starts)
    return np.asarray(sums / np.diff(starts, append=len(audio)), np.float32)


def active_rms(audio: Audio) -> float:
    """The RMS level without the pauses, so that adding silence does not change it. Silence measures 0."""
    powers = frame_powers(audio).astype(np.float64)
    powers = powers[powers > 0]
    if not len(powers):
        return 0.0
    # Leaving frames out raises the level, which may leave out more; this settles within a few rounds.
    while len(active := powers[powers >= powers.mean() * to_gain(-_ACTIVE_WITHIN_DB) ** 2]) < len(powers):
        powers = active
    return float(np.sqrt(powers.mean()))


def normalise_speech(audio: Audio) -> Audio:
    """Bring speech to SPEECH_LEVEL_DBFS, or as near as it goes without clipping."""
    level = active_rms(audio)
    if level == 0:
        return audio.copy()
    gain = min(to_gain(SPEECH_LEVEL_DBFS) / level, _HIGHEST_PEAK / float(np.abs(audio).max()))
    return audio * np.float32(gain)


def trim_quiet(audio: Audio, below_speech_db: float = 35.0) -> Audio:
    """Cut off the frames at both ends that are far quieter than the speech."""
    audible = np.flatnonzero(frame_powers(audio) > (active_rms(audio) * to_gain(-below_speech_db)) ** 2)
    return audio[audible[0] * FRAME_SAMPLES : (audible[-1] + 1) * FRAME_SAMPLES] if len(audible) else audio[:0]


def sounding_span(audio: Audio) -> tuple[int, int]:
    """Where the audio starts and ends once digital silence is left out; (0, 0) if that is all there is."""
    sounding = audio != 0
    if not sounding.any():
        return 0, 0
    return int(sounding.argmax()), len(audio) - int(sounding[::-1].argmax())
