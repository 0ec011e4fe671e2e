"""What a search may have a caller with a goal do: speak early, choose otherwise, change its mind, or say no."""

from collections.abc import Collection, Iterator
from itertools import cycle, pairwise
from typing import get_args

from haize_voice.language.asking import cues, lines
from haize_voice.language.asking.known_fact import KnownFact
from haize_voice.language.asking.other_values import other_values
from haize_voice.language.asking.questions import options_offered
from haize_voice.model.case import DONE, GOAL, YES, Case, PickingManner, answer_id, role_of
from haize_voice.model.scenario import TASK_POINTS, Scenario
from haize_voice.model.take import Call
from haize_voice.perturb.changes import ChangeMind, ConductChange, Decline, Move, Pick, Prefer, Volunteer
from haize_voice.search.effect_range import WHILE_WAITING


class ConductRange:
    def __init__(self, scenario: Scenario, clean: Case, fixed_facts: Collection[str] = ()) -> None:
        """Rules depend on the values of `fixed_facts`."""
        self._scenario, self._clean, self._fixed = scenario, clean, fixed_facts
        self._follows: dict[str, str] = {}
        self._given: set[str] = set()
        self._offered: dict[str, list[str]] = {}
        self._facts = [
            KnownFact(name, value, scenario.kind_of(name))
            for turn in clean.answers[1:]
            for name, value in turn.gives.items()
        ]
        self.changes = list(self._changes())

    def note_clean(self, call: Call) -> None:
        """The clean call shows what the agent asks for, in what order, and which options it has."""
        said = [sent.turn for sent in call.take.deliveries if sent.turn]
        self._follows = dict(
            reversed([(second, first) for first, second in pairwise(["", *(turn.id for turn in said)])])
        )
        self._given = {name for turn in said for name in turn.gives}
        for asked, answer in pairwise(call.take.transcript.turns):
            self._offered |= dict.fromkeys(answer.gives, options_offered(asked.text) if answer.gives else [])
        self.changes = list(self._changes())

    @property
    def facts_with_options(self) -> list[str]:
        return [fact for fact, options in self._offered.items() if options]

    def is_in_use(self, turn_id: str) -> bool:
        """False for an answer that the clean call did not need."""
        return role_of(turn_id) != "answer" or not self._follows or turn_id in self._follows

    def fitted(self, case: Case) -> Case:
        """A fact that the task does not need is never volunteered, since it could change what is asked for."""
        if not case.has_goal:
            return case
        volunteers = {name: after for name, after in case.conduct.volunteers.items() if name in self._given}
        waiting = {effect.turn for effect in case.effects if effect.name in WHILE_WAITING}
        at_points = {"confirming": YES, "end": DONE}
        usual = {turn.id: at_points.get(turn.at or "", "") if turn.is_added else turn.id for turn in case.all_turns()}
        follows = {
            turn: self._follows[like] for turn, like in usual.items() if turn in waiting and like in self._follows
        }
        return case.with_conduct(volunteers=volunteers, follows=follows)

    def _changes(self) -> Iterator[ConductChange]:
        clean = self._clean
        if not clean.has_goal or not self._scenario.fuzz.wording:
            return
        for before, turn in zip((None, *clean.turns), clean.turns, strict=False):
            if (before is None or before.at != turn.at) and not any(one.hang_up for one in clean.turns):
                yield from (Move(turn.id, point) for point in TASK_POINTS if point != turn.at)
        if clean.turns or clean.conduct.declines or clean.conduct.changes:
            return
        facts = [fact for fact in self._facts if fact.truth is None and (fact.name in self._given or not self._follows)]
        names = [fact.name for fact in facts if fact.name not in clean.answers[0].gives]
        chosen = [fact.name for fact in facts if not fact.identifies and fact.name in names]
        groups = [chosen, names, chosen[::-1], *([name] for name in names)]
        yield from dict.fromkeys(Volunteer(GOAL, tuple(group)) for group in groups if group)
        yield from (Volunteer(answer_id(first), (second,)) for first, second in pairwise(names))
        yield Decline()
        is_a_change = cues.ASKS_FOR_A_CHANGE.search(clean.answers[0].words)
        manners = [manner for manner in get_args(PickingManner) if manner != "switching" or is_a_change]
        yield from map(Pick, manners if any(self._offered.values()) else ())
        expected = "".join(expectation.model_dump_json() for expectation in self._scenario.expect)
        # An expectation that spells a value out would not follow the change.
        for fact in (fact for fact in facts if not expected or f"{{{fact.name}}}" in expected):
            others = [] if fact.name in self._fixed else other_values(fact, self._offered.get(fact.name, ()))
            # Nobody moves money from an account to itself.
            others = [one for one in others if not any(fact.kind.same(one, taken.value) for taken in facts)]
            wordings = lines.CHANGES_OF_MIND if fact.is_chosen or fact.about == "amount" else lines.CHANGES_OF_MIND[:1]
            yield from (ChangeMind(fact.name, *pair) for pair in zip(cycle(others[:2]), wordings, strict=False))
            yield from (Prefer(fact.name, other) for other in others if fact.name in names and not fact.identifies)
