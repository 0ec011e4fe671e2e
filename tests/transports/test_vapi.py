"""A stand-in for Vapi, whose requests and events are checked by the vendor's own SDK."""

import json
import logging
from contextlib import asynccontextmanager

import httpx
import pytest

from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.frame import Clear, HangUp, Text, Tool, Transfer
from haize_voice.model.settings import Settings
from haize_voice.transports.opening import make_transport
from haize_voice.transports.protocols.vapi import VapiCodec, VapiOptions
from haize_voice.transports.registry import check_target
from tests.transports.loopback import (
    CALL,
    audio_of,
    calling,
    events_of,
    http_server,
    next_json,
    pcm,
    pitch_hz,
    receive_until,
    says,
    sounds,
    tone,
    websocket_server,
)

pytestmark = pytest.mark.anyio
KEY, CALL_ID, SIGNATURE = "opensesame", "7420f27a-30fd-4f49-a995-5549ae7cc00d", "letmein"
SETTINGS = {"headers": {"Authorization": f"Bearer {KEY}"}, "options": {"assistant_id": "a1"}}


@asynccontextmanager
async def vapi_server(agent, host="127.0.0.1", **server):
    async with websocket_server(agent, **server) as port:
        transport = {"websocketCallUrl": f"ws://{host}:{port}/{CALL_ID}/transport?t={SIGNATURE}"}
        with http_server(lambda _: (201, {}, {"id": CALL_ID, "transport": transport})) as served:
            yield served


async def test_a_call_is_created_as_the_vendors_client_creates_it_and_its_events_are_read(caplog):
    vapi = pytest.importorskip("vapi")
    function = vapi.ToolCallFunction(name="pay", arguments='{"amount": 50}')
    tools = [vapi.ToolCall(id="t1", type="function", function=function)]
    events = [
        vapi.ClientMessageTranscript(type="transcript", role="user", transcript_type="partial", transcript="fif"),
        vapi.ClientMessageTranscript(type="transcript", role="user", transcript_type="final", transcript="fifty"),
        vapi.ClientMessageUserInterrupted(type="user-interrupted"),
        vapi.ClientMessageToolCalls(type="tool-calls", tool_call_list=tools, tool_with_tool_call_list=[]),
        vapi.ClientMessageTransferUpdate(
            type="transfer-update", destination={"type": "assistant", "assistant_name": "b"}
        ),
        vapi.ClientMessageTransferUpdate(
            type="transfer-update", destination={"type": "number", "number": "+12025550199"}
        ),
    ]

    async def agent(socket):
        assert "Authorization" not in socket.request.headers
        assert (socket.request.path, len(await socket.recv())) == (f"/{CALL_ID}/transport?t={SIGNATURE}", 640)
        await says(pcm(tone(700)), *(event.dict() | {"call": {"id": CALL_ID}} for event in events))(socket)

    caplog.set_level(logging.DEBUG, "haize_voice")
    async with vapi_server(agent) as (url, requests):
        async with calling(url, "vapi", **SETTINGS) as line:
            await line.send(sounds(tone(440, 0.02)))
            frames = await receive_until(line, Transfer)
        logged, ours = caplog.text, json.loads(requests[0].body)
        overrides = vapi.AssistantOverrides(
            variable_values=CALL.parameters,
            max_duration_seconds=195,
            client_messages=["transcript", "tool-calls", "transfer-update", "status-update", "user-interrupted"],
        )
        with httpx.Client(trust_env=False) as client:
            theirs = vapi.Vapi(base_url=url, token=KEY, httpx_client=client)
            theirs.calls.create(assistant_id="a1", assistant_overrides=overrides, transport=ours["transport"])
    assert len({(request.path, request.headers["Authorization"]) for request in requests}) == 1
    assert ours == json.loads(requests[1].body)
    assert ours["transport"]["audioFormat"] == {"format": "pcm_s16le", "container": "raw", "sampleRate": 16_000}
    assert pitch_hz(audio_of(frames)) == 700
    assert events_of(frames) == [
        Text("caller", "fifty"),
        Clear(),
        Tool("pay", {"amount": 50}),
        Transfer("+12025550199"),
    ]
    assert "user-interrupted" in logged
    assert [secret for secret in (KEY, CALL_ID, SIGNATURE) if secret in logged] == []


async def test_the_caller_ends_the_call():
    async def agent(socket):
        assert await next_json(socket) == {"type": "end-call"}

    async with vapi_server(agent) as (url, _), calling(url + "/call", "vapi", **SETTINGS) as line:
        await line.send([HangUp()])


@pytest.mark.parametrize(
    ("reason", "outcome"),
    [
        ("assistant-ended-call", HangUp()),
        ("silence-timed-out", HangUp()),
        ("assistant-forwarded-call", Transfer()),
        ("pipeline-error-openai-llm-failed", "dropped"),
        ("pipeline-error-openai-401-unauthorized", "credentials"),
        ("exceeded-max-duration", "protocol"),
    ],
)
def test_how_a_call_ended(reason, outcome):
    event = json.dumps({"type": "status-update", "status": "ended", "endedReason": reason})
    try:
        [ending] = VapiCodec(CALL, VapiOptions(assistant_id="a1")).decode(event)
    except AgentError as error:
        ending = error.kind
    assert ending == outcome


async def test_a_socket_on_another_host_is_dialled_only_when_named():
    # Another spelling of loopback stands in for another host, so that nothing leaves this machine.
    async with vapi_server(says(), host="127.1") as (url, _):
        with pytest.raises(AgentError, match=r"stream_host=127\.1"):
            async with calling(url, "vapi", **SETTINGS):
                pass
        async with calling(url, "vapi", options={"assistant_id": "a1", "stream_host": "127.1"}) as line:
            assert await line.receive() == [HangUp()]


async def test_a_refusal_shows_neither_the_key_nor_the_sockets_url():
    def refuse(connection, request):
        return connection.respond(403, f"No {request.path} for {KEY}.")

    async with vapi_server(says(), process_request=refuse) as (url, _):
        with pytest.raises(AgentError, match="403") as refusal:
            async with calling(url, "vapi", **SETTINGS):
                pass
    assert [secret for secret in (KEY, CALL_ID, SIGNATURE) if secret in str(refusal.value)] == []


@pytest.mark.parametrize("answer", ["<html>", {"id": CALL_ID}, {"transport": {"websocketCallUrl": 7}}], ids=str)
async def test_an_answer_with_no_socket(answer):
    with http_server(lambda _: answer) as (url, _), pytest.raises(AgentError, match="is it Vapi"):
        async with calling(url, "vapi", **SETTINGS):
            pass


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"options": {}}, "give one of assistant_id"),
        ({"options": {"assistant_id": "a", "overrides": {"variableValues": 1}}}, "must be an object"),
        ({"agent": "http://vapi.example"}, "must start with https://"),
        ({"agent": "https://api.vapi.ai", "protocol": "native", "options": {}}, "use --protocol vapi"),
    ],
)
def test_bad_settings_are_refused_with_no_request(settings, complaint):
    with pytest.raises(InputError, match=complaint):
        check_target(Settings(**{"agent": "http://127.0.0.1:1", "protocol": "vapi", **SETTINGS, **settings}))


@pytest.mark.parametrize(
    ("api", "stream_host", "is_metered"),
    [
        ("https://vapi.example", None, True),
        ("http://127.0.0.1:1", "vapi.example", True),
        ("http://[::1]:1", None, False),
    ],
)
def test_calls_are_capped_by_default_unless_they_stay_on_loopback(api, stream_host, is_metered):
    settings = Settings(agent=api, protocol="vapi", options={"assistant_id": "a1", "stream_host": stream_host})
    assert make_transport(settings).is_metered == is_metered
