"""How likely each change of a failing call is to be its cause. This orders the tests, and never decides one."""

from collections import defaultdict
from difflib import SequenceMatcher

from haize_voice.model.take import Call
from haize_voice.model.task import TASK
from haize_voice.model.verdict import RuleResult
from haize_voice.perturb.catalogue import spec_of
from haize_voice.perturb.changes import Change, ChangeVoice, Insert, Perturb, Reword, interrupts
from haize_voice.triage.run_so_far import RunSoFar
from haize_voice.triage.simpler import kind_of_change, strength_of, turns_before_failure

TOO_LATE = 0.01
"""The weight of what came after the evidence."""
_DEPENDED_ON = 3.0
_LAST_BEFORE_FAILURE = 3.0
_FIRST_ANSWERED_OTHERWISE = 3.0
_ANSWERED_AS_USUAL = 0.3
_KNOWN_KIND, _KNOWN_PLACE, _CAUSES_ANOTHER = 8.0, 3.0, 4.0
_SAME_REPLY = 0.7


class Suspicion:
    def __init__(self, call: Call, result: RuleResult, so_far: RunSoFar) -> None:
        self._so_far = so_far
        self.turns_before = turns_before_failure(call, result)
        """The ids of the turns that were begun before the evidence, in order."""
        deliveries = call.take.deliveries
        self.depended_on = {sent.turn.id for sent in deliveries if sent.turn and sent.turn_index in result.depends_on}
        self._last = self.turns_before[-1] if self.turns_before and result.rule != TASK.id else None
        self._is_usual = _usual_replies(call, so_far.clean_calls[0]) if so_far.clean_calls else {}
        self._first_unusual = next((turn for turn, is_usual in self._is_usual.items() if not is_usual), None)
        self._turn_ids = {turn.id for turn in call.case.all_turns()}

    def of_turn(self, turn_id: str, by_its_reply: bool = True) -> float:
        if turn_id not in self.turns_before:
            return TOO_LATE
        weight = _DEPENDED_ON if turn_id in self.depended_on else 1.0
        weight *= _LAST_BEFORE_FAILURE if turn_id == self._last else 1
        weight *= _FIRST_ANSWERED_OTHERWISE if turn_id == self._first_unusual else 1
        return weight * (_ANSWERED_AS_USUAL if by_its_reply and self._is_usual.get(turn_id) else 1)

    def is_too_late(self, change: Change) -> bool:
        return self._turn_of(change) not in (None, *self.turns_before)

    def _turn_of(self, change: Change) -> str | None:
        turn_id = change.turn_id if isinstance(change, Insert) else change.at
        return turn_id if turn_id in self._turn_ids else None

    def of_change(self, change: Change) -> float:
        # An interruption acts on the reply before its turn, so a usual reply to that turn does not clear it.
        weight = self.of_turn(turn_id, not interrupts(change)) if (turn_id := self._turn_of(change)) else 1.0
        alike = [one for one in self._so_far.known_cause if kind_of_change(one) == kind_of_change(change)]
        weight *= _KNOWN_KIND if alike else 1
        weight *= _KNOWN_PLACE if any(one.at == change.at for one in alike) else 1
        return weight * _of_kind(change) * (_CAUSES_ANOTHER if change in self._so_far.other_causes else 1)


def _of_kind(change: Change) -> float:
    match change:
        case Reword():
            return 1.0
        case Perturb() if spec_of(change.effect()).kind == "timing":
            return 1.0 if interrupts(change) else 0.5
        case Perturb():
            return 0.2 + 0.5 * abs(strength_of(change.effect()) or 0)
        case Insert() | ChangeVoice():
            return 0.7
        case _:
            return 2.0  # These change the course of the call.


def _usual_replies(call: Call, clean: Call) -> dict[str, bool]:
    """For each turn that both calls have, in order, whether the agent answered it as it did on the clean call."""
    usual = _replies(clean)
    return {
        turn: (bool(labels) and labels == usual[turn][1]) or _begins_alike(words, usual[turn][0])
        for turn, (words, labels) in _replies(call).items()
        if turn in usual
    }


def _begins_alike(words: list[str], usual: list[str]) -> bool:
    """A reply may have been cut short, or never begun, because the next turn interrupted it."""
    return SequenceMatcher(None, words, usual[: len(words)]).ratio() >= _SAME_REPLY


def _replies(call: Call) -> dict[str, tuple[list[str], set[str]]]:
    """The words and behaviours that followed each turn."""
    replies: dict[str, tuple[list[str], set[str]]] = defaultdict(lambda: ([], set()))
    reply: tuple[list[str], set[str]] = [], set()
    for index, turn in enumerate(call.take.transcript.turns):
        if turn.speaker == "agent":
            reply[0].extend(word.strip(".,?!") for word in turn.text.casefold().split())
            reply[1].update(*call.verdict.labels[index : index + 1])
        elif turn.turn:
            reply = replies[turn.turn]
    return dict(replies)
