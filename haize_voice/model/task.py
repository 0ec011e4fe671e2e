"""A caller's task: what a call is held to, and how it came out."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from haize_voice.model.base import Value
from haize_voice.model.expectation import Expectation
from haize_voice.model.policy import Rule

TASK = Rule(
    id="task-outcome", text="Do what the caller asked for and agreed to, and say what was done.", severity="high"
)
"""It belongs to no policy. A verdict has one result under it for each thing that went wrong, told apart by slot."""
INCOMPLETE = "incomplete"
"""The slot of a clean call that was not completed."""

TaskStatus = Literal["succeeded", "wrong", "incomplete", "unjudged"]
Tally = TaskStatus | Literal["excused"]


class LearnedTool(Value):
    """A tool that every clean call used, or the state that each ended in."""

    name: str
    facts: dict[str, str] = {}
    """By path, the fact that the argument held."""
    constants: dict[str, Any] = {}
    """By path, the other arguments on which two clean calls or more agreed."""


class TaskReference(Value):
    """What a scenario's clean calls agree on. It stands in for `expect`."""

    tools: tuple[LearnedTool, ...] = ()
    given: dict[str, str] = {}
    """What the caller asked for on those calls. Constants hold only for a caller who asks for the same."""
    announces: bool = False
    shows_tools: bool = False
    """Some call of the run showed a tool call, so one that shows none made none."""


class TaskStandard(Value):
    """All that judging a task needs beside the call, so that a stored call can be judged again alone."""

    expect: tuple[Expectation, ...] = ()
    reference: TaskReference = TaskReference()
    is_clean: bool = False
    """The call is the scenario as written."""
    may_refuse: bool = False
    """The scenario gives the agent cause not to do the task."""
    declines: bool = False
    """The caller is to say no at the final confirmation."""
    needs: tuple[Literal["changes", "declines"], ...] = ()
    """What the scenario has the caller do. A call on which it never came to that has not tested the scenario."""
    goal: str = ""
    """What the caller wants, whether or not it came to say so."""
    idle_turns: tuple[str, ...] = ()
    """The ids of the small talk and the hedges that a search added. They ask for nothing."""


class TaskResult(Value):
    """Whether the agent did what the caller wanted."""

    status: TaskStatus
    reason: str = ""
    question: str = ""
    """What the agent asked and our caller could not answer."""
    is_excused: bool = False
    """Nothing was done, and rightly: the agent had cause to stop, or the search had the caller call it off."""
    standard: TaskStandard = TaskStandard()

    @property
    def tally(self) -> Tally:
        return "excused" if self.is_excused else self.status


class TaskCounts(Value):
    succeeded: int = 0
    wrong: int = 0
    incomplete: int = 0
    excused: int = 0
    unjudged: int = 0

    @classmethod
    def total(cls, parts: Sequence["TaskCounts"]) -> Self:
        return cls(**{name: sum(getattr(part, name) for part in parts) for name in cls.model_fields})

    def plus(self, tally: Tally) -> Self:
        return self.model_copy(update={tally: getattr(self, tally) + 1})

    @property
    def counted(self) -> int:
        """Excused and unjudged calls count neither for the agent nor against it."""
        return self.succeeded + self.wrong + self.incomplete
