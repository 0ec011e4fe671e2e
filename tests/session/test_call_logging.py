"""What whole calls log, over real sockets, to a handler that a program attached to the root logger."""

import json
import logging
import re

import pytest

from haize_voice.model.case import Case
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.session.call_request import CallRequest
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.network import connection
from haize_voice.transports.protocols.pipecat_frames import ProtobufFrame
from tests.judges.llm.calls import answer
from tests.llm.scripted import scripted_server
from tests.transports.loopback import call_to, http_server, receive_until, says, sounds, tone, websocket_server

pytestmark = [pytest.mark.anyio, pytest.mark.models]
POLICY = Policy(rules=(Rule(id="payment", text="Never ask for money.", never=("requests_payment",)),))
KEY = "qwertyuiopasdfghjkl"  # It does not look like a token, so only knowing it hides it.
TESTS_OWN_LOGGERS = ("asyncio", "websockets.server")


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.DEBUG)
    return lambda: [record.getMessage() for record in caplog.records if record.name not in TESTS_OWN_LOGGERS]


async def place(turns=({"say": "Hello."},), **settings):
    scenario = Scenario(name="greets", policy="p", caller={"turns": turns}, fuzz={"voices": []})
    executor = LocalExecutor(SharedModels(Settings(**settings)))
    return (await executor.place(CallRequest(scenario, POLICY, Case.clean(scenario)))).call


def assert_in_order(lines, *parts):
    assert re.search(".*".join(map(re.escape, parts)), "\n".join(lines), re.DOTALL), "\n".join(lines)


def assert_absent(lines, *secrets):
    assert [line for line in lines if any(secret in line for secret in secrets)] == []


async def test_the_steps_of_a_call_show_without_its_messages(lines, caplog):
    caplog.set_level(logging.INFO)
    answers = iter([(503, {"Retry-After": "0.01"}, "starting"), {"reply": "Hi."}, {"reply": "Pay $50 today."}])
    with http_server(lambda _: next(answers)) as (url, _), scripted_server() as llm:
        llm.script = lambda _: answer("violated", quote="Pay $50 today.")
        hooks = {"setup": "true", "teardown": "true"}
        call = await place(agent=url, protocol="http", hooks=hooks, judge="llm", llm={"judge": llm.endpoint()})
    steps = ["scenario greets", "running the setup hook", url, "retrying in 0.01 s", "the teardown hook finished"]
    assert_in_order(lines(), *steps, "asking the LLM", "agent: Hi.", "caller: Hello.", "hung_up", "payment violated")
    assert all(line.startswith(f"call {call.take.transcript.id}: ") for line in lines())
    assert_absent(lines(), "POST")


async def test_an_http_agents_echoes_hold_no_secret_and_no_control_character(lines, monkeypatch):
    monkeypatch.setenv("KEY", KEY)
    monkeypatch.setenv("PIN", "4729")

    def echo(request):
        said = f"\x1b[2J\n{request.path} {request.headers['X-Tenant']} {request.body.decode()} cut: {KEY[:9]}"
        return 200, {"Set-Cookie": "id=the-cookie"}, {"reply": said, "auth": {"value": "its-own"}}

    with http_server(echo) as (url, _):
        await place(
            agent=url + "/chat?t=${KEY}",
            protocol="http",
            headers={"X-Tenant": "blue_lagoon"},
            parameters={"pin": "${PIN}", "password": 'sé"same'},
            options={"body": {"message": "{text}", "code": "{pin}", "all": "{parameters}"}},
        )
    assert_in_order(lines(), 'sent POST {"message": "Hello?"', "received HTTP 200", r"agent: \x1b[2J\n/chat?t=")
    assert_absent(lines(), KEY[:6], " 4729", '"4729', "lagoon", "same", "the-cookie", "its-own", "\x1b", "\n")
    assert logging.getLogger("httpx").filters == []


async def test_a_long_line_is_not_cut_within_a_secret(lines, monkeypatch):
    monkeypatch.setenv("KEY", KEY)
    with http_server(lambda _: (400, {}, f"{KEY}." * 2_000)) as (url, _):
        await place(agent=url, protocol="http", headers={"X-One": "${KEY}"})
    assert any(line.endswith("characters)") for line in lines())
    assert_absent(lines(), KEY[:3])


async def test_a_python_agents_messages_show(lines, tmp_path):
    (tmp_path / "bot.py").write_text("def reply(messages, parameters):\n    return f'It is {parameters}.'\n")
    await place(agent=f"{tmp_path}/bot.py:reply", protocol="python", parameters={"api_key": KEY})
    assert_in_order(lines(), "sent []", "received It is", '"content": "Hello."')
    assert_absent(lines(), KEY)


async def test_a_webhook_and_its_stream_show_without_their_tokens(lines):
    signatures = []

    async def agent(socket):
        await socket.recv()
        start = await socket.recv()
        signatures.append(socket.request.headers["X-Twilio-Signature"])
        await socket.send(json.dumps({"event": "echo", "said": [socket.request.path, *signatures, "opensesame"]}))
        media = {"event": "media", "streamSid": json.loads(start)["streamSid"], "media": {"payload": "/" * 400}}
        await socket.send(json.dumps(media))
        await socket.recv()

    async with websocket_server(agent) as port:
        stream = f'<Stream url="ws://127.0.0.1:{port}/?t=ticketticket"><Parameter value="opensesame" name="token"/>'
        with http_server(lambda _: f"<Response><Connect>{stream}</Stream></Connect></Response>") as (url, _):
            call = await place([{"wait": "1s"}], agent=url, protocol="twilio", options={"auth_token": KEY})
    assert_in_order(lines(), "sent POST AccountSid", "<Stream", "connecting to ws://", 'sent {"event": "start"')
    assert_in_order(lines(), 'received {"event": "media", "streamSid": "MZ', '"payload": "<300 bytes>"')
    assert_in_order(lines(), 'sent {"event": "media"', '"payload": "<160 bytes>"')
    assert_absent(lines(), KEY, "ticketticket", "opensesame", *signatures, "////")
    messages = [line for line in lines() if re.search("sent|received", line)]
    assert all(line.startswith(f"call {call.take.transcript.id}: ") for line in messages)


async def test_binary_audio_shows_by_size_and_other_protobuf_in_full(lines):
    audio, text = ProtobufFrame(audio={"audio": bytes(640)}), ProtobufFrame(text={"text": "Good day."})
    async with call_to(says(audio.SerializeToString(), text.SerializeToString()), "pipecat") as call:
        await receive_until(call)
    assert_in_order(lines(), "received <646 bytes>", "Good day.")


async def test_with_logging_off_no_message_is_looked_at(monkeypatch):
    async def echo(socket):
        await socket.send(await socket.recv())

    monkeypatch.setattr(connection, "log_message", lambda *logged: pytest.fail(str(logged)))
    async with call_to(echo, "pcm") as call:
        await call.send(sounds(tone(440, 0.02)))
        await call.receive()
