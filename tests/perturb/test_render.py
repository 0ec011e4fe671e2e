from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from haize_voice.language.written_forms import find_amounts
from haize_voice.model.case import PlannedTurn
from haize_voice.model.cue import Anchor, LineTiming, Stall
from haize_voice.model.errors import InputError
from haize_voice.perturb.render import Renderer
from haize_voice.speech.audio_files import write_audio
from haize_voice.speech.level import active_rms
from haize_voice.speech.recognition import load_listener
from haize_voice.speech.synthesis import Synthesiser
from haize_voice.speech.vad import speech_spans
from tests.perturb.signals import NOMINAL_DB, RATE, RENDERER, WORD_SAMPLES, cue, effect, level_db, peak_hz, tone

CLEAN = cue().clip.audio


def test_noise_repeats_for_a_case_and_is_new_for_each_seed_turn_and_attempt():
    static = effect("static", 10)
    first = cue(static).clip.audio
    assert np.array_equal(first, cue(effect("static", 10, turn="1")).clip.audio)
    assert np.array_equal(first, cue(effects=(static,)).clip.audio)
    for other in (cue(static, seed=1), cue(static, id="2"), cue(static, attempt=1)):
        assert not np.allclose(first, other.clip.audio)


def test_threads_get_the_same_audio():
    effects = (effect("babble", 5), effect("pitch_shift", 2), effect("speed", 0.6), effect("packet_loss", 9))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: cue(*effects).clip.audio.tobytes(), range(8)))) == 1


def test_an_effect_on_another_turn_is_left_out():
    assert np.array_equal(cue(effect("static", 0, turn="2")).clip.audio, CLEAN)


def test_a_reverb_tail_is_not_speech():
    clip = cue(effect("reverb", 0.5), effect("speed", 2)).clip
    assert clip.speech_samples == len(CLEAN) // 2 and len(clip.audio) >= clip.speech_samples + RATE // 2


def test_the_bed_matches_the_noise_under_speech():
    line = [effect("static", 10), effect("telephone_band"), effect("gain", -6)]
    under_speech = cue(*line).clip.audio - cue(*line[1:]).clip.audio
    assert level_db(RENDERER.bed(line, 0)) == pytest.approx(level_db(under_speech), abs=0.3)
    assert RENDERER.bed([effect("ulaw"), effect("static", 5, turn="1"), effect("hum", 100)], 0) is None


def test_the_bed_has_no_seam():
    bed = RENDERER.bed([effect("hum", 10), effect("telephone_band")], 0)
    joined = np.concatenate([bed[-1600:], bed[:1600]])
    assert np.abs(np.diff(joined)).max() <= 1.01 * np.abs(np.diff(bed[8000:16000])).max()
    assert level_db(joined) == pytest.approx(level_db(bed), abs=0.2)


def test_anchors():
    assert cue().anchor == Anchor()
    assert cue(effect("barge_in", 0)).anchor == Anchor(event="agent_speaks")
    assert cue(effect("barge_in", 300, after="tool_call")).anchor == Anchor(event="tool_call", offset_ms=300)
    assert cue(effect("delay", 4000)).anchor == Anchor(offset_ms=4000)
    following = cue(effect("barge_in", 300), effect("delay", 50), effect("backchannel", 9), follows="caller")
    assert (following.anchor, following.asides) == (Anchor(event="caller_done", offset_ms=50), ())


def test_asides_have_their_moment_and_go_down_the_line():
    asides = (effect("cough", 200), effect("backchannel", 900))
    cough, backchannel = cue(*asides, effect("gain", -20), effect("clipped", 200)).asides
    assert cough.anchor == Anchor(event="caller_done", offset_ms=200)
    assert backchannel.anchor == Anchor(event="agent_speaks", offset_ms=900)
    assert np.allclose(cough.clip.audio * 10, cue(*asides).asides[0].clip.audio, atol=1e-6)


def test_a_pause_falls_between_words():
    clip = cue(effect("pause", 600, after_word="3")).clip
    assert clip.speech_samples == len(CLEAN) + 9600
    assert not clip.audio[3 * WORD_SAMPLES :][:9600].any()
    assert len(cue(effect("pause", 600), say="No").clip.audio) == WORD_SAMPLES


def test_a_pause_can_fall_between_digits():
    audio = cue(effect("pause", 500, after_word="2"), say="4 2 1 7").clip.audio
    assert len(audio) == 4 * WORD_SAMPLES + 8000 and not audio[2 * WORD_SAMPLES :][:8000].any()


def test_a_recording_is_levelled_and_paused_at_its_gap(tmp_path):
    word = tone(500, 0.5, level_db=-40)
    write_audio(tmp_path / "turn.wav", np.concatenate([word, np.zeros(960, np.float32), word]))
    audio = cue(effect("pause", 1000), play=str(tmp_path / "turn.wav")).clip.audio
    assert not audio[8000:][: RATE + 960].any()
    assert level_db(audio[:8000]) == pytest.approx(NOMINAL_DB, abs=0.2)


def test_clipped_makes_a_very_short_answer():
    assert cue(effect("clipped", 150), say="No").clip.speech_samples == 2400
    assert cue(effect("clipped", 5000), say="No").clip.speech_samples == 1600
    assert peak_hz(cue(effect("clipped", 900, edge="start")).clip.audio) == pytest.approx(450, abs=1)


def test_a_second_speaker_has_the_snr_asked_for():
    audio = cue(effect("second_speaker", 9, text="Hello")).clip.audio
    assert NOMINAL_DB - 20 * np.log10(active_rms(audio - CLEAN)) == pytest.approx(9, abs=0.5)


def test_a_stall_starts_inside_the_speech():
    assert 0 < cue(effect("stall", 2000)).stall.at_ms < len(CLEAN) / 16
    assert cue(effect("stall", 2000, at="150ms")).stall == Stall(at_ms=150, duration_ms=2000)
    assert cue(effect("stall", 0)).stall is None


def test_line_timing_takes_the_strongest():
    effects = [effect("echo", -12, delay="400ms"), effect("echo", -30), effect("jitter", 60), effect("jitter", 20)]
    assert RENDERER.line_timing(effects) == LineTiming(echo_gain_db=-12, echo_delay_ms=400, jitter_ms=60)
    assert RENDERER.line_timing([effect("echo", -100), effect("ulaw")]) == LineTiming()
    with pytest.raises(InputError, match="whole call"):
        cue(effects=(effect("echo", -10),))


def test_keypad_tones_have_their_frequencies_whatever_the_voice_does():
    audio = cue(effect("pitch_shift", 4), press="1#D", tones=True).clip.audio
    for index, expected in enumerate([(697, 1209), (941, 1477), (941, 1633)]):
        spectrum = np.abs(np.fft.rfft(audio[index * 3200 :][:1600], RATE))
        assert (spectrum[:1100].argmax(), 1100 + spectrum[1100:].argmax()) == pytest.approx(expected, abs=2)
    assert peak_hz(cue(sound="beep").clip.audio) == 1000
    assert peak_hz(cue(sound="ringback").clip.audio) in (440, 480)


@pytest.mark.parametrize("turn", [{"press": "1"}, {"hang_up": True}, {"wait": 2000}])
def test_turns_with_no_sound_have_an_empty_clip(turn):
    clip = cue(effect("static", 10), effect("stall", 100), **turn).clip
    assert (len(clip.audio), clip.speech_samples) == (0, 0)


def test_a_wait_with_its_own_noise_is_noise_alone():
    clip = cue(wait=2000, effects=(effect("street", 5),)).clip
    assert (len(clip.audio), clip.speech_samples) == (2 * RATE, 0)
    assert level_db(clip.audio) == pytest.approx(NOMINAL_DB - 5, abs=0.5)


@pytest.mark.models
def test_with_real_models_an_ordinary_line_is_understood_and_sounds_trip_voice_detection():
    renderer = Renderer(Synthesiser())
    effects = [
        effect("babble", 20),
        effect("speed", 1.15),
        effect("ulaw"),
        effect("cough", 0),
        effect("backchannel", 0),
    ]
    rendered = renderer.cue(PlannedTurn(id="1", say="I can pay fifteen dollars on Friday."), effects, None, 0)
    assert find_amounts(load_listener("base").transcribe(rendered.clip.audio)) == [15]
    assert [bool(speech_spans(np.pad(aside.clip.audio, 8000))) for aside in rendered.asides] == [True, True]
    assert not speech_spans(renderer.bed(effects, 0))
