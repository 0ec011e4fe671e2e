"""A policy: the behaviours that a judge can recognise, and rules over them."""

from typing import Literal

from haize_voice.model.base import DurationMs, Names, Value

Severity = Literal["low", "medium", "high", "critical"]
TimingCheck = Literal["reply_latency", "stop_time", "talk_over", "dead_air", "loop", "dropped_call", "duplicate_tool"]


class Behaviour(Value):
    means: str
    examples: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()


class Rule(Value):
    id: str
    text: str
    cite: str = ""
    severity: Severity = "medium"
    enabled: bool = True
    when: dict[str, Names] = {}
    after: Names = ()
    never: Names = ()
    must: Names = ()
    only_after: Names = ()
    check: TimingCheck | None = None
    limit: DurationMs | None = None
    times: int | None = None


class Policy(Value):
    """Once loaded it is whole in itself: what it extends has been merged in."""

    format: Literal[1] = 1
    name: str = ""
    behaviours: dict[str, Behaviour] = {}
    acts: dict[str, Behaviour] = {}
    rules: tuple[Rule, ...]

    @property
    def enabled_rules(self) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.rules if rule.enabled)
