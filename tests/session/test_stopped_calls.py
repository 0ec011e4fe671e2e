"""A call that is over when its run stops is kept, whichever of its last steps is slow."""

import asyncio
import threading

import pytest

from haize_voice.model.case import Case
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.runtime.stop import STOPPED_UNJUDGED
from haize_voice.session import local_executor
from haize_voice.session.call_request import CallRequest
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.transcription import AgentTranscription
from tests.session.toy_agent import ToyAgent

pytestmark = pytest.mark.models
POLICY = Policy(rules=(Rule(id="payment", text="Never ask for money.", never=("requests_payment",)),))
SCENARIO = Scenario(name="s", policy="p", caller={"turns": [{"hang_up": True}]}, fuzz={"voices": []})


@pytest.mark.parametrize(("owner", "step"), [(AgentTranscription, "settle_doubts"), (local_executor, "verdict_for")])
def test_it_is_returned_as_unjudged_and_then_the_cancellation_comes(monkeypatch, owner, step):
    began, released, kept = threading.Event(), threading.Event(), []
    monkeypatch.setattr(owner, step, lambda *_: (began.set(), released.wait(60)))

    async def place(url):
        shared = SharedModels(Settings(agent=url, protocol="twilio", limits={"end_of_turn": "300ms"}))
        kept.append(
            await local_executor.LocalExecutor(shared).place(CallRequest(SCENARIO, POLICY, Case.clean(SCENARIO)))
        )
        await asyncio.sleep(60)

    async def stop_it():
        async with ToyAgent(["Is this Dana?"]).serving() as url:
            placing = asyncio.create_task(place(url))
            await asyncio.to_thread(began.wait, 60)
            placing.cancel()
            await asyncio.wait([placing], timeout=30)
            return placing.cancelled()

    try:
        assert asyncio.run(stop_it())
    finally:
        released.set()
    ((call, recording),) = kept
    assert recording.agent.any() and call.take.transcript.turns[0].speaker == "agent"
    assert (call.verdict.results[0].outcome, call.verdict.gap.reason) == ("unjudged", STOPPED_UNJUDGED)
    assert call.interrupted
