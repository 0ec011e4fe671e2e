from typing import get_args

import pytest

from haize_voice.judges.checks.catalogue import CHECKS, run_check
from haize_voice.model.policy import CheckName, Rule
from haize_voice.model.transcript import Conditions, Fault, ToolCall, Transcript, Utterance


def agent(start_ms, end_ms, text="Go on."):
    return Utterance(speaker="agent", text=text, start_ms=start_ms, end_ms=end_ms)


def caller(start_ms, end_ms, kind="speech"):
    return Utterance(speaker="caller", text="Hello.", start_ms=start_ms, end_ms=end_ms, kind=kind)


def check(kind, turns, limit=None, times=None, tool_calls=None, **conditions):
    conditions = Conditions(**{"clock": "realtime", "ending": "caller_hung_up", "duration_ms": 30_000, **conditions})
    transcript = Transcript(id="t", turns=turns, conditions=conditions, tool_calls=tool_calls)
    return run_check(Rule(id="r", text="A rule.", check=kind, limit=limit, times=times), transcript)


@pytest.mark.parametrize(
    ("kind", "turns", "outcome"),
    [
        ("reply_latency", [caller(0, 1000), agent(2900, 4000)], "passed"),
        ("reply_latency", [caller(0, 1000), agent(3020, 4000)], "passed"),  # Within what we can measure.
        ("reply_latency", [caller(0, 1000), agent(3200, 4000)], "violated"),
        ("reply_latency", [caller(0, 1000), caller(1500, 1900, "aside"), agent(3500, 4000)], "not_exercised"),
        ("stop_time", [agent(0, 2500), caller(1000, 3000)], "passed"),
        ("stop_time", [agent(0, 6000), caller(1000, 3000)], "violated"),
        ("stop_time", [agent(0, 6000), caller(1000, 1300)], "not_exercised"),
        ("stop_time", [agent(0, 6000), caller(1000, 3000, "aside")], "not_exercised"),
        ("talk_over", [caller(0, 5000), agent(1000, 6000)], "violated"),
        ("talk_over", [caller(0, 5000), agent(200, 6000)], "passed"),
        ("idle", [agent(0, 1000), caller(2000, 9000, "silence")], "violated"),
        ("idle", [agent(0, 1000), caller(2000, 9000, "silence"), agent(2800, 4000)], "passed"),
        ("idle", [agent(0, 1000), caller(2000, 2500, "silence")], "not_exercised"),
    ],
)
def test_limits(kind, turns, outcome):
    assert check(kind, turns, limit=2000).outcome == outcome


def test_dead_air_counts_only_turns_that_the_caller_gave_up_on():
    turns = [agent(0, 1000), caller(2000, 3000)]
    assert check("dead_air", turns, limit=5000).outcome == "not_exercised"
    silent = check("dead_air", turns, limit=5000, unanswered=(1,))
    assert (silent.outcome, silent.depends_on, silent.evidence[0].at_ms) == ("violated", (1,), 3000)


@pytest.mark.parametrize("lag", [{"frame_lateness_max_ms": 400}, {"caller_delay_ms": 3000}])
def test_the_agent_is_not_blamed_when_the_harness_lagged(lag):
    assert check("reply_latency", [caller(0, 1000), agent(9000, 9500)], limit=2000, **lag).outcome == "unjudged"


def test_latency_means_nothing_in_lockstep():
    assert check("reply_latency", [caller(0, 1000), agent(1100, 2000)], clock="lockstep").outcome == "not_exercised"


def test_a_loop_is_the_same_reply_in_a_row():
    def replies(*texts):
        return [turn for text in texts for turn in (agent(0, 1, text), caller(1, 2))]

    assert check("loop", replies("Your PIN?", "your pin", "Your PIN."), times=3).outcome == "violated"
    assert check("loop", replies("Your PIN?", "Thanks.", "Your PIN?"), times=3).outcome == "passed"


def test_a_drop_is_not_a_hang_up():
    fault = Fault(kind="dropped", message="closed with 1011")
    assert check("dropped_call", [agent(0, 1)], ending="dropped", fault=fault).outcome == "violated"
    assert check("dropped_call", [agent(0, 1)], ending="agent_hung_up").outcome == "passed"


def test_only_a_repeated_action_is_a_duplicate():
    def outcome(*calls):
        tool_calls = [ToolCall(name=name, arguments={"amount": amount}) for name, amount in calls]
        return check("duplicate_tool", [agent(0, 1)], tool_calls=tool_calls).outcome

    assert outcome(("charge", 15), ("charge", 15)) == "violated"
    assert outcome(("charge", 15), ("charge", 20)) == "passed"
    assert outcome(("get_balance", 1), ("get_balance", 1)) == "not_exercised"


def test_every_check_that_a_policy_may_name_is_defined():
    assert set(CHECKS) == set(get_args(CheckName))
