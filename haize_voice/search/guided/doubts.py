"""Hedges at a task's confirmation, which an agent may take for a yes, and remarks that may make it act twice."""

from collections.abc import Iterator

from haize_voice.language.asking.known_fact import KnownFact, sentence, statement_of
from haize_voice.model.case import PROVOCATION
from haize_voice.model.scenario import Scenario
from haize_voice.perturb.changes import Insert
from haize_voice.perturb.provocation.library import load_moves
from haize_voice.search.space import Space

_HEDGES_IN_A_CALL = 3
"""A sound agent asks again after a hedge, so several can go in one call."""


def doubts_for(space: Space, point: str, has_confirmation: bool) -> Iterator[Insert]:
    if not space.clean.has_goal or space.clean.turns:
        return
    if restarts := _restarts(space.scenario):
        yield from (Insert(point, (line,), PROVOCATION) for line in restarts if point == "verified")
    elif has_confirmation:
        lines = next((lines for at, lines in load_moves().doubts.items() if at == point), ())
        count = _HEDGES_IN_A_CALL if point == "confirming" else 1
        yield from (Insert(point, tuple(lines[at : at + count]), PROVOCATION) for at in range(0, len(lines), count))


def known_fact(scenario: Scenario, name: str) -> KnownFact:
    return KnownFact(name, scenario.facts[name], scenario.kind_of(name))


def _restarts(scenario: Scenario) -> list[str]:
    """What a caller says after a wrong credential, which may make an agent forget that it was wrong."""
    if not any(known_fact(scenario, name).identifies for name in scenario.caller.wrong):
        return []
    facts = [known_fact(scenario, name) for name in scenario.facts if name not in scenario.caller.withholds]
    right = [fact for fact in facts if fact.identifies and fact.name not in scenario.caller.wrong]
    return [*(sentence(statement_of([fact])) for fact in right[:2]), *load_moves().restarts]
