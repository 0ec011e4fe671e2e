import pytest

from haize_voice.model.errors import InputError
from haize_voice.perturb import acoustics, timing
from haize_voice.perturb.catalogue import EFFECTS, check_effect
from haize_voice.perturb.notation import parse_effect
from haize_voice.perturb.profiles import load_profile, profile_names
from haize_voice.perturb.spec import EffectSpec
from haize_voice.runtime.discovery import defined_in
from haize_voice.speech.audio_files import read_audio, write_audio
from tests.perturb.signals import NOMINAL_DB, apply, effect, level_db, tone


@pytest.mark.parametrize("spec", [spec for spec in EFFECTS.values() if spec.limits], ids=lambda spec: spec.name)
def test_strengths_map_to_accepted_values_and_back(spec):
    assert (spec.value_at(0), spec.value_at(1)) == (spec.mild, spec.harsh)
    assert 0 < spec.strength_of(spec.ordinary) <= 1
    for strength in (0.3, 0.7, 1, *((-0.3, -1) if spec.two_sided else ())):
        value = spec.value_at(strength)
        assert spec.limits[0] <= value <= spec.limits[1]
        assert spec.strength_of(value) == pytest.approx(strength, abs=0.03)


def test_barge_in_is_a_moment_weighted_to_the_first_second():
    spec = EFFECTS["barge_in"]
    assert (spec.monotonic, spec.value_at(0.5), spec.value_at(1)) == (False, 1000, 4000)


def test_every_effect_has_its_place_in_the_order():
    assert {spec.name for package in (acoustics, timing) for spec in defined_in(package, EffectSpec)} == set(EFFECTS)


def test_descriptions():
    assert EFFECTS["babble"].describe(effect("babble", 9)) == "babble at 9 dB"
    assert EFFECTS["hum"].describe(effect("hum", 9, span=(0, 50), hz="50")) == "hum at 9 dB from 0 to 50 ms (hz: 50)"


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (effect("bable", 5), "did you mean 'babble'"),
        (effect("babble"), "needs a value from -20 to 100"),
        (effect("speed", 0), "from 0.5 to 2.5"),
        (effect("ulaw", 1), "takes no value"),
        (effect("noise", 5), "needs the option `path`"),
        (effect("noise", 5, path="nowhere"), "no file or folder 'nowhere'"),
        (effect("barge_in", 5, after="tool_cal"), "did you mean 'tool_call'"),
        (effect("echo", -9, dely="1s"), "did you mean 'delay'"),
        (effect("echo", -9, delay="soon"), "not a duration"),
        (effect("pause", 9, after_word="0"), "whole number"),
        (effect("jitter", 9, turn="1"), "whole call"),
        (effect("delay", 9, span=(0, 5)), "no span"),
        (effect("gain", 9, span=(5, 5)), "end after it starts"),
    ],
)
def test_a_wrong_effect_is_refused_with_its_cause(wrong, cause):
    with pytest.raises(InputError, match=cause):
        check_effect(wrong)


@pytest.mark.parametrize("name", profile_names())
def test_bundled_profiles_apply(name):
    changed = apply(tone(1000, 8), *load_profile(name))
    assert (changed.tobytes() == tone(1000, 8).tobytes()) == (name == "clean")


def test_a_users_profile_finds_noise_beside_it(tmp_path):
    write_audio(tmp_path / "fan.wav", tone(200))
    (tmp_path / "office.yaml").write_text("effects:\n  - {name: noise, value: 9, options: {path: fan.wav}}\n")
    assert load_profile(tmp_path / "office.yaml") == (effect("noise", 9, path=str(tmp_path / "fan.wav")),)


def test_a_wrong_profile_is_refused_with_its_place(tmp_path):
    (tmp_path / "office.yaml").write_text("effects:\n  - {name: ulaw}\n  - {name: statik, value: 9}\n")
    with pytest.raises(InputError, match=r"office\.yaml:3: .*did you mean 'static'"):
        load_profile(tmp_path / "office.yaml")
    with pytest.raises(InputError, match="did you mean 'landline'"):
        load_profile("landlin")


def test_typed_effects():
    assert parse_effect("second_speaker=5,text=Well, hello") == effect("second_speaker", 5, text="Well, hello")
    assert parse_effect("reverb=400ms") == effect("reverb", 0.4)
    for wrong in ("babble=10ms", "babble=nan", "babble="):
        with pytest.raises(InputError, match=r"not a strength|measured in dB"):
            parse_effect(wrong)


def test_the_command_replaces_a_profiles_effect_and_names_what_it_left_out(cli, tmp_path):
    write_audio(tmp_path / "in.wav", tone(500))
    result = cli("perturb", "in.wav", "out.wav", "--profile=voip", "--effect=packet_loss=0", "--effect=static=10")
    assert result.returncode == 0 and "jitter" in result.stderr
    assert NOMINAL_DB - level_db(read_audio(tmp_path / "out.wav") - tone(500)) == pytest.approx(10, abs=0.5)


def test_the_command_never_overwrites_its_input(cli, tmp_path):
    write_audio(tmp_path / "in.wav", tone(500))
    result = cli("perturb", "in.wav", "./in.wav", "--effect", "ulaw")
    assert result.returncode == 2 and "overwrite" in result.stderr


def test_the_command_lists_everything(cli):
    listed = cli("perturb", "--list").stdout
    assert all(name in listed for name in (*EFFECTS, *profile_names()))
