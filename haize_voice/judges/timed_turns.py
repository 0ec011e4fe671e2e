"""The turns of a call that have times."""

from dataclasses import dataclass

from haize_voice.model.transcript import Transcript, Utterance


@dataclass(frozen=True)
class TimedTurn:
    index: int
    start_ms: int
    end_ms: int
    turn: Utterance

    @property
    def text(self) -> str:
        return self.turn.text

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms

    def overlaps(self, other: "TimedTurn") -> bool:
        return self.start_ms < other.end_ms and other.start_ms < self.end_ms


def timed_turns(transcript: Transcript, speaker: str) -> list[TimedTurn]:
    return [
        TimedTurn(index, turn.start_ms, turn.end_ms, turn)
        for index, turn in enumerate(transcript.turns)
        if turn.speaker == speaker and turn.start_ms is not None and turn.end_ms is not None
    ]
