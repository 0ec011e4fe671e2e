import numpy as np
import pytest

from haize_voice.model.errors import InputError
from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.speech.audio_files import write_audio
from haize_voice.speech.level import active_rms
from tests.perturb.signals import NOMINAL_DB, RATE, apply, effect, level_db, peak_hz, tone

# Half of it is silence, so a ratio taken against the whole clip would be 3 dB out.
SPEECH = np.concatenate([tone(440, 2, level_db=-30), np.zeros(2 * RATE, np.float32)])
AUDIBLE = [spec for spec in EFFECTS.values() if not spec.needs_call and spec.name != "noise"]


@pytest.mark.parametrize("name", ["babble", "street", "hum", "static"])
@pytest.mark.parametrize("snr", [-5, 10, 30])
def test_steady_noise_has_the_snr_asked_for(name, snr):
    assert -30 - level_db(apply(SPEECH, effect(name, snr)) - SPEECH) == pytest.approx(snr, abs=0.5)


def test_crackle_is_sparse_and_measured_while_it_sounds():
    noise = apply(SPEECH, effect("crackle", 12)) - SPEECH
    assert np.mean(noise != 0) < 0.2
    assert -30 - 20 * np.log10(active_rms(noise)) == pytest.approx(12, abs=0.5)


def test_every_real_noise_has_the_snr_asked_for(shared_data):
    paths = sorted((shared_data / "noise").rglob("*.wav"))
    assert len(paths) > 20
    for path in paths:
        noise = apply(SPEECH, effect("noise", 8, path=str(path))) - SPEECH
        assert -30 - 20 * np.log10(active_rms(noise)) == pytest.approx(8, abs=0.5), path


def test_a_sparse_recording_is_heard_where_it_sounds(tmp_path):
    write_audio(tmp_path / "bark.wav", np.concatenate([tone(100, 30, level_db=-70), tone(3000, 0.1)]))
    short = tone(440, 0.2)
    for seed in range(5):
        noise = apply(short, effect("noise", 10, path=str(tmp_path)), seed=seed) - short
        assert peak_hz(np.pad(noise, 4000)) == pytest.approx(3000, abs=60)


def test_a_silent_noise_recording_is_refused(tmp_path):
    write_audio(tmp_path / "hush.wav", np.zeros(RATE, np.float32))
    with pytest.raises(InputError, match=r"hush\.wav.*silent"):
        apply(SPEECH, effect("noise", 10, path=str(tmp_path)))


@pytest.mark.parametrize("mains", ["50", "60"])
def test_hum_is_at_the_mains_frequency(mains):
    assert peak_hz(apply(SPEECH, effect("hum", 10, hz=mains)) - SPEECH) == pytest.approx(int(mains), abs=0.5)


@pytest.mark.parametrize("hz", [300, 2000])
@pytest.mark.parametrize("offset", [-100, 35])
def test_frequency_shift_adds_a_fixed_offset(hz, offset):
    shifted = apply(tone(hz), effect("frequency_shift", offset))
    assert peak_hz(shifted) == pytest.approx(hz + offset, abs=0.5)
    assert level_db(shifted) == pytest.approx(NOMINAL_DB, abs=0.1)


def test_frequencies_shifted_out_of_the_band_do_not_fold_back():
    assert level_db(apply(tone(100), effect("frequency_shift", -300))) < NOMINAL_DB - 25


@pytest.mark.parametrize("semitones", [-5, 2, 12])
def test_pitch_shift_multiplies_frequency_and_keeps_length(semitones):
    shifted = apply(tone(800), effect("pitch_shift", semitones))
    assert len(shifted) == RATE
    assert peak_hz(shifted) == pytest.approx(800 * 2 ** (semitones / 12), rel=0.01)


@pytest.mark.parametrize("speed", [0.5, 0.8, 1.5, 2.5])
def test_speed_keeps_pitch_and_both_ends(speed):
    changed = apply(np.concatenate([tone(500, 0.2), tone(800), tone(1500, 0.2)]), effect("speed", speed))
    edge = round(0.12 * RATE / speed)
    assert len(changed) == round(1.4 * RATE / speed)
    assert [peak_hz(part) for part in (changed[:edge], changed, changed[-edge:])] == pytest.approx(
        [500, 800, 1500], rel=0.03
    )


def test_gain_and_clipping():
    assert level_db(apply(tone(500), effect("gain", -12))) == pytest.approx(NOMINAL_DB - 12, abs=0.01)
    assert apply(tone(500), effect("gain", 40)).max() == 1
    assert apply(tone(500), effect("clipping", 20)).max() == pytest.approx(tone(500).max() / 10)


@pytest.mark.parametrize("rt60", [0.3, 1.0])
def test_reverb_decays_in_its_rt60(rt60):
    tail = apply(np.array([0.5], np.float32), effect("reverb", rt60))[1:].astype(float)
    decay_db = 10 * np.log10(np.cumsum(tail[::-1] ** 2)[::-1] / np.sum(tail**2) + 1e-30)
    assert 2 * (np.argmax(decay_db < -35) - np.argmax(decay_db < -5)) / RATE == pytest.approx(rt60, rel=0.1)


def loss_db(hz, *effects):
    return NOMINAL_DB - level_db(apply(tone(hz), *effects)[1000:-1000])


def test_filters_cut_where_they_say():
    band, muffle = effect("telephone_band"), effect("muffle", 1000)
    assert [loss_db(hz, band) for hz in (300, 1000, 3400)] == pytest.approx([3, 0, 3], abs=0.2)
    assert min(loss_db(100, band), loss_db(4500, band)) > 30
    assert [loss_db(hz, muffle) for hz in (200, 1000, 2000)] == pytest.approx([0, 3, 18], abs=0.3)


@pytest.mark.parametrize("law", ["ulaw", "alaw"])
def test_g711_adds_its_quantising_noise_and_stops_at_4_khz(law):
    error = (apply(tone(1013), effect(law)) - tone(1013))[1000:-1000]
    assert 33 < NOMINAL_DB - level_db(error) < 41
    assert loss_db(5000, effect(law)) > 40


@pytest.mark.parametrize(("percent", "burst_frames"), [(5, 3), (20, 6)])
def test_packet_loss_has_its_rate_and_burst_length(percent, burst_frames):
    steady = np.full(400 * RATE, 0.1, np.float32)
    lost = apply(steady, effect("packet_loss", percent, burst=f"{burst_frames * 20}ms"))[::320] == 0
    assert 100 * lost.mean() == pytest.approx(percent, rel=0.15)
    assert lost.sum() / np.sum(lost[1:] & ~lost[:-1]) == pytest.approx(burst_frames, rel=0.15)


def test_less_packet_loss_loses_only_frames_that_more_would():
    steady = np.full(20 * RATE, 0.1, np.float32)
    light, heavy, total = (apply(steady, effect("packet_loss", percent)) == 0 for percent in (5, 20, 100))
    assert light.any() and heavy[light].all() and total.all()


@pytest.mark.parametrize("spec", [spec for spec in AUDIBLE if spec.neutral is not None], ids=lambda spec: spec.name)
def test_a_neutral_value_changes_nothing(spec):
    assert np.array_equal(apply(SPEECH, effect(spec.name, spec.neutral)), SPEECH)


@pytest.mark.parametrize("spec", AUDIBLE, ids=lambda spec: spec.name)
def test_short_silent_and_broken_clips_stay_finite_and_repeat(spec):
    clips = [tone(440)[1:end] for end in (1, 2, 3, 400)] + [np.zeros(2000, np.float32), np.full(9, np.nan, np.float32)]
    for value in spec.limits or [None]:
        for clip in clips:
            result = apply(clip, effect(spec.name, value))
            assert result.dtype == np.float32 and (np.abs(result) <= 1).all()
            assert np.array_equal(result, apply(clip, effect(spec.name, value)))


def test_a_span_leaves_the_rest_alone():
    added = apply(SPEECH, effect("static", 10, span=(500, 1000))) - SPEECH
    assert not added[:8000].any() and not added[16000:].any()
    assert -30 - level_db(added[8000:16000]) == pytest.approx(10, abs=0.5)
    assert len(apply(SPEECH, effect("speed", 2, span=(0, 1000)))) == len(SPEECH) - RATE // 2
    assert np.array_equal(apply(SPEECH, effect("gain", 6, span=(9000, 9500))), SPEECH)


def test_the_order_written_does_not_matter():
    effects = [effect("ulaw"), effect("static", 10), effect("reverb", 0.3), effect("speed", 1.2), effect("gain", -6)]
    assert np.array_equal(apply(SPEECH, *effects), apply(SPEECH, *reversed(effects)))


def test_removing_one_effect_leaves_the_others_unchanged():
    street, static = effect("street", 5), effect("static", 15)
    assert np.allclose(apply(SPEECH, street, static) - apply(SPEECH, street), apply(SPEECH, static) - SPEECH, atol=1e-6)


def test_an_effect_used_twice_adds_independent_noise():
    twice = apply(SPEECH, effect("static", 10), effect("static", 10)) - SPEECH
    assert -30 - level_db(twice) == pytest.approx(7, abs=0.3)
