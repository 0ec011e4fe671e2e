"""Letters and digits said one at a time: "K as in kilo", "double seven", "oh", "forty-four seventeen"."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from haize_voice.language.number_words import CARDINALS, cardinal

_ALPHABET = (
    "Alpha Bravo Charlie Delta Echo Foxtrot Golf Hotel India Juliet Kilo Lima Mike November Oscar Papa Quebec Romeo "
    "Sierra Tango Uniform Victor Whiskey X-ray Yankee Zulu"
)
_CODE_WORDS = {word[0]: word for word in _ALPHABET.split()}
_LETTER_NAMES = {
    **{word.lower().replace("-", ""): letter.lower() for letter, word in _CODE_WORDS.items()},
    "oh": "o", "zed": "z", "zee": "z", "kay": "k", "jay": "j", "ex": "x", "bee": "b", "dee": "d", "tee": "t",
    "cue": "q", "em": "m", "el": "l", "ef": "f", "vee": "v", "gee": "g", "pee": "p",
}  # fmt: skip
_REPEATS = {"double": 2, "triple": 3, "treble": 3, "quadruple": 4}
_ZEROS = {"hundred": "00", "thousand": "000"}
_PASSED_OVER = re.compile(r"u+[hm]+|er|dash|hyphen|space|slash|capital|uppercase|lowercase")
_AS_IN = re.compile(
    r"(?<![^\W\d_])(?<!')[^\W\d_][, ]+(?:as in|as for|like in)[, ]+([^\W\d_])[^\W\d_]*"
    r"|\b(?<!')([^\W\d_]),? (?:for|like) \2[^\W\d_]+",
    re.IGNORECASE,
)
_LONGEST_CAPITALS = 8
_LONGEST_JOINT = 4


class Piece(NamedTuple):
    """A word of some speech, and the characters that it stands for if it is part of a code."""

    word: str
    characters: str
    ends_sentence: bool = False
    joint: str = " "
    """The marks and spaces between it and the piece before."""


def unaccented(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))


def characters_of(value: str) -> str:
    """Lower-case letters and digits alone."""
    return re.sub(r"[\W_]", "", unaccented(value).casefold())


def read_pieces(text: str, marks: str = "") -> list[Piece]:
    """Of the punctuation, only `marks` are kept, as pieces of their own."""
    text = re.sub(r"\b[xX]-ray", "xray", unaccented(text).replace("’", "'").replace("...", " "))
    text = _AS_IN.sub(lambda match: f" {match[1] or match[2]} ", text)
    words = re.findall(
        rf"([\W_]{{0,{_LONGEST_JOINT}}}?)([^\W_]+(?:'[^\W_]+)*|[{re.escape(marks) or '¤'}])([.?!](?= |$))?", text
    )
    pieces: list[Piece] = []
    for joint, written, stop in words:
        word, last = written.lower(), pieces[-1] if pieces else Piece("", "")
        characters = _characters(written, is_shouted=text.isupper() and len(words) > _LONGEST_CAPITALS)
        is_unit = word in CARDINALS and 0 < CARDINALS[word] < 10
        if last.word in _REPEATS and characters:
            pieces[-1] = Piece(word, characters[0] * (_REPEATS[last.word] - 1) + characters, bool(stop), last.joint)
        elif is_unit and CARDINALS.get(last.word, 0) >= 20 and not last.ends_sentence:
            pieces[-1] = Piece(word, last.characters[:-1] + characters, bool(stop), last.joint)
        elif last.word == "hundred" and CARDINALS.get(word, 0) >= 10:
            pieces[-1] = Piece(word, last.characters[:-2] + characters, bool(stop), last.joint)
        elif word in _ZEROS and last.characters.isdecimal():
            pieces[-1] = Piece(word, last.characters + _ZEROS[word], bool(stop), last.joint)
        elif marks or not _PASSED_OVER.fullmatch(word):
            pieces.append(Piece(word, characters, bool(stop), joint))
    return pieces


def _characters(written: str, is_shouted: bool) -> str:
    word = written.lower()
    if word in CARDINALS:
        return str(CARDINALS[word])
    is_capitals = (
        written.isupper()
        and len(word) <= _LONGEST_CAPITALS
        and not is_shouted
        and word not in ("ok", "pin", "zip", "id")
    )
    if word.isalnum() and (len(word) == 1 or is_capitals or re.search(r"\d", word)):
        return word
    return _LETTER_NAMES.get(word, "")


def runs_of(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """Each unbroken run of characters."""
    return [list(run) for is_code, run in groupby(pieces, lambda piece: bool(piece.characters)) if is_code]


def spells(parts: Sequence[str], wanted: str) -> bool:
    """Whether some neighbouring parts make exactly this."""
    return any(spans_spelling(parts, wanted))


def spans_spelling(parts: Sequence[str], wanted: str) -> Iterator[tuple[int, int]]:
    for start in range(len(parts)):
        made = ""
        for end, part in enumerate(parts[start : start + len(wanted)], start + 1):
            if (made := made + part) == wanted:
                yield start, end
            if made == wanted or not wanted.startswith(made):
                break


def one_by_one(characters: str, zero: str = "zero") -> str:
    """As in "seven K X T two zero four"."""
    return " ".join(
        zero if each == "0" else cardinal(int(each)) if each.isdecimal() else each.upper() for each in characters
    )


def with_code_words(characters: str) -> str:
    """As in "seven, K as in Kilo, two zero four"."""
    parts = re.findall(r"\d+|\D", characters.upper())
    return ", ".join(f"{part} as in {_CODE_WORDS[part]}" if part in _CODE_WORDS else one_by_one(part) for part in parts)


def with_doubles(characters: str) -> str:
    """As in "double four one seven". Empty where nothing repeats two or three times."""
    runs = [(one_by_one(each), len(list(run))) for each, run in groupby(characters)]
    names = {2: "double", 3: "triple"}
    said = [f"{names[count]} {word}" if count in names else " ".join([word] * count) for word, count in runs]
    return " ".join(said) if any(count in names for _, count in runs) else ""
