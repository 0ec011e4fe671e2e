"""CPU time and word errors of the back ends on Harper Valley turns, behind the same voice detection.

Usage: OMP_NUM_THREADS=1 python benchmarks/whisper_backends.py [--model base] [--roles agent caller]
"""

import argparse
import time

from whisper_data import calls, uncached_listener, word_errors

from haize_voice.language.written_forms import normalise
from haize_voice.speech.recognition import BACKENDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument("--roles", nargs="+", default=["agent"], choices=["agent", "caller"])
    parser.add_argument("--backends", nargs="+", default=BACKENDS, choices=BACKENDS)
    arguments = parser.parse_args()
    turns = [turn for role in arguments.roles for _, _, each in calls(role) for turn in each]
    for backend in arguments.backends:
        listener = uncached_listener(arguments.model, backend)
        listener.transcribe(turns[0][0])
        started = time.process_time()
        heard = [listener.transcribe(audio) for audio, _ in turns]
        cpu_s = (time.process_time() - started) / len(turns)
        errors = word_errors([text for _, text in turns], heard, normalise)
        print(f"{backend}: {len(turns)} turns, {cpu_s:.2f} CPU s a turn, {errors:.1%} word errors", flush=True)


if __name__ == "__main__":
    main()
