"""Piper voices: offline, and the same bit for bit each time."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from haize_voice.model.audio import Audio
from haize_voice.model.errors import InputError, ModelError
from haize_voice.runtime.downloads import fetch_file
from haize_voice.runtime.memo import load_once
from haize_voice.speech.voices.sentences import Sentence
from haize_voice.speech.voices.voice_model import VoiceModel

SHORT_NAMES = {"john": "en_US-john-medium", "ljspeech": "en_US-ljspeech-medium", "cori": "en_GB-cori-high"}
_HUB_REPO = "rhasspy/piper-voices"
_HUB_NAME = re.compile(
    r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<name>\w+)-(?P<quality>x_low|low|medium|high)"
)
_LETTER_A = re.compile(r"(?<=[\w,] )A(?= |,)(?! [A-Z]{2})|\bA(?=,| [A-Z]\b| as in\b)")
"""Within a sentence, or before another letter. eSpeak would say the article."""


def is_piper_voice(voice: str) -> bool:
    model, _ = _split_speaker(voice)
    if model.endswith(".onnx"):
        _model_file(model)
        return True
    return _HUB_NAME.fullmatch(model) is not None


def identity(voice: str) -> str:
    """Changes whenever the voice may sound different."""
    model, speaker = _split_speaker(voice)
    if not model.endswith(".onnx"):
        return f"{model}#{speaker}"
    file = _model_file(model)
    return f"{file.resolve()}#{speaker} {file.stat().st_mtime_ns} {Path(f'{file}.json').stat().st_mtime_ns}"


def fetch(voice: str) -> None:
    model, speaker = _split_speaker(voice)
    _speaker_id(_piper(model), voice, speaker)
    _model_file(model)


def model_of(voice: str) -> VoiceModel:
    return _voice_model(_split_speaker(voice)[0])


def sentences(text: str, voice: str) -> Iterator[Sentence]:
    model, speaker = _split_speaker(voice)
    piper = _piper(model)
    speaker_id = _speaker_id(piper, voice, speaker)
    for phonemes in filter(None, piper.phonemize(_respelt(text))):
        yield Sentence("".join(phonemes), piper.config.sample_rate, partial(_speak, piper, phonemes, speaker_id))


def english_phonemes(text: str, is_british: bool) -> list[str]:
    """Of each sentence. They come through Piper, because eSpeak crashes if a process starts it twice."""
    from piper import PiperConfig, PiperVoice

    espeak = {"voice": "en" if is_british else "en-us"}
    described = {"num_symbols": 0, "num_speakers": 1, "audio": {"sample_rate": 0}, "phoneme_id_map": {}}
    speechless: Any = None
    piper = PiperVoice(session=speechless, config=PiperConfig.from_dict({**described, "espeak": espeak}))
    return ["".join(phonemes) for phonemes in piper.phonemize(_respelt(text))]


def _speak(piper: Any, phonemes: list[str], speaker_id: int | None) -> Audio:
    from piper import SynthesisConfig

    # Piper's noise cannot be seeded, so only its absence repeats.
    config = SynthesisConfig(speaker_id=speaker_id, noise_scale=0.0, noise_w_scale=0.0)
    audio = np.asarray(piper.phoneme_ids_to_audio(piper.phonemes_to_ids(phonemes), config), np.float32)
    return audio / max(np.abs(audio).max(), np.float32(1e-8))


def _respelt(text: str) -> str:
    """Piper reads double brackets as phonemes. ljspeech's falling "No." and "Yeah." sound like "Now." and "Dan."."""
    text = re.sub(r"[\[\]]", " ", text)
    text = _LETTER_A.sub("[[ˈeɪ]]", text)
    text = re.sub(r"(?i)(^|[.?!] )(no)\.", r"\1\2!", text)
    return re.sub(r"(?i)(^|[.?!] )(yeah)(?:[.!]|$)", r"\1\2,", text)


def _split_speaker(voice: str) -> tuple[str, str]:
    """A model with many speakers is named as `model#speaker`."""
    model, _, speaker = voice.rpartition("#") if "#" in voice and not voice.endswith(".onnx") else (voice, "", "")
    return SHORT_NAMES.get(model, model), speaker


def _speaker_id(piper: Any, voice: str, speaker: str) -> int | None:
    if not speaker:
        return None
    if speaker.isdecimal() and int(speaker) < piper.config.num_speakers:
        return int(speaker)
    if speaker in piper.config.speaker_id_map:
        return int(piper.config.speaker_id_map[speaker])
    raise InputError(f"the voice {voice!r} has no such speaker; they are numbered 0 to {piper.config.num_speakers - 1}")


def _model_file(model: str, suffix: str = "") -> Path:
    if parts := _HUB_NAME.fullmatch(model):
        stem = "/".join([*parts.group("language", "locale", "name", "quality"), model])
        return fetch_file(_HUB_REPO, f"{stem}.onnx{suffix}")
    file = Path(model).expanduser()
    for needed in (file, Path(f"{file}.json")):
        if not needed.is_file():
            raise InputError("no such file; a Piper voice is an .onnx file with an .onnx.json beside it", needed)
    return Path(f"{file}{suffix}")


@load_once
def _voice_model(model: str) -> VoiceModel:
    return VoiceModel(partial(_model_file, model))


@load_once
def _piper(model: str) -> Any:
    """It can find phonemes without loading the model."""
    file = _model_file(model, ".json")
    from piper import PiperConfig, PiperVoice

    try:
        config = PiperConfig.from_dict(json.loads(file.read_bytes()))
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{file} does not describe a Piper voice: {error!r}") from error
    return PiperVoice(session=_voice_model(model), config=config)
