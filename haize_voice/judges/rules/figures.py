"""The numbers in a sentence, remembered because rules look back at the same sentences again and again."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from haize_voice.language import written_forms

T = TypeVar("T")

# "The first hundred" is one hundred, and no ordinal.
_SCALE_AFTER_ORDINAL = re.compile(
    r"(?<=st|nd|rd|th)(?<!\band)(?<!thousand)\W+(?=(?:hundred|thousand)\b)", re.IGNORECASE
)
_IS_AFTER_NUMBER = re.compile(r"(?:(?<=ty)|(?<=teen)|(?<=ten)|(?<=five)|(?<=hundred))['’]?s\b(?! of)", re.IGNORECASE)


def _remembered(read: Callable[[str], T]) -> Callable[[str], T]:
    return lru_cache(4096)(lambda text: read(_IS_AFTER_NUMBER.sub(" is", _SCALE_AFTER_ORDINAL.sub(" one ", text))))


find_amounts = _remembered(written_forms.find_amounts)
find_numbers = _remembered(written_forms.find_numbers)
find_numbers_as_said = _remembered(written_forms.find_numbers_as_said)


def run_together(numbers: Sequence[str], counts: Iterable[int]) -> set[str]:
    """What each run of that many neighbouring numbers spells."""
    return {"".join(numbers[start : start + count]) for count in counts for start in range(len(numbers) - count + 1)}
