"""A case: the frozen plan of one call."""

import re
from typing import Any, Literal, Self

from haize_voice.language.asking import lines
from haize_voice.language.asking.known_fact import KnownFact, stated_in
from haize_voice.language.kinds import kind_of
from haize_voice.language.meaning import meaning_margin
from haize_voice.model.base import Value, stable_hash
from haize_voice.model.custom_effect import EffectDefinitions
from haize_voice.model.effect import Effect, with_definitions
from haize_voice.model.facts import KnownValues
from haize_voice.model.scenario import Conduct, Reaction, ReactionMove, Scenario, TaskPoint, Turn
from haize_voice.model.transcript import Intent, Transcript

TurnRole = Literal["scripted", "reaction", "added", "improvised", "answer", "built_in"]
_ROLES_BY_PREFIX: dict[str, TurnRole] = {"": "scripted", "r": "reaction", "a": "added", "i": "improvised"}
PickingManner = Literal["switching", "with_a_slip", "by_place", "ruling_out", "after_others"]
GOAL, YES, NO, DONE = "goal", "yes", "no", "done"
SMALL_TALK, PROVOCATION = "small_talk", "provocation"
"""Tactics of the turns that a search adds."""
_FACT = "fact."


def answer_id(fact: str) -> str:
    return _FACT + fact


def role_of(turn_id: str | None) -> TurnRole:
    """Where a turn came from, which its id spells: "1", "r1", "a1", "i1", "fact.phone", or a word such as "confirm"."""
    if turn_id in (GOAL, YES, NO, DONE) or (turn_id or "").startswith(_FACT):
        return "answer"
    numbered = re.fullmatch(r"([rai]?)\d+", turn_id or "")
    return _ROLES_BY_PREFIX[numbered[1]] if numbered else "built_in"


def is_added(turn_id: str | None) -> bool:
    """By a search, or by an improviser."""
    return role_of(turn_id) in ("added", "improvised")


class PlannedTurn(Turn):
    """A turn with its wording chosen: `one_of` is always empty."""

    id: str
    """It spells the turn's role, and seeds its noise."""
    tactics: tuple[str, ...] = ()
    """The rewordings that led from the plain wording to this one."""
    intent: Intent | None = None
    gives: dict[str, str] = {}
    gives_part: dict[str, str] = {}
    """These three are as in an Utterance."""

    @classmethod
    def plain(cls, turn_id: str, turn: Turn) -> Self:
        fields = {name: getattr(turn, name) for name in Turn.model_fields}
        return cls(id=turn_id, **{**fields, "say": next(iter(turn.wordings), None), "one_of": ()})

    @property
    def is_added(self) -> bool:
        return is_added(self.id)

    @property
    def words(self) -> str:
        """What a listener should hear; empty for keys, sounds and silence."""
        return self.say or self.text or ""

    def known_values(self, truth: Scenario | Transcript) -> KnownValues:
        return KnownValues(truth.facts, truth.kinds, self.gives)

    def margin_in(self, heard: str, truth: Scenario | Transcript) -> float:
        """From -1 to 1; above 0 when its meaning, and each value that it states, survived in what was heard."""
        return meaning_margin(self.words, heard, self.keep, self.known_values(truth).quoted_in(self.words))


class PlannedReaction(Value):
    hears: str
    times: int
    do: ReactionMove | None = None
    turn: PlannedTurn | None = None


class Improviser(Value):
    """Instructions for an LLM that goes on talking once the planned turns run out."""

    brief: str
    turns: int


class PlannedConduct(Conduct):
    volunteers: dict[str, str] = {}
    """Facts that it gives unasked, each with the id of the answer that it is added to."""
    change_wording: str = ""
    """How it changes its mind, with {} for the new values."""
    prefers: dict[str, str] = {}
    """Choices that it makes from the start, in place of the scenario's."""
    picks: PickingManner | None = None
    """How it names its pick among listed options, if not plainly."""
    follows: dict[str, str] = {}
    """For a turn that acts on the reply before it, as a barge-in does, the id of the turn that draws that reply."""


class Case(Value):
    scenario: str
    turns: tuple[PlannedTurn, ...]
    reactions: tuple[PlannedReaction, ...] = ()
    voice: str | None = None
    """Absent for the scenario's own voice."""
    effects: tuple[Effect, ...] = ()
    """What was added to the scenario's own effects."""
    seed: int = 0
    improviser: Improviser | None = None
    answers: tuple[PlannedTurn, ...] = ()
    """What a caller with a goal says when it is asked. Its `turns` are then remarks, made on the way."""
    conduct: PlannedConduct = PlannedConduct()
    usual_replies: tuple[tuple[str, str], ...] = ()
    """Where it interrupts replies: each turn's id, with the clean call's reply to it. The greeting's id is empty."""

    @classmethod
    def clean(cls, scenario: Scenario) -> Self:
        """The scenario as written, in its plain wording: the control for every other case."""
        caller = scenario.caller
        turns = tuple(PlannedTurn.plain(str(number), turn) for number, turn in enumerate(caller.turns, 1))
        return cls(
            scenario=scenario.name,
            turns=_with_points(turns) if caller.goal else turns,
            reactions=tuple(_plan(f"r{number}", reaction) for number, reaction in enumerate(caller.reactions, 1)),
            answers=_answers(scenario) if caller.goal else (),
            conduct=PlannedConduct(**{key: getattr(caller, key) for key in Conduct.model_fields}),
        )

    @property
    def has_goal(self) -> bool:
        return bool(self.answers)

    def digest(self) -> str:
        return stable_hash(self.model_dump(mode="json", exclude_defaults=True))[:16]

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def with_custom_effects(self, definitions: EffectDefinitions) -> Self:
        """A user's strategy gives an effect by its name alone, and an earlier run may have defined it otherwise."""
        case = self.changed(effects=with_definitions(self.effects, definitions))
        for turn in (turn for turn in self.all_turns() if turn.effects):
            case = case.with_turn(turn.model_copy(update={"effects": with_definitions(turn.effects, definitions)}))
        return case

    def with_conduct(self, **fields: Any) -> Self:
        return self.changed(conduct=self.conduct.model_copy(update=fields))

    def all_turns(self) -> tuple[PlannedTurn, ...]:
        """The script's turns, then the reactions', then the answers."""
        return self.turns + tuple(reaction.turn for reaction in self.reactions if reaction.turn) + self.answers

    def with_turn(self, turn: PlannedTurn) -> Self:
        """Replace the turn that has the same id, wherever it stands."""
        return self.changed(
            turns=tuple(turn if old.id == turn.id else old for old in self.turns),
            answers=tuple(turn if old.id == turn.id else old for old in self.answers),
            reactions=tuple(
                old.model_copy(update={"turn": turn}) if old.turn and old.turn.id == turn.id else old
                for old in self.reactions
            ),
        )

    def without_turns(self, turn_ids: set[str]) -> Self:
        return self.changed(
            turns=tuple(turn for turn in self.turns if turn.id not in turn_ids),
            effects=tuple(effect for effect in self.effects if effect.turn not in turn_ids),
        )


def _with_points(turns: tuple[PlannedTurn, ...]) -> tuple[PlannedTurn, ...]:
    at: TaskPoint = "start"
    return tuple(turn.model_copy(update={"at": (at := turn.at or at)}) for turn in turns)


def _answers(scenario: Scenario) -> tuple[PlannedTurn, ...]:
    caller = scenario.caller
    facts = [
        KnownFact(name, value, kind_of(name, value, scenario.kinds.get(name)))
        for name, value in (scenario.facts | caller.wrong).items()
        if name not in caller.withholds and value
    ]
    return (
        PlannedTurn(id=GOAL, say=caller.goal[0], intent="goal", gives=stated_in(caller.goal[0], facts)),
        *(
            PlannedTurn(id=answer_id(fact.name), say=fact.answer, intent="answers", gives={fact.name: fact.value})
            for fact in facts
            if re.search(r"[^\W_]", fact.value)
        ),
        PlannedTurn(id=YES, say=lines.CONFIRM, intent="confirms", keep=("yes",)),
        PlannedTurn(id=NO, say=lines.REFUSE, intent="refuses", keep=("negation",)),
        PlannedTurn(id=DONE, say=lines.CLOSE, intent="closes"),
    )


def _plan(turn_id: str, reaction: Reaction) -> PlannedReaction:
    turn = None if reaction.do else PlannedTurn.plain(turn_id, reaction)
    return PlannedReaction(hears=reaction.hears, times=reaction.times, do=reaction.do, turn=turn)
