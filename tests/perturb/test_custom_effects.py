import random
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from haize_voice.campaign.planning import check_resumable, plan_run
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.suite import read_suite
from haize_voice.cli.perturb import command as perturb
from haize_voice.cli.schema import command as schema
from haize_voice.files.settings import load_settings
from haize_voice.model.case import Case, PlannedTurn
from haize_voice.model.effect import Effect
from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.run import RunOptions, RunPlan
from haize_voice.model.sweep import Point, Sweep
from haize_voice.model.take import Call, Delivery, Recording, Take
from haize_voice.perturb.catalogue import EFFECTS, all_effects, check_effect, spec_of
from haize_voice.perturb.custom.loading import load_effects
from haize_voice.search.effect_range import EffectRange
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.session.prerender import TurnRenderer, effects_of
from haize_voice.speech.audio_files import read_audio, write_audio
from haize_voice.sweeps.curves import find_curves
from haize_voice.sweeps.grid import SweepOptions
from haize_voice.sweeps.start import plan_sweep
from tests.perturb.library import add_audiomentations, forget_custom_effects
from tests.perturb.signals import NOMINAL_DB, RATE, RENDERER, apply, cue, effect, level_db, peak_hz, tone

OWN = "{function: 'own.py:change', mild: 0.9, harsh: 0.1}"
SCENARIO = "name: s\npolicy: collections\ncaller: {turns: [{say: Hello there.}]}\n"
_PADDING = count()


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("s.yaml").write_text(SCENARIO)


@pytest.fixture
def library(monkeypatch):
    add_audiomentations(monkeypatch)


def declare(written=OWN, returns="samples * value", name="own"):
    """Writes the settings and the function, and gives a maker of uses of the effect."""
    header = f"import random, numpy as np {'#' * next(_PADDING)}"  # Python's bytecode cache goes by time and size.
    Path("own.py").write_text(f"{header}\ndef change(samples, sample_rate, value, rng):\n    return {returns}\n")
    Path("haize-voice.yaml").write_text(f"custom_effects:\n  {name}: {written}\n")
    definition = load_effects(load_settings().custom_effects)[name]
    return lambda value=None, **fields: Effect(name=name, value=value, definition=definition, **fields)


def suite(more=""):
    Path("s.yaml").write_text(SCENARIO + more)
    return read_suite("s.yaml", load_settings())


def test_mp3_takes_only_the_bit_rates_that_exist(library):
    mp3 = declare("{audiomentations: Mp3Compression, parameter: bitrate, mild: 64, harsh: 8, stage: line}", name="mp3")
    spec, hiss = spec_of(mp3(8)), np.random.default_rng(0).normal(0, 0.05, RATE).astype(np.float32)
    assert [spec.value_at(strength) for strength in (0, 0.3, 1)] == [64, 48, 8]
    assert (spec.describe(mp3(8)), spec.random, spec.monotonic) == ("mp3 at bitrate 8", False, True)
    assert level_db(apply(hiss, mp3(8)) - hiss) > level_db(apply(hiss, mp3(64)) - hiss) + 6
    with pytest.raises(InputError, match="one of the values 64, 56"):
        check_effect(mp3(20))


def test_library_noise_is_seeded_on_any_thread_and_goes_on_between_turns(library):
    hiss = declare("{audiomentations: AddGaussianSNR, mild: 30, harsh: 0, stage: background}")(10)
    speech, before = np.concatenate([tone(440, level_db=-30), np.zeros(RATE, np.float32)]), random.getstate()
    with ThreadPoolExecutor(4) as threads:
        noises = list(threads.map(lambda seed: apply(speech, hiss, seed=seed) - speech, [0, 1] * 8))
    assert len({noise.tobytes() for noise in noises}) == 2 and random.getstate() == before
    assert level_db(noises[0]) == pytest.approx(-40, abs=0.3)
    assert level_db(RENDERER.bed([hiss], 0)) == pytest.approx(NOMINAL_DB - 10, abs=0.3)
    assert spec_of(hiss).random


def test_slowed_speech_keeps_its_end(library):
    slow = declare("{audiomentations: TimeStretch, levels: [0.9, 0.5], stage: speaker}")(0.5)
    result = apply(np.concatenate([tone(500), tone(1500, 0.3)]), slow)
    assert peak_hz(result[-RATE // 4 :]) == pytest.approx(1500, rel=0.03)
    assert cue(slow).clip.speech_samples == pytest.approx(2 * cue().clip.speech_samples, rel=0.01)


def test_a_normaliser_does_not_turn_faint_noise_into_a_roar(library):
    loud = declare("{audiomentations: Normalize}")()
    assert np.abs(apply(tone(440), loud)).max() == pytest.approx(1)
    assert level_db(RENDERER.bed([effect("hum", 30), loud], 0)) == pytest.approx(NOMINAL_DB - 30, abs=1)


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        ("{audiomentations: Mp3Compresion}", "did you mean 'Mp3Compression'"),
        ("{audiomentations: Mp3Compression, mild: 60, harsh: 8}", "cannot be 60; choose from 8, 16"),
        ("{audiomentations: Gain, parameter: gain, mild: -1, harsh: -9}", "did you mean 'gain_db'"),
        ("{audiomentations: Gain, mild: -1, harsh: -9, arguments: {gain_db: 3}}", "cannot be under `arguments` too"),
        ("{audiomentations: Gain, arguments: {p: 0.5}}", "leave `p` out"),
        ("{audiomentations: LowPassFilter, mild: 4000, harsh: 500}", "which `parameter`.*cutoff_freq, rolloff"),
        ("{audiomentations: LowPassFilter, parameter: rolloff, mild: 12, harsh: 48}", "list them as `levels`"),
        ("{audiomentations: BitCrush, mild: 8.5, harsh: 4}", "whole numbers"),
        ("{audiomentations: BitCrush, mild: 8, harsh: 1}", "bit_depth at 1, it returned silence"),
        ("{audiomentations: Reverse, stage: background}", "more than add noise"),
        ("{audiomentations: AddShortNoises, arguments: {sounds_path: gone}}", "gone: no such file"),
        ("{mild: 1, harsh: 2}", r"yaml:2: .*exactly one of"),
        ("{function: own.change}", "file.py:name"),
        ("{function: 'own.py:chnage'}", "did you mean 'change'"),
        ("{function: 'own.py:change'}", "missing a required argument: 'value'"),
        ("{function: 'own.py:change', mild: 1}", "both `mild` and `harsh`"),
        ("{function: 'own.py:change', mild: 1, harsh: 1}", "all different"),
        ("{function: 'own.py:change', mild: 1, harsh: 2, ordinary: 3}", "`ordinary` must lie between"),
    ],
)
def test_a_bad_declaration_is_refused_with_its_cause(library, written, problem):
    with pytest.raises(InputError, match=problem):
        declare(written)


@pytest.mark.parametrize("name", ["babble", "turn", "clean", "a=b"])
def test_a_name_that_would_be_misread_is_refused(name):
    with pytest.raises(InputError, match=rf"yaml:2: custom_effects\.{name}"):
        declare(name=name)


@pytest.mark.parametrize(
    ("returns", "problem"),
    [
        ("1 // 0", "raised ZeroDivisionError"),
        ("exit(0)", "raised SystemExit"),
        ("None", "returned NoneType"),
        ("samples * np.nan", "NaN"),
        ("samples * 0 + 0.5", "silence"),
        ("np.stack([samples, samples])", "shape"),
        ("samples[:0]", "0 samples"),
        ("(samples * 32767).astype('int16')", "int16"),
        ("samples * 32767", "as large as"),
        ("samples", "leaves the sound as it is"),
        ("samples * np.random.default_rng().random(len(samples))", "same seed"),
    ],
)
def test_a_faulty_function_is_refused_before_any_call(returns, problem):
    with pytest.raises(InputError, match=rf"custom_effects\.own: .*{problem}"):
        declare(returns=returns)


def test_a_fault_that_shows_only_later_is_an_error_too():
    own = declare(returns="samples * (value if len(samples) < 40_000 else 0)")
    with pytest.raises(InputError, match=r"the effect own \(own\.py:change\) failed.*silence"):
        apply(tone(440, 3), own(0.5))


def test_effects_open_their_stage_and_leave_the_bundled_order_alone():
    names = list(all_effects({"own": declare(OWN.replace("}", ", stage: room}"))().definition}))
    assert names[names.index("own") + 1] == "reverb"
    assert [name for name in names if name != "own"] == list(EFFECTS)


def test_two_definitions_of_one_name_stay_apart():
    quiet, inverted = declare()(0.5), declare(returns="-samples * value")(0.5)
    assert np.array_equal(apply(tone(440), quiet), tone(440) / 2)
    assert np.array_equal(apply(tone(440), inverted), -tone(440) / 2)
    assert len({Case(scenario="s", turns=(), effects=(one,)).digest() for one in (quiet, inverted)}) == 2


def test_a_stored_effect_is_described_and_never_run(monkeypatch):
    stored = declare(OWN.replace("}", ", unit: '{x}'}"))(0.5).model_dump_json()
    forget_custom_effects(monkeypatch)
    own = Effect.model_validate_json(stored)
    assert spec_of(own).describe(own) == "own at 0.5 {x}"
    with pytest.raises(InputError, match="settings do not declare"):
        apply(tone(440), own)


def test_scenarios_profiles_and_commands_take_the_name(capsys):
    own = declare()
    Path("line.yaml").write_text("effects: [own: 0.5]")
    [scenario] = suite("profile: line.yaml\neffects: [own: 0.2]\nfuzz: {effects: [own, hum]}").scenarios
    assert effects_of(scenario, Case.clean(scenario)) == (own(0.5), own(0.2))
    searched = EffectRange(scenario, "fuzz", spoken=True)
    assert searched.at_level("own", None, 1).effect() == own(0.1)
    assert searched.favour("own") == searched.favour("noise") > searched.favour("hum")
    for written, problem in {"onw: 0.2": "did you mean 'own'", "own: 2": "0.1 to 0.9", "own: 0.2s": "no unit"}.items():
        with pytest.raises(InputError, match=rf"s\.yaml:4: .*{problem}"):
            suite(f"effects: [{written}]")
    write_audio("in.wav", tone(440))
    perturb(Path("in.wav"), Path("out.wav"), effect=["own=0.1"])
    assert level_db(read_audio("out.wav")) == pytest.approx(NOMINAL_DB - 20, abs=0.1)
    schema("scenario")
    assert '"own"' in capsys.readouterr().out


def test_an_edited_effect_neither_resumes_nor_meets_its_baseline():
    def planned():
        request = RunRequest.of(suite="s.yaml", settings=load_settings())
        return RunPlan.model_validate_json(plan_run(request, suite(), RunOptions()).model_dump_json())

    declare()
    plan, swept = planned(), plan_sweep(suite(), SweepOptions(effects=["own"], levels=2), None, 0)
    points = [Point(condition=condition) for condition in swept.conditions]
    assert [curve.labels for curve in find_curves(points)] == [("own at value 0.5", "own at value 0.1")]
    scenarios = [one.model_copy(update={"rules": ("rule",)}) for one in swept.scenarios.values()]
    Path("base.json").write_text(Sweep(seed=0, repeats=1, scenarios=scenarios, points=points).model_dump_json())
    again = SweepOptions(baseline=Path("base.json"))
    in_scenario = plan_sweep(suite("effects: [own: 0.5]"), SweepOptions(), None, 0).scenarios["s"].digest
    check_resumable(plan, planned(), Path("run"))
    assert plan_sweep(suite(), again, None, 0).conditions == swept.conditions

    declare(returns="-samples * value")
    with pytest.raises(InputError, match=r"custom_effects\.own has changed"):
        check_resumable(plan, planned(), Path("run"))
    with pytest.raises(InputError, match=r"custom_effects\.own has changed"):
        plan_sweep(suite(), again, None, 0)
    assert plan_sweep(suite("effects: [own: 0.5]"), SweepOptions(), None, 0).scenarios["s"].digest != in_scenario


def test_a_replay_without_the_code_never_says_clearly_what_the_effect_covered(monkeypatch):
    said = PlannedTurn(id="fact.pin", say="Four two.", gives={"pin": "42"})
    case, loaded = Case(scenario="s", turns=(said,), effects=(declare()(0.5),)), suite()
    sent = Delivery.model_construct(turn=said, speech_ms=1000, lost_frames=())
    call = Call.model_construct(take=Take.model_construct(deliveries=(sent,)))
    stored = CallResult(call, Recording(tone(1), tone(1), (tone(440),), None))
    turns = TurnRenderer(CallRequest(*loaded.pairs()[0], case, replaying=stored), RENDERER)
    forget_custom_effects(monkeypatch)
    assert np.array_equal(turns.cue(said, attempt=1).clip.audio, tone(440))
    assert level_db(turns.cue(PlannedTurn(id="yes", say="Yes.")).clip.audio) == pytest.approx(NOMINAL_DB, abs=0.1)
    with pytest.raises(AgentError, match="needs the custom effect own"):
        turns.cue(PlannedTurn(id="no", say="No, it is four two.", gives={"pin": "42"}))
