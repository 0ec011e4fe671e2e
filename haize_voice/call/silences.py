"""Measures of a call's silences, which the health checks read once the audio has gone."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from haize_voice.model.audio import FRAME_MS, Audio
from haize_voice.model.transcript import Utterance
from haize_voice.speech.level import active_rms, frame_powers, to_gain

_SHORTEST_PAUSE_MS = 250
_BELOW_SPEECH_DB = 24
_SHORTEST_HOLD_MS = 3000
_EDGE_MS = 400
_FAINTEST_HOLD_DBFS = -50
_ABOVE_AMBIENCE_DB = 6


def pauses_in(clip: Audio, start_ms: int) -> tuple[tuple[int, int], ...]:
    """Soft word endings count as silence, as they may for an agent. Under loud noise there are none."""
    voiced = np.flatnonzero(frame_powers(clip) > (active_rms(clip) * to_gain(-_BELOW_SPEECH_DB)) ** 2)
    gaps = ((start_ms + (int(last) + 1) * FRAME_MS, start_ms + int(then) * FRAME_MS) for last, then in pairwise(voiced))
    return tuple((start, end) for start, end in gaps if end - start >= _SHORTEST_PAUSE_MS)


def hold_audio_after_ms(agent_frames: Sequence[Audio], turns: Sequence[Utterance]) -> tuple[int, ...]:
    """Office noise that also plays under the caller's turns is no hold audio."""

    def powers(start_ms: int | None, end_ms: int | None) -> list[float]:
        frames = agent_frames[((start_ms or 0) + _EDGE_MS) // FRAME_MS : (end_ms or 0) // FRAME_MS]
        return [float(frame @ frame) / len(frame) for frame in frames]

    starts_ms = [*(turn.start_ms or 0 for turn in turns[1:]), len(agent_frames) * FRAME_MS]
    gaps = [
        (turn.end_ms or 0, until_ms - _EDGE_MS)
        for turn, until_ms in zip(turns, starts_ms, strict=False)
        if turn.speaker == "agent" and until_ms - (turn.end_ms or 0) >= _SHORTEST_HOLD_MS
    ]
    if not gaps:
        return ()
    under_caller = [power for turn in turns if turn.speaker == "caller" for power in powers(turn.start_ms, turn.end_ms)]
    ambience = float(np.median(under_caller or [0.0])) * to_gain(_ABOVE_AMBIENCE_DB) ** 2
    least = max(ambience, to_gain(_FAINTEST_HOLD_DBFS) ** 2)
    return tuple(start_ms for start_ms, end_ms in gaps if np.mean(powers(start_ms, end_ms) or [0.0]) > least)
