"""Reduces a failing call to the smallest cause that can be found within a budget, a batch of calls at a time."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from haize_voice.model.case import Case
from haize_voice.model.finding import NEEDED_VIOLATIONS
from haize_voice.model.rate import Rate
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallResult
from haize_voice.triage.confirm import FRESH_TRIALS
from haize_voice.triage.passes import Passes, TriedCases
from haize_voice.triage.redials import MOST_AT_ONCE, Redials
from haize_voice.triage.run_so_far import RunSoFar
from haize_voice.triage.simpler import complexity, includes, without_unheard_changes

STEADY = Rate(violations=1, trials=1)
SHRINKING_ROUNDS = 4
"""With the most calls at once. One more round measures the result."""
_CALLS_ONE_AT_A_TIME, _CALLS_IN_BATCHES, _CALLS_FOR_A_FLAKY_BUG = 30, 60, 140
_MISS_CHANCE = 0.1
_MOST_TRIES = 8
_SPARE_TRIES = 2


class Shrinker:
    def __init__(
        self, redials: Redials, failing: CallResult, rate: Rate, so_far: RunSoFar, passed: Sequence[Case] = ()
    ) -> None:
        """`rate` is how often the failing call's replays fail, and `passed` are cases that are known not to."""
        heard = without_unheard_changes(failing.call, redials.clean)
        self.best = failing._replace(call=failing.call.model_copy(update={"case": heard}))
        self.is_done = self.ran_out = False
        self.tries = _tries_to_see(rate)
        self._redials, self._so_far, self._tried = redials, so_far, TriedCases(list(passed))
        steady_calls = _CALLS_ONE_AT_A_TIME if redials.at_once == 1 else _CALLS_IN_BATCHES
        self._calls_left = steady_calls if self.tries == 1 else _CALLS_FOR_A_FLAKY_BUG
        self._unjudged_times: Counter[str] = Counter()
        self._unjudged: list[Case] = []

    @property
    def is_hurried(self) -> bool:
        """Whether it keeps to `SHRINKING_ROUNDS`. A cause that is not proven by then still gets its rounds."""
        return self._redials.at_once == MOST_AT_ONCE and self.tries == 1

    @property
    def undecided(self) -> int:
        """How many simpler cases could not be judged, and so may fail too."""
        return sum(includes(self.best.call.case, case, self._redials.clean) for case in self._unjudged)

    @property
    def is_complete(self) -> bool:
        return self.is_done and not self.undecided

    @property
    def weakened(self) -> set[str]:
        """The effects that are at their breaking point."""
        return self._passes().at_breaking_point() if self.is_complete else set()

    async def shrink(self, last_round: float = math.inf) -> None:
        """Until no pass has more to try, or the budget or that round is reached. `best` holds the result."""
        while not (self.is_done or self.ran_out) and self._redials.rounds < last_round:
            await self.try_batch(await self.next_batch(self._redials.at_once))

    async def next_batch(self, most: int) -> list[Case]:
        """A flaky bug's calls go to one case at a time."""
        rounds_left = SHRINKING_ROUNDS - self._redials.rounds if self.is_hurried else math.inf
        most = most if self.tries == 1 else 1
        batch = await run_in_thread(self._passes().candidates, most, rounds_left > 0, rounds_left == 1)
        self.is_done = not batch
        return batch

    def _passes(self) -> Passes:
        result = self._redials.violation(self.best.call)
        assert result is not None
        return Passes(self.best.call, result, self._redials.clean, self._tried, self._so_far)

    async def try_batch(self, batch: Sequence[Case]) -> None:
        """The simplest that breaks the rule fairly becomes the best, whichever call ends first."""
        outcomes = await asyncio.gather(*map(self._try, batch[: self._affordable(len(batch))]))
        failing = [outcome for outcome in outcomes if isinstance(outcome, CallResult)]
        for case, outcome in zip(batch, outcomes, strict=False):
            if outcome == "passed":
                self._tried.passed.append(case)
            elif outcome == "unjudged":
                self._note_unjudged(case)
        failing.sort(key=lambda redial: complexity(redial.call.case, self._redials.clean))
        for place, redial in enumerate(failing):
            if await self._redials.fair_violation(redial):
                self._tried.failed += [one.call.case for one in failing[place + 1 :]]
                self.best = redial
                return
            self._tried.unusable.append(redial.call.case)

    def _note_unjudged(self, case: Case) -> None:
        """A steady bug's case is tried again in a later batch, if it is still wanted then."""
        self._unjudged_times[case.digest()] += 1
        if self.tries > 1 or self._unjudged_times[case.digest()] > _SPARE_TRIES:
            self._tried.unusable.append(case)
            self._unjudged.append(case)

    def _affordable(self, calls: int) -> int:
        """Enough is kept back to measure the result."""
        wanted, calls = calls, min(calls, self._calls_left)
        while calls and not self._redials.placer.has_room_for(calls + NEEDED_VIOLATIONS + FRESH_TRIALS):
            calls -= 1
        self.ran_out |= bool(wanted) and not calls
        return calls

    async def _try(self, case: Case) -> CallResult | Literal["passed", "unjudged", "untried"]:
        """A flaky bug has to show twice, so that luck does not steer."""
        failing, judged, unjudged = list[CallResult](), 0, 0
        needed, spare = (1, 0) if self.tries == 1 else (2, _SPARE_TRIES)
        while len(failing) < needed:
            wanted = self.tries * (3 if failing else 1) - judged
            if wanted <= 0 or unjudged > spare:
                return "passed" if wanted <= 0 else "unjudged"
            calls = 1 if self.tries == 1 else self._affordable(min(wanted, self._redials.at_once))
            self._calls_left -= calls
            redials = await self._redials.dial_all([case] * calls, "shrink")
            if not redials:
                self.ran_out = True
                return "untried"
            failing += [redial for redial in redials if self._redials.violation(redial.call)]
            undecided = sum(self._redials.is_undecided(redial.call) for redial in redials)
            judged, unjudged = judged + len(redials) - undecided, unjudged + undecided
        return failing[-1]


def _tries_to_see(rate: Rate) -> int:
    """How many calls it takes to see a bug of this rate nine times in ten."""
    if rate.violations == rate.trials:
        return 1
    # Confirmation stops at a violation, which flatters the rate.
    cautious_rate = rate.violations / (rate.trials + 2)
    return min(_MOST_TRIES, math.ceil(math.log(_MISS_CHANCE) / math.log(1 - cautious_rate)))
