"""Abbreviations in addresses, names and measures, and the words that people say for them."""

import re
from functools import partial

STREET_TYPES = {
    "st": "Street", "rd": "Road", "ave": "Avenue", "dr": "Drive", "ln": "Lane", "blvd": "Boulevard", "ct": "Court",
    "pl": "Place", "ter": "Terrace", "cir": "Circle", "pkwy": "Parkway", "hwy": "Highway", "sq": "Square",
    "trl": "Trail",
}  # fmt: skip
_COMPASS = {
    "n": "North", "s": "South", "e": "East", "w": "West",
    "ne": "Northeast", "nw": "Northwest", "se": "Southeast", "sw": "Southwest",
}  # fmt: skip
_BEFORE_A_NUMBER = {
    "apt": "apartment",
    "ste": "suite",
    "bldg": "building",
    "rm": "room",
    "fl": "floor",
    "ext": "extension",
}
_BEFORE_A_NAME = {"st": "Saint", "dr": "Doctor", "mt": "Mount", "ft": "Fort", "prof": "Professor", "rev": "Reverend"}
_AFTER_A_NAME = {"Jr": "Junior", "Sr": "Senior", "II": "the second", "III": "the third", "IV": "the fourth"}
_ANYWHERE = {"acct": "account", "appt": "appointment", "approx": "approximately", "dept": "department", "vs": "versus"}
ADDRESS_WORDS = _COMPASS | _BEFORE_A_NUMBER
UNIT_WORDS = {
    "kg": "kilogram", "mg": "milligram", "mcg": "microgram", "g": "gram", "lb": "pound", "lbs": "pound", "oz": "ounce",
    "ml": "milliliter", "km": "kilometer", "cm": "centimeter", "mm": "millimeter", "mi": "mile", "hr": "hour",
    "hrs": "hour", "min": "minute", "mins": "minute", "gb": "gigabyte", "mb": "megabyte", "kwh": "kilowatt hour",
}  # fmt: skip
_STATES = dict(
    state.split(" ", 1)
    for state in [
        "AL Alabama",
        "AK Alaska",
        "AZ Arizona",
        "AR Arkansas",
        "CA California",
        "CO Colorado",
        "CT Connecticut",
        "DE Delaware",
        "FL Florida",
        "GA Georgia",
        "HI Hawaii",
        "ID Idaho",
        "IL Illinois",
        "IN Indiana",
        "IA Iowa",
        "KS Kansas",
        "KY Kentucky",
        "LA Louisiana",
        "ME Maine",
        "MD Maryland",
        "MA Massachusetts",
        "MI Michigan",
        "MN Minnesota",
        "MS Mississippi",
        "MO Missouri",
        "MT Montana",
        "NE Nebraska",
        "NV Nevada",
        "NH New Hampshire",
        "NJ New Jersey",
        "NM New Mexico",
        "NY New York",
        "NC North Carolina",
        "ND North Dakota",
        "OH Ohio",
        "OK Oklahoma",
        "OR Oregon",
        "PA Pennsylvania",
        "RI Rhode Island",
        "SC South Carolina",
        "SD South Dakota",
        "TN Tennessee",
        "TX Texas",
        "UT Utah",
        "VT Vermont",
        "VA Virginia",
        "WA Washington",
        "WV West Virginia",
        "WI Wisconsin",
        "WY Wyoming",
    ]
)

_STOP = r"\b(?:\.(?=,| [a-z\d#]| (?:Apt|Ste|Suite|Unit|[NS][EW])\b))?"
"""The abbreviation's own full stop, where it does not also end the sentence."""
_OPENER = r"(?:I|It|My|The|That|This|We|Is|Can|Please|Thanks|Apt|Suite|Unit)\b"
_TITLED = "|".join(short.title() for short in STREET_TYPES)
_EXPANSIONS: list[tuple[str, dict[str, str]]] = [
    (
        r"(?P<lead>\b\d+ )(?P<short>[NS][EW]|[NSEW])\b\.?(?= (?:[A-Z][a-z]|\d+[a-z]))(?! (?:St|Street|Ave|Avenue)\b)",
        _COMPASS,
    ),
    (rf"(?P<lead>\b\d+\w* (?:[A-Z\d][\w.']* ){{1,3}}?|\b\d+(?:st|nd|rd|th) )(?P<short>{_TITLED}){_STOP}", STREET_TYPES),
    (rf"(?P<lead>\b[A-Z][a-z]+ )(?P<short>(?!(?:St|Dr)\.? (?!{_OPENER})[A-Z])(?:{_TITLED})){_STOP}", STREET_TYPES),
    (rf"(?P<lead>\b(?:{'|'.join(STREET_TYPES.values())}),? )(?P<short>[NS][EW]){_STOP}", _COMPASS),
    (r"(?P<lead>)\b(?P<short>St|Dr|Mt|Ft|Prof|Rev)\b\.?(?= [A-Z])", _BEFORE_A_NAME),
    (
        rf"(?P<lead>)\b(?P<short>(?i:{'|'.join(_BEFORE_A_NUMBER)}))\b(?<!FL)\.?(?= ?#?(?:\d|[A-Z]\d*\b))",
        _BEFORE_A_NUMBER,
    ),
    (rf"(?P<lead>\b[A-Z][a-z]+,? )(?P<short>[JS]r){_STOP}", _AFTER_A_NAME),
    (r"(?P<lead>\b[A-Z][a-z]+ (?:[A-Z]\. )?[A-Z][a-z]+,? )(?P<short>III?|IV)\b", _AFTER_A_NAME),
    (rf"(?P<lead>)\b(?P<short>(?i:{'|'.join(_ANYWHERE)})){_STOP}", _ANYWHERE),
    (r"(?P<lead>\b[A-Z][a-z]+,? )(?P<short>[A-Z]{2})(?=,? \d{5}\b)(?<!ID)", _STATES),
    (r"(?P<lead>\b[A-Z][a-z]+, )(?P<short>(?!OK|ID|MD|PA)[A-Z]{2})(?=[.,?]|$)", _STATES),
]


def expand_abbreviations(text: str) -> str:
    """ "Dr." is Drive after a street's name, and Doctor before a person's."""
    for pattern, words in _EXPANSIONS:
        text = re.sub(pattern, partial(_expanded, words=words), text)
    return text


def _expanded(match: re.Match[str], words: dict[str, str]) -> str:
    full = words.get(match["short"]) or words.get(match["short"].lower())
    return match["lead"] + full if full else match[0]
