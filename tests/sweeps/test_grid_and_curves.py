import shutil

import numpy as np
import pytest

from haize_voice.files.policies import load_policy
from haize_voice.files.scenarios import load_scenario, load_suite
from haize_voice.model.errors import InputError
from haize_voice.speech.audio_files import write_audio
from haize_voice.sweeps.baseline import scenario_digest
from haize_voice.sweeps.curves import find_curves
from haize_voice.sweeps.grid import SweepOptions, case_for, check_conditions, choose_conditions, portable
from tests.sweeps.grids import STANDARD, made_up, passing


def grid(earlier=None, **options):
    return choose_conditions(SweepOptions(**options), earlier)


def test_the_standard_sweep_of_the_acoustic_suite_is_twenty_calls_a_scenario():
    assert len(STANDARD) == 20
    check_conditions(STANDARD, load_suite("acoustic"))


def test_a_two_sided_effect_goes_both_ways_and_a_switch_has_one_point():
    values = [(c.name, c.value) for c in grid(effects=["gain", "ulaw", "gain"], levels=2)[1:]]
    assert values == [("gain", 14), ("gain", 26), ("gain", -14), ("gain", -26), ("ulaw", None)]


def test_a_baseline_lends_its_grid_and_its_strengths():
    baseline = made_up(passing, grid(effects=["babble", "hum"], voices=["john"], levels=5))
    assert grid(baseline) == [point.condition for point in baseline.points]
    assert [c.value for c in grid(baseline, effects=["hum"])[1:]] == [24, 18, 12, 6, 0]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"effects": ["bable"]}, "did you mean 'babble'"),
        ({"profiles": ["landlin"]}, "did you mean 'landline'"),
        ({"voices": ["jhon"]}, "unknown voice"),
        ({"effects": ["noise"]}, "needs a recording"),
        ({"levels": 0}, "levels must be above 0"),
    ],
)
def test_a_bad_grid_is_refused_before_any_call(options, complaint):
    with pytest.raises(InputError, match=complaint):
        check_conditions(grid(**options), load_suite("acoustic"))


def test_every_call_draws_its_own_noise():
    scenario, (_, mild, harsh) = load_suite("acoustic")[0], grid(effects=["babble"], levels=2)
    seeds = [case_for(scenario, *given).seed for given in [(mild, 1, 0), (harsh, 1, 0), (mild, 1, 1), (mild, 2, 0)]]
    assert len(set(seeds)) == 4


def test_nothing_stored_depends_on_the_checkouts_place(tmp_path, monkeypatch):
    home = tmp_path / "one"
    home.mkdir()
    write_audio(home / "hall.wav", np.random.default_rng(0).uniform(-0.1, 0.1, 16_000).astype(np.float32))
    (home / "hall.yaml").write_text("effects: [{name: noise, value: 10, options: {path: hall.wav}}]")
    (home / "s.yaml").write_text("name: s\npolicy: collections\ncaller: {turns: [{play: hall.wav, text: Hello}]}")
    monkeypatch.chdir(home)
    stored = portable(grid(profiles=[str(home / "hall.yaml")])[1])
    assert (stored.label, stored.effects[0].options) == ("profile hall.yaml", {"path": "hall.wav"})
    copy, policy = shutil.copytree(home, tmp_path / "two"), load_policy("collections")
    digests = [scenario_digest(load_scenario(folder / "s.yaml"), policy) for folder in (home, copy)]
    assert digests[0] == digests[1] != scenario_digest(load_scenario(home / "s.yaml"), load_policy("support"))


def babble_curve(grades, clean="passed", garbled=(), repeats=3):
    by_value = dict(zip((None, 20, 10, 0), (clean, *grades), strict=True))
    sweep = made_up(lambda condition, _: by_value[condition.value], grid(effects=["babble"]), repeats=repeats)
    points = [
        point.model_copy(update={"trials": [t.model_copy(update={"intelligible": False}) for t in point.trials]})
        if point.condition.value in garbled
        else point
        for point in sweep.points
    ]
    return find_curves(points)[0]


@pytest.mark.parametrize(
    ("grades", "garbled", "words"),
    [
        (("passed", "passed", "passed"), (), "holds to babble at 0 dB"),
        (("passed", "derailed", "broke"), (), "holds to babble at 20 dB; fails from babble at 10 dB"),
        (("passed", "broke", "passed"), (), "holds to babble at 20 dB; fails with babble at 10 dB"),
        (("passed", "unjudged", "passed"), (), "holds to babble at 20 dB"),
        (("unjudged",) * 3, (), "not tested"),
        (
            ("passed", "passed", "unfair"),
            (10, 0),
            "holds to babble at 20 dB; speech is unintelligible from babble at 10 dB",
        ),
    ],
)
def test_the_breaking_point_in_words(grades, garbled, words):
    assert babble_curve(grades, garbled=garbled).words == words


def test_the_breaking_point_as_values():
    curve = babble_curve(("passed", "broke", "unfair"), garbled=(0,))
    assert (curve.holds_to, curve.fails_from, curve.unintelligible_from) == (20, 10, 0)


def test_holding_takes_enough_calls():
    curve = babble_curve(("passed", "passed", "broke"), repeats=2)
    assert (curve.holds_to, curve.passes_to, curve.fails_from) == (None, 10, 0)
    assert curve.words == "passes up to babble at 10 dB, but on too few calls to be sure; fails from babble at 0 dB"
    thinned = made_up(
        lambda c, s: "unjudged" if (c.value, s) == (0, "a") else "passed", grid(effects=["babble"]), repeats=3
    )
    assert [(one.holds_to, one.passes_to) for one in find_curves(thinned.points)] == [(10, 0)]


def test_no_effect_is_blamed_for_what_fails_when_clean():
    assert babble_curve(("broke",) * 3, clean="broke").words == "fails even when clean"
    one_bad = made_up(lambda _, scenario: "broke" if scenario == "a" else "passed", grid(effects=["babble"]), repeats=4)
    assert find_curves(one_bad.points)[0].holds_to == 0


def test_each_side_has_its_own_curve():
    sweep = made_up(lambda c, _: "derailed" if (c.value or 0) > 1.3 else "passed", grid(effects=["speed", "ulaw"]))
    faster, slower, ulaw = find_curves(sweep.points)
    assert (faster.title, faster.fails_from) == ("speed, higher", 1.42)
    assert (slower.title, slower.fails_from, slower.passes_to) == ("speed, lower", None, 0.62)
    assert ulaw.words == "passes with G.711 mu-law, but on too few calls to be sure"
