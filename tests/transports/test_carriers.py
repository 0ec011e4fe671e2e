"""What Pipecat's serializers cannot show: marks, counters, endings and tolerance."""

import base64
import json

import pytest

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, Cleared, Dtmf, HangUp, Mark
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


async def twilio_stream_sid(socket):
    assert await next_json(socket) == {"event": "connected", "protocol": "Call", "version": "1.0.0"}
    return (await next_json(socket))["start"]["streamSid"]


@pytest.mark.parametrize(
    ("protocol", "stream_key", "sequence_key"),
    [
        ("twilio", "streamSid", "sequenceNumber"),
        ("telnyx", "stream_id", "sequence_number"),
        ("exotel", "stream_sid", "sequence_number"),
    ],
)
async def test_marks_counters_and_stop(protocol, stream_key, sequence_key):
    events = []

    async def agent(socket):
        await socket.recv()
        events.append(await next_json(socket))
        await socket.send(json.dumps({"event": "mark", stream_key: events[0][stream_key], "mark": {"name": "m1"}}))
        events.extend([json.loads(message) async for message in socket])

    async with call_to(agent, protocol) as line:
        assert await line.receive() == [Mark("m1")]
        await line.send([*sounds(tone(440, 0.04)), Mark("m1"), Cleared(0), Dtmf("5"), HangUp()])
    assert [event["event"] for event in events] == ["start", "media", "media", "mark", "dtmf", "stop"]
    assert [event[sequence_key] for event in events] == list("123456")
    assert [(event["media"]["chunk"], event["media"]["timestamp"]) for event in events[1:3]] == [
        ("1", "0"),
        ("2", "20"),
    ]
    assert events[3]["mark"] == {"name": "m1"}
    assert len({event[stream_key] for event in events}) == 1


async def test_twilio_skips_what_twilio_would_only_warn_about():
    async def agent(socket):
        sid = await twilio_stream_sid(socket)
        media = {"event": "media", "streamSid": sid, "media": {"payload": base64.b64encode(bytes(160)).decode()}}
        junk = ["hello", {"label": "rtvi-ai"}, {"event": "clear"}, {**media, "media": {"payload": "!"}}]
        unknown = [{"event": f"event{number}"} for number in range(100)]
        await says(*junk, media, bytes(640), *unknown, {"event": "clear", "streamSid": sid})(socket)

    async with call_to(agent, "twilio") as line:
        frames = await receive_until(line)
    assert (len(audio_of(frames)), events_of(frames)) == (320, [Clear(), HangUp()])
    for warning, words in zip(line.warnings, ["not JSON", "no `event`", "streamSid", "base64", "binary"], strict=False):
        assert words in warning
    assert len(line.warnings) == 20
    assert line.unreadable is None


async def test_an_agent_whose_every_word_was_discarded_has_not_simply_hung_up():
    async with call_to(says({"event": "media", "streamSid": "MZ1", "media": {"payload": "////"}}), "twilio") as line:
        with pytest.raises(AgentError, match=r"no audio could be read as twilio.*streamSid"):
            await line.receive()


async def test_plivo_against_its_own_sdk():
    sdk = pytest.importorskip("plivo_stream")
    handler, seen = sdk.PlivoWebsocketStreamingHandler(), []

    async def note(event):
        seen.append(event)

    for register in ("start", "media", "dtmf", "played_stream", "cleared_audio", "error"):
        getattr(handler, f"on_{register}")(note)

    @handler.on_dtmf
    async def answer(_):
        await handler.send_media(pcm(tone(700)), "audio/x-l16", 16_000)
        await handler.send_checkpoint("c1")
        await handler.send_clear_audio()

    async with call_to(handler.handle, "plivo", options={"encoding": "pcm16", "sample_rate": "16000"}) as line:
        await line.send([*sounds(tone(440, 0.02)), Dtmf("5")])
        frames = await receive_until(line, Clear)
        await line.send([Mark("c1"), Cleared(0), HangUp()])
    assert (pitch_hz(audio_of(frames)), events_of(frames)) == (700, [Mark("c1"), Clear()])
    assert [event.event for event in seen] == ["start", "media", "dtmf", "playedStream", "clearedAudio"]
    assert json.loads(seen[0].extra_headers) == CALL.parameters
    assert samples_of(seen[1].get_raw_media()) == pytest.approx(tone(440, 0.02), abs=1e-4)
    assert (seen[2].dtmf.digit, seen[3].name) == ("5", "c1")


async def test_vonage_gets_its_notify_payload_back():
    events = []

    async def agent(socket):
        await socket.send(json.dumps({"action": "notify", "payload": {"prompt": [1, "é"]}}))
        events.extend([json.loads(message) async for message in socket])

    async with call_to(agent, "vonage") as line:
        await line.send([*await line.receive(), Cleared(0)])
    assert events == [
        {"event": "websocket:connected", "content-type": "audio/l16;rate=16000", **CALL.parameters},
        {"event": "websocket:notify", "payload": {"prompt": [1, "é"]}},
        {"event": "websocket:cleared"},
    ]


async def test_pcm_at_chosen_rates_with_samples_split_between_messages():
    heard = []

    async def agent(socket):
        heard.extend([await socket.recv() for _ in range(10)])
        reply = pcm(tone(700, 0.2, 24_000))
        await says(reply[:1001], reply[1001:])(socket)

    async with call_to(agent, "pcm", options={"sample_rate": "8000", "output_sample_rate": 24_000}) as line:
        assert not line.codec.carries_dtmf
        await line.send(sounds(tone(440)))
        reply = audio_of(await receive_until(line))
    assert pitch_hz(samples_of(b"".join(heard)), 8_000) == 440
    assert (pitch_hz(reply), len(reply)) == (700, 3_200)
    assert reply[200:].std() == pytest.approx(tone(700).std(), rel=0.02)
