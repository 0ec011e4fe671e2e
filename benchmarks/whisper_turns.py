"""CPU time to hear typical agent turns.

Usage: python benchmarks/whisper_turns.py [MODEL ...]
"""

import sys
import time

from whisper_data import uncached_listener, word_errors

from haize_voice.language.written_forms import normalise
from haize_voice.model.audio import SAMPLE_RATE_HZ
from haize_voice.speech.synthesis import Synthesiser

TURNS = [
    "Am I speaking with Jordan Miller?",
    "Thank you. Before we go on, could you confirm your date of birth for me?",
    "Your balance is $1,250.40. Would you be able to make a payment today?",
    "I understand. I have noted that you would like us to stop calling, and I will send you a letter that "
    "confirms it. Is there anything else that I can help you with?",
]


def main() -> None:
    clips = [Synthesiser().speak(turn) for turn in TURNS]
    print("seconds of speech:", *(f"{len(clip) / SAMPLE_RATE_HZ:.1f}" for clip in clips))
    for model in sys.argv[1:] or ["tiny", "base", "small"]:
        listener = uncached_listener(model)
        listener.transcribe(clips[0])
        heard, costs_s = [], []
        for clip in clips:
            started = time.process_time()
            heard.append(listener.transcribe(clip))
            costs_s.append(time.process_time() - started)
        a_minute_s = sum(costs_s) / sum(map(len, clips)) * SAMPLE_RATE_HZ * 60
        print(f"{model}: CPU s", *(f"{cost:.2f}" for cost in costs_s), end="; ")
        print(
            f"{a_minute_s:.1f} a minute of speech; {word_errors(TURNS, heard, normalise):.1%} word errors", flush=True
        )


if __name__ == "__main__":
    main()
