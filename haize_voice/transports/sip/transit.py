"""How late each of the peer's packets is, by its timestamp.

A packet that the network held up is followed by others that make up the time. A peer that sends more slowly than its
audio plays only falls further behind.
"""

from collections import deque

from haize_voice.model.audio import FRAME_MS
from haize_voice.transports.sip.rtp import TICKS_A_FRAME, RtpPacket

_REMEMBERED_PACKETS = 100
_TICKS_A_MS = TICKS_A_FRAME // FRAME_MS


def ticks_between(earlier: RtpPacket, later: RtpPacket) -> int:
    return (later.timestamp - earlier.timestamp + 2**31) % 2**32 - 2**31


class Transit:
    """A transit time is an arrival time less a timestamp, so only differences within unbroken audio mean anything."""

    def __init__(self) -> None:
        self._recent_ms: deque[float] = deque(maxlen=_REMEMBERED_PACKETS)
        self._last: tuple[int, RtpPacket, float] | None = None
        self.last_ms = 0.0
        self.least_ms: float | None = None
        """Of the packets shortly before the last one. None if that began a new stretch of audio."""

    def note(self, place: int, packet: RtpPacket, arrived_ms: float) -> None:
        sent_ms = 0.0
        if self._last:
            last_place, last, last_sent_ms = self._last
            ticks = ticks_between(last, packet)
            sent_ms = last_sent_ms + ticks / _TICKS_A_MS
            # Each of our codecs has one byte for each tick.
            if packet.marker or packet.source != last.source or ticks != (place - last_place) * len(last.payload):
                self._recent_ms.clear()
        self._last = place, packet, sent_ms
        self.last_ms, self.least_ms = arrived_ms - sent_ms, min(self._recent_ms, default=None)
        self._recent_ms.append(self.last_ms)

    @property
    def late_ms(self) -> float:
        return 0 if self.least_ms is None else self.last_ms - self.least_ms
