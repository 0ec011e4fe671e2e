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
    causes: Callable[[], Sequence[Case]] = tuple
    """Gives the shrunk cases of the confirmed findings so far. A case that repeats one can only find that bug again."""


class Strategy(Protocol):
    """Built from a SearchContext, and never called from two threads at once.

    Several proposals may be out before the first is observed. It also observes calls that it did not propose: each
    scenario's clean call, and the earlier calls of a resumed run.
    """

    def propose(self) -> Case | None:
        """Return the next case to dial, or None when there is nothing left to try."""

    def observe(self, observation: Observation) -> None: ...
