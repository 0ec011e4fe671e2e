"""Reduces a failing call to the smallest cause that can be found within a budget."""

import math

from haize_voice.model.case import Case
from haize_voice.model.effect import Effect
from haize_voice.model.rate import Rate
from haize_voice.model.task import INCOMPLETE, TASK
from haize_voice.model.verdict import RuleResult
from haize_voice.perturb.catalogue import spec_of
from haize_voice.perturb.changes import (
    Change,
    ChangeMind,
    ChangeVoice,
    Decline,
    Insert,
    Move,
    Perturb,
    Pick,
    Prefer,
    Reword,
    Swap,
    Volunteer,
    changes_in,
    without_changes,
)
from haize_voice.session.call_request import CallResult
from haize_voice.triage import simpler
from haize_voice.triage.confirm import FIRST_REPLAYS, FRESH_TRIALS
from haize_voice.triage.redials import BudgetSpentError, Redials

_CALLS_FOR_A_STEADY_BUG = 30
_CALLS_FOR_A_FLAKY_BUG = 140
_BISECTIONS = 3
_MISS_CHANCE = 0.1
_MOST_TRIES = 8
_SPARE_TRIES = 2


class Shrinker:
    def __init__(self, redials: Redials, failing: CallResult, rate: Rate) -> None:
        self.best = failing
        self.weakened: set[str] = set()
        """Effects whose breaking point was searched for."""
        self.undecided = 0
        """How many simpler cases could not be judged, and so may fail too."""
        self._redials = redials
        self._tries = _tries_to_see(rate)
        most_calls = _CALLS_FOR_A_STEADY_BUG if self._tries == 1 else _CALLS_FOR_A_FLAKY_BUG
        self._last_call = redials.dialled_count + most_calls
        self._refuted: set[str] = set()

    @property
    def _case(self) -> Case:
        return self.best.call.case

    @property
    def _result(self) -> RuleResult:
        result = self._redials.violation(self.best.call)
        assert result is not None
        return result

    async def shrink(self) -> bool:
        """Return whether every step was tried; `best` holds the result either way."""
        call, recording = self.best
        heard = simpler.without_unheard_changes(call, self._redials.clean)
        self.best = CallResult(call.model_copy(update={"case": heard}), recording)
        try:
            await self._try(simpler.cut_after_failure(self.best.call, self._result))
            # Effects come twice: one may have been needed only by a wording or a voice that has gone since.
            conducts = (Move, Volunteer, Decline, ChangeMind, Prefer, Pick)
            for kind in (Perturb, ChangeVoice, Insert, Swap, *conducts, Reword, Perturb):
                await self._undo_all_or_each(kind)
            await self._narrow_effects()
            await self._drop_written_turns()
            for effect in self._case.effects:
                await self._weaken(effect)
        except BudgetSpentError:
            return False
        return not self.undecided

    async def _undo_all_or_each(self, kind: type[Change]) -> None:
        clean = self._redials.clean
        changes = [change for change in changes_in(self._case, clean) if isinstance(change, kind)]
        if not await self._try(without_changes(self._case, clean, changes)):
            for change in changes:
                await self._try(without_changes(self._case, clean, [change]))

    async def _narrow_effects(self) -> None:
        for effect in self._case.effects:
            for candidate in simpler.narrowed(self.best.call, self._result, effect):
                if await self._try(candidate):
                    break

    async def _drop_written_turns(self) -> None:
        """Drop turns that the violation does not depend on, unless a reaction would only say them again."""
        case, standard = self._case, self.best.call.task_standard
        if self._result.rule == TASK.id and standard and (standard.expect or self._result.slot == INCOMPLETE):
            return  # What is expected is expected of the whole script.
        answered_anyway = {act for reaction in case.reactions if reaction.turn for act in reaction.turn.act}
        deliveries = self.best.call.take.deliveries
        needed = {sent.turn.id for sent in deliveries if sent.turn and sent.turn_index in self._result.depends_on}
        for turn in case.turns if case.has_goal else case.turns[:-1]:
            if turn.id not in needed and not answered_anyway & set(turn.act):
                await self._try(self._case.without_turns({turn.id}))

    async def _weaken(self, effect: Effect) -> None:
        spec = spec_of(effect)
        if effect.value is None or not spec.monotonic:
            return
        passing, failing, undecided_before = 0.0, spec.strength_of(effect.value), self.undecided
        for _ in range(_BISECTIONS):
            middle = (passing + failing) / 2
            value = spec.value_at(middle)
            if value != effect.value and await self._try(simpler.with_effect_changed(self._case, effect, value=value)):
                failing, effect = middle, effect.model_copy(update={"value": value})
            else:
                passing = middle
        if self.undecided == undecided_before:
            self.weakened.add(effect.name)

    async def _try(self, case: Case) -> bool:
        """Adopt the case if it breaks the same rule fairly; twice, for a flaky bug, so that luck does not steer."""
        if case == self._case:
            return True
        if not (case.turns or case.has_goal) or case.digest() in self._refuted:
            return False
        failing = await self._look_for_failure(case, self._tries)
        if failing and self._tries > 1:
            failing = await self._look_for_failure(case, 2 * self._tries)
        if failing is None:
            self._refuted.add(case.digest())
            return False
        self.best = failing
        return True

    async def _look_for_failure(self, case: Case, tries: int) -> CallResult | None:
        judged = 0
        for _ in range(tries + _SPARE_TRIES):
            # Keep enough back to measure the result.
            has_room = self._redials.placer.has_room_for(1 + FIRST_REPLAYS + FRESH_TRIALS)
            if self._redials.dialled_count >= self._last_call or not has_room:
                raise BudgetSpentError
            redial = await self._redials.dial(case, "shrink")
            if self._redials.violation(redial.call):
                return redial if await self._redials.fair_violation(redial) else None
            judged += not self._redials.is_undecided(redial.call)
            if judged == tries:
                return None
        self.undecided += 1
        return None


def _tries_to_see(rate: Rate) -> int:
    """How many calls it takes to see a bug of this rate nine times in ten."""
    if rate.violations == rate.trials:
        return 1
    # Confirmation stops at a violation, which flatters the rate.
    cautious_rate = rate.violations / (rate.trials + 2)
    return min(_MOST_TRIES, math.ceil(math.log(_MISS_CHANCE) / math.log(1 - cautious_rate)))
