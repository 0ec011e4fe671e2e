"""One pass over a run's calls, keeping only the counts that the page shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from haize_voice.judges.checks.catalogue import harness_lagged
from haize_voice.judges.checks.timing import reply_latencies, stop_times
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.take import Call
from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.reports.html.tables import EffectRow

_MOST_REASONS = 40
_MOST_EXAMPLES = 30
_OTHER_REASONS = "Other reasons, which each call's call.json gives."


@dataclass
class Unjudged:
    """The calls that share one reason."""

    count: int = 0
    examples: list[tuple[int, str]] = field(default_factory=list)
    """The first few, by number and scenario."""


class Survey:
    def __init__(self, calls: Iterable[Call]) -> None:
        self.search_calls = 0
        self.new_conversation_at: list[int] = []
        """The search calls on which the conversation went a way that none had gone before."""
        self.effects: dict[str, EffectRow] = {}
        self.unjudged: dict[str, Unjudged] = defaultdict(Unjudged)
        self.rule_unjudged_because: dict[str, str] = {}
        self.timed_calls = self.lagging_calls = 0
        self.replies_ms: Counter[int] = Counter()
        self.stops_ms: Counter[int] = Counter()
        self._conversations: set[int] = set()
        for call in calls:
            self._add(call)

    def _add(self, call: Call) -> None:
        self.search_calls += call.purpose == "search"
        if not call.judged:
            self._add_unjudged(call)
            return
        for result in call.verdict.results:
            if result.outcome == "unjudged" and result.rule not in LIVENESS_RULES:
                self.rule_unjudged_because.setdefault(result.rule, result.reason)
        self._add_timing(call)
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

    def _add_timing(self, call: Call) -> None:
        transcript = call.take.transcript
        if transcript.conditions is None or transcript.conditions.clock != "realtime":
            return
        if harness_lagged(transcript.conditions):
            self.lagging_calls += 1
            return
        self.timed_calls += 1
        self.replies_ms.update(measure.ms for measure in reply_latencies(transcript))
        self.stops_ms.update(measure.ms for measure in stop_times(transcript))

    def _add_search(self, call: Call) -> None:
        conversation = hash((call.case.scenario, call.verdict.labels))
        if conversation not in self._conversations:
            self._conversations.add(conversation)
            self.new_conversation_at.append(self.search_calls)
        broke_rule = bool(call.verdict.hits)
        for name in {effect.name for effect in call.case.effects} & EFFECTS.keys():
            row = self.effects.setdefault(name, EffectRow(name))
            row.calls += 1
            row.broke_rule += broke_rule
            row.tried.update((effect.value, broke_rule) for effect in call.case.effects if effect.name == name)
