"""Piper voices: offline, and the same bit for bit each time."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from haize_voice.model.audio import Audio, silence, to_samples
from haize_voice.model.errors import InputError, ModelError
from haize_voice.runtime.downloads import fetch_file
from haize_voice.runtime.logs import log
from haize_voice.runtime.memo import load_once
from haize_voice.runtime.onnx import open_session
from haize_voice.speech.audio_files import resample
from haize_voice.speech.level import normalise_speech, trim_quiet

SHORT_NAMES = {"john": "en_US-john-medium", "ljspeech": "en_US-ljspeech-medium", "cori": "en_GB-cori-high"}
_HUB_REPO = "rhasspy/piper-voices"
_HUB_NAME = re.compile(
    r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<name>\w+)-(?P<quality>x_low|low|medium|high)"
)
_LETTER_A = re.compile(r"(?<=[\w,] )A(?= |,)(?! [A-Z]{2})|\bA(?=,| [A-Z]\b| as in\b)")
"""Within a sentence, or before another letter. eSpeak would say the article."""
_SENTENCE_PAUSE_MS = 200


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


def load(voice: str) -> None:
    _load(_split_speaker(voice)[0])


def speak(text: str, voice: str) -> Audio:
    model, speaker = _split_speaker(voice)
    piper = _load(model)
    from piper import SynthesisConfig

    # Piper's noise cannot be seeded, so only its absence repeats.
    config = SynthesisConfig(speaker_id=_speaker_id(piper, voice, speaker), noise_scale=0.0, noise_w_scale=0.0)
    pieces: list[Audio] = []
    for chunk in piper.synthesize(_respelt(text), config):
        sentence = trim_quiet(resample(chunk.audio_float_array, chunk.sample_rate))
        pieces += [normalise_speech(sentence), silence(to_samples(_SENTENCE_PAUSE_MS))]
    return np.concatenate(pieces or [silence(0)])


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


def _model_file(model: str) -> Path:
    if parts := _HUB_NAME.fullmatch(model):
        stem = "/".join([*parts.group("language", "locale", "name", "quality"), model])
        fetch_file(_HUB_REPO, f"{stem}.onnx.json")
        return fetch_file(_HUB_REPO, f"{stem}.onnx")
    file = Path(model).expanduser()
    for needed in (file, Path(f"{file}.json")):
        if not needed.is_file():
            raise InputError("no such file; a Piper voice is an .onnx file with an .onnx.json beside it", needed)
    return file


@load_once
def _load(model: str) -> Any:
    log.info("loading the TTS model %s", model)
    file = _model_file(model)
    from piper import PiperConfig, PiperVoice

    try:
        config = PiperConfig.from_dict(json.loads(Path(f"{file}.json").read_bytes()))
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{file}.json does not describe a Piper voice: {error!r}") from error
    piper = PiperVoice(session=open_session(file), config=config)
    piper.phonemize("a")  # Loads eSpeak.
    return piper
