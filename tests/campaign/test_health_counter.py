"""What a health check that judged no call does to a run's exit code."""

import pytest

from haize_voice.campaign.summary_builder import SummaryBuilder
from haize_voice.model.verdict import RuleResult
from tests.reports.runs import Run

CHECK = "agent-splits-turn"
LAGGED = {"health": (RuleResult(rule=CHECK, outcome="unjudged", reason="The harness lagged."),)}
DERAILED = {"health": (RuleResult(rule=CHECK, outcome="unjudged", reason="No turn was answered.", gap="silent"),)}
PASSED = {"health_passed": (CHECK,)}


@pytest.mark.parametrize(
    ("calls", "code"), [([LAGGED, {}], 2), ([DERAILED, LAGGED], 2), ([LAGGED, PASSED], 0), ([DERAILED], 0), ([{}], 0)]
)
def test_only_a_check_that_had_an_occasion_and_could_never_decide_fails_the_run(tmp_path, calls, code):
    run = Run(tmp_path)
    builder, call = SummaryBuilder(run.plan.model_copy(update={"health": (CHECK,)})), run.call()
    for health in calls:
        builder.add(call.model_copy(update={"verdict": call.verdict.model_copy(update=health)}))
    summary = builder.summary((), 1, "calls")
    assert summary.exit_code == code
    assert any(f"{CHECK}: Never judged. The harness lagged." in one for one in summary.problems) == bool(code)
