"""Number words into numbers, and numbers said one after another into digit strings."""

from decimal import Decimal

from haize_voice.language.number_words import CARDINALS, ORDINALS, SCALES
from haize_voice.language.reading.tokens import Found, Token, Tokens, clock_time, number, ordinal

CENT_WORDS = {"cent", "cents", "¢", "pence", "penny", "pennies"}
CURRENCY_WORDS = {
    "dollar": "dollars", "dollars": "dollars", "buck": "dollars", "bucks": "dollars", "usd": "dollars",
    "euro": "euros", "euros": "euros", "pound": "pounds", "pounds": "pounds", "quid": "pounds",
    "rupee": "rupees", "rupees": "rupees",
}  # fmt: skip
MEASURES = {
    "percent", "am", "pm", "o'clock", "times", "business",
    *(unit + plural for unit in ("second", "minute", "hour", "day", "week", "month", "year") for plural in ("", "s")),
    *(unit + plural for unit in ("payment", "installment", "item") for plural in ("", "s")),
}  # fmt: skip
_ZEROS = {"oh", "o"}
_REPEATS = {"double": 2, "triple": 3}
_HALF = Decimal("0.5")
_LONGEST_RUN = 40

_Value = tuple[Decimal, int] | None


def read_number(tokens: Tokens, index: int) -> Found:
    """One number by the grammar of English: "twelve hundred and five", "2.5k", "twenty-first", "half a grand"."""
    found = _vague_multiple(tokens, index) or _with_scales(tokens, index)
    if found is None:
        return _zero_or_repeat(tokens, index)
    value, end = found
    if tokens.text(end - 1) in ORDINALS:
        return ordinal(value), end
    if end == index + 1 and tokens.at(index).kind == "number":
        return None
    if tokens.text(end - 1) == "grand":
        return Token("money", f"{number(value).text} dollars", number(value).value), end
    return number(value), end


def _vague_multiple(tokens: Tokens, index: int) -> _Value:
    for words, factor in ((("half", "a"), _HALF), (("a", "couple"), Decimal(2)), (("couple",), Decimal(2))):
        if all(tokens.text(index + offset) == word for offset, word in enumerate(words)):
            end = tokens.skip(index + len(words), "of")
            if scale := (SCALES | {"hundred": 100}).get(tokens.text(end)):
                return factor * scale, end + 1
    return None


def _with_scales(tokens: Tokens, index: int, below: int | None = None) -> _Value:
    found = _hundreds(tokens, index)
    if found is None:
        return None
    value, end = found
    scale = None if _is_ordinal(tokens, index, end) else SCALES.get(tokens.text(end))
    if scale is None:
        return found if below is None or value < below else None
    if below is not None and scale >= below:
        return None
    value, end = value * scale, end + 1
    if tokens.text(end - 1) in ("grand", "k"):
        return value, end
    start = tokens.skip(end, ",", "and")
    rest = _with_scales(tokens, start, below=scale)
    if rest is None or not _continues(tokens, end, start, rest):
        return value, end
    return value + rest[0], rest[1]


def _continues(tokens: Tokens, end: int, start: int, rest: tuple[Decimal, int]) -> bool:
    """Whether what follows "hundred" or "thousand" is more of the same number."""
    following = tokens.text(rest[1])
    if rest[0] == 0 or following in CENT_WORDS or (tokens.text(start) == "a" and rest[0] == 1):
        return False
    after_bare_comma = tokens.text(end) == "," and start == end + 1
    return not after_bare_comma or rest[0] >= 100 or following in CURRENCY_WORDS


def _hundreds(tokens: Tokens, index: int) -> _Value:
    word, following = tokens.text(index), tokens.text(index + 1)
    if word == "a" and (following == "hundred" or (following in SCALES and _is_sum(tokens, index + 1))):
        found: _Value = Decimal(1), index + 1
    elif word in ("hundred", "thousand") and tokens.text(index - 1) not in ("few", "several"):
        found = Decimal(1), index
    else:
        found = _below_hundred(tokens, index)
    if found is None or _is_ordinal(tokens, index, found[1]):
        return found
    value, end = found
    if tokens.text(end) == "hundred" and value < 100:
        value, end = value * 100, end + 1
        start = tokens.skip(end, "and")
        rest = _below_hundred(tokens, start)
        if rest and rest[0] < 100 and tokens.text(rest[1]) != "hundred" and _continues(tokens, end, start, rest):
            value, end = value + rest[0], rest[1]
    return _with_fraction(tokens, value, end)


def _is_ordinal(tokens: Tokens, start: int, end: int) -> bool:
    """In "the first hundred", the ordinal stands before the number and is no part of it."""
    return end > start and tokens.text(end - 1) in ORDINALS


def _is_sum(tokens: Tokens, index: int) -> bool:
    """False for "a grand total" and for a spelt letter K."""
    return tokens.text(index) != "k" and (tokens.text(index), tokens.text(index + 1)) != ("grand", "total")


def _below_hundred(tokens: Tokens, index: int) -> _Value:
    """Or a figure of any size."""
    word, following = tokens.text(index), tokens.text(index + 1)
    if tokens.at(index).kind == "number":
        return tokens[index].value, index + 1
    if word in ORDINALS:
        is_moment = word == "second" and tokens.text(index - 1) in ("a", "one", "1", "per")
        return None if is_moment else (Decimal(ORDINALS[word]), index + 1)
    if word not in CARDINALS:
        return None
    unit = CARDINALS.get(following) or ORDINALS.get(following) or 0
    if CARDINALS[word] >= 20 and 0 < unit < 10:
        return Decimal(CARDINALS[word] + unit), index + 2
    return Decimal(CARDINALS[word]), index + 1


def _with_fraction(tokens: Tokens, value: Decimal, end: int) -> _Value:
    if [tokens.text(end + offset) for offset in range(3)] == ["and", "a", "half"]:
        return value + _HALF, end + 3
    if tokens.text(end) not in ("point", "dot"):
        return value, end
    digits, index = "", end + 1
    while len(digits) < _LONGEST_RUN and tokens.text(index) not in ORDINALS:
        part = (Decimal(0), index + 1) if tokens.text(index) in _ZEROS else _below_hundred(tokens, index)
        if part is None or "." in str(part[0]):
            break
        digits, index = digits + (tokens.at(index).digits or str(part[0])), part[1]
    return (value + Decimal(f"0.{digits}"), index) if digits else (value, end)


def _zero_or_repeat(tokens: Tokens, index: int) -> Found:
    """ "Oh" and "double" are numbers only among numbers."""
    word, following = tokens.text(index), tokens.text(index + 1)
    if word in _REPEATS and (digit := _digit(tokens, index + 1)):
        return Token("number", digit * _REPEATS[word], Decimal(digit * _REPEATS[word]), spelt=True), index + 2
    if word not in _ZEROS:
        return None
    after_number = tokens.text(index - 1) in CARDINALS or tokens.at(index - 1).kind == "number"
    before_digit = bool(_digit(tokens, index + 1)) and following not in _ZEROS
    in_string = before_digit and tokens.text(index + 2) not in {*MEASURES, *CURRENCY_WORDS, *SCALES, "hundred", "more"}
    doubled = following in _ZEROS and _digit(tokens, index + 2) and tokens.text(index + 2) not in _ZEROS
    at_end = after_number and (tokens.at(index + 1).kind == "mark" or bool(_digit(tokens, index + 1)))
    return (number(0), index + 1) if in_string or doubled or at_end else None


def _digit(tokens: Tokens, index: int) -> str:
    word = tokens.text(index)
    digit = "0" if word in _ZEROS else str(CARDINALS.get(word, tokens.at(index).digits))
    return digit if len(digit) == 1 else ""


def read_digit_string(tokens: Tokens, index: int) -> Found:
    """Join "four four one seven", "forty-four seventeen", "555-0142" and "three thirty pm"."""
    digits, end = tokens.at(index).digits, index + 1
    if not digits:
        return None
    while len(digits) < _LONGEST_RUN and (following := _next_in_string(tokens, end - 1, len(digits))):
        digits, end = digits + tokens[following].digits, following + 1
    if tokens.text(end) in ("am", "pm") and len(digits) in (3, 4):
        return clock_time(digits), end
    return (Token("number", digits, Decimal(digits), joined=True), end) if end > index + 1 else None


def _next_in_string(tokens: Tokens, last: int, digits_so_far: int) -> int | None:
    separator = tokens.text(last + 1) if tokens.text(last + 1) in (",", "-", "dash") else ""
    index = last + 1 + bool(separator)
    this, following, unit = tokens[last], tokens.at(index), tokens.text(index + 1)
    if not following.digits or unit in CENT_WORDS or (unit in MEASURES and (separator or unit not in ("am", "pm"))):
        return None
    if separator == ",":
        # A comma joins only lone digits; "fifteen, fifty" is a list or a correction.
        lone = len(this.digits) == len(following.digits) == 1 and unit not in CURRENCY_WORDS
        goes_on = digits_so_far > 1 or tokens.at(tokens.skip(index + 1, ",")).digits
        return index if lone and goes_on else None
    if unit not in CURRENCY_WORDS:
        return index
    # "Twelve fifty dollars" is one sum. "Two fifty dollar payments" and "card 4417 fifty dollars" are not.
    is_one_sum = unit != "dollar" and digits_so_far + len(following.digits) <= 4 and len(following.digits) <= 2
    return index if is_one_sum else None
