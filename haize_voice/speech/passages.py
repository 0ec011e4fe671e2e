"""Recognises one pack of speech, goes back for what Whisper left out, and says how far to trust the result."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any, Literal

import numpy as np

from haize_voice.language.other_languages import UNKNOWN_LANGUAGE
from haize_voice.language.written_forms import normalise
from haize_voice.model.audio import FRAME_MS, to_ms, to_samples
from haize_voice.speech.coverage import Word, suspect_span_ms, words_fit
from haize_voice.speech.dropouts import is_choppy
from haize_voice.speech.foreign import holds_no_english, in_its_own_language
from haize_voice.speech.packing import Pack
from haize_voice.speech.whisper.backend import Decoded, WhisperBackend
from haize_voice.speech.whisper.decoding import decode_safely, first_window_samples
from haize_voice.speech.whisper.features import FULL_WINDOW_SAMPLES
from haize_voice.speech.whisper.lead_in import LONGEST_AUDIO_SAMPLES

Effort = Literal["once", "complete", "accurate", "wide"]
"""`once` is a single pass with no checks, as an agent's recogniser makes. `complete` checks it and fills its gaps.
`accurate` also pays for Whisper's full window where a short one errs. `wide` is a second try, in a window
between the two."""

_SURELY_SPEECH = 0.9
_LEAST_JOINT_CHANCE = 0.25
_MOST_SPLITS = 2
_FEWEST_FOUND_LETTERS, _FEWEST_FOUND_DIGITS = 2, 3
_LIKELY_SPEECH = 0.75
_SHORT_ANSWER_MS = 1200
_SURE_OF_SHORT_ANSWER = 0.6
_LONG_NUMBER = re.compile(r"\d(?: ?\d){6,}|([1-9])(?: ?\1){2,}|0000")
_LEAD_SAMPLES = to_samples(250)
_WIDE_WINDOW_SAMPLES = to_samples(15_000)
"""The full window hears a little better, but takes twice the CPU and 150 MB more."""
_TELLS_LANGUAGE_MS = 800
_PLAINLY_ENGLISH_CONFIDENCE = 0.9
_LEAST_ENGLISH_CHANCE = 0.3


@dataclass(frozen=True)
class ConfidenceLimits:
    """How likely tokens must be. The spare nats are for a first word, which has no context, or a rare name."""

    chance: float
    spare_nats: float
    spare_nats_in_a_row: float
    lone_word_nats: float = 0
    """More for a word that stands alone, whose chance is shared among "Yes.", "yes" and "Yes!"."""

    def is_met(self, decoded: Decoded, chances: list[float]) -> bool:
        least = math.log(self.chance)
        shortfalls = [least - math.log(max(chance, 1e-9)) for chance in chances]
        worst_run = max(accumulate(shortfalls, lambda run, more: max(run, 0) + more), default=0.0)
        in_all = (least - decoded.mean_log_probability) * max(len(decoded.tokens), 2)
        spare_nats = self.spare_nats + self.lone_word_nats * (len(decoded.tokens) <= 2)
        return in_all <= spare_nats and worst_run <= self.spare_nats_in_a_row


_SURE = ConfidenceLimits(chance=0.7, spare_nats=1.0, spare_nats_in_a_row=5.0)
_MADE_OUT = ConfidenceLimits(chance=0.6, spare_nats=1.8, spare_nats_in_a_row=7.0, lone_word_nats=0.5)


@dataclass(frozen=True)
class Passage:
    """A pack, or a part of one, and what was recognised in it."""

    pack: Pack
    decoded: Decoded
    words: tuple[Word, ...] = ()
    """Timed from the start of the pack."""
    doubtful: bool = False
    unclear: bool = False
    language: str = ""
    """The code of another language, which `decoded` is then in."""
    word_chances: tuple[tuple[float, ...], ...] = ()
    """For each English word, how likely each of its tokens was."""


def recognise(backend: WhisperBackend, pack: Pack, effort: Effort, splits: int = _MOST_SPLITS) -> list[Passage]:
    whole = _recognise_whole(backend, pack, effort)
    span_ms = suspect_span_ms(whole.words, pack.voiced) if splits and whole.words else None
    if span_ms is None or is_choppy(pack.audio) or len(parts := pack.split_around(*span_ms)) < 2:
        return [whole]
    pieces = [piece for part in parts for piece in recognise(backend, part, "complete", splits - 1)]
    if not _finds_more(pieces, whole):
        return [whole]
    return [_recognise_whole(backend, piece.pack, effort) for piece in pieces] if effort == "accurate" else pieces


def _finds_more(pieces: list[Passage], whole: Passage) -> bool:
    """Whisper errs less with the whole for context, most of all in a number, so a digit more or less is no find."""
    before, after = (
        normalise(" ".join(word.text for passage in passages for word in passage.words))
        for passages in ([whole], pieces)
    )
    letters, digits = (sum(map(kind, after)) - sum(map(kind, before)) for kind in (str.isalpha, str.isdigit))
    return letters >= _FEWEST_FOUND_LETTERS or digits >= _FEWEST_FOUND_DIGITS


def _recognise_whole(backend: WhisperBackend, pack: Pack, effort: Effort) -> Passage:
    encoded, decoded, lead_samples = _decode(backend, pack, effort)
    # Silero lets some sneezes and distant chatter through. Where it and Whisper both doubt, there are no words.
    joint_chance = pack.speech_chance * math.exp(decoded.mean_log_probability)
    is_noise = pack.speech_chance < _SURELY_SPEECH and joint_chance < _LEAST_JOINT_CHANCE
    text = backend.tokenizer.decode(decoded.tokens)
    if is_noise or not any(map(str.isalnum, text)):
        # It may be a cough, or a short answer that another listener would get.
        is_speech = pack.speech_chance >= _SURELY_SPEECH and not words_fit((), pack.voiced)
        return Passage(pack, Decoded([], 0.0), doubtful=True, unclear=is_speech)
    if effort == "once":
        return Passage(pack, decoded)
    alignment = backend.align(encoded, decoded.tokens, lead_samples + len(pack.audio))
    words = _words(backend, decoded.tokens, [max(at_ms - to_ms(lead_samples), 0) for at_ms in alignment.starts_ms])
    chances = backend.language_chances(encoded) if _may_be_foreign(pack, decoded, text, effort) else {"en": 1.0}
    seems_foreign = chances["en"] < _LEAST_ENGLISH_CHANCE
    if seems_foreign and (own := in_its_own_language(backend, encoded, chances, decoded)):
        return Passage(pack, own[1], words, doubtful=True, unclear=True, language=own[0])
    unclear = seems_foreign or not _MADE_OUT.is_met(decoded, alignment.chances) or not words_fit(words, pack.voiced)
    doubtful = unclear or not _SURE.is_met(decoded, alignment.chances)
    word_chances = _word_chances(backend, decoded.tokens, alignment.chances)
    return Passage(pack, decoded, words, doubtful, unclear, word_chances=word_chances)


def _decode(backend: WhisperBackend, pack: Pack, effort: Effort) -> tuple[Any, Decoded, int]:
    """The encoder's output, the text, and the samples of silence that were put first."""
    if effort == "wide":
        window_samples = max(first_window_samples(backend, len(pack.audio)), _WIDE_WINDOW_SAMPLES)
    else:
        encoded, decoded = decode_safely(backend, pack.audio)
        if effort != "accurate" or not _needs_full_window(backend, pack, decoded):
            return encoded, decoded, 0
        window_samples = FULL_WINDOW_SAMPLES
    # Whisper also errs more on speech that begins with the window's first sample.
    lead_samples = min(_LEAD_SAMPLES, LONGEST_AUDIO_SAMPLES - len(pack.audio))
    return *decode_safely(backend, np.pad(pack.audio, (lead_samples, 0)), window_samples), lead_samples


def _needs_full_window(backend: WhisperBackend, pack: Pack, decoded: Decoded) -> bool:
    """In a short window, Whisper small hears a lone "Yes." as "This", and miscounts a digit that repeats."""
    if first_window_samples(backend, len(pack.audio)) == FULL_WINDOW_SAMPLES or pack.speech_chance < _LIKELY_SPEECH:
        return False
    is_unsure = math.exp(decoded.mean_log_probability) < _SURE_OF_SHORT_ANSWER
    has_long_number = _LONG_NUMBER.search(normalise(backend.tokenizer.decode(decoded.tokens)))
    return bool(has_long_number) or (is_unsure and _voiced_ms(pack) < _SHORT_ANSWER_MS)


def _may_be_foreign(pack: Pack, decoded: Decoded, text: str, effort: Effort) -> bool:
    """Told to write English, Whisper translates other languages. A word or two do not show which one they are in."""
    is_plain = text.isascii() and math.exp(decoded.mean_log_probability) >= _PLAINLY_ENGLISH_CONFIDENCE
    return _voiced_ms(pack) >= _TELLS_LANGUAGE_MS and (effort != "complete" or not is_plain)


def language_in(passages: Sequence[Passage]) -> str:
    """The other language that most of the speech is in. Choppy audio turns any language into nonsense."""
    voiced_ms = Counter[str]()
    for passage in passages:
        voiced_ms[passage.language] += _voiced_ms(passage.pack)
    if not passages or any(is_choppy(one.pack.audio) for one in passages if one.unclear):
        return ""
    if language := max(voiced_ms, key=voiced_ms.__getitem__):
        return language
    is_speech = all(one.pack.speech_chance >= _SURELY_SPEECH for one in passages) and any(
        one.unclear for one in passages
    )
    is_nonsense = is_speech and holds_no_english([word for one in passages for word in one.word_chances])
    return UNKNOWN_LANGUAGE if is_nonsense else ""


def _word_chances(backend: WhisperBackend, tokens: list[int], chances: list[float]) -> tuple[tuple[float, ...], ...]:
    """Without those of punctuation."""
    words: list[list[float]] = []
    for token, chance in zip(tokens, chances, strict=False):
        if any(map(str.isalnum, piece := backend.tokenizer.decode([token]))):
            words += [[]] if piece.startswith(" ") or not words else []
            words[-1].append(chance)
    return tuple(map(tuple, words))


def _voiced_ms(pack: Pack) -> int:
    return int(pack.voiced.sum()) * FRAME_MS


def _words(backend: WhisperBackend, tokens: list[int], starts_ms: list[int]) -> tuple[Word, ...]:
    decode = backend.tokenizer.decode
    firsts = [index for index, token in enumerate(tokens) if not index or decode([token])[:1] == " "]
    words = (
        Word(decode(tokens[first:after]).strip(), starts_ms[first], starts_ms[after])
        for first, after in pairwise([*firsts, len(tokens)])
    )
    return tuple(word for word in words if any(map(str.isalnum, word.text)))


def words_in_recording(passage: Passage) -> list[Word]:
    """Timed from the start of the recording."""
    places = (passage.pack.locate(to_samples(word.start_ms), to_samples(word.end_ms)) for word in passage.words)
    return [
        replace(word, start_ms=to_ms(start), end_ms=to_ms(end))
        for word, (start, end) in zip(passage.words, places, strict=True)
    ]
