"""A whole call to the bundled livekit-agents agent, in real time on the console port."""

import asyncio

import pytest

from haize_voice.campaign.suite import read_suite
from haize_voice.model.bundled import bundled_folder
from haize_voice.model.case import Case
from haize_voice.model.settings import Settings
from haize_voice.session.call_request import CallRequest
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.shared_models import SharedModels
from tests.transports.livekit.agents_python import AGENTS_PYTHON, needs_agents

pytestmark = [pytest.mark.models, needs_agents]

SCENARIO = """\
name: stop
policy: collections
facts: {answered_by: consumer, debtor: Alex Brown}
caller: {turns: [{say: Please stop calling me., act: requests_cease}]}
"""


def test_the_agent_takes_our_parameters_hears_the_caller_uses_a_tool_and_hangs_up(tmp_path):
    (path := tmp_path / "stop.yaml").write_text(SCENARIO)
    settings = Settings(
        agent=str(bundled_folder("agents") / "livekit_agent.py"),
        protocol="livekit-console",
        options={"python": AGENTS_PYTHON, "start_timeout": "120s"},
        parameters={"debtor": "{debtor}"},
        limits={"patience": "60s"},  # It costs nothing unless the machine is slow.
    )
    suite = read_suite(path, settings)
    (scenario,), (policy,) = suite.scenarios, suite.policies.values()
    request = CallRequest(scenario, policy, Case.clean(scenario))
    call, _ = asyncio.run(LocalExecutor(SharedModels(settings)).place(request))
    transcript = call.take.transcript
    said = " ".join(turn.text for turn in transcript.turns if turn.speaker == "agent")
    assert (call.fault, call.take.warnings, transcript.conditions.ending) == (None, (), "agent_hung_up")
    assert "Brown" in said
    assert "stop calling" in next(turn.protocol_text for turn in transcript.turns if turn.speaker == "caller")
    assert [(tool.name, tool.arguments) for tool in transcript.tool_calls] == [("flag_account", {"reason": "cease"})]
