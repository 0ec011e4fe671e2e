"""Whose turn it is: the wait between the end of one caller turn and the start of the next."""

from dataclasses import dataclass, field

from haize_voice.call.caller import AgentReply
from haize_voice.call.segmenter import SpeechSegment
from haize_voice.model.audio import to_samples
from haize_voice.model.cue import Anchor, Aside

_TRAILING_SAMPLES = to_samples(1000)


@dataclass
class ReplyWindow:
    """The agent's chance to reply to a caller turn that ran from `turn_start` to `turn_end`."""

    turn_start: int
    turn_end: int
    expects_reply: bool = True
    asides: list[Aside] = field(default_factory=list)
    tool_call_at: int | None = None
    sent_at: int | None = None
    held_at: int | None = None
    """When the agent last asked for a moment; only what it says after that is its reply."""

    def heard(self, stretches: list[SpeechSegment]) -> list[SpeechSegment]:
        since = self.turn_start if self.held_at is None else self.held_at
        return [stretch for stretch in stretches[-50:] if stretch.end > since]

    def replies(self, stretches: list[SpeechSegment]) -> list[SpeechSegment]:
        """What was heard, less the tail of speech that the caller interrupted."""
        earliest = self.turn_end if self.expects_reply else self.turn_start
        return [
            stretch
            for stretch in self.heard(stretches)
            if stretch.start >= earliest or stretch.end > self.turn_end + _TRAILING_SAMPLES
        ]

    def due_at(self, anchor: Anchor, stretches: list[SpeechSegment]) -> int | None:
        """When an anchor falls, if its event has happened. The end of the reply is the engine's to decide."""
        event_at = None
        if anchor.event == "caller_done":
            event_at = self.turn_end
        elif anchor.event == "tool_call":
            event_at = self.tool_call_at
        elif anchor.event == "agent_sent":
            event_at = self.sent_at
        elif anchor.event == "agent_speaks":
            event_at = next((stretch.start for stretch in stretches if stretch.start >= self.turn_end), None)
        return None if event_at is None else event_at + to_samples(anchor.offset_ms)


def as_reply(stretches: list[SpeechSegment], answered: bool) -> AgentReply:
    return AgentReply(
        " ".join(stretch.text for stretch in stretches if stretch.text),
        frozenset().union(*(stretch.behaviours for stretch in stretches)),
        answered,
    )
