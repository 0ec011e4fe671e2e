import numpy as np

from haize_voice.model.audio import to_ms, to_samples
from haize_voice.recordings.replay_steps import ReplayStep, cut_turn, to_steps
from haize_voice.recordings.utterances import RecordedUtterance


def turns_of(*lines):
    """Lines as in "agent: Hello"; a speaker ending in ~ was talked through."""
    pairs = [line.split(": ") for line in lines]
    speeches = [RecordedUtterance(who.rstrip("~"), ((0, 1),), text, who.endswith("~")) for who, text in pairs]
    return [(step.agent_text, step.caller_text) for step in to_steps(speeches)]


def test_backchannels_take_no_turn():
    assert turns_of(
        "agent: One moment.", "caller: Okay.", "agent: Your PIN, please?", "caller~: Mm-hm.", "caller: Four two",
        "agent: Okay.", "caller: one seven.", "agent: Goodbye.",
    ) == [("One moment. Your PIN, please?", "Four two one seven.")]  # fmt: skip


def test_a_short_answer_is_a_turn():
    assert turns_of("caller: Hello?", "agent: Shall I charge it?", "caller: Okay.", "agent: Done.") == [
        ("", "Hello?"),
        ("Shall I charge it?", "Okay."),
    ]


def test_a_long_pause_within_a_turn_is_shortened_and_no_speech_is_lost():
    spans = ((to_samples(1000), to_samples(2000)), (to_samples(6000), to_samples(7000)))
    channel = np.zeros(to_samples(8000), np.float32)
    for start, end in spans:
        channel[start:end] = 1
    clip = cut_turn(channel, ReplayStep(caller=[RecordedUtterance("caller", spans)]))
    assert clip.sum() == channel.sum()
    assert to_ms(len(clip)) == 2600


def test_keys_after_words_are_a_turn_that_awaits_no_reply():
    speeches = [
        RecordedUtterance("caller", ((0, 1),), "Here it comes."),
        RecordedUtterance("caller", ((2, 3),), "42", is_keys=True),
    ]
    assert [(one.caller_text, one.follows_caller) for one in to_steps(speeches)] == [
        ("Here it comes.", False),
        ("42", True),
    ]
