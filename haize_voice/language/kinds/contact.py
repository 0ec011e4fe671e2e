"""E-mail addresses and street addresses."""

import re
from datetime import date

import jellyfish

from haize_voice.language.abbreviations import ADDRESS_WORDS, STREET_TYPES, expand_abbreviations
from haize_voice.language.kinds.base import PAUSE, Kind
from haize_voice.language.kinds.characters import one_by_one, read_pieces, spells
from haize_voice.language.kinds.words import holds, may_abbreviate, sounds_alike
from haize_voice.language.number_words import CARDINALS, cardinal
from haize_voice.language.spoken_forms import EMAIL, EMAIL_MARKS, say_email
from haize_voice.language.written_forms import normalise

_MARKS = {word: mark for mark, word in EMAIL_MARKS.items()} | {"hyphen": "-", "period": ".", "point": "."}
_STREET = rf"(?:{'|'.join([*STREET_TYPES, *STREET_TYPES.values(), 'way', 'loop', 'row'])})"
_SHORT = {full.lower(): short for short, full in (STREET_TYPES | ADDRESS_WORDS).items()} | {
    "saint": "st",
    "doctor": "dr",
}
_UNITS = {"apt", "ste", "unit", "number", "flat"}


def _email_parts(text: str) -> list[str]:
    text = re.sub(r"(?<![^\W_]{2})(?<=[^\W_])-(?=[^\W_](?![^\W_]))|\.(?= |$)", " ", text)  # as in "k-i-m"
    pieces = read_pieces(re.sub(r"(?i)under score", "underscore", text), marks="".join(EMAIL_MARKS))
    return [
        _MARKS.get(piece.word)
        or (piece.characters if piece.word in CARDINALS or len(piece.word) == 1 else "")
        or piece.word
        for piece in pieces
    ]


class EmailKind(Kind):
    name = "email"

    def fits(self, value: str) -> bool:
        return bool(EMAIL.fullmatch(value))

    def spell(self, value: str) -> str:
        user, _, domain = value.partition("@")
        parts = re.findall(r"\d+|[^\W\d_]+|.", user)
        spelt = (
            EMAIL_MARKS.get(part) or (one_by_one(part) if part.isdecimal() else "-".join(part.upper()))
            for part in parts
        )
        return f"{', '.join(spelt)}, {say_email('@' + domain)}"

    def wrong(self, value: str) -> str:
        return value.replace("@", "58@")

    def forms(self, value: str, today: date | None = None) -> dict[str, str]:
        said = say_email(value)
        return {"in_words": said, "spelled": self.spell(value), "paused": said.replace(", at ", f"{PAUSE} at ")}

    def find(self, text: str) -> list[str]:
        """Of a name that is said as several words with no mark between, only the last is found."""
        joined = re.sub(r" ?([@._+-]) ?|(?<=\b\w) (?=\w\b)| (?=\d)", r"\1", " ".join(_email_parts(text)))
        return EMAIL.findall(joined)

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        if "".join(_email_parts(text)) == value.lower():
            return True
        if not self.fits(text) or "*" in text:
            return None
        truth, given = (re.split(r"([@._+-]|\d+)", each.lower()) for each in (value, text))
        return None if by_voice and len(truth) == len(given) and all(map(sounds_alike, truth, given)) else False

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        parts = _email_parts(text)
        return spells(parts, value.lower()) or (
            by_voice and any(self.same(value, found, True) is None for found in self.find(text))
        )

    def _is_rival(self, value: str, found: str) -> bool:
        """The firm's own address is no attempt at the caller's."""
        return jellyfish.jaro_winkler_similarity(value.lower().partition("@")[0], found.partition("@")[0]) >= 0.7


def _address_words(text: str) -> list[str]:
    words = [_SHORT.get(word, word) for word in normalise(expand_abbreviations(text).replace(",", " ; ")).split()]
    return [re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "", word) for word in words if word not in _UNITS and word != "in"]


class AddressKind(Kind):
    name = "address"

    def fits(self, value: str) -> bool:
        return bool(re.search(r"[^\W\d]{2}", value)) and " " in value

    def looks_like(self, value: str) -> bool:
        return bool(re.match(rf"\d+\w? (?:\S+ ){{1,4}}{_STREET}\b", value, re.IGNORECASE))

    def wrong(self, value: str) -> str:
        return re.sub(r"\d+", lambda match: str(int(match[0]) + 22), value, count=1)

    def find(self, text: str) -> list[str]:
        pattern = (
            rf"\b\d+ (?:[a-z]+ |\d+[a-z]{{2}} ){{1,3}}?{_STREET}\b(?: (?:apartment|apt|suite|unit) \d+(?: [b-h]\b)?)?"
        )
        return re.findall(pattern, normalise(text), re.IGNORECASE)

    def _forms(self, value: str, today: date | None) -> dict[str, str]:
        full = expand_abbreviations(value)
        forms = {"in_full": full}
        if house := re.match(r"([1-9]\d{0,4}) (\D.*)", full):
            number, street = house.groups()
            is_paired = len(number) > 2 and int(number[-2:]) >= 10 and (len(number) == 3 or number[-3] != "0")
            in_words = (
                f"{cardinal(int(number[:-2]))} {cardinal(int(number[-2:]))}" if is_paired else cardinal(int(number))
            )
            forms |= {"in_words": f"{in_words} {street}", "one_by_one": f"{one_by_one(number)} {street}"}
            forms["paused"] = f"{number}{PAUSE} {street}"
        return forms

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        truth, given = _address_words(value), _address_words(text)
        if "".join(truth) == "".join(given):
            return True
        fewer, more = sorted((truth, given), key=len)
        # One may lack the town or the flat, or shorten the state.
        unmatched = [
            word
            for word in fewer
            if not any(
                word == other or may_abbreviate(word, other) or (by_voice and sounds_alike(word, other))
                for other in more
            )
        ]
        is_split_otherwise = spells(more, "".join(fewer)) or (
            by_voice and all(word.isalpha() for word in unmatched) and len(unmatched) == 1 and len(truth) != len(given)
        )
        return False if unmatched and not is_split_otherwise and fewer[1:] else None

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        return holds(_address_words(text), _address_words(value), by_voice)
