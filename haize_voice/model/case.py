"""A case: the frozen plan of one call."""

import re
from typing import Any, Literal, Self

from haize_voice.model.base import Value, stable_hash
from haize_voice.model.effect import Effect
from haize_voice.model.scenario import Reaction, ReactionMove, Scenario, Turn

TurnRole = Literal["scripted", "reaction", "added", "improvised", "built_in"]
_ROLES_BY_PREFIX: dict[str, TurnRole] = {"": "scripted", "r": "reaction", "a": "added", "i": "improvised"}


def role_of(turn_id: str | None) -> TurnRole:
    """Where a turn came from, which its id spells: "1", "r1", "a1", "i1", or a word such as "confirm"."""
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


class PlannedReaction(Value):
    hears: str
    times: int
    do: ReactionMove | None = None
    turn: PlannedTurn | None = None


class Improviser(Value):
    """Instructions for an LLM that goes on talking once the planned turns run out."""

    brief: str
    turns: int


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

    @classmethod
    def clean(cls, scenario: Scenario) -> Self:
        """The scenario as written, in its plain wording: the control for every other case."""
        caller = scenario.caller
        return cls(
            scenario=scenario.name,
            turns=tuple(PlannedTurn.plain(str(number), turn) for number, turn in enumerate(caller.turns, 1)),
            reactions=tuple(_plan(f"r{number}", reaction) for number, reaction in enumerate(caller.reactions, 1)),
        )

    def digest(self) -> str:
        return stable_hash(self.model_dump(mode="json", exclude_defaults=True))[:16]

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def all_turns(self) -> tuple[PlannedTurn, ...]:
        """The script's turns, then the reactions'."""
        return self.turns + tuple(reaction.turn for reaction in self.reactions if reaction.turn)

    def with_turn(self, turn: PlannedTurn) -> Self:
        """Replace the turn that has the same id, in the script or in a reaction."""
        return self.changed(
            turns=tuple(turn if old.id == turn.id else old for old in self.turns),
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


def _plan(turn_id: str, reaction: Reaction) -> PlannedReaction:
    turn = None if reaction.do else PlannedTurn.plain(turn_id, reaction)
    return PlannedReaction(hears=reaction.hears, times=reaction.times, do=reaction.do, turn=turn)
