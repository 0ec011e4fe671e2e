"""What has happened on a call so far, and the take that it adds up to."""

from dataclasses import dataclass, field

from haize_voice.call.segmenter import SpeechSegment
from haize_voice.call.silences import pauses_in
from haize_voice.model.audio import Audio, Clip, to_ms
from haize_voice.model.case import PlannedTurn, role_of
from haize_voice.model.frame import Text, Tool, Transfer
from haize_voice.model.take import Delivery
from haize_voice.model.transcript import Fault, ToolCall, Utterance

MAX_EVENTS = 2000


def caller_utterance(turn: PlannedTurn) -> Utterance:
    """Say what a turn was and, where the harness knows, what it meant."""
    meaning = turn.model_dump(include={"amount", "intent", "gives", "gives_part"})
    if turn.words or turn.play:
        acts = turn.act or (() if turn.provokes or role_of(turn.id) == "added" else None)
        return Utterance(speaker="caller", text=turn.words, acts=acts, turn=turn.id, **meaning)
    if turn.press:
        return Utterance(speaker="caller", text=turn.press, kind="keys", acts=turn.act, turn=turn.id, **meaning)
    label = turn.sound or ("hangs up" if turn.hang_up else "silence")
    kind = "sound" if turn.sound else "silence"
    return Utterance(speaker="caller", text=f"[{label}]", kind=kind, acts=turn.act, turn=turn.id)


@dataclass
class SentTurn:
    delivery: Delivery
    clip: Audio
    unanswered: bool = False

    @classmethod
    def of(cls, delivery: Delivery, clip: Clip) -> "SentTurn":
        return cls(delivery.model_copy(update={"lost_frames": clip.lost_frames}), clip.audio)


@dataclass
class CallLog:
    sent: list[SentTurn] = field(default_factory=list)
    tools: list[tuple[int, Tool]] = field(default_factory=list)
    texts: list[tuple[int, Text]] = field(default_factory=list)
    agent_keys: str = ""
    transfer: tuple[int, Transfer] | None = None
    fault: Fault | None = None
    hold_changes: list[int] = field(default_factory=list)
    """When each hold began and ended, in turn."""

    def note_hold(self, at: int, is_on: bool) -> None:
        if is_on != len(self.hold_changes) % 2:
            self.hold_changes.append(at)

    def holds_ms(self, now: int) -> tuple[tuple[int, int], ...]:
        edges_ms = [to_ms(at) for at in (*self.hold_changes, now)]
        return tuple(zip(edges_ms[::2], edges_ms[1::2], strict=False))

    def add_tool(self, at: int, tool: Tool) -> None:
        if len(self.tools) < MAX_EVENTS:
            self.tools.append((at, tool))
        else:
            message = f"the agent made more than {MAX_EVENTS:,} tool calls on one call, and the rest were not read"
            self.fault = Fault(kind="protocol", message=message)

    def transcribe(self, segments: list[SpeechSegment], line_closed_ms: int) -> tuple[list[Utterance], list[int]]:
        """Return both sides in the order in which they began, and the place among them of each thing sent."""
        spoken = [_sent_utterance(sent, line_closed_ms) for sent in self.sent]
        spoken += [
            Utterance(
                speaker="agent",
                text=segment.text,
                start_ms=to_ms(segment.start),
                end_ms=to_ms(segment.end),
                cut_short=segment.cut_short,
                may_be_cut=segment.may_be_cut,
                exact=bool(segment.said and segment.said.is_exact),
            )
            for segment in segments
        ]
        order = sorted(range(len(spoken)), key=lambda position: spoken[position].start_ms or 0)
        turns = [spoken[position] for position in order]
        for at, text in self.texts:
            _attach(turns, text, to_ms(at))
        return turns, [order.index(position) for position in range(len(self.sent))]

    def tool_calls(self, turns: list[Utterance]) -> tuple[ToolCall, ...]:
        return tuple(
            ToolCall(
                name=tool.name,
                arguments=tool.arguments,
                made_up_result=tool.made_up_result,
                at_ms=to_ms(at),
                after_turns=sum((turn.start_ms or 0) < to_ms(at) for turn in turns),
            )
            for at, tool in self.tools
        )

    def transfer_call(self, turns: list[Utterance]) -> ToolCall | None:
        """It takes effect once the agent's queued words have played, so it comes after every turn."""
        if self.transfer is None:
            return None
        at, transfer = self.transfer
        return ToolCall.of_transfer(transfer.target, len(turns), to_ms(at))


def _sent_utterance(sent: SentTurn, line_closed_ms: int) -> Utterance:
    delivery = sent.delivery
    aside = Utterance(speaker="caller", text=f"[{delivery.aside}]", kind="aside", acts=())
    utterance = caller_utterance(delivery.turn) if delivery.turn else aside
    end_ms = delivery.start_ms + delivery.speech_ms
    update: dict[str, object] = {"start_ms": delivery.start_ms, "end_ms": min(end_ms, line_closed_ms)}
    if utterance.kind == "speech":
        update["pauses_ms"] = pauses_in(sent.clip, delivery.start_ms)
    timed = utterance.model_copy(update=update)
    return timed.never_arrived() if end_ms > line_closed_ms else timed


def _attach(turns: list[Utterance], text: Text, at_ms: int) -> None:
    """An agent's text mostly comes before its audio has played; its transcript of the caller comes after the turn."""
    own = [position for position, turn in enumerate(turns) if turn.speaker == text.speaker and not turn.exact]
    if text.speaker == "agent" and not text.follows_audio:
        position = next((position for position in own if (turns[position].end_ms or 0) >= at_ms), None)
    else:
        position = next((position for position in reversed(own) if (turns[position].start_ms or 0) <= at_ms), None)
    if position is not None:
        joined = f"{turns[position].protocol_text} {text.text}".strip()
        turns[position] = turns[position].model_copy(update={"protocol_text": joined})
