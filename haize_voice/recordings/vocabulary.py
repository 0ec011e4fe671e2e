"""How ordinary an English word is. Whisper's tokenizer has a token for each frequent word, in order of frequency."""

import re
from typing import Literal

from haize_voice.language.common_words import ALSO_NAMES, COMMON, CONTRACTION
from haize_voice.language.number_words import CARDINALS, ORDINALS
from haize_voice.speech.whisper.files import load_tokenizer, model_source

WordClass = Literal["common", "ordinary", "word or name", "unknown"]

_COMMON_RANK = 1200
_RARE_RANK = 10_000
_ENDINGS = re.compile(r"(?:s|es|d|ed|ing|ly)$")


class Vocabulary:
    def __init__(self, whisper_model: str) -> None:
        self._tokenizer = load_tokenizer(model_source(whisper_model))

    def class_of(self, word: str) -> WordClass:
        """For a word in lower case. A word with hyphens is as rare as its rarest part."""
        if COMMON.fullmatch(word):
            return "common"
        classes = {self._class_of_part(part) for part in CONTRACTION.sub("", word).split("-") if part}
        rarest_first: tuple[WordClass, ...] = ("unknown", "word or name", "ordinary")
        return next((found for found in rarest_first if found in classes), "common")

    def _class_of_part(self, word: str) -> WordClass:
        if ALSO_NAMES.fullmatch(word):
            return "word or name"
        rank, capitalised_rank = self._rank(word), self._rank(word.title())
        if COMMON.fullmatch(word) or word in CARDINALS or word in ORDINALS:
            return "common"
        if rank is None:
            stem = _ENDINGS.sub("", word)
            is_inflected = capitalised_rank is None and len(stem) > 4 and (self._rank(stem) or self._rank(f"{stem}e"))
            return "ordinary" if is_inflected else "unknown"
        if capitalised_rank is not None and rank > max(capitalised_rank, _RARE_RANK):
            return "unknown"
        return "common" if rank < _COMMON_RANK and len(word) > 1 else "ordinary"

    def _rank(self, word: str) -> int | None:
        rank: int | None = self._tokenizer.token_to_id(f"Ġ{word}")  # The mark stands for a space.
        return rank
