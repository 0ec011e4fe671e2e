"""Stand-in servers whose messages, in both directions, are checked by the vendors' own SDKs."""

import base64
import json
from unittest.mock import Mock

import pytest
from pydantic import TypeAdapter

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, Cleared, HangUp, Text, Tool, Transfer
from haize_voice.transports.codec import CallSetup, MalformedMessageError
from haize_voice.transports.protocols.deepgram import DeepgramCodec
from haize_voice.transports.protocols.elevenlabs import ElevenLabsCodec
from haize_voice.transports.protocols.native import NativeCodec
from haize_voice.transports.protocols.openai_realtime import OpenAiRealtimeCodec, OpenAiRealtimeOptions
from tests.transports.loopback import (
    CALL,
    audio_of,
    call_to,
    events_of,
    next_json,
    pcm,
    pitch_hz,
    receive_until,
    samples_of,
    says,
    sounds,
    tone,
)

pytestmark = pytest.mark.anyio
PAY = Tool("pay", {"amount": 50})
RESULTS = {"tool_results": {"pay": {"paid_by": "{debtor}"}}}
PCMU = {"type": "audio/pcmu"}
RESULT = '{"paid_by": "Jordan Miller"}'


@pytest.mark.parametrize(
    ("codec", "event"),
    [
        (OpenAiRealtimeCodec, {"type": "response.function_call_arguments.done", "name": "pay", "call_id": "1"}),
        (DeepgramCodec, {"type": "FunctionCallRequest", "functions": [{"name": "pay"}]}),
        (ElevenLabsCodec, {"type": "client_tool_call", "client_tool_call": {"tool_name": "pay", "tool_call_id": "1"}}),
    ],
)
def test_a_result_that_the_user_did_not_give_is_marked(codec, event):
    tools = [codec(CALL, codec.options_model(**options)).decode(json.dumps(event))[0] for options in ({}, RESULTS)]
    assert [tool.made_up_result for tool in tools] == [True, False]


@pytest.mark.parametrize(
    ("codec", "event"),
    [
        (OpenAiRealtimeCodec, {"type": "response.function_call_arguments.done", "name": "pay"}),
        (DeepgramCodec, {"type": "FunctionCallRequest", "functions": [{"name": "pay"}, {}]}),
        (ElevenLabsCodec, {"type": "client_tool_call", "client_tool_call": {"name": "pay"}}),
        (NativeCodec, {"type": "tool", "tool": "pay"}),
    ],
)
def test_a_malformed_tool_call_ends_the_call_and_is_not_skipped(codec, event):
    decoder = codec(CALL, codec.options_model())
    decoder.awaiting = None
    with pytest.raises(AgentError, match="sent a tool call whose") as raised:
        decoder.decode(json.dumps(event))
    assert not isinstance(raised.value, MalformedMessageError)


def encoded(audio):
    return base64.b64encode(pcm(audio)).decode()


def assert_no_unknown_keys(model):
    """The SDKs accept any extra key, so a misspelt one of ours would otherwise pass."""
    assert not getattr(model, "model_extra", None)
    for name in getattr(type(model), "model_fields", ()):
        assert_no_unknown_keys(getattr(model, name))


async def test_openai_realtime_greets_is_truncated_and_goes_on_after_a_tool():
    from openai.types import realtime

    client_events, server_events = TypeAdapter(realtime.RealtimeClientEvent), TypeAdapter(realtime.RealtimeServerEvent)
    received = []
    place = {"response_id": "r1", "output_index": 0, "content_index": 0}
    tool_call = {"call_id": "t1", "name": "pay", "arguments": '{"amount": 50}'}

    async def agent(socket):
        async def send(kind, **body):
            event = server_events.validate_python({"type": kind, "event_id": "e", **body})
            await socket.send(event.model_dump_json(exclude_none=True))

        async def expect(kind):
            received.append(client_events.validate_json(await socket.recv()))
            assert_no_unknown_keys(received[-1])
            assert received[-1].type == kind

        await send("session.created", session={"type": "realtime"})
        await expect("session.update")
        await send("session.updated", session=received[0].session.model_dump())
        await expect("response.create")
        for item in ("i1", "i2", "i3"):
            await send("response.output_audio.delta", item_id=item, delta=encoded(tone(700, 1, 24_000)), **place)
        await send("response.output_audio_transcript.done", item_id="i1", transcript="Hello", **place)
        await expect("input_audio_buffer.append")
        await send("input_audio_buffer.speech_started", item_id="u1", audio_start_ms=0)
        await send("response.output_audio.delta", item_id="i3", delta=encoded(tone(700)), **place)
        await expect("conversation.item.truncate")
        await expect("conversation.item.truncate")
        await send("response.created", response={"id": "r2"})
        await send("response.function_call_arguments.done", item_id="f", response_id="r2", output_index=0, **tool_call)
        await send(
            "response.output_item.done", response_id="r2", output_index=0, item={"type": "function_call", **tool_call}
        )
        await expect("conversation.item.create")
        await send("response.done", response={"id": "r2", "status": "completed"})
        await expect("response.create")

    session = {"instructions": "Call {debtor}. {Keep} this.", "audio": {"output": {"voice": "marin"}}}
    async with call_to(agent, "openai-realtime", options={"session": session, **RESULTS}) as line:
        await line.send(sounds(tone(440, 0.02)))
        greeting = await receive_until(line, Clear)
        await line.send([Cleared(dropped_samples=20_000)])
        assert await receive_until(line) == [PAY, HangUp()]
    assert (pitch_hz(audio_of(greeting)), len(audio_of(greeting))) == (700, 48_000)
    assert events_of(greeting) == [Text("agent", "Hello"), Clear()]
    sent = received[0].session
    assert sent.instructions == "Call Jordan Miller. {Keep} this."
    assert (sent.audio.output.voice, sent.audio.output.format.rate) == ("marin", 24_000)
    assert len(base64.b64decode(received[2].audio)) == 960
    assert [(cut.item_id, cut.audio_end_ms) for cut in received[3:5]] == [("i2", 750), ("i3", 0)]
    assert (received[5].item.call_id, received[5].item.output) == ("t1", RESULT)


def openai_codec(session=None):
    codec = OpenAiRealtimeCodec(CallSetup("c", opens="caller"), OpenAiRealtimeOptions())
    for kind in ("session.created", "session.updated"):
        codec.decode(json.dumps({"type": kind, "session": session}))
    codec.replies.clear()
    return codec


@pytest.mark.parametrize(("status", "responses"), [("completed", 1), ("cancelled", 0)])
def test_openai_realtime_asks_for_one_response_after_parallel_tools(status, responses):
    codec = openai_codec()
    codec.decode('{"type": "response.created"}')
    for call_id in "ab":
        codec.decode(json.dumps({"type": "response.function_call_arguments.done", "name": "pay", "call_id": call_id}))
    codec.decode(json.dumps({"type": "response.done", "response": {"status": status}}))
    kinds = [json.loads(reply)["type"] for reply in codec.replies]
    assert kinds == ["conversation.item.create"] * 2 + ["response.create"] * responses


def test_openai_realtime_leaves_an_uninterruptible_agent_talking():
    codec = openai_codec({"audio": {"input": {"turn_detection": {"interrupt_response": False}}}})
    assert codec.decode('{"type": "input_audio_buffer.speech_started"}') == []


def test_openai_realtime_errors_end_the_call_only_when_they_silence_the_agent():
    codec = openai_codec()
    codec.decode(json.dumps({"type": "error", "error": {"code": "response_cancel_not_active"}}))
    assert "response_cancel_not_active" in codec.warnings[0]
    failed = {"status": "failed", "status_details": {"error": {"code": "rate_limit_exceeded"}}}
    with pytest.raises(AgentError) as caught:
        codec.decode(json.dumps({"type": "response.done", "response": failed}))
    assert caught.value.kind == "rate_limited"


@pytest.mark.parametrize(
    ("created", "sent"),
    [
        (
            {"modalities": ["text", "audio"], "input_audio_format": "pcm16"},
            {"voice": "alloy", "input_audio_format": "g711_ulaw", "output_audio_format": "g711_ulaw"},
        ),
        (
            {"type": "realtime"},
            {
                "type": "realtime",
                "audio": {"input": {"format": PCMU}, "output": {"format": PCMU, "voice": "alloy"}},
            },
        ),
    ],
    ids=["beta", "GA"],
)
def test_openai_realtime_sends_the_session_that_the_server_has(created, sent):
    from openai.types.beta.realtime import SessionUpdateEvent as BetaUpdate
    from openai.types.realtime import SessionUpdateEvent

    codec = OpenAiRealtimeCodec(CALL, OpenAiRealtimeOptions(session={"voice": "alloy"}, encoding="mulaw"))
    codec.decode(json.dumps({"type": "session.created", "session": created}))
    assert json.loads(codec.replies[0])["session"] == sent
    assert_no_unknown_keys(
        (SessionUpdateEvent if "type" in created else BetaUpdate).model_validate_json(*codec.replies)
    )


def test_openai_realtime_shows_an_mcp_call_and_goes_on_once_it_has_run():
    from openai.types.realtime import RealtimeMcpToolCall

    codec = openai_codec()
    item = RealtimeMcpToolCall(id="m", arguments='{"amount": 50}', name="pay", server_label="bank", type="mcp_call")

    def decode(kind, **body):
        return codec.decode(json.dumps({"type": kind, **body}))

    decode("response.created")
    decode("response.output_item.added", item=item.model_dump())
    decode("response.done", response={"status": "completed"})
    assert codec.replies == []
    decode("response.mcp_call.completed", item_id="m")
    done = {**item.model_dump(), "output": "paid"}
    assert decode("response.output_item.done", item=done) + decode("conversation.item.done", item=done) == [PAY]
    assert codec.replies == ['{"type":"response.create"}']
    with pytest.raises(AgentError, match="pay awaits approval"):
        decode("conversation.item.done", item={"type": "mcp_approval_request", "id": "a", "name": "pay"})


def test_deepgram_takes_a_stored_agent_and_more_settings():
    types = pytest.importorskip("deepgram.agent.v1.types")
    codec = DeepgramCodec(CALL, DeepgramCodec.options_model(agent="a1b2", settings='{"mip_opt_out": true}'))
    codec.decode('{"type": "Welcome"}')
    settings = types.AgentV1Settings.model_validate_json(*codec.replies)
    assert_no_unknown_keys(settings)
    assert (settings.agent, settings.mip_opt_out) == ("a1b2", True)


async def test_deepgram():
    types = pytest.importorskip("deepgram.agent.v1.types")
    received = []
    function = {"id": "t1", "name": "pay", "arguments": '{"amount": 50}', "client_side": True}
    functions = [{**function, "id": "t0", "client_side": False}, function]

    async def agent(socket):
        await socket.send(types.AgentV1Welcome(request_id="r").json())
        received.append(types.AgentV1Settings.model_validate_json(await socket.recv()))
        await socket.send(types.AgentV1SettingsApplied().json())
        received.append(await socket.recv())
        await socket.send(pcm(tone(700)))
        await socket.send(types.AgentV1UserStartedSpeaking().json())
        await socket.send(types.AgentV1ConversationText(role="user", content="fifty").json())
        await socket.send(types.AgentV1FunctionCallRequest(functions=functions).json())
        received.append(types.AgentV1SendFunctionCallResponse.model_validate_json(await socket.recv()))

    async with call_to(agent, "deepgram", options={"agent": '{"greeting": "Hi {debtor}"}', **RESULTS}) as line:
        await line.send(sounds(tone(440, 0.02)))
        frames = await receive_until(line)
    settings, audio, result = received
    assert_no_unknown_keys(settings)
    assert_no_unknown_keys(result)
    assert (settings.agent.greeting, settings.audio.output.container) == ("Hi Jordan Miller", "none")
    assert (settings.audio.input.encoding, settings.audio.input.sample_rate, len(audio)) == ("linear16", 16_000, 640)
    assert (result.id, result.content) == ("t1", RESULT)
    assert pitch_hz(audio_of(frames)) == 700
    assert events_of(frames) == [Clear(), Text("caller", "fifty"), PAY, PAY, HangUp()]


async def test_deepgram_refusing_the_settings():
    refusal = {"type": "Error", "code": "UNPARSABLE_CLIENT_MESSAGE", "description": "think is missing"}
    with pytest.raises(AgentError, match="think is missing"):
        async with call_to(says({"type": "Welcome"}, refusal), "deepgram"):
            pass


async def test_elevenlabs_is_understood_as_its_own_client_understands_it():
    sdk = pytest.importorskip("elevenlabs.conversational_ai.conversation")
    formats = {"conversation_id": "c", "user_input_audio_format": "pcm_8000", "agent_output_audio_format": "pcm_16000"}
    tool_call = {"tool_name": "pay", "tool_call_id": "t1", "parameters": {"amount": 50}}
    script = [
        {"type": "conversation_initiation_metadata", "conversation_initiation_metadata_event": formats},
        {"type": "audio", "audio_event": {"event_id": 1, "audio_base_64": encoded(tone(700))}},
        {"type": "interruption", "interruption_event": {"event_id": 2}},
        {"type": "audio", "audio_event": {"event_id": 1, "audio_base_64": encoded(tone(800))}},
        {"type": "user_transcript", "user_transcription_event": {"user_transcript": "fifty"}},
        {"type": "audio", "audio_event": {"event_id": "3", "audio_base_64": encoded(tone(900))}},
        {"type": "agent_response", "agent_response_event": {"agent_response": "Paid."}},
        {"type": "ping", "ping_event": {"event_id": 4, "ping_ms": None}},
        {"type": "client_tool_call", "client_tool_call": tool_call},
    ]
    received = []

    async def agent(socket):
        for message in script:
            await socket.send(json.dumps(message))
        received.extend([await next_json(socket) for _ in range(4)])

    async with call_to(agent, "elevenlabs", options=RESULTS) as line:
        await line.send(sounds(tone(440, 0.02)))
        frames = await receive_until(line)

    config, spy = sdk.ConversationInitiationData(dynamic_variables=CALL.parameters), Mock()
    listeners = {"callback_agent_response": spy.agent_said, "callback_user_transcript": spy.caller_said}
    theirs = sdk.Conversation(
        Mock(), "agent", requires_auth=False, config=config, audio_interface=spy, client_tools=spy, **listeners
    )
    for message in script:
        theirs._handle_message(message, spy)
    their_audio = b"".join(call.args[0] for call in spy.output.call_args_list)
    assert pcm(audio_of(frames)) == their_audio == pcm(tone(700)) + pcm(tone(900))
    spy.interrupt.assert_called_once()
    spy.caller_said.assert_called_once_with("fifty")
    spy.agent_said.assert_called_once_with("Paid.")
    assert spy.execute_tool.call_args.args[:2] == ("pay", {"tool_call_id": "t1", "amount": 50})
    assert events_of(frames) == [Clear(), Text("caller", "fifty"), Text("agent", "Paid."), PAY, HangUp()]
    opening, audio, pong, result = received
    assert opening.items() <= json.loads(theirs._create_initiation_message()).items()
    assert len(samples_of(base64.b64decode(audio["user_audio_chunk"]))) == 160
    assert pong == json.loads(spy.send.call_args.args[0])
    assert result == {"type": "client_tool_result", "tool_call_id": "t1", "result": RESULT, "is_error": False}


BEGINS = {"type": "conversation_initiation_metadata"}
SPEAKS = {"type": "audio", "audio_event": {"event_id": 2, "audio_base_64": encoded(tone(700))}}


async def test_elevenlabs_plays_a_reply_that_shares_the_interruptions_id():
    interruption = {"type": "interruption", "interruption_event": {"event_id": 2}}
    async with call_to(says(BEGINS, interruption, SPEAKS), "elevenlabs") as line:
        assert pitch_hz(audio_of(await receive_until(line))) == 700


@pytest.mark.parametrize(
    ("error", "kind", "said"),
    [
        (None, "dropped", "its service failed"),
        ({"code": 1002, "error_type": "llm_error", "message": "no answer"}, "dropped", "llm_error: no answer"),
        ({"code": 1000, "error_type": "max_duration_exceeded"}, "protocol", "max_duration_exceeded"),
        ({"code": 1002, "reason": "quota exceeded"}, "credentials", "quota"),
    ],
)
async def test_elevenlabs_failing_is_not_blamed_on_the_protocol(error, kind, said):
    reports = [{"type": "error", "error_event": error}] if error else []
    async with call_to(says(BEGINS, SPEAKS, *reports, code=1002), "elevenlabs") as line:
        with pytest.raises(AgentError, match=said) as caught:
            await receive_until(line)
    assert (caught.value.kind, "--protocol" in str(caught.value)) == (kind, False)


@pytest.mark.parametrize(
    ("tool", "frames", "shows_tools"),
    [
        ({"tool_name": "end_call", "tool_type": "system"}, [HangUp()], True),
        ({"tool_name": "transfer_to_number", "tool_type": "system"}, [Transfer()], True),
        ({"tool_name": "transfer_to_number", "tool_type": "system", "is_error": True}, [], True),
        ({"tool_name": "pay", "tool_type": "webhook"}, [], False),
    ],
)
def test_elevenlabs_runs_tools_of_its_own(tool, frames, shows_tools):
    codec = ElevenLabsCodec(CALL, ElevenLabsCodec.options_model(shows_tools=True))
    assert codec.decode(json.dumps({"type": "agent_tool_response", "agent_tool_response": tool})) == frames
    assert codec.shows_tools == shows_tools
