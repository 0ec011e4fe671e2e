import numpy as np
import pytest

from haize_voice.cli.perturb import command
from haize_voice.model.errors import InputError
from haize_voice.speech.audio_files import write_audio


def test_another_recording_is_never_overwritten(tmp_path):
    monday, tuesday = tmp_path / "monday.wav", tmp_path / "tuesday.wav"
    write_audio(monday, np.full(800, 0.1, np.float32))
    tuesday.write_bytes(b"a recording")
    with pytest.raises(InputError, match="overwrite"):
        command(monday, tuesday, profile="mobile")
    assert tuesday.read_bytes() == b"a recording"
