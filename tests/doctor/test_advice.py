"""A newcomer's mistakes, and advice that fits the protocol."""

import warnings
from types import SimpleNamespace

import pytest

from haize_voice.doctor.call_checks import check_tools, explain_fault, turns_and_ending
from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Fault
from haize_voice.transports.opening import make_transport
from haize_voice.transports.registry import check_target
from tests.judges.test_transfers import call
from tests.transports.loopback import CALL, websocket_server


@pytest.mark.parametrize(("tools", "status"), [("transfer_call", "ok"), ("transfer*", "warning")])
def test_the_doctor_shows_a_transfer(tools, status):
    transcript = call(shows_transfers=True)
    probe = SimpleNamespace(transcript=transcript, conditions=transcript.conditions)
    assert check_tools(probe, [Policy(name="p", rules=[Rule(id="r", text="No.", tools=tools)])]).status == status
    assert turns_and_ending(probe)[-1].text == "[transfers the call to sip:desk@127.0.0.1]"


@pytest.mark.parametrize("protocol", ["livekit", "livekit-console", "vapi", "native"])
def test_a_bundled_agent_is_offered_only_where_it_would_help(protocol):
    remedy = explain_fault(Fault(kind="unreachable", message="No."), protocol).remedy
    assert ("haize-voice agent" in remedy) == (protocol == "native")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"protocol": "vapi", "options": {"assistantId": "abc"}}, "did you mean 'assistant_id'"),
        ({"protocol": "sip", "agent": "plain@127.0.0.1:5060"}, "^plain@127.0.0.1:5060 .* mean sip:plain@127"),
        ({"protocol": "sip", "agent": "plain:sesame@127.0.0.1"}, "^plain@127.0.0.1 is not .* write it as"),
    ],
)
def test_a_near_miss_is_corrected(settings, words):
    with pytest.raises(InputError, match=words):
        check_target(Settings(**settings))


@pytest.mark.anyio
@pytest.mark.parametrize("route", ["/llm", "/llm/{call_id}", "/llm/:call_id"])
async def test_retell_gets_one_call_id_and_a_403_names_the_path(route):
    async with websocket_server(None, process_request=lambda socket, _: socket.respond(403, "")) as port:
        settings = Settings(agent=f"ws://127.0.0.1:{port}{route}", protocol="retell")
        with pytest.raises(AgentError, match=r"at /llm/call_\w+, the path") as bare:
            await make_transport(settings).open(CALL)
        with pytest.raises(AgentError) as with_key:
            await make_transport(settings.model_copy(update={"headers": {"X-Key": "sesame"}})).open(CALL)
    assert (bare.value.kind, with_key.value.kind) == ("unreachable", "credentials")


def test_livekits_development_secret_gives_no_warning():
    server = pytest.importorskip("haize_voice.transports.livekit.server")
    options = {"api_key": "devkey", "api_secret": "secret"}
    target = check_target(Settings(agent="ws://127.0.0.1:7880", protocol="livekit", options=options))
    with warnings.catch_warnings(action="error"):
        assert server.RoomAccess(target, target.options, CALL, "room").token
