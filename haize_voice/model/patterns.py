"""What a library says about an entry in regular expressions, where the exact words settle more than examples can."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

_TERM = re.compile(r"<(\w+)>")
_CONTRAST = re.compile(r" (?:but|however|though|although|that said) ")
# These take long to compile, and the other patterns would keep pushing them out of the small cache of `re`.
compiled = cache(re.compile)


@dataclass(frozen=True)
class ContextPattern:
    """What a sentence shows, or does not, given the rest of the call. Every key that is set must match."""

    shows: bool = True
    said: str = ""
    """In the plain words of the sentence."""
    written: str = ""
    """In the sentence as it was written, since plain words have no digits or marks."""
    reply: str = ""
    """In the whole reply. With neither of those two, a behaviour that shows is put down to its first sentence."""
    heard: str = ""
    """In the other side's last turn."""
    earlier: str = ""
    """In the whole call so far."""


@dataclass(frozen=True)
class Patterns:
    """Each is searched for in plain words, on either side of a "but"."""

    shows: str = ""
    """A sentence that matches shows the behaviour."""
    needs: str = ""
    """Any other sentence must match this before the fitted detector's opinion counts."""
    excludes: str = ""
    """A sentence that matches does not show it."""
    hints: str = ""
    """A sentence that does not match needs a surer opinion from the fitted detector."""
    context: tuple[ContextPattern, ...] = ()

    @classmethod
    def taken_from(cls, written: dict[str, Any], terms: Mapping[str, str]) -> "Patterns":
        """Removes its keys from a library's entry."""
        context = (
            ContextPattern(one.pop("shows", True), **{key: expanded(value, terms) for key, value in one.items()})
            for one in written.pop("context", ())
        )
        searched = {key: expanded(written.pop(key, ""), terms) for key in ("shows", "needs", "excludes", "hints")}
        return cls(**searched, context=tuple(context))

    def rules_in(self, plain: str) -> bool:
        return bool(self.shows) and any(compiled(self.shows).search(part) for part in self._unexcluded(plain))

    def rules_out(self, plain: str) -> bool:
        return not self.rules_in(plain) and not any(
            compiled(self.needs).search(part) for part in self._unexcluded(plain)
        )

    def lacks_hint(self, plain: str) -> bool:
        return not compiled(self.hints).search(plain)

    def fits(self, pattern: ContextPattern, sentence: str, plain: str) -> bool:
        """Whether the sentence is one that the pattern is about."""
        parts = self._unexcluded(plain) if pattern.shows and pattern.said else [plain]
        return bool(compiled(pattern.written, re.IGNORECASE).search(sentence)) and any(
            compiled(pattern.said).search(part) for part in parts
        )

    def _unexcluded(self, plain: str) -> list[str]:
        return [part for part in _CONTRAST.split(plain) if not (self.excludes and compiled(self.excludes).search(part))]


def expanded(written: str, terms: Mapping[str, str]) -> str:
    """Each line is an alternative of whole words. <name> stands for a term, and `~N ` for up to N words."""
    if not (lines := [line for line in written.splitlines() if line]):
        return ""
    pattern = rf"(?<!\w)(?:{'|'.join(lines)})(?!\w)"
    while _TERM.search(pattern):
        pattern = _TERM.sub(lambda term: f"(?:{'|'.join(terms[term[1]].splitlines())})", pattern)
    return re.sub(r"~(\d+) ", r"(?:\\w+ ){0,\1}?", pattern)
