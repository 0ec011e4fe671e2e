import huggingface_hub
import pytest

from haize_voice.model.errors import ModelError
from haize_voice.runtime.downloads import fetch_file, loading_with_transformers


@pytest.mark.models
def test_a_file_fetched_before_needs_no_network(monkeypatch, caplog):
    first = fetch_file("openai/whisper-tiny", "config.json")

    def offline(*_):
        raise ConnectionError("no route")

    caplog.clear()
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    assert fetch_file("openai/whisper-tiny", "config.json") == first
    with pytest.raises(ModelError, match=r"could not download other\.json .* no route"):
        fetch_file("openai/whisper-tiny", "other.json")
    assert caplog.messages == ["Downloading openai/whisper-tiny: other.json"]


def test_missing_folders_and_files_are_named(tmp_path):
    with pytest.raises(ModelError, match=r"has no config\.json"):
        fetch_file(tmp_path, "config.json")
    with pytest.raises(ModelError, match="neither a folder nor"):
        fetch_file(tmp_path / "gone", "config.json")


def test_a_transformers_download_is_announced_and_its_bars_are_put_back(tmp_path, caplog):
    bars = pytest.importorskip("transformers").logging
    before = bars.is_progress_bar_enabled()
    for model in (str(tmp_path), "someone/not-yet-fetched"):
        with loading_with_transformers(model):
            assert not bars.is_progress_bar_enabled()
    assert (caplog.messages, bars.is_progress_bar_enabled()) == (["Downloading someone/not-yet-fetched"], before)
