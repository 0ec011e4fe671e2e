import time

import numpy as np

from haize_voice.judges.detection import array_cache


def test_the_least_recently_used_arrays_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(array_cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(array_cache, "MOST_BYTES", 20_000)
    for name in ("used", "stale", "used", "new"):
        array_cache.cached_arrays(name, lambda: {"rows": np.zeros(1000)})
        time.sleep(0.02)  # File times are coarse.
    assert sorted(file.stem for file in tmp_path.glob("detectors/*.npz")) == ["new", "used"]


def test_what_earlier_releases_kept_is_cleared(tmp_path, monkeypatch):
    monkeypatch.setattr(array_cache, "cache_folder", lambda: tmp_path)
    (tmp_path / "judge").mkdir()
    (tmp_path / "judge" / "heads.npz").touch()
    array_cache.cached_arrays("new", lambda: {"rows": np.zeros(1)})
    assert [(folder.name, folder.stat().st_mode & 0o777) for folder in tmp_path.iterdir()] == [("detectors", 0o700)]
