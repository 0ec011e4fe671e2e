"""RTP packets (RFC 3550), and the numbering of ours with their keys (RFC 4733).

aiortp 0.8 is not used: its sender leaves no gap for a lost packet and sends a key in one burst. Its parser is sound,
but would replace twelve lines and make every SIP call need an extra.
"""

import secrets
import struct
from collections import deque
from dataclasses import dataclass

KEY_CODES = "0123456789*#ABCD"
TICKS_A_FRAME = 160
"""G.722 also counts 8,000 a second, though it has twice as many samples."""

_HEADER = struct.Struct("!BBHII")
_KEY_FRAMES = 5
_KEY_VOLUME = 10
_KEY_ENDS = 0x80


@dataclass(frozen=True)
class RtpPacket:
    payload_type: int
    sequence: int
    timestamp: int
    source: int
    payload: bytes
    marker: bool = False

    def to_bytes(self) -> bytes:
        second = self.payload_type | self.marker << 7
        return _HEADER.pack(0x80, second, self.sequence % 2**16, self.timestamp % 2**32, self.source) + self.payload


def parse_packet(data: bytes) -> RtpPacket | None:
    """None for anything else, RTCP included."""
    if len(data) < _HEADER.size or data[0] >> 6 != 2 or 192 <= data[1] <= 223:
        return None
    first, second, sequence, timestamp, source = _HEADER.unpack_from(data)
    start = _HEADER.size + 4 * (first & 0x0F)
    if first & 0x10:
        start += 4 + 4 * int.from_bytes(data[start + 2 : start + 4])
    end = len(data) - (data[-1] if first & 0x20 else 0)
    if start > end:
        return None
    return RtpPacket(second & 0x7F, sequence, timestamp, source, data[start:end], bool(second & 0x80))


class RtpSender:
    """Gives the packets for each 20 ms."""

    def __init__(self) -> None:
        self._source, self._sequence, self._timestamp = secrets.randbits(32), secrets.randbits(15), secrets.randbits(31)
        self._keys: deque[int] = deque()
        self._key_frames = 0
        self._starts_talking = True

    def press(self, key: str) -> None:
        self._keys.append(KEY_CODES.index(key.upper()))

    def skip(self) -> None:
        """Time passes, and nothing is sent or lost."""
        self._timestamp += TICKS_A_FRAME
        self._starts_talking = True

    def next_packets(self, audio_type: int, audio: bytes, keys_type: int | None) -> list[RtpPacket]:
        """A key takes the place of the audio for as long as it is held."""
        if self._keys and keys_type is not None and self._key_frames >= 0:
            packets = self._key_packets(keys_type)
        else:
            packets = [self._numbered(audio_type, self._timestamp, audio, self._starts_talking)]
            self._starts_talking, self._key_frames = False, min(self._key_frames + 1, 0)
        self._timestamp += TICKS_A_FRAME
        return packets

    def _key_packets(self, keys_type: int) -> list[RtpPacket]:
        began = self._timestamp - self._key_frames * TICKS_A_FRAME
        self._key_frames += 1
        is_first, is_last = self._key_frames == 1, self._key_frames == _KEY_FRAMES
        event = struct.pack("!BBH", self._keys[0], _KEY_ENDS * is_last | _KEY_VOLUME, self._key_frames * TICKS_A_FRAME)
        if is_last:
            self._keys.popleft()
            self._key_frames = -2  # The gap before the next key.
        return [self._numbered(keys_type, began, event, is_first) for _ in range(3 if is_last else 1)]

    def _numbered(self, payload_type: int, timestamp: int, payload: bytes, marker: bool) -> RtpPacket:
        self._sequence += 1
        return RtpPacket(payload_type, self._sequence, timestamp, self._source, payload, marker)
