import threading
from concurrent.futures import ThreadPoolExecutor

import diskcache
import huggingface_hub
import pytest

from haize_voice.model.errors import ModelError
from haize_voice.runtime.cache import ResultCache, cache_folder, result_cache
from haize_voice.runtime.downloads import fetch_file
from haize_voice.runtime.memo import Memo


def test_threads_that_ask_together_share_one_computation():
    memo, computed, arrived = Memo(None, 10_000), [], threading.Barrier(4)

    def compute():
        computed.append(threading.Event().wait(0.1))
        return b"result"

    def ask(_):
        arrived.wait()
        return memo.get("key", compute)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(4))) == [b"result"] * 4
    assert len(computed) == 1


def test_a_failure_is_not_remembered():
    memo = Memo(None, 10_000)
    with pytest.raises(ZeroDivisionError):
        memo.get("key", lambda: 1 / 0)
    assert memo.get("key", lambda: b"now") == b"now"


def test_memory_keeps_only_the_recent_and_the_disk_keeps_the_rest(tmp_path):
    for disk, oldest in ((None, b"again"), (ResultCache(tmp_path), bytes(1000))):
        memo = Memo(disk, 3000)
        for key in "abcd":
            memo.get(key, lambda: bytes(1000))
        assert (memo.get("d", lambda: b"again"), memo.get("a", lambda: b"again")) == (bytes(1000), oldest)


def test_the_disk_cache_is_bounded(tmp_path):
    cache = ResultCache(tmp_path, size_limit_bytes=1_000_000)
    for index in range(60):
        cache.set(str(index), bytes(40_000))
    assert sum(file.stat().st_size for file in tmp_path.rglob("*.val")) <= 1_100_000
    assert (cache.get("0"), cache.get("59")) == (None, bytes(40_000))


def test_an_unusable_disk_only_causes_misses(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    (tmp_path / "cache.db").write_bytes(b"not a database" * 100)
    monkeypatch.setattr(diskcache.Disk, "store", full)
    for folder in (tmp_path, tmp_path / "cache.db" / "under-a-file", tmp_path / "full"):
        assert Memo(ResultCache(folder), 0).get("key", lambda: b"result") == b"result"


def test_the_variable_moves_results_but_not_models(tmp_path, monkeypatch):
    models = cache_folder()
    monkeypatch.setenv("HAIZE_VOICE_CACHE", str(tmp_path))
    result_cache("things").set("key", b"value")
    assert list(tmp_path.rglob("things/cache.db"))
    assert cache_folder() == models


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


def test_caches_are_private_and_what_earlier_releases_kept_is_cleared(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HAIZE_VOICE_CACHE", str(tmp_path / "moved"))
    for root in ("haize-voice", "moved"):
        (tmp_path / root / "results-1" / "transcripts").mkdir(parents=True)
        (tmp_path / root).chmod(0o755)
    result_cache("things").set("key", b"value")
    assert not list(tmp_path.rglob("results-1"))
    for folder in ("haize-voice", "moved", "moved/results-2", "moved/results-2/things"):
        assert (tmp_path / folder).stat().st_mode & 0o777 == 0o700


def test_a_folder_with_other_uses_keeps_its_permissions(tmp_path, monkeypatch):
    (tmp_path / "other").touch()
    tmp_path.chmod(0o755)
    monkeypatch.setenv("HAIZE_VOICE_CACHE", str(tmp_path))
    result_cache("things")
    assert [folder.stat().st_mode & 0o777 for folder in (tmp_path, tmp_path / "results-2")] == [0o755, 0o700]
