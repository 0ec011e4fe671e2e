"""What a health check is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from haize_voice.judges.answers import AnswerReader
from haize_voice.judges.exchanges import wording_of
from haize_voice.language.unspeakable.signs import Wording
from haize_voice.model.case import Case
from haize_voice.model.policy import Policy
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Evidence, Verdict


@dataclass(frozen=True)
class HealthCall:
    """A finished call. Whatever a check needs of the audio is measured beforehand, and stored in the transcript."""

    transcript: Transcript
    case: Case | None
    """Absent for a call that we did not place."""
    policy: Policy
    verdict: Verdict
    reader: AnswerReader

    @cached_property
    def agent_turns(self) -> list[tuple[int, Utterance]]:
        return [(index, turn) for index, turn in enumerate(self.transcript.turns) if turn.speaker == "agent"]

    @cached_property
    def replies(self) -> list[tuple[int, ...]]:
        """The agent's turns between one turn of the caller's and the next, with the greeting as the first."""
        turns = enumerate(self.transcript.turns)
        speakers = [(turn.speaker, at) for at, turn in turns if turn.speaker == "agent" or turn.takes_floor]
        runs = groupby(speakers, key=lambda pair: pair[0])
        return [tuple(at for _, at in run) for speaker, run in runs if speaker == "agent"]

    @cached_property
    def wordings(self) -> dict[int, Wording]:
        return {index: wording_of(self.transcript, index) for index, _ in self.agent_turns}

    def quote(self, index: int, words: str = "") -> Evidence:
        turn = self.transcript.turns[index]
        return Evidence(quote=words or turn.text or "[no words]", turn_index=index, at_ms=turn.start_ms)


@dataclass(frozen=True)
class HealthHit:
    """Its fields are those of a `RuleResult`."""

    reason: str
    evidence: tuple[Evidence, ...]
    depends_on: tuple[int, ...] = ()
    slot: str = ""
    size: float | None = None
    score: float = 1.0
    """Under `SURE_SCORE`, the reference listener hears each redial too."""
    unproven: bool = False
    """A sound agent could have a reason that code cannot see, so a person decides."""


@dataclass(frozen=True)
class HealthCheck:
    rule: str
    applies: Callable[[HealthCall], bool]
    """Whether the call could have shown the fault. Only then does it pass, and only then can it show a fix."""
    find: Callable[[HealthCall, float], Iterable[HealthHit]]
    """It is given its limit."""
    doubt: Callable[[HealthCall], str] = lambda call: ""
    """Why neither a hit nor a pass could be trusted on this call."""
    spoils_words: bool = False
    """A recogniser invents words for such audio, so the checks of words cannot judge the call."""
