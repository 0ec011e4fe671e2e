"""Facts that are words: names, choices among options, and free text."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import chain
from typing import ClassVar

import jellyfish

from haize_voice.language.kinds.base import PAUSE, Kind, KindName
from haize_voice.language.kinds.characters import characters_of, read_pieces, spells, unaccented, with_code_words
from haize_voice.language.number_words import MONTH_NAMES, WEEKDAY_NAMES
from haize_voice.language.stems import stem
from haize_voice.language.written_forms import normalise

_LIKENESS, _LIKENESS_WITH_SAME_SOUNDS, _LIKENESS_OF_A_RIVAL = 0.9, 0.7, 0.75
_MOST_WORDS_OF_A_CHOICE = 4
_LONGEST_ABBREVIATION = 4
_TITLES = {"mr", "mrs", "ms", "miss", "mister", "dr", "doctor", "jr", "sr", "junior", "senior"}
_SMALL_WORDS = {"a", "an", "the", "of", "and", "my", "your"}
_REVERSING = {"extra", "non", "no", "not", "without", "half", "double"}
_SYNONYMS = {"true": "yes", "false": "no"}
_MAY_BE_ONE = re.compile(
    r"(?P<collected>pick ?up|carry ?out|take ?(?:out|away)|collect(?:ion)?|to go)|(?P<cheapest>economy|coach|main)"
    r"|(?P<usual>regular|standard|medium|normal|basic)|(?P<visit>check ?up|exam(?:ination)?|physical)"
    r"|(?P<message>text|sms)|(?P<out>outside|outdoors?|patio|terrace)|(?P<within>inside|indoors?)"
    r"|(?P<year>yearly|annual)|(?P<account>checking|current)|(?P<cleaning>cleaning|hygien(?:e|ist)|prophy\w*)"
)
"""Options that a firm may file under another word."""
RELATIVE_DAY = re.compile(r"\b(?:today|tonight|tomorrow|yesterday|asap|now|soon|week(?:end)?)\b", re.IGNORECASE)
_OPTIONS = [
    options.split(", ")
    for options in (
        "small, medium, large", "morning, afternoon, evening", "pickup, delivery", "checking, savings", "yes, no",
        "cash, card", "credit, debit", "aisle, window", "economy, business", "standard, express", "indoor, outdoor",
        "inside, outside", "refund, exchange", "single, double", "king, queen", "email, text", "monthly, yearly",
        "basic, premium", "black, white, red, blue, green", "thin, thick",
    )
]  # fmt: skip
_OPTION = re.compile(rf"\b(?:extra )?(?!yes|no)(?:{'|'.join(chain(*_OPTIONS))})\b")


def sounds_alike(first: str, second: str) -> bool:
    """Whether a listener may have written one name for the other, as "Jordon" for "Jordan"."""
    least = _LIKENESS_WITH_SAME_SOUNDS if jellyfish.metaphone(first) == jellyfish.metaphone(second) else _LIKENESS
    return first == second or (first.isalpha() and jellyfish.jaro_winkler_similarity(first, second) >= least)


def may_abbreviate(first: str, second: str) -> bool:
    """As "lg" does large, and "NY" New York."""
    short, full = sorted((re.sub("^ex", "x", first), re.sub("^ex", "x", second)), key=len)
    is_within = len(short) <= _LONGEST_ABBREVIATION and re.match(".*".join(map(re.escape, short)), full)
    return short.isalpha() and bool(is_within or full.startswith(short))


def holds(said: Sequence[str], wanted: Sequence[str], by_voice: bool) -> bool:
    """Whether the words stand together, however they are split: "pick up" is "pickup"."""
    if not wanted or spells(said, "".join(wanted)):
        return bool(wanted)
    spans = (said[start : start + len(wanted)] for start in range(len(said) - len(wanted) + 1))
    return by_voice and any(all(map(sounds_alike, wanted, span)) for span in spans)


def _words(text: str) -> list[str]:
    words = normalise(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text)).replace("'", "").split()
    return [_SYNONYMS.get(word) or stem(word, ("s",)) for word in words if word not in _SMALL_WORDS] or words


class TextKind(Kind):
    """It can be put in other words, so it is never surely different."""

    name: ClassVar[KindName] = "text"

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        return "".join(_words(value)) == "".join(_words(text)) != "" or None

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        return holds(_words(text), _words(value), by_voice) or holds(_names(text), _names(value), by_voice=False)


class ChoiceKind(TextKind):
    name = "choice"

    def looks_like(self, value: str) -> bool:
        return len(value.split()) <= _MOST_WORDS_OF_A_CHOICE and bool(re.search(r"[^\W\d]", value))

    def say(self, value: str) -> str:
        return _SYNONYMS.get(value, value.replace("_", " "))

    def spell(self, value: str) -> str | None:
        return _spelt(value)

    def wrong(self, value: str) -> str:
        word = self.say(value).lower()
        return next((options[options.index(word) - 1] for options in _OPTIONS if word in options), value)

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        truth, given = _words(value), _words(text)
        if super()._same(value, text, by_voice) or sorted(truth) == sorted(given) != []:
            return True
        # An option's number or product code, and a flag for it, may stand for any words.
        if not given or (re.search(r"\d", text) and not re.search(r"\d", " ".join(truth))):
            return None
        groups = [
            match and match.lastgroup
            for match in (_MAY_BE_ONE.search(normalise(each.replace("_", " "))) for each in (value, text))
        ]
        if RELATIVE_DAY.search(value) or (groups[0] and groups[0] == groups[1] and not {*truth} & {*given}):
            return None
        if ({*truth} <= {"yes", "no"}) != ({*given} <= {"yes", "no"}):
            return None
        if (
            may_abbreviate(characters_of(value), characters_of(text))
            and len(min(value, text, key=len)) <= _LONGEST_ABBREVIATION
        ):
            return None
        if (set(truth) ^ set(given)) & _REVERSING and set(truth) & set(given) and "," not in text:
            return False
        if by_voice and sounds_alike("".join(truth), "".join(given)):
            return None
        shared = [word for word in truth if any(word == other or may_abbreviate(word, other) for other in given)]
        # "Cheese pizza" is not "pepperoni pizza", but "oil service" may be "oil change".
        differs_in_sort = shared == truth[-1:] == given[-1:] and len(truth) > 1 and len(given) > 1
        return False if not shared or differs_in_sort else None

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        """ "Extra large" does not state "large"."""
        rest = re.sub(rf"(?i)\b(?:extra|non)[ -]{re.escape(self.say(value))}", "", text)
        return super()._is_stated(value, rest, by_voice)

    def _is_rival(self, value: str, found: str) -> bool:
        return any(value.lower() in options and found.split()[-1] in options for options in _OPTIONS)

    def find(self, text: str) -> list[str]:
        """Only the options that many trades share."""
        return _OPTION.findall(normalise(text))


def _names(text: str) -> list[str]:
    words = [piece.characters if len(piece.word) == 1 else piece.word for piece in read_pieces(text)]  # "double L"
    return [characters_of(word.removesuffix("'s")) for word in words if word not in _TITLES]


def _spelt(value: str) -> str:
    return ", ".join(
        "-".join(characters_of(word).upper()) for word in re.split(r"[\s_-]+", value) if characters_of(word)
    )


class NameKind(Kind):
    name = "name"

    def fits(self, value: str) -> bool:
        return bool(re.fullmatch(r"[^\W\d_]+(?:[ ,.'’-]+[^\W\d_]+){0,6}\.?", unaccented(value))) and bool(_names(value))

    def looks_like(self, value: str) -> bool:
        return (
            self.fits(value)
            and len(words := value.split()) in (2, 3)
            and all(word[0].isupper() and not word[1:].isupper() for word in words)
        )

    def spell(self, value: str) -> str:
        return _spelt(" ".join(_names(value)))

    def wrong(self, value: str) -> str:
        other = "Lindqvist" if "barlow" in value.lower() else "Barlow"
        return " ".join([*value.split()[:-1], other])

    def find(self, text: str) -> list[str]:
        """Capitalised words, apart from one that only opens a sentence; and spelt ones."""
        pattern = r"(?:[A-Z]-){2,}[A-Z]\b|(?:(?<=[\w,] )|(?=\w+ [A-Z][a-z]))[A-Z][a-z]+(?:[ '-]?[A-Z][a-z]+)*"
        found = (name for name in re.findall(pattern, unaccented(text)) if name not in (*MONTH_NAMES, *WEEKDAY_NAMES))
        return [name.replace("-", "").title() if name.isupper() else name for name in found]

    def _forms(self, value: str, today: date | None) -> dict[str, str]:
        *first, last = [
            word for word in value.split() if characters_of(word) not in _TITLES and not re.fullmatch("[IV]+", word)
        ] or [value]
        forms = {
            "spelled": f"{value}, that's {_spelt(last)}",
            "as_in": f"{value}, that's {with_code_words(characters_of(last))}",
        }
        if len(first) == 1 and "," not in value:
            forms["paused"] = f"{first[0]}{PAUSE} {last}"
        return forms

    def forms(self, value: str, today: date | None = None) -> dict[str, str]:
        """Nobody slips on their own name."""
        return self._forms(value, today)

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        truth, given = _names(value), _names(text)
        if "".join(truth) == "".join(given) or sorted(truth) == sorted(given):
            return True
        if not given or re.search(r"[\d@]", text) or spells(given, "".join(truth)):
            return None
        if by_voice and sounds_alike("".join(truth), "".join(given)):
            return None
        fewer, more = sorted((truth, given), key=len)
        # A first name alone, an initial, "Dan" for Daniel, or another spelling of the same sounds.
        may_be = all(
            any(
                other.startswith(word) or word.startswith(other) or (by_voice and sounds_alike(word, other))
                for other in more
            )
            for word in fewer
        )
        return None if may_be else False

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        said, truth = _names(text), _names(value)
        whole = "".join(truth)
        spans = ("".join(said[start : start + count]) for start in range(len(said)) for count in (1, 2, 3))
        is_split_otherwise = by_voice and any(
            jellyfish.metaphone(span) == jellyfish.metaphone(whole) and sounds_alike(whole, span) for span in spans
        )
        return (
            spells(said, whole)
            or is_split_otherwise
            or all(holds(said, [word], by_voice) for word in truth if len(word) > 1 or len(truth) == 1)
        )

    def _is_rival(self, value: str, found: str) -> bool:
        return any(
            jellyfish.jaro_winkler_similarity(word, other) >= _LIKENESS_OF_A_RIVAL
            for word in _names(value)
            for other in _names(found)
        )
