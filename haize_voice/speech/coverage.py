"""Whether recognised words account for the speech that they lie along.

Whisper can stop after a sentence, or skip one, and be sure of the rest. Alignment then stretches the neighbouring
words over what was lost, so they take longer than anyone would to say them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from haize_voice.language.word_durations import usual_ms
from haize_voice.model.audio import FRAME_MS

# Each piece of speech scales the usual durations by its own pace.
_FASTEST_PACE, _SLOWEST_PACE = 0.8, 1.5
_MOST_STRETCHED_WORDS = 4
_DRAWL = 1.6
_SUSPECT_MS = 420
"""About the shortest sentence, such as "Great."."""
_LOST_MS = 600
_MOST_WORDS_A_SECOND, _SPARE_WORDS = 8, 3


@dataclass(frozen=True)
class Word:
    text: str
    start_ms: int
    end_ms: int


def suspect_span_ms(words: Sequence[Word], voiced: NDArray[np.bool_]) -> tuple[int, int] | None:
    """Where a short sentence could be missing. About one complete reply in ten has such a place too."""
    spare_ms, start_ms, end_ms = max(_spare_speech(words, voiced, 1.0))
    return (start_ms, end_ms) if spare_ms >= _SUSPECT_MS else None


def words_fit(words: Sequence[Word], voiced: NDArray[np.bool_]) -> bool:
    """False where even a drawl would leave speech over, or nobody could say so many words in the time."""
    most_words = _SPARE_WORDS + _MOST_WORDS_A_SECOND * int(voiced.sum()) * FRAME_MS / 1000
    return len(words) <= most_words and max(_spare_speech(words, voiced, _DRAWL))[0] < _LOST_MS


def _spare_speech(words: Sequence[Word], voiced: NDArray[np.bool_], drawl: float) -> Iterator[tuple[float, int, int]]:
    """For each few words in a row: how much more speech lies under them than they need, and from when to when."""
    if not words:
        yield int(voiced.sum()) * FRAME_MS, 0, len(voiced) * FRAME_MS
        return
    edges = [0, *(word.start_ms // FRAME_MS for word in words[1:]), len(voiced)]
    taken_ms = np.array([voiced[edges[index] : edges[index + 1]].sum() * FRAME_MS for index in range(len(words))])
    needed_ms = np.array([usual_ms(word.text) for word in words])
    pace = np.clip(np.median(taken_ms / needed_ms), _FASTEST_PACE, _SLOWEST_PACE)
    spare_ms = taken_ms - needed_ms * pace * drawl
    for first in range(len(words)):
        for after in range(first + 1, min(first + _MOST_STRETCHED_WORDS, len(words)) + 1):
            yield float(spare_ms[first:after].sum()), edges[first] * FRAME_MS, edges[after] * FRAME_MS
