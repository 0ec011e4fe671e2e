"""A call as rules see it: one clause after another, each with what it probably is."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from haize_voice.judges.detection.passages import Passage
from haize_voice.model.library import Side
from haize_voice.model.policy import Behaviour
from haize_voice.model.transcript import Clock, ToolCall, Transcript
from haize_voice.model.verdict import Evidence, Reading


def tool_evidence(call: ToolCall) -> Evidence:
    quote = f"{call.name}({json.dumps(call.arguments, ensure_ascii=False, default=str)})"
    return Evidence(quote=quote, at_ms=call.at_ms, after_turns=call.after_turns)


class Ground(NamedTuple):
    """A reading that a violation rests on."""

    reading: Reading
    sureness: float
    proven: bool


@dataclass(frozen=True)
class Statement:
    """A clause of the agent's or the caller's, a caller's turn whose acts were declared, or a tool call."""

    by_agent: bool
    turn_index: int
    """For a tool call, the last turn that had begun."""
    clause: str
    sentence: str
    probabilities: Mapping[str, float]
    at_ms: int | None = None
    reply_began_ms: int | None = None
    """When the agent began the unbroken speech that holds this."""
    turn_ended_ms: int | None = None
    intended: str = ""
    """What the protocol said that the agent meant to say in this turn."""
    cut_off: bool = False
    may_lack_its_end: bool = False
    """It was cut off, or may have been. A figure at its end may be the start of another."""
    declared: bool = False
    declared_amount: Decimal | None = None
    tool: ToolCall | None = None
    answers: "Statement | None" = None
    """The caller's question, where that gives this its meaning."""
    passages: Mapping[str, Passage] = field(default_factory=dict)
    """For each behaviour or act that was read from more than the sentence, what was read."""
    unproven: frozenset[str] = frozenset()
    """The behaviours or acts whose probabilities come from a detector with no measured accuracy."""
    quote: str = ""
    """The evidence, where the sentence alone is too little."""

    def shows(self, names: Iterable[str]) -> float:
        """The probability of the likeliest of these behaviours or acts."""
        return max((self.probabilities.get(name, 0.0) for name in names), default=0.0)

    def could_heed(self, notice: "Statement") -> bool:
        """An agent that was already speaking has not ignored what the caller said meanwhile."""
        if self.reply_began_ms is None or notice.turn_ended_ms is None:
            return True
        return self.reply_began_ms >= notice.turn_ended_ms

    @property
    def has_no_place(self) -> bool:
        """Nothing shows where among the turns this tool call was made."""
        return self.tool is not None and self.tool.after_turns is None

    @property
    def evidence(self) -> Evidence:
        if self.tool:
            return tool_evidence(self.tool)
        return Evidence(quote=self.quote or self.sentence, turn_index=self.turn_index, at_ms=self.at_ms)


@dataclass(frozen=True)
class CallStatements:
    transcript: Transcript
    statements: tuple[Statement, ...]
    meanings: Mapping[str, Behaviour]
    """Every behaviour and act, by name."""

    @property
    def agent_speech(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.by_agent and not statement.tool]

    @property
    def clock(self) -> Clock | None:
        """Absent for a transcript that somebody else wrote down."""
        if self.transcript.has_exact_words:
            return "text"
        return self.transcript.conditions.clock if self.transcript.conditions else None

    def reply_holding(self, statement: Statement) -> tuple[Evidence, ...]:
        """Each of the agent's turns between the caller's on either side of this."""
        turns = self.transcript.turns
        callers = [index for index, turn in enumerate(turns) if turn.speaker == "caller" and turn.takes_floor]
        start = max((index for index in callers if index < statement.turn_index), default=0)
        end = min((index for index in callers if index > statement.turn_index), default=len(turns))
        return tuple(
            Evidence(quote=turn.text.strip(), turn_index=index, at_ms=turn.start_ms)
            for index, turn in enumerate(turns[start:end], start)
            if turn.speaker == "agent" and turn.text.strip()
        )

    def grounds(self, name: str, statement: Statement | None, shown: bool = True) -> tuple[Ground, ...]:
        """That the statement shows the behaviour or act or, for a missing one, that even this nearest one does not."""
        if statement is None or (statement.declared and name not in statement.passages):
            return ()
        earlier = reversed(self.transcript.turns[: statement.turn_index])
        previous = next((turn.text for turn in earlier if (turn.speaker == "agent") != statement.by_agent), "")
        text, previous, *_ = statement.passages.get(name) or Passage(statement.sentence, previous)
        side: Side = "behaviours" if statement.by_agent else "acts"
        reading = Reading(side=side, name=name, text=text, previous=previous, shown=shown)
        probability = statement.shows([name])
        return (Ground(reading, probability if shown else 1 - probability, name not in statement.unproven),)

    def labels(self) -> tuple[tuple[str, ...], ...]:
        found: list[dict[str, Any]] = [{} for _ in self.transcript.turns]
        for statement in self.statements:
            for name, probability in statement.probabilities.items():
                if probability >= 0.5:
                    found[statement.turn_index][name] = None
        return tuple(map(tuple, found))
