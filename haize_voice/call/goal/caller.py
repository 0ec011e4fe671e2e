"""A caller with a goal: its answers, the remarks that it makes on the way, and when it gives up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from haize_voice.call.caller import AgentReply, CallerMove, Improvise, KeepWaiting, LiveCaller, Render, after_reply
from haize_voice.call.goal.answer import Answer
from haize_voice.call.goal.dialogue import again, answer_to, note_progress, to_statement
from haize_voice.call.goal.forms import in_chosen_forms
from haize_voice.call.goal.giving import with_volunteered
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.call.goal.other_answers import other_answer
from haize_voice.call.goal.stating_goal import close
from haize_voice.language.asking import cues, lines
from haize_voice.language.asking.questions import key_menu, questions_in
from haize_voice.language.asking.topics import simplified, telling_words
from haize_voice.model.case import DONE, GOAL, NO, YES, Case, PlannedTurn, role_of
from haize_voice.model.cue import Cue
from haize_voice.model.scenario import TASK_POINTS, TaskPoint

_MOST_ANSWERS = 40
_MOST_HOLDS = 3
_MOST_REPEATS = 4
_MOST_BY_ID = {DONE: 2, "lacks": 2, "rejects": 2, "withholds": 4}
"""How often it gives one answer to one question, with no new fact between. Twice that, if the wording varies."""


class GoalCaller(LiveCaller):
    def __init__(
        self,
        case: Case,
        memory: CallerMemory,
        prepared: Mapping[str, Cue],
        stored: Sequence[Cue] = (),
        has_llm: bool = False,
    ) -> None:
        """`stored` are an earlier call's turns. Each is sent in place of a new one with the same words."""
        super().__init__(case.reactions, case.improviser.turns if case.improviser else 0)
        self._case, self._memory, self._prepared, self._has_llm = case, memory, prepared, has_llm
        self._stored = list(stored)
        self._remarks = sorted(case.turns, key=lambda turn: TASK_POINTS.index(turn.at or "start"))
        self._chosen: Answer | None = None
        self._put_off = ""
        """The agent's question, where the caller made a remark instead of answering it."""
        self._doubt = ""
        self._holds = 0
        self._repeats: Counter[str | tuple[str, str]] = Counter()
        self._asked = ""
        self._answered: list[set[str]] = []
        self._has_given_up = False

    @property
    def unanswerable(self) -> str:
        return "" if self._memory.is_finished else self._doubt

    @property
    def may_hang_up(self) -> bool:
        return True

    def unsent(self) -> str | None:
        return f"the agent never called for turn {self._stored[0].turn.id}" if self._stored else None

    @property
    def upcoming(self) -> Cue | None:
        turn = self._foreseen()
        cue = turn and (self._stored_cue(turn) or self._prepared.get(turn.id))
        return cue if cue and (cue.anchor.event != "agent_done" or cue.asides) else None

    def interrupt(self) -> Cue:
        cue, turn = self.upcoming, self._foreseen()
        assert cue and turn
        self._chosen = None if turn in self._remarks else Answer(turn)
        self._stored = [other for other in self._stored if other is not cue]
        return cue

    def note_said(self, turn: PlannedTurn) -> None:
        super().note_said(turn)
        self._remarks = [remark for remark in self._remarks if remark.id != turn.id]
        chosen, self._chosen, self._holds = self._chosen, None, 0
        if chosen is None:
            return
        answer = replace(chosen, turn=turn)
        is_new = any(not self._memory.given[name] for name in turn.gives)
        self._repeats = Counter() if is_new else self._repeats
        self._repeats.update([turn.id, (turn.id, self._asked)])
        self._memory.note(answer)
        self._put_off = ""
        # A right read-back shows that the caller's guesses were good.
        self._doubt = answer.doubt or ("" if answer.is_final or answer.intent == "changes" else self._doubt)

    def respond(self, reply: AgentReply) -> CallerMove:
        self._note_reply(reply)
        self._chosen = None
        if self._gives_up_waiting:
            return None
        # An agent may take a remark at its last check for a yes.
        is_after_check = bool(self._put_off) and self._spoken[-1].at == "confirming"
        note_progress(reply.text, self._memory, is_after_check)
        self._put_off = "" if self._memory.is_finished else self._put_off
        if move := self._reaction_to(reply, more_to_say=True):
            return move
        words = simplified(reply.text)
        self._asked = " ".join(question.words for question in questions_in(reply.text)[-1:])
        asks = bool(self._asked or key_menu(reply.text))
        if not asks and self._holds < _MOST_HOLDS and cues.HOLDS.search(" ".join(words.split()[-12:])):
            self._holds += 1
            return KeepWaiting()
        answer = None if self._is_over(reply, asks) else self._answer(reply)
        if remark := self._due_remark(answer, reply.text):
            if answer is None or answer.intent == "closes":
                self._memory.is_served = True
            elif asks:
                self._put_off = self._put_off or reply.text
            return self._cue(remark)
        if (answer is None or answer.intent == "closes") and (improvised := self._improvise()):
            return self._improvised(improvised)
        if answer is None:
            return None
        self._chosen = answer
        if self._has_llm and answer.doubt and not answer.turn.gives and answer.intent != "goal":
            return self._improvised(Improvise(answer.doubt, answer.turn))
        return self._cue(answer.turn)

    def _is_over(self, reply: AgentReply, asks: bool) -> bool:
        memory, words = self._memory, simplified(reply.text)
        has_closed = memory.last is not None and memory.last.intent == "closes"
        leaves = cues.GOODBYE.search(words) or (cues.HANDOVER.search(words) and not cues.UNSETTLED.search(words))
        is_ending = self._spoken and not asks and (leaves or has_closed or (reply.takes_leave and memory.is_finished))
        return bool(is_ending) or self._has_given_up or memory.said.total() >= _MOST_ANSWERS

    def _answer(self, reply: AgentReply) -> Answer | None:
        memory = self._memory
        is_aside = bool(self._spoken) and role_of(self._spoken[-1].id) in ("scripted", "added")
        if not reply.answered and memory.last and not is_aside and not self._holds:
            answer: Answer | None = memory.last
        else:
            answer = answer_to(reply.text, memory, after_remark=bool(self._put_off))
        if answer is None and self._put_off:
            answer = answer_to(self._put_off, memory)
        if answer is None and "asks_to_repeat" in reply.behaviours:
            answer = again(memory)
        answer = answer or to_statement(reply.text, memory)
        if reply.answered and not is_aside and self._is_stuck(answer, reply.text):
            answer = other_answer(answer, reply.text, memory) or answer
        answer = with_volunteered(answer, memory)
        answer = replace(answer, turn=in_chosen_forms(answer.turn, memory))
        turn_id, last = answer.turn.id, memory.last
        is_repeated = last and (last.turn.id, last.is_final) == (turn_id, answer.is_final)
        if turn_id in (YES, NO) and (is_repeated or (answer.is_final and self._repeats[turn_id, self._asked])):
            answer = answer.worded(lines.CONFIRM if turn_id == YES else lines.REFUSE)  # The plain wording, at last.
        most = _MOST_BY_ID.get(turn_id, _MOST_REPEATS)
        if self._repeats[turn_id, self._asked] < most and self._repeats[turn_id] < 2 * most:
            return answer
        if answer.intent == "closes":
            return None
        self._has_given_up = True
        self._doubt = answer.doubt or self._doubt
        return close(memory, lines.CLOSE_UNASKED if memory.is_finished else lines.GIVE_UP)

    def _is_stuck(self, answer: Answer, reply: str) -> bool:
        """The agent asks much the same again. A guess gets one try, and an answer that seemed to fit gets two."""
        asked = telling_words(self._asked or simplified(reply))
        times = sum(
            2 * len(asked & before) >= max(len(asked), len(before)) for before in self._answered[-_MOST_REPEATS:]
        )
        self._answered.append(asked)
        return times >= (1 if answer.intent == "lacks" or not answer.facts else 2)

    def _due_remark(self, answer: Answer | None, reply: str) -> PlannedTurn | None:
        """A remark whose point the call has passed by is made at the next."""
        if not self._remarks or (self._spoken and self._spoken[-1].at == self._remarks[0].at):
            return next(iter(self._remarks), None)
        is_due = TASK_POINTS.index(self._remarks[0].at or "start") <= TASK_POINTS.index(self._point_of(answer, reply))
        return self._remarks[0] if is_due else None

    def _point_of(self, answer: Answer | None, reply: str) -> TaskPoint:
        if answer is None or answer.intent == "closes":
            return "end"
        # With a value that the agent has just turned down, the task may go no further.
        identity = {fact.name for fact in self._memory.facts if fact.identifies}
        words, is_asked_again = simplified(reply), answer.facts & {*self._memory.last_given} - identity
        is_refusal = (cues.NEGATION.search(words) or cues.LIMIT.search(words)) and not cues.NOT_UNDERSTOOD.search(words)
        if is_asked_again and is_refusal:
            return "end"
        if answer.is_final:
            return "confirming"
        conduct = self._memory.conduct
        # This is as far as a caller who cannot prove who they are may get.
        if answer.intent == "withholds" or any(self._memory.given[name] for name in answer.facts & {*conduct.wrong}):
            return "verified"
        has_said_who = identity.intersection(self._memory.given) if identity else self._memory.said["goal"]
        is_still_saying = identity & answer.facts or answer.intent in ("confirms", "lacks")
        return "verified" if has_said_who and not is_still_saying else "start"

    def _foreseen(self) -> PlannedTurn | None:
        """The next turn, where it can be known before the agent's question."""
        last, follows = self._spoken[-1] if self._spoken else None, self._case.conduct.follows
        last_id = last.id if last else ""
        for remark in self._remarks[:1]:
            if remark.at == "start" or (last and last.at == remark.at) or follows.get(remark.id) == last_id:
                return remark
        said = {turn.id for turn in self._spoken}
        unsaid = (
            turn
            for turn in self._case.answers
            if turn.id not in said and not any(self._memory.given[name] for name in turn.gives)
        )
        return next((turn for turn in unsaid if follows.get(turn.id, "" if turn.id == GOAL else None) == last_id), None)

    def _reaction_cue(self, turn: PlannedTurn) -> CallerMove:
        return self._cue(turn)

    def _improvised(self, request: Improvise) -> CallerMove:
        stored = next((cue for cue in self._stored if role_of(cue.turn.id) == "improvised"), None)
        return self._cue(stored.turn) if stored else request

    def _stored_cue(self, turn: PlannedTurn) -> Cue | None:
        said = turn.id, turn.words, turn.press
        return next((cue for cue in self._stored if (cue.turn.id, cue.turn.words, cue.turn.press) == said), None)

    def _cue(self, turn: PlannedTurn) -> Cue | Render:
        if cue := self._stored_cue(turn):
            self._stored = [other for other in self._stored if other is not cue]
            return after_reply(replace(cue, turn=turn.model_copy(update={"tones": cue.turn.tones})))
        attempt = sum(said.id == turn.id for said in self._spoken)
        cue = self._prepared.get(turn.id)
        if cue and not attempt and (cue.turn.words, cue.turn.press) == (turn.words, turn.press):
            return after_reply(replace(cue, turn=turn.model_copy(update={"tones": cue.turn.tones})))
        return Render(turn, attempt)
