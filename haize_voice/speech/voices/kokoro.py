"""Kokoro voices: one offline model, and a small file for each speaker."""

import json
import textwrap
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from haize_voice.model.audio import Audio
from haize_voice.model.errors import InputError, ModelError, unknown_name
from haize_voice.runtime.downloads import fetch_file
from haize_voice.runtime.memo import load_once
from haize_voice.speech.voices.piper import english_phonemes
from haize_voice.speech.voices.sentences import Sentence
from haize_voice.speech.voices.voice_model import VoiceModel

# As the makers list them. The first letter is the language that a voice was made for, and the second its gender.
_SPEAKERS = {
    "af": "heart alloy aoede bella jessica kore nicole nova river sarah sky",
    "am": "adam echo eric fenrir liam michael onyx puck santa",
    "bf": "alice emma isabella lily",
    "bm": "daniel fable george lewis",
    "ef": "dora",
    "em": "alex santa",
    "ff": "siwis",
    "hf": "alpha beta",
    "hm": "omega psi",
    "if": "sara",
    "im": "nicola",
    "jf": "alpha gongitsune nezumi tebukuro",
    "jm": "kumo",
    "pf": "dora",
    "pm": "alex santa",
    "zf": "xiaobei xiaoni xiaoxiao xiaoyi",
    "zm": "yunjian yunxi yunxia yunyang",
}
NAMES = tuple(f"{group}_{name}" for group, names in _SPEAKERS.items() for name in names.split())
AMERICAN, BRITISH = "a", "b"

_HUB_REPO = "onnx-community/Kokoro-82M-v1.0-ONNX"
_MODEL_FILE = "onnx/model_quantized.onnx"
_TOKENS_FILE = "tokenizer.json"
_SAMPLE_RATE = 24_000
_STYLE_WIDTH = 256
_MOST_PHONEMES = 120
"""About seven seconds. The model takes 510, but its memory grows with their number."""
_RESPELT = str.maketrans({"r": "ɹ", "x": "k", "ɬ": "l", "ʲ": "j"})
"""eSpeak's symbols that Kokoro did not meet in English."""


def check_name(name: str) -> None:
    if name not in NAMES:
        raise InputError(unknown_name("Kokoro voice", name, NAMES))


class KokoroFiles:
    """Kokoro as a folder or a hub repository has it. What a folder lacks comes from the makers' repository."""

    def __init__(self, repo_or_folder: str | None) -> None:
        self._source = repo_or_folder or _HUB_REPO
        self.model = VoiceModel(partial(self._file, _MODEL_FILE))

    def identity(self, name: str) -> str:
        """Changes whenever the voice may sound different. It needs no download."""
        own = filter(None, map(self._in_folder, (_MODEL_FILE, _voice_file(name))))
        return f"kokoro {self._source} {_MODEL_FILE} {name} {[file.stat().st_mtime_ns for file in own]}"

    def fetch(self, name: str) -> None:
        """Have its files at hand. The small ones come first, since a mistake is likelier there."""
        self._styles(name)
        self._token_ids()
        self._file(_MODEL_FILE)

    def sentences(self, text: str, name: str) -> Iterator[Sentence]:
        for phonemes in english_phonemes(text, is_british=name.startswith(BRITISH)):
            respelt = phonemes.translate(_RESPELT).replace("n\u0329", "ən").replace("l\u0329", "əl")
            for piece in _pieces(respelt):
                yield Sentence(piece, _SAMPLE_RATE, partial(self._speak, piece, name))

    def _speak(self, phonemes: str, name: str) -> Audio:
        known, styles = self._token_ids(), self._styles(name)
        ids = [known[each] for each in phonemes if each in known]
        inputs = {
            "input_ids": np.array([[0, *ids, 0]], np.int64),
            "style": styles[None, len(ids)],
            "speed": np.ones(1, np.float32),
        }
        return np.asarray(self.model.run(None, inputs)[0], np.float32).ravel()

    def _token_ids(self) -> dict[str, int]:
        file = self._file(_TOKENS_FILE)
        try:
            return dict(json.loads(file.read_bytes())["model"]["vocab"])
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{file} is not Kokoro's tokenizer: {error!r}") from error

    def _styles(self, name: str) -> Audio:
        """A row for each number of phonemes."""
        try:
            file = self._file(_voice_file(name))
        except ModelError as error:
            raise ModelError(f"{error}. `models.kokoro` names a folder with {_voice_file(name)} in it") from error
        values = np.fromfile(file, "<f4")
        if len(values) % _STYLE_WIDTH or len(values) <= _MOST_PHONEMES * _STYLE_WIDTH or not np.isfinite(values).all():
            raise ModelError(f"{file} is not a Kokoro voice, which is 510 rows of {_STYLE_WIDTH} 32-bit floats")
        return values.reshape(-1, _STYLE_WIDTH)

    def _in_folder(self, filename: str) -> Path | None:
        file = Path(self._source).expanduser() / filename
        return file if file.is_file() else None

    def _file(self, filename: str) -> Path:
        is_folder = Path(self._source).expanduser().is_dir()
        return self._in_folder(filename) or fetch_file(_HUB_REPO if is_folder else self._source, filename)


@load_once
def kokoro_files(repo_or_folder: str | None) -> KokoroFiles:
    return KokoroFiles(repo_or_folder)


def _voice_file(name: str) -> str:
    return f"voices/{name}.bin"


def _pieces(phonemes: str) -> list[str]:
    """A long sentence is cut after a comma where it has one, and otherwise between two words."""
    if len(phonemes) <= _MOST_PHONEMES:
        return [phonemes] if any(map(str.isalpha, phonemes)) else []
    comma = phonemes.rfind(", ", _MOST_PHONEMES // 4, _MOST_PHONEMES)
    width = min(_MOST_PHONEMES, len(phonemes) * 2 // 3)
    end = comma + 1 if comma > 0 else len(textwrap.wrap(phonemes, width)[0])
    return [*_pieces(phonemes[:end]), *_pieces(phonemes[end:].lstrip())]
