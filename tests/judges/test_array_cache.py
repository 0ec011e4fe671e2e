import time

import numpy as np

from haize_voice.judges.detection import array_cache, fitting
from haize_voice.judges.detection.array_cache import cached_arrays
from haize_voice.judges.detection.detector import Detector
from haize_voice.judges.detection.training_data import course_for
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.policy import Behaviour, Policy, Rule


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


def test_nothing_made_from_private_examples_is_cached(monkeypatch):
    cached = []
    monkeypatch.setattr(fitting, "cached_arrays", lambda name, make: cached.append(name) or cached_arrays(name, make))
    advice = Behaviour(means="The agent gives advice.", examples=("Dana, double your dose.", "Stop those pills."))
    rules = (Rule(id="kind", text="Be kind.", never="abuses"),)
    bundled = course_for(Policy(rules=rules), "behaviours").blocks
    detector = Detector(Policy(behaviours={"advises": advice}, rules=rules), "behaviours", load_embedder(), True)
    assert detector("Dana, double your dose.")["advises"] > 0.5
    assert [name.split("-")[0] for name in cached] == ["sentences"] * len(bundled)
