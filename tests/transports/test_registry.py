import re
import subprocess
import sys
from pathlib import Path

import pytest

from haize_voice.model.errors import InputError
from haize_voice.model.frame import HangUp
from haize_voice.model.secrets import public_url
from haize_voice.model.settings import Settings
from haize_voice.transports import registry
from haize_voice.transports.capture import capturing
from haize_voice.transports.registry import check_target, load_protocol, protocol_names
from tests.transports.loopback import audio_of, call_to, pitch_hz, receive_until, says, sounds, tone

PAGE = Path(__file__).parents[2] / "docs" / "protocols.md"


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"protocol": "twillio"}, "did you mean 'twilio'"),
        ({"protocol": "pcm", "options": {"samplerate": 1}}, "did you mean 'sample_rate'"),
        ({"protocol": "pcm", "options": {"sample_rate": "4000"}}, "pcm option sample_rate: .* 8000"),
        ({"protocol": "plivo", "options": {"encoding": "mulaw", "sample_rate": 16_000}}, "set encoding to pcm16"),
        ({"protocol": "deepgram", "options": {"agent": "{"}}, "option agent: not valid JSON"),
        ({"protocol": "http", "options": {"body": {"q": "text"}}}, "would never hear the caller"),
        ({"agent": None}, "give --agent"),
        ({"agent": "127.0.0.1:8765"}, "starts with ws:// or wss://"),
        ({"agent": "http://127.0.0.1"}, "--protocol twilio"),
        ({"agent": "bot.py:reply"}, "--protocol python"),
        ({"agent": "ws://127.0.0.1:99999"}, "bad host or port"),
        ({"agent": "ws://a..b"}, "bad host or port"),
        ({"agent": "ws:///path"}, "needs a host"),
        ({"agent": "ws://127.0.0.1/?key=${HAIZE_UNSET}"}, "HAIZE_UNSET is not set"),
        ({"headers": {"Key": "${HAIZE_UNSET}"}}, "HAIZE_UNSET is not set"),
        ({"protocol": "deepgram", "options": {"agent": {"a": ["${HAIZE_UNSET}"]}}}, "HAIZE_UNSET is not set"),
        ({"headers": {"Key": "a\r\nb"}}, "on one line"),
        ({"headers": {"Key:": "a"}}, "header name"),
        ({"ca_file": "no-such.pem"}, "no-such.pem: cannot use this as ca_file"),
        ({"ca_file": __file__}, "no PEM certificate"),
    ],
)
def test_bad_settings_fail_before_dialling(settings, complaint):
    with pytest.raises(InputError, match=complaint):
        check_target(Settings(**{"agent": "ws://127.0.0.1:1", **settings}))


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("ws://127.0.0.1:80/a", "ws://127.0.0.1:80/a"),
        ("wss://jo:p@ss@agent.example/a@b?key=1&t0ken&b=${B}#part", "wss://agent.example/a@b?key=***&***&b=${B}"),
        ("jo:pass@agent.example", "agent.example"),
        ("${AGENT}", "${AGENT}"),
        ("bot.py:reply", "bot.py:reply"),
    ],
)
def test_public_url(url, public):
    assert public_url(url) == public


def test_listing_protocols_imports_none_of_them():
    script = "import sys; from haize_voice.transports.registry import *; protocol_names(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy", "google.protobuf", "haize_voice.transports.protocols.twilio"} & set(modules)


def test_every_protocol_and_option_is_documented():
    page = "".join(PAGE.with_name(name).read_text() for name in (PAGE.name, "sip.md"))
    names = [word for name in protocol_names() for word in (name, *load_protocol(name).options_model.model_fields)]
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.fixture
def documented_plugin(tmp_path, monkeypatch):
    (tmp_path / "acme_voice.py").write_text(
        re.search(r"```python\n(# acme_voice.*?)```", PAGE.read_text(), re.DOTALL)[1]
    )
    (metadata := tmp_path / "acme_voice-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: acme-voice\nVersion: 1\n")
    entries = "acme = acme_voice:AcmeCodec\nbroken = acme_voice:Missing\nodd = json:loads\npcm = json:loads"
    (metadata / "entry_points.txt").write_text(f"[haize_voice.protocols]\n{entries}\n")
    monkeypatch.syspath_prepend(tmp_path)
    registry._installed.cache_clear()
    yield
    registry._installed.cache_clear()


@pytest.mark.anyio
async def test_a_third_party_protocol_places_a_call(documented_plugin):
    async def agent(socket):
        assert await socket.recv() == "HELLO sales call-7"
        for _ in range(10):
            await socket.send(await socket.recv())

    assert "acme" in protocol_names()
    async with call_to(agent, "acme", options={"queue": "sales"}) as line:
        await line.send(sounds(tone(440)))
        frames = await receive_until(line)
    assert (pitch_hz(audio_of(frames)), frames[-1]) == (440, HangUp())


def test_a_bad_plugin_is_named_and_harms_no_other_protocol(documented_plugin):
    with pytest.raises(InputError, match=r"acme_voice:Missing.*failed to load"):
        load_protocol("broken")
    with pytest.raises(InputError, match="is not a haize_voice"):
        load_protocol("odd")
    assert load_protocol("pcm").__name__ == "PcmCodec"


@pytest.mark.parametrize(
    ("message", "protocol"),
    [
        ('{"event": "media", "streamSid": null, "media": {"payload": ""}}', "twilio"),
        ('{"event": "media", "stream_sid": "s", "media": {"payload": ""}}', "exotel"),
        ('{"event": "media", "media": {"payload": ""}}', "telnyx"),
        ('{"type": "ready", "version": 1, "clock": "realtime"}', "native"),
        ('{"type": "conversation_initiation_metadata"}', "elevenlabs"),
        (b"\x12\x90\x05\x08\x01\x12\x12AudioRawFrame#1" + bytes(640), "pipecat"),
        ('{"event": "media", "media": {}}', None),
        ('{"type": "ready"}', None),
        ("[]", None),
        ("{", None),
        (bytes(4), None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_message_gives_its_protocol_away(message, protocol):
    assert registry.guess_protocol(message) == protocol


@pytest.mark.anyio
async def test_a_capture_sees_the_raw_audio_of_a_third_party_protocol(documented_plugin):
    with capturing() as capture:
        async with call_to(says(b"\x01\x02", b"\x03"), "acme") as line:
            await receive_until(line)
    assert (capture.connected, capture.audio, capture.reader.wire.encoding) == (True, b"\x01\x02\x03", "alaw")
