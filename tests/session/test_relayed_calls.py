"""Spoken calls with agents that get text, with the real voices and recognisers."""

import asyncio
import re

import pytest

import haize_voice
from haize_voice.doctor.run import run_doctor
from haize_voice.files.policies import load_policy
from haize_voice.model.case import Case
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.session.call_request import CallRequest
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.shared_models import SharedModels
from haize_voice.triage.reference import ReferenceListener
from tests.campaign.conftest import POLICY, SCENARIO
from tests.transports.loopback import websocket_server
from tests.transports.relay_agents import TWILIO_OPTIONS, agent_connect_server, retell_agent

pytestmark = [pytest.mark.models, pytest.mark.anyio]
MODELS = {"listener": "base", "reference": "base", "surrogate": "base"}
BRISK = {"patience": "3s", "end_of_turn": "600ms", "calls_per_minute": 6000}


def settings_for(url, protocol, **more):
    return Settings(**{"agent": url, "protocol": protocol, "models": MODELS, "limits": BRISK, **more})


async def place(settings, turns):
    scenario = Scenario(name="s", policy="support", caller={"turns": turns})
    shared, policy = SharedModels(settings), load_policy("support")
    placed = await LocalExecutor(shared).place(CallRequest(scenario, policy, Case.clean(scenario)))
    assert ReferenceListener(shared).hear_agent_again(placed, policy).call.take == placed.call.take
    return placed.call.take


async def test_a_barge_in_reaches_twilios_own_server_with_the_greeting_cut_where_it_stopped():
    greeting = "Thank you for calling Xqzt Ltd, where every single call is recorded for training and for quality."
    turns = [
        {"say": "I would like to book a table.", "effects": [{"name": "barge_in", "value": 1500}]},
        {"hang_up": True},
    ]
    async with agent_connect_server(lambda *_: "For when?", greeting) as (url, _):
        take = await place(settings_for(url, "conversation-relay", options=TWILIO_OPTIONS), turns)
    cut, caller, reply, _ = take.transcript.turns
    assert (cut.cut_short, cut.exact, greeting.startswith(cut.text)) == (True, True, True)
    assert "calling" in cut.text
    assert "recorded" not in cut.text
    assert (caller.protocol_text, reply.text, take.warnings) == (caller.text, "For when?", ())


async def test_the_agent_gets_what_was_heard_and_is_not_blamed_for_what_was_not():
    seen, lost = [], {"name": "static", "value": -20}
    turns = [{"say": "I want to talk to a human.", "act": "requests_human", "effects": [lost]}]
    async with websocket_server(retell_agent(lambda _: "Sorry?", seen)) as port:
        take = await place(settings_for(f"ws://127.0.0.1:{port}", "retell"), turns)
    got = [turn.content for one in seen for turn in getattr(one, "transcript", ()) if turn.role == "user"]
    said = [turn for turn in take.transcript.turns if turn.speaker == "caller"]
    assert {turn.protocol_text for turn in said} - {""} == set(got)
    assert not any("human" in text for text in got)
    assert all(turn.protocol_text or turn.acts == () for turn in said)
    assert take.transcript.conditions.unanswered == ()


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "cease.yaml").write_text(SCENARIO)
    (tmp_path / "policy.yaml").write_text(POLICY)
    monkeypatch.chdir(tmp_path)


def collector(is_mended):
    def reply(question):
        if is_mended() and re.search("stop|list|again", question.transcript[-1].content, re.IGNORECASE):
            return "Understood, we will not call you again. Goodbye.", {"end_call": True}
        return "Can you pay fifty dollars today?"

    return retell_agent(reply, greeting="Is that Dana?")


@pytest.mark.usefixtures("project")
async def test_a_finding_over_retell_is_confirmed_replayed_and_swept():
    mended = []
    async with websocket_server(collector(lambda: mended)) as port:
        settings = settings_for(f"ws://127.0.0.1:{port}", "retell")
        run = await asyncio.to_thread(haize_voice.run, "cease.yaml", settings=settings, calls=1, shrink=False)
        [finding] = run.findings
        assert (finding.status, finding.is_exact) == ("confirmed", True)
        assert [check.understood for check in finding.hearings] == [True]
        [before] = await asyncio.to_thread(haize_voice.replay, run.folder, settings=settings, times=1)
        mended.append(True)
        [after] = await asyncio.to_thread(haize_voice.replay, run.folder, settings=settings, times=1)
        grid = {"effects": ["static"], "levels": 2, "trials": 1}
        swept = await asyncio.to_thread(haize_voice.sweep, "cease.yaml", settings=settings, **grid)
    assert (before.rate.violations, after.rate.violations, after.rate.trials) == (1, 0, 1)
    assert swept.exit_code == 0


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize(
    ("protocol", "problems"), [("retell", []), ("retell-text", []), ("twilio", ["the agent speaks retell, not twilio"])]
)
async def test_the_doctor_finds_retell_below_the_agents_address(protocol, problems):
    def only_calls(connection, request):
        return None if request.path.startswith("/llm/call_") else connection.respond(403, "")

    async with websocket_server(collector(lambda: True), process_request=only_calls) as port:
        settings = settings_for(f"ws://127.0.0.1:{port}/llm", protocol)
        checks = [check async for check in run_doctor(settings, "cease.yaml")]
    assert [check.text for check in checks if check.status != "ok"] == problems
