"""Audio files of any common kind, to and from the harness's one format."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile
import soxr

from haize_voice.files.stored import write_bytes
from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, to_int16
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.speech.audio_headers import is_mp3, structural_problem

LONGEST_AUDIO_S = 4 * 3600
"""For all channels together. That much takes about 1 GB of memory."""

_RATES_HZ = range(1_000, 768_001)
_BLOCK_SAMPLES = 2**18
_UNKNOWN_FRAMES = 2**62
_LOUDEST_SAMPLE = 16.0  # Float files may overshoot 1, but not by this much.
_SOUNDFILE_FORMATS = {"wav": "PCM_16", "flac": "PCM_16", "aiff": "PCM_16", "ogg": "VORBIS"}
_PYAV_FORMATS = {"m4a": ("ipod", "aac"), "opus": ("ogg", "libopus"), "mp3": ("mp3", "libmp3lame")}
# Playlists and the like are left out: FFmpeg would follow them to other files and hosts.
_PYAV_CONTAINERS = "mov,matroska,ogg,mp3,aac,ac3,wav,w64,flac,aiff,au,caf,amr,asf,avi"

_Block = tuple[int, Audio]
"""A sample rate, and samples with one column a channel."""


class _Nameless:
    """A file for a decoder: judged by its content alone, and calm about the wild seeks that damaged headers cause."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.read, self.tell = file, file.read, file.tell

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with suppress(OSError, ValueError, OverflowError):
            self._file.seek(offset, whence)
        return self.tell()


def read_audio(path: Path | str) -> Audio:
    """Read a file, mixing its channels into one."""
    return _mix(read_channels(path))


def read_channels(path: Path | str) -> list[Audio]:
    """Read each channel of a file. What would be misread raises InputError."""
    try:
        with Path(path).open("rb") as file:
            return _decode(file if file.seekable() else io.BytesIO(file.read()))
    except OSError as error:
        raise InputError(f"cannot read this audio file: {(error.strerror or str(error)).lower()}", path) from error
    except InputError as error:
        raise InputError(f"cannot read this audio file: {error}", path) from error


def decode_audio(data: bytes) -> Audio:
    """Read a whole file from memory, mixing its channels into one."""
    try:
        return _mix(_decode(io.BytesIO(data)))
    except InputError as error:
        raise InputError(f"cannot read the audio: {error}") from error


def write_audio(path: Path | str, *channels: Audio) -> None:
    """Write 16-bit audio in the format that the suffix names. The file appears whole or not at all."""
    try:
        write_bytes(path, encode_audio(channels, Path(path).suffix))
    except InputError as error:
        raise InputError(error.problem, path) from error
    except OSError as error:
        raise InputError(f"cannot write this audio file: {(error.strerror or str(error)).lower()}", path) from error


def encode_audio(channels: Sequence[Audio], format: str) -> bytes:
    """The bytes of a wav, flac, aiff, ogg, opus, mp3 or m4a file. Shorter channels end in silence."""
    name = format.lower().lstrip(".")
    if name not in _SOUNDFILE_FORMATS and name not in _PYAV_FORMATS:
        raise InputError(unknown_name("audio format", name, [*_SOUNDFILE_FORMATS, *_PYAV_FORMATS]))
    samples = np.zeros((max(map(len, channels)), len(channels)), np.int16)
    for column, channel in enumerate(channels):
        samples[: len(channel), column] = to_int16(channel)
    encoded = io.BytesIO()
    if name in _PYAV_FORMATS:
        _encode_with_pyav(samples, encoded, *_PYAV_FORMATS[name])
        return encoded.getvalue()
    with soundfile.SoundFile(
        encoded, "w", SAMPLE_RATE_HZ, len(channels), _SOUNDFILE_FORMATS[name], format=name
    ) as file:
        # The Vorbis encoder overflows its stack on one long write.
        for start in range(0, len(samples), SAMPLE_RATE_HZ):
            file.write(samples[start : start + SAMPLE_RATE_HZ])
    return encoded.getvalue()


def resample(audio: Audio, rate_hz: int) -> Audio:
    """Bring audio at another rate to the harness's."""
    return audio if rate_hz == SAMPLE_RATE_HZ else np.asarray(soxr.resample(audio, rate_hz, SAMPLE_RATE_HZ), np.float32)


def _mix(channels: list[Audio]) -> Audio:
    return channels[0] if len(channels) == 1 else np.asarray(np.mean(channels, axis=0), np.float32)


def _decode(file: BinaryIO) -> list[Audio]:
    if problem := structural_problem(file):
        raise InputError(problem)
    opened = _open_with_soundfile(file)
    if opened is None:
        return _gather(_pyav_blocks(file))
    with opened:
        # A WAV file that was streamed says that it has no frames; FFmpeg reads on to its end.
        return _gather(_soundfile_blocks(opened) if opened.frames else _pyav_blocks(file))


def _open_with_soundfile(file: BinaryIO) -> soundfile.SoundFile | None:
    file.seek(0)
    if is_mp3(file.read(3)):
        return None  # libsndfile guesses the length of an MP3 without an index, and stops reading there.
    file.seek(0)
    try:
        return soundfile.SoundFile(_Nameless(file))
    except soundfile.SoundFileError:
        return None


def _soundfile_blocks(file: soundfile.SoundFile) -> Iterator[_Block]:
    if file.frames < _UNKNOWN_FRAMES:
        _check_length(file.frames * file.channels / file.samplerate)
    try:
        while len(block := file.read(_BLOCK_SAMPLES // file.channels, "float32", always_2d=True)):
            yield file.samplerate, block
    except soundfile.SoundFileError as error:
        raise InputError("it is damaged or cut short") from error


def _pyav_blocks(file: BinaryIO) -> Iterator[_Block]:
    import av

    file.seek(0)
    try:
        container = av.open(file, "r", options={"format_whitelist": _PYAV_CONTAINERS}, metadata_errors="ignore")
    except (av.FFmpegError, OSError, ValueError) as error:
        raise InputError("it is damaged, or is not WAV, FLAC, MP3, M4A, Ogg or another known format") from error
    with container:
        if not container.streams.audio:
            raise InputError("it holds no audio")
        to_float = av.AudioResampler(format="flt")
        try:
            for decoded in container.decode(audio=0):
                for frame in to_float.resample(decoded):
                    yield frame.sample_rate, frame.to_ndarray().reshape(frame.samples, -1)
        except (av.FFmpegError, ValueError) as error:
            raise InputError("it is damaged or cut short") from error


def _gather(blocks: Iterable[_Block]) -> list[Audio]:
    """Resample block by block, so that a long file at a high rate is never in memory whole."""
    pieces: list[Audio] = []
    resampler = None
    seconds = 0.0
    for rate_hz, block in blocks:
        _check_block(rate_hz, block)
        seconds += block.size / rate_hz
        _check_length(seconds)
        if resampler is None and rate_hz != SAMPLE_RATE_HZ:
            resampler = soxr.ResampleStream(rate_hz, SAMPLE_RATE_HZ, block.shape[1])
        pieces.append(resampler.resample_chunk(block) if resampler else block)
    if resampler:
        pieces.append(resampler.resample_chunk(pieces[0][:0], last=True))
    if not seconds:
        raise InputError("it holds no audio")
    if not sum(map(len, pieces)):
        raise InputError(f"it lasts less than one sample at {SAMPLE_RATE_HZ} Hz")
    return [np.concatenate([piece[:, column] for piece in pieces]) for column in range(pieces[0].shape[1])]


def _check_block(rate_hz: int, block: Audio) -> None:
    if rate_hz not in _RATES_HZ:
        raise InputError(f"its sample rate of {rate_hz} Hz is outside {_RATES_HZ[0]} to {_RATES_HZ[-1]} Hz")
    if not np.isfinite(block).all():
        raise InputError("some of its samples are NaN or infinite")
    if (peak := np.abs(block).max(initial=0)) > _LOUDEST_SAMPLE:
        raise InputError(f"its floating-point samples reach {peak:g}, where full scale is 1")


def _check_length(seconds: float) -> None:
    if seconds > LONGEST_AUDIO_S:
        raise InputError(f"it is longer than the limit of {LONGEST_AUDIO_S / 3600:g} hours, all channels together")


def _encode_with_pyav(samples: np.typing.NDArray[np.int16], out: BinaryIO, container_name: str, codec: str) -> None:
    import av

    layout = "mono" if samples.shape[1] == 1 else "stereo"
    with av.open(out, "w", format=container_name) as container:
        # Joint stereo leaks one side of a call into the other.
        options = {"joint_stereo": "0"} if codec == "libmp3lame" else {}
        stream = container.add_stream(codec, rate=SAMPLE_RATE_HZ, layout=layout, options=options)
        stream.bit_rate = (16_000 if codec == "libopus" else 40_000) * samples.shape[1]
        if len(samples):
            frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="s16", layout=layout)
            frame.sample_rate, frame.pts = SAMPLE_RATE_HZ, 0
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
