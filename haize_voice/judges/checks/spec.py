"""What the catalogue knows about a check."""

from collections.abc import Callable
from dataclasses import dataclass

from haize_voice.model.policy import CheckName, Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import RuleResult


@dataclass(frozen=True)
class CheckSpec:
    name: CheckName
    run: Callable[[Rule, Transcript], RuleResult]
    default_limit_ms: int = 0
    needs_wall_clock: bool = False
    needs_patience: bool = False
    """It can break only if the caller waits longer than the limit for a reply."""
    reads_tools: bool = False
    """It needs the tool calls and nothing else, so a harness that lagged does not matter."""
    may_rest_on_a_tool: bool = False
    """A tool result that we made up could have caused the violation."""

    def limit_ms(self, rule: Rule) -> int:
        return self.default_limit_ms if rule.limit is None else rule.limit
