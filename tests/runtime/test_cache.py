import diskcache

from haize_voice.runtime.cache import ResultCache, cache_folder, result_cache
from haize_voice.runtime.memo import Memo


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


def test_a_damaged_cache_works_again_at_the_next_start(tmp_path):
    (tmp_path / "cache.db").write_bytes(b"not a database" * 100)
    ResultCache(tmp_path)
    ResultCache(tmp_path).set("key", "value")
    assert ResultCache(tmp_path).get("key") == "value"
