"""What every kind of fact can do."""

import re
from datetime import date
from typing import ClassVar, Literal

KindName = Literal[
    "name", "date", "weekday", "time", "money", "phone", "code", "email", "address", "quantity", "choice", "text"
]

PAUSE = "..."
CORRECTION = ", sorry, I mean "
_LONGEST_VALUE = 1000


class Kind:
    """Values are text, as facts are. Wherever a comparison would have to guess, it gives None.

    `by_voice` means that one side passed through speech, which does not carry spelling.
    """

    name: ClassVar[KindName]

    def fits(self, value: str) -> bool:
        """Whether the value can be read as this kind."""
        return True

    def looks_like(self, value: str) -> bool:
        """Whether the value alone shows that it is of this kind."""
        return self.fits(value)

    def say(self, value: str) -> str:
        """The plain wording, which suits both a text agent and a voice."""
        return value

    def spell(self, value: str) -> str | None:
        return None

    def keys(self, value: str) -> str | None:
        """The keypad's digits."""
        return None

    def wrong(self, value: str) -> str:
        """A plausible value that is surely another. The value itself, where none can be made up."""
        return value

    def forms(self, value: str, today: date | None = None) -> dict[str, str]:
        """Other ways to say it, by label. None leaves a listener in doubt. Relative dates need `today`."""
        plain, forms = self.say(value), self._forms(value, today)
        if (slip := self.wrong(value)) != value:
            forms["corrected"] = self.say(slip) + CORRECTION + plain
            if self.name in ("weekday", "time", "choice"):
                forms["contrasted"] = f"{plain}, not {self.say(slip)}"
        labels = {words: label for label, words in reversed(forms.items())}
        return {label: words for label, words in forms.items() if words and words != plain and labels[words] == label}

    def find(self, text: str) -> list[str]:
        """The values of this kind in someone's speech, in order."""
        return []

    def same(self, value: str, other: object, by_voice: bool = False) -> bool | None:
        """Whether the other, such as a tool's argument, is this value."""
        if other is None or isinstance(other, dict | list | tuple):
            return None
        text = str(int(other) if isinstance(other, float) and other.is_integer() else other).strip()
        if text.casefold() == value.casefold():
            return True
        return self._same(value, text, by_voice) if 0 < len(text) <= _LONGEST_VALUE and self.fits(value) else None

    def said_in(self, value: str, text: str, by_voice: bool = False) -> bool | None:
        """True if the speech states the value, and False if it states only others that could be meant for it."""
        if not self.fits(value):
            return None
        text = re.sub(r"\.{3}|…", "", text)
        if self._is_stated(value, text, by_voice):
            return True
        verdicts = {self.same(value, found, by_voice) for found in self.find(text) if self._is_rival(value, found)}
        return False if verdicts == {False} else None

    def _forms(self, value: str, today: date | None) -> dict[str, str]:
        return {}

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        return None

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        return any(self.same(value, found, by_voice) for found in self.find(text))

    def _is_rival(self, value: str, found: str) -> bool:
        """An order number is no attempt at a PIN, though both are codes."""
        return True
