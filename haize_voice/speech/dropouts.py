"""Finds audio that keeps running dry in mid-word. Whisper fills such holes with other words, and is sure of them."""

import numpy as np

from haize_voice.model.audio import Audio, to_samples
from haize_voice.speech.level import active_rms, frame_powers, to_gain
from haize_voice.speech.vad import runs

_STEP_MS = 5
_SILENT_DB, _LOUD_DB = -40.0, -12.0
_FALL_STEPS = 3
"""A voice takes longer than this to fade from loud to silent, even before a stop consonant."""
_SHORTEST_MS, _LONGEST_MS = 60, 500
_CHOPPY_DROPOUTS, _CHOPPY_WITHIN_MS = 3, 2000


def is_choppy(audio: Audio) -> bool:
    level = active_rms(audio)
    levels = np.sqrt(frame_powers(audio, to_samples(_STEP_MS)))
    loud = levels > level * to_gain(_LOUD_DB)
    starts_ms = [
        first * _STEP_MS
        for first, after in runs(levels < level * to_gain(_SILENT_DB))
        if _SHORTEST_MS <= (after - first) * _STEP_MS <= _LONGEST_MS
        and after < len(levels)
        and loud[max(first - _FALL_STEPS, 0) : first].any()
    ]
    groups = zip(starts_ms, starts_ms[_CHOPPY_DROPOUTS - 1 :], strict=False)
    return any(last_ms - first_ms <= _CHOPPY_WITHIN_MS for first_ms, last_ms in groups)
