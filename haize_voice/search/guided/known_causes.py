"""Keeps calls clear of the causes that triage has found, since a known bug would only hide the others."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from haize_voice.model.case import Case
from haize_voice.perturb.changes import Change, Perturb
from haize_voice.search.guided.plan import CallPlan
from haize_voice.search.guided.traits import Choice, choice_of
from haize_voice.search.space import Space


class KnownCauses:
    def __init__(self, spaces: Mapping[str, Space], causes: Callable[[], Sequence[Case]]) -> None:
        self._spaces, self._causes = spaces, causes
        self._cases: Sequence[Case] = ()
        self._known: list[tuple[str, set[Hashable]]] = []

    def is_completed_by(self, choice: Choice, plan: CallPlan) -> bool:
        if (cases := self._causes()) != self._cases:
            spaces = ((self._spaces[case.scenario], case) for case in cases if case.scenario in self._spaces)
            self._known = [(space.name, _kinds(space, space.changes_in(case))) for space, case in spaces]
            self._cases = cases
        space = plan.outline.space
        if not (own := [cause for name, cause in self._known if name == space.name]):
            return False
        made, added = _kinds(space, plan.changes), _kinds(space, choice.changes)
        return any(cause <= made | added and not cause <= made for cause in own)


def _kinds(space: Space, changes: Iterable[Change]) -> set[Hashable]:
    """Shrinking changes an effect's strength, so an effect is known by its traits."""
    return {(one.at, one.name, choice_of(space, one).traits) if isinstance(one, Perturb) else one for one in changes}
