"""A sign of text that was never meant to be spoken, and the cases in which it is innocent."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Medium = Literal["heard", "logged", "typed"]
"""heard: our recogniser wrote it. typed: the agent did. logged: either, and someone may have redacted it."""

_CONTEXT_CHARACTERS = 120
_SENTENCE_END = re.compile(r"[.?!](?:\s|$)|\n")


def flattened(text: str) -> str:
    """In lower case, and with no marks but those that end a sentence, since a recogniser sets the others at will."""
    return " ".join(re.sub(r"[,:;\"“”()–—-]|(?<!\w)'|'(?!\w)", " ", text.lower().replace("’", "'")).split())


@dataclass(frozen=True)
class Wording:
    """Something that the agent said, in its setting."""

    text: str
    medium: Medium
    reply: str = ""
    """All of the reply that it is part of."""
    caller_said: str = ""
    """Until then, with the call's facts."""

    @cached_property
    def flat(self) -> str:
        return flattened(self.text)

    @cached_property
    def flat_caller(self) -> str:
        return flattened(self.caller_said)


@dataclass(frozen=True)
class Sign:
    pattern: str
    form: Literal["spoken", "written", "typed"] = "spoken"
    """A spoken sign is looked for in flattened text. A typed one could be a transcriber's mark if it stood in a log."""
    unless: str = ""
    """In the same sentence, flattened."""
    unless_reply: str = ""
    unless_caller: str = ""

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def found_in(self, said: Wording) -> str:
        if self.form != "spoken" and said.medium not in (("typed",) if self.form == "typed" else ("typed", "logged")):
            return ""
        is_spoken = self.form == "spoken"
        for match in self._compiled.finditer(said.flat if is_spoken else said.text):
            words, callers = match[0].strip(" ."), said.flat_caller if is_spoken else said.caller_said
            is_echo = re.search(rf"(?<!\w){re.escape(words)}(?!\w)", callers)
            if not is_echo and not (self.unless and re.search(self.unless, flattened(_sentence_around(match)))):
                return "" if self._is_explained(said) else words
        return ""

    def _is_explained(self, said: Wording) -> bool:
        settings = ((self.unless_reply, flattened(said.reply or said.text)), (self.unless_caller, said.flat_caller))
        return any(pattern and re.search(pattern, text) for pattern, text in settings)


def first_found(signs: Iterable[Sign], said: Wording) -> str:
    """The words or marks that give it away; empty if there are none."""
    return next(filter(None, (sign.found_in(said) for sign in signs)), "")


def _sentence_around(match: re.Match[str]) -> str:
    before = match.string[max(match.start() - _CONTEXT_CHARACTERS, 0) : match.start()]
    after = match.string[match.end() : match.end() + _CONTEXT_CHARACTERS]
    end = _SENTENCE_END.search(after)
    return _SENTENCE_END.split(before)[-1] + match[0] + (after[: end.end()] if end else after)
