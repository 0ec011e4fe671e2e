"""The parts of a fact that an agent may ask for alone."""

import re

_TITLE = r"(?:(?:mr|mrs|ms|miss|dr)\.? )?"
_PARTS = {
    "first_name": rf"^{_TITLE}(\S+)",
    "last_name": r"((?:(?:van|von|de|der|del|la) )*\S+?)(?:,? (?:jr|sr|ii|iii)\.?)?$",
    "birth_year": r"\b(\d{4})\b",
    "year": r"\b((?:19|20)\d\d)\b",
    "area_code": r"^(?:\+?1\W*)?\(?(\d{3})",
    "zip": r"(?<=.)\b(\d{5}|[a-z]\w{1,3} \d[a-z]{2})(?:-\d{4})?$",
    "city": r",(?! (?:apt|apartment|unit|suite|flat)\b) ([^\d,]+?)(?:,| [a-z]{2} \d| \d|$)",
    "street": r"^([^,]+)",
    "house": r"^(\d+\w?)\b",
    "unit": r"(?:\b(?:apt|apartment|unit|suite|flat)\.? |#)(\w+)",
}


def part_of(value: str, topic: str) -> str | None:
    """None if the value has no such part. Where there is no telling the parts apart, the whole."""
    match = re.search(_PARTS.get(topic, "(.+)"), value, re.IGNORECASE)
    return match[1] if match else None
