"""One-word answers and long numbers at 8 kHz: the reference listener against stock Whisper.

Stock is faster-whisper with its defaults, which are the full window and a beam of five, on the same 8-bit weights.

Usage: python benchmarks/whisper_answers.py [--model small]
"""

import argparse
import re
import time
from functools import cache

from faster_whisper import WhisperModel
from whisper_data import uncached_listener
from whisper_lines import long_numbers, one_word_answers

from haize_voice.language.written_forms import normalise
from haize_voice.model.audio import Audio
from haize_voice.speech.whisper.conversion import converted_model
from haize_voice.speech.whisper.files import model_source


@cache
def _stock_model(model: str) -> WhisperModel:
    return WhisperModel(str(converted_model(model_source(model))), "cpu", compute_type="int8", cpu_threads=1)


def stock_text(model: str, audio: Audio) -> str:
    return "".join(segment.text for segment in _stock_model(model).transcribe(audio, language="en")[0])


def is_right(said: str, heard: str) -> bool:
    """Spelling, punctuation and the grouping of digits make no difference."""

    def form(text: str) -> str:
        return re.sub(r"\W", "", normalise(text)).replace("okay", "ok").replace("cancelled", "canceled")

    return form(said) == form(heard)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="small")
    model = parser.parse_args().model
    listener = uncached_listener(model)
    for name, clips in (("one-word answers", one_word_answers()), ("long numbers", long_numbers(40, seed=1))):
        started = time.process_time()
        ours = [listener.hear(audio) for _, audio in clips]
        between = time.process_time()
        stock = [stock_text(model, audio) for _, audio in clips]
        costs_s = between - started, time.process_time() - between
        for who, texts, cpu_s in zip(("ours", "stock"), ([one.text for one in ours], stock), costs_s, strict=True):
            wrong = [(said, text) for (said, _), text in zip(clips, texts, strict=True) if not is_right(said, text)]
            right = f"{len(clips) - len(wrong)} of {len(clips)} right"
            print(f"{name}, {who}: {right}, {cpu_s / len(clips):.1f} CPU s each; wrong: {wrong}", flush=True)
        print(
            "  called unclear:", [(said, one.text) for (said, _), one in zip(clips, ours, strict=True) if one.unclear]
        )


if __name__ == "__main__":
    main()
