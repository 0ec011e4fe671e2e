"""Codes, whose every character counts, and phone numbers."""

import re
from datetime import date
from itertools import groupby
from typing import ClassVar

import jellyfish

from haize_voice.language.kinds.base import PAUSE, Kind, KindName
from haize_voice.language.kinds.characters import (
    characters_of,
    one_by_one,
    read_pieces,
    runs_of,
    spans_spelling,
    spells,
    with_code_words,
    with_doubles,
)
from haize_voice.language.kinds.digit_runs import is_inside_longer_number
from haize_voice.language.number_words import cardinal
from haize_voice.language.spoken_forms import to_spoken
from haize_voice.language.written_forms import read_tokens

_SHORTEST_CODE = 3
_NATIONAL_DIGITS, _COUNTRY_CODE_DIGITS, _LOCAL_DIGITS, _LONGEST_PHONE_DIGITS = 9, 3, 7, 15
_PHONE = re.compile(r"\+\d[\d ().-]{7,20}|(?:1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|[2-9]\d\d[2-9]\d{6}")
_ZIP_PLUS_FOUR = re.compile(r"\d{5}[ -]\d{4}")
_NOT_CODES = re.compile(
    r"[$£€][\d,.]+|\b\d\d?(?::\d\d)? ?[ap]\.?m\b|\b\d\d?:\d\d\b|\b\d+(?:st|nd|rd|th)\b", re.IGNORECASE
)


class CodeKind(Kind):
    name: ClassVar[KindName] = "code"

    def fits(self, value: str) -> bool:
        return bool(re.fullmatch(r"#?[^\W_][\w ./-]{0,39}", value)) and bool(
            re.search(r"\d", value) or value.isupper() or value.isalpha()
        )

    def looks_like(self, value: str) -> bool:
        return self.fits(value) and bool(re.search(r"\d", value)) and not re.search(r"[a-z]{3}|\d [a-z]{2}\b", value)

    def say(self, value: str) -> str:
        written = value.upper() if re.search(r"\d", value) else value
        # A voice would read 10-12-2024 as a date.
        return written if self._is_stated(value, to_spoken(written), False) else self.spell(value)

    def spell(self, value: str) -> str:
        return ", ".join(map(one_by_one, self._groups(value)))

    def keys(self, value: str) -> str | None:
        return digits if (digits := characters_of(value)).isdecimal() else None

    def wrong(self, value: str) -> str:
        """The last two characters change, so that no single mishearing makes it right."""
        places = [match.start() for match in re.finditer(r"\d" if re.search(r"\d", value) else "[A-Za-z]", value)][-2:]
        return "".join(_another(each) if index in places else each for index, each in enumerate(value))

    def find(self, text: str) -> list[str]:
        found = []
        for run in runs_of(read_pieces(_NOT_CODES.sub(" then ", text))):
            while run and run[-1].word in ("i", "a") and len(run) > 1 and run[-2].characters[-1].isdecimal():
                run.pop()
            run = run[run[0].word in ("oh", "a") and len(run) > 1 and len(run[1].characters) > 2 :]
            code = "".join("0" if piece.word == "oh" else piece.characters for piece in run)
            if len(code) >= _SHORTEST_CODE:
                found.append(code.upper())
        return found

    def _groups(self, value: str) -> list[str]:
        parts = re.findall(r"\d+|[^\W\d_]+", value.lower())
        return [
            group
            for part in parts
            for group in (re.findall(r"\w{1,4}$|\w{2}(?=\w{3}$)|\w{3}", part) if len(part) > 5 else [part])
        ]

    def _forms(self, value: str, today: date | None) -> dict[str, str]:
        groups = self._groups(value)
        characters = "".join(groups)
        halves = [groups[:-1], groups[-1:]] if groups[1:] else [[characters[:2]], [characters[2:]]]
        forms = {
            "one_by_one": self.spell(value),
            "double": ", ".join(with_doubles(group) or one_by_one(group) for group in groups),
        }
        # Beside letters "oh" may be one, and at the start it is an exclamation.
        if characters.isdecimal() and "0" in characters[1:]:
            forms["oh"] = re.sub(r"(?<!^)zero", "oh", self.spell(value))
        if not characters.isdecimal():
            forms["as_in"] = with_code_words(characters)
        if len(characters) > _SHORTEST_CODE:
            forms["grouped"] = ", ".join(map(_in_pairs, groups))
            forms["spaced"] = " ".join(characters.upper())
            forms["paused"] = f"{PAUSE} ".join(" ".join(map(one_by_one, half)) for half in halves)
        return forms

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        truth, given = characters_of(value), characters_of(text)
        if truth == given:
            return True
        if re.search(r"[a-z]{3}", text) and not re.fullmatch(r"\w*\d\w*", text):
            if self._is_stated(value, text, by_voice):
                return True if all(piece.characters for piece in read_pieces(text)) else None
            return False if any(self._is_rival(value, found) for found in self.find(text)) else None
        is_masked = bool(re.search(r"[*•]|[xX]{3}", text))
        is_longer_number = given.isdecimal() and not _ZIP_PLUS_FOUR.fullmatch(text)
        is_spelt_out = all(len(part) == 1 for part in _parts(text))
        has_affix = spells(_parts(text), truth) and not (is_longer_number or is_spelt_out)
        is_part = has_affix or (given.isdecimal() and re.fullmatch(rf"[A-Za-z]+[ -]{given}", value))
        is_alike = by_voice and truth.replace("o", "0") == given.replace("o", "0")
        may_be_a_date = "/" in value and len(truth) != len(given)  # a card's 08/29 is also 2029-08
        return None if not given or may_be_a_date or is_masked or is_part or is_alike else False

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        pieces, wanted = read_pieces(text), characters_of(value).replace("o", "0")
        parts = [(piece.characters or piece.word).replace("o", "0") for piece in pieces]
        if spans := list(spans_spelling(parts, wanted)):
            return not all(is_inside_longer_number(pieces, *span) for span in spans)
        # "Four hundred and seventeen".
        return any(token.digits == wanted for token in read_tokens(text))

    def _is_rival(self, value: str, found: str) -> bool:
        truth, given = characters_of(value), found.lower()
        is_ending = len(given) == 4 and len(truth) > 5 and truth.endswith(given)
        is_like = (
            len(truth) == len(given) and truth.isdecimal() == given.isdecimal() and truth.isalpha() == given.isalpha()
        )
        return not is_ending and (is_like or jellyfish.damerau_levenshtein_distance(truth, given) <= len(truth) // 2)


class PhoneKind(CodeKind):
    name = "phone"

    def fits(self, value: str) -> bool:
        return (
            bool(re.fullmatch(r"[+(]*\d[\d ().-]*", value))
            and _LOCAL_DIGITS <= len(characters_of(value)) <= _LONGEST_PHONE_DIGITS
        )

    def looks_like(self, value: str) -> bool:
        return bool(_PHONE.fullmatch(value))

    def say(self, value: str) -> str:
        return "+" * self._is_foreign(value) + "-".join(self._groups(value))

    def spell(self, value: str) -> str:
        return "plus " * self._is_foreign(value) + super().spell(value)

    def keys(self, value: str) -> str:
        return "".join(self._groups(value))

    def find(self, text: str) -> list[str]:
        runs = (run for code in super().find(text) for run in re.findall(r"\d+", code.replace("O", "0")))
        return [run for run in runs if _LOCAL_DIGITS <= len(run) <= _LONGEST_PHONE_DIGITS]

    def _is_foreign(self, value: str) -> bool:
        return value.startswith("+") and not value.startswith("+1")

    def _groups(self, value: str) -> list[str]:
        american = (
            None if self._is_foreign(value) else re.fullmatch(r"1?([1-9]\d\d)(\d{3})(\d{4})", characters_of(value))
        )
        return list(american.groups()) if american else super()._groups(value)

    def _forms(self, value: str, today: date | None) -> dict[str, str]:
        forms, groups = super()._forms(value, today), self._groups(value)
        if self._is_foreign(value):
            return {label: "plus " + words.removeprefix("plus ") for label, words in forms.items()}
        if list(map(len, groups)) == [3, 3, 4]:
            forms["area_code"] = f"area code {groups[0]}, {groups[1]}-{groups[2]}"
            forms["country_code"] = f"1-{self.say(value)}"
        return forms

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        numbers = [characters_of(text)] if re.fullmatch(r"[+(]*\d[\d ().-]*", text) else self.find(text)
        if len(numbers) != 1:
            return None
        national, full = sorted((characters_of(value).lstrip("0"), numbers[0].lstrip("0")), key=len)
        if not full.endswith(national):
            return (
                None
                if re.search(r"\d ?(?:x|ext)", text)
                or (re.search(r"\(0\)", value + text) and full[-9:] == national[-9:])
                else False
            )
        if national == full or _NATIONAL_DIGITS <= len(national) >= len(full) - _COUNTRY_CODE_DIGITS:
            return _is_country_code(full.removesuffix(national), value, text)
        return None if national == characters_of(value).lstrip("0") else False

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        return super()._is_stated(self.keys(value), text, by_voice) or any(
            self.same(value, found) for found in self.find(text)
        )

    def _is_rival(self, value: str, found: str) -> bool:
        return True


def _is_country_code(prefix: str, value: str, text: str) -> bool | None:
    """Stray digits look like one, so it takes a plus, or a leading zero that the code stands in for."""
    if prefix in ("", "1"):
        return True
    if len(prefix) == 1 and prefix != "7":
        return False
    is_marked = any(re.search(r"\+|\bplus\b|^\(?0", one) for one in (value, text))
    return is_marked or (False if _PHONE.fullmatch(value) and prefix[0] == "1" else None)


def _parts(text: str) -> list[str]:
    """Split at marks, and where letters meet digits, as in "ORD4417" and "94110-1234"."""
    words = re.findall(r"[^\W_]+", text.lower())
    return ["".join(part) for word in words for _, part in groupby(word, str.isdecimal)]


def _another(character: str) -> str:
    if character.isdecimal():
        return str((int(character) + 2) % 9 + 1)
    other = "r" if character.lower() == "w" else "w"
    return other.upper() if character.isupper() else other


def _in_pairs(group: str) -> str:
    """As in "forty-four seventeen". "Forty, two" could be 42, so a round ten is said as two digits."""
    if not group.isdecimal():
        return one_by_one(group)
    pairs = re.findall(r"^\d(?=(?:\d\d)*$)|\d\d", group)
    is_safe = [pair[0] != "0" and (pair[-1] != "0" or pair == "10") for pair in pairs]
    return " ".join(
        cardinal(int(pair)) if safe else one_by_one(pair) for pair, safe in zip(pairs, is_safe, strict=True)
    )
