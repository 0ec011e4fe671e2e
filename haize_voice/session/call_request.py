"""One call to place, and what comes back."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from haize_voice.judges.outcomes.task import standard_for
from haize_voice.model.case import Case
from haize_voice.model.partner import Partner
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Scenario
from haize_voice.model.take import Call, Purpose, Recording
from haize_voice.model.task import TaskReference, TaskStandard
from haize_voice.model.transcript import Conditions, ToolCall, Transcript, Utterance
from haize_voice.session.line import Line


class CallResult(NamedTuple):
    call: Call
    recording: Recording | None
    """Absent for text agents, and for calls that never connected."""


@dataclass(frozen=True)
class CallRequest:
    scenario: Scenario
    policy: Policy
    case: Case
    purpose: Purpose = "search"
    key: str = ""
    replaying: CallResult | None = None
    """Send this earlier call's clips at their anchors, instead of performing the case afresh."""
    reference: TaskReference | None = None
    """What the scenario's clean calls did. Where it is absent, a run gives what it has learned so far."""
    partner: Partner | None = None
    """A second call for the dialler to place with this one."""
    line: Line | None = None
    """The dialler's, where it watches how calls overlap. It cannot leave the process."""

    @property
    def task_standard(self) -> TaskStandard | None:
        """A replay is held to what its call was."""
        stored = self.replaying and self.replaying.call.task_standard
        return stored or standard_for(self.scenario, self.case, self.reference or TaskReference())

    def transcript(
        self, call_id: str, conditions: Conditions, turns: Iterable[Utterance], tools: Iterable[ToolCall], shown: bool
    ) -> Transcript:
        """A call without tool calls says that there were none only if they would have been `shown`."""
        calls = tuple(tools) or (() if shown else None)
        facts, kinds = self.scenario.facts, self.scenario.kinds
        return Transcript(
            id=call_id, facts=facts, kinds=kinds, turns=tuple(turns), tool_calls=calls, conditions=conditions
        )


class Executor(Protocol):
    """Places calls, in this process or elsewhere. A fault on the wire comes back inside the call, never raised."""

    async def place(self, request: CallRequest) -> CallResult: ...
