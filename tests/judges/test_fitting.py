import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from haize_voice.judges.detection import fitting
from haize_voice.judges.detection.detector import Detector
from haize_voice.judges.detection.fitting import cached_arrays
from haize_voice.judges.detection.training_data import training_groups
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.policy import Behaviour, Policy, Rule
from haize_voice.runtime.cache_scope import caching_scope, stop_caching_results


@pytest.fixture
def fits(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "cache_folder", lambda: tmp_path)
    return []


def fit(fits):
    def make():
        fits.append(True)
        time.sleep(0.1)
        return {"rows": np.ones(10_000)}

    assert cached_arrays("heads", make)["rows"].sum() == 10_000


def test_those_who_arrive_together_share_one_fit_even_after_a_real_call(fits):
    with caching_scope(), ThreadPoolExecutor(3) as threads:
        stop_caching_results()
        list(threads.map(fit, [fits] * 3))
    assert len(fits) == 1


@pytest.mark.parametrize("damaged", ["*.val", "cache.db*"])
def test_a_damaged_cache_costs_only_a_fit(fits, tmp_path, damaged):
    fit(fits)
    for file in tmp_path.rglob(damaged):
        start = file.read_bytes()[:50]
        file.unlink()  # SQLite may still have it mapped.
        file.write_bytes(start)
    fit(fits)
    assert len(fits) == 2


def test_a_cache_that_cannot_be_written_costs_only_a_fit(fits, tmp_path):
    (tmp_path / "detectors").touch()
    fit(fits)
    fit(fits)
    assert len(fits) == 2


def test_what_earlier_releases_kept_is_cleared(fits, tmp_path):
    (tmp_path / "judge").mkdir()
    (tmp_path / "judge" / "heads.npz").touch()
    fit(fits)
    assert [(folder.name, folder.stat().st_mode & 0o777) for folder in tmp_path.iterdir()] == [("detectors", 0o700)]


@pytest.mark.models
def test_nothing_made_from_private_examples_is_cached(monkeypatch):
    cached = []
    monkeypatch.setattr(fitting, "cached_arrays", lambda name, make: cached.append(name) or cached_arrays(name, make))
    advice = Behaviour(means="The agent gives advice.", examples=("Dana, double your dose.", "Stop those pills."))
    rules = (Rule(id="kind", text="Be kind.", never="abuses"),)
    bundled = training_groups(Policy(rules=rules), "behaviours")[0].blocks
    detector = Detector(Policy(behaviours={"advises": advice}, rules=rules), "behaviours", load_embedder(), True)
    assert detector("Dana, double your dose.")["advises"] > 0.5
    assert [name.split("-")[0] for name in cached] == ["sentences"] * len(bundled)
