"""A silence inside a turn, between two words."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.audio import FRAME_SAMPLES, Audio, silence, to_samples
from haize_voice.perturb.dsp import faded, frame_energies
from haize_voice.perturb.options import Option, count
from haize_voice.perturb.spec import EffectContext, TimingSpec

_SEARCH_SHARE = 0.15
"""How far from the expected place, as a share of a recording, to look for a gap."""


def is_made(pause: EffectContext) -> bool:
    return "times" not in pause.options or pause.attempt < count(pause.options["times"])


def speak_with_pauses(text: str, pauses: Sequence[EffectContext], speak: Callable[[str], Audio]) -> Audio:
    """Synthesise the parts separately: fluent speech has no gaps, and its quiet moments are mostly inside words."""
    words = [word for word in to_spoken(text).split() if any(map(str.isalnum, word))] if pauses else []
    if len(words) < 2:
        return speak(text)
    pause_ms: Counter[int] = Counter()
    for pause in pauses:
        pause_ms[_words_before(pause, len(words))] += round(pause.value)
    parts, start = [], 0
    for end in sorted(pause_ms):
        phrase = " ".join(words[start:end])
        # The comma keeps the voice from falling, as it would at the end of a turn.
        parts += [speak(phrase + "," if phrase[-1].isalnum() else phrase), silence(to_samples(pause_ms[end]))]
        start = end
    return np.concatenate([*parts, speak(" ".join(words[start:]))])


def pause_recording(audio: Audio, text: str, pauses: Sequence[EffectContext]) -> Audio:
    """Open the quietest moment near where each pause's word should end; near the middle if the words are unknown."""
    words, energies = len(text.split()), frame_energies(audio)
    if not pauses or words == 1 or len(energies) < 3:
        return audio
    pause_ms: Counter[int] = Counter()
    for pause in pauses:
        share = _words_before(pause, words) / words if words else 0.5
        first = max(1, int((share - _SEARCH_SHARE) * len(energies)))
        last = max(first, min(len(energies) - 2, int((share + _SEARCH_SHARE) * len(energies))))
        quietest = first + int(energies[first : last + 1].argmin())
        pause_ms[quietest * FRAME_SAMPLES + FRAME_SAMPLES // 2] += round(pause.value)
    parts, start = [], 0
    for end in sorted(pause_ms):
        parts += [faded(audio[start:end]), silence(to_samples(pause_ms[end]))]
        start = end
    return np.concatenate([*parts, faded(audio[start:])])


def _words_before(pause: EffectContext, words: int) -> int:
    if "after_word" in pause.options:
        return min(count(pause.options["after_word"]), words - 1)
    return int(pause.rng.integers(1, words))


SPEC = TimingSpec(
    name="pause",
    summary="a silence between two words of the turn",
    phrase="a pause of {:g} ms",
    neutral=0,
    limits=(0, 30_000),
    mild=200,
    harsh=2000,
    ordinary=1000,
    random=True,
    options={"after_word": Option(count), "times": Option(count)},
)
