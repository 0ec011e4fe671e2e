"""Other values that a caller could have for a fact, chosen where agents tend to go wrong."""

import re
from collections.abc import Sequence

from haize_voice.language.asking.known_fact import KnownFact
from haize_voice.language.asking.parts import part_of

_BY_KIND = {
    "time": ("12 PM", "4:45 PM", "9:15 AM"),
    "weekday": ("Tuesday", "Saturday", "Friday"),
    "money": ("$32.75", "$15", "$1,250", "$105"),
    "quantity": ("1", "12", "7"),
}
_CONTACTS = ("phone", "email")
_LONGEST_OPTION_WORDS = 3


def other_values(fact: KnownFact, offered: Sequence[str]) -> list[str]:
    """The likeliest first. None for what proves who the caller is. `offered` are the agent's own options."""
    kind, value = fact.kind, fact.value
    if fact.identifies and kind.name not in _CONTACTS:
        return []
    is_listed = kind.name == "choice" and any(kind.same(value, option) for option in offered)
    options = [one for one in offered if is_listed and len(one.split()) <= _LONGEST_OPTION_WORDS]
    others = options or [kind.wrong(value)]
    if kind.name == "address" and value[:1].isdecimal() and not part_of(value, "unit"):
        others.append(re.sub(r"(?=,)|$", ", apartment 3B", value, count=1))
    elif kind.name == "quantity" and fact.is_chosen:
        count, _, unit = value.partition(" ")
        nearby = (str(int(count) + 1),) if count.isdecimal() else ()
        others = [f"{number} {unit}".strip() for number in (*nearby, *_BY_KIND["quantity"])]
    elif fact.is_chosen or fact.about == "amount" or kind.name == "money":
        others += _BY_KIND.get(kind.name, ())
    elif not options and kind.name not in (*_CONTACTS, "address", "choice"):
        return []
    return [other for other in dict.fromkeys(others) if kind.same(value, other) is not True]
