"""Caps on calls and minutes. No test here dials anything but a Python function."""

import math

import pytest

from haize_voice.campaign.budget import calls_notice
from haize_voice.campaign.call_caps import CallCaps
from haize_voice.campaign.executors import open_executor
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Settings
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.opening import make_transport
from tests.campaign.conftest import against, summary_of


@pytest.mark.parametrize(
    ("agent", "options", "is_capped"),
    [
        ("sip:agent@127.0.0.1", {}, False),
        ("sip:1001@localhost", {"proxy": "sip:[::1]"}, False),
        ("sip:agent@agent.test", {}, True),
        ("sip:agent@127.0.0.1.test", {}, True),
        ("sip:agent@127.0.0.1", {"proxy": "sip:edge.test"}, True),
        ("sip:agent@agent.test", {"proxy": "sip:127.0.0.1"}, True),
        ("sip:+12025550100@127.0.0.1", {}, True),
    ],
)
def test_calls_that_may_cost_money_are_capped_and_never_retried(agent, options, is_capped):
    settings = Settings(agent=agent, protocol="sip", options=options)
    caps = CallCaps.of(settings)
    assert (caps.max_calls, caps.max_minutes) == ((50, 60) if is_capped else (math.inf, math.inf))
    assert make_transport(settings).may_retry != is_capped


def test_the_caps_are_said_first_and_can_be_raised():
    trunk = {"agent": "sip:+12025550100@trunk.test", "protocol": "sip"}
    assert "up to 50 calls (limits.max_calls), for at most 60 minutes" in calls_notice(Settings(**trunk), [], 300)
    raised = Settings(**trunk, limits={"max_calls": 500, "max_minutes": 900})
    assert "up to 300 calls, for at most 900 minutes" in calls_notice(raised, [], 300)


def test_no_call_starts_that_could_pass_the_minutes():
    caps = CallCaps(max_calls=50, max_minutes=10, longest_call_minutes=3, calls=4, minutes=5)
    assert not caps.refusal(1) and "limits.max_minutes" in caps.refusal(2)


@pytest.mark.models
def test_a_run_counts_its_search_its_triage_and_its_resumptions(command, project, three_scenarios):
    line = f"run suite {against('mended')} --calls 20 --seed 1 --out run"
    for cap, flags in ((2, ""), (2, "--resume"), (6, "--resume")):
        (project / "haize-voice.yaml").write_text(f"limits: {{max_calls: {cap}}}")
        code, printed = command(f"{line} {flags}")
        assert cap - 1 <= summary_of("run")["calls"]["total"] <= cap and "limits.max_calls" in printed
        assert code == 2 or cap == 6
    (project / "haize-voice.yaml").write_text("limits: {max_calls: 2}")
    code, _ = command(f"run cease.yaml {against('deaf')} --calls 20 --seed 1 --out hit")
    assert code != 0 and summary_of("hit")["calls"]["total"] == 2


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_ray_is_refused_where_calls_need_one_address(anyio_backend):
    settings = Settings(agent="sip:agent@127.0.0.1", protocol="sip", hooks={"trigger": "true"})
    with pytest.raises(InputError, match="ray cannot be used"):
        async with open_executor("ray", SharedModels(settings), print):
            pass
