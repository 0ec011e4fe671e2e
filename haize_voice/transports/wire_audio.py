"""Audio between the harness's format and a wire's."""

import struct
from collections import deque
from dataclasses import dataclass
from typing import Literal

import numpy as np

from haize_voice.model.audio import FRAME_SAMPLES, SAMPLE_RATE_HZ, SILENT_FRAME, Audio, from_int16, to_int16
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame, Sound
from haize_voice.speech.g711 import alaw_decode, alaw_encode, ulaw_decode, ulaw_encode
from haize_voice.transports.capture import current_capture
from haize_voice.transports.resampling import Pcm, Resampler

Encoding = Literal["pcm16", "mulaw", "alaw"]

_WAV_ENCODINGS = {(1, 16): "pcm16", (0xFFFE, 16): "pcm16", (7, 8): "mulaw", (6, 8): "alaw"}
_MAX_WAV_HEADER_BYTES = 4096
_ALAW_QUIETEST = 8
_MOST_FORESEEN_FRAMES = 16
_SILENT_PCM = to_int16(SILENT_FRAME).tobytes()


@dataclass(frozen=True)
class WireFormat:
    """Mono; PCM is little-endian."""

    encoding: Encoding
    rate_hz: int

    def __str__(self) -> str:
        return f"{self.encoding} at {self.rate_hz} Hz"


TELEPHONE = WireFormat("mulaw", 8_000)


class AudioWriter:
    """The caller's audio, going out."""

    def __init__(self, wire: WireFormat) -> None:
        self.wire = wire
        self._resampler = Resampler(SAMPLE_RATE_HZ, wire.rate_hz)
        self._silence = b""
        """What a silent frame became, for as long as the next would become the same."""
        self._foreseen: deque[tuple[bytes, bytes]] = deque()
        """The frames that are likely to come next, and what each has become."""
        self._last = b""

    def write(self, audio: Audio) -> bytes:
        if self._foreseen:
            if self._foreseen[0][0] == audio.tobytes():
                self._last, data = self._foreseen.popleft()
                return data
            self._forget_foreseen()
        if audio is SILENT_FRAME and self._silence:
            return self._silence
        is_steady = audio is SILENT_FRAME and self._resampler.is_at_rest
        data = self._encode_with_what_follows(audio)
        self._silence = data if is_steady and self._resampler.is_at_rest else b""
        return data

    def _encode_with_what_follows(self, audio: Audio) -> bytes:
        """Most frames are cut from a clip or a bed of noise, and many at once cost little more than one."""
        whole = audio.base
        is_frame = len(audio) == FRAME_SAMPLES and self._resampler.keeps_frames(FRAME_SAMPLES)
        if not (is_frame and isinstance(whole, np.ndarray) and _are_plain(audio, whole)):
            return self._encode(audio)
        start = (audio.ctypes.data - whole.ctypes.data) // whole.itemsize
        count = min((len(whole) - start) // FRAME_SAMPLES, _MOST_FORESEEN_FRAMES)
        frames = whole[start : start + count * FRAME_SAMPLES]
        self._foreseen.extend(zip(_split(frames.tobytes(), count), _split(self._encode(frames), count), strict=True))
        self._last, data = self._foreseen.popleft()
        return data

    def _forget_foreseen(self) -> None:
        """The filter reaches back less than a frame, so the last one that left puts it back where it was."""
        self._foreseen.clear()
        self._encode(np.frombuffer(self._last, np.float32))

    def _encode(self, audio: Audio) -> bytes:
        samples = self._resampler.push(to_int16(audio))
        if self.wire.encoding == "pcm16":
            return samples.astype("<i2", copy=False).tobytes()
        return ulaw_encode(samples) if self.wire.encoding == "mulaw" else alaw_encode(samples)


class AudioReader:
    """The agent's audio, coming in. Messages may split a sample, and may start with a WAV header."""

    def __init__(self, wire: WireFormat) -> None:
        self.wire = wire
        self.saw_wav_header = False
        self._capture = current_capture.get()
        self.reset()

    def reset(self) -> None:
        """Forget the stream so far, so that nothing of cleared audio leaks into the next reply."""
        self.start_reply()
        self._held = b""

    def start_reply(self) -> None:
        """After a pause: a prompt then gives the same samples whatever came before it, and is recognised only once."""
        self._resampler = Resampler(self.wire.rate_hz, SAMPLE_RATE_HZ)

    def expect(self, wire: WireFormat) -> None:
        """For protocols in which each message names its format."""
        if wire != self.wire:
            if not 8_000 <= wire.rate_hz <= 96_000 or wire.rate_hz % 25:
                raise AgentError(f"the agent sent audio at {wire.rate_hz} Hz, which is not a usable sample rate")
            self.wire = wire
            self.reset()

    def read(self, data: bytes) -> list[Frame]:
        if self._capture:
            self._capture.add_audio(self, data)
        data, self._held = (data if _starts_wav(data) else self._held + data), b""
        if _starts_wav(data):
            data = self._strip_wav_header(data)
        if not data:
            return []
        samples = self._resampler.push(self._decode(data))
        if samples.nbytes == len(_SILENT_PCM) and samples.tobytes() == _SILENT_PCM:
            return [Sound(SILENT_FRAME)]
        return [Sound(from_int16(samples))] if len(samples) else []

    def _decode(self, data: bytes) -> Pcm:
        if self.wire.encoding == "mulaw":
            return ulaw_decode(data)
        if self.wire.encoding == "alaw":
            # A-law has no code for zero, and silence must stay silence.
            samples = alaw_decode(data)
            return np.where(np.abs(samples) <= _ALAW_QUIETEST, np.int16(0), samples)
        whole = len(data) // 2
        self._held = data[2 * whole :]
        return np.frombuffer(data, dtype="<i2", count=whole)

    def _strip_wav_header(self, data: bytes) -> bytes:
        self.saw_wav_header = True
        at = 12
        while at + 8 <= len(data):
            name, size = struct.unpack_from("<4sI", data, at)
            at += 8
            if name == b"data":
                # A stream's header cannot know the size, so it is believed only where metadata follows.
                has_trailer = data[at + size + size % 2 :][:4] in (b"LIST", b"id3 ")
                return data[at : at + size] if has_trailer else data[at:]
            if name == b"fmt " and at + 16 <= len(data):
                self._check_wav_format(*struct.unpack_from("<HHI6xH", data, at))
            at += size + size % 2
        if len(data) > _MAX_WAV_HEADER_BYTES:
            raise AgentError("the agent sent a WAV header that leads to no audio")
        self._held = data
        return b""

    def _check_wav_format(self, tag: int, channels: int, rate_hz: int, bits: int) -> None:
        encoding = _WAV_ENCODINGS.get((tag, bits), f"{bits}-bit format {tag}")
        if (encoding, rate_hz, channels) != (self.wire.encoding, self.wire.rate_hz, 1):
            raise AgentError(
                f"the agent sent a WAV file of {encoding} at {rate_hz} Hz with {channels} channel(s), but the line "
                f"carries mono {self.wire}; change the agent's audio format or the protocol's sample rate"
            )


def _are_plain(*arrays: Audio) -> bool:
    return all(one.dtype == np.float32 and one.strides == (one.itemsize,) for one in arrays)


def _split(data: bytes, count: int) -> list[bytes]:
    size = len(data) // count
    return [data[start : start + size] for start in range(0, len(data), size)]


def _starts_wav(data: bytes) -> bool:
    return data[:4] == b"RIFF" and data[8:12] == b"WAVE"
