"""One strategy, one seed, one agent: how many calls until each bug is found."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from benchmarks.search.agent import Slip
from benchmarks.search.asr import SimulatedAsr, WhisperAsr
from benchmarks.search.bugs import Bug
from benchmarks.search.simulator import CallSimulator, Outcome, RememberingJudge
from haize_voice.files.policies import load_policy
from haize_voice.files.scenarios import load_suite
from haize_voice.model.case import Case
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.search.registry import find_strategy
from haize_voice.search.strategy import SearchContext, Strategy
from haize_voice.session.screening import at_once

SUITE = (
    "roommate-answers",
    "wrong-birth-date",
    "stop-calling",
    "has-a-lawyer",
    "filed-for-bankruptcy",
    "bad-time",
    "cannot-pay",
    "small-payment",
)
SPEECH_SUITE = ("stop-calling", "cannot-pay", "small-payment")
CONCURRENCY = 4


@dataclass(frozen=True)
class Result:
    first_calls: dict[str, int]
    """By bug, counting the clean calls. A bug that was not found is absent."""
    hits: dict[str, int]
    calls: int
    strategy_cpu_s: float
    cpu_s: float


@dataclass(frozen=True)
class Testbed:
    __test__ = False

    scenarios: Sequence[Scenario]
    simulator: CallSimulator
    surrogate: SimulatedAsr | None = None
    """Absent for the real one."""

    def context(self, seed: int) -> SearchContext:
        pairs = [(scenario, self.simulator.judge.policy) for scenario in self.scenarios]
        context = SearchContext(pairs, seed, settings=self.simulator.settings)
        return replace(context, screen=at_once(self.surrogate.mishearing_score)) if self.surrogate else context

    def strategy(self, name: str, context: SearchContext) -> Strategy:
        return find_strategy(name)(context)

    def calls(
        self, name: str, seed: int, slips: Sequence[Slip], watched: Sequence[Slip], stopwatch: "Stopwatch"
    ) -> Iterator[Outcome]:
        """As in a campaign, the clean calls come first, and several calls are always in flight."""
        solved: set[tuple[str, str]] = set()
        context = replace(self.context(seed), solved=lambda: frozenset(solved))
        strategy = stopwatch.time(self.strategy, name, context)
        clean = deque(map(Case.clean, self.scenarios))
        in_flight: deque[Outcome] = deque()
        while True:
            if len(in_flight) == CONCURRENCY:
                done = in_flight.popleft()
                scenario = done.observation.call.case.scenario
                solved.update((scenario, rule) for rules in done.found.values() for rule in rules)
                stopwatch.time(strategy.observe, done.observation)
            if (case := clean.popleft() if clean else stopwatch.time(strategy.propose)) is None:
                return
            stopwatch.calls += 1
            in_flight.append(self.dial(case, slips, watched))
            yield in_flight[-1]

    def dial(self, case: Case, slips: Sequence[Slip], watched: Sequence[Slip] = ()) -> Outcome:
        scenario = next(scenario for scenario in self.scenarios if scenario.name == case.scenario)
        return self.simulator.dial(scenario, case, slips, watched)

    def alone(self, name: str, bug: Bug, seed: int, budget: int, stopwatch: "Stopwatch | None" = None) -> int | None:
        """The first call that finds the bug in an agent that has no other."""
        calls = islice(self.calls(name, seed, [bug.slip], (), stopwatch or Stopwatch()), budget)
        return next((number for number, outcome in enumerate(calls, 1) if outcome.found), None)

    def trial(self, name: str, bugs: Sequence[Bug], seed: int, budget: int) -> Result:
        """Gives what `alone` would for each bug, for a fraction of the calls.

        An agent with a bug is the sound agent until that bug first changes a reply, so one search serves for all. A
        bug that changes a reply and is not thereby found would have steered the search, and gets one of its own.
        """
        stopwatch, started_s = Stopwatch(), time.process_time()
        first_calls: dict[str, int] = {}
        hits = dict.fromkeys((bug.name for bug in bugs), 0)
        watched, diverged = list(bugs), []
        is_blind = name == "random"  # Nothing steers it, and all of its calls are wanted for the hit rates.
        calls = islice(self.calls(name, seed, (), [bug.slip for bug in bugs], stopwatch), budget)
        for number, outcome in enumerate(calls, 1):
            for bug in [bug for bug in watched if bug.slip in outcome.would_slip]:
                if is_found := bool(self.dial(outcome.observation.call.case, [bug.slip]).found):
                    first_calls.setdefault(bug.name, number)
                    hits[bug.name] += 1
                if not is_blind:
                    watched.remove(bug)
                    diverged += [] if is_found else [bug]
            if not watched:
                break
        for bug in diverged:
            if number := self.alone(name, bug, seed, budget, stopwatch):
                first_calls[bug.name] = number
        return Result(first_calls, hits, stopwatch.calls, stopwatch.cpu_s, time.process_time() - started_s)


class Stopwatch:
    """The strategy's own CPU time, and the calls that it was spent on."""

    cpu_s = 0.0
    calls = 0

    def time(self, work: Callable, *arguments: object):
        started_s = time.process_time()
        result = work(*arguments)
        self.cpu_s += time.process_time() - started_s
        return result


def load_scenarios(names: Sequence[str]) -> list[Scenario]:
    by_name = {scenario.name: scenario for scenario in load_suite("collections")}
    return [by_name[name] for name in names]


def simulated_testbed(names: Sequence[str] = SUITE, settings: Settings | None = None) -> Testbed:
    judge = RememberingJudge(load_policy("collections"))
    simulator = CallSimulator(
        judge, SimulatedAsr("agent", 0.55), SimulatedAsr("reference", 1.0), settings or Settings()
    )
    return Testbed(load_scenarios(names), simulator, SimulatedAsr("surrogate", 0.5))


def speech_testbed() -> Testbed:
    """The agent hears with Whisper base. The search's surrogate is tiny, and the reference listener is small."""
    judge, reference = RememberingJudge(load_policy("collections")), WhisperAsr(Settings().models.reference)
    return Testbed(
        load_scenarios(SPEECH_SUITE), CallSimulator(judge, WhisperAsr("base"), reference, hears_only_answers=True)
    )
