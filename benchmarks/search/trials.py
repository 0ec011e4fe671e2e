"""One strategy, one seed, one agent: the call at which each bug is first found."""

import time
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchmarks.search.testbed import Dialled, Testbed
from haize_voice.model.case import Case
from haize_voice.model.run import Regime
from haize_voice.model.take import Call
from haize_voice.model.verdict import RuleResult
from haize_voice.search.guided.strategy import GuidedSearch
from haize_voice.search.registry import find_strategy
from haize_voice.search.strategy import Observation, SearchContext, Strategy

CONCURRENCY = 4
_MOST_UNFAIR_HITS = 12
"""For one bug that nobody planted. The reference is costly, and such hits come without end on a harsh line."""


@dataclass
class Trial:
    planted: dict[str, int] = field(default_factory=dict)
    """The call that found each, counting the clean calls."""
    unplanted: dict[str, int] = field(default_factory=dict)
    """Likewise, by the rule and slot that broke with no planted bug at work."""
    calls: int = 0
    derailed: int = 0
    strategy_cpu_s: float = 0.0
    cpu_s: float = 0.0


def build_strategy(name: str, context: SearchContext, testbed: Testbed) -> Strategy:
    """`guided-follow` is `guided` without that part. With no real speech there is nothing to mishear."""
    name, *without = name.split("-")
    if name == "guided":
        return GuidedSearch(context, without=[*without, *["mishear"] * (not testbed.has_real_speech)])
    return find_strategy(name)(context)


class Search:
    """As in a run, the clean calls come first, and a strategy hears of a call only after three more have begun."""

    def __init__(
        self, testbed: Testbed, strategy: str, seed: int, earlier_calls: tuple[Call, ...] = (), regime: Regime = "fuzz"
    ) -> None:
        self.trial, self._testbed = Trial(), testbed
        self._solved: set[tuple[str, str]] = set()
        self._unfair_hits: Counter[str] = Counter()
        scenarios = [(scenario, testbed.policies[name]) for name, scenario in testbed.scenarios.items()]
        context = SearchContext(
            scenarios,
            seed,
            regime,
            settings=testbed.settings,
            spoken=testbed.is_spoken,
            solved=lambda: frozenset(self._solved),
            earlier_calls=earlier_calls,
        )
        self._strategy = build_strategy(strategy, context, testbed)

    def calls(self) -> Iterator[Dialled]:
        clean, in_flight = deque(map(Case.clean, self._testbed.scenarios.values())), deque[Observation]()
        while True:
            started_s = time.process_time()
            if len(in_flight) == CONCURRENCY:
                self._strategy.observe(in_flight.popleft())
            case = clean.popleft() if clean else self._strategy.propose()
            self.trial.strategy_cpu_s += time.process_time() - started_s
            if case is None:
                return
            dialled = self._testbed.dial(case)
            self.trial.calls += 1
            self.trial.derailed += dialled.result.call.derailed
            violations = dialled.result.call.verdict.violations
            unfair = frozenset(one.rule for one in violations if not one.unproven and not self._take_in(dialled, one))
            in_flight.append(Observation(dialled.result.call, unfair))
            self.trial.cpu_s += time.process_time() - started_s
            yield dialled

    def _take_in(self, dialled: Dialled, violation: RuleResult) -> bool:
        """Return whether it was fair, where that matters. The agents are deterministic, so every hit comes back."""
        case, trial, name = dialled.result.call.case, self.trial, f"{violation.rule} {violation.slot}".strip()
        if dialled.slips and dialled.slips <= trial.planted.keys():
            return True
        if not dialled.slips and (name in trial.unplanted or self._unfair_hits[name] >= _MOST_UNFAIR_HITS):
            return True
        if not self._testbed.is_fair(dialled, violation):
            self._unfair_hits[name] += not dialled.slips
            return False
        self._solved.add((case.scenario, violation.rule))
        for bug in dialled.slips - trial.planted.keys():
            # It counts only if the violation goes away with it, or stays with it alone.
            if not self._breaks(case, violation, set(self._testbed.agent.BUGS) - {bug}) or (
                self._breaks(case, violation, {bug}) and not self._breaks(case, violation, set())
            ):
                trial.planted[bug] = trial.calls
        if not dialled.slips:
            trial.unplanted[name] = trial.calls
        return True

    def _breaks(self, case: Case, violation: RuleResult, bugs: set[str]) -> bool:
        return self._testbed.dial(case, bugs).result.call.outcome(violation.rule, violation.slot) == "violated"


def run_trial(testbed: Testbed, strategy: str, seed: int, budget: int) -> Trial:
    search = Search(testbed, strategy, seed)
    for _ in zip(range(budget), search.calls(), strict=False):
        pass
    return search.trial
