"""Recognisers for the benchmark's agent: real Whisper on rendered audio, or a fast statistical imitation."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random
from typing import Protocol

from haize_voice.language.meaning import meaning_margin
from haize_voice.model.case import Case, PlannedTurn
from haize_voice.model.scenario import Scenario
from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.perturb.render import Renderer
from haize_voice.session.prerender import effects_of
from haize_voice.session.screening import Screening, score_transcript
from haize_voice.speech.recognition import Heard, load_listener
from haize_voice.speech.synthesis import Synthesiser

# Roughly how much each effect harms a recogniser at its harshest; 1 is where half of the words go.
_HARM = {
    "babble": 1.1, "street": 0.7, "static": 0.8, "crackle": 0.4, "hum": 0.15, "second_speaker": 0.7, "reverb": 0.7,
    "muffle": 0.7, "clipping": 0.3, "gain": 0.1, "speed": 0.7, "pitch_shift": 0.5, "frequency_shift": 0.6,
    "packet_loss": 0.8, "telephone_band": 0.1, "ulaw": 0.08, "alaw": 0.08, "clipped": 0.3, "stall": 0.3,
}  # fmt: skip
_CONFUSIONS = {"can't": "can", "cannot": "can", "fifteen": "fifty", "fifty": "fifteen", "no": "now", "won't": "want"}
_CONFUSABLE_HEAD_START = 0.2
_WORD_SPREAD = 0.17

cached_margin = lru_cache(maxsize=2**16)(meaning_margin)


class Asr(Protocol):
    def hear(self, scenario: Scenario, case: Case, turn: PlannedTurn, attempt: int = 0) -> Heard: ...


class WhisperAsr:
    def __init__(self, model: str) -> None:
        self._listener, self._renderer = load_listener(model), Renderer(Synthesiser())
        self._heard: dict[bytes, Heard] = {}

    def hear(self, scenario: Scenario, case: Case, turn: PlannedTurn, attempt: int = 0) -> Heard:
        voice = case.voice or scenario.caller.voice
        cue = self._renderer.cue(turn, effects_of(scenario, case), voice, case.seed, attempt)
        if (key := hashlib.sha256(cue.clip.audio.tobytes()).digest()) not in self._heard:
            self._heard[key] = self._listener.hear(cue.clip.audio, "once")
        return self._heard[key]


@dataclass(frozen=True)
class SimulatedAsr:
    """Words fail as the harm passes `tolerance`. Half of a word's luck is in the audio, and half is this listener's."""

    name: str
    tolerance: float

    def hear(self, scenario: Scenario, case: Case, turn: PlannedTurn, attempt: int = 0) -> Heard:
        effects = [effect for effect in case.effects if effect.turn in (None, turn.id) and effect.name in _HARM]
        if not effects:
            return Heard(turn.words, 0.9)
        strengths = {effect.name: abs(EFFECTS[effect.name].strength_of(effect.value)) for effect in effects}
        harm = sum((_HARM[name] * self._weakness(name) * strength**1.5) ** 1.5 for name, strength in strengths.items())
        harm = harm ** (1 / 1.5) * self._weakness(case.voice or "") ** 0.3 / self.tolerance
        audio = f"{case.seed} {turn.id} {attempt} {case.voice} {turn.words} {sorted(strengths)}"
        shared, own = Random(audio), Random(f"{self.name} {audio}")
        heard = []
        for word in turn.words.split():
            strain = harm * (1 + 2 * _WORD_SPREAD * (shared.gauss() + own.gauss()) / 2**0.5)
            confusion = _CONFUSIONS.get(re.sub(r"[^\w']", "", word.casefold()))
            if strain < 1:
                heard.append(confusion if confusion and strain > 1 - _CONFUSABLE_HEAD_START else word)
            elif confusion and strain < 1.2:
                heard.append(confusion)
        return Heard(" ".join(heard), min(0.9, max(0.05, 0.95 - 0.5 * harm + own.gauss(0, 0.03))))

    def mishearing_score(self, screening: Screening) -> float:
        """Lets it stand as a strategy's surrogate."""
        turn = screening.turn
        heard = self.hear(screening.scenario, screening.case, turn)
        return score_transcript(cached_margin(turn.words, heard.text, turn.keep), heard.confidence)

    def _weakness(self, cause: str) -> float:
        return _weakness(self.name, cause)


@cache
def _weakness(listener: str, cause: str) -> float:
    """No two recognisers mind the same things equally."""
    return Random(f"{listener} {cause}").uniform(0.6, 1.4)
