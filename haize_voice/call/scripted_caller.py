"""A caller who follows a script, unless the agent's reply calls for a reaction."""

from collections.abc import Mapping, Sequence

from haize_voice.call.caller import AgentReply, CallerMove, LiveCaller, Similarity, after_reply
from haize_voice.call.question_order import likest_question
from haize_voice.model.case import PlannedReaction, PlannedTurn
from haize_voice.model.cue import Cue

HOLD = PlannedReaction(hears="asks_to_hold", do="wait", times=3)
REPEAT = PlannedReaction(hears="asks_to_repeat", do="repeat", times=2)


class ScriptedCaller(LiveCaller):
    def __init__(
        self,
        script: Sequence[Cue],
        reactions: Sequence[PlannedReaction] = (),
        reaction_cues: Mapping[str, Cue] | None = None,
        improvised_turns: int = 0,
        replaying: bool = False,
        similarity: Similarity | None = None,
    ) -> None:
        """A replaying caller sends its script and nothing else. Turns that have `asked` need `similarity`."""
        overridden = {reaction.hears for reaction in reactions}
        built_in = [one for one in ([HOLD] if replaying else [HOLD, REPEAT]) if one.hears not in overridden]
        super().__init__([*reactions, *built_in], improvised_turns)
        self._script = list(script)
        self._reaction_cues = reaction_cues or {}
        self._replaying, self._similarity = replaying, similarity

    @property
    def upcoming(self) -> Cue | None:
        return self._script[0] if self._script else None

    @property
    def may_hang_up(self) -> bool:
        return not self._script or self._script[0].turn.hang_up

    def unsent(self) -> str | None:
        return f"the call ended before turn {self._script[0].turn.id}" if self._script else None

    def interrupt(self) -> Cue:
        return self._script.pop(0)

    def respond(self, reply: AgentReply) -> CallerMove:
        self._note_reply(reply)
        if not self._replaying:
            if self._gives_up_waiting:
                return None
            if self._unanswered_in_a_row == 1 and self._spoken and self._spoken[-1].words:
                return self._repeat()
        if move := self._reaction_to(reply, more_to_say=bool(self._script)):
            return move
        return after_reply(self._script.pop(self._position_for(reply))) if self._script else self._improvise()

    def _position_for(self, reply: AgentReply) -> int:
        """The next turn, unless it and a later one both answer questions, and the agent has asked the later one's."""
        questions = [cue.turn.asked for cue in self._script]
        if not self._similarity or not questions[0] or not reply.text:
            return 0
        return likest_question(reply.text, questions, self._similarity)

    def _reaction_cue(self, turn: PlannedTurn) -> Cue:
        for position, cue in enumerate(self._script):
            if set(cue.turn.act) & set(turn.act):
                return after_reply(self._script.pop(position))
        return after_reply(self._reaction_cues[turn.id])
