"""Whether speech is in another language. Told to write English, Whisper translates it or makes nonsense of it."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from haize_voice.language.other_languages import LANGUAGE_NAMES
from haize_voice.speech.whisper.backend import Decoded, WhisperBackend

_LEAST_LANGUAGE_CHANCE = 0.6
_SPARE_TOKENS = 30
_MADE_OUT_CHANCE = 0.6
_MOST_MADE_OUT_SHARE = 0.4
_MOST_NONSENSE_CHANCE = 0.55
_FEWEST_WORDS, _ENGLISH_PHRASE_WORDS, _ENGLISH_OPENING_WORDS = 4, 3, 2


def in_its_own_language(
    backend: WhisperBackend, encoded: Any, chances: Mapping[str, float], english: Decoded
) -> tuple[str, Decoded] | None:
    """The language and the words in it. An accent sways Whisper's guess too, but is then better written as English."""
    language = max(chances, key=chances.__getitem__)
    if language not in LANGUAGE_NAMES or chances[language] < _LEAST_LANGUAGE_CHANCE:
        return None
    most_tokens = 3 * len(english.tokens) + _SPARE_TOKENS
    own = backend.decode(encoded, most_tokens, language)
    is_likelier = own.mean_log_probability > english.mean_log_probability
    return (language, own) if is_likelier and 0 < len(own.tokens) < most_tokens else None


def holds_no_english(words: Sequence[Sequence[float]]) -> bool:
    """From the chances of each word's tokens. An English voice that reads Spanish still passes for English.

    Around a hard name, or in a poor voice, some phrase is made out. In another language only stray words are.
    """
    if len(words) < _FEWEST_WORDS or _mean([chance for word in words for chance in word]) > _MOST_NONSENSE_CHANCE:
        return False
    made_out = [_mean(word) >= _MADE_OUT_CHANCE for word in words]
    longest_run = max((len(list(run)) for is_made_out, run in groupby(made_out) if is_made_out), default=0)
    has_phrase = longest_run >= _ENGLISH_PHRASE_WORDS or all(made_out[:_ENGLISH_OPENING_WORDS])
    return not has_phrase and sum(made_out) <= _MOST_MADE_OUT_SHARE * len(words)


def _mean(chances: Sequence[float]) -> float:
    return math.exp(sum(math.log(max(chance, 1e-9)) for chance in chances) / len(chances))
