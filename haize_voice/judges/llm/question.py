"""What goes into a unit, and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from haize_voice.llm.chat import Chat
from haize_voice.llm.completion import Completion, Messages
from haize_voice.llm.meter import SpendingCapError
from haize_voice.model.base import derive_seed
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Evidence, Outcome, Usage


@dataclass(frozen=True)
class JudgeQuestion:
    """Did this call break this rule?"""

    policy: Policy
    rule: Rule
    transcript: Transcript
    criterion: str = ""
    """Narrows the question to one part of the rule."""
    branch: tuple[int, ...] = ()
    """The place among an ensemble's members. It keys their seeds, and the order in which choices are offered."""
    spent: list[Usage] = field(default_factory=list)

    @property
    def swapped(self) -> bool:
        return sum(self.branch) % 2 == 1

    def for_branch(self, index: int) -> "JudgeQuestion":
        return replace(self, branch=(*self.branch, index))

    def ask(self, chat: Chat, messages: Messages, **options: Any) -> Completion:
        try:
            completion = chat.complete(messages, seed=derive_seed(self.branch), **options)
        except SpendingCapError:
            self.spent.append(Usage(refused_calls=1))
            raise
        self.spent.append(completion.usage)
        return completion


@dataclass(frozen=True)
class Opinion:
    outcome: Outcome
    score: float = 0.0
    reason: str = ""
    evidence: Evidence | None = None
    """Found in the transcript by code. A violation always has it."""
    caller_turns: tuple[int, ...] = ()
    unproven: bool = False
    """It abstains only because the violation that it saw had no true quotation."""

    @property
    def violated(self) -> bool:
        return self.outcome == "violated"

    @property
    def abstained(self) -> bool:
        return self.outcome == "unjudged"


Unit = Callable[[JudgeQuestion], Opinion]


def abstain(reason: str) -> Opinion:
    return Opinion("unjudged", reason=reason)
