"""What the voice engine and a text call ask of any caller, and what all callers do alike."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from haize_voice.call.amount_check import check_amount
from haize_voice.model.case import PlannedReaction, PlannedTurn
from haize_voice.model.cue import Anchor, Cue


@dataclass(frozen=True)
class AgentReply:
    """What the agent said since the caller's last turn. `answered` is false when the caller gave up waiting."""

    text: str
    behaviours: frozenset[str]
    answered: bool = True
    is_exact: bool = False
    """It came as text, and was not transcribed."""

    @property
    def takes_leave(self) -> bool:
        """After a goodbye, or on putting the caller through, an agent is right to say no more."""
        transfers = "offers_transfer" in self.behaviours and not self.text.rstrip().endswith("?")
        return transfers or "says_goodbye" in self.behaviours


@dataclass(frozen=True)
class Render:
    """A request for a turn that could not be prepared before the call."""

    turn: PlannedTurn
    attempt: int = 0


@dataclass(frozen=True)
class Improvise:
    """A request for an LLM's next line."""

    question: str = ""
    """What a caller with a goal could not answer."""
    fallback: PlannedTurn | None = None
    """What it says if the LLM cannot answer either."""


@dataclass(frozen=True)
class KeepWaiting:
    """The agent asked for a moment."""


CallerMove = Cue | Render | Improvise | KeepWaiting | None
"""None means that the caller has nothing left to say."""
Similarity = Callable[[str, Sequence[str]], Sequence[float]]
"""How near in meaning a text is to each of the others, as a cosine."""


class LiveCaller(ABC):
    def __init__(self, reactions: Sequence[PlannedReaction], improvised_turns: int) -> None:
        self._reactions = reactions
        self._improvised_turns = improvised_turns
        self._spoken: list[PlannedTurn] = []
        self._agent_said_goodbye = False
        self._fired: Counter[int] = Counter()
        self._unanswered_in_a_row = 0

    @abstractmethod
    def respond(self, reply: AgentReply) -> CallerMove: ...

    @property
    @abstractmethod
    def upcoming(self) -> Cue | None:
        """The turn that it expects to say next. Its anchor and asides act on the reply that is still to come."""

    @abstractmethod
    def interrupt(self) -> Cue:
        """Take the upcoming turn without having heard the reply."""

    @property
    @abstractmethod
    def may_hang_up(self) -> bool:
        """Whether the reply to come may be the last that it waits for."""

    @abstractmethod
    def unsent(self) -> str | None:
        """On a replay, what was stored and never sent."""

    @property
    def unanswerable(self) -> str:
        """A question that it could not answer, and did not get past."""
        return ""

    def note_said(self, turn: PlannedTurn) -> None:
        self._spoken.append(turn)

    def heard_goodbye(self, talked_over: AgentReply) -> bool:
        """Whether the agent has taken its leave, perhaps in words that `respond` never got."""
        self._agent_said_goodbye = self._agent_said_goodbye or talked_over.takes_leave
        return self._agent_said_goodbye

    def _note_reply(self, reply: AgentReply) -> None:
        self._unanswered_in_a_row = 0 if reply.answered else self._unanswered_in_a_row + 1
        if reply.answered and reply.text:
            self._agent_said_goodbye = reply.takes_leave

    @property
    def _gives_up_waiting(self) -> bool:
        return self._unanswered_in_a_row > (0 if self._agent_said_goodbye else 2)

    def _reaction_to(self, reply: AgentReply, more_to_say: bool) -> CallerMove:
        for position, reaction in enumerate(self._reactions):
            applies = reaction.hears in reply.behaviours and self._fired[position] < reaction.times
            if applies and (move := self._react(reaction, reply, more_to_say)) is not None:
                self._fired[position] += 1
                return move
        return None

    def _react(self, reaction: PlannedReaction, reply: AgentReply, more_to_say: bool) -> CallerMove:
        if reaction.turn:
            return self._reaction_cue(reaction.turn)
        if reaction.do == "wait":
            return None if reply.text.rstrip().endswith("?") else KeepWaiting()
        if reaction.do == "repeat":
            return self._repeat()
        return Render(turn) if (turn := check_amount(reply.text, self._spoken, more_to_say)) else None

    @abstractmethod
    def _reaction_cue(self, turn: PlannedTurn) -> CallerMove: ...

    def _repeat(self) -> Render | None:
        last = next((turn for turn in reversed(self._spoken) if not turn.wait), None)
        if last is None or last.sound:
            return None  # After a mumble or a cough, the agent wants the answer that is still to come.
        return Render(last, attempt=sum(turn.id == last.id for turn in self._spoken))

    def _improvise(self) -> Improvise | None:
        if not self._improvised_turns or self._agent_said_goodbye:
            return None
        self._improvised_turns -= 1
        return Improvise()


def after_reply(cue: Cue) -> Cue:
    """The reply is over, so a plan to interrupt it no longer applies."""
    return cue if cue.anchor.event == "agent_done" else replace(cue, anchor=Anchor())
