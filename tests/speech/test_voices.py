"""Kokoro, sets of voices, and when a voice's model is in memory."""

import shutil
import subprocess
import tarfile

import numpy as np
import pytest

from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.speech.recognition import load_listener
from haize_voice.speech.synthesis import Synthesiser
from haize_voice.speech.voices import kokoro, voice_model
from haize_voice.speech.voices.sets import VOICE_SETS, check_voice_or_set, other_voices


@pytest.fixture(scope="module")
def kokoro_folder(tmp_path_factory):
    """Not every mirror of the hub has the voice files, so these are from the makers' own package."""
    folder = tmp_path_factory.mktemp("kokoro")
    command = ["npm", "pack", "--ignore-scripts", "--prefer-offline", "kokoro-js@1.2.1"]
    if not shutil.which("npm") or subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode:
        pytest.skip("npm could not fetch kokoro-js")
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        package.extractall(folder, [one for one in package if one.name.endswith(".bin")], filter="data")
    return folder / "package"


@pytest.mark.models
def test_kokoro_is_understood_and_has_every_voice_of_its_makers(kokoro_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("HAIZE_VOICE_CACHE", str(tmp_path))
    assert {file.stem for file in (kokoro_folder / "voices").iterdir()} == set(kokoro.NAMES)
    audio = Synthesiser(Settings(models={"kokoro": str(kokoro_folder)})).speak("On Thursday.", "kokoro:bf_emma")
    assert "thursday" in load_listener("base", "ctranslate2", "cpu").transcribe(audio).lower()


def test_a_damaged_kokoro_voice_is_refused_before_the_model_is_fetched(tmp_path):
    (tmp_path / "voices").mkdir()
    (tmp_path / "voices" / "af_sky.bin").write_bytes(b"<html>Not found</html>")
    with pytest.raises(ModelError, match=r"af_sky\.bin is not a Kokoro voice"):
        Synthesiser(Settings(models={"kokoro": str(tmp_path)})).fetch(["kokoro:af_sky"])


@pytest.mark.parametrize("phonemes", ["ab cde, " * 80, "ab cde " * 80, "a" * 700, "ab " + "a" * 200 + "."])
def test_a_long_sentence_is_cut_with_nothing_lost(phonemes):
    pieces = kokoro._pieces(phonemes)
    assert max(map(len, pieces)) <= 120
    assert "".join(pieces).replace(" ", "") == phonemes.replace(" ", "")


@pytest.mark.models
def test_a_voice_is_loaded_only_for_a_new_sentence_and_freed_when_idle(tmp_path, monkeypatch):
    monkeypatch.setenv("HAIZE_VOICE_CACHE", str(tmp_path))
    model = Synthesiser().model_of("john")
    with model.held():
        both = Synthesiser().speak("Sorry. Yes.", "john")
        monkeypatch.setattr(voice_model, "IDLE_S", 0)
        model._free()
        assert model.is_loaded
    model._timer.join()
    assert not model.is_loaded
    one = Synthesiser().speak("Yes.", "john")
    assert not model.is_loaded
    assert np.corrcoef(one, both[-len(one) :])[0, 1] > 0.99


def test_sets_and_slips():
    sizes = {name: len(voices) for name, voices in VOICE_SETS.items() if name.startswith("kokoro-")}
    assert sizes == {"kokoro-english": 28, "kokoro-american": 20, "kokoro-british": 8, "kokoro-other-languages": 26}
    slips = {"kokoro-britsh": "kokoro-british", "kokoro:af_hart": "af_heart", "af_heart": "kokoro:af_heart"}
    for name, meant in slips.items():
        with pytest.raises(InputError, match=f"did you mean '{meant}'"):
            check_voice_or_set(name)


def test_a_scenarios_voices_outrank_the_projects():
    def voices(project, turn, recordings=(), **fuzz):
        caller = {"turns": [turn], "recordings": recordings}
        return other_voices(Scenario(name="s", caller=caller, fuzz=fuzz), project)

    said, played, ana = {"say": "Hi."}, {"play": "a.wav"}, [{"speaker": "ana", "turn": "1", "play": "b.wav"}]
    assert voices(None, said) == ["john"]
    assert voices(["piper", "john", "recorded:ana"], said) == ["john", "cori"]
    assert voices(["piper"], said, voices="kokoro-british") == list(VOICE_SETS["kokoro-british"])
    assert voices(["piper"], said, voices=[]) == voices([], said) == voices(["piper"], played) == []
    assert voices(None, said, ana) == ["john", "recorded:ana"]
    assert voices(None, played, ana) == ["recorded:ana"]
