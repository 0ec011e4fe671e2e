"""A hit as it is put to a person, and the entry that their answer becomes."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from haize_voice.judges.reviewed.same_words import Hit
from haize_voice.judges.reviewed.teaching import likely_misread, teachable
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.policy import Policy
from haize_voice.model.review import NO_READING, ReviewAnswer
from haize_voice.model.transcript import Utterance
from haize_voice.model.verdict import Reading, Ruling
from haize_voice.reports.wording import exchange

_TURNS_AROUND = 1


@dataclass(frozen=True)
class Reply:
    ruling: Ruling
    reason: str = ""
    misread: str | None = None
    turn: int | None = None
    """For a step that the judge missed: the number, from 1, of the turn that takes it."""


@dataclass(frozen=True)
class Question:
    id: str
    hit: Hit
    policy: Policy
    places: tuple[str, ...]
    """The scenarios or calls that have these words."""
    findings: tuple[str, ...] = ()
    waits: bool = True
    answer: Ruling | None = None
    audio: Path | None = None
    is_private: bool = False
    is_exact: bool = False
    """No model can have got it wrong."""

    @property
    def rule(self) -> str:
        return self.hit.rule.id

    @property
    def names(self) -> set[str]:
        """All that a user may call it by."""
        return {self.id, self.hit.id, *(self.findings or self.places)}

    @property
    def readings(self) -> list[Reading]:
        return teachable(self.hit.result.readings, self.policy)

    @property
    def likely_misread(self) -> str:
        return likely_misread(self.hit.result.readings, self.hit.rule, self.policy) or NO_READING

    def turns(self) -> list[tuple[int, Utterance, bool]]:
        """Those around the evidence, each with its number and whether it is the evidence."""
        hit, turns = self.hit, self.hit.transcript.turns
        story = {turns.index(turn) for turn, _ in exchange(hit.transcript, hit.result)}
        quoted = {one.turn_index for one in hit.result.evidence}
        last = max((index for index in quoted if index is not None), default=max(story, default=0))
        shown = {*story, *map(hit.turn_read, hit.result.readings), *range(last - 2, last + _TURNS_AROUND + 1)}
        shown |= set(range(len(turns))) if hit.is_omission else set()
        return [(index + 1, turn, index in quoted) for index, turn in enumerate(turns) if index in shown]

    def turns_that_could_show(self, missed: Reading) -> dict[int, str]:
        """By number. A step that had to come first counts only before the evidence."""
        speaker = "agent" if missed.side == "behaviours" else "caller"
        return {
            number: turn.meant or turn.text
            for number, turn in enumerate(self.hit.turns_that_count, start=1)
            if turn.speaker == speaker and turn.text.strip()
        }

    def record(self) -> dict[str, Any]:
        result = self.hit.result
        return {
            "id": self.id,
            "rule": self.rule,
            "text": self.hit.rule.text,
            "in": self.places,
            "findings": self.findings,
            "answer": self.answer,
            "reason": result.reason,
            "evidence": [evidence.model_dump() for evidence in result.evidence],
            "turns": [{"turn": n, "speaker": turn.speaker, "text": turn.text} for n, turn, _ in self.turns()],
            "readings": [reading.model_dump() for reading in result.readings],
            "audio": self.audio and str(self.audio),
        }

    def entry(self, reply: Reply) -> ReviewAnswer:
        hit, misread = self.hit, None
        if reply.ruling == "false_alarm":
            if self.is_exact:
                raise InputError(f"{self.id} rests on exact evidence, not on a detector; to live with it, accept it")
            misread = self._misread(reply)
            if reply.turn is not None:
                readings = tuple(self._at(one, reply.turn) if one.name == misread else one for one in self.readings)
                hit = replace(hit, result=hit.result.model_copy(update={"readings": readings}))
        missed = (one for one in hit.result.readings if one.name == misread and not one.shown)
        return ReviewAnswer(
            answer=reply.ruling,
            reason=reply.reason,
            rule=hit.rule.id,
            text=hit.rule.text,
            said=" ".join(evidence.quote for evidence in hit.result.evidence),
            misread=misread,
            readings=tuple(one.model_copy(update={"previous": ""}) for one in hit.result.readings),
            findings=self.findings,
            words=hit.words,
            context=hit.context,
            step=next((hit.digest_of_turn(one) for one in missed), ""),
        )

    def _misread(self, reply: Reply) -> str:
        names, missed = [one.name for one in self.readings], [one.name for one in self.readings if not one.shown]
        if reply.misread and reply.misread not in (*names, NO_READING):
            raise InputError(f"{self.id}: {unknown_name('reading', reply.misread, [*names, NO_READING])}")
        if reply.turn is None:
            return reply.misread or self.likely_misread
        if (reply.misread or next(iter(missed), None)) not in missed:
            raise InputError(f"{self.id}: --turn goes with a step that the judge missed, and this is none")
        return reply.misread or missed[0]

    def _at(self, missed: Reading, number: int) -> Reading:
        if number not in (turns := self.turns_that_could_show(missed)):
            raise InputError(f"{self.id}: turn {number} cannot show {missed.name}; these can: {list(turns)}")
        return missed.model_copy(update={"text": turns[number]})
