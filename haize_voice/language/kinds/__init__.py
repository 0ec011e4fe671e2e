"""The kinds of fact. Each says its values, finds them in speech, and knows which differences matter."""

import re
from functools import lru_cache

from haize_voice.language.kinds.amounts import MoneyKind, QuantityKind
from haize_voice.language.kinds.base import Kind, KindName
from haize_voice.language.kinds.codes import CodeKind, PhoneKind
from haize_voice.language.kinds.contact import AddressKind, EmailKind
from haize_voice.language.kinds.days import DateKind, WeekdayKind
from haize_voice.language.kinds.times import TimeKind
from haize_voice.language.kinds.words import ChoiceKind, NameKind, TextKind
from haize_voice.language.labels import kinds_named
from haize_voice.language.written_money import currency_sign

__all__ = ["KINDS", "Kind", "KindName", "kind_of"]

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        *(NameKind(), DateKind(), WeekdayKind(), TimeKind(), MoneyKind(), PhoneKind(), CodeKind()),
        *(EmailKind(), AddressKind(), QuantityKind(), ChoiceKind(), TextKind()),
    )
}
_UNMISTAKABLE = ("email", "weekday", "date", "time")


@lru_cache(1024)
def kind_of(name: str, value: str, declared: KindName | None = None) -> Kind:
    """As declared; else what the value can only be; else what the name says, if the value fits; else its looks."""
    if declared:
        return KINDS[declared]
    if currency_sign(value) and KINDS["money"].fits(value):
        return KINDS["money"]
    named = [KINDS[each] for each in kinds_named(name)]
    unmistakable = [KINDS[each] for each in _UNMISTAKABLE if KINDS[each].looks_like(value)]
    # A reference such as 10-12-2024 is no date, but a `delivery_code` of Thursday is a weekday.
    is_code = KINDS["code"] in named and not re.search(r"[a-z@:]|\d [AP]M$|^\d{4}-\d\d-\d\d$", value)
    if value.isalpha() and not value.isupper():  # `account_type: savings` is no code
        named = [kind for kind in named if kind.name != "code"]
    candidates = [
        *([] if is_code else unmistakable),
        *(kind for kind in named if kind.fits(value)),
        *(
            KINDS[each]
            for each in ("phone", "quantity", "address", "code", "name", "choice")
            if KINDS[each].looks_like(value)
        ),
    ]
    return next(iter(candidates), KINDS["text"])
