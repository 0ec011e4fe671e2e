"""The calls in which the agent did something new, kept so that later calls can go on from there."""

from dataclasses import dataclass

from haize_voice.model.case import is_added
from haize_voice.perturb.changes import Insert
from haize_voice.search.guided.outline import Outline
from haize_voice.search.guided.plan import CallPlan
from haize_voice.search.trace import TraceStep

_MOST_ENTRIES = 100
_MOST_FOLLOW_UPS = 3


@dataclass(eq=False)
class _Entry:
    plan: CallPlan
    outline: Outline
    step: TraceStep
    interest: float
    follow_ups: int = 0

    @property
    def priority(self) -> float:
        return self.interest / (1 + self.follow_ups)


class Corpus:
    def __init__(self) -> None:
        self._entries: list[_Entry] = []

    def add(self, plan: CallPlan, outline: Outline, step: TraceStep, interest: float) -> None:
        """`outline` is of the call as it went, and `step` is where it was new."""
        entries = [*self._entries, _Entry(plan, outline, step, interest)]
        self._entries = sorted(entries, key=lambda entry: -entry.priority)[:_MOST_ENTRIES]

    def next(self, scenario_weights: dict[str, float]) -> CallPlan | None:
        """What led to the new state, with the same seed so that it sounds the same. The rest is left to be filled."""
        if not self._entries:
            return None
        entry = max(self._entries, key=lambda entry: scenario_weights[entry.outline.space.name] * entry.priority)
        entry.follow_ups += 1
        if entry.follow_ups == _MOST_FOLLOW_UPS:
            self._entries.remove(entry)
        old, step = entry.plan, entry.step
        plan = CallPlan(entry.outline, old.seed, list(old.line))
        reached = old.outline.place_at(step.at)
        for place, choices in old.chosen.items():
            if place is not reached or (same := entry.outline.place_at(place.id)) is None:
                continue
            if is_added(step.turn):  # The scenario's own turn is still to come.
                plan.chosen[same] = [one for one in choices if any(isinstance(each, Insert) for each in one.changes)]
            else:
                plan.chosen[same] = list(choices)
                plan.fixed.add(same)
        return plan
