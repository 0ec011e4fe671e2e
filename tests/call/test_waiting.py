"""The caller waits for a reply that has stalled, or that its own aside has stopped."""

from dataclasses import replace

import numpy as np

from haize_voice.call.silences import hold_audio_after_ms, pauses_in
from haize_voice.model.audio import FRAME_SAMPLES, Clip, silence, to_samples
from haize_voice.model.cue import Anchor, Aside, LineTiming
from haize_voice.model.frame import Clear
from haize_voice.model.transcript import Utterance
from tests.call.rig import Rig, cue, pause, speech, tone

WAITS = LineTiming(long_wait_ms=25_000)
STATEMENT = ("I have found your order in our system.",)


def after_first_turn(reply, heard, **options):
    rig = Rig([cue("1"), cue("2")], [[speech(600)], reply], [("Yes?",), *heard], **options).run()
    return rig, rig.caller[1].start_ms - rig.agent[len(heard)].end_ms


def test_a_long_wait_outlasts_a_stall_and_ends_at_its_question():
    stalled = [speech(1000), pause(18_000), speech(1000)]
    rig = Rig([cue("1"), cue("2")], [[speech(600)], stalled[:1]], [("Yes?",), STATEMENT, ("Is that all?",)], line=WAITS)
    rig.at[22_000] = stalled[2:]
    assert 24_000 <= rig.run().caller[1].start_ms < 24_500


def test_a_long_wait_is_only_for_a_statement_that_does_not_end_the_call():
    assert after_first_turn([speech(1000)], [STATEMENT], line=WAITS)[1] == 25_000
    assert after_first_turn([speech(1000)], [STATEMENT])[1] < 2000
    for text in ("Please tell me your order number.", "Thank you for calling us today, goodbye."):
        assert after_first_turn([speech(1000)], [(text,)], line=WAITS)[1] < 2000


def test_a_long_wait_never_uses_up_the_call():
    rig, _ = after_first_turn([speech(1000)], [STATEMENT], line=WAITS, limits={"call_length": 30_000})
    assert rig.caller[1].start_ms == 21_000


def test_the_prompt_that_a_long_wait_draws_is_not_answered():
    prompt = "Sorry, I did not hear you. Could you repeat that?", "asks_to_repeat"
    rig = Rig([cue("1"), cue("2")], [[speech(600)], [speech(1000)]], [("Yes?",), STATEMENT, prompt], line=WAITS)
    rig.at[10_000] = [speech(1000)]
    assert [turn.turn for turn in rig.run().caller[:2]] == ["1", "2"]


def test_an_interjection_reaches_the_last_reply_and_waits_for_the_rest_of_it():
    aside = Aside("cough", Anchor(event="agent_speaks", offset_ms=120), Clip(tone(400), to_samples(400)))
    rig = Rig([replace(cue("1"), interjections=(aside,))], [[speech(600)], [speech(4000)]], [("Yes?",), ("I have",)])
    rig.at |= {3200: [Clear()], 10_000: [speech(1000)]}
    rig.run()
    assert rig.caller[1].start_ms - rig.agent[1].start_ms == 120
    assert rig.agent[1].cut_short and rig.agent[2].start_ms == 10_000


def test_pauses_are_measured_unless_noise_hides_them():
    clip = np.concatenate([tone(400), silence(to_samples(700)), tone(400), silence(to_samples(100)), tone(200)])
    assert pauses_in(clip, 1000) == ((1400, 2100),)
    assert pauses_in(clip + tone(1800, 0.1), 1000) == ()


def test_hold_music_is_told_from_office_noise():
    turns = [
        Utterance(speaker="caller", text="Hello.", start_ms=0, end_ms=2000),
        Utterance(speaker="agent", text="One moment.", start_ms=2000, end_ms=3000),
    ]
    office = tone(9000, 0.01)
    music = np.concatenate([office[: to_samples(3000)], tone(6000, 0.05)])
    assert hold_audio_after_ms(list(music.reshape(-1, FRAME_SAMPLES)), turns) == (3000,)
    assert hold_audio_after_ms(list(office.reshape(-1, FRAME_SAMPLES)), turns) == ()
