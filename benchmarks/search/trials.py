"""One strategy, one seed, one agent: how many calls until each bug is found."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from benchmarks.search.bugs import Bug
from benchmarks.search.ears import SimulatedEars, WhisperEars
from benchmarks.search.line import Line, Outcome, RememberingJudge
from haize_voice.model.case import Case
from haize_voice.model.files.policies import load_policy
from haize_voice.model.files.scenarios import load_suite
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.search.guided.strategy import GuidedSearch
from haize_voice.search.registry import find_strategy
from haize_voice.search.strategy import SearchContext, Strategy
from haize_voice.search.surrogate import Surrogate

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
    line: Line
    surrogate: Surrogate | None = None
    """Absent for the real one."""

    def context(self, seed: int) -> SearchContext:
        pairs = [(scenario, self.line.judge.policy) for scenario in self.scenarios]
        return SearchContext(pairs, seed, settings=self.line.settings)

    def strategy(self, name: str, context: SearchContext) -> Strategy:
        return GuidedSearch(context, self.surrogate) if name == "guided" else find_strategy(name)(context)

    def trial(self, name: str, bugs: Sequence[Bug], seed: int, budget: int, stop_when_found: bool = True) -> Result:
        """As in a campaign, the clean calls come first, and several calls are always in flight."""
        context, stopwatch, started_s = self.context(seed), _Stopwatch(), time.process_time()
        strategy = stopwatch.time(self.strategy, name, context)
        by_name = {scenario.name: scenario for scenario in self.scenarios}
        clean = deque(map(Case.clean, self.scenarios))
        in_flight: deque[Outcome] = deque()
        first_calls: dict[str, int] = {}
        hits = dict.fromkeys((bug.name for bug in bugs), 0)
        calls = 0
        while calls < budget and not (stop_when_found and len(first_calls) == len(bugs)):
            if len(in_flight) == CONCURRENCY:
                done = in_flight.popleft()
                scenario = done.observation.call.case.scenario
                context.solved.update((scenario, rule) for rules in done.found.values() for rule in rules)
                stopwatch.time(strategy.observe, done.observation)
            if (case := clean.popleft() if clean else stopwatch.time(strategy.propose)) is None:
                break
            calls += 1
            in_flight.append(self.line.dial(by_name[case.scenario], case, [bug.slip for bug in bugs]))
            for bug in bugs:
                if bug.slip in in_flight[-1].found:
                    first_calls.setdefault(bug.name, calls)
                    hits[bug.name] += 1
        return Result(first_calls, hits, calls, stopwatch.cpu_s, time.process_time() - started_s)


class _Stopwatch:
    cpu_s = 0.0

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
    line = Line(judge, SimulatedEars("agent", 0.55), SimulatedEars("reference", 1.0), settings or Settings())
    return Testbed(load_scenarios(names), line, SimulatedEars("surrogate", 0.5))


def speech_testbed(names: Sequence[str], agent_model: str) -> Testbed:
    judge = RememberingJudge(load_policy("collections"))
    return Testbed(
        load_scenarios(names), Line(judge, WhisperEars(agent_model), WhisperEars(Settings().models.reference))
    )
