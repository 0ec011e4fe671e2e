"""Pipecat's own serializers play the agent's side of each socket."""

import json
from types import SimpleNamespace

import pytest

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, Dtmf, HangUp, Text, Tool
from tests.transports.loopback import (
    CALL,
    audio_of,
    call_to,
    events_of,
    pcm,
    pitch_hz,
    receive_until,
    samples_of,
    sounds,
    tone,
)

pytest.importorskip("pipecat")
from pipecat.frames import frames as pipecat
from pipecat.processors.frameworks.rtvi import models as rtvi
from pipecat.runner.utils import parse_telephony_websocket
from pipecat.serializers.exotel import ExotelFrameSerializer
from pipecat.serializers.plivo import PlivoFrameSerializer
from pipecat.serializers.protobuf import ProtobufFrameSerializer
from pipecat.serializers.telnyx import TelnyxFrameSerializer
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.serializers.vonage import VonageFrameSerializer

pytestmark = pytest.mark.anyio
REPLY = pipecat.OutputAudioRawFrame(pcm(tone(700, 1, 24_000)), 24_000, 1)


async def serializer_for(protocol, socket):
    if protocol in ("vonage", "pipecat"):
        return VonageFrameSerializer() if protocol == "vonage" else ProtobufFrameSerializer()
    detected, call = await parse_telephony_websocket(SimpleNamespace(iter_text=socket.__aiter__))
    assert detected == protocol
    if protocol == "exotel":
        assert call.custom_parameters == CALL.parameters
        return ExotelFrameSerializer(call.stream_id)
    if protocol == "telnyx":
        params = TelnyxFrameSerializer.InputParams(auto_hang_up=False)
        return TelnyxFrameSerializer(call.stream_id, call.outbound_encoding, "PCMU", params=params)  # as its runner
    if protocol == "plivo":
        return PlivoFrameSerializer(call.stream_id, params=PlivoFrameSerializer.InputParams(auto_hang_up=False))
    assert call.body == CALL.parameters
    return TwilioFrameSerializer(call.stream_id, params=TwilioFrameSerializer.InputParams(auto_hang_up=False))


def key_in(frame):
    if isinstance(frame, pipecat.InputTransportMessageFrame) and frame.message["type"] == "dtmf":
        return rtvi.DTMFInputData.model_validate(rtvi.Message.model_validate(frame.message).data).buttons[0].value
    return frame.button.value if isinstance(frame, pipecat.InputDTMFFrame) else None


@pytest.mark.parametrize(
    ("protocol", "options"),
    [
        *((name, {}) for name in ("twilio", "telnyx", "exotel", "vonage", "pipecat")),
        ("plivo", {"encoding": "mulaw"}),
        ("telnyx", {"encoding": "alaw"}),
    ],
)
async def test_audio_keys_and_interruption_cross_the_line(protocol, options):
    heard, keys = bytearray(), []

    async def agent(socket):
        serializer = await serializer_for(protocol, socket)
        await serializer.setup(SimpleNamespace(audio_in_sample_rate=16_000))
        while not keys:
            frame = await serializer.deserialize(await socket.recv())
            heard.extend(getattr(frame, "audio", b""))
            keys.extend(key_in(frame) or "")
        await socket.send(await serializer.serialize(REPLY))
        await socket.send(await serializer.serialize(pipecat.InterruptionFrame()))

    async with call_to(agent, protocol, options=options) as line:
        await line.send([*sounds(tone(440, 1)), Dtmf("#")])
        frames = await receive_until(line)
    assert (pitch_hz(samples_of(heard)), keys) == (440, ["#"])
    assert pitch_hz(audio_of(frames)) == 700
    # Pipecat's resampler keeps the last part of a stream to itself.
    assert samples_of(heard)[800:].std() == pytest.approx(tone(440).std(), rel=0.05)
    assert audio_of(frames)[800:].std() == pytest.approx(tone(440).std(), rel=0.05)
    assert 0.8 * 16_000 < len(audio_of(frames)) <= 16_000
    assert (events_of(frames), line.warnings) == ([Clear(), HangUp()], [])


async def test_rtvi_carries_the_handshake_words_and_tools():
    serializer = ProtobufFrameSerializer()
    tool = {"tool_call_id": "t1", "function_name": "pay", "arguments": {"amount": 50}}
    said = {"text": "fifty", "user_id": "u", "timestamp": "now"}
    messages = [
        rtvi.UserTranscriptionMessage(data={**said, "final": False}),
        rtvi.UserTranscriptionMessage(data={**said, "final": True}),
        rtvi.LLMFunctionCallInProgressMessage(data=tool),
        rtvi.LLMFunctionCallInProgressMessage(data={"tool_call_id": "t2"}),
        rtvi.BotTTSTextMessage(data={"text": "Paid."}),
    ]

    async def agent(socket):
        assert socket.request.path == "/?debtor=Jordan+Miller"
        ready = rtvi.Message.model_validate((await serializer.deserialize(await socket.recv())).message)
        assert ready.type == "client-ready"
        assert rtvi.ClientReadyData.model_validate(ready.data).version[0] == rtvi.PROTOCOL_VERSION[0]
        for message in messages:
            frame = pipecat.OutputTransportMessageUrgentFrame(json.loads(message.model_dump_json()))
            await socket.send(await serializer.serialize(frame))

    async with call_to(agent, "pipecat") as line:
        frames = await receive_until(line)
    assert frames == [Text("caller", "fifty"), Tool("pay", {"amount": 50}), Text("agent", "Paid."), HangUp()]
    assert not line.codec.shows_tools
    assert "function_call_report_level" in line.warnings[0]


@pytest.mark.parametrize("protocol", ["pcm", "twilio", "native"])
async def test_a_pipecat_agent_is_recognised_under_another_protocol(protocol):
    async def agent(socket):
        await socket.send(await ProtobufFrameSerializer().serialize(REPLY))

    with pytest.raises(AgentError, match="try --protocol pipecat"):
        async with call_to(agent, protocol) as line:
            await line.receive()
