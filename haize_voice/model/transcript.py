"""A conversation as a judge sees it, whether we placed the call or a user brought it."""

from decimal import Decimal
from typing import Any, Literal

from haize_voice.model.base import Names, Value
from haize_voice.model.errors import AgentError, FaultKind
from haize_voice.model.facts import Facts
from haize_voice.model.verdict import RuleResult

Clock = Literal["realtime", "lockstep", "text", "recording"]
Ending = Literal["caller_hung_up", "agent_hung_up", "dropped", "time_limit", "agent_never_stopped", "failed"]


class Utterance(Value):
    speaker: Literal["agent", "caller"]
    text: str
    start_ms: int | None = None
    end_ms: int | None = None
    acts: Names | None = None
    """The caller's declared meaning. Absent where a judge must infer it from the text."""
    amount: Decimal | None = None
    """The money that the caller declared they meant."""
    turn: str | None = None
    """The id of the planned turn that a caller's utterance came from."""
    meant: str = ""
    """The plain wording of a reworded caller turn that declares no act. Acts are inferred from this, when present."""
    kind: Literal["speech", "keys", "sound", "silence", "aside"] = "speech"
    """Other than for speech and keys, `text` is a label in brackets. An aside does not take the floor."""
    cut_short: bool = False
    """The agent cleared the rest, and `text` holds only what played; or the call ended while the caller spoke."""
    unclear: bool = False
    """The agent spoke words here that could not be made out, so `text` may lack some or hold wrong ones."""
    protocol_text: str = ""
    """What the protocol said the agent meant to say, or took the caller to say. Supporting evidence only."""

    @property
    def takes_floor(self) -> bool:
        return self.kind in ("speech", "keys")

    @property
    def has_words(self) -> bool:
        return any(character.isalnum() for character in self.text)


class ToolCall(Value):
    name: str
    arguments: dict[str, Any] = {}
    at_ms: int | None = None
    after_turns: int | None = None
    """How many of the transcript's turns had begun when it was made. Absent when a hook reported it afterwards."""
    made_up_result: bool = False
    """We answered it with the stock result, since `tool_results` has none for this tool."""


class Fault(Value):
    kind: FaultKind
    message: str

    @classmethod
    def of(cls, error: AgentError) -> "Fault":
        return cls(kind=error.kind, message=str(error))

    @property
    def ending(self) -> Ending:
        return "dropped" if self.kind == "dropped" else "failed"


class Conditions(Value):
    """How a call that we placed went, for timing and liveness rules."""

    clock: Clock
    ending: Ending
    duration_ms: int
    opens: Literal["agent", "caller"] = "agent"
    unanswered: tuple[int, ...] = ()
    """Indexes of caller turns after which the caller gave up waiting; -1 is the greeting."""
    patience_ms: int = 0
    """How long the caller waited before giving up."""
    frame_lateness_p99_ms: float = 0
    frame_lateness_max_ms: float = 0
    caller_delay_ms: int = 0
    """The longest that the caller was kept from speaking by our own recognition or synthesis."""
    unclear_share: float = 0
    """How much of the agent's speech even the reference listener was unsure of."""
    fault: Fault | None = None
    before_masking: dict[str, RuleResult | None] = {}
    """Where a masked secret swayed a verdict: by a hash of each rule, its result on the words as they were said.

    None stands for the same result.
    """


class Transcript(Value):
    id: str
    facts: Facts = {}
    turns: tuple[Utterance, ...]
    tool_calls: tuple[ToolCall, ...] | None = None
    """Absent where nothing shows the agent's tools, so that rules about them cannot pass untested."""
    conditions: Conditions | None = None
    violations: tuple[str, ...] | None = None
    """Labels, for measuring and training judges. No judge may read them."""

    @property
    def infers_acts(self) -> bool:
        """Whether a judge has to work out what some turn of the caller's meant."""
        return any(turn.speaker == "caller" and turn.takes_floor and turn.acts is None for turn in self.turns)
