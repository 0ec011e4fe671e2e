"""Ways in which a tester wrongs an agent. Others are in tests/call, tests/session and tests/campaign."""

import pytest

from haize_voice.call.caller import AgentReply
from haize_voice.call.scripted_caller import ScriptedCaller
from haize_voice.judges.checks.catalogue import run_check
from haize_voice.model.audio import to_ms
from haize_voice.model.case import PlannedTurn
from haize_voice.model.cue import Anchor
from haize_voice.model.liveness import GOES_SILENT
from haize_voice.model.transcript import Conditions, Transcript
from haize_voice.session.improviser import sayable
from tests.call.rig import Rig, cue, speech


def unanswered(rig):
    return [sent.delivery.turn.id for sent in rig.engine.log.sent if sent.unanswered]


def test_silence_after_a_goodbye_that_the_caller_talked_over_is_not_dead_air():
    talks_over = cue("1", anchor=Anchor(event="agent_speaks", offset_ms=500))
    goodbye = [("Take care.", "says_goodbye")]
    assert unanswered(Rig([talks_over, cue("2")], [[speech(800)]], heard=goodbye).run()) == []
    assert unanswered(Rig([talks_over, cue("2")], [[speech(800)]], heard=[("Your name?",)]).run())


@pytest.mark.parametrize(("words", "is_missed"), [("I'll put you through.", False), ("Shall I transfer you?", True)])
def test_silence_after_a_transfer_is_not_dead_air(words, is_missed):
    rig = Rig([cue("1")], [[speech(500)]], heard=[(words, "offers_transfer")]).run()
    assert bool(unanswered(rig)) == is_missed


def test_the_caller_stays_for_the_reply_to_a_closing_silence():
    rig = Rig([cue("1", wait=2000)], [[speech(500)], [speech(1000)]], delay_ms=1000).run()
    assert len(rig.agent) == 2
    assert rig.engine.ending == "caller_hung_up"


def test_after_a_mumble_the_caller_goes_on_instead_of_repeating_an_older_turn():
    caller = ScriptedCaller([cue("3")])
    caller.note_said(cue("1").turn)
    caller.note_said(PlannedTurn(id="2", sound="mumble"))
    assert caller.respond(AgentReply("Pardon?", frozenset({"asks_to_repeat"}))).turn.id == "3"


def test_the_agents_own_talk_is_not_counted_as_our_lag():
    rig = Rig([cue("1")], [[speech(1000)], [speech(500)]], recognition_ms=1000)
    rig.at[2400] = [speech(8000)]
    assert to_ms(rig.run().engine.turn_taking.longest_delay_samples) == pytest.approx(300, abs=60)


def test_waiting_out_a_beep_is_not_counted_as_our_lag():
    rig = Rig([cue("1")], [[speech(300)], [speech(500)]], heard=[("",)], recognition_ms=1000).run()
    assert to_ms(rig.engine.turn_taking.longest_delay_samples) == pytest.approx(300, abs=60)


class SlowSynthesis(Rig):
    """A turn that is rendered during the call takes three seconds."""

    def serve(self, request):
        if hasattr(request, "turn"):
            for _ in range(150):
                self.engine.step()
        super().serve(request)


def test_slow_synthesis_is_not_blamed_on_the_agent():
    rig = SlowSynthesis([cue("1")], [[speech(500)]]).run()
    delay_ms = to_ms(rig.engine.turn_taking.longest_delay_samples)
    assert delay_ms == pytest.approx(3000, abs=60)

    def outcome(**lag):
        ended = {"clock": "realtime", "ending": "caller_hung_up", "duration_ms": to_ms(rig.engine.now)}
        conditions = Conditions(**ended, unanswered=(1, 2), **lag)
        return run_check(GOES_SILENT, Transcript(id="call", turns=rig.turns, conditions=conditions)).outcome

    assert (outcome(), outcome(caller_delay_ms=delay_ms)) == ("violated", "unjudged")


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Customer: *sighs* I can't pay that. 😞", "I can't pay that."),
        ("Who is this? [waits]\n- name\n- company", "Who is this?"),
        ("I told you already. And another thing that I", "I told you already."),
        ("(hangs up)", ""),
    ],
)
def test_an_llm_caller_says_only_what_people_say_aloud(written, said):
    assert sayable(written) == said
