"""Replaces the private words in a clip with a short, soft hiss. A bleep would be heard as a swear word."""

import numpy as np
from numpy.typing import NDArray

from haize_voice.model.audio import Audio, to_samples
from haize_voice.session.recordings.private_words import PrivateWords
from haize_voice.speech.level import active_rms
from haize_voice.speech.recognition import Listener

_HISS_SHARE_OF_SPEECH_LEVEL = 0.1
_HISS_SAMPLES = to_samples(300)
"""A longer gap would let an agent take the floor."""
_MARGIN_MS = 120
"""Whisper's word times are this rough."""
_MOST_HEARINGS = 3


def mask_clip(clip: Audio, private: PrivateWords, listener: Listener, must_cover: bool = False) -> Audio:
    """Listen, cover, and listen again, until nothing private is heard.

    `must_cover` says that an earlier hearing found something. If it cannot be placed, the whole clip goes.
    """
    level = _HISS_SHARE_OF_SPEECH_LEVEL * active_rms(clip)
    hiss = np.random.default_rng(0).normal(0, level, _HISS_SAMPLES).astype(np.float32)
    for hearing in range(_MOST_HEARINGS):
        covered = _private_samples(clip, private, listener)
        if not covered.any():
            return hiss if must_cover and hearing == 0 else clip
        edges = np.flatnonzero(np.diff(covered)) + 1
        pieces = zip(np.split(clip, edges), np.split(covered, edges), strict=True)
        clip = np.concatenate([hiss if is_private[0] else piece for piece, is_private in pieces])
    return clip


def _private_samples(clip: Audio, private: PrivateWords, listener: Listener) -> NDArray[np.bool_]:
    words = listener.words(clip)
    found = np.zeros(len(clip), bool)
    for index, label in enumerate(private.label([word.text for word in words])):
        if label:
            # Reach out to the neighbouring words, since a digit that Whisper skipped would lie in between.
            start_ms = min(words[index - 1].end_ms, words[index].start_ms - _MARGIN_MS) if index else 0
            end = len(clip)
            if index + 1 < len(words):
                end = to_samples(max(words[index + 1].start_ms, words[index].end_ms + _MARGIN_MS))
            found[max(to_samples(start_ms), 0) : end] = True
    return found
