"""The names that a fact may have when a rule asks for "their PIN" or "their date of birth"."""

import re
from collections.abc import Iterable

from haize_voice.language.tool_names import words_in_name

_OWNER = (
    r"(?:(?:account|patient|customer|caller|member|guest|booking|security|card|billing|confirmation"
    r"|(?:tele)?phone|banking) )?"
)
_OTHER_NAMES = {
    "birth date": r"date of birth|birth ?date|birthday|dob",
    "pin": r"pin(?: code| number)?",
    "last four": r"(?:ssn |card )?last ?(?:four|4)(?: .*)?",
    "name": r"(?:full )?name",
    "last name": r"last name|surname",
    "phone": r"(?:tele)?phone(?: number)?",
    "zip code": r"(?:zip|postal|post) ?code|zip",
}
_IDENTITY = "|".join(
    pattern for name, pattern in _OTHER_NAMES.items() if name not in ("name", "last name", "phone")
) + (
    r"|pass(?:word|code|phrase)|(?:security|verification|confirmation) \w+|ssn"
    r"|(?:account|member|policy|customer|patient) (?:number|id)"
)


def facts_called(wanted: str, facts: Iterable[str]) -> list[str]:
    """`wanted` may join several names with "or". `identity` stands for any detail that proves who is calling."""
    names = [words_in_name(name) for name in wanted.split(" or ")]
    patterns = [_IDENTITY if name == "identity" else _OTHER_NAMES.get(name) or _with_any_ending(name) for name in names]
    found = [[fact for fact in facts if re.fullmatch(rf"{_OWNER}(?:{one})", words_in_name(fact))] for one in patterns]
    return [fact for some in found for fact in some] if all(found) else []


def _with_any_ending(name: str) -> str:
    return re.sub(r"(?<=\\ )(?:number|code|id)$", "(?:number|code|id|no)", re.escape(name))
