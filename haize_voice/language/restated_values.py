"""The values in a sentence, whether it says them back to the caller, and which of them sound alike."""

import re

from haize_voice.language.kinds import KINDS, Kind
from haize_voice.language.kinds.characters import characters_of
from haize_voice.language.plain_words import plain_words
from haize_voice.language.task_words import COUNTED
from haize_voice.language.written_forms import normalise

_SAYS_BACK = re.compile(
    r"\b(?:you (?:said|gave|told me|would like|want|wanted|asked for|are looking for)|did you say|i heard|to confirm"
    r"|(?:read|repeat)\w* (?:that|it|this) back|so that is|you are (?:saying|after)"
    r"|i have (?:got )?(?:that|it|you|your \w+(?: \w+)?) (?:down )?as"
    r"|(?:i have|got) you down|is (?:that|this) (?:right|correct))\b|\b(?:right|correct)$"
)
_ACKNOWLEDGES = re.compile(
    r"^(?:\w+ )?(?:thanks|thank you|got it|okay|all right|great|perfect|that is|that was|so|i have|i got|noted)\b"
    r"|\b(?:look\w* up|pull\w* up|checking|found|find|noted|saved)\b"
)
OWN_NUMBERS = re.compile(
    r"\b(?:confirmation|reference|ticket|case|new|replacement|other|another|next|previous|also|our|call us|extension"
    r"|flight|train|bus|gate|seat|room|model|mean|similar|not match"
    r"|(?:com\w+|call\w*|text\w*|you) from|caller id|tracking)\b"
)
"""Words beside a number of the agent's own, unless the caller used them too."""
CHANGES_A_SUM = re.compile(
    r"\b(?:fees?|tax|total|after|plus|minus|less|remaining|balance|partial|instal+ments?|each|per|limit|discount"
    r"|interest|shipping|tip|including|cost|price|owe|difference|first|rest)\b"
)
LEAVES_IT_OPEN = re.compile(
    r"\b(?:not|no|never|except|but|or|any|after|before|around|about|between|by|until|from|since|earlier|later|ish|if"
    r"|last|was|were|born|birth|more|less|than|under|over|least|most|ago|every|week|month)\b"
)
"""Words with which a caller names a value without asking for just that one."""

_SOUND_ALIKE = ("bcdegptvz3", "ajkh8", "fsx", "mn", "iy", "59", "qu2", "o0", "lr", "r4")
_TEEN_OR_TEN = re.compile(r"1([3-9])|([3-9])0")
_SHORTEST_REORDERED = 3
_CHARACTERS_A_SLIP = 3


def values_in(sentence: str) -> list[tuple[Kind, str]]:
    """Each with its kind. The figures of a date, a sum or an address are no code."""
    found = {name: KINDS[name].find(sentence) for name in ("email", "phone", "date", "time", "weekday", "money")}
    counts = re.finditer(rf"{COUNTED}|\b(\d+) of (?:us|you)\b", normalise(sentence))
    found["quantity"] = [number for match in counts for number in match.groups() if number]
    if not (found["email"] or found["phone"]):
        others = [characters_of(value) for name in ("date", "time", "money") for value in found[name]]
        codes = KINDS["code"].find(sentence)
        is_dated = [bool(found["date"]) and re.search(r"(?:19|20)\d\d$", code) for code in codes]
        found["code"] = [
            code
            for code, is_year in zip(codes, is_dated, strict=True)
            if not is_year and not any(other.lstrip("0").startswith(code.lstrip("0")) for other in others)
        ]
    return [(KINDS[name], value) for name, values in found.items() for value in values]


def says_back(sentence: str) -> bool:
    return bool(_SAYS_BACK.search(plain_words(sentence)))


def acknowledges(sentence: str) -> bool:
    return bool(_ACKNOWLEDGES.search(plain_words(sentence)))


def is_reordered(value: str, other: str) -> bool:
    """The same digits or letters in another order, which no mishearing brings about."""
    one, two = characters_of(value), characters_of(other)
    return len(one) >= _SHORTEST_REORDERED and one != two and sorted(one) == sorted(two)


def is_nearly(value: str, other: str) -> bool:
    one, two = characters_of(value), characters_of(other)
    differing = sum(a != b for a, b in zip(one, two, strict=False))
    return len(one) == len(two) and differing * _CHARACTERS_A_SLIP <= len(one)


def differ_in_one_place(value: str, other: str) -> bool:
    one, two = characters_of(value), characters_of(other)
    return len(one) == len(two) and sum(a != b for a, b in zip(one, two, strict=True)) == 1


def may_be_misheard(kind: Kind, value: str, other: str) -> bool:
    """Whether a good recogniser could write one for the other: it loses and adds digits, and takes 15 for 50."""
    one, two = (_TEEN_OR_TEN.sub(r"1\1\2", characters_of(each)) for each in (value, other))
    if one.replace("9", "5") == two.replace("9", "5"):
        return True
    if kind.name not in ("code", "phone"):
        return kind.name == "email" or (kind.name == "money" and (one in two or two in one))
    one, two = characters_of(value), characters_of(other)
    pairs = [(a, b) for a, b in zip(one, two, strict=False) if a != b]
    return len(one) != len(two) or all(any(a in alike and b in alike for alike in _SOUND_ALIKE) for a, b in pairs)
