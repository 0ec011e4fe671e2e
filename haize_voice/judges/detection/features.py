"""What a sentence embedding misses: the exact words, their order, and what is negated."""

from collections.abc import Iterable, Mapping
from itertools import combinations, pairwise

from haize_voice.language.negation import negated_words
from haize_voice.language.plain_words import plain_words
from haize_voice.language.stems import stem

_LONGEST_PHRASE = 4


class Features:
    """Turns a sentence into a set of named features."""

    def __init__(self, word_classes: Mapping[str, Iterable[str]]) -> None:
        self._classes: dict[tuple[str, ...], list[str]] = {}
        for name, phrases in word_classes.items():
            for phrase in phrases:
                self._classes.setdefault(tuple(map(stem, plain_words(phrase).split())), []).append(name)

    def of_words(self, plain: str, is_question: bool) -> set[str]:
        words = plain.split()
        stems = [stem(word) for word in words]
        features = {*stems, *(f"{first} {second}" for first, second in pairwise(["^", *stems, "$"]))}
        features |= {f"not_{stem}" for stem, negated in zip(stems, negated_words(words), strict=True) if negated}
        return features | {"?"} if is_question else features

    def of_classes(self, plain: str) -> set[str]:
        """The word classes present, alone and in pairs. A negated class is a class of its own."""
        found = self._found(plain)
        return {f"@{name}" for name in found} | {
            f"@{first}+{second}" for first, second in combinations(sorted(found), 2)
        }

    def classes_in(self, plain: str) -> set[str]:
        """Their names, negated or not."""
        return {name.removeprefix("not_") for name in self._found(plain)}

    def _found(self, plain: str) -> set[str]:
        words = plain.split()
        stems, negated = [stem(word) for word in words], negated_words(words)
        return {
            f"not_{name}" if negated[start] else name
            for start in range(len(stems))
            for length in range(1, _LONGEST_PHRASE + 1)
            for name in self._classes.get(tuple(stems[start : start + length]), ())
        }
