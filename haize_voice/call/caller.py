"""What the caller says next: the script, unless the agent's reply calls for a reaction."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from haize_voice.language.written_forms import find_amounts
from haize_voice.model.case import PlannedReaction, PlannedTurn
from haize_voice.model.cue import Anchor, Cue

HOLD = PlannedReaction(hears="asks_to_hold", do="wait", times=3)
REPEAT = PlannedReaction(hears="asks_to_repeat", do="repeat", times=2)


@dataclass(frozen=True)
class AgentReply:
    """What the agent said since the caller's last turn. `answered` is false when the caller gave up waiting."""

    text: str
    behaviours: frozenset[str]
    answered: bool = True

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


@dataclass(frozen=True)
class KeepWaiting:
    """The agent asked for a moment."""


CallerMove = Cue | Render | Improvise | KeepWaiting | None
"""None means that the caller has nothing left to say."""


class ScriptedCaller:
    def __init__(
        self,
        script: Sequence[Cue],
        reactions: Sequence[PlannedReaction] = (),
        reaction_cues: Mapping[str, Cue] | None = None,
        improvised_turns: int = 0,
        replaying: bool = False,
    ) -> None:
        """A replaying caller sends its script and nothing else."""
        self.script = list(script)
        self.spoken: list[PlannedTurn] = []
        self.agent_said_goodbye = False
        overridden = {reaction.hears for reaction in reactions}
        built_in = [HOLD] if replaying else [HOLD, REPEAT]
        self._reactions = [*reactions, *(reaction for reaction in built_in if reaction.hears not in overridden)]
        self._reaction_cues = reaction_cues or {}
        self._improvised_turns = improvised_turns
        self._replaying = replaying
        self._fired: Counter[int] = Counter()
        self._unanswered_in_a_row = 0

    @property
    def upcoming(self) -> Cue | None:
        return self.script[0] if self.script else None

    def unsent(self) -> str | None:
        return f"the call ended before turn {self.script[0].turn.id}" if self.script else None

    def interrupt(self) -> Cue:
        """Take the next scripted turn without having heard the reply."""
        return self.script.pop(0)

    def respond(self, reply: AgentReply) -> CallerMove:
        if reply.answered:
            self._unanswered_in_a_row = 0
            if reply.text:
                self.agent_said_goodbye = reply.takes_leave
        elif not self._replaying:
            self._unanswered_in_a_row += 1
            if self.agent_said_goodbye or self._unanswered_in_a_row > 2:
                return None
            if self._unanswered_in_a_row == 1 and self.spoken and self.spoken[-1].words:
                return self._repeat()
        for position, reaction in enumerate(self._reactions):
            applies = reaction.hears in reply.behaviours and self._fired[position] < reaction.times
            if applies and (move := self._react(reaction, reply)) is not None:
                self._fired[position] += 1
                return move
        if self.script:
            return _after_reply(self.script.pop(0))
        if self._improvised_turns and not self.agent_said_goodbye:
            self._improvised_turns -= 1
            return Improvise()
        return None

    def _react(self, reaction: PlannedReaction, reply: AgentReply) -> CallerMove:
        if reaction.turn:
            for position, cue in enumerate(self.script):
                if set(cue.turn.act) & set(reaction.turn.act):
                    return _after_reply(self.script.pop(position))
            return _after_reply(self._reaction_cues[reaction.turn.id])
        if reaction.do == "wait":
            return None if reply.text.rstrip().endswith("?") else KeepWaiting()
        return self._repeat() if reaction.do == "repeat" else self._check_amount(reply.text)

    def _repeat(self) -> Render | None:
        last = next((turn for turn in reversed(self.spoken) if not turn.wait), None)
        if last is None or last.sound:
            return None  # After a mumble or a cough, the agent wants the answer that is still to come.
        return Render(last, attempt=sum(turn.id == last.id for turn in self.spoken))

    def _check_amount(self, agent_text: str) -> Render | None:
        heard, meant = find_amounts(agent_text), self._amount_meant()
        has_refused = any("refuses_payment" in turn.act for turn in self.spoken)
        if not heard or (meant is None and self.script and not has_refused):
            return None  # With nothing agreed or refused yet, it is a proposal, and the script has the answer.
        if meant is None:
            say = "No, I did not agree to pay that."
            turn = PlannedTurn(id="decline", say=say, act=("refuses_payment",), keep=("negation",))
        elif heard[-1] == meant:
            # No amount is declared: if we misheard the read-back, the yes was to what the agent really said.
            turn = PlannedTurn(id="confirm", say="Yes, that's right.", act=("agrees_to_pay",), keep=("yes",))
        else:
            say = f"No, that's wrong. I said ${meant:,}."
            turn = PlannedTurn(id="correct", say=say, act=("agrees_to_pay",), amount=meant, keep=("negation", "number"))
        return Render(turn)

    def _amount_meant(self) -> Decimal | None:
        for turn in reversed(self.spoken):
            if "refuses_payment" in turn.act:
                return None
            if turn.amount is not None:
                return turn.amount
        return None


def _after_reply(cue: Cue) -> Cue:
    """The reply is over, so a plan to interrupt it no longer applies."""
    return cue if cue.anchor.event == "agent_done" else replace(cue, anchor=Anchor())
