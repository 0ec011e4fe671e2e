"""The choices of one call, by the place that each belongs to."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from haize_voice.model.case import NO, YES
from haize_voice.perturb.changes import Change, Decline, Perturb, merged
from haize_voice.search.guided.coverage import Coverage, Traits
from haize_voice.search.guided.mishearing import EffectMix
from haize_voice.search.guided.outline import Outline, Place
from haize_voice.search.guided.traits import INTERRUPTED, LASTING, Choice, choice_of


@dataclass
class CallPlan:
    outline: Outline
    seed: int
    line: list[Choice] = field(default_factory=list)
    chosen: dict[Place, list[Choice]] = field(default_factory=dict)
    fixed: set[Place] = field(default_factory=set)
    """Places that the call was planned for, and that nothing may be added to."""
    mix: EffectMix | None = None
    is_provocation: bool = False
    times_softened: int = 0

    def keep(self, changes: Iterable[Change]) -> "CallPlan":
        for change in changes:
            choice, place = choice_of(self.outline.space, change), self.outline.place_of(change)
            (self.chosen.setdefault(place, []) if place else self.line).append(choice)
        return self

    @property
    def changes(self) -> tuple[Change, ...]:
        choices = [*self.line, *(choice for choices in self.chosen.values() for choice in choices)]
        changes = merged(*(choice.changes for choice in choices))
        if Decline() not in changes or NO in self.outline.places:
            return changes
        return tuple(replace(one, at=NO) if isinstance(one, Perturb) and one.at == YES else one for one in changes)

    def interrupts_at(self, place: Place) -> bool:
        return any(INTERRUPTED in choice.traits for choice in self.chosen.get(place, ()))

    def company(self, place: Place) -> list[Traits]:
        """The traits that a turn has so far: the line's, those that earlier turns leave behind, and its own."""
        earlier: dict[str, None] = {}
        for other in self.outline.places.values():
            if other is place:
                break
            for choice in self.chosen.get(other, ()):
                earlier |= dict.fromkeys(f"earlier {trait}" for trait in choice.traits if trait in LASTING)
        line = tuple(dict.fromkeys(trait for choice in self.line for trait in choice.traits))
        return [one for one in (line, tuple(earlier), *(one.traits for one in self.chosen.get(place, ()))) if one]

    def count(self, coverage: Coverage, place: Place, tries: float) -> None:
        details = [detail for choice in self.chosen.get(place, ()) for detail, _ in choice.details]
        details += [choice.words for choice in self.chosen.get(place, ()) if choice.words]
        coverage.count(place.sites, self.company(place), details, tries)
