import pytest

from haize_voice.doctor.audio_format import check_format
from haize_voice.speech.recognition import load_listener
from haize_voice.transports.wire_audio import WireFormat
from tests.campaign.faulty_agents.bots import GREETING, spoken

pytestmark = pytest.mark.models


def diagnosis(real, configured):
    return check_format(spoken(GREETING, *real), WireFormat(*configured), "pcm", load_listener("base"))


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
    assert check_format(drawled, WireFormat("pcm16", 16_000), "pcm", load_listener("base")) is None


@pytest.mark.parametrize("data", [b"", b"\x01", bytes(4000), b"\xff" * 4001])
def test_nothing_is_made_of_no_sound(data):
    assert check_format(data, WireFormat("pcm16", 16_000), "pcm", load_listener("base")) is None
