import ctypes.util
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from haize_voice.language.kinds import kind_of
from haize_voice.model.audio import to_samples
from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.settings import Endpoint, Settings
from haize_voice.runtime.downloads import fetch_file
from haize_voice.speech.audio_files import encode_audio
from haize_voice.speech.level import SPEECH_LEVEL_DBFS, active_rms, to_gain
from haize_voice.speech.recognition import load_listener
from haize_voice.speech.synthesis import FUZZ_VOICES, Synthesiser, check_voice
from haize_voice.speech.vad import speech_spans
from tests.speech.sounds import pause, tone

needs_espeak = pytest.mark.skipif(
    sys.platform != "linux" or not ctypes.util.find_library("espeak-ng"), reason="espeak-ng is not installed"
)


@pytest.fixture
def fresh(tmp_path_factory, monkeypatch):
    """Makes synthesisers with nothing cached."""

    def make(endpoint=None):
        monkeypatch.setenv("HAIZE_VOICE_CACHE", str(tmp_path_factory.mktemp("cache")))
        return Synthesiser(Settings(speech=endpoint))

    return make


@pytest.fixture
def speech_server():
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            credential = self.headers["Authorization"] or self.headers["OpenAI-Organization"]
            requests.append((self.path, credential, body))
            if body["input"] == "Busy." and len(requests) == 1:
                self.send_response(429)
                self.send_header("Retry-After", "0")
                self.end_headers()
                return
            self.send_response(200 if body["voice"] == "alloy" else 401)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            refusal = json.dumps({"error": {"message": self.headers["Authorization"]}}).encode()
            audio = encode_audio([np.concatenate([pause(1), tone(440, seconds=1)])], "wav")
            self.wfile.write(audio if body["voice"] == "alloy" else refusal)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
        server.shutdown()


@pytest.mark.models
@pytest.mark.parametrize("voice", FUZZ_VOICES)
def test_speech_is_repeatable_levelled_and_trimmed(fresh, voice):
    audio = fresh().speak("It is $5.", voice)
    assert np.array_equal(audio, fresh().speak("It is five dollars.", voice))
    assert active_rms(audio) == pytest.approx(to_gain(SPEECH_LEVEL_DBFS), rel=0.06)
    np.testing.assert_allclose(speech_spans(audio), [(0, len(audio))], atol=1600)


@pytest.mark.models
def test_a_voice_can_be_a_file(speak):
    name = "en/en_US/john/medium/en_US-john-medium.onnx"
    _, model = (fetch_file("rhasspy/piper-voices", file) for file in (f"{name}.json", name))
    assert np.array_equal(speak("Yes.", str(model)), speak("Yes.", "john"))


def test_text_with_nothing_to_say_gives_no_audio(speak):
    assert [len(speak(text)) for text in ("", "...", " \n\x00")] == [0, 0, 0]


@pytest.mark.models
def test_bad_voices_and_texts_are_refused(speak):
    for name, cause in {"jhon": "did you mean 'john'", "gone.onnx": "no such file", "endpoint:": "unknown"}.items():
        with pytest.raises(InputError, match=cause):
            check_voice(name)
    with pytest.raises(InputError, match="needs `speech:`"):
        speak("Hello.", "endpoint:alloy")
    with pytest.raises(InputError, match="no such speaker"):
        speak("Hello.", "john#3")
    with pytest.raises(InputError, match="the limit is"):
        speak("word " * 2000)


@needs_espeak
def test_system_voices_speak_the_whole_text(fresh):
    audio = fresh().speak("Please stop calling me at work. I have asked you twice before.", "system:en-us")
    assert 2.5 < len(audio) / 16_000 < 7
    assert speech_spans(audio)
    with pytest.raises(ModelError, match="unknown system voice 'nobody'"):
        fresh().speak("Hello.", "system:nobody")


def test_a_missing_system_engine_is_explained(fresh, tmp_path, monkeypatch):
    (tmp_path / "pyttsx3.py").write_text("def init():\n    raise RuntimeError('no driver')\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(ModelError, match="install espeak-ng"):
        fresh().speak("Hello.", "system")


def test_an_endpoint_is_asked_once_and_its_key_stays_secret(fresh, speech_server, monkeypatch):
    url, requests = speech_server
    monkeypatch.setenv("SPEECH_KEY", "sesame")
    synthesiser = fresh(Endpoint(url=url, model="tts-1", api_key="${SPEECH_KEY}"))
    assert [len(synthesiser.speak("$5", "endpoint:alloy")) for _ in range(2)] == [16_000, 16_000]
    body = {"model": "tts-1", "voice": "alloy", "input": "five dollars", "response_format": "wav"}
    assert requests == [("/v1/audio/speech", "Bearer sesame", body)]
    with pytest.raises(ModelError, match="401") as refusal:
        synthesiser.speak("Hello.", "endpoint:other")
    assert "sesame" not in str(refusal.value)


def test_a_busy_endpoint_is_asked_again_and_never_gets_another_hosts_key(fresh, speech_server, monkeypatch):
    url, requests = speech_server
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-host")
    monkeypatch.setenv("OPENAI_ORG_ID", "for-another-host")
    assert len(fresh(Endpoint(url=url, model="tts-1")).speak("Busy.", "endpoint:alloy")) == 16_000
    assert [authorization for _, authorization, _ in requests] == [None, None]


@pytest.mark.models
@pytest.mark.parametrize(
    ("said", "fact", "value"),
    [
        ("The name is spelled P-A-R-K.", "name", "Park"),
        ("Please call me back at 5.30.", "time", "5:30 PM"),
        ("I live at 58 Birch Dr., Apt. 6.", "address", "58 Birch Drive apartment 6"),
        ("My email is kim_ross@example.com.", "email", "kim_ross@example.com"),
    ],
)
def test_a_listener_hears_what_the_scenario_wrote(speak, said, fact, value):
    heard = load_listener("base", "ctranslate2", "cpu").transcribe(speak(said))
    assert kind_of(fact, value).said_in(value, heard), heard


@pytest.mark.models
def test_an_ellipsis_is_a_pause(speak):
    sounding = np.flatnonzero(speak("Four four... one seven."))
    assert np.diff(sounding).max() >= to_samples(600)
