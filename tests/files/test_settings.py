import pytest

from haize_voice.files.settings import load_settings
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Settings


def test_the_working_folder_has_the_default_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_settings() == Settings()
    (tmp_path / "haize-voice.yaml").write_text("# all commented out\n")
    assert load_settings() == Settings()
    (tmp_path / "haize-voice.yaml").write_text("format: 1\nlimits: {concurrency: 8}\n")
    assert load_settings().limits.concurrency == 8
    with pytest.raises(InputError, match="no such file"):
        load_settings(tmp_path / "other.yaml")


def test_options_get_json_types_and_other_text_stays_text(tmp_path):
    (path := tmp_path / "s.yaml").write_text(
        "options: {rate: 8000, gain: 0.5, binary: true, pin: 0042, id: '7', country: NO, start: {n: [1, null]}}\n"
        "headers:\n  Version: 1.10\n  Authorization: Bearer ${TOKEN}\n"
    )
    loaded = load_settings(path)
    assert loaded.options == {
        "rate": 8000, "gain": 0.5, "binary": True, "pin": "0042", "id": "7", "country": "NO", "start": {"n": [1, None]}
    }  # fmt: skip
    assert loaded.headers == {"Version": "1.10", "Authorization": "Bearer ${TOKEN}"}


def test_paths_resolve_against_the_file_and_names_stay_names(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "ca.pem").touch()
    (path := tmp_path / "s.yaml").write_text(
        "ca_file: ca.pem\nmodels: {listener: base, reference: ./base, surrogate: openai/whisper-tiny}\n"
    )
    loaded = load_settings(path)
    assert (loaded.ca_file, loaded.models.reference) == (str(tmp_path / "ca.pem"), str(tmp_path / "base"))
    assert (loaded.models.listener, loaded.models.surrogate) == ("base", "openai/whisper-tiny")


def test_a_misspelt_key_deep_inside(tmp_path):
    (path := tmp_path / "s.yaml").write_text("llm:\n  judge:\n    modle: x\n")
    with pytest.raises(InputError, match=r"s\.yaml:3: llm\.judge: unknown key 'modle'; did you mean 'model'"):
        load_settings(path)
