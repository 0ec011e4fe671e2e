"""Whether a listener loses a sentence of a long reply at 8 kHz, and what checking for that costs.

Each model hears every reply as the harness uses it, and then in a single pass.

Usage: python benchmarks/whisper_replies.py [--replies 200] [--seed 1] [--models base small]
"""

import argparse
import re
import time
from difflib import SequenceMatcher

from whisper_data import uncached_listener, word_errors
from whisper_lines import replies

from haize_voice.language.written_forms import normalise
from haize_voice.model.audio import SAMPLE_RATE_HZ
from haize_voice.speech.passages import Effort

EFFORTS: dict[str, Effort] = {"base": "complete", "small": "accurate"}


def lost_sentences(sentences: list[str], heard: str) -> list[str]:
    """Those of which less than 40% of the letters were heard in their place."""
    *said, letters = (re.sub(r"\W", "", normalise(text)) for text in (*sentences, heard))
    blocks = SequenceMatcher(None, "".join(said), letters, autojunk=False).get_matching_blocks()
    matched = {place for block in blocks if block.size > 1 for place in range(block.a, block.a + block.size)}
    lost, start = [], 0
    for sentence, own in zip(sentences, said, strict=True):
        if len(matched.intersection(range(start, start + len(own)))) < 0.4 * len(own):
            lost.append(sentence)
        start += len(own)
    return lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replies", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--models", nargs="+", default=EFFORTS, choices=EFFORTS)
    arguments = parser.parse_args()
    scripts, clips = zip(*replies(arguments.replies, arguments.seed), strict=True)
    audio_s = sum(map(len, clips)) / SAMPLE_RATE_HZ
    print(f"{len(clips)} replies, {sum(map(len, scripts))} sentences, {audio_s:.0f} s")
    for model in arguments.models:
        listener = uncached_listener(model)
        for effort in (EFFORTS[model], "once"):
            started = time.process_time()
            hearings = [listener.hear(clip, effort) for clip in clips]
            cost = (time.process_time() - started) / audio_s
            pairs = zip(scripts, hearings, strict=True)
            losses = [(lost, heard) for script, heard in pairs if (lost := lost_sentences(script, heard.text))]
            errors = word_errors([" ".join(script) for script in scripts], [one.text for one in hearings], normalise)
            print(
                f"{model}, {effort}: {sum(not heard.unclear for _, heard in losses)} lose a sentence in silence; "
                f"{sum(one.unclear for one in hearings)} unclear, {sum(one.doubtful for one in hearings)} doubtful; "
                f"{errors:.1%} word errors; {cost:.3f} CPU s a second",
                flush=True,
            )
            for lost, heard in losses:
                print(f"  lost {lost} from {heard}")


if __name__ == "__main__":
    main()
