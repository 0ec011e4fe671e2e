import time

import numpy as np

from haize_voice.judges.detection import array_cache


def test_the_least_recently_used_arrays_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(array_cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(array_cache, "MOST_BYTES", 20_000)
    for name in ("used", "stale", "used", "new"):
        array_cache.cached_arrays(name, lambda: {"rows": np.zeros(1000)})
        time.sleep(0.02)  # File times are coarse.
    assert sorted(file.stem for file in tmp_path.glob("judge/*.npz")) == ["new", "used"]
