"""Whatever an agent sends, a decoder gives storable frames or raises AgentError."""

import base64
import json
import random
from contextlib import suppress

import numpy as np
import pytest

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, Cleared, Mark, Sound, Text, Tool, Words
from haize_voice.model.transcript import ToolCall
from haize_voice.transports.protocols.pipecat_frames import ProtobufFrame
from haize_voice.transports.protocols.vapi import VapiCodec
from haize_voice.transports.registry import is_text_protocol, load_protocol
from tests.transports.loopback import CALL

WAV = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\x3e\0\0\0\x7d\0\0\x02\0\x10\0data\x04\0\0\0abcd"
ODD_VALUES = [None, True, -1, 10**30, 1.5, float("nan"), "", "\ud800", "²", "é=", "{", [], [None], [[]], {}, {"a": {}}]
AUDIO = base64.b64encode(bytes(range(99))).decode()
TOOL = {"id": "t", "call_id": "t", "name": "pay", "arguments": '{"amount": 5}', "client_side": True}
TOOL_CALLS = [{"id": "t", "function": TOOL}]
ERROR = {"code": "c", "message": "m"}


def of_types(key, kinds, **body):
    return [{key: kind, **body} for kind in kinds.split()]


CARRIER = of_types(
    "event",
    "media playAudio mark checkpoint clear clearAudio",
    streamSid=load_protocol("twilio")(CALL, load_protocol("twilio").options_model()).stream_id,
    media={"payload": AUDIO, "contentType": "audio/x-l16", "sampleRate": 8_000},
    mark={"name": "m"},
    name="m",
)
EXAMPLES = {
    **dict.fromkeys(["twilio", "telnyx", "plivo", "exotel", "pcm"], CARRIER),
    "native": of_types(
        "type", "ready clear mark text tool ack error", text="t", elapsed_ms=1, clock="realtime", **TOOL
    ),
    "vonage": of_types("action", "clear notify", payload={"a": 1}),
    "pipecat": of_types(
        "type",
        "bot-tts-text user-transcription llm-function-call-in-progress error",
        data={"text": "t", "final": True, "function_name": "f", "tool_call_id": "t", "arguments": {}, "fatal": False},
    ),
    "openai-realtime": of_types(
        "type",
        "session.created session.updated response.created response.done response.audio.delta error "
        "response.audio_transcript.done response.output_item.done input_audio_buffer.speech_started",
        item_id="i",
        delta=AUDIO,
        transcript="t",
        item={"type": "function_call", **TOOL},
        response={"status": "failed", "status_details": {"error": ERROR}},
        error=ERROR,
    ),
    "deepgram": of_types("type", "Welcome ConversationText FunctionCallRequest Error", content="t", functions=[TOOL]),
    "elevenlabs": of_types(
        "type",
        "conversation_initiation_metadata audio interruption ping client_tool_call agent_response",
        conversation_initiation_metadata_event={"agent_output_audio_format": "pcm_22050"},
        audio_event={"event_id": 2, "audio_base_64": AUDIO},
        interruption_event={"event_id": 1},
        ping_event={"event_id": 1},
        client_tool_call={"tool_name": "pay", "tool_call_id": "t", "parameters": {}},
        agent_response_event={"agent_response": "t"},
    ),
    "conversation-relay": of_types("type", "text play end", token="t", last=True, source="a", handoffData='{"a": "b"}'),
    "retell": of_types(
        "response_type",
        "config response agent_interrupt agent_interrupt tool_call_invocation update_agent",
        response_id=0,
        interrupt_id=1,
        content="t",
        transfer_number="+1",
        config={"call_details": True},
        agent_config={"reminder_max_count": 2},
        **TOOL,
    ),
    "vapi": of_types(
        "type",
        "transcript tool-calls transfer-update status-update user-interrupted",
        transcriptType="final",
        transcript="t",
        toolCallList=TOOL_CALLS,
        destination={"number": "+1"},
        status="ended",
        endedReason="assistant-ended-call",
    ),
    "openai-chat": [{"choices": [{"message": {"content": "t", "tool_calls": TOOL_CALLS}}], "error": ERROR}],
    "http": [{"reply": "t", "tools": TOOL_CALLS}],
}


def damaged(value, chance):
    if chance.random() < 0.08:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: damaged(item, chance) for key, item in value.items() if chance.random() > 0.04}
    return [damaged(item, chance) for item in value] if isinstance(value, list) else value


def damaged_bytes(data, chance):
    changed = bytes(chance.randrange(256) if chance.random() < 0.03 else byte for byte in data)
    return changed[: chance.choice([None, chance.randrange(len(data) + 1)])]


def some_message(protocol, chance):
    text = json.dumps(damaged(chance.choice(EXAMPLES.get(protocol, CARRIER)), chance))
    if chance.random() < 0.05:
        return chance.choice([text[: chance.randrange(len(text))], "[" * 5_000, "9" * 5_000])
    if is_text_protocol(protocol):
        return text
    if chance.random() < 0.2:
        audio = ProtobufFrame(audio={"audio": WAV, "sample_rate": chance.choice([0, 1, 16_000, 44_100, 2**31])})
        return damaged_bytes(chance.choice([WAV, audio.SerializeToString()]), chance)
    return ProtobufFrame(message={"data": text}).SerializeToString() if protocol == "pipecat" else text


def new_codec(protocol):
    implementation = VapiCodec if protocol == "vapi" else load_protocol(protocol)
    needed = {"http": {"tool_calls": "tools"}, "vapi": {"assistant_id": "a"}}
    return implementation(CALL, implementation.options_model(**needed.get(protocol, {})))


def check_frame(frame, codec):
    match frame:
        case Sound(audio):
            assert audio.dtype == np.float32
            assert np.abs(audio).max() <= 1
        case Text(_, text):
            assert text.encode()
        case Words(text):
            assert text.encode().decode() == text
        case Tool(name, arguments):
            assert ToolCall(name=name, arguments=arguments).model_dump_json()
        case Mark():
            assert codec.encode(frame)
        case Clear():
            assert all(map(json.loads, codec.encode(Cleared(40))))


@pytest.mark.parametrize("protocol", list(EXAMPLES))
def test_damaged_messages(protocol):
    chance, frames_seen = random.Random(protocol), 0
    for _ in range(40):
        codec = new_codec(protocol)
        decode = codec.read if is_text_protocol(protocol) else codec.decode
        for _ in range(40):
            with suppress(AgentError):
                for frame in decode(some_message(protocol, chance)):
                    check_frame(frame, codec)
                    frames_seen += 1
    assert frames_seen > 50
