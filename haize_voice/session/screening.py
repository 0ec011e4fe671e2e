"""A weak local recogniser that stands in for the agent's ASR, so that audio can be screened before dialling."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property, lru_cache

from haize_voice.language.sound_alikes import CONFUSIONS
from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.case import Case, PlannedTurn
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.perturb.render import Renderer
from haize_voice.runtime.threads import yield_to_live_calls
from haize_voice.session.prerender import spoken_cue
from haize_voice.speech.recognition import Listener, load_listener
from haize_voice.speech.synthesis import Synthesiser

FLIPPED = 0.6
"""From this score up, the surrogate lost the meaning and still got most of the words."""

_NEAR_NATS = 2.0


@dataclass(frozen=True)
class Screening:
    """Asks how near a turn's audio is to a mishearing that a better listener would not share, from 0 to 1."""

    scenario: Scenario
    case: Case
    turn: PlannedTurn


Screen = Callable[[Screening], Future[float]]


def at_once(score: Callable[[Screening], float]) -> Screen:
    """Scores in the calling thread, so that its futures are done when they are returned."""

    def screen(screening: Screening) -> Future[float]:
        scored = Future[float]()
        scored.set_result(score(screening))
        return scored

    return screen


class WhisperSurrogate:
    def __init__(self, settings: Settings, renderer: Renderer | None = None) -> None:
        self._models = settings.models
        self._renderer = renderer or Renderer(Synthesiser(settings))

    @cached_property
    def _listener(self) -> Listener:
        return load_listener(self._models.surrogate, self._models.backend, self._models.device)

    def mishearing_score(self, screening: Screening) -> float:
        yield_to_live_calls()
        scenario, case, turn = screening.scenario, screening.case, screening.turn
        audio = spoken_cue(self._renderer, scenario, case, turn).clip.audio
        nearness = 0.0
        if rivals := rivals_of(turn.words):
            margin_nats = self._listener.preference(audio, to_spoken(turn.words), rivals)
            nearness = FLIPPED * _NEAR_NATS / (_NEAR_NATS + max(margin_nats, 0.0)) - 0.01
            if margin_nats > _NEAR_NATS:
                return nearness  # Far from a flip, so not worth a transcription.
        heard = self._listener.hear(audio, "once")
        margin = turn.margin_in(heard.text, scenario)
        score = score_transcript(margin, heard.confidence)
        return max(nearness, score) if margin > 0 else score


def score_transcript(margin: float, confidence: float) -> float:
    """`meaning_margin` is -0.5 where only the key word is lost, and -1 where everything is."""
    if margin > 0:
        return FLIPPED * (1 - margin * confidence) * 0.8
    return min(1.0, 2 * (margin + 1)) if margin <= -0.5 else FLIPPED / 2


@lru_cache(maxsize=4096)
def rivals_of(text: str) -> tuple[str, ...]:
    """Sentences that sound nearly the same and mean something else: a lost negation, fifty for fifteen."""
    spoken = to_spoken(text).replace("’", "'")
    rivals = (re.sub(pattern, rival, spoken, count=1, flags=re.IGNORECASE) for pattern, rival in CONFUSIONS)
    return tuple(rival for rival in dict.fromkeys(rivals) if rival != spoken)
