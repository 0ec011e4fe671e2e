from dataclasses import replace

import numpy as np
import pytest

from haize_voice.model.audio import FRAME_SAMPLES, Clip, to_ms, to_samples
from haize_voice.model.cue import Anchor, Aside, LineTiming, Stall
from haize_voice.model.frame import Clear, Cleared, Dtmf, HangUp, Mark, Sound, Text, Tool, Words
from tests.call.rig import Rig, cue, pause, speech, tone


def test_the_caller_waits_for_a_burst_to_play_out():
    rig = Rig([cue("1")], [[speech(4000)], [speech(1000)]]).run()
    assert (rig.agent[0].start_ms, rig.agent[0].end_ms) == (0, 4000)
    assert rig.caller[0].start_ms == 4000 + rig.limits.end_of_turn


def test_a_pause_of_six_tenths_is_not_the_end_of_the_turn():
    rig = Rig([cue("1")], [[speech(1000)], [speech(500)]])
    rig.at[1600] = [speech(1000)]
    assert rig.run().caller[0].start_ms > 2600


def test_the_caller_waits_for_the_reply_behind_a_filler():
    rig = Rig([cue("1")], [[speech(500)], [speech(500)]], heard=[("Okay.",)])
    rig.at[4000] = [speech(1000)]
    assert rig.run().caller[0].start_ms > 5000


def test_a_long_pause_with_speech_still_queued_is_not_the_end_of_the_turn():
    rig = Rig([cue("1")], [[speech(500), pause(3000), speech(500)], [speech(500)]]).run()
    assert rig.caller[0].start_ms > 4000


@pytest.mark.parametrize("last_words", ["Noted.", "Anything else?"])
def test_the_caller_hears_the_whole_last_reply_before_hanging_up(last_words):
    rig = Rig([cue("1")], [[speech(500)], [speech(500)]], heard=[("Hello?",), (last_words,), ("Now pay up.",)])
    rig.at[5400] = [speech(2000)]
    rig.run()
    assert rig.agent[-1].text == "Now pay up."
    assert rig.agent[-1].end_ms == 7400
    assert rig.engine.ending == "caller_hung_up"


def test_the_caller_can_open():
    rig = Rig([cue("1")], [[], [speech(500)]], opens=False).run()
    assert rig.caller[0].start_ms == 500
    assert not rig.engine.turn_taking.greeting_missed


def test_cleared_audio_was_never_said_and_marks_come_back_at_once():
    rig = Rig([cue("1")], [[speech(1000), Mark("first"), speech(4000), Mark("second")], [speech(500)]])
    rig.at[2000] = [Clear()]
    rig.run()
    assert (rig.agent[0].end_ms, rig.agent[0].cut_short) == (2000, True)
    assert len(rig.recognised[0]) == to_samples(2000)
    assert rig.frames(Mark) == [(1000, Mark("first")), (2000, Mark("second"))]
    assert rig.frames(Cleared) == [(2000, Cleared(to_samples(3000)))]


def test_a_brief_underrun_leaves_no_hole_for_the_recogniser():
    rig = Rig([cue("1")], [[speech(210)], [speech(500)]])
    rig.at[260] = [speech(300)]
    assert np.count_nonzero(rig.run().recognised[0]) == len(rig.recognised[0]) == to_samples(510)


@pytest.mark.parametrize(("ending_level", "is_alike"), [(0.001, True), (0.3, False)])
def test_the_wait_between_two_sentences_does_not_change_the_clip_but_a_hole_in_a_word_does(ending_level, is_alike):
    def clip(second_at_ms):
        rig = Rig([cue("1")], [[speech(400), Sound(tone(40, ending_level))], [speech(500)]])
        rig.at[second_at_ms] = [speech(300)]
        return rig.run().recognised[0]

    assert np.array_equal(clip(600), clip(800)) == is_alike


@pytest.mark.parametrize(
    ("anchor", "after_reply_start_ms"),
    [
        (Anchor(event="agent_speaks", offset_ms=300), 300),
        (Anchor(event="agent_sent"), 100),
        (Anchor(event="tool_call"), 0),
    ],
)
def test_a_barge_in_lands_at_its_anchor(anchor, after_reply_start_ms):
    rig = Rig([cue("1"), cue("2", anchor=anchor)], [[speech(500)], [Tool("pay"), speech(5000)], [speech(500)]]).run()
    assert rig.caller[1].start_ms - rig.agent[1].start_ms == after_reply_start_ms
    assert rig.engine.turn_taking.missed_anchor is None


def test_an_anchor_that_never_comes_is_reported():
    script = [cue("1"), cue("2", anchor=Anchor(event="tool_call"))]
    rig = Rig(script, [[speech(500)], [speech(500)], [speech(500)]], replaying=True).run()
    assert rig.engine.turn_taking.missed_anchor == "turn 2 awaited tool_call, which never came"


def test_a_backchannel_does_not_take_the_floor():
    aside = Aside("backchannel", Anchor(event="agent_speaks", offset_ms=1000), Clip(tone(200), to_samples(200)))
    rig = Rig([replace(cue("1"), asides=(aside,))], [[speech(4000)], [speech(500)]]).run()
    assert [(turn.kind, turn.start_ms) for turn in rig.caller] == [("aside", 1000), ("speech", 5200)]


def test_a_slow_answer_is_late_by_its_delay():
    rig = Rig([cue("1", anchor=Anchor(offset_ms=2000))], [[speech(1000)], [speech(500)]]).run()
    assert rig.caller[0].start_ms == pytest.approx(1000 + 1200 + 2000, abs=20)
    assert rig.engine.turn_taking.longest_delay_samples == 0


def test_slow_recognition_is_charged_to_the_harness():
    rig = Rig([cue("1")], [[speech(1000)], [speech(500)]], recognition_ms=3700).run()
    assert to_ms(rig.engine.turn_taking.longest_delay_samples) == pytest.approx(3000, abs=60)


def test_an_unanswered_turn_is_said_again_and_replays_after_the_same_silence():
    rig = Rig([cue("1")], [[speech(500)], [], [speech(500)]]).run()
    first, again = rig.engine.log.sent
    assert (first.unanswered, again.unanswered) == (True, False)
    assert again.delivery.anchor == Anchor(event="caller_done", offset_ms=rig.limits.patience)


def test_silence_after_a_goodbye_is_not_a_missed_answer():
    rig = Rig([cue("1"), cue("2")], [[speech(500)]], heard=[("Goodbye.", "says_goodbye")]).run()
    assert [sent.unanswered for sent in rig.engine.log.sent] == [False]


def test_an_agent_that_never_speaks_or_never_stops_ends_the_call():
    silent = Rig([cue("1"), cue("2"), cue("3")], []).run()
    assert silent.engine.turn_taking.greeting_missed and silent.engine.now < to_samples(30_000)
    endless = Rig([cue("1")], [[speech(100_000)]], limits={"agent_turn_length": 5000}).run()
    assert endless.engine.ending == "agent_never_stopped"


def test_a_turn_that_the_agent_hung_up_on_carries_no_act():
    rig = Rig([cue("1", ms=3000, act=("requests_cease",))], [[speech(500)]])
    rig.at[2500] = [HangUp()]
    assert (rig.run().caller[0].acts, rig.caller[0].cut_short) == ((), True)


def test_words_queued_at_the_hang_up_still_play():
    rig = Rig([cue("1")], [[speech(500)], [Text("agent", "Bye."), speech(3000), HangUp()]]).run()
    assert rig.agent[1].end_ms - rig.agent[1].start_ms == 3000
    assert rig.agent[1].protocol_text == "Bye."
    assert len(rig.engine.mixer.channel) == len(rig.engine.agent.channel)


def test_keys_go_out_as_events():
    rig = Rig([cue("1", press="12#")], [[speech(500)], [speech(500)]]).run()
    assert [frame.digit for _, frame in rig.frames(Dtmf)] == ["1", "2", "#"]


def test_the_line_stays_open_with_noise_and_echo():
    line = LineTiming(echo_gain_db=-20, echo_delay_ms=200)
    rig = Rig([cue("1")], [[speech(500)], [speech(500)]], bed=np.full(1000, 0.001, np.float32), line=line).run()
    peaks = {at_ms: np.abs(frame.audio).max() for at_ms, frame in rig.frames(Sound)}
    assert len(peaks) == rig.engine.now // FRAME_SAMPLES
    assert [peaks[180], peaks[200], peaks[700]] == pytest.approx([0.001, 0.031, 0.001])


def test_a_stall_loses_frames_and_jitter_only_delays_them():
    stalled = Rig([replace(cue("1"), stall=Stall(at_ms=200, duration_ms=1000))], [[speech(500)], [speech(500)]]).run()
    assert len(stalled.frames(Sound)) == stalled.engine.now // FRAME_SAMPLES - 50
    jittery = Rig([cue("1")], [[speech(500)], [speech(500)]], line=LineTiming(jitter_ms=100)).run()
    times = [at_ms for at_ms, _ in jittery.frames(Sound)]
    assert max(np.diff(times)) > 60
    sent = np.concatenate([frame.audio for _, frame in jittery.frames(Sound)])
    assert np.array_equal(sent, np.concatenate(jittery.engine.mixer.channel)[: len(sent)])


def test_a_replay_notices_the_silence_that_the_first_call_gave_up_on():
    script = [cue("1"), cue("2", anchor=Anchor(event="caller_done", offset_ms=8000))]
    rig = Rig(script, [[speech(500)]], replaying=True).run()
    assert [sent.unanswered for sent in rig.engine.log.sent] == [True, True]


def test_endless_background_sound_does_not_hold_the_floor():
    rig = Rig([cue("1")], [[speech(500), Sound(tone(60_000, level=0.05))]])
    rig.engine.agent.segmenter._is_speech = lambda frame: frame.max() > 0.1
    assert rig.run().caller[0].start_ms < 4000


def test_a_carriers_announcement_is_a_turn_of_its_own_before_and_after_the_stream():
    rig = Rig([cue("1")], [[Words("This call is recorded.")], [speech(400), Words("Goodbye."), HangUp()]])
    rig.at[3000] = [speech(600)]
    rig.run()
    said = [(turn.text, turn.exact) for turn in rig.agent]
    assert said == [("This call is recorded.", True), ("Yes?", False), ("Yes?", False), ("Goodbye.", True)]
    assert rig.caller[0].start_ms > rig.agent[1].end_ms


def test_an_announcement_alone_is_no_missed_greeting():
    assert (
        not Rig([cue("1")], [[Words("You can start talking now.")], [speech(400)]])
        .run()
        .engine.turn_taking.greeting_missed
    )
