"""Made-up names, numbers and dates. The same real value always gets the same one, and never a hint of itself."""

import random
import re
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import cycle, groupby

import jellyfish

from haize_voice.language.number_words import MONTH_NAMES
from haize_voice.language.reading.tokens import SpokenDate
from haize_voice.language.written_forms import read_tokens
from haize_voice.recordings.private_words import PrivateSpan, ending, resembles, without_possessive

_FIRST_NAMES = "Alex Jamie Morgan Casey Riley Robin Taylor Jesse Leslie Quinn Avery Cameron Sidney Kelly Terry Dylan"
_LAST_NAMES = "Carter Bennett Palmer Foster Hudson Preston Lawson Dalton Spencer Warren Clayton Sherman Norton Benson"
_DIGITS = "123456789"
"""Without zeros, no voice reads a PIN as so many hundreds."""
_LETTERS = "HJKLQRWXY"
_SHORTEST_PART = 3
_SIMILAR_WHOLE = 0.72
_KEYED_DATES = ("%m%d%Y", "%m%d%y", "%d%m%Y", "%d%m%y", "%Y%m%d")
_DAYS = [(month, day) for month in range(1, 13) for day in range(13, 29)]
"""No day can be taken for a month."""


class StandIns:
    def __init__(self, real_text: str) -> None:
        """`real_text` is the whole call and its facts, so that nothing made up is real by chance."""
        self._random = random.Random(0)
        self._real_words = {without_possessive(word) for word in re.findall(r"[\w']+", real_text)}
        self._real_digits = re.sub(r"\D", "", " ".join(token.text for token in read_tokens(real_text)))
        self._first_names, self._last_names = self._unused(_FIRST_NAMES), self._unused(_LAST_NAMES)
        self._names: dict[str, str] = {}
        self._wholes: dict[str, str] = {}
        self._codes: dict[str, str] = {}
        self._days: dict[tuple[int, int], tuple[int, int]] = {}
        self._years: dict[int, int] = {}

    def replace(self, spans: Iterable[PrivateSpan]) -> str:
        makers = {"name": self.name, "number": self._numbers, "email": self._spoken_email}
        parts = (makers[kind](words) + ending(words[-1]) if kind else " ".join(words) for kind, words in spans)
        return re.sub(rf"\b[Tt]he (?=(?:{'|'.join(MONTH_NAMES)}) \d)", "", " ".join(parts))

    def name(self, words: list[str]) -> str:
        whole = "".join(map(without_possessive, words))
        # With a known surname, another first name is more likely a relative's than misheard.
        if len(words) > 1 and not any(map(self._known_name, words[1:])) and (misheard := self._known_whole(whole)):
            return misheard
        made_up = []
        for position, word in enumerate(words):
            name = self._known_name(word) or next(self._last_names if position else self._first_names)
            self._names[without_possessive(word)] = name
            made_up.append(name + "'s" * bool(re.search(r"['’]s\W*$", word)) + ending(word))
        text = " ".join(made_up).rstrip(".,?!")
        return self._wholes.setdefault(whole, text) if len(words) > 1 and "'" not in text else text

    def email(self, written: str) -> str:
        whole = "@" + re.sub(r"\b(?:at|dot)\b|\W", "", written.lower())
        made_up = self._known_whole(whole) or f"{next(self._first_names)}.{next(self._last_names)}@example.com".lower()
        return self._wholes.setdefault(whole, made_up)

    def code(self, written: str) -> str:
        """Digits for digits and letters for letters, with any other marks kept."""
        made_up = iter(self._code(re.sub(r"[\W_]", "", written.casefold())))
        return re.sub(r"[^\W_]", lambda _: next(made_up), written.casefold())

    def day(self, real: date) -> date:
        """It also answers for the date keyed or said as digits."""
        made_up = date(self._year(real.year), *self._day(real.month, real.day))
        self._codes |= {f"{real:{form}}": f"{made_up:{form}}" for form in _KEYED_DATES}
        return made_up

    def _spoken_email(self, words: list[str]) -> str:
        return self.email(" ".join(words)).replace(".", " dot ").replace("@", " at ")

    def _numbers(self, words: list[str]) -> str:
        tokens = [token for token in read_tokens(" ".join(words)) if token.kind != "mark"]
        if (figures := re.sub(r"\W", "", "".join(words))) in self._codes:
            return self._said(figures)
        parts = []
        for day, run in groupby(tokens, key=lambda token: token.date):
            texts = [re.sub(r"(?<=\d)(?:st|nd|rd|th)$|\W", "", token.text) for token in run]
            spelt = "".join(text for text in texts if len(text) == 1 or not text.isalpha() or len(words) == 1)
            parts.append(self._date(day) if day else self._said(spelt))
        return ", ".join(filter(None, parts)) or self._said("0")

    def _said(self, real: str) -> str:
        if real.isalpha() and len(real) >= _SHORTEST_PART and real not in self._codes:
            return ", ".join(self.name([real]).upper())
        if re.fullmatch(r"(?:19|20)\d\d", real) and not self._from_known_code(real):
            return str(self._year(int(real)))
        return " ".join(self._code(real))

    def _code(self, real: str) -> str:
        """A number may come in parts, or with another, and must still match."""
        if real not in self._codes:
            self._codes[real] = self._from_known_code(real) or self._new_code(real)
        return self._codes[real]

    def _from_known_code(self, real: str) -> str | None:
        for known, made_up in list(self._codes.items()):
            if len(real) >= _SHORTEST_PART and (start := known.find(real)) >= 0:
                return made_up[start : start + len(real)]
            if len(known) > _SHORTEST_PART and known in real:
                before, _, after = real.partition(known)
                return self._code(before) + made_up + self._code(after)
        return None

    def _new_code(self, real: str) -> str:
        made_up = ""
        for _ in range(100 * bool(real)):
            made_up = "".join(self._random.choice(_DIGITS if each.isdigit() else _LETTERS) for each in real)
            is_real = len(real) >= _SHORTEST_PART and made_up in self._real_digits
            if made_up.lower() != real and not is_real and made_up not in self._codes.values():
                break
        return made_up

    def _date(self, real: SpokenDate) -> str:
        month, day = self._day(real.month, real.day)
        return f"{MONTH_NAMES[month - 1]} {day}" + (f", {self._year(real.year)}" if real.year else "")

    def _day(self, month: int, day: int) -> tuple[int, int]:
        if (month, day) not in self._days:
            unused = [other for other in _DAYS if other[0] != month and other not in self._days.values()]
            self._days[month, day] = self._random.choice(unused or _DAYS)
        return self._days[month, day]

    def _year(self, real: int) -> int:
        """An adult's year of birth stays an adult's, and a recent year recent."""
        if real not in self._years:
            years = range(1950, 2000) if real < 2005 else range(max(real - 8, 2005), real + 9)
            unused = [year for year in years if year not in self._years.values() and str(year) not in self._real_digits]
            self._years[real] = self._random.choice(unused or years)
        return self._years[real]

    def _known_name(self, word: str) -> str | None:
        real = without_possessive(word)
        similar = (made_up for name, made_up in self._names.items() if resembles(real, name))
        return self._names.get(real) or next(similar, None)

    def _known_whole(self, whole: str) -> str | None:
        """A full name or an address that is misheard in every part is still alike as a whole."""
        forms = (str, jellyfish.metaphone)
        alike = (
            made_up
            for known, made_up in self._wholes.items()
            if known[0] == whole[0]
            and max(jellyfish.jaro_similarity(form(known), form(whole)) for form in forms) >= _SIMILAR_WHOLE
        )
        return next(alike, None)

    def _unused(self, names: str) -> Iterator[str]:
        unused = [name for name in names.split() if not any(resembles(name.lower(), word) for word in self._real_words)]
        return cycle(unused or ["Doe"])
