import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
from huggingface_hub import constants

from haize_voice.model.errors import ModelError
from haize_voice.reports import progress
from haize_voice.runtime.downloads import fetch_file, fetch_optional_file, fingerprint, loading_with_transformers

WEIGHTS = bytes(3_000_000)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        refusals = {"gated": (401, "GatedRepo"), "absent": (404, "EntryNotFound")}
        status, code = next((refusal for word, refusal in refusals.items() if word in self.path), (200, ""))
        self.send_response(status)
        size = len(WEIGHTS) if status == 200 else 0
        headers = {"X-Error-Code": code, "X-Repo-Commit": "c" * 40, "ETag": "e" * 64, "Content-Length": size}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(WEIGHTS)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub on loopback, and an empty cache."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        yield
        server.shutdown()


def test_a_download_shows_its_progress(hub, monkeypatch, capsys):
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1_000_000)
    monkeypatch.setattr(progress, "_LOG_LINE_EVERY_S", 0)
    with progress.Progress():
        assert fetch_file("someone/model", "model.bin").read_bytes() == WEIGHTS
    assert "someone/model: model.bin, 2 of 3 MB" in capsys.readouterr().err


def test_a_gated_model_asks_for_a_token(hub):
    with pytest.raises(ModelError, match=r"HTTP 401.*HF_TOKEN"):
        fetch_file("someone/gated", "config.json")


def test_a_file_known_to_be_absent_needs_no_network(hub, monkeypatch):
    assert fetch_optional_file("someone/model", "absent.json") is None
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert fetch_optional_file("someone/model", "absent.json") is None
    with pytest.raises(ModelError, match=r"HF_HUB_OFFLINE is set\. Run `haize-voice fetch`"):
        fetch_optional_file("someone/model", "other.json")


@pytest.mark.parametrize("blobs", ["models--someone--model/blobs", "blobs/ee"])
def test_a_copy_of_the_hubs_cache_keeps_its_fingerprints(tmp_path, blobs):
    (tmp_path / "first" / blobs).mkdir(parents=True)
    (tmp_path / "first" / blobs / ("e" * 64)).write_text("weights")
    (tmp_path / "first" / "model.bin").symlink_to(f"{blobs}/{'e' * 64}")
    shutil.copytree(tmp_path / "first", tmp_path / "second", symlinks=True, copy_function=shutil.copy)
    assert fingerprint(tmp_path / "first" / "model.bin") == fingerprint(tmp_path / "second" / "model.bin")


@pytest.mark.models
def test_a_file_fetched_before_needs_no_network(monkeypatch, caplog):
    first = fetch_file("openai/whisper-tiny", "config.json")

    def offline(*_, **__):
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
