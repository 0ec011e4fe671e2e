"""Words without their endings."""

from functools import lru_cache

_INFLECTIONS = ("ing", "ed", "es", "s", "e")


@lru_cache(20_000)
def stem(word: str, endings: tuple[str, ...] = ("ments", "ment", *_INFLECTIONS)) -> str:
    for ending in endings:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word


def uninflected(word: str) -> str:
    """Unlike `stem`, it keeps "payment" apart from "pay", and makes "stopped" one with "stop"."""
    word = stem(word, _INFLECTIONS)
    return word[:-1] if word[-2:-1] == word[-1:] else word
