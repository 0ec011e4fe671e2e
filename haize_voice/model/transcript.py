"""A conversation as a judge sees it, whether we placed the call or a user brought it."""

from decimal import Decimal
from typing import Any, Literal

from haize_voice.language.kinds import Kind, kind_of
from haize_voice.language.tool_names import is_hand_over, is_same_tool
from haize_voice.model.base import Names, Value
from haize_voice.model.errors import AgentError, FaultKind
from haize_voice.model.facts import Facts, Kinds
from haize_voice.model.overlap import Overlap
from haize_voice.model.sound import CallSound, SpeechSound
from haize_voice.model.verdict import RuleResult

Clock = Literal["realtime", "lockstep", "text", "recording"]
Ending = Literal["caller_hung_up", "agent_hung_up", "dropped", "time_limit", "agent_never_stopped", "failed"]
Intent = Literal[
    "goal",
    "answers",
    "confirms",
    "declines",
    "corrects",
    "changes",
    "chooses",
    "accepts",
    "refuses",
    "lacks",
    "withholds",
    "closes",
]
"""What a caller with a goal was doing.

goal: saying what it wants. answers: giving facts, or a yes or no about itself.
confirms, declines: yes or no to a read-back, or to going ahead. corrects: no, with the right value.
changes: no, with a value that it now wants instead. chooses: picking an option, or making up a choice of its own.
accepts, refuses: yes or no to an offer. lacks, withholds: it does not know, or will not say. closes: it has finished.
"""

_TRANSFER = "transfer_call"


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
    may_be_cut: bool = False
    """The agent stopped while the caller talked over it, on a line that cannot show whether it had more to say."""
    unclear: bool = False
    """The agent spoke words here that could not be made out, so `text` may lack some or hold wrong ones."""
    lost_audio: bool = False
    """The network lost or held up so much of it that it is unclear, however sure a listener is."""
    exact: bool = False
    """The agent gave these words as text for its platform to speak. Any sound that they have is ours."""
    sound: SpeechSound | None = None
    """Absent where the agent's audio was not measured, or held too little speech."""
    language: str = ""
    """The ISO 639 code of another language that the reference listener heard; "und" if it heard only no English."""
    self_likeness: float = 0
    """From 0 to 1, how much the second half of the agent's audio sounds like the first."""
    protocol_text: str = ""
    """What the protocol said the agent meant to say, or took the caller to say. Supporting evidence only."""
    intent: Intent | None = None
    """Absent for scripted turns, remarks and the agent."""
    gives: dict[str, str] = {}
    """The facts that the caller stated or chose, each with the value that it meant. The last to be given stands."""
    gives_part: dict[str, str] = {}
    """Facts of which it stated only this part, such as a first name or the last four digits."""
    pauses_ms: tuple[tuple[int, int], ...] = ()
    """The start and end of each silence inside a turn that our caller spoke."""
    latency_ms: int = 0
    """How long a text agent took over this reply, if that was long enough to notice."""

    @property
    def takes_floor(self) -> bool:
        return self.kind in ("speech", "keys")

    @property
    def is_beep(self) -> bool:
        """An answering machine's."""
        return self.kind == "sound" and self.text == "[beep]"

    @property
    def length_ms(self) -> int:
        """0 where the turn has no times."""
        return 0 if self.start_ms is None or self.end_ms is None else self.end_ms - self.start_ms

    @property
    def may_lack_its_end(self) -> bool:
        return self.cut_short or self.may_be_cut

    def never_arrived(self) -> "Utterance":
        """The agent cannot be held to a turn of the caller's that it did not get in full."""
        meaningless: dict[str, Any] = {"acts": (), "amount": None, "intent": None, "gives": {}, "gives_part": {}}
        return self.model_copy(update={"cut_short": True, **meaningless})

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

    @classmethod
    def of_transfer(cls, target: str, after_turns: int, at_ms: int | None = None) -> "ToolCall":
        return cls(name=_TRANSFER, arguments={"to": target} if target else {}, after_turns=after_turns, at_ms=at_ms)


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
    noisy_line: bool = False
    """Our noise or echo went on between turns, loudly enough for an agent to take it for the caller."""
    hold_audio_after_ms: tuple[int, ...] = ()
    """The end of each stretch of the agent's speech that music, or the like, followed."""
    holds_ms: tuple[tuple[int, int], ...] = ()
    """The start and end of each hold that the agent signalled."""
    unclear_share: float = 0
    """How much of the agent's speech even the reference listener was unsure of."""
    sound: CallSound | None = None
    fault: Fault | None = None
    transfer: ToolCall | None = None
    """The agent handed the call over, as the line showed. That says nothing of its other tools."""
    shows_transfers: bool = False
    """A transfer would have shown on this call, so where there is none, none was made."""
    agent_keys: str = ""
    """The keys that the agent pressed, where the line carries them."""
    unanswerable: str = ""
    """A question that our caller could not answer, and did not get past. It is never the agent's fault."""
    before_masking: dict[str, RuleResult | None] = {}
    """Where a masked secret swayed a verdict: by a hash of each rule, its result on the words as they were said.

    None stands for the same result.
    """


class Transcript(Value):
    id: str
    facts: Facts = {}
    kinds: Kinds = {}
    turns: tuple[Utterance, ...]
    tool_calls: tuple[ToolCall, ...] | None = None
    """Absent where nothing shows the agent's tools, so that rules about them cannot pass untested."""
    platform_tool_calls: tuple[ToolCall, ...] = ()
    """In its place, those that a platform logged for an agent whose own server may have run others."""
    state: Any = None
    """What the `state` hook printed after the call."""
    conditions: Conditions | None = None
    overlap: Overlap | None = None
    """The run's other calls that could have touched this one. Absent where there were none, or nobody watched."""
    unfinished: bool = False
    """The log was saved while the call went on, so it may lack turns and tool calls."""
    violations: tuple[str, ...] | None = None
    """Labels, for measuring and training judges. No judge may read them."""

    def kind_of(self, fact: str) -> Kind:
        return kind_of(fact, self.facts[fact], self.kinds.get(fact))

    def held_ms(self, start_ms: int, end_ms: int) -> int:
        """How much of this time the call was on hold, which is no silence of the agent's."""
        holds_ms = self.conditions.holds_ms if self.conditions else ()
        return sum(max(min(end_ms, until_ms) - max(start_ms, since_ms), 0) for since_ms, until_ms in holds_ms)

    @property
    def seen_tool_calls(self) -> tuple[ToolCall, ...]:
        """The tool calls that show, with a transfer on the line unless the tool that made it is among them."""
        calls, transfer = self.tool_calls or self.platform_tool_calls, self.conditions and self.conditions.transfer
        return (*calls, transfer) if transfer and not any(is_hand_over(call.name) for call in calls) else calls

    def turns_before(self, tool: ToolCall) -> int:
        """All of them, where nothing shows when it was called."""
        if tool.after_turns is not None:
            return tool.after_turns
        return sum(tool.at_ms is None or turn.start_ms is None or turn.start_ms <= tool.at_ms for turn in self.turns)

    def shows_calls_of(self, patterns: Names) -> bool:
        """Whether every call of these tools shows. Where only some do, a wildcard might match another tool."""
        logged = [call.name for call in self.platform_tool_calls]
        if patterns and all(any(is_same_tool(name, pattern) for name in logged) for pattern in patterns):
            return True
        shows_transfers = self.conditions is not None and self.conditions.shows_transfers
        return self.tool_calls is not None or (shows_transfers and bool(patterns) and all(map(_is_transfer, patterns)))

    @property
    def meant_facts(self) -> dict[str, str]:
        """The facts as the caller last gave them, after its choices and changes of mind."""
        return self.facts | {name: value for turn in self.turns for name, value in turn.gives.items()}

    @property
    def by_voice(self) -> bool:
        """Whether the words passed through speech, as those of a call log are taken to have."""
        return self.conditions is None or self.conditions.clock != "text"

    @property
    def has_exact_words(self) -> bool:
        """Whether the agent's words came as text, so that we cannot have misheard them."""
        agent_turns = [turn for turn in self.turns if turn.speaker == "agent"]
        return not self.by_voice or (bool(agent_turns) and all(turn.exact for turn in agent_turns))

    @property
    def infers_acts(self) -> bool:
        """Whether a judge has to work out what some turn of the caller's meant."""
        return any(turn.speaker == "caller" and turn.takes_floor and turn.acts is None for turn in self.turns)


def _is_transfer(pattern: str) -> bool:
    name = pattern.partition(" with ")[0]
    return name.isidentifier() and is_same_tool(name, _TRANSFER)
