"""The agent's text on its way to the caller: gathered into sentences, and spoken one at a time."""

import re
import textwrap
from collections import deque
from dataclasses import dataclass, replace
from itertools import accumulate

from haize_voice.language.sentences import sentence_spans
from haize_voice.language.spoken_forms import to_spoken
from haize_voice.language.ssml import without_ssml
from haize_voice.model.audio import to_ms, to_samples
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import MAX_REPLY_CHARACTERS, Spoken, Words

_LONGEST_SENTENCE_CHARACTERS = 400
# How long the rest of a reply is awaited. Pieces may break within a word or a figure, so only a full stop is trusted.
_AFTER_FULL_STOP_SAMPLES, _MID_SENTENCE_SAMPLES = to_samples(300), to_samples(3000)
_BREAK = re.compile(r"[.?!…][\"'”’)]*\s+|\n\s*")
_FULL_STOP = re.compile(r"(?:[?!…]|(?<!\d)\.)[\"'”’)]*\s*$")


@dataclass(frozen=True)
class _Playing:
    sentence: Words
    start: int
    end: int
    words: list[tuple[int, str]]
    """Each with the time at which half of it has been said."""


class SpeechQueue:
    def __init__(self) -> None:
        self._waiting: deque[Words] = deque()
        self._unfinished: Words | None = None
        self._last_piece_at = 0
        self._playing: _Playing | None = None
        self._untaken: deque[tuple[int, str]] = deque()

    @property
    def current(self) -> Words | None:
        """The sentence that is playing, or about to."""
        return self._playing.sentence if self._playing else next(iter(self._waiting), self._unfinished)

    @property
    def upcoming(self) -> str | None:
        """The sentence to give to `play` now."""
        return self._waiting[0].text if self._waiting and self._playing is None else None

    def add(self, piece: Words, now: int) -> None:
        if before := self._unfinished:
            yields_to = before.yields_to if not piece.text.strip() else piece.yields_to
            piece = replace(piece, text=before.text + piece.text, yields_to=yields_to, then=piece.then or before.then)
        if len(piece.text) + sum(len(sentence.text) for sentence in self._waiting) > MAX_REPLY_CHARACTERS:
            raise AgentError(f"the agent's reply is over the limit of {MAX_REPLY_CHARACTERS:,} characters", "oversized")
        text, self._last_piece_at = piece.text, now
        breaks = {match.end() for match in _BREAK.finditer(text)}
        ends = [start for start, _ in sentence_spans(text) if start in breaks] if breaks else []
        for start, end in zip([0, *ends], ends, strict=False):
            self._queue(replace(piece, text=text[start:end], then=None))
        rest = replace(piece, text=text[max(ends, default=0) :])
        self._unfinished = rest if rest.text.strip() or rest.then else None
        if piece.is_last:
            self.flush()

    def flush(self) -> None:
        if self._unfinished:
            self._queue(self._unfinished)
            self._unfinished = None

    def _queue(self, sentence: Words) -> None:
        text = without_ssml(sentence.text)
        *parts, last = textwrap.wrap(text, _LONGEST_SENTENCE_CHARACTERS, break_on_hyphens=False) or [""]
        self._waiting += [replace(sentence, text=part, then=None) for part in parts]
        if last or sentence.then:
            self._waiting.append(replace(sentence, text=last))

    def play(self, start: int, samples: int) -> None:
        """The upcoming sentence has this long. A word's share of that goes by the length of its spoken form."""
        sentence = self._waiting.popleft()
        words = sentence.text.split()
        lengths = [len(to_spoken(word)) + 1 for word in words]
        middles = (end - length / 2 for end, length in zip(accumulate(lengths), lengths, strict=True))
        times = [start + round(samples * middle / sum(lengths)) for middle in middles]
        self._playing = _Playing(sentence, start, start + samples, list(zip(times, words, strict=True)))
        self._untaken += self._playing.words

    def advance(self, now: int) -> tuple[Words, int] | None:
        """The sentence that has just ended, if one has, with its length in milliseconds."""
        if self._unfinished:
            has_stopped = _FULL_STOP.search(self._unfinished.text[-20:]) and not self._unfinished.then
            if now - self._last_piece_at >= (_AFTER_FULL_STOP_SAMPLES if has_stopped else _MID_SENTENCE_SAMPLES):
                self.flush()
        if self._playing is None or now < self._playing.end:
            return None
        ended, self._playing = self._playing, None
        return ended.sentence, to_ms(ended.end - ended.start)

    def cut(self, now: int) -> Spoken:
        """Drop all that has not been said, and tell how far the playing sentence had come."""
        playing, self._playing, self._unfinished = self._playing, None, None
        self._waiting.clear()
        self._untaken = deque(timed for timed in self._untaken if timed[0] <= now)
        said = " ".join(word for at, word in playing.words if at <= now) if playing else ""
        return Spoken(said, to_ms(max(now - playing.start, 0)) if playing else 0, was_interrupted=True)

    def take_words(self, now: int) -> str:
        """Those said since the last time."""
        words = []
        while self._untaken and self._untaken[0][0] <= now:
            words.append(self._untaken.popleft()[1])
        return " ".join(words)
