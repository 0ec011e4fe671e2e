"""Fills a call with the choices that cover most, for as long as each repays its risk of masking the others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from haize_voice.perturb.changes import Decline
from haize_voice.search.guided.coverage import Coverage
from haize_voice.search.guided.known_causes import KnownCauses
from haize_voice.search.guided.lines import poor_sound
from haize_voice.search.guided.outline import Place
from haize_voice.search.guided.plan import CallPlan
from haize_voice.search.guided.shares import Shares
from haize_voice.search.guided.traits import INTERRUPTED, WEAK, Choice, Slot
from haize_voice.search.guided.weak_spots import WeakSpots
from haize_voice.search.targets import Targets

_AT_EVERY_PLACE: tuple[Slot, ...] = ("moment", "aside", "wording", "delivery")
_ONCE_A_CALL: tuple[dict[Slot | None, float], ...] = (
    {None: 0.4, "addition": 0.42, "doubt": 0.18},
    {None: 0.52, "change of mind": 0.32, "decline": 0.16},
    {None: 0.7, "volunteering": 0.3},
    {None: 0.88, "order": 0.12},
)
"""These send the whole call another way, so each has a share of the calls."""
_TIMES_IN_TEXT: dict[Slot | None, float] = {"doubt": 4.0, "change of mind": 2.5, "volunteering": 2.0}
"""With no sound or timing to vary, more calls have these."""
_LEAST_PLACE_WEIGHT = 0.25
_TASK_WEIGHT = 0.5
_POINT_SHARE = 0.7
_LATER_SHARE = 0.6
"""The later turns' worth counts for less, since their own choices put it at risk as well."""
_HIDDEN_BY_INTERRUPTION = 0.5
_SAFE_RISK = 0.13
_FURTHER_TRAIT_SHARE = 0.4
_SAME_WORDS_SHARE = 0.5


@dataclass(frozen=True)
class _Scored:
    gain: float
    place: Place
    choice: Choice


def _usual_worth(place: Place) -> float:
    return float(sum(slot in place.choices for slot in _AT_EVERY_PLACE))


class Planner:
    def __init__(
        self, coverage: Coverage, weak_spots: WeakSpots, targets: Targets, causes: KnownCauses, rng: Random
    ) -> None:
        self._coverage, self._weak_spots, self._targets, self._causes = coverage, weak_spots, targets, causes
        self._rng, self._shares = rng, Shares(rng)

    def fill(self, plan: CallPlan) -> float:
        """Return what the added choices are worth."""
        places, space = plan.outline.with_choices(), plan.outline.space
        weights, worth = self.weights(plan), dict.fromkeys(places, 0.0)

        def add_best(slot: Slot, among: Iterable[Place]) -> None:
            scored = [one for place in among for one in self._scored(plan, place, slot, weights, worth[place])]
            scored.sort(key=lambda one: -one.gain * weights[one.place])
            if best := next((one for one in scored if not self._causes.is_completed_by(one.choice, plan)), None):
                plan.chosen.setdefault(best.place, []).append(best.choice)
                worth[best.place] += best.gain

        # Under the adversarial regime, what is added is the attack. After the last turn, nothing else can vary.
        extras: list[Slot | None] = ["addition"] * (any(space.moves.values()) or places[-2] in plan.fixed)
        for at, shares in enumerate(_ONCE_A_CALL):
            if not space.effects.allowed:
                shares = {slot: share * _TIMES_IN_TEXT.get(slot, 1) for slot, share in shares.items()}
            extras.append(self._shares.next((space.name, at), shares))
        for slot in filter(None, extras):
            add_best(slot, places)
        for slot in _AT_EVERY_PLACE:
            for place in sorted(places, key=lambda place: -weights[place] * self._rng.random()):
                add_best(slot, [place])
        for place in places:
            place.worth = (place.worth + worth[place]) / 2 if place.worth else worth[place]
        return sum(weights[place] * worth[place] for place in places)

    def weights(self, plan: CallPlan) -> dict[Place, float]:
        space = plan.outline.space
        by_turn = self._targets.turn_weights(space)
        base = _LEAST_PLACE_WEIGHT + _TASK_WEIGHT * bool(space.clean.has_goal or space.scenario.expect)
        at_a_point = _POINT_SHARE * (base + sum(by_turn.values()) / len(by_turn))
        return {
            place: (base + by_turn[name]) * self._weak_spots.of_slot(place.meaning) if name in by_turn else at_a_point
            for name, place in plan.outline.places.items()
        }

    def _scored(
        self, plan: CallPlan, place: Place, slot: Slot, weights: dict[Place, float], worth: float
    ) -> Iterator[_Scored]:
        """`worth` is that of the choices which the place has already, and which a risky one could mask."""
        places, weak_spots, coverage = list(weights), self._weak_spots, self._coverage
        position, company = places.index(place), plan.company(place)
        later = sum(weights[other] * (other.worth or _usual_worth(other)) for other in places[position + 1 :])
        if slot in ("addition", "doubt"):  # These come before the place's own turn.
            later += weights[place] * (place.worth or _usual_worth(place))
        at_stake = worth + weak_spots.loss_after_trouble.mean * _LATER_SHARE * later / weights[place]
        accepted_risk = 0.0 if slot in _AT_EVERY_PLACE else _SAFE_RISK  # Its share allows for that much.
        # A task's outcome shows in its tool calls, which no interruption hides.
        can_hide = position and not plan.outline.space.clean.has_goal
        hidden = _HIDDEN_BY_INTERRUPTION * weights[places[position - 1]] / weights[place] if can_hide else 0.0

        @cache
        def gain_of(trait: str) -> float:
            return coverage.gain(place.sites, trait, company) * weak_spots.of_moment(place.meaning, trait)

        for choice in self._offers(plan, place, slot):
            gains = [gain_of(trait) for trait in choice.traits]
            risk = weak_spots.risk(place.meaning, choice)
            gain = max(gains) + _FURTHER_TRAIT_SHARE * (sum(gains) - max(gains))
            if choice.words:
                gain *= 1 - _SAME_WORDS_SHARE * (1 - coverage.freshness(place.sites, choice.words))
            gain += sum(weight * coverage.freshness(place.sites, detail) for detail, weight in choice.details)
            gain /= 1 + hidden * (INTERRUPTED in choice.traits)
            gain = gain * self._rng.uniform(0.85, 1.15) - max(risk - accepted_risk, 0.0) * at_stake
            if gain > 0:
                yield _Scored(gain, place, choice)

    def _offers(self, plan: CallPlan, place: Place, slot: Slot) -> Iterator[Choice]:
        space, places, own = plan.outline.space, list(plan.outline.places.values()), plan.chosen.get(place, [])
        position = places.index(place)
        is_taken = any(one.slot == slot or (slot == "wording" and Decline() in one.changes) for one in own)
        if place in plan.fixed or is_taken or (slot == "aside" and plan.interrupts_at(place)):
            return
        # A second interruption would cut off the reply that shows what the first did.
        may_interrupt = not any(map(plan.interrupts_at, places[max(position - 1, 0) : position + 2]))
        may_interrupt &= not (position and places[position - 1] in plan.fixed and not space.clean.has_goal)
        leads_to_fixed = any(other in plan.fixed for other in places[position:])
        open_rules = {rule.id for rule in space.rules if self._targets.is_open(space.name, rule.id)}
        poor = poor_sound(space, place.id, self._rng) if slot == "delivery" and place.id in space.turns else None
        for choice in (*place.choices.get(slot, ()), *filter(None, [poor])):
            is_barred = (
                (choice.aims and not choice.aims & open_rules)
                or (INTERRUPTED in choice.traits and not may_interrupt)
                or (leads_to_fixed and self._weak_spots.risk(place.meaning, choice) > _SAFE_RISK)
            )
            if not is_barred:
                is_weak = slot == "wording" and self._weak_spots.has_weak_word(place.meaning, choice)
                yield replace(choice, traits=(*choice.traits, WEAK)) if is_weak else choice
