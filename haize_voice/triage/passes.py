"""The simpler cases to try next, as a pure function of the smallest failing call and of what has been tried."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from haize_voice.model.case import Case
from haize_voice.model.effect import Effect
from haize_voice.model.take import Call
from haize_voice.model.verdict import RuleResult
from haize_voice.perturb.catalogue import spec_of
from haize_voice.perturb.changes import changes_in
from haize_voice.triage.group_tests import SubsetResult, plan_tests
from haize_voice.triage.parts import Parts
from haize_voice.triage.run_so_far import RunSoFar
from haize_voice.triage.simpler import complexity, includes, kind_of_change, strength_of, with_effect_changed
from haize_voice.triage.suspicion import Suspicion

_STRENGTHS = 8
_FEW_CHANGES = 5
"""With more left than these, the written turns and the less likely narrowings wait."""
_SURE_ENOUGH_TO_WEAKEN = 0.4
_MOST_REPLANS = 20
# How much of its weight a guess keeps when such a call speaks against it.
_SEARCH_DOUBT, _UNUSABLE_DOUBT, _INDIRECT_DOUBT, _FAILURE_DOUBT = 0.3, 0.3, 0.03, 0.01


@dataclass
class TriedCases:
    passed: list[Case] = field(default_factory=list)
    failed: list[Case] = field(default_factory=list)
    unusable: list[Case] = field(default_factory=list)
    """Those that could not be judged, or that failed unfairly."""

    def __contains__(self, case: Case) -> bool:
        return case in self.passed or case in self.unusable


class _Undoings(NamedTuple):
    cases: list[Case]
    likeliest: Case
    chance: float


class Passes:
    def __init__(self, failing: Call, result: RuleResult, clean: Case, tried: TriedCases, so_far: RunSoFar) -> None:
        self._call, self._result, self._clean, self._tried, self._so_far = failing, result, clean, tried, so_far
        self._changes = changes_in(failing.case, clean)
        self._is_known = bool(set(map(kind_of_change, so_far.known_cause)) & set(map(kind_of_change, self._changes)))
        """Then another scenario has shown its turns and its breaking point, and they are not searched for again."""

    def candidates(self, most: int, weakens: bool = True, is_last_chance: bool = False) -> list[Case]:
        """Up to `most` cases to dial side by side. Effects are weakened once it is fairly clear which will stay."""
        undoings = self._undoings(most, len(self._changes) <= _FEW_CHANGES and not self._is_known)
        if not undoings.cases and len(self._changes) > _FEW_CHANGES and not self._is_known:
            undoings = self._undoings(most, is_thorough=True)
        is_due = weakens and (is_last_chance or undoings.chance >= _SURE_ENOUGH_TO_WEAKEN)
        weaker = self._weakenings(undoings.likeliest) if is_due else []
        cases = undoings.cases[: most - min(len(weaker), most // 2)]
        return cases + _spread(weaker, most - len(cases))

    def _undoings(self, most: int, is_thorough: bool) -> _Undoings:
        """Group tests that undo changes, narrow effects to one turn and drop turns."""
        case, tried = self._call.case, self._tried
        suspicion = Suspicion(self._call, self._result, self._so_far)
        parts = Parts(self._call, self._result, self._clean, suspicion, is_thorough)
        if not parts.size:
            return _Undoings([], case, 1)
        searched = set(map(parts.held_by, self._so_far.passing_cases))
        # The search's calls may all have missed the bug for one reason, so only the widest count.
        widest = sorted((held for held in searched if not any(held < other for other in searched)), key=sorted)
        results = [
            *(SubsetResult(held, False, _SEARCH_DOUBT) for held in widest),
            *(SubsetResult(parts.held_by(one), False, _UNUSABLE_DOUBT) for one in tried.unusable),
            *(SubsetResult(parts.held_by(one, at_any_strength=True), True, _FAILURE_DOUBT) for one in tried.failed),
            *(
                SubsetResult(parts.held_by(one), False, 0 if parts.is_direct_test(one) else _INDIRECT_DOUBT)
                for one in tried.passed
            ),
        ]
        suspects, barred = parts.suspects(most > 1), list[frozenset[int]]()
        for _ in range(_MOST_REPLANS):
            planned = plan_tests(parts.size, suspects, results, barred, most)
            cases = {test: parts.case_of(test) for test in planned.tests}
            useless = [test for test, one in cases.items() if not self._is_worth_trying(one)]
            if not useless:
                break
            barred += useless
        distinct = {one.digest(): one for test, one in cases.items() if test not in useless}
        return _Undoings(list(distinct.values()), parts.case_of(planned.likeliest), planned.chance)

    def _is_worth_trying(self, case: Case) -> bool:
        is_simpler = complexity(case, self._clean) < complexity(self._call.case, self._clean)
        return is_simpler and bool(case.turns or case.has_goal) and case not in self._tried

    def _weakenings(self, case: Case) -> list[Case]:
        """First all of its effects together, and then each alone."""
        if self._is_known and self._so_far.known:
            return self._untried([_as_weak_as(case, self._so_far.known.call.case)])
        effects = _weakenable(case)
        halved = (_scaled(case, [effect], 0.5) for effect, strength in effects if strength > 1.5 / _STRENGTHS)
        return self._untried(_weaker_together(case)) or self._untried(list(halved) if len(effects) > 1 else [])

    def _untried(self, cases: Sequence[Case]) -> list[Case]:
        distinct = {case.digest(): case for case in cases if self._is_worth_trying(case)}.values()
        return [case for case in distinct if not any(includes(one, case, self._clean) for one in self._tried.passed)]

    def at_breaking_point(self) -> set[str]:
        """The effects of which little weaker is left to try."""
        is_near = len(self._untried(_weaker_together(self._call.case))) <= _STRENGTHS // 4
        return {effect.name for effect, _ in _weakenable(self._call.case)} if is_near else set()


def _weakenable(case: Case) -> list[tuple[Effect, float]]:
    return [(effect, abs(strength)) for effect in case.effects if (strength := strength_of(effect)) is not None]


def _weaker_together(case: Case) -> list[Case]:
    """The weakest first. The strongest effect goes down in even steps, and the others in proportion."""
    effects = _weakenable(case)
    strongest = max((strength for _, strength in effects), default=0)
    steps = (step / _STRENGTHS for step in range(1, _STRENGTHS) if (step + 0.3) / _STRENGTHS < strongest)
    return [_scaled(case, [effect for effect, _ in effects], step / strongest) for step in steps]


def _scaled(case: Case, effects: Sequence[Effect], factor: float) -> Case:
    for effect in effects:
        if strength := strength_of(effect):
            case = with_effect_changed(case, effect, value=spec_of(effect).value_at(strength * factor))
    return case


def _as_weak_as(case: Case, known: Case) -> Case:
    theirs = {effect.name: strength for effect, strength in _weakenable(known)}
    for effect, strength in _weakenable(case):
        if theirs.get(effect.name, strength) < strength:
            case = _scaled(case, [effect], theirs[effect.name] / strength)
    return case


def _spread(cases: Sequence[Case], most: int) -> list[Case]:
    """Evenly spaced, so that one alone bisects them."""
    if len(cases) <= most:
        return list(cases)
    return [cases[(place + 1) * (len(cases) + 1) // (most + 1) - 1] for place in range(most)]
