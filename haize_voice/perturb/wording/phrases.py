"""Swaps one phrase for its equal. It needs no knowledge of the turn's act."""

import re
from collections.abc import Iterator
from functools import cache

from haize_voice.language.sentence_edits import continued
from haize_voice.perturb.wording.data import load_phrases
from haize_voice.perturb.wording.wording import Rewording

_CLAUSE_START = r"(?:^|(?<=[.?!,] ))"


@cache
def _swaps() -> list[tuple[re.Pattern[str], tuple[str, ...]]]:
    phrases = load_phrases()
    places = (
        (phrases.anywhere, r"\b(?:{})(?![\w'-])"),
        # "Isn't it" and "is not it" differ, as do "I will" and "I'll" with nothing after them.
        (phrases.before_a_word, r"(?<!can )\b(?:{})(?= (?!(?:it|that|this|he|she|there|too|and|but)\b)\w)"),
        (phrases.opening, _CLAUSE_START + r"(?:{})(?= (?!(?:not|so)\b)\w)"),
        (phrases.alone, _CLAUSE_START + r"(?:{})(?=[.?!,]|$)"),
    )
    return [
        (re.compile(place.format("|".join(map(re.escape, sorted(group, key=len, reverse=True)))), re.I), group)
        for groups, place in places
        for group in groups
    ]


def phrase_swaps(source: Rewording) -> Iterator[Rewording]:
    for pattern, group in _swaps():
        if match := pattern.search(source.text):
            before, after = source.text[: match.start()], source.text[match.end() :]
            for phrase in group:
                if phrase.lower() != match[0].lower():
                    yield source.then("phrase", continued(before, phrase + after))
