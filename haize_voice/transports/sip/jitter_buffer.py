"""Puts the peer's packets in order, and lets their audio out one frame at a time."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, SILENT_FRAME, Audio, silence, to_ms, to_samples
from haize_voice.model.frame import Sound
from haize_voice.transports.sip.rtp import RtpPacket
from haize_voice.transports.sip.transit import Transit, ticks_between
from haize_voice.transports.transport import NetworkGap

DEPTH_FRAMES = 3
_DEEPEST_FRAMES = 25
_STAYS_DEEP_MS = 10_000
_LONGEST_DELAY_MS = 2000
_CATCHES_UP_WITHIN_MS = 5000
_MOST_PACKETS = 15_000
"""Five minutes."""
_USUAL_STEPS = range(-100, 501)
_CONCEALED_IN_A_ROW = 3
_QUIET_PEAK = 0.01
_PAUSE_SAMPLES = to_samples(300)
_SPOILING_LOSS_MS = 120
_SPOILING_DELAY_MS = 480
"""A shorter gap is closed for the recogniser. This one parts a word between two turns."""


@dataclass
class _Underrun:
    """The buffer ran dry. Whose doing that was shows only from the packets that follow."""

    start_ms: int
    was_sounding: bool
    end_ms: int = 0
    late_ms: float = 0
    usual_transit_ms: float = 0
    has_caught_up: bool = False

    @property
    def ms(self) -> int:
        return self.end_ms - self.start_ms


class JitterBuffer:
    """Its clock is the calls of `next_frame`, so a stall of our own costs no audio. Late packets make it deeper."""

    def __init__(self, decode: Callable[[RtpPacket], Audio]) -> None:
        self.received = self.lost = 0
        self.gaps: list[NetworkGap] = []
        self._now_ms = self._deep_until_ms = 0
        self._decode = decode
        self._packets: dict[int, RtpPacket] = {}
        self._newest: tuple[int, RtpPacket] | None = None
        self._next: int | None = None
        self._depth_frames = self._frames_to_wait = DEPTH_FRAMES
        self._ready = self._last = silence(0)
        self._concealed = self._quiet_samples = self._frames_at_hole = 0
        self._transit = Transit()
        self._underrun: _Underrun | None = None
        self._unexplained: list[_Underrun] = []
        self._given_up: deque[int] = deque(maxlen=-_USUAL_STEPS.start)

    def add(self, packet: RtpPacket, arrived_ms: float) -> None:
        place = self._place_of(packet)
        is_due = self._next is None or place >= self._next
        if place in self._packets or not (is_due or place in self._given_up) or len(self._packets) >= _MOST_PACKETS:
            return
        self._transit.note(place, packet, arrived_ms)
        if self._transit.late_ms > DEPTH_FRAMES * FRAME_MS:
            self._deep_until_ms = self._now_ms + _STAYS_DEEP_MS
        if not is_due:
            self._deepen(self._transit.late_ms)
        else:
            if self._underrun and not self._packets:
                self._note_resumption(self._underrun)
            self.received += 1
            self._packets[place] = packet
        self._explain_underruns()

    def next_frame(self) -> Sound:
        """Short or empty when the buffer has run dry, and until it has filled again."""
        self._now_ms += FRAME_MS
        if self._now_ms > self._deep_until_ms:
            self._depth_frames = DEPTH_FRAMES
        if self._frames_to_wait:
            if self._packets:
                self._frames_to_wait -= 1
                if not self._frames_to_wait:
                    self._skip_to_first()
            return Sound(silence(0))
        late_ms = self._underrun.ms if self._underrun and self._underrun.has_caught_up else 0
        self._underrun = None
        while len(self._ready) < FRAME_SAMPLES and self._packets:
            if self._awaits_straggler():
                return Sound(silence(0))
            late_ms, self._frames_at_hole = late_ms + self._frames_at_hole * FRAME_MS, 0
            audio = self._take()
            # After a burst, pauses are shortened until the delay is what it was.
            is_behind = len(self._packets) * len(audio) > (self._depth_frames + DEPTH_FRAMES) * FRAME_SAMPLES
            if self._quiet_samples < _PAUSE_SAMPLES or not is_behind:
                self._ready = np.concatenate([self._ready, audio]) if len(self._ready) else audio
        if len(self._ready) < FRAME_SAMPLES:
            self._frames_to_wait = DEPTH_FRAMES
            self._underrun = _Underrun(self._now_ms - FRAME_MS, was_sounding=not self._quiet_samples)
        frame = self._ready if len(self._ready) <= FRAME_SAMPLES else self._ready[:FRAME_SAMPLES]
        self._ready = self._ready[FRAME_SAMPLES:]
        return Sound(frame, late_ms=late_ms)

    def drain(self) -> Audio:
        parts, samples = [self._ready], 0
        while self._packets and samples < _MOST_PACKETS * FRAME_SAMPLES:
            if self._next is None or self._concealed >= _CONCEALED_IN_A_ROW:
                self._skip_to_first()
            parts.append(self._take())
            samples += len(parts[-1])
        self._ready, self._frames_to_wait, self._underrun = silence(0), DEPTH_FRAMES, None
        return np.concatenate(parts)

    def _place_of(self, packet: RtpPacket) -> int:
        """A peer may number afresh, with or without a new source, as a gateway does when it changes legs."""
        place = 0
        if self._newest:
            newest_place, newest = self._newest
            step = (packet.sequence - newest.sequence + 2**15) % 2**16 - 2**15
            ticks = ticks_between(newest, packet)
            is_renumbered = step not in _USUAL_STEPS or step <= 0 < ticks or ticks == len(newest.payload)
            place = newest_place + (1 if packet.source != newest.source or is_renumbered else step)
        if self._newest is None or place > self._newest[0]:
            self._newest = place, packet
        return place

    def _note_resumption(self, underrun: _Underrun) -> None:
        transit = self._transit
        if transit.least_ms is None:  # The peer paused, and said so by its timestamp.
            self._frames_to_wait = self._depth_frames
        elif transit.late_ms <= _LONGEST_DELAY_MS:
            underrun.late_ms, underrun.usual_transit_ms = transit.late_ms, transit.least_ms
            self._unexplained.append(underrun)
        underrun.end_ms = self._now_ms + self._frames_to_wait * FRAME_MS

    def _explain_underruns(self) -> None:
        unexplained, self._unexplained = self._unexplained, []
        for one in unexplained if self._transit.least_ms is not None else ():
            if self._transit.last_ms <= one.usual_transit_ms + max(FRAME_MS, one.ms / 3):
                one.has_caught_up = True
                self.gaps.append(NetworkGap(one.end_ms, one.ms, one.was_sounding and one.ms >= _SPOILING_DELAY_MS))
                self._deepen(one.late_ms)
            elif self._now_ms - one.end_ms < _CATCHES_UP_WITHIN_MS:
                self._unexplained.append(one)

    def _deepen(self, late_ms: float) -> None:
        self._depth_frames = min(max(self._depth_frames, math.ceil(late_ms / FRAME_MS) + 1), _DEEPEST_FRAMES)
        self._deep_until_ms = self._now_ms + _STAYS_DEEP_MS

    def _awaits_straggler(self) -> bool:
        """Where packets have been overtaken, the next is not given up until the buffer is as deep as it should be."""
        assert self._next is not None and self._newest is not None
        if self._next in self._packets or self._frames_at_hole >= self._depth_frames - DEPTH_FRAMES:
            return False
        if self._newest[0] - self._next >= self._depth_frames:
            return False
        self._frames_at_hole += 1
        self.gaps.append(NetworkGap(self._now_ms, FRAME_MS))
        return True

    def _skip_to_first(self) -> None:
        first = min(self._packets)
        if self._next is not None and first > self._next:
            self.lost += first - self._next
            self._given_up.extend(range(self._next, first))
            lost_ms = (first - self._next) * max(to_ms(len(self._last)), FRAME_MS)
            self.gaps.append(NetworkGap(self._now_ms, lost_ms + DEPTH_FRAMES * FRAME_MS, lost_ms >= _SPOILING_LOSS_MS))
        self._next = first

    def _take(self) -> Audio:
        assert self._next is not None
        place, self._next = self._next, self._next + 1
        if packet := self._packets.pop(place, None):
            self._last, self._concealed = self._decode(packet), 0
        else:
            # The network's loss is not a dropout of the agent's, so it is bridged as a phone would.
            self.lost, self._concealed = self.lost + 1, self._concealed + 1
            self._given_up.append(place)
            lost_ms = to_ms(len(self._last))
            spoils = self._concealed * lost_ms >= _SPOILING_LOSS_MS
            self.gaps.append(NetworkGap(self._now_ms, max(lost_ms, FRAME_MS), spoils))
            self._last = self._last * np.float32(0.5 if self._concealed <= _CONCEALED_IN_A_ROW else 0)
        is_quiet = self._last is SILENT_FRAME or not np.count_nonzero(np.abs(self._last) >= _QUIET_PEAK)
        self._quiet_samples = self._quiet_samples + len(self._last) if is_quiet else 0
        return self._last
