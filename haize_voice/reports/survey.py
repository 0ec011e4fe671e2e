"""One pass over a run's calls, keeping only the counts that the reports show."""

from collections import defaultdict
from dataclasses import dataclass, field

from haize_voice.model.effect import Effect
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.run import RunPlan
from haize_voice.model.take import Call
from haize_voice.model.transcript import Clock
from haize_voice.perturb.catalogue import is_known, spec_of
from haize_voice.perturb.spec import EffectSpec
from haize_voice.reports.latency import Latencies

_MOST_REASONS = 40
_MOST_EXAMPLES = 30
_OTHER_REASONS = "Other reasons, which each call's call.json gives."


@dataclass
class Unjudged:
    """The calls that share one reason."""

    count: int = 0
    examples: list[tuple[int, str]] = field(default_factory=list)
    """The first few, by number and scenario."""


@dataclass
class EffectRow:
    name: str
    spec: EffectSpec
    calls: int = 0
    broke_rule: int = 0
    tried: set[tuple[float | None, bool]] = field(default_factory=set)
    """Each strength, with whether a call at it broke a rule."""

    @property
    def harshest(self) -> str:
        value = max((value for value, _ in self.tried), key=self._harshness)
        return self.spec.describe(Effect(name=self.name, value=value))

    @property
    def marks(self) -> list[tuple[int, bool]]:
        """From 0 (mild) to 100 (harsh), each with whether a call there broke a rule."""
        strengths = ((value, broke) for value, broke in self.tried if value is not None)
        return sorted({(round(100 * min(self._harshness(value), 1)), broke) for value, broke in strengths})

    def _harshness(self, value: float | None) -> float:
        return abs(self.spec.strength_of(value))


class Survey:
    def __init__(self, plan: RunPlan) -> None:
        self.plan = plan
        self.search_calls = 0
        self.new_conversation_at: list[int] = []
        """The search calls on which the conversation went a way that none had gone before."""
        self.effects: dict[str, EffectRow] = {}
        self.unjudged: dict[str, Unjudged] = defaultdict(Unjudged)
        self.rule_unjudged_because: dict[str, str] = {}
        self.latencies = Latencies()
        self.clocks: set[Clock] = set()
        self._conversations: set[int] = set()

    def add(self, call: Call) -> None:
        self.search_calls += call.purpose == "search"
        if call.purpose == "partner":  # It says nothing of its scenario.
            return
        if not call.judged:
            self._add_unjudged(call)
            return
        for result in call.verdict.results:
            if result.outcome == "unjudged" and result.rule not in LIVENESS_RULES:
                self.rule_unjudged_because.setdefault(result.rule, result.reason)
        self.latencies.add(call)
        if conditions := call.take.transcript.conditions:
            self.clocks.add(conditions.clock)
        if call.purpose == "search":
            self._add_search(call)

    def _add_unjudged(self, call: Call) -> None:
        reason = call.verdict.why_unjudged
        if reason not in self.unjudged and len(self.unjudged) >= _MOST_REASONS:
            reason = _OTHER_REASONS
        group = self.unjudged[reason]
        group.count += 1
        if len(group.examples) < _MOST_EXAMPLES:
            group.examples.append((call.number, call.case.scenario))

    def _add_search(self, call: Call) -> None:
        conversation = hash((call.case.scenario, call.verdict.labels))
        if conversation not in self._conversations:
            self._conversations.add(conversation)
            self.new_conversation_at.append(self.search_calls)
        broke_rule = bool(call.verdict.hits)
        for name, spec in {one.name: spec_of(one) for one in call.case.effects if is_known(one)}.items():
            row = self.effects.setdefault(name, EffectRow(name, spec))
            row.calls += 1
            row.broke_rule += broke_rule
            row.tried.update((effect.value, broke_rule) for effect in call.case.effects if effect.name == name)
