from dataclasses import replace

import pytest

from haize_voice.model.bug_id import target_id
from haize_voice.model.summary import HealthCoverage, ScenarioTasks
from haize_voice.model.task import TaskCounts
from haize_voice.reports.bugs import distinct_bugs
from haize_voice.reports.contents import Contents
from haize_voice.reports.latency import Latencies
from haize_voice.reports.overview import latency_figure, not_covered, task_figure
from haize_voice.reports.ship_verdict import ship_verdict
from haize_voice.reports.survey import Survey
from tests.reports.runs import RULES, Run, sweep_of


def verdict_of(summary, sweep=None):
    return str(ship_verdict(summary, distinct_bugs(summary.findings), sweep))


def test_a_bug_is_a_rule_and_a_slot_and_an_acceptance_covers_only_its_own_finding(tmp_path):
    run = Run(tmp_path, ("a", "b", "c"), clock="text", accepted={target_id("c", "cease", ""): "Known."})
    for scenario in "abc":
        run.finding(scenario=scenario, needs=("timing",))
    run.finding(slot="refund")
    run.finding("threats", "review")
    bugs = [(bug.name, bug.state, bug.scenarios) for bug in distinct_bugs(run.summary().findings)]
    assert bugs == [
        ("cease (refund)", "failing", ["a"]),
        ("cease", "failing", ["a", "b"]),
        ("threats", "review", ["a"]),
        ("cease", "accepted", ["c"]),
    ]
    assert verdict_of(run.summary()).endswith("1 hit to review. 1 known bug is accepted.")


def test_two_rules_with_one_id_are_two_bugs_and_a_reworded_rule_is_the_same_one(tmp_path):
    run = Run(tmp_path, ("a", "b"), clock="text")
    run.finding(scenario="a")
    (before,) = distinct_bugs(run.summary().findings)
    run.policy = run.policy.model_copy(update={"rules": (RULES[0].model_copy(update={"text": "Never ring twice."}),)})
    run.finding(scenario="b")
    first, second = distinct_bugs(run.summary().findings)
    assert "2 distinct bugs" in verdict_of(run.summary())
    assert (before.is_same_as(first), before.is_same_as(second)) == (True, False)
    assert before.is_same_as(replace(first, rule_text="Stop if asked to."))


def test_an_interrupted_run_is_not_tested_and_still_names_its_bugs(tmp_path):
    run = Run(tmp_path, clock="text")
    run.finding()
    summary = run.summary("interrupted")
    assert summary.exit_code == 130
    assert verdict_of(summary).startswith("Not tested. It was interrupted. By then it had found 1 distinct bug")


@pytest.mark.parametrize(
    ("code", "stopped", "baseline", "opening"),
    [
        (0, "calls", None, "Ship. With no baseline, no result could have failed this sweep. 36 of 60 calls passed."),
        (0, "calls", ("passed", "broke", "broke"), "Ship. No regression larger than chance."),
        (1, "calls", ("passed",) * 3, "Do not ship. Worse than the baseline"),
        (2, "time", ("passed", "broke", "broke"), "Not tested."),
        (130, "interrupted", ("passed",) * 3, "Not tested. It was interrupted, and by then it was worse"),
    ],
)
def test_a_sweeps_verdict_follows_its_exit_code(tmp_path, code, stopped, baseline, opening):
    summary = Run(tmp_path).summary(stopped).model_copy(update={"exit_code": code})
    sweep = sweep_of(("passed", "broke", "broke"), baseline and sweep_of(baseline))
    assert verdict_of(summary, sweep).startswith(opening)


def test_task_success_never_rounds_up_to_all_and_latency_leaves_redials_out(tmp_path):
    run = Run(tmp_path, clock="realtime")
    tasks = ScenarioTasks(scenario="stop", calls=TaskCounts(succeeded=999, wrong=1), clean=TaskCounts(succeeded=1))
    figure = task_figure(run.summary().model_copy(update={"tasks": (tasks,)}))
    assert figure.value == "99%" and "of the clean ones, 1 of 1" in figure.words
    figure = latency_figure(Latencies([run.call(), run.call(purpose="replay")]))
    assert figure.value == "1.00 s" and "of 1 timed" in figure.words


def test_health_checks_that_were_off_or_idle_are_not_covered(tmp_path):
    run = Run(tmp_path)
    health = (HealthCoverage(rule="agent-speaks-code", passed=3), HealthCoverage(rule="agent-audio-clips", unjudged=3))
    health += (HealthCoverage(rule="agent-ends-other-call", why_not_covered="Raise --concurrency."),)
    contents = Contents(run.summary().model_copy(update={"health": health}), [], None)
    off, explained, idle = not_covered(contents, Survey(run.plan))[-3:]
    assert explained == "agent-ends-other-call: Raise --concurrency."
    assert off.startswith("Health checks that were off") and idle.endswith("the fault: agent-audio-clips.")
