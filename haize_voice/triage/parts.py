"""A failing case as numbered parts, any subset of which is a simpler case."""

from dataclasses import replace

from haize_voice.model.case import Case
from haize_voice.model.take import Call
from haize_voice.model.task import INCOMPLETE, TASK
from haize_voice.model.verdict import RuleResult
from haize_voice.perturb.catalogue import spec_of
from haize_voice.perturb.changes import Change, Insert, Move, Perturb, Reword, changes_in, without_changes
from haize_voice.triage.group_tests import Suspect
from haize_voice.triage.simpler import covers, cut_after_failure, with_effect_changed
from haize_voice.triage.suspicion import TOO_LATE, Suspicion

_ONE_MORE_CHANGE = 0.5
"""The sum of the changes' odds: how much less likely a cause is than one with a change fewer."""
_EVEN_SHARE = 0.25
"""Of those odds, what is spread evenly, in case the suspicion is wrong."""
_ONE_MORE_CHANGE_IN_BATCHES, _EVEN_SHARE_IN_BATCHES = 1.0, 0.6
"""A round that is lost costs more than a call, so batches trust the suspicion less."""
_SCRIPTED_TURN_ODDS, _REMARK_ODDS = 3.0, 0.7
_NARROWED_TURNS = 3


class Parts:
    """The parts are its changes, then each whole-call effect on single turns, then the written turns that may go."""

    def __init__(self, call: Call, result: RuleResult, clean: Case, suspicion: Suspicion, is_thorough: bool) -> None:
        """Unless it is thorough, only the turns after the evidence may go, and an effect narrows to one turn alone."""
        self._narrowed_turns = _NARROWED_TURNS if is_thorough else 1
        self._case, self._clean, self._suspicion = call.case, clean, suspicion
        self._changes = changes_in(call.case, clean)
        self._narrowed = [(index, one) for index, whole in enumerate(self._changes) for one in self._narrow(whole)]
        kept = {turn.id for turn in cut_after_failure(call, result).turns}
        added = {one.turn_id: index for index, one in enumerate(self._changes) if isinstance(one, Insert)}
        late = {turn.id: TOO_LATE for turn in call.case.turns if turn.id not in kept}
        spare = _spare_turns(call, result, kept, suspicion.depended_on) if is_thorough else {}
        self._turn_odds = {turn: odds for turn, odds in (spare | late).items() if turn not in added}
        first = len(self._changes) + len(self._narrowed)
        self._written = {turn: first + place for place, turn in enumerate(self._turn_odds)}
        self._turn_parts = added | self._written
        self.size = first + len(self._written)

    def _narrow(self, change: Change) -> list[Perturb]:
        if not isinstance(change, Perturb) or change.at is not None or spec_of(change.effect()).scope != "either":
            return []
        taken = {effect.turn for effect in self._case.effects if effect.name == change.name}
        audible = {turn.id for turn in self._case.all_turns() if turn.words or turn.play or turn.sound or turn.press}
        latest_first = [turn for turn in reversed(self._suspicion.turns_before) if turn in audible - taken]
        likeliest = sorted(latest_first, key=lambda turn: -self._suspicion.of_turn(turn))
        return [replace(change, at=turn) for turn in likeliest[: self._narrowed_turns]]

    def suspects(self, for_a_batch: bool) -> list[Suspect]:
        changes = [*self._changes, *(one for _, one in self._narrowed)]
        weights = [self._suspicion.of_change(change) for change in changes]
        total, even = (
            (_ONE_MORE_CHANGE_IN_BATCHES, _EVEN_SHARE_IN_BATCHES) if for_a_batch else (_ONE_MORE_CHANGE, _EVEN_SHARE)
        )
        in_time = [not self._suspicion.is_too_late(change) for change in changes]
        by_suspicion, evenly = (1 - even) / max(sum(weights), 1), even / max(sum(in_time), 1)
        weights = [total * (by_suspicion * own + evenly * is_in) for own, is_in in zip(weights, in_time, strict=True)]
        suspects = []
        for index in range(len(self._changes)):
            narrow = [part for part, (whole, _) in enumerate(self._narrowed, len(self._changes)) if whole == index]
            forms = [({part}, part) for part in narrow] + [({index, *narrow}, index)]
            odds = [(frozenset(parts | self._rests_on(changes[part])), weights[part]) for parts, part in forms]
            suspects.append(Suspect(odds, [index, *narrow]))
        turns = ((part, self._turn_odds[turn]) for turn, part in self._written.items())
        return suspects + [Suspect([(frozenset({part}), odds)], [part], is_counted=False) for part, odds in turns]

    def _rests_on(self, change: Change) -> set[int]:
        is_on_a_turn = isinstance(change, Perturb | Reword | Move) and change.at in self._turn_parts
        return {self._turn_parts[change.at or ""]} if is_on_a_turn else set()

    def case_of(self, parts: frozenset[int]) -> Case:
        case, undone = self._case, [one for index, one in enumerate(self._changes) if index not in parts]
        for part, (index, one) in enumerate(self._narrowed, len(self._changes)):
            if part in parts and index not in parts:
                case = with_effect_changed(case, replace(one, at=None).effect(), turn=one.at)
        dropped = {turn for turn, part in self._written.items() if part not in parts}
        # Undoing nothing still forgets what the dropped turns' effects followed.
        return without_changes(without_changes(case, self._clean, undone).without_turns(dropped), self._clean, ())

    def held_by(self, case: Case, at_any_strength: bool = False) -> frozenset[int]:
        theirs, turns = changes_in(case, self._clean), {turn.id for turn in case.all_turns()}
        own = enumerate((*self._changes, *(one for _, one in self._narrowed)))
        held = {part for part, change in own if any(covers(one, change, at_any_strength) for one in theirs)}
        return frozenset(held | {part for turn, part in self._written.items() if turn in turns})

    def is_direct_test(self, case: Case) -> bool:
        """A change that this case lacks may have hidden the bug there, and is not trusted to show another needed."""
        theirs = changes_in(case, self._clean)

        def are_alike(one: Change, other: Change) -> bool:
            return covers(one, other, at_any_strength=True) or covers(other, one, at_any_strength=True)

        has_no_other = all(any(are_alike(one, own) for own in self._changes) for one in theirs)
        return has_no_other or all(any(are_alike(one, own) for one in theirs) for own in self._changes)


def _spare_turns(call: Call, result: RuleResult, kept: set[str], depended_on: set[str]) -> dict[str, float]:
    """Those that the violation does not depend on, unless a reaction would only say them again, with their odds."""
    case, standard = call.case, call.task_standard
    if result.rule == TASK.id and standard and (standard.expect or result.slot == INCOMPLETE):
        return {}  # What is expected is expected of the whole script.
    answered_anyway = {act for reaction in case.reactions if reaction.turn for act in reaction.turn.act}
    turns = [turn for turn in case.turns if turn.id in kept]
    return {
        turn.id: _REMARK_ODDS if case.has_goal and turn.provokes != result.rule else _SCRIPTED_TURN_ODDS
        for turn in (turns if case.has_goal else turns[:-1])
        if turn.id not in depended_on and not answered_anyway & set(turn.act)
    }
