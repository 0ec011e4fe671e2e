"""Measures each clip once. An agent says the same prompts on every call."""

import threading
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

import cachetools

from haize_voice.model.audio import Audio
from haize_voice.runtime.memo import content_key

_Measure = TypeVar("_Measure", bound=Callable[..., object])
_REMEMBERED_CLIPS = 1000


def once_a_clip(measure: _Measure) -> _Measure:
    """For a pure function of audio and of plain values, whose result is small and never changed."""

    def key(audio: Audio, *values: Hashable, **named: Hashable) -> Hashable:
        return content_key(audio.tobytes()), values, tuple(named.items())

    return cast(_Measure, cachetools.cached(cachetools.LRUCache(_REMEMBERED_CLIPS), key, threading.Lock())(measure))
