"""What Pipecat's serializers cannot show: marks, counters, endings and tolerance."""

import base64
import json
import time

import pytest

from haize_voice.call.playout import Playout
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, Cleared, Dtmf, HangUp, Mark, Sound
from haize_voice.speech.audio_files import encode_audio
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.registry import load_protocol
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
    ("protocol", "stream_key", "sequence_key", "chunk_ms"),
    [
        ("twilio", "streamSid", "sequenceNumber", 20),
        ("telnyx", "stream_id", "sequence_number", 20),
        ("exotel", "stream_sid", "sequence_number", 100),
    ],
)
async def test_marks_counters_and_stop(protocol, stream_key, sequence_key, chunk_ms):
    events = []

    async def agent(socket):
        await socket.recv()
        events.append(await next_json(socket))
        await socket.send(json.dumps({"event": "mark", stream_key: events[0][stream_key], "mark": {"name": "m1"}}))
        events.extend([json.loads(message) async for message in socket])

    async with call_to(agent, protocol) as line:
        assert await line.receive() == [Mark("m1")]
        await line.send([*sounds(tone(440, chunk_ms / 500)), Mark("m1"), Cleared(0), Dtmf("5"), HangUp()])
    assert [event["event"] for event in events] == ["start", "media", "media", "mark", "dtmf", "stop"]
    assert [event[sequence_key] for event in events] == list("123456")
    assert [(event["media"]["chunk"], event["media"]["timestamp"]) for event in events[1:3]] == [
        ("1", "0"),
        ("2", str(chunk_ms)),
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

    async with call_to(handler.handle, "plivo", options={"sample_rate": "16000"}) as line:
        await line.send([*sounds(tone(440, 0.02)), Dtmf("5")])
        frames = await receive_until(line, Clear)
        await line.send([Mark("c1"), Cleared(0), HangUp()])
    assert (pitch_hz(audio_of(frames)), events_of(frames)) == (700, [Mark("c1"), Clear()])
    assert [event.event for event in seen] == ["start", "media", "dtmf", "playedStream", "clearedAudio"]
    assert [event.extra_headers for event in seen[:3]] == ["debtor=Jordan Miller"] * 3
    assert int(seen[1].media.timestamp) / 1000 == pytest.approx(time.time(), abs=60)
    assert samples_of(seen[1].get_raw_media()) == pytest.approx(tone(440, 0.02), abs=1e-4)
    assert (seen[2].dtmf.digit, seen[3].name) == ("5", "c1")


def codec_of(protocol, call=CALL):
    implementation = load_protocol(protocol)
    return implementation(call, implementation.options_model())


def play_audio(data, content_type="audio/x-l16", rate=8_000):
    media = {"contentType": content_type, "sampleRate": rate, "payload": base64.b64encode(data).decode()}
    return json.dumps({"event": "playAudio", "media": media})


def test_plivo_acknowledges_only_the_checkpoints_that_played():
    codec, playout = codec_of("plivo"), Playout()
    for name, seconds in (("heard", 0.02), ("cut off", 10)):
        playout.add(audio_of(codec.decode(play_audio(pcm(tone(700, seconds, 8_000))))))
        playout.mark(*codec.decode(json.dumps({"event": "checkpoint", "name": name})))
    playout.play()
    assert codec.decode('{"event": "clearAudio"}') == [Clear()]
    cleared = Cleared(playout.clear())
    playout.mark(*codec.decode('{"event": "checkpoint", "name": "later"}'))
    sent = [json.loads(message) for frame in (cleared, *playout.reached_marks()) for message in codec.encode(frame)]
    assert [event.get("name", event["event"]) for event in sent] == ["clearedAudio", "heard", "later"]


def test_plivo_has_its_own_defaults_and_takes_what_its_agents_send():
    codec = codec_of("plivo", CallSetup("c", {"a": "1", "note": "x=y;z"}))
    start = json.loads(codec.opening()[0])
    assert start["start"]["mediaFormat"] == {"encoding": "audio/x-l16", "sampleRate": 8_000}
    assert start["extra_headers"] == "a=1;note=x%3Dy%3Bz"
    assert codec.decode('{"event": "sendDTMF", "dtmf": "12"}') == []
    assert pitch_hz(audio_of(codec.decode(play_audio(encode_audio([tone(700)], "wav"), "wav", 16_000)))) == 700
    assert codec.warnings == []
    codec.decode(play_audio(bytes(160), "audio/x-mulaw"))
    assert ["set encoding=mulaw" in warning for warning in codec.warnings] == [True]


@pytest.mark.parametrize(
    ("sizes", "warns"), [((3_200, 6_400, 100), False), ((640, 640), True), ((3_202, 3_202), True), ((128_000,), True)]
)
def test_exotel_warns_of_chunks_that_it_would_not_play_smoothly(sizes, warns):
    codec = codec_of("exotel")
    for size in sizes:
        media = {"payload": base64.b64encode(bytes(size)).decode()}
        assert [type(frame) for frame in codec.decode(json.dumps({"event": "media", "media": media}))] == [Sound]
    assert bool(codec.warnings) == warns


def test_a_mark_with_no_name_is_echoed_with_a_warning():
    codec = codec_of("twilio")
    assert codec.decode(json.dumps({"event": "mark", "streamSid": codec.stream_id})) == [Mark("")]
    assert "no name" in codec.warnings[0]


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
