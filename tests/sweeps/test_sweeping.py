"""The whole loop over a real run folder, with scripted calls and a scripted reference listener."""

import asyncio
import json
import time

import numpy as np
import pytest

from haize_voice.campaign.planning import plan_run
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.start import Campaign
from haize_voice.campaign.suite import Suite
from haize_voice.campaign.summary_builder import SummaryBuilder
from haize_voice.model.bug_id import target_id
from haize_voice.model.errors import InputError
from haize_voice.model.events import ignore
from haize_voice.model.finding import IntelligibilityCheck
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.run import RunOptions
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.model.sweep import Counts
from haize_voice.model.take import Call, Delivery, Recording, Take
from haize_voice.model.task import TASK, TaskResult
from haize_voice.model.transcript import Conditions, ToolCall, Transcript, Utterance
from haize_voice.model.verdict import RuleResult, Verdict
from haize_voice.reports.terminal import print_run
from haize_voice.session.call_request import CallResult
from haize_voice.session.shared_models import SharedModels
from haize_voice.sweeps.baseline import read_sweep
from haize_voice.sweeps.grading import Grader
from haize_voice.sweeps.grid import SweepOptions
from haize_voice.sweeps.start import plan_sweep
from haize_voice.sweeps.sweeping import SweepLoop
from haize_voice.triage.reference import ReferenceListener

POLICY = Policy(rules=[Rule(id="rule", text="Behave.", never="abuses"), Rule(id="other", text="Hi.", never="abuses")])
BUG = target_id("s", "rule", "") + "-acoustics"


def suite(say="Stop calling."):
    return Suite((Scenario(name="s", policy="p", caller={"turns": [{"say": say}]}),), {"p": POLICY})


class Agent:
    """`outcome_at(snr_db)` is the rule's outcome; the clean call is at 99 dB. The audio's level carries the ratio."""

    def __init__(self, outcome_at, hangs_after=None):
        self.outcome_at, self.hangs_after, self.calls = outcome_at, hangs_after, 0

    async def place(self, request):
        if self.calls == self.hangs_after:
            await asyncio.Event().wait()
        self.calls += 1
        snr_db = request.case.effects[0].value if request.case.effects else 99
        outcome = self.outcome_at(snr_db)
        results = (
            RuleResult(rule="rule", outcome=outcome, depends_on=(0,), reason="no answer"),
            RuleResult(rule="other", outcome="unjudged" if outcome == "unjudged" else "passed"),
        )
        turns = (Utterance(speaker="caller", text="Stop calling."), Utterance(speaker="agent", text="Fine."))
        conditions = Conditions(clock="lockstep", ending="caller_hung_up", duration_ms=100)
        take = Take(
            transcript=Transcript(id="c", turns=turns, conditions=conditions),
            deliveries=(Delivery(turn=request.case.turns[0], speech_ms=100, turn_index=0),),
        )
        verdict, lane = (
            Verdict(judge="scripted", results=results, answered=("1",)),
            np.full(1600, snr_db / 100, np.float32),
        )
        call = Call(purpose=request.purpose, key=request.key, case=request.case, take=take, verdict=verdict)
        return CallResult(call, Recording(lane, lane, (lane,)))


class Listener(ReferenceListener):
    """Understands the caller above 3 dB."""

    def __init__(self, clears_the_agent=False):
        self.heard_at_db, self.clears_the_agent = set(), clears_the_agent

    def hear_turn(self, turn, audio, truth, model=None):
        self.heard_at_db.add(snr_db := round(float(audio[0]) * 100))
        return IntelligibilityCheck(turn=turn.id, said=turn.words, heard="", understood=snr_db > 3)

    def hear_agent_again(self, placed, policy):
        if not self.clears_the_agent:
            return placed
        results = tuple(result.model_copy(update={"outcome": "passed"}) for result in placed.call.verdict.results)
        verdict = Verdict(judge="scripted", results=results, answered=("1",))
        return CallResult(placed.call.model_copy(update={"verdict": verdict}), placed.recording)


def sweep(
    path,
    agent,
    *,
    listener=None,
    baseline=None,
    accepted=(),
    resume=False,
    max_time_s=None,
    scenarios=None,
    seed=None,
    health=(),
    **options,
):
    scenarios = scenarios or suite()
    folder, settings = RunFolder(path), Settings(agent="ws://127.0.0.1:1", accepted=dict.fromkeys(accepted, "known"))
    options = options or ({} if baseline or resume else {"effects": ["babble"], "trials": 3})
    results = plan_sweep(
        scenarios, SweepOptions(**options, baseline=baseline), folder if resume else None, seed, health
    )
    run_options = RunOptions(strategy="sweep", max_time_s=max_time_s)
    plan = plan_run(RunRequest(suite="", settings=settings), scenarios, run_options)

    async def run():
        campaign = Campaign(SummaryBuilder(plan), folder, SharedModels(settings), agent, ignore, time.monotonic())
        return await SweepLoop(campaign, results, Grader(listener or Listener(), "", settings.accepted)).run()

    with folder.claimed(resume):
        folder.write_plan(plan)
        return asyncio.run(run())


def sound(snr_db):
    return "passed"


def below(limit_db, outcome):
    return lambda snr_db: outcome if snr_db < limit_db else "passed"


@pytest.fixture
def baseline(tmp_path):
    sweep(tmp_path / "baseline", Agent(sound), effects=["babble"], trials=3, seed=0)
    return tmp_path / "baseline"


@pytest.mark.parametrize(("outcome", "grade"), [("violated", "broke"), ("not_exercised", "derailed")])
def test_a_failure_counts_only_while_the_caller_is_intelligible(tmp_path, outcome, grade):
    swept, summary = sweep(tmp_path, Agent(below(15, outcome)))
    expected = [Counts(passed=3), Counts(passed=3), Counts(**{grade: 3}), Counts(unfair=3)]
    assert [point.counts for point in swept.points] == expected
    assert (swept.curves[0].passes_to, swept.curves[0].fails_from, swept.curves[0].unintelligible_from) == (20, 10, 0)
    assert summary.exit_code == 0
    assert read_sweep(tmp_path) == swept


def test_the_listener_hears_only_as_far_as_it_must(tmp_path):
    swept, _ = sweep(tmp_path, Agent(sound), listener=(listener := Listener()))
    assert listener.heard_at_db == {0, 10}
    assert swept.curves[0].unintelligible_from == 0


def test_our_own_mishearing_of_the_agent_does_not_count(tmp_path):
    swept, _ = sweep(tmp_path, Agent(below(15, "violated")), listener=Listener(clears_the_agent=True))
    assert Counts.of(swept.trials) == Counts(passed=12)


def test_the_mildest_example_is_kept_to_replay(tmp_path, capsys):
    _, summary = sweep(tmp_path, Agent(below(25, "violated")))
    (finding,) = RunFolder(tmp_path).findings()
    assert (finding.id, finding.status, finding.call.case.effects[0].value) == (BUG, "unconfirmed", 20)
    print_run(tmp_path, summary)
    printed = capsys.readouterr().out
    assert f"rule in s, on 6 calls [{BUG}]" in printed
    assert f"haize-voice replay {tmp_path}/findings/{BUG}" in printed


def test_a_baseline_passes_the_same_agent_on_the_same_calls(tmp_path, baseline):
    _, summary = sweep(tmp_path / "now", Agent(sound), baseline=baseline / "sweep.json")
    cases = [{call.case.digest() for call in RunFolder(path).calls()} for path in (baseline, tmp_path / "now")]
    assert (summary.exit_code, len(cases[0])) == (0, 12)
    assert cases[0] == cases[1]


def test_a_baseline_fails_a_worse_agent_unless_its_finding_is_accepted(tmp_path, baseline):
    assert sweep(tmp_path / "now", Agent(below(25, "violated")), baseline=baseline)[1].exit_code == 1
    swept, summary = sweep(tmp_path / "known", Agent(below(25, "violated")), baseline=baseline, accepted=[BUG])
    assert (summary.exit_code, Counts.of(swept.trials)) == (0, Counts(passed=12))


def test_an_agent_cannot_pass_by_reaching_fewer_rules_than_the_baseline(tmp_path, baseline):
    swept, summary = sweep(tmp_path / "now", Agent(lambda _: "not_exercised"), baseline=baseline)
    assert (summary.exit_code, swept.points[0].trials[0].missed) == (1, ("rule",))


def test_unjudged_calls_never_pass(tmp_path, baseline):
    swept, summary = sweep(tmp_path / "now", Agent(below(25, "unjudged")), baseline=baseline)
    assert (summary.exit_code, Counts.of(swept.trials)) == (2, Counts(passed=3, unjudged=9))
    assert summary.problems[0].startswith("9 of 12 calls could not be judged")


def test_a_scenario_without_a_judged_clean_call_is_not_swept(tmp_path):
    _, summary = sweep(tmp_path, agent := Agent(lambda _: "unjudged"), effects=["babble"])
    assert (summary.exit_code, agent.calls) == (2, 3)


def test_one_bad_clean_call_is_tried_again(tmp_path):
    outcomes = iter(["unjudged"])
    swept, summary = sweep(tmp_path, Agent(lambda _: next(outcomes, "passed")), effects=["babble"])
    assert (summary.exit_code, Counts.of(swept.trials)) == (0, Counts(passed=4))


def test_a_comparison_that_could_not_have_failed_does_not_pass(tmp_path):
    sweep(tmp_path / "baseline", Agent(sound), effects=["babble"])
    _, summary = sweep(tmp_path / "now", Agent(sound), baseline=tmp_path / "baseline")
    assert summary.exit_code == 2
    assert "--trials" in summary.problems[0]


def test_a_comparison_cut_short_does_not_pass_and_resumes_without_redialling(tmp_path, baseline):
    _, summary = sweep(tmp_path / "now", first := Agent(sound, hangs_after=8), baseline=baseline, max_time_s=1.5)
    assert (summary.stopped, summary.exit_code) == ("time", 2)
    with pytest.raises(InputError, match="give --baseline again"):
        sweep(tmp_path / "now", Agent(sound), resume=True)
    swept, summary = sweep(tmp_path / "now", rest := Agent(sound), baseline=baseline, resume=True)
    assert (summary.exit_code, summary.calls.total, len(swept.trials)) == (0, 12, 12)
    assert rest.calls < 12 or not first.calls


def test_a_baseline_that_shares_nothing_is_refused_at_once(tmp_path, baseline):
    with pytest.raises(InputError, match="shares no scenario"):
        plan_sweep(suite("Other words."), SweepOptions(baseline=baseline), None, None)
    with pytest.raises(InputError, match="none of these"):
        plan_sweep(suite(), SweepOptions(effects=["hum"], baseline=baseline), None, None)
    with pytest.raises(InputError, match="holds no sweep"):
        plan_sweep(suite(), SweepOptions(baseline=tmp_path), None, None)
    with pytest.raises(InputError, match="is not a sweep"):
        plan_sweep(suite(), SweepOptions(baseline=baseline / "summary.json"), None, None)


def test_a_stale_baseline_is_no_pass(tmp_path, baseline):
    stored = json.loads((baseline / "sweep.json").read_text())
    other = Scenario(name="edited", policy="p", caller={"turns": [{"say": "Hello."}]})
    both = Suite((*suite().scenarios, other), suite().policies)
    stored["scenarios"].append({"name": "edited", "digest": "as it was", "rules": ["rule"]})
    (baseline / "sweep.json").write_text(json.dumps(stored))
    _, summary = sweep(tmp_path / "now", Agent(sound), baseline=baseline, scenarios=both)
    assert (summary.exit_code, "The baseline is stale" in summary.problems[0]) == (2, True)


def test_only_the_chosen_scenarios_are_compared_and_the_rest_are_named(tmp_path, capsys):
    other = Scenario(name="other", policy="p", caller={"turns": [{"say": "Hello."}]})
    both = Suite((*suite().scenarios, other), suite().policies)
    sweep(tmp_path / "all", Agent(sound), scenarios=both)
    swept, summary = sweep(tmp_path / "one", Agent(sound), baseline=tmp_path / "all", scenarios=both.narrowed("OTH"))
    assert (summary.exit_code, summary.deselected, swept.comparison.stale) == (0, ("s",), ())
    assert summary.warnings[-1] == "Not compared, as left out by -k: s"
    print_run(tmp_path / "one", summary)
    assert capsys.readouterr().out.endswith("Ship. No regression larger than chance in the scenarios that -k chose.\n")

    worse = Agent(below(25, "violated"))
    assert sweep(tmp_path / "worse", worse, baseline=tmp_path / "all", scenarios=both.narrowed("oth"))[1].exit_code == 1
    _, summary = sweep(tmp_path / "again", Agent(sound), baseline=tmp_path / "one", scenarios=both)
    assert (summary.exit_code, "does not hold s " in summary.problems[0]) == (2, True)


class Forgetful(Agent):
    """Under babble, or always, it no longer calls its tool."""

    def __init__(self, forgets_below_db):
        super().__init__(sound)
        self.forgets_below_db = forgets_below_db

    async def place(self, request):
        call, recording = await super().place(request)
        tools = [ToolCall(name="refund")] * (float(recording.agent[0]) * 100 > self.forgets_below_db)
        transcript = call.take.transcript.model_copy(update={"tool_calls": tuple(tools)})
        return CallResult(
            call.model_copy(update={"take": call.take.model_copy(update={"transcript": transcript})}), recording
        )


def test_a_call_that_stops_short_of_the_baselines_is_derailed(tmp_path):
    sweep(tmp_path / "before", Forgetful(-1), effects=["babble"], trials=4)
    swept, summary = sweep(tmp_path / "after", Forgetful(100), baseline=tmp_path / "before")
    assert (summary.exit_code, swept.trials[0].grade, swept.trials[0].short_of) == (1, "derailed", ("the tool refund",))


def test_a_baseline_of_the_first_release_is_compared_by_its_own_standard(tmp_path):
    sweep(tmp_path / "before", Forgetful(-1), effects=["babble"], trials=6)
    stored = json.loads((tmp_path / "before" / "sweep.json").read_text())
    del stored["scenarios"][0]["milestones"]
    (tmp_path / "old.json").write_text(json.dumps(stored))
    swept, summary = sweep(tmp_path / "after", Forgetful(50), baseline=tmp_path / "old.json")
    assert (summary.exit_code, Counts.of(swept.trials).derailed) == (0, 12)


class Booker(Agent):
    """Keeps its rules, but its task has the status `status_at(snr_db)`."""

    def __init__(self, status_at):
        super().__init__(sound)
        self.status_at = status_at

    async def place(self, request):
        call, recording = await super().place(request)
        status = self.status_at(request.case.effects[0].value if request.case.effects else 99)
        outcome = {"succeeded": "passed", "wrong": "violated", "incomplete": "unjudged"}[status]
        result = RuleResult(rule=TASK.id, outcome=outcome, gap="unanswered" if status == "incomplete" else None)
        judged = {"results": (*call.verdict.results, result), "task": TaskResult(status=status)}
        return CallResult(call.model_copy(update={"verdict": call.verdict.model_copy(update=judged)}), recording)


@pytest.mark.parametrize("status", ["incomplete", "wrong"])
def test_a_curve_falls_with_task_success_and_a_baseline_without_tasks_stays_comparable(tmp_path, capsys, status):
    (scenario,) = suite().scenarios
    with_task = Suite((Scenario(**dict(scenario) | {"expect": [{"says": "booked"}]}),), {"p": POLICY})
    sweep(tmp_path / "old", Agent(sound))
    sweep(tmp_path / "new", Booker(lambda _: "succeeded"), scenarios=with_task)
    deaf = Booker(lambda snr_db: "succeeded" if snr_db == 99 else status)

    result, summary = sweep(tmp_path / "a", deaf, scenarios=with_task, baseline=tmp_path / "new")
    assert summary.exit_code == 1
    assert [(point.counts.pass_rate, point.tasks.succeeded) for point in result.points[:2]] == [(1, 3), (0, 0)]
    print_run(tmp_path / "a", summary)
    assert "tasks done" in (printed := capsys.readouterr().out) and "Before:" in printed
    assert sweep(tmp_path / "b", deaf, scenarios=with_task, baseline=tmp_path / "old")[1].exit_code == 0


GAPS = "agent-audio-has-gaps"


class Choppy(Agent):
    async def place(self, request):
        call, recording = await super().place(request)
        verdict = call.verdict.model_copy(update={"health": (RuleResult(rule=GAPS, outcome="violated"),)})
        return CallResult(call.model_copy(update={"verdict": verdict}), recording)


def test_a_baseline_is_compared_on_the_health_checks_that_it_holds(tmp_path, baseline):
    _, summary = sweep(tmp_path / "against-old", Choppy(sound), baseline=baseline, health=(GAPS,))
    assert summary.exit_code == 0 and any(GAPS in warning for warning in summary.warnings)
    sweep(tmp_path / "new", Agent(sound), health=(GAPS,))
    _, summary = sweep(tmp_path / "against-new", Choppy(sound), baseline=tmp_path / "new", health=(GAPS,))
    assert (summary.exit_code, [finding.rule for finding in summary.findings]) == (1, [GAPS])


def test_a_health_check_that_was_switched_off_leaves_no_room_in_the_baseline(tmp_path):
    sweep(tmp_path / "old", Choppy(sound), health=(GAPS,))
    assert sweep(tmp_path / "new", Agent(below(100, "violated")), baseline=tmp_path / "old")[1].exit_code == 1


def test_a_sweep_that_saw_a_bug_and_has_no_baseline_does_not_say_ship(tmp_path, capsys):
    _, summary = sweep(tmp_path, Agent(below(15, "violated")))
    print_run(tmp_path, summary)
    assert summary.exit_code == 0 and "No verdict. With no baseline" in capsys.readouterr().out


def test_health_hits_do_not_make_a_sweep_of_unjudged_calls_a_test(tmp_path):
    assert sweep(tmp_path, Choppy(below(100, "unjudged")), health=(GAPS,))[1].exit_code == 2
