"""Amounts of money as people write them, read exactly."""

import re
import unicodedata
from decimal import Decimal

_SIGN_OF = {"usd": "$", "us$": "$", "dollar": "$", "dollars": "$", "eur": "€", "gbp": "£"}
_CURRENCY = re.compile(r"us\$|[$€£]|usd|eur|gbp|dollars?", re.IGNORECASE)
_GROUP_MARKS = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_POINT_DECIMAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?(?:[eE][+-]?\d\d?)?|\.\d+", re.ASCII)
_COMMA_DECIMAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d{1,2})?", re.ASCII)
_POINT_BEFORE_THREE_DIGITS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_MAX_CHARACTERS = 40
_FLOAT_ERROR = Decimal("1e-7")


def currency_sign(text: str) -> str:
    """The sign of the currency that the text names, or an empty string."""
    found = _CURRENCY.search(text)
    return _SIGN_OF.get(found[0].lower(), found[0]) if found else ""


def looks_like_money(text: str) -> bool:
    """Whether it is digits and punctuation, with at most one currency."""
    number = _without_currency(text)
    return any(map(str.isdigit, number)) and bool(re.fullmatch(r"[\d\s.,'’()+-]+(?:[eE][+-]?\d\d?)?", number))


def _without_currency(text: str) -> str:
    return _CURRENCY.sub("", unicodedata.normalize("NFKC", text), count=1).replace("−", "-").strip()


def as_money(text: str) -> Decimal:
    """Read 1250.4, $1,250.40, 1.250,40 or USD 1 250.40. Raises ValueError where it would have to guess."""
    number = _GROUP_MARKS.sub("", _without_currency(text))
    negative = number.startswith("-") or (number.startswith("(") and number.endswith(")"))
    number = (number[1:].removesuffix(")") if negative else number.removeprefix("+")).strip()
    if _POINT_BEFORE_THREE_DIGITS.fullmatch(number):
        fraction = plain_money(Decimal(number))
        raise ValueError(f"the amount {text!r} is ambiguous; write {number.replace('.', '')} or {fraction}")
    if len(number) <= _MAX_CHARACTERS and _POINT_DECIMAL.fullmatch(number):
        digits = number.replace(",", "")
    elif len(number) <= _MAX_CHARACTERS and _COMMA_DECIMAL.fullmatch(number):
        digits = number.replace(".", "").replace(",", ".")
    else:
        raise ValueError(f"{text[:60]!r} is not an amount of money; write it as in 1250.40")
    return Decimal("-" + digits if negative else digits)


def plain_money(amount: Decimal) -> str:
    """Write an amount in cents, as 1250.40. Smaller parts stay, unless they are a binary float's rounding error."""
    if not amount.is_finite() or abs(amount.adjusted()) > _MAX_CHARACTERS:
        raise ValueError(f"{amount} is not an amount of money; write it as in 1250.40")
    in_cents = f"{amount:.2f}"
    if abs(Decimal(in_cents) - amount) < _FLOAT_ERROR:
        return in_cents
    # Never three places, which would read back as a group of thousands.
    whole, _, fraction = f"{amount:f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(4, '0')}"
