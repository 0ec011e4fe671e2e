"""How long English words take to say."""

import re

from haize_voice.language.spoken_forms import to_spoken

# Fitted to three synthetic voices.
_WORD_MS, _LETTER_MS, _LAST_WORD_MS = 40, 45, 130
_SPELT_CHARACTER_MS = 260
_TIME_OF_DAY = re.compile(r"\d[ap]\.?m|^p\.?m\b|^a\.m")
_TITLE = re.compile(r"(?:Mr|Mrs|Ms|Dr|St)\.?")


def usual_ms(word: str) -> int:
    """How long the voice sounds in a word as Whisper writes it."""
    spoken = "mister" if _TITLE.fullmatch(word) else to_spoken(word)
    said_ms = _WORD_MS * len(spoken.split()) + _LETTER_MS * sum(map(str.isalnum, spoken))
    is_spelt = (word != "I" and word == word.upper()) or bool(_TIME_OF_DAY.search(word))
    spelt_ms = _SPELT_CHARACTER_MS * sum(map(str.isalnum, word)) if is_spelt else 0
    return max(said_ms, spelt_ms, _WORD_MS) + _LAST_WORD_MS * word.endswith((".", ",", "?", "!"))
