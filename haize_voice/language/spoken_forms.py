"""Money, dates, times and digits put into the words that a US caller would use. Voices read the symbols badly."""

import re
from collections.abc import Callable

from haize_voice.language.abbreviations import UNIT_WORDS, expand_abbreviations
from haize_voice.language.number_words import MONTH_NAMES, MONTHS, cardinal

EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
EMAIL_MARKS = {"@": "at", ".": "dot", "_": "underscore", "-": "dash", "+": "plus"}

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)"
_MONTH = "|".join(sorted(MONTHS, key=len, reverse=True))
_CURRENCIES = {"$": ("dollar", "cent", "cents"), "£": ("pound", "penny", "pence"), "€": ("euro", "cent", "cents")}
_FRACTIONS = {"1/2": "one half", "1/3": "one third", "1/4": "one quarter", "3/4": "three quarters"}
_LONGEST_QUANTITY_DIGITS = 15
_ID_WORDS = (
    r"pin|code|zip|ssn|social|digits|last four|ending|ends|number|account|card|case|order|reference|ref|id"
    r"|extension|ext|ticket|confirmation|policy|passcode|password"
)
_AFTER_AN_ID_WORD = rf"\b(?:{_ID_WORDS})\b(?:'s|[:.,]|\s(?:is|are|was|in|with))?\s"
_SUM_WORDS = r"pay|paid|payment|owes?|balance|total|amount|refund|afford|do"
_ABOUT_MONEY = re.compile(
    rf"\b(?:{_SUM_WORDS}|costs?|priced?|charged?|fee|bill(?:ed)?|send|transfer|deposit|settle|due)\b[^.?!]*$",
    re.IGNORECASE,
)
_UNITS = r"dollars?|bucks|cents?|euros?|pounds?|percent|days?|weeks?|months?|years?|hours?|minutes?|times|miles?|items?"


def to_spoken(text: str) -> str:
    """Rewrite every figure, e-mail address and abbreviation as words, and leave the rest alone."""
    text = expand_abbreviations(EMAIL.sub(lambda match: say_email(match[0]), text))
    for pattern, say in _READINGS:
        text = pattern.sub(_set_apart(say), text)
    return text


def say_email(address: str) -> str:
    """A voice passes over its marks, and without the comma it runs "at" into the name."""
    parts = re.findall(r"[0-9]+|[^\W\d_]+|[@._+-]", address)
    return " ".join(
        EMAIL_MARKS.get(part) or (_digits(part) if part.isdecimal() else part.upper() if len(part) == 1 else part)
        for part in parts
    ).replace(" at ", ", at ")


def _set_apart(say: Callable[[re.Match[str]], str]) -> Callable[[re.Match[str]], str]:
    """Keep the new words from running into letters on either side, as in "5pm"."""

    def spaced(match: re.Match[str]) -> str:
        before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
        return " " * before.isalpha() + say(match) + " " * after.isalpha()

    return spaced


def _cardinal(figure: str | int, to: str = "cardinal") -> str:
    digits = str(figure).replace(",", "")
    if len(digits) > _LONGEST_QUANTITY_DIGITS:
        return _digits(digits)
    return cardinal(int(digits), to)


def _digits(figure: str) -> str:
    """One digit at a time, with a breath between groups."""
    groups = re.findall(r"\d+", figure)
    if len(groups) == 1 and len(groups[0]) > 6:
        groups = re.findall(r"\d{3,4}$|\d{2}(?=\d{2}\d$)|\d{1,3}", groups[0])
    return ", ".join(" ".join(_cardinal(digit) for digit in group) for group in groups)


def _year(figure: str) -> str:
    if len(figure) == 2:
        return f"oh {_cardinal(figure[1])}" if figure[0] == "0" else _cardinal(figure)
    return _cardinal(figure, "year")


def _date(match: re.Match[str]) -> str:
    month, day = int(match["month"]), int(match["day"])
    if month > 12:
        month, day = day, month
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return ", ".join(map(_cardinal, re.findall(r"\d+", match[0])))
    year = f", {_year(match['year'])}" if match["year"] else ""
    return f"{MONTH_NAMES[month - 1]} {_cardinal(day, 'ordinal')}{year}"


def _month_first(match: re.Match[str]) -> str:
    day = f" {_cardinal(match['day'], 'ordinal')}" if match["day"] else ""
    year = f"{',' if day else ''} {_year(match['year'])}" if match["year"] else ""
    return MONTH_NAMES[MONTHS[match["month"].lower()] - 1] + day + year if day or year else match[0]


def _day_first(match: re.Match[str]) -> str:
    month = MONTH_NAMES[MONTHS[match["month"].lower()] - 1]
    year = f", {_year(match['year'])}" if match["year"] else ""
    return f"{match['the'] or 'the '}{_cardinal(match['day'], 'ordinal')} of {month}{year}"


def _money(match: re.Match[str]) -> str:
    unit, small_unit, small_units = _CURRENCIES[match.groupdict().get("symbol") or "$"]
    whole, fraction = match["whole"] or "0", match["fraction"] or ""
    scale = (match.groupdict().get("scale") or "").strip().lower()
    if scale or len(fraction) > 2:
        scale = {"k": "thousand", "m": "million"}.get(scale, scale)
        return " ".join(filter(None, [_decimal(whole, fraction), scale, f"{unit}s"]))
    small = int(fraction.ljust(2, "0"))
    large_part = f"{_cardinal(whole)} {unit if whole == '1' else unit + 's'}"
    small_part = f"{_cardinal(small)} {small_unit if small == 1 else small_units}"
    if not small:
        return large_part
    return f"{large_part} and {small_part}" if whole.strip("0") else small_part


def _bare_sum(match: re.Match[str]) -> str:
    """Two decimal places are cents only where the sentence is about money."""
    lead = match.string[max(match.start() - 80, 0) : match.start()]
    return _money(match) if _ABOUT_MONEY.search(lead) else _decimal(match["whole"], match["fraction"])


def _measure(match: re.Match[str]) -> str:
    is_one = match["number"] == "1" and not match["fraction"]
    return f"{_decimal(match['number'], match['fraction'])} {UNIT_WORDS[match['unit'].lower()]}{'s' * (not is_one)}"


def _decimal(whole: str, fraction: str | None) -> str:
    return f"{_cardinal(whole)} point {' '.join(map(_cardinal, fraction))}" if fraction else _cardinal(whole)


def _time(match: re.Match[str]) -> str:
    minute = match["minute"] or "00"
    half = f" {match['half'].upper()}M" if match["half"] else ""
    if minute != "00":
        return f"{_cardinal(match['hour'])} {_year(minute)}{half}"
    return _cardinal(match["hour"]) + (half or (" o'clock" if 1 <= int(match["hour"]) <= 12 else " hundred"))


def _identifier(match: re.Match[str]) -> str:
    """Letters mixed with digits are spelt out, apart from whole words."""
    parts = re.findall(r"\d+|[A-Za-z]+", match[0])
    spelt = (_digits(part) if part.isdigit() else " ".join(part) if part.isupper() else part for part in parts)
    return ", ".join(spelt)


def _plain(match: re.Match[str]) -> str:
    whole = match["whole"]
    unmarked_and_long = "," not in whole and len(whole) >= 4 and not whole.endswith("00" if len(whole) == 4 else "000")
    if match["fraction"] or match["unit"]:
        return _decimal(whole, match["fraction"]) + (match["unit"] or "")
    if re.fullmatch(r"(19|20)\d\d", whole):
        return _year(whole)
    return _digits(whole) if unmarked_and_long or whole.startswith("0") else _cardinal(whole)


_HALF = r"\s?(?P<half>[ap])(?:m\b|\.m\b(?:\.(?=\s+(?-i:[a-z])|[,?!]))?)"
_PATTERNS: list[tuple[str, Callable[[re.Match[str]], str]]] = [
    (r"(?<![\w'-])[a-z](?:-[a-z])+(?![\w'-])", lambda match: match[0].upper().replace("-", " ")),
    (r"\b(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)\b(?!-\d)", _date),
    (rf"({_AFTER_AN_ID_WORD})(\d\d-\d\d-\d\d)\b", lambda match: match[1] + _digits(match[2])),
    (r"(?<![\d/.-])(?P<month>\d\d?)([/.-])(?P<day>\d\d?)\2(?P<year>(?:19|20)\d\d|\d\d)\b(?![/.-]\d)", _date),
    (r"(?<![\d/])(?:1/[234]|3/4)(?![\d/])", lambda match: _FRACTIONS[match[0]]),
    (r"(?-i:\b(?:PIN|ZIP|VIN|SIM)(?=s?\b(?!-?\d)))", lambda match: match[0].lower()),  # Voices would spell them.
    (r"\b24/7\b", lambda _: "twenty-four seven"),
    # 08/29 is a card's month and year as often as it is a day, and its numbers fit both.
    (r"(?<![\d/])(0[1-9]|1[0-2])/(2[4-9]|[3-9]\d)(?![\d/])", lambda match: f"{_year(match[1])}, {_year(match[2])}"),
    (r"(?<![\d/])(0?[1-9]|1[0-2])/(20\d\d)(?![\d/])", lambda match: f"{MONTH_NAMES[int(match[1]) - 1]} {match[2]}"),
    (r"(?<![\d/])(?P<month>\d\d?)/(?P<day>\d\d?)(?P<year>)(?![\d/])", _date),
    (r"(?<![\w)])[-−](?=[$£€]?\d)", lambda _: "minus "),
    (
        rf"(?P<symbol>[$£€])\s?(?=\.?\d)(?P<whole>{_NUMBER})?(?:\.(?P<fraction>\d+))?"
        r"(?P<scale>[km]\b|\s(?:thousand|million|billion)\b)?(?:\s(?:dollars?|USD)\b)?",
        _money,
    ),
    (rf"(?<![\d,.])(?P<whole>{_NUMBER})(?:\.(?P<fraction>\d+))?\s?(?:dollars?|USD)\b(?!\s+and\s+\d)", _money),
    (
        rf"(?P<the>\bthe\s)?\b(?P<day>[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\s(?:of\s)?(?-i:(?=[A-Z]))(?P<month>{_MONTH})\b"
        r"(?!\s\d\d?\b)(?:,?\s(?P<year>\d{4})\b)?",
        _day_first,
    ),
    (
        rf"\b(?!(?-i:may|mar)\b)(?P<month>{_MONTH})\b(?:\.?\s(?P<day>[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b(?![:,]\d))?"
        r"(?:,?\s(?P<year>(?:19|20)\d\d)\b)?",
        _month_first,
    ),
    (rf"\b(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?!\d)(?:{_HALF})?", _time),
    (rf"(?<![\d.])(?P<hour>[01]?\d)\.(?P<minute>[0-5]\d){_HALF}", _time),
    (
        rf"(?<![\w.])(?P<number>{_NUMBER})(?:\.(?P<fraction>\d+))?\s?(?P<unit>(?-i:{'|'.join(UNIT_WORDS)}|GB|kWh|mL))\b",
        _measure,
    ),
    (
        r"(?<!priced )(?<!valued )(?<!capped )(?<!stands )(?<!settle )"
        r"(?P<lead>\b(?:at|by|until|till|before|after)\s(?:about\s|around\s)?)"
        rf"(?P<hour>[01]?\d|2[0-3])\.(?P<minute>[0-5]\d)(?P<half>)\b(?!\.\d|\s?%|\s(?:{_UNITS}|each|per|an?)\b)",
        lambda match: match["lead"] + _time(match),
    ),
    (rf"\b(?P<hour>1[0-2]|0?[1-9])(?P<minute>){_HALF}", _time),
    (rf"\b({_NUMBER})(?:st|nd|rd|th)\b", lambda match: _cardinal(match[1], "ordinal")),
    (r"(?<=\d)\s?%", lambda _: " percent"),
    (r"\b(\d+)k\b", lambda match: "four oh one K" if match[1] == "401" else f"{_cardinal(match[1])} thousand"),
    (rf"\b(\d{{1,3}})[-–](\d{{1,3}})(?=\s(?:business\s)?(?:{_UNITS})\b)", lambda match: f"{match[1]} to {match[2]}"),
    (r"(?:\+?\b1[ .-]?)?(?:\(\d{3}\)\s?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b", lambda match: _digits(match[0])),
    (r"(?-i:\b(?=[A-Z\d-]{0,40}\d)(?=[\d-]{0,40}[A-Z])[A-Z\d]+(?:-[A-Z\d]+)*\b)", _identifier),
    (r"(?<!\d)\d+(?:-\d+)+|\b\d{4}(?: \d{4})+\b", lambda match: _digits(match[0])),
    (r"#\s?(?=\d)", lambda _: "number "),
    (
        rf"({_AFTER_AN_ID_WORD})(\d{{3,}})\b(?![.,]\d|\s(?:{_UNITS})\b)",
        lambda match: match[1] + _digits(match[2]),
    ),
    (rf"(?<![\d,.])(?P<whole>{_NUMBER})\.(?P<fraction>\d\d)\b(?!\.\d|\s(?:{_UNITS})\b)", _bare_sum),
    (rf"(\b(?:{_SUM_WORDS})\s(?:is\s|of\s)?)([1-9]\d+)\b(?![.,]\d)", lambda match: match[1] + _cardinal(match[2])),
    (rf"(?P<whole>{_NUMBER})(?:\.(?P<fraction>\d+))?(?P<unit>\s(?:{_UNITS})\b)?", _plain),
]
_READINGS = [(re.compile(pattern, re.IGNORECASE | re.ASCII), say) for pattern, say in _PATTERNS]
"""In order: each takes the figures that it is sure of, and leaves the rest to those after it."""
