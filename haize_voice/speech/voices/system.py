"""The operating system's voices, through pyttsx3.

pyttsx3 crashes when threads share it or engines are made twice, so each utterance gets a process: this module, run
as a program.
"""

import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from haize_voice.model.audio import Audio
from haize_voice.model.errors import InputError, ModelError, unknown_name

_TIMEOUT_S = 120
_WORDS_PER_MINUTE = 160


def speak(text: str, name: str) -> Audio:
    """Speak in the named system voice, or in the default one if the name is empty."""
    from haize_voice.speech.audio_files import read_audio

    with tempfile.TemporaryDirectory(prefix="haize-voice-") as folder:
        target = Path(folder) / "speech.wav"
        command = [sys.executable, "-P", "-m", __name__, str(target), name]
        try:
            done = subprocess.run(
                command, input=text.encode(errors="replace"), capture_output=True, timeout=_TIMEOUT_S, check=False
            )
        except subprocess.TimeoutExpired:
            raise ModelError(f"the system voice did not finish within {_TIMEOUT_S} s") from None
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise ModelError(complaint or f"the system voice crashed with exit code {done.returncode}")
        try:
            return read_audio(target)
        except InputError as error:
            raise ModelError(f"the system voice gave no usable audio ({error.problem})") from error


def _choose_voice(engine: Any, name: str) -> None:
    voices = {}
    for voice in engine.getProperty("voices"):
        voices[voice.name.lower()] = voices[voice.id.lower()] = voices[voice.id.rpartition("/")[2].lower()] = voice.id
    if name.lower() not in voices:
        sys.exit(unknown_name("system voice", name, {key for key in voices if "/" not in key}))
    engine.setProperty("voice", voices[name.lower()])


def _main(target: str, name: str) -> None:
    try:
        import pyttsx3

        engine = pyttsx3.init()
    except Exception as error:  # Each platform's driver fails in its own way.
        sys.exit(f"system voices are not available ({error}); on Linux install espeak-ng, or use a Piper voice")
    if name:
        _choose_voice(engine, name)
    engine.setProperty("rate", _WORDS_PER_MINUTE)
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    engine.save_to_file(sys.stdin.buffer.read().decode(), target)
    engine.runAndWait()
    finished.wait(_TIMEOUT_S / 2)  # eSpeak's own thread may still be writing the file.


if __name__ == "__main__":
    _main(*sys.argv[1:])
