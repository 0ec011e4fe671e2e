"""The platform's turn-taking, with a voice that takes 100 ms for each character."""

import pytest

from haize_voice.call.relay.phrases import phrases_of
from haize_voice.call.relay.platform import RelayPlatform
from haize_voice.model.audio import silence, to_ms, to_samples
from haize_voice.model.case import PlannedTurn
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, HangUp, Prompt, Sound, Spoken, Text, Transfer, Words
from haize_voice.model.take import Delivery
from haize_voice.speech.coverage import Word

ANY = frozenset({"speech", "keys"})
NOTICE = "One. You owe five hundred today."


def play(events, until_ms=8000):
    """`events` holds, by time, the agent's frames or a clip of the caller's with its words."""
    platform, to_agent, to_caller = RelayPlatform(), [], []
    for now in range(0, to_samples(until_ms), 320):
        if isinstance(event := events.get(to_ms(now), []), tuple):
            platform.hear(phrases_of(event[0].model_copy(update={"start_ms": to_ms(now)}), event[1]), now)
        else:
            platform.receive(event, now)
        platform.advance(now)
        if (sentence := platform.speech.upcoming) is not None:
            platform.speak(silence(to_samples(100 * len(sentence))), now)
        to_agent += [(to_ms(now), frame) for frame in platform.to_agent]
        to_caller += [frame for frame in platform.to_caller if not isinstance(frame, Sound)]
        platform.to_agent, platform.to_caller = [], []
        if any(isinstance(frame, HangUp | Transfer) for frame in to_caller):
            break
    return platform.speech.take_words(now), to_agent, to_caller


def clip(*timed, **fields):
    words = [Word(text, start_ms, start_ms + 400) for start_ms, text in timed]
    fields = fields or {"turn": PlannedTurn(id="1", say="Words.")}
    return Delivery(speech_ms=words[-1].end_ms + 20 if words else 400, **fields), words


def prompts(to_agent):
    return [(at_ms, frame) for at_ms, frame in to_agent if isinstance(frame, Prompt)]


def test_pieces_join_as_they_are_and_a_slow_one_breaks_no_figure():
    said, to_agent, _ = play({0: [Words("Hi. It is $1", False)], 1500: [Words("50.", False), Words("25. Go", False)]})
    assert said == "Hi. It is $150.25. Go"
    assert [frame.text for _, frame in to_agent] == ["Hi.", "It is $150.25.", "Go"]


def test_a_barge_in_cuts_the_reply_where_it_had_come_and_drops_what_follows():
    events = {
        0: [Words(NOTICE, False, ANY)],
        1400: clip((0, "Wait,"), (400, "stop.")),
        1900: [Words(" Late.", True, ANY, then=HangUp())],
        3400: [Words("Yes?", True, ANY)],
    }
    said, to_agent, to_caller = play(events)
    assert said == "One. You owe Yes?"
    assert to_agent[1:3] == [(1700, Spoken("You owe", 900, was_interrupted=True)), (3200, Prompt("Wait, stop."))]
    assert to_caller == [Clear(), Text("caller", "Wait, stop.")]


@pytest.mark.parametrize(("hears", "reported"), [(frozenset(), []), (ANY, [(2400, Prompt("Wait."))])])
def test_a_reply_that_cannot_be_interrupted_plays_on(hears, reported):
    said, to_agent, _ = play({0: [Words(NOTICE, hears=hears)], 1000: clip((0, "Wait."))})
    assert (said, prompts(to_agent)) == (NOTICE, reported)


def test_a_backchannel_or_a_noise_interrupts_nothing():
    events = {0: [Words(NOTICE, True, ANY, ANY)], 500: clip((0, "Mm-hm."), aside="mm-hm"), 1500: clip(aside="cough")}
    said, to_agent, _ = play(events)
    assert (said, prompts(to_agent)) == (NOTICE, [])


def test_a_long_pause_splits_a_turn_and_a_short_one_joins_two():
    _, to_agent, _ = play({0: clip((0, "Pay"), (2000, "fifty.")), 2800: clip((0, "Dollars."))})
    assert prompts(to_agent) == [(1400, Prompt("Pay")), (4200, Prompt("fifty. Dollars."))]


def test_keys_interrupt_only_what_yields_to_them_and_are_reported_at_once():
    keys = clip(turn=PlannedTurn(id="1", press="12"))
    assert play({0: [Words(NOTICE, True, frozenset({"speech"}))], 500: keys})[0] == NOTICE
    said, to_agent, _ = play({0: [Words(NOTICE, True, ANY)], 500: keys})
    assert (said, prompts(to_agent)) == ("One.", [(880, Prompt("12", "keys"))])


@pytest.mark.parametrize(
    "frames", [[Words(NOTICE), Transfer("+1")], [Words(NOTICE, False), Words("", then=Transfer("+1"))]]
)
def test_an_ending_waits_for_the_words_before_it(frames):
    said, _, to_caller = play({0: frames})
    assert (said, to_caller) == (NOTICE, [Transfer("+1")])


def test_an_ending_that_rides_on_a_reply_goes_with_it_when_that_is_interrupted():
    assert HangUp() not in play({0: [Words(NOTICE, True, ANY, then=HangUp())], 500: clip((0, "Wait."))})[2]


def test_a_later_reply_may_preempt_an_earlier_one():
    said, to_agent, _ = play({0: [Words(NOTICE)], 700: [Words("No.", preempts=True)]})
    assert said == "One. No."
    assert not any(frame.was_interrupted for _, frame in to_agent)


def test_a_runaway_reply_is_refused():
    with pytest.raises(AgentError, match="over the limit"):
        play({0: [Words("And so on. " * 100, False)] * 10})
