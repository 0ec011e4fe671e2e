"""From the engine's playout to the health checks of sound, with real speech and no sockets."""

import numpy as np
import pytest

from haize_voice.judges.exchanges import unreadable_turns
from haize_voice.judges.health.catalogue import with_health
from haize_voice.judges.health.spec import HealthCall
from haize_voice.model.audio import to_ms, to_samples
from haize_voice.model.cue import Anchor
from haize_voice.model.frame import HangUp, Sound
from haize_voice.model.health import HEALTH_RULES, NO_HEALTH
from haize_voice.model.policy import Policy
from haize_voice.model.sound import CallSound, FaintSpeech, LineClose, SpeechSound
from haize_voice.model.take import Recording
from haize_voice.model.transcript import Conditions, Transcript, Utterance
from haize_voice.model.verdict import Verdict
from haize_voice.session.call_sound import OwnDelays, PlacedCallSound
from haize_voice.speech.recognition import load_listener
from haize_voice.speech.synthesis import Synthesiser
from tests.call.rig import Rig, cue
from tests.speech.sounds import chopped, tone

GREETING, GOODBYE = "Good morning, how can I help you?", "We will mail a new one to you by noon on Monday. Goodbye."
OTHER_CHECKS = {
    name: NO_HEALTH[name] for name in HEALTH_RULES if not name.startswith(("agent-audio", "agent-hangs-up"))
}


def results(turns, sound, ending="agent_hung_up", duration_ms=2000):
    conditions = Conditions(clock="realtime", ending=ending, duration_ms=duration_ms, sound=sound)
    transcript = Transcript(id="call", turns=tuple(turns), conditions=conditions)
    call = HealthCall(transcript, None, Policy(rules=()), Verdict(judge="none", results=()), None)
    return {result.rule: result.outcome for result in with_health(call, OTHER_CHECKS, ()).health}


def said(text="Your order is on its way.", start_ms=0, level_db=-23):
    sound = SpeechSound(level_db=level_db)
    return Utterance(speaker="agent", text=text, start_ms=start_ms, end_ms=start_ms + 2000, sound=sound)


@pytest.fixture(scope="module")
def speech():
    return {text: Synthesiser().speak(text, "john") for text in (GREETING, GOODBYE)}


def played(speech, reply, heard=GOODBYE, closes_after_ms=None, on_a_carrier=True, late_ms=0, script=None):
    rig = Rig(script or [cue("1")], [[Sound(speech[GREETING])], reply], heard=[(GREETING,), (heard,)], delay_ms=1000)
    rig.drops_queue, rig.closes_after_ms = on_a_carrier, closes_after_ms
    engine = rig.run().engine
    recording = Recording(np.concatenate(engine.mixer.channel), np.concatenate(engine.agent.channel))
    listener = load_listener("base") if len(engine.agent.unplayed) else None
    sound = PlacedCallSound(recording, OwnDelays([late_ms] * 2000, 0, []), listener)
    turns = sound.of_turns(rig.turns, checks_speed=False)
    of_call = sound.of_call(turns, engine.ending == "agent_hung_up", engine.agent.unplayed)
    return results(turns, of_call, engine.ending, to_ms(engine.now)), of_call


@pytest.mark.models
@pytest.mark.parametrize(("late_ms", "outcome"), [(2, "violated"), (130, "unjudged")])
def test_gaps_are_the_agents_unless_we_lagged_as_much(speech, late_ms, outcome):
    found, _ = played(speech, [Sound(chopped(speech[GOODBYE]))], late_ms=late_ms)
    assert found == {"agent-audio-has-gaps": outcome}


@pytest.mark.models
def test_a_carrier_drops_the_goodbye_and_a_client_plays_it(speech):
    found, sound = played(speech, [Sound(speech[GOODBYE]), HangUp()])
    assert found == {"agent-hangs-up-early": "violated"} and "Monday" in sound.close.unplayed_text
    assert played(speech, [Sound(speech[GOODBYE]), HangUp()], on_a_carrier=False)[0] == {}


@pytest.mark.models
@pytest.mark.parametrize("early_ms", [0, 200])
def test_a_close_right_at_the_end_of_the_goodbye_is_fine(speech, early_ms):
    closes_after_ms = to_ms(len(speech[GOODBYE])) - early_ms
    assert played(speech, [Sound(speech[GOODBYE])], closes_after_ms=closes_after_ms)[0] == {}


@pytest.mark.models
def test_dropped_hold_music_is_no_fault(speech):
    reply = [Sound(speech[GOODBYE]), Sound(tone(440, 550, seconds=5))]
    assert played(speech, reply, closes_after_ms=to_ms(len(speech[GOODBYE])) + 1000)[0] == {}


@pytest.mark.models
def test_a_cut_sentence_is_the_agents_fault_unless_it_gave_way(speech):
    cut = [Sound(speech[GOODBYE][: to_samples(900)])]
    assert played(speech, cut, "We will mail a new.", 900)[0] == {"agent-hangs-up-mid-sentence": "violated"}
    barges_in = [cue("1"), cue("2", anchor=Anchor(event="agent_speaks", offset_ms=400))]
    found, _ = played(speech, cut, "We will mail a new.", 1200, script=barges_in)
    assert found == {"agent-hangs-up-mid-sentence": "unjudged"}


@pytest.mark.parametrize(
    ("text", "last_level_db", "ends_abruptly", "is_cut"),
    [
        ("Your receipt will come.", -3, False, True),
        ("Your receipt is in the", -35, False, True),
        ("Your receipt will come", -18, False, True),
        ("Thank you for calling", -2, False, True),
        ("Your receipt is in the...", 0, True, True),
        ("Your receipt will come by email.", -30, False, False),
        ("Your receipt will come by email", 0, True, False),
        ("Call us back if you want to.", -30, False, False),
        ("Thank you for calling, goodbye", -2, False, False),
        ("Have a lovely day!", -2, False, False),
    ],
)
def test_sound_and_words_together_show_a_cut(text, last_level_db, ends_abruptly, is_cut):
    close = LineClose(last_level_db=last_level_db, ends_abruptly=ends_abruptly)
    assert bool(results([said(text)], CallSound(close=close))) == is_cut


def test_a_low_level_is_the_agents_unless_the_whole_recording_has_it():
    too_quiet = {"agent-audio-too-quiet": "violated"}
    assert results([said(level_db=-50)], CallSound()) == too_quiet
    assert results([], CallSound(faint=FaintSpeech(start_ms=0, level_db=-70))) == too_quiet
    assert results([said(level_db=-50)], CallSound(caller_level_db=-22)) == too_quiet
    assert results([said(level_db=-50)], CallSound(caller_level_db=-48)) == {}
    assert results([said(), said("Chatter in the room.", 3000, -50)], CallSound()) == {}


def test_unclear_words_are_put_down_to_the_audio_that_spoilt_them():
    turn = said().model_copy(update={"unclear": True, "sound": SpeechSound(level_db=-23, cuts=6)})
    conditions = Conditions(clock="realtime", ending="caller_hung_up", duration_ms=2000)
    assert "had gaps" in unreadable_turns(Transcript(id="call", turns=(turn,), conditions=conditions))[0].reason
