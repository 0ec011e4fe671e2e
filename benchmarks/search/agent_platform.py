"""The voice platform under a benchmark agent: it plays replies, stops them for a barge-in, and notices silence."""

from dataclasses import dataclass
from functools import cached_property

from benchmarks.search.dialogue import Dialogue, Reply, Speech
from benchmarks.search.hearing import WORD_MS, Stretch
from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.transcript import ToolCall, Utterance

_THINKING_MS = 300
_BARGE_IN_MS = 200
"""Sound must last this long to stop a reply. Shorter sound under a reply is ignored."""


@dataclass
class Playback:
    reply: Reply
    start_ms: int
    stopped_ms: int | None = None

    @cached_property
    def sentence_ends_ms(self) -> list[int]:
        ends_ms = [self.start_ms]
        for sentence in self.reply.sentences:
            ends_ms.append(ends_ms[-1] + WORD_MS * len(to_spoken(sentence).split()))
        return ends_ms[1:]

    @property
    def end_ms(self) -> int:
        return max([self.start_ms, *self.sentence_ends_ms]) if self.stopped_ms is None else self.stopped_ms

    @property
    def unplayed(self) -> tuple[str, ...]:
        timed = zip(self.reply.sentences, self.sentence_ends_ms, strict=True)
        return tuple(sentence for sentence, end_ms in timed if end_ms > self.end_ms)

    def utterance(self) -> Utterance | None:
        """What played, which is all that a caller could have heard."""
        played = len(self.reply.sentences) - len(self.unplayed)
        words = " ".join(self.reply.sentences[:played]).split()
        if self.unplayed:
            began_ms = [self.start_ms, *self.sentence_ends_ms][played]
            words += to_spoken(self.unplayed[0]).split()[: max(self.end_ms - began_ms, 0) // WORD_MS]
        times = {"start_ms": self.start_ms, "end_ms": self.end_ms, "cut_short": bool(self.unplayed)}
        return Utterance(speaker="agent", text=" ".join(words), exact=True, **times) if words else None


class AgentPlatform:
    def __init__(self, dialogue: Dialogue, noise_dbfs: float) -> None:
        self._dialogue, self._noise_dbfs = dialogue, noise_dbfs
        self.playbacks: list[Playback] = []
        self.tools: list[ToolCall] = []
        self._play(dialogue.greet(), 0)

    @property
    def hangs_up_at_ms(self) -> int | None:
        last = self.playbacks[-1]
        return last.end_ms if last.reply.hang_up else None

    def wait_until(self, at_ms: int) -> None:
        while self.hangs_up_at_ms is None and (idle_ms := self.playbacks[-1].end_ms + self._dialogue.IDLE_MS) <= at_ms:
            self._play(self._dialogue.idle(), idle_ms)

    def hear(self, stretch: Stretch, since_ms: int) -> None:
        start_ms, end_ms = since_ms + stretch.start_ms, since_ms + stretch.end_ms
        self.wait_until(start_ms)
        last = self.playbacks[-1]
        breaks_in = start_ms + _BARGE_IN_MS < last.end_ms
        if (last.reply.hang_up and not breaks_in) or (breaks_in and end_ms - start_ms < _BARGE_IN_MS):
            return
        if breaks_in:
            last.stopped_ms = max(start_ms + _BARGE_IN_MS, last.start_ms)
        speech = Speech(
            stretch.text,
            stretch.confidence,
            end_ms - start_ms,
            max(start_ms - last.end_ms, 0),
            max(start_ms - last.start_ms, 0) if breaks_in else None,
            last.unplayed,
            stretch.level_dbfs,
            self._noise_dbfs,
        )
        self._play(self._dialogue.hear(speech), end_ms + self._dialogue.END_OF_TURN_MS)

    def _play(self, reply: Reply, at_ms: int) -> None:
        self.tools += [ToolCall(name=name, arguments=arguments, at_ms=at_ms) for name, arguments in reply.tools]
        self.playbacks.append(Playback(reply, at_ms + _THINKING_MS))
