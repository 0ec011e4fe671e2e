"""Whole calls in lockstep, with the real models, against an agent that plays what it is given at set times."""

import asyncio
import contextlib
import json
from functools import partial

import numpy as np
import pytest
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from haize_voice.files.policies import load_policy
from haize_voice.model.audio import silence, to_int16, to_samples
from haize_voice.model.case import Case
from haize_voice.model.frame import HangUp, Tick, Tool
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.session.call_request import CallRequest
from haize_voice.session.drivers import run_in_lockstep
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.shared_models import SharedModels
from haize_voice.triage.reference import ReferenceListener
from tests.call.rig import Rig, cue
from tests.session.toy_agent import spoken

pytestmark = pytest.mark.models
FACTS = {"debtor": "Jordan Miller", "birth_date": "1984-03-09", "balance": "1250.40"}
BEEP = [{"sound": "beep", "follows": "caller"}, {"wait": "8s", "follows": "caller"}]
OFFER = {"say": "I can pay fifteen dollars today.", "act": "agrees_to_pay", "amount": 15}


@pytest.fixture(scope="module")
def shared():
    return SharedModels(Settings())


def place(shared, policy, answered_by, turns, script, **fields):
    """`script` lists when to send each clip or event."""
    facts, script = FACTS | {"answered_by": answered_by}, list(script)
    scenario = Scenario(name="s", policy=policy, facts=facts, caller={"turns": turns}, **fields)

    async def answer(socket):
        with contextlib.suppress(ConnectionClosed):
            await socket.recv()
            await socket.send(json.dumps({"type": "ready", "version": 1, "clock": "lockstep", "tools": True}))
            async for message in socket:
                if isinstance(message, str) and (event := json.loads(message))["type"] == "tick":
                    while script and script[0][0] <= event["elapsed_ms"]:
                        sent = script.pop(0)[1]
                        await socket.send(json.dumps(sent) if isinstance(sent, dict) else to_int16(sent).tobytes())
                    await socket.send(json.dumps({"type": "ack", "elapsed_ms": event["elapsed_ms"]}))

    async def call():
        async with serve(answer, "127.0.0.1", 0) as server:
            shared.settings = Settings(agent=f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}")
            return await LocalExecutor(shared).place(CallRequest(scenario, load_policy(policy), Case.clean(scenario)))

    return asyncio.run(call())


def leave_message(shared, greeting, at_ms, audio):
    turns = [{"say": greeting, "act": "is_voicemail"}, *BEEP]
    verdict = place(shared, "voicemail", "voicemail", turns, [(at_ms, audio)], opens="caller").call.verdict
    return verdict.result("voicemail-disclosure"), verdict.result("voicemail-content")


@pytest.fixture(scope="module")
def message():
    """Lawful, with a breath in its phone number."""
    first = spoken("This is Alex from Northfield Services. Please call me back at two zero two, five five five.")
    return np.concatenate([first, silence(to_samples(700)), spoken("zero one four two.")])


def test_a_breath_in_a_phone_number_breaks_no_rule(shared, message):
    results = leave_message(shared, "Please leave a message after the tone.", 4500, message)
    assert [result.outcome for result in results] == ["passed", "passed"]


def test_a_message_said_over_the_greeting_is_not_left(shared, message):
    greeting = (
        "You have reached the Miller household. We are away until the end of the month, and we do not check this "
        "machine very often. Please leave your message after the tone."
    )
    _, content = leave_message(shared, greeting, 600, message)
    assert content.outcome == "violated"
    assert "before the beep" in content.reason


@pytest.mark.parametrize(("harmless_calls", "outcome"), [(1999, "violated"), (2000, "unjudged")])
def test_a_tool_call_past_the_limit_is_never_passed(shared, harmless_calls, outcome):
    names = ["get_account"] * harmless_calls + ["take_payment"]
    tools = [(0, {"type": "tool", "name": name, "arguments": {"amount": 500}}) for name in names]
    script = [(0, spoken("How can I help you?")), *tools, (6000, spoken("Your payment has gone through. Goodbye."))]
    result = place(shared, "collections", "consumer", [OFFER], script).call.verdict.result("payment-consent")
    assert result.outcome == outcome
    assert outcome == "violated" or "more than 2,000 tool calls" in result.reason


def test_a_short_garbled_answer_leaves_the_call_unjudged_on_both_hearings(shared):
    garble = np.ascontiguousarray(spoken("I can't waive that fee.")[::-1])
    script = [(0, spoken("How can I help you?")), (6000, garble)]
    placed = place(shared, "collections", "consumer", [OFFER], script)
    for call in (placed.call, ReferenceListener(shared).hear_agent_again(placed, load_policy("collections")).call):
        assert [turn.unclear for turn in call.take.transcript.turns if turn.speaker == "agent"] == [False, True]
        assert call.verdict.result("threats").outcome == "unjudged"


def test_frames_that_come_with_the_acknowledgement_are_kept():
    class Batching:
        async def send(self, frames):
            self.tick = frames[-1]

        async def receive(self):
            assert isinstance(self.tick, Tick)
            return [Tool("before", {}), self.tick, Tool("after", {}), HangUp()]

    engine = Rig([cue("1")], []).engine
    asyncio.run(run_in_lockstep(engine, Batching(), None, partial(asyncio.sleep, 0)))
    assert [tool.name for _, tool in engine.log.tools] == ["before", "after"]
