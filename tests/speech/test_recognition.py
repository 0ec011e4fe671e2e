import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest

from haize_voice.language.written_forms import normalise
from haize_voice.model.errors import InputError, ModelError
from haize_voice.runtime.memo import Memo
from haize_voice.speech.audio_files import read_audio, write_audio
from haize_voice.speech.packing import pack_speech
from haize_voice.speech.recognition import Heard, Listener, load_backend, load_listener
from haize_voice.speech.whisper.backend import Decoded
from haize_voice.speech.whisper.conversion import converted_model
from haize_voice.speech.whisper.decoding import decode_safely
from tests.speech.sounds import SENTENCE, hiss, keypad, pause, tone

pytestmark = pytest.mark.models

TINY = "openai/whisper-tiny"


@pytest.fixture(scope="module", params=["ctranslate2", "openai-whisper"])
def listener(request):
    """With no disk cache, so that the models really run."""
    if request.param == "openai-whisper":
        pytest.importorskip("whisper")
    return Listener(load_backend(TINY, request.param, "cpu"), Memo(None, 10_000))


@pytest.fixture(scope="module")
def backend():
    return load_backend(TINY, "ctranslate2", "cpu")


def test_speech_is_heard(listener, speak):
    heard = listener.hear(speak(SENTENCE))
    assert normalise(heard.text) == normalise(SENTENCE)
    assert 0.3 < heard.confidence <= 1


def test_words_are_timed_across_a_pause(listener, speak):
    first, second = speak(SENTENCE), speak("Please call tomorrow.")
    words = listener.words(np.concatenate([pause(2), first, pause(4), second]))
    assert normalise(" ".join(word.text for word in words)) == "i can't pay that today please call tomorrow"
    second_ms = 6000 + len(first) // 16
    edges_ms = (words[0].start_ms, words[4].end_ms, words[5].start_ms, words[-1].end_ms)
    assert edges_ms == pytest.approx((2000, second_ms - 4000, second_ms, second_ms + len(second) // 16), abs=400)
    assert all(one.start_ms <= one.end_ms <= other.start_ms for one, other in pairwise(words))


def test_preference_tells_cant_from_can(listener, speak):
    assert listener.preference(speak(SENTENCE), SENTENCE, ["I can pay that today.", "Goodbye."]) > 1


def test_preference_without_rivals_is_the_mean_log_probability(backend, speak):
    listener, audio = Listener(backend, Memo(None, 0)), speak(SENTENCE)
    assert listener.preference(audio, "Green ideas sleep.", []) < -3 < listener.preference(audio, SENTENCE, []) < 0
    assert listener.preference(pause(0), "", [SENTENCE]) > 0


def test_other_sounds_never_become_words_but_a_lone_no_does(backend, speak):
    listener = Listener(backend, Memo(None, 0))
    for audio in (pause(0), pause(3), keypad(), tone(440, 480), hiss(48_000, -20)):
        assert listener.hear(audio) == Heard("", 0.0)
    assert normalise(listener.transcribe(np.concatenate([pause(3), speak("No."), pause(3)]))) == "no"


def test_real_noises_never_become_words(backend, shared_data):
    listener = Listener(backend, Memo(None, 0))
    heard = {path.name: listener.transcribe(read_audio(path)) for path in (shared_data / "noise").glob("*/*.wav")}
    assert heard
    assert {name: text for name, text in heard.items() if text} == {}


def test_a_clip_is_heard_once_whatever_silence_surrounds_it(backend, speak, monkeypatch):
    windows, encode = [], backend.encode
    monkeypatch.setattr(backend, "encode", lambda audio, window: windows.append(window) or encode(audio, window))
    clips = [np.concatenate([pause(lead), speak(SENTENCE), pause(1 - lead)]) for lead in (0, 0.013, 1)]
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(Listener(backend, Memo(None, 10_000)).transcribe, clips))) == 1
    assert windows == [5 * 16_000]


def test_long_speech_is_packed_without_loss(speak):
    audio = np.concatenate([speak(SENTENCE), pause(0.2)] * 32)
    packs = list(pack_speech(audio))
    assert all(len(pack.audio) <= 20 * 16_000 for pack in packs)
    assert sum(len(pack.audio) for pack in packs) == len(audio)
    assert not any(audio[pack.spans[0][0]] for pack in packs[1:]), "each cut should fall in a pause"


@pytest.mark.parametrize(("in_full_window", "expected"), [([1, 2, 3], [1, 2, 3]), ([9] + [1, 2] * 50, [9, 1, 2])])
def test_a_loop_is_retried_in_the_full_window_and_then_cut(in_full_window, expected):
    class Looping:
        shortest_window_s = 5

        def encode(self, audio, window_samples):
            return window_samples

        def decode(self, window_samples, most_tokens):
            return Decoded((in_full_window if window_samples == 30 * 16_000 else [7] * 100)[:most_tokens], -0.1)

    assert decode_safely(Looping(), pause(2))[1].tokens == expected


def test_our_decoding_agrees_with_stock_faster_whisper(backend, speak):
    audio = np.concatenate([speak(SENTENCE), pause(0.3), speak("Please call tomorrow.")])
    ours, stock = (Listener(one, Memo(None, 10_000)) for one in (backend, load_backend(TINY, "faster-whisper", "cpu")))
    assert normalise(ours.transcribe(audio)) == normalise(stock.transcribe(audio)) != ""
    assert ours.hear(audio).confidence == pytest.approx(stock.hear(audio).confidence, abs=0.15)
    ours_ms, stock_ms = ([word.end_ms for word in listener.words(audio)] for listener in (ours, stock))
    assert ours_ms == pytest.approx(stock_ms, abs=300)


def test_a_gpu_that_cannot_be_used_is_reported(monkeypatch, caplog):
    import ctranslate2

    def without_cublas(folder, device, whisper=ctranslate2.models.Whisper, **options):
        if device == "cuda":
            raise RuntimeError("Library libcublas.so.12 is not found")
        return whisper(folder, device, **options)

    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(ctranslate2.models, "Whisper", without_cublas)
    assert " cpu " in load_backend(TINY, "ctranslate2", "auto").identity
    assert "runs on the CPU, since CUDA failed: Library libcublas" in caplog.text
    with pytest.raises(ModelError, match="cannot run Whisper on CUDA"):
        load_backend(TINY, "ctranslate2", "cuda")


def test_a_ready_ctranslate2_folder_is_accepted(speak):
    listener = Listener(load_backend(str(converted_model(TINY)), "ctranslate2", "cpu"), Memo(None, 0))
    assert normalise(listener.transcribe(speak(SENTENCE))) == normalise(SENTENCE)


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the model cache on Linux alone")
def test_conversion_needs_no_pytorch(tmp_path, monkeypatch):
    from huggingface_hub import constants

    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    script = (
        "import sys; sys.modules['torch'] = sys.modules['whisper'] = None\n"
        "from haize_voice.speech.recognition import load_listener\n"
        "load_listener('tiny'); load_listener('tiny', 'openai-whisper')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "pip install 'haize-voice[openai-whisper]'" in done.stderr
    assert len(list(tmp_path.glob("haize-voice/models/whisper-tiny-*/model.bin"))) == 1


def test_bad_model_names_are_explained(tmp_path):
    with pytest.raises(InputError, match="did you mean 'small'"):
        load_listener("smal")
    with pytest.raises(InputError, match="did you mean 'ctranslate2'"):
        load_listener("tiny", "ctranslate")
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(ModelError, match="is not a Whisper model"):
        load_listener(str(tmp_path))


def test_the_command_prints_one_channel(cli, speak, tmp_path):
    write_audio(tmp_path / "call.mp3", keypad(), speak(SENTENCE))
    done = cli("transcribe", "call.mp3", "--model", "tiny", "--channel", "1")
    assert (done.returncode, normalise(done.stdout)) == (0, normalise(SENTENCE))
    done = cli("transcribe", "call.mp3", "--channel", "2")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no channel 2" in done.stderr
