"""The interface between a campaign and a search strategy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from haize_voice.llm.meter import Meter
from haize_voice.model.case import Case
from haize_voice.model.policy import Policy
from haize_voice.model.run import Regime
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call
from haize_voice.session.screening import Screen, WhisperSurrogate, at_once

_NO_SCREEN = at_once(lambda _: 0.0)


@dataclass(frozen=True)
class Observation:
    """One finished search call. Its verdict holds the outcomes, the judge's margins and each turn's labels."""

    call: Call
    unfair_rules: frozenset[str] = frozenset()
    """Rules that broke only because even the reference listener could not understand the caller."""


@dataclass(frozen=True)
class SearchContext:
    scenarios: Sequence[tuple[Scenario, Policy]]
    seed: int = 0
    regime: Regime = "fuzz"
    settings: Settings = field(default_factory=Settings)
    spoken: bool = True
    """False for text agents, where only words can vary."""
    earlier: Sequence[Case] = ()
    """Cases that were findings, or novel, in earlier runs."""
    solved: Callable[[], frozenset[tuple[str, str]]] = frozenset
    """Gives a snapshot of the (scenario, rule) pairs that need no more hits. Triage settles some between calls."""
    meter: Meter | None = None
    """The run's LLM spending, so that a strategy's requests count towards the same cap."""
    screen: Screen = field(default=_NO_SCREEN, kw_only=True)
    """Scores a turn's audio with the surrogate, a weak recogniser. By default it does so in the calling thread."""
    screens_ahead: Callable[[], bool] = field(default=bool, kw_only=True)
    """Whether `screen` now works in the background. To wait for a score would then hold up every call."""
    causes: Callable[[], Sequence[Case]] = tuple
    """Gives the shrunk cases of the confirmed findings so far. A case that repeats one can only find that bug again."""
    earlier_calls: Sequence[Call] = ()
    """The search calls of those earlier runs, in order."""

    def __post_init__(self) -> None:
        if self.screen is _NO_SCREEN:
            object.__setattr__(self, "screen", at_once(WhisperSurrogate(self.settings).mishearing_score))


class Strategy(Protocol):
    """Built from a SearchContext, and never called from two threads at once.

    Several proposals may be out before the first is observed. It also observes calls that it did not propose: each
    scenario's clean call, and the earlier calls of a resumed run.
    """

    def propose(self) -> Case | None:
        """Return the next case to dial, or None when there is nothing left to try."""

    def observe(self, observation: Observation) -> None: ...
