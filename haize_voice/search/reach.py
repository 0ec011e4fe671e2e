"""Learns how many added turns an agent has room for before it ends the call, and the rule is never reached."""

from collections import Counter

from haize_voice.model.case import Case
from haize_voice.model.take import Call
from haize_voice.perturb.changes import END, places_of

_LEAST_CUT_OFF_CALLS = 2
_TRY_AGAIN_EVERY = 12


class Reach:
    def __init__(self) -> None:
        self._cut_off: Counter[tuple[str, int]] = Counter()
        self._reached: Counter[tuple[str, int]] = Counter()

    def observe(self, call: Call) -> None:
        key, gap = (call.case.scenario, len(_early_turns(call.case))), call.verdict.gap
        if gap is None:
            self._reached[key] += 1
        elif gap.kind == "undelivered" and not call.verdict.violations:
            self._cut_off[key] += 1

    def within_reach(self, case: Case) -> Case:
        """Without the added turns that the agent has shown that it leaves no room for, bar a rare second try."""
        early = _early_turns(case)
        room = next((count - 1 for count in range(1, len(early) + 1) if self._is_too_many(case.scenario, count)), None)
        if room is None or int(case.digest(), 16) % _TRY_AGAIN_EVERY == 0:
            return case
        return case.without_turns(set(early[room:]))

    def _is_too_many(self, scenario: str, added_count: int) -> bool:
        cut_off, reached = (
            sum(calls for (name, count), calls in counter.items() if name == scenario and count >= added_count)
            for counter in (self._cut_off, self._reached)
        )
        return cut_off >= _LEAST_CUT_OFF_CALLS and cut_off > 2 * reached


def _early_turns(case: Case) -> list[str]:
    """The added turns that come before one of the scenario's own."""
    places = places_of(case)
    return [turn.id for turn in case.turns if turn.is_added and places[turn.id] != END]
