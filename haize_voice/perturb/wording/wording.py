"""A wording of a turn, and what must be heard in it."""

from dataclasses import dataclass

from haize_voice.language.sentence_edits import has_negation, has_phrase
from haize_voice.language.spoken_forms import to_spoken

FORM = "form:"
"""Starts the tactic of another way to say a value, a yes or a no, as in "form:grouped"."""
_KEEP_CLASSES = ("negation", "number", "name")


@dataclass(frozen=True)
class Rewording:
    text: str
    tactics: tuple[str, ...]
    """The steps that led to it from the plain wording."""
    keep: tuple[str, ...] = ()
    """What a listener must get from this text, in place of the turn's own `keep`."""

    def then(self, tactic: str, text: str) -> "Rewording":
        return Rewording(text, (*self.tactics, tactic), self.keep)

    def is_whole(self) -> bool:
        """Whether everything that it must keep is still in it."""
        return all(applies(item, self.text) for item in self.keep)


def is_form(tactics: tuple[str, ...]) -> bool:
    """Whether the one step from the plain wording was to another form of a value, a yes or a no."""
    return len(tactics) == 1 and tactics[0].startswith(FORM)


def applies(keep_item: str, text: str) -> bool:
    """No step removes a number or a name unawares, so those classes are taken to hold."""
    if keep_item == "negation":
        return has_negation(text)
    return (
        keep_item in _KEEP_CLASSES or has_phrase(text, keep_item) or has_phrase(to_spoken(text), to_spoken(keep_item))
    )
