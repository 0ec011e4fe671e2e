import pytest

from haize_voice.doctor.audio_format import find_misreading
from haize_voice.doctor.call_checks import explain_misreading
from haize_voice.speech.recognition import load_listener
from tests.campaign.faulty_agents.bots import GREETING, spoken


def diagnosis(real, configured):
    found = find_misreading(spoken(GREETING, *real), *configured, load_listener("base"))
    return found and explain_misreading(found, "pcm")


@pytest.mark.parametrize(
    ("real", "configured"),
    [
        (("pcm16", 24_000), ("pcm16", 16_000)),
        (("pcm16", 16_000), ("pcm16", 24_000)),
        (("big-endian pcm16", 16_000), ("pcm16", 16_000)),
        (("float32", 16_000), ("pcm16", 16_000)),
        (("mulaw", 8_000), ("pcm16", 16_000)),
        (("alaw", 8_000), ("mulaw", 8_000)),
    ],
)
def test_the_real_format_is_named(real, configured):
    assert "as {} at {} Hz".format(*real) in diagnosis(real, configured).text.partition("but")[2]


@pytest.mark.parametrize("real", [("pcm16", 22_050), ("mulaw", 8_000), ("alaw", 8_000)])
def test_the_right_format_is_left_alone(real):
    assert diagnosis(real, real) is None


def test_a_slow_speaker_is_not_taken_for_a_wrong_rate():
    drawled = spoken(GREETING, "pcm16", 20_500)  # About 14 letters a second, when read at 16 kHz.
    found = find_misreading(drawled, "pcm16", 16_000, load_listener("base"))
    assert not (found and explain_misreading(found, "pcm"))


@pytest.mark.parametrize("data", [b"", b"\x01", bytes(4000), b"\xff" * 4001])
def test_nothing_is_made_of_no_sound(data):
    assert find_misreading(data, "pcm16", 16_000, load_listener("base")) is None
