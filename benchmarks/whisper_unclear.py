"""How often speech is marked unclear, as a call marks it: the listener first, then the reference listener if in doubt.

Sound speech should never be marked. Spoilt speech should be, unless its words were heard rightly.

Usage: python benchmarks/whisper_unclear.py
"""

from collections.abc import Iterator

import numpy as np
from whisper_data import calls, uncached_listener, word_errors
from whisper_lines import SENTENCES, VOICES, long_numbers, on_the_telephone, one_word_answers, replies

from haize_voice.language.written_forms import normalise
from haize_voice.model.audio import Audio, silence, to_samples
from haize_voice.session.transcription import stays_unclear
from haize_voice.speech.synthesis import Synthesiser

Clips = list[tuple[str, Audio]]


def chopped(audio: Audio) -> Audio:
    """The line runs dry for 120 ms after every 240 ms."""
    pieces = np.split(audio, range(to_samples(240), len(audio), to_samples(240)))
    return np.concatenate([part for piece in pieces for part in (piece, silence(to_samples(120)))])


def kinds() -> Iterator[tuple[str, Clips]]:
    speak = Synthesiser().speak
    sentences = [(text, on_the_telephone(speak(text, voice))) for text in SENTENCES for voice in VOICES]
    yield "Harper Valley agent turns", [(text, audio) for _, _, turns in calls("agent") for audio, text in turns]
    yield "one-word answers", one_word_answers()
    yield "single sentences", sentences
    yield "long numbers", long_numbers(40, seed=1)
    yield "long replies", [(" ".join(script), audio) for script, audio in replies(200, seed=1)]
    sample = [(text, audio) for text, audio in sentences if len(text.split()) > 3][::5]
    yield "spoilt: choppy", [(text, chopped(audio)) for text, audio in sample]
    yield "spoilt: played backwards", [(text, audio[::-1].copy()) for text, audio in sample]


def main() -> None:
    listener, reference = uncached_listener("base"), uncached_listener("small")
    for kind, clips in kinds():
        doubted, marked, wordless, unmarked = 0, [], 0, []
        for said, audio in clips:
            heard, unclear = listener.hear(audio, "complete"), False
            if heard.doubtful:
                doubted, first_text, heard = doubted + 1, heard.text, reference.hear(audio)
                unclear = stays_unclear(first_text, heard)
            wordless += not (heard.text or unclear)
            (marked if unclear else unmarked).append((said, heard.text))
        print(f"{kind}: {len(marked)} of {len(clips)} unclear, {doubted} heard twice, {wordless} without words")
        for said, text in unmarked if kind.startswith("spoilt") else marked:
            print(f"  {said!r} as {text!r}: {word_errors([said], [text], normalise):.0%} word errors", flush=True)


if __name__ == "__main__":
    main()
