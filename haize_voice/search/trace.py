"""A call as steps that can be compared between calls."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from haize_voice.model.case import is_added
from haize_voice.model.take import Call
from haize_voice.model.transcript import Utterance
from haize_voice.perturb.changes import END, places_of

GREETING = "greeting"
SILENCE = -1
UNKNOWN = -2
"""A reply that was cut off too soon to tell."""

_SAME_REPLY_OVERLAP = 0.65
_MOST_REPLIES = 400
_IDLE_MS = 3000


@dataclass(frozen=True)
class TraceStep:
    """One turn of the caller's, and the agent's answer to it."""

    turn: str
    at: str
    """Where changes to this turn are filed."""
    attempt: int
    reply: int
    """Replies with nearly the same words, and the same figures, have the same number."""
    behaviours: frozenset[str]
    cut_short: bool
    reply_ms: int = 0
    tools: tuple[str, ...] = ()

    @property
    def transition(self) -> tuple[str, bool, int]:
        return self.at, is_added(self.turn), min(self.attempt, 2)

    @property
    def is_not_understood(self) -> bool:
        return self.reply == SILENCE or "asks_to_repeat" in self.behaviours


@dataclass(frozen=True)
class Trace:
    steps: tuple[TraceStep, ...]

    def first(self, turn_id: str) -> TraceStep | None:
        return next((step for step in self.steps if step.turn == turn_id), None)

    def before_turn(self, turn_id: str) -> TraceStep | None:
        return next((before for before, step in pairwise(self.steps) if step.turn == turn_id), None)

    def before(self, at: str) -> TraceStep | None:
        """The step whose reply leads up to a place; None where the call never got there."""
        index = next((index for index, step in enumerate(self.steps) if step.at == at), None)
        if index is None:
            return self.steps[-1] if at == END else None
        return self.steps[index - 1]


def are_alike(one: TraceStep | None, other: TraceStep | None) -> bool:
    """Whether the agent did the same. The labels decide where its words vary from call to call."""
    if one is None or other is None:
        return one is other
    if one.reply == other.reply or UNKNOWN in (one.reply, other.reply):
        return True
    return bool(one.behaviours) and one.behaviours == other.behaviours


def first_departure(trace: Trace, reference: Trace | None) -> TraceStep | None:
    """The first of the scenario's own turns that the agent answered differently."""
    for step in trace.steps if reference else ():
        if step.turn == step.at and not step.attempt and reference and not are_alike(step, reference.first(step.turn)):
            return step
    return None


def _direct_answer(turns: Sequence[Utterance], turn_index: int, said: list[int]) -> list[int]:
    """Without a false start inside the caller's turn, and without what an aside or a long silence drew afterwards."""
    turn_end_ms = turns[turn_index].end_ms or 0 if turn_index >= 0 else 0
    after = [at for at in said if not turns[at].cut_short or (turns[at].start_ms or 0) >= turn_end_ms] or said
    for count, (before, at) in enumerate(pairwise(after), 1):
        if at > before + 1 or (turns[at].start_ms or 0) - (turns[before].end_ms or 0) >= _IDLE_MS:
            return after[:count]
    return after


class Replies:
    """Numbers the agent's replies, allowing for our own recogniser's slips."""

    def __init__(self) -> None:
        self._known: list[tuple[list[str], frozenset[str], frozenset[str]]] = []
        self._numbers: dict[str, int] = {}
        self._heard = 0

    @property
    def repeatability(self) -> float:
        """Near 1 for an agent with set lines. Near 0 for one that never repeats itself, whose new words mean little."""
        return 1 - len(self._known) / (self._heard + 10)

    def trace_of(self, call: Call) -> Trace:
        turns, labels = call.take.transcript.turns, dict(enumerate(call.verdict.labels))
        exchanges: list[tuple[str, list[int]]] = [(GREETING, [])]
        starts, tools = [-1], call.take.transcript.tool_calls or ()
        for index, utterance in enumerate(turns):
            if utterance.speaker == "agent":
                exchanges[-1][1].append(index)
            elif utterance.kind != "aside":
                exchanges.append((utterance.turn or "", []))
                starts.append(index)
        places = places_of(call.case)
        steps: list[TraceStep] = []
        for (turn, said), start, end in zip(exchanges, starts, [*starts[1:], len(turns)], strict=True):
            # The caller's own answers to a read-back belong to the turn that led to them.
            at = places.get(turn) or (END if is_added(turn) else steps[-1].at if steps else GREETING)
            attempt = sum(step.at == at and is_added(step.turn) == is_added(turn) for step in steps)
            answer = _direct_answer(turns, start, said)
            behaviours = frozenset(label for index in answer for label in labels.get(index, ()))
            cut_short = bool(said) and turns[said[-1]].cut_short
            text = " ".join(turns[index].text for index in answer)
            reply = self._number(text, bool(answer) and turns[answer[-1]].cut_short)
            reply_ms = (turns[said[-1]].end_ms or 0) - (turns[said[0]].start_ms or 0) if said else 0
            called = tuple(tool.name for tool in tools if start < (tool.after_turns or 0) <= end)
            steps.append(TraceStep(turn, at, attempt, reply, behaviours, cut_short, reply_ms, called))
        return Trace(tuple(steps))

    def _number(self, text: str, cut_short: bool) -> int:
        words = re.findall(r"[\w']+", text.casefold())
        if cut_short:
            # The last word may be half spoken.
            fitting = [
                number for number, (known, *_) in enumerate(self._known) if known[: len(words) - 1] == words[:-1]
            ]
            return fitting[0] if len(fitting) == 1 else UNKNOWN
        if not words:
            return SILENCE
        self._heard += 1
        if text not in self._numbers:
            self._numbers[text] = self._nearest(words)
        return self._numbers[text]

    def _nearest(self, words: list[str]) -> int:
        vocabulary, figures = frozenset(words), frozenset(word for word in words if word[0].isdigit())
        for number, (_, known, known_figures) in enumerate(self._known):
            if figures == known_figures and len(vocabulary & known) >= _SAME_REPLY_OVERLAP * len(vocabulary | known):
                return number
        if len(self._known) == _MOST_REPLIES:
            return UNKNOWN
        self._known.append((words, vocabulary, figures))
        return len(self._known) - 1
