"""Puts the peer's packets in order, and lets their audio out one frame at a time."""

from collections.abc import Callable

import numpy as np

from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, Audio, silence, to_samples
from haize_voice.transports.sip.rtp import RtpPacket

DEPTH_FRAMES = 3
_MOST_PACKETS = 15_000
"""Five minutes."""
_LONGEST_JUMP = 500
_CONCEALED_IN_A_ROW = 3
_QUIET_PEAK = 0.01
_PAUSE_SAMPLES = to_samples(300)


class JitterBuffer:
    """Its clock is the calls of `next_frame`, so a stall of our own costs no audio."""

    def __init__(self, decode: Callable[[RtpPacket], Audio]) -> None:
        self.received = self.lost = 0
        self.gaps_ms: list[tuple[int, int]] = []
        """For each gap that lost packets left: when on our clock it ended, and how long it was."""
        self._now_ms = 0
        self._decode = decode
        self._packets: dict[int, RtpPacket] = {}
        self._newest: tuple[int, RtpPacket] | None = None
        self._next: int | None = None
        self._frames_to_wait = DEPTH_FRAMES
        self._ready = self._last = silence(0)
        self._concealed = self._quiet_samples = 0

    def add(self, packet: RtpPacket) -> None:
        place = 0
        if self._newest:
            newest_place, newest = self._newest
            step = (packet.sequence - newest.sequence + 2**15) % 2**16 - 2**15
            is_new_stream = packet.source != newest.source or abs(step) > _LONGEST_JUMP
            place = newest_place + (1 if is_new_stream else step)
        if self._newest is None or place > self._newest[0]:
            self._newest = place, packet
        if (self._next is None or place >= self._next) and len(self._packets) < _MOST_PACKETS:
            self.received += place not in self._packets
            self._packets[place] = packet

    def next_frame(self) -> Audio:
        """Short or empty when the buffer has run dry, and until it has filled again."""
        self._now_ms += FRAME_MS
        if self._frames_to_wait and self._packets:
            self._frames_to_wait -= 1
            if not self._frames_to_wait:
                self._skip_to_first()
            return silence(0)
        while len(self._ready) < FRAME_SAMPLES and self._packets:
            audio = self._take()
            # After a burst, pauses are shortened until the delay is what it was.
            if self._quiet_samples < _PAUSE_SAMPLES or len(self._packets) <= 2 * DEPTH_FRAMES:
                self._ready = np.concatenate([self._ready, audio])
        if len(self._ready) < FRAME_SAMPLES:
            self._frames_to_wait = DEPTH_FRAMES
        frame, self._ready = self._ready[:FRAME_SAMPLES], self._ready[FRAME_SAMPLES:]
        return frame

    def drain(self) -> Audio:
        parts, samples = [self._ready], 0
        while self._packets and samples < _MOST_PACKETS * FRAME_SAMPLES:
            if self._next is None or self._concealed >= _CONCEALED_IN_A_ROW:
                self._skip_to_first()
            parts.append(self._take())
            samples += len(parts[-1])
        self._ready, self._frames_to_wait = silence(0), DEPTH_FRAMES
        return np.concatenate(parts)

    def _skip_to_first(self) -> None:
        first = min(self._packets)
        if self._next is not None and first > self._next:
            self.lost += first - self._next
            self.gaps_ms.append((self._now_ms, (first - self._next + DEPTH_FRAMES) * FRAME_MS))
        self._next = first

    def _take(self) -> Audio:
        assert self._next is not None
        packet, self._next = self._packets.pop(self._next, None), self._next + 1
        if packet is None:
            # The network's loss is not a dropout of the agent's, so it is bridged as a phone would.
            self.lost, self._concealed = self.lost + 1, self._concealed + 1
            self.gaps_ms.append((self._now_ms, FRAME_MS))
            self._last = self._last * np.float32(0.5 if self._concealed <= _CONCEALED_IN_A_ROW else 0)
        else:
            self._last, self._concealed = self._decode(packet), 0
        is_quiet = np.abs(self._last).max(initial=0) < _QUIET_PEAK
        self._quiet_samples = self._quiet_samples + len(self._last) if is_quiet else 0
        return self._last
