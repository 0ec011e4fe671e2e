"""Word errors on whole Harper Valley agent channels, as `haize-voice transcribe` hears them.

Usage: python benchmarks/whisper_files.py [MODEL ...]
"""

import sys
import time

from whisper_data import calls, plain, uncached_listener, word_errors

from haize_voice.language.written_forms import normalise


def main() -> None:
    names, channels, turns = zip(*calls("agent"), strict=True)
    references = [" ".join(text for _, text in each) for each in turns]
    for model in sys.argv[1:] or ["base", "small"]:
        listener = uncached_listener(model)
        started = time.process_time()
        heard = [listener.transcribe(audio) for audio in channels]
        print(f"{model}: {(time.process_time() - started) / len(names):.1f} CPU s a file")
        for label, form in (("figures left alone", plain), ("numbers normalised", normalise)):
            each = [word_errors([said], [text], form) for said, text in zip(references, heard, strict=True)]
            listing = " ".join(f"{errors:.1%}" for errors in each)
            print(f"  {label}: {word_errors(references, heard, form):.1%} in all; by file {listing}", flush=True)


if __name__ == "__main__":
    main()
