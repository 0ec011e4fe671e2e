"""Plays a hit's audio with whatever the system has."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from haize_voice.model.audio import to_samples
from haize_voice.speech.audio_files import read_audio, write_audio

_PLAYERS = (("afplay",), ("pw-play",), ("paplay",), ("aplay", "-q"), ("play", "-q"), ("ffplay", "-nodisp", "-autoexit"))


def find_player() -> tuple[str, ...] | None:
    return next((player for player in _PLAYERS if shutil.which(player[0])), None)


def play(player: tuple[str, ...], recording: Path, start_ms: int | None, end_ms: int | None) -> bool:
    """Both sides, between these times, as WAV, which every player reads. Return whether it played."""
    audio = read_audio(recording)[to_samples(start_ms or 0) : None if end_ms is None else to_samples(end_ms)]
    with tempfile.TemporaryDirectory() as folder:
        write_audio(excerpt := Path(folder, "hit.wav"), audio)
        played = subprocess.run([*player, str(excerpt)], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return played.returncode == 0
