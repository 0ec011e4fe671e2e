"""What the Whisper benchmarks share: the Harper Valley calls, two scorers and a listener without a cache."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import jiwer

from haize_voice.model.audio import Audio, to_samples
from haize_voice.runtime.memo import Memo
from haize_voice.speech.audio_files import read_audio
from haize_voice.speech.recognition import Listener, load_backend
from haize_voice.speech.whisper.files import model_source

HARPER_VALLEY = Path(__file__).resolve().parents[2] / "shared" / "data" / "harper-valley"


def calls(role: str) -> Iterator[tuple[str, Audio, list[tuple[Audio, str]]]]:
    """Each call's id, one side's whole channel, and that side's turns with the corpus's own transcripts."""
    if not HARPER_VALLEY.is_dir():
        raise SystemExit("../shared/data/harper-valley is not beside this checkout")
    for file in sorted((HARPER_VALLEY / "transcript").glob("*.json")):
        audio = read_audio(HARPER_VALLEY / "audio" / role / f"{file.stem}.wav")
        turns = []
        for segment in sorted(json.loads(file.read_text()), key=lambda each: each["start_ms"]):
            text = re.sub(r"\[.*?\]|<.*?>", " ", segment["human_transcript"]).strip()
            if segment["speaker_role"] == role and text:
                start = to_samples(segment["start_ms"])
                turns.append((audio[start : start + to_samples(segment["duration_ms"])], text))
        yield file.stem, audio, turns


def plain(text: str) -> str:
    """The ordinary scorer's form: lower case without punctuation, and figures left as figures."""
    return " ".join(re.sub(r"[^\w\s']", "", text.lower().replace("-", " ")).split())


def word_errors(references: list[str], heard: list[str], form: Callable[[str], str]) -> float:
    return jiwer.wer(list(map(form, references)), list(map(form, heard)))


def uncached_listener(model: str, backend: str = "ctranslate2") -> Listener:
    return Listener(load_backend(model_source(model), backend, "cpu"), Memo(None, 0))
