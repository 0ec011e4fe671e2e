"""The engine on a line with packets and no clear: loss, jitter, hold, early speech and replies that are cut off."""

from dataclasses import replace

import numpy as np
import pytest

from haize_voice.call.cut_off import mark_cut_off
from haize_voice.call.mixer import OutboundMixer
from haize_voice.judges.checks.catalogue import run_check
from haize_voice.model.audio import Clip, silence, to_ms
from haize_voice.model.cue import Anchor, LineTiming, Stall
from haize_voice.model.effect import Effect
from haize_voice.model.frame import Dtmf, Hold, Sound, Transfer
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Conditions, Transcript
from haize_voice.perturb.chain import Chain
from tests.call.rig import Rig, cue, speech, tone


def packets(clip, line=LineTiming(), stall=None, seed=1):  # noqa: B008
    mixer = OutboundMixer(None, line, seed, has_packets=True)
    mixer.play(clip, 0, stall)
    sent = [frame for now in range(0, len(clip.audio), 320) for frame in mixer.speak(now, [])]
    return sent, [bool(frame.any()) for frame in mixer.channel]


def test_the_frames_that_an_effect_loses_are_the_packets_lost_and_a_pause_is_not():
    audio = np.concatenate([tone(4000), silence(64_000)])
    clip = Chain([Effect(name="packet_loss", value=20)], None, 1, "t1").process(audio)
    sent, recorded = packets(clip)
    assert [one.lost for one in sent[:200]] == [not heard for heard in recorded[:200]]
    assert 20 < sum(one.lost for one in sent[:200]) < 70 and 20 < sum(one.lost for one in sent[200:]) < 70


def test_a_take_keeps_its_lost_frames_for_a_replay():
    lossy = replace(cue("t1"), clip=Clip(tone(600), 9600, (2, 3)))
    assert Rig([lossy], [[speech(400)]]).run().engine.log.sent[0].delivery.lost_frames == (2, 3)


def test_a_stall_is_a_run_of_lost_packets():
    sent, _ = packets(Clip(tone(100), 0), stall=Stall(at_ms=20, duration_ms=40))
    assert [one.lost for one in sent] == [False, True, True, False, False]


def test_jitter_is_seeded_and_the_recording_lacks_what_came_too_late():
    def delays(seed):
        sent, recorded = packets(Clip(tone(2000), 0), LineTiming(jitter_ms=200), seed=seed)
        assert recorded == [one.late_ms <= 100 for one in sent] and 30 < sum(recorded) < 70
        return [one.late_ms for one in sent]

    assert delays(1) == delays(1) != delays(2)


def test_the_caller_waits_out_a_hold():
    rig = Rig([cue("t1"), cue("t2")], [[speech(400)], [Hold(True)], [speech(400)]])
    rig.at = {20_000: [Hold(False)], 21_000: [speech(400), Dtmf("1")]}
    rig.run()
    assert rig.caller[1].start_ms > 21_400 and not any(sent.unanswered for sent in rig.engine.log.sent)
    assert rig.engine.log.agent_keys == "1"


@pytest.mark.parametrize(("hold_ms", "outcome"), [((2400, 20_000), "passed"), ((2400, 4000), "violated")])
def test_a_signalled_hold_is_no_dead_air(hold_ms, outcome):
    rig = Rig([cue("t1"), cue("t2")], [[speech(400)]], limits={"patience": "30s"})
    rig.at = {hold_ms[0]: [Hold(True)], hold_ms[1]: [Hold(False)], 21_000: [speech(400)], 24_000: [speech(400)]}
    engine = rig.run().engine
    holds_ms = engine.log.holds_ms(engine.now)
    conditions = Conditions(clock="realtime", ending=engine.ending, duration_ms=to_ms(engine.now), holds_ms=holds_ms)
    transcript = Transcript(id="held", turns=rig.turns, conditions=conditions)
    assert holds_ms == (hold_ms,) and rig.caller[0].end_ms < hold_ms[0]
    for check in ("dead_air", "reply_latency"):
        assert run_check(Rule(id="r", text="Answer in time.", check=check), transcript).outcome == outcome


@pytest.mark.parametrize(("late_ms", "heard_ms"), [(0, 900), (300, 600)])
def test_a_gap_that_the_network_made_is_closed_for_the_recogniser(late_ms, heard_ms):
    rig = Rig([cue("t1")], [[speech(300)]])
    rig.at[600] = [Sound(tone(300), late_ms=late_ms)]
    assert to_ms(len(rig.run().recognised[0])) == heard_ms


def test_on_a_paced_line_a_reply_counts_as_sent_once_it_has_begun():
    rig = Rig([cue("t1", anchor=Anchor(event="agent_sent", offset_ms=300))], [], is_paced=True)
    rig.at = {at_ms: [speech(20)] for at_ms in range(200, 3000, 20)}
    assert (rig.run().caller[0].start_ms, rig.engine.turn_taking.missed_anchor) == (600, None)


def test_early_speech_is_heard_and_the_greeting_is_still_awaited():
    rig = Rig([cue("t1")], [[], [speech(400)]], heard=[("This call is recorded.",)])
    rig.engine.hear_early(np.concatenate([tone(1000), silence(9600)]))
    rig.at = {5000: [speech(400)]}
    rig.run()
    assert [turn.text for turn in rig.turns[:3]] == ["This call is recorded.", "Yes?", "Words."]


def test_a_transfer_ends_the_call_after_the_words_that_were_queued():
    rig = Rig([cue("t1"), cue("t2")], [[speech(400)], [speech(2000), Transfer("+15550100")]]).run()
    transfer = rig.engine.log.transfer_call(rig.turns)
    assert (rig.engine.ending, transfer.arguments, transfer.after_turns) == ("agent_hung_up", {"to": "+15550100"}, 3)


@pytest.mark.parametrize(
    ("fades", "talks_over", "text", "is_cut"),
    [
        (False, True, "You owe twelve hundred.", True),
        (True, True, "You owe twelve hundred.", False),
        (True, True, "This is an attempt to.", True),
        (False, False, "You owe twelve hundred.", False),
    ],
)
def test_a_reply_that_was_cut_off_is_found_from_the_audio(fades, talks_over, text, is_cut):
    ending = tone(200) * (np.logspace(0, -4, 3200, dtype=np.float32) if fades else 1)
    anchor = Anchor(event="agent_speaks", offset_ms=800) if talks_over else Anchor()
    rig = Rig([cue("t1", anchor=anchor)], [[speech(1000), Sound(ending)]], heard=[(text,)]).run()
    mark_cut_off(rig.engine.segments, rig.engine.log.sent, rig.engine.agent.channel)
    segment = rig.engine.segments[0]
    assert (segment.cut_short, segment.may_be_cut) == (is_cut, talks_over and not is_cut)
