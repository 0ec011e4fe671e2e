"""How often Whisper gets the meaning of each voice's short answers, dates and amounts on a clean line.

Usage: python benchmarks/whisper_voices.py [VOICE ...]
"""

import os
import sys
import tempfile
import time

from whisper_data import uncached_listener

from haize_voice.files.settings import load_settings
from haize_voice.language.meaning import meaning_margin
from haize_voice.model.audio import SAMPLE_RATE_HZ
from haize_voice.speech.synthesis import Synthesiser

ANSWERS = [
    "No.", "Yes.", "Yeah.", "Nope.", "Speaking.", "Stop.", "That's right.", "No, I can't.", "This is Jordan Miller.",
    "I can pay $1,250.40.", "I can do $15.", "I can do $50 today.", "$1,095.75.",
    "1984-03-09.", "It's 1971-11-23.", "My PIN is 0417.",
]  # fmt: skip


def main() -> None:
    listener, synthesiser = uncached_listener("base"), Synthesiser(load_settings())
    for voice in sys.argv[1:] or ["ljspeech", "john", "cori"]:
        synthesiser.speak("Warming up.", voice)
        started = time.process_time()
        clips = [synthesiser.speak(answer, voice) for answer in ANSWERS]
        cost = (time.process_time() - started) / sum(map(len, clips)) * SAMPLE_RATE_HZ
        heard = zip(ANSWERS, map(listener.transcribe, clips), strict=True)
        misses = {said: text for said, text in heard if meaning_margin(said, text, ()) <= 0}
        understood = f"{len(ANSWERS) - len(misses)} of {len(ANSWERS)} understood"
        print(f"{voice}: {understood}; {cost:.2f} CPU s a second; misheard: {misses}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["HAIZE_VOICE_CACHE"]:
        main()
