"""The jitter buffer, and how it tells the network's gaps from the agent's."""

import random
from collections import defaultdict

import numpy as np
import pytest

from haize_voice.model.transcript import Utterance
from haize_voice.session.call_sound import OwnDelays
from haize_voice.session.transcription import as_reheard
from haize_voice.speech.recognition import Heard
from haize_voice.speech.vad import runs
from haize_voice.transports.sip.jitter_buffer import DEPTH_FRAMES, JitterBuffer
from haize_voice.transports.sip.rtp import RtpPacket


def packet(number, ms=20, sequence=None, ticks=None, source=1):
    """Its payload begins with its number."""
    timestamp = number * ms * 8 if ticks is None else ticks
    payload = number.to_bytes(4).ljust(ms * 8, b"x")
    return RtpPacket(0, (number if sequence is None else sequence) % 2**16, timestamp % 2**32, source, payload)


class Played:
    """Takes each packet with the time at which it arrives."""

    def __init__(self, arrivals, level=lambda number: 0.5):
        self.numbers, by_frame = [], defaultdict(list)

        def decode(one):
            self.numbers.append(int.from_bytes(one.payload[:4]))
            return np.full(2 * len(one.payload), level(self.numbers[-1]), np.float32)

        for at_ms, one in sorted(arrivals, key=lambda arrival: arrival[0]):
            by_frame[int(at_ms // 20)].append((one, at_ms))
        self.buffer, self.sounds = JitterBuffer(decode), []
        for frame in range(max(by_frame) + 40):
            for arrival in by_frame[frame]:
                self.buffer.add(*arrival)
            self.sounds.append(self.buffer.next_frame())
        self.levels = [round(float(one.audio[0]), 3) if len(one.audio) else None for one in self.sounds]
        self.delays = OwnDelays([], 0, [], self.buffer.gaps)
        holes = list(runs(np.array([level != 0.5 for level in self.levels])))[1:-1]
        self.gaps_ms = [(first * 20, after * 20) for first, after in holes]
        self.excused = [self.delays.longest_ms(start, end) >= end - start for start, end in self.gaps_ms]

    def spoils(self, start_ms, end_ms):
        turn = Utterance(speaker="agent", text="It is twelve.", start_ms=start_ms, end_ms=end_ms)
        marked = self.delays.with_spoilt_words(turn)
        return marked.unclear and as_reheard(marked, Heard(turn.text, 1), False, [marked]).unclear


def held_up(count, *spikes, ms=20):
    """In each spike, the network keeps all packets until it is over."""
    times_ms = (number * ms for number in range(count))
    return [
        (next((start + length for start, length in spikes if start <= at_ms < start + length), at_ms), packet(at, ms))
        for at, at_ms in enumerate(times_ms)
    ]


def test_order_repeats_and_a_wrap_are_mended():
    arrivals = zip((0, 20, 40, 41, 80, 81), map(packet, (65534, 65536, 65535, 65535, 65538, 65537)), strict=True)
    played = Played(arrivals)
    assert (played.numbers, played.buffer.lost, played.gaps_ms) == (list(range(65534, 65539)), 0, [])


def test_a_lost_packet_is_bridged():
    played = Played([(20 * number, packet(number)) for number in (0, 2, 3)])
    assert (played.levels[DEPTH_FRAMES:][:4], played.buffer.lost) == ([0.5, 0.25, 0.5, 0.5], 1)


@pytest.mark.parametrize("lost", [1, 2, 5, 20])
def test_loss_is_not_held_against_the_agent_and_a_long_one_spoils_its_words(lost):
    played = Played([one for at, one in enumerate(held_up(120)) if not 30 <= at < 30 + lost])
    assert played.excused == [True] and played.delays.longest_ms(100, 200) == 0
    assert (played.spoils(0, 2000), played.spoils(1800, 2400)) == (lost == 20, False)


@pytest.mark.parametrize("ms", [10, 20, 30, 60])
def test_late_packets_that_catch_up_are_the_networks_and_deepen_the_buffer(ms):
    played = Played(held_up(6000 // ms, *((start, 300) for start in range(600, 5500, 900)), ms=ms))
    assert played.excused == [True] and played.numbers == list(range(6000 // ms))
    assert sum(one.late_ms > 0 for one in played.sounds) == 1 and not played.spoils(0, 6000)


def test_a_pause_keeps_the_depth_until_the_network_has_been_calm_for_a_while():
    words = {*range(50), *range(200, 250), *range(900, 950)}
    played = Played(held_up(950, (500, 300), (4400, 300)), level=lambda number: 0.5 * (number in words))
    starts = [first for first, _ in runs(np.array([level == 0.5 for level in played.levels]))]
    assert len(starts) == 4 and starts[2] >= 215 and starts[3] <= 900 + 2 * DEPTH_FRAMES + 1


def test_a_delay_that_parts_a_reply_spoils_its_words():
    assert Played(held_up(150, (1000, 800))).spoils(0, 1060)


def test_overtaken_packets_deepen_the_buffer():
    chance = random.Random(1)
    played = Played([(20 * number + chance.uniform(0, 200), packet(number)) for number in range(500)])
    assert played.numbers[-400:] == list(range(100, 500)) and all(played.excused)


@pytest.mark.parametrize(
    "arrival",
    [
        lambda number: (number * 25, packet(number)),
        lambda number: (number * 22, packet(number)),
        lambda number: (number // 10 * 300, packet(number)),
        lambda number: (ms := number * 20 + number // 15 * 120, packet(number, ticks=ms * 8)),
    ],
    ids=["slow", "a little slow", "slow bursts", "its own timestamps jump"],
)
def test_an_agent_that_sends_too_slowly_is_not_excused(arrival):
    played = Played(map(arrival, range(250)))
    assert len(played.gaps_ms) >= 4 and not played.buffer.gaps


@pytest.mark.parametrize(
    "afresh",
    [
        lambda number: packet(number, sequence=number + 7000, ticks=number * 160 + 2**30, source=2),
        lambda number: packet(number, sequence=number - 200, ticks=(number - 200) * 160),
        lambda number: packet(number, sequence=number - 40),
        lambda number: packet(number, sequence=number + 300),
        lambda number: packet(number, ticks=number * 160 + 2**30),
    ],
    ids=["source", "restart", "back", "ahead", "timestamp"],
)
def test_a_stream_that_is_numbered_afresh_loses_nothing(afresh):
    played = Played((20 * number, afresh(number) if number >= 200 else packet(number)) for number in range(260))
    assert (played.numbers, played.gaps_ms, played.buffer.gaps) == (list(range(260)), [], [])
