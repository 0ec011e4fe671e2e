"""Sums of money, and counts of things."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

from num2words import num2words

from haize_voice.language.kinds.base import PAUSE, Kind
from haize_voice.language.number_words import cardinal
from haize_voice.language.reading.numbers import MEASURES
from haize_voice.language.written_forms import find_amounts, normalise, read_tokens
from haize_voice.language.written_money import as_money, currency_sign, looks_like_money, plain_money

_LONGEST_TEXT = 1000
_QUANTITY = re.compile(r"(?P<number>-?(?:0|[1-9]\d{0,8}|[1-9]\d{0,2}(?:,\d{3}){1,2})(?:\.\d+)?)(?P<unit> [a-z]+)?")
_WEEKS = {"7 days": "a week", "14 days": "two weeks", "7 nights": "a week", "14 nights": "two weeks"}
_COUNT_WORDS = [
    (re.compile(pattern, re.IGNORECASE), number)
    for pattern, number in (
        (r"\bhalf a dozen\b", "6"),
        (r"\b(?:a|one) dozen\b", "12"),
        (r"\btwo dozen\b", "24"),
        (r"\ba (?:pair|couple)\b(?! (?:hundred|thousand))", "2"),
        (r"\ba single\b|\bjust (?:me|myself)\b", "1"),
        (r"\b(?:one|1) (?:moment|sec(?:ond)?|more)\b|\b(?:which|this|that|no) one\b", ""),
    )
]


def as_amount(given: object) -> Decimal | None:
    """From a number, from "$1,250.40", or from "five hundred dollars"."""
    if isinstance(given, bool) or not isinstance(given, int | float | Decimal | str):
        return None
    with suppress(ValueError):
        return as_money(given) if isinstance(given, str) else Decimal(plain_money(Decimal(given)))
    if not isinstance(given, str) or len(given) > _LONGEST_TEXT or re.search(r"\d", given):
        return None
    tokens = read_tokens(given)
    # "Twelve fifty" may be 1250 or 12.50.
    is_one_amount = len(tokens) == 1 and tokens[0].kind in ("number", "money") and not tokens[0].joined
    return tokens[0].value if is_one_amount else None


def _confusable(number: int) -> int:
    if 13 <= number <= 19:
        return (number - 10) * 10
    if 30 <= number <= 90 and number % 10 == 0:
        return number // 10 + 10
    step = int(10 ** (len(str(number)) - 1))
    return (number // step + 1) * step


class MoneyKind(Kind):
    name = "money"

    def fits(self, value: str) -> bool:
        return looks_like_money(value) and bool(re.search("[0-9]", value)) and as_amount(value) is not None

    def say(self, value: str) -> str:
        amount = Decimal(plain_money(as_money(value)))
        return f"{'-' if amount < 0 else ''}{currency_sign(value) or '$'}{amount.copy_abs():,f}".removesuffix(".00")

    def keys(self, value: str) -> str | None:
        amount = as_money(value)
        return str(int(amount)) if amount >= 0 and amount == int(amount) else None

    def wrong(self, value: str) -> str:
        return currency_sign(value) + plain_money(Decimal(_confusable(abs(int(as_money(value))))))

    def find(self, text: str) -> list[str]:
        return [f"{amount:.2f}" for amount in find_amounts(text)]

    def _forms(self, value: str, today: date | None) -> dict[str, str]:
        amount = as_money(value)
        if not 1 <= amount < 10**9 or amount * 100 % 1 or currency_sign(value) not in ("", "$"):
            return {}
        dollars, cents = divmod(int(amount * 100), 100)
        unit = "dollar" if dollars == 1 else "dollars"
        rest = f" and {cardinal(cents)} {'cent' if cents == 1 else 'cents'}" if cents else ""
        wholes = {"in_words": cardinal(dollars), "with_and": str(num2words(dollars)).replace(",", "")}
        if wholes["in_words"].startswith(("one hundred", "one thousand")):
            wholes["a_hundred"] = "a" + wholes["with_and"].removeprefix("one")
        if 1100 <= dollars < 10_000 and dollars // 100 % 10:
            wholes["in_hundreds"] = f"{cardinal(dollars // 100)} hundred {cardinal(dollars % 100)}".removesuffix(
                " zero"
            )
        forms = {label: f"{whole} {unit}{rest}" for label, whole in wholes.items()}
        if cents:
            forms["paused"] = f"{cardinal(dollars)} {unit}{PAUSE}{rest}"
        elif dollars > 1:
            forms["bucks"] = f"{cardinal(dollars)} bucks"
        return forms

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        return None if (given := as_amount(text)) is None else given == as_money(value)

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        amount = abs(as_money(value))
        # "Twelve fifty" is a way to say both 12.50 and 1250.
        said = [(token.value, token.joined) for token in read_tokens(text) if token.kind in ("number", "money")]
        return any(number == amount or (is_joined and number == amount * 100) for number, is_joined in said)


class QuantityKind(Kind):
    name = "quantity"

    def fits(self, value: str) -> bool:
        return _count(value) is not None

    def looks_like(self, value: str) -> bool:
        return self.fits(value) and not re.fullmatch(r"\d{4,}", value)

    def keys(self, value: str) -> str | None:
        return digits if (digits := str(_count(value))).isdecimal() else None

    def wrong(self, value: str) -> str:
        return f"{_confusable(abs(int(_count(value) or 0)))} {value.partition(' ')[2]}".strip()

    def find(self, text: str) -> list[str]:
        for pattern, number in _COUNT_WORDS:
            text = pattern.sub(number, text)
        tokens = read_tokens(text)
        is_count = [
            token.kind == "number" and tokens.text(index + 1) not in ("am", "pm", "o'clock")
            for index, token in enumerate(tokens)
        ]
        return [token.text for token, counts in zip(tokens, is_count, strict=True) if counts]

    def _forms(self, value: str, today: date | None) -> dict[str, str]:
        count, unit = _count(value) or 0, value.partition(" ")[2]
        if count < 1 or count != int(count):
            return {}
        forms = {"in_words": cardinal(int(count)), "dozen": {6: "half a dozen", 12: "a dozen"}.get(int(count), "")}
        in_weeks = {"in_weeks": _WEEKS[value]} if value in _WEEKS else {}
        return {label: f"{words} {unit}".strip() for label, words in forms.items() if words} | in_weeks

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        in_weeks = value in _WEEKS and normalise(_WEEKS[value]) in normalise(text)
        return in_weeks or super()._is_stated(value, text, by_voice)

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        if (given := _count(text)) is None:
            found = self.find(text) if not re.search(r"[:_/-]", text) else []
            given = Decimal(found[0]) if len(found) == 1 else None
        if given is None or given == _count(value):
            return None if given is None else True
        # Two weeks may be stored as 14 days.
        unit = value.partition(" ")[2]
        return None if unit in MEASURES and not text.endswith(unit) and given > 2 * (_count(value) or 0) else False


def _count(text: str) -> Decimal | None:
    if match := _QUANTITY.fullmatch(text):
        return Decimal(match["number"].replace(",", ""))
    return as_amount(text) if re.fullmatch(r"[A-Za-z -]+", text) and not currency_sign(text) else None
