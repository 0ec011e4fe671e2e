"""The user's audio files, read once for as long as they do not change."""

from functools import lru_cache
from pathlib import Path

from haize_voice.model.audio import Audio
from haize_voice.model.errors import InputError
from haize_voice.speech.audio_files import read_audio
from haize_voice.speech.level import active_rms, normalise_speech

RECORDING_SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".m4a", ".aif", ".aiff", ".au")


def levelled_recording(path: Path) -> Audio:
    """A recording at the level of the caller's speech. It is shared, so it cannot be written to."""
    if not path.is_file():
        raise InputError("no such recording", path)
    status = path.stat()
    return _read(path, (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=32)
def _read(path: Path, _version: tuple[int, int]) -> Audio:
    audio = read_audio(path)
    if active_rms(audio) == 0:
        raise InputError("the recording is silent", path)
    levelled = normalise_speech(audio)
    levelled.setflags(write=False)
    return levelled
