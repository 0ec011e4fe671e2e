"""Triage against simulated agents whose bugs are known exactly."""

import random

import pytest

from haize_voice.model.case import PlannedTurn
from haize_voice.model.effect import Effect
from haize_voice.model.verdict import RuleResult, Verdict
from haize_voice.session.call_request import CallResult
from tests.triage.rig import CLEAN, SimulatedPlacer, SimulatedReference, call_with, hit_on, triage_of

MESSY = (
    CLEAN.changed(
        turns=(PlannedTurn(id="a1", say="Who is this?"), *CLEAN.turns),
        voice="ljspeech",
        effects=(
            Effect(name="hum", value=10),
            Effect(name="babble", value=3),
            Effect(name="speed", value=1.2, turn="1"),
        ),
    )
    .with_turn(PlannedTurn(id="1", say="Um, one."))
    .with_turn(PlannedTurn(id="2", say="Well, two."))
)


def babble_on_turn_two(case):
    effects = [effect for effect in case.effects if effect.name == "babble" and effect.turn in (None, "2")]
    return any(effect.value <= 9 for effect in effects) and any(turn.id == "2" for turn in case.turns)


def triage(placer, reference=None, shrink=True, saved=None, **known):
    return triage_of(hit_on(MESSY, **known), placer, reference, shrink, saved)


def test_it_shrinks_to_one_effect_on_one_turn_near_its_breaking_point():
    placer = SimulatedPlacer(babble_on_turn_two)
    finding = triage(placer)
    (effect,) = finding.call.case.effects
    assert 6 <= effect.value <= 9
    assert finding.cause == f"babble at {effect.value:g} dB or worse on turn 2; the clean call passes"
    assert [turn.say for turn in finding.call.case.turns] == ["Two."]
    assert (finding.status, finding.shrunk, finding.needs) == ("confirmed", True, ("acoustics",))
    assert (finding.replay.violations, finding.fresh.violations, finding.control.violations) == (2, 3, 0)
    assert placer.purposes[:4] == ["replay", "control", "replay", "control"]
    assert len(placer.purposes) <= 18


def test_two_replays_are_kept_as_proof_before_their_round_ends():
    triage(SimulatedPlacer(babble_on_turn_two), saved=(saved := []))
    first = next(finding for finding in saved if finding.status == "confirmed")
    assert (first.replay.trials, first.finished) == (2, False)


def test_our_own_mishearing_does_not_fail_the_controls():
    class Sharper(SimulatedReference):
        def hear_agent_again(self, dialled, policy):
            return dialled if babble_on_turn_two(dialled.call.case) else call_with(dialled.call.case, False, "control")

    finding = triage(SimulatedPlacer(lambda case: True), Sharper())
    assert (finding.control.violations, finding.shrunk, finding.needs) == (0, True, ("acoustics",))


def test_it_keeps_a_wording_that_is_needed():
    finding = triage(SimulatedPlacer(lambda case: any(turn.say == "Well, two." for turn in case.turns)))
    assert finding.cause == 'the wording "Well, two." on turn 2; the clean call passes'
    assert finding.fresh.trials == 0


def test_a_failing_control_makes_a_baseline_bug():
    finding = triage(SimulatedPlacer(lambda case: True))
    assert (finding.status, finding.needs) == ("confirmed", ())
    assert "the clean call fails too" in finding.cause


def test_it_copes_with_an_agent_that_fails_on_30_percent_of_calls():
    findings = []
    for seed in range(20):
        luck = random.Random(seed)
        findings.append(
            triage(SimulatedPlacer(lambda case, luck=luck: babble_on_turn_two(case) and luck.random() < 0.3))
        )
    confirmed = [finding for finding in findings if finding.status == "confirmed"]
    assert len(confirmed) >= 17
    assert all(babble_on_turn_two(finding.call.case) for finding in confirmed)
    assert sum(finding.needs == ("acoustics",) for finding in confirmed) >= 12


def test_a_one_off_is_never_confirmed():
    finding = triage(SimulatedPlacer(lambda case: False))
    assert (finding.status, finding.note) == ("unconfirmed", "It came back on 0 of 9 replays.")


def test_unjudged_replays_count_neither_way():
    assert triage(SimulatedPlacer(lambda case: None)).replay.trials == 0


def test_our_own_mishearing_is_no_finding_and_costs_no_call():
    placer = SimulatedPlacer(lambda case: True)
    assert triage(placer, SimulatedReference(agrees=False)).status == "unconfirmed"
    assert placer.purposes == []


def test_a_shrink_step_must_stay_fair():
    needs_the_other_voice = SimulatedReference(understands=lambda case: case.voice == "ljspeech")
    assert triage(SimulatedPlacer(babble_on_turn_two), needs_the_other_voice).call.case.voice == "ljspeech"


@pytest.mark.parametrize(("budget", "status"), [(1, "unconfirmed"), (5, "confirmed"), (15, "confirmed")])
def test_it_keeps_within_its_budget_and_says_so(budget, status):
    finding = triage(SimulatedPlacer(babble_on_turn_two, budget))
    assert (finding.status, finding.shrunk) == (status, False)
    assert "budget" in finding.note


def test_one_sure_hit_in_speech_waits_for_review_and_a_second_confirms_it():
    once = triage(SimulatedPlacer(lambda case: False), score=0.99)
    assert (once.status, once.is_open, once.sure_sightings) == ("review", True, 1)
    twice = triage(SimulatedPlacer(lambda case: False), score=0.99, sightings=2, sure_sightings=1)
    assert (twice.status, twice.intermittent.violations) == ("confirmed", 1)
    assert not triage(SimulatedPlacer(lambda case: False)).is_open


def test_a_milder_call_that_cannot_be_judged_sets_no_breaking_point():
    def fails(case):
        levels = [effect.value for effect in case.effects if effect.name == "babble"]
        return bool(levels) and (True if min(levels) <= 3 else None)

    finding = triage(SimulatedPlacer(fails))
    assert (finding.status, finding.shrunk, "or worse" in finding.cause) == ("confirmed", False, False)
    assert "could not be judged" in finding.note


def test_a_control_that_never_came_to_the_rule_did_not_pass():
    class Placer(SimulatedPlacer):
        async def dial(self, request):
            call, recording = await super().dial(request)
            unexercised = Verdict(judge="j", results=[RuleResult(rule="rule", outcome="not_exercised")])
            return CallResult(
                call.model_copy(update={"verdict": unexercised}) if request.case == CLEAN else call, recording
            )

    finding = triage(Placer(babble_on_turn_two), shrink=False)
    assert (finding.control.trials, finding.cause.rpartition("; ")[2]) == (0, "no clean control has tested the rule")


def test_a_hit_that_only_the_reference_listener_proves_is_shrunk():
    class Sharper(SimulatedReference):
        def hear_agent_again(self, dialled, policy):
            return call_with(dialled.call.case, True, "search") if dialled.call.verdict.hits else dialled

    unproven = call_with(MESSY, "unproven", "search").call
    hit = hit_on(MESSY).model_copy(update={"call": unproven, "result": unproven.verdict.hits[0]})
    finding = triage_of(hit, SimulatedPlacer(babble_on_turn_two), Sharper())
    assert (finding.status, finding.shrunk, finding.needs) == ("confirmed", True, ("acoustics",))


def test_shrinking_does_not_trade_a_proven_hit_for_an_unproven_one():
    finding = triage(SimulatedPlacer(lambda case: babble_on_turn_two(case) or "unproven"))
    assert (finding.status, finding.result.unproven, finding.needs) == ("confirmed", False, ("acoustics",))
    assert finding.control.violations == 0
