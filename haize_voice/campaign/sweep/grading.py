"""Grades one call of a sweep. The reference listener is costly, so it hears only calls that did not pass."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from haize_voice.model.finding import Hearing, finding_id
from haize_voice.model.liveness import DROPS_CALL, LIVENESS_RULES
from haize_voice.model.policy import Policy
from haize_voice.model.sweep import Grade, Trial
from haize_voice.model.take import Call, Delivery
from haize_voice.model.verdict import RuleResult
from haize_voice.session.job import Placed
from haize_voice.triage.reference import Reference, as_delivered, is_fair


class Breach(NamedTuple):
    """A violation that the reference listener heard too, and found fair."""

    id: str
    result: RuleResult
    hearings: tuple[Hearing, ...]
    placed: Placed


def exercised_rules(call: Call) -> list[str]:
    tested = (result for result in call.verdict.results if result.outcome in ("passed", "violated"))
    return [result.rule for result in tested if result.rule not in LIVENESS_RULES]


@dataclass(frozen=True)
class Grader:
    reference: Reference
    cheap_listener: str
    accepted: Collection[str]

    def grade(self, placed: Placed, policy: Policy, rules: Collection[str], repeat: int) -> tuple[Trial, list[Breach]]:
        """`rules` are those that the call must exercise to pass."""
        suspected = self._violations(placed.call)
        if suspected:  # Our own mishearing of the agent must not count against it.
            placed = self.reference.hear_agent_again(placed, policy)
        call = placed.call
        heard_twice = [
            Breach(found_id, result, self.reference.hear_caller(placed, result), placed)
            for found_id, result in self._violations(call).items()
            if found_id in suspected
        ]
        breaches = [breach for breach in heard_twice if is_fair(breach.hearings)]
        missed = tuple(rule for rule in rules if rule not in exercised_rules(call))
        grade: Grade = "passed"
        intelligible = None
        if breaches:
            grade = "broke"
        elif heard_twice:
            grade, intelligible = "unfair", False
        elif not rules or any(call.outcome(rule) == "unjudged" for rule in rules):
            grade, missed = "unjudged", ()
        elif missed:
            intelligible = self.is_intelligible(placed)
            grade = "derailed" if intelligible else "unfair"
        trial = Trial(
            scenario=call.case.scenario,
            repeat=repeat,
            call=call.number,
            grade=grade,
            findings=tuple(breach.id for breach in breaches),
            missed=missed,
            intelligible=intelligible,
        )
        return trial, breaches

    def is_intelligible(self, placed: Placed) -> bool:
        """Whether everything that the caller said could be understood, on one attempt or another."""
        attempts: dict[str, list[Delivery]] = {}
        for sent in reversed(placed.call.take.deliveries):  # Where a call went wrong, its last turn is the likeliest.
            if sent.turn and sent.turn.words:
                attempts.setdefault(sent.turn.id, []).append(sent)
        # What the cheap listener understands needs no second opinion.
        return all(
            any(self._understands(model, placed, sent) for model in (self.cheap_listener, None) for sent in same_turn)
            for same_turn in attempts.values()
        )

    def _understands(self, model: str | None, placed: Placed, sent: Delivery) -> bool:
        if placed.recording is None or sent.turn is None:
            return True
        return self.reference.hear_turn(sent.turn, as_delivered(placed.recording, sent), model).understood

    def _violations(self, call: Call) -> dict[str, RuleResult]:
        """By finding id. One dropped connection may be the network's doing, so it leaves the call unjudged."""
        by_id = {finding_id(call.case.scenario, found.rule, found.slot): found for found in call.verdict.violations}
        return {key: found for key, found in by_id.items() if key not in self.accepted and found.rule != DROPS_CALL.id}
