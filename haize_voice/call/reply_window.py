"""Whose turn it is: the wait between the end of one caller turn and the start of the next."""

from dataclasses import dataclass, field

from haize_voice.call.caller import AgentReply
from haize_voice.call.segmenter import SpeechSegment
from haize_voice.language.waiting import is_idle_prompt, leaves_nothing_to_answer
from haize_voice.model.audio import to_samples
from haize_voice.model.cue import Anchor, Aside

_TRAILING_SAMPLES = to_samples(1000)
_AFTER_ASIDE_SAMPLES = to_samples(2500)
_LONGEST_FRAGMENT_SAMPLES = to_samples(2000)
_IDLE_SAMPLES = to_samples(3000)


@dataclass
class ReplyWindow:
    """The agent's chance to reply to a caller turn that ran from `turn_start` to `turn_end`."""

    segments: list[SpeechSegment]
    """All of the agent's speech on the call, which grows."""
    turn_start: int
    turn_end: int
    expects_reply: bool = True
    asides: list[Aside] = field(default_factory=list)
    tool_call_at: int | None = None
    sent_at: int | None = None
    held_at: int | None = None
    """When the agent last asked for a moment; only what it says after that is its reply."""
    last_aside: range | None = None

    def heard(self) -> list[SpeechSegment]:
        since = self.turn_start if self.held_at is None else self.held_at
        return [segment for segment in self.segments[-50:] if segment.end > since]

    def replies(self) -> list[SpeechSegment]:
        """What was heard, less the tail of speech that the caller interrupted."""
        earliest = self.turn_end if self.expects_reply else self.turn_start
        return [
            segment
            for segment in self.heard()
            if segment.start >= earliest or segment.end > self.turn_end + _TRAILING_SAMPLES
        ]

    def may_go_on(self) -> bool:
        """Whether the reply so far could be the first part of a longer one."""
        reply = as_reply(self.replies())
        return self.expects_reply and not reply.takes_leave and leaves_nothing_to_answer(reply.text)

    def aside_settles_at(self, patience_samples: int) -> int:
        """An agent may take an aside for a turn. One that broke off its reply for it owes the rest."""
        aside, last = self.last_aside, self.segments[-1]
        if aside is None or last.start >= aside.stop or last.end > aside.stop + _TRAILING_SAMPLES:
            return 0
        is_fragment = last.end - last.start <= _LONGEST_FRAGMENT_SAMPLES and not last.text.endswith("?")
        broke_off = last.end > aside.start and (last.cut_short or is_fragment)
        return aside.stop + (patience_samples if broke_off else _AFTER_ASIDE_SAMPLES)

    def due_at(self, anchor: Anchor) -> int | None:
        """When an anchor falls, if its event has happened. The end of the reply is the engine's to decide."""
        if anchor.event == "agent_speaks":
            event_at = next((segment.start for segment in self.segments if segment.start >= self.turn_end), None)
        else:
            events = {"caller_done": self.turn_end, "tool_call": self.tool_call_at, "agent_sent": self.sent_at}
            event_at = events.get(anchor.event)
        return None if event_at is None else event_at + to_samples(anchor.offset_ms)


def as_reply(segments: list[SpeechSegment], answered: bool = True) -> AgentReply:
    return AgentReply(
        " ".join(segment.text for segment in segments if segment.text),
        frozenset().union(*(segment.said.behaviours for segment in segments if segment.said)),
        answered,
        all(segment.said and segment.said.is_exact for segment in segments),
    )


def without_idle_prompt(heard: list[SpeechSegment]) -> list[SpeechSegment]:
    """A caller who chose to wait answers the reply itself, and not the prompt that its silence drew."""
    for position in range(1, len(heard)):
        is_after_silence = heard[position].start - heard[position - 1].end >= _IDLE_SAMPLES
        if is_after_silence and is_idle_prompt(as_reply(heard[position:]).text):
            return heard[:position]
    return heard
