"""Sums of money: numbers with a currency, or in a place where only money can stand."""

from decimal import Decimal

from haize_voice.language.reading.numbers import CENT_WORDS, CURRENCY_WORDS, MEASURES
from haize_voice.language.reading.tokens import Found, Token, Tokens, number

_SYMBOLS = {"$": "dollars", "usd": "dollars", "£": "pounds", "€": "euros", "₹": "rupees"}
_MONEY_WORDS = {
    "pay", "paying", "paid", "payment", "payments", "owe", "owes", "owed", "owing", "balance", "amount", "total",
    "refund", "refunded", "credit", "charge", "charged", "fee", "cost", "costs", "afford", "spare", "settle", "send",
    "do", "manage", "debt",
}  # fmt: skip
_LINKS = {"is", "of", "was", "for", "you", "us", "me", "about", "around", "only", "just", "now", "like", "maybe", "due"}
_AFTER_A_BARE_SUM = {
    "today", "tomorrow", "now", "right", "a", "per", "each", "every", "on", "by", "this", "next", "for", "to", "and",
    "but", "if", "or", "then", "please", "monthly", "weekly", "from", "with", "toward", "towards", "in", "is", "that's",
}  # fmt: skip
_SMALLEST_BARE_SUM = 5


def read_money(tokens: Tokens, index: int) -> Found:
    """A sum that says it is one: "$12.50", "twelve fifty and forty cents", "a buck", "forty cents"."""
    currency = _SYMBOLS.get(tokens.text(index))
    start = index + bool(currency)
    token, unit = tokens.at(start), tokens.text(start + 1)
    if token.kind == "number":
        value = token.value
    elif token.text == "a" and unit in ("dollar", "buck") and tokens.text(start + 2) not in ("amount", "figure"):
        value = Decimal(1)
    else:
        return (token, start + 1) if currency and token.kind == "money" else None
    if unit in CENT_WORDS:
        in_cents = not currency and token.digits
        return _money(value / 100 if in_cents else value, currency or "dollars"), start + 2
    end = start + 1 + (unit in CURRENCY_WORDS or (unit in _SYMBOLS and tokens.at(start + 2).kind != "number"))
    if end > start + 1:
        currency = currency or CURRENCY_WORDS.get(unit) or _SYMBOLS[unit]
    cents = _cents(tokens, end, may_be_bare=unit in CURRENCY_WORDS)
    if cents is None:
        return (_money(value, currency), end) if currency else None
    if value != value.to_integral_value():
        if value >= 100 or value * 100 % 100 == cents[0]:
            return _money(value, currency or "dollars"), end
        value *= 100  # A recogniser writes "twelve fifty and forty cents" as "12.50 and 40 cents".
    return _money(value.to_integral_value() + cents[0] / 100, currency or "dollars"), cents[1]


def _cents(tokens: Tokens, index: int, may_be_bare: bool) -> tuple[Decimal, int] | None:
    start = tokens.skip(index, ",", "and", "in")
    symbol = tokens.text(start) in _SYMBOLS
    token, end = tokens.at(start + symbol), start + symbol + 1
    if token.kind != "number" or token.value >= 100:
        return None
    if token.value < 1 and not token.digits and start > index:
        return token.value * 100, end + (tokens.text(end) in CENT_WORDS)
    if token.digits and tokens.text(end) in CENT_WORDS:
        return token.value, end + 1
    is_bare = may_be_bare and start == index and not symbol and len(token.digits) == 2 and _ends_sum(tokens, end)
    return (token.value, end) if is_bare else None


def read_bare_money(tokens: Tokens, index: int) -> Found:
    """A number that its place makes a sum: "your balance is twelve fifty", "I can pay 50 today", "1,250.40"."""
    token = tokens.at(index)
    if token.kind != "number" or tokens.text(index + 1) in MEASURES:
        return None
    before = index - 1
    while before > index - 4 and tokens.text(before) in _LINKS:
        before -= 1
    has_cents = len(token.text.partition(".")[2]) == 2
    placed = tokens.text(before) in _MONEY_WORDS and _ends_sum(tokens, index + 1) and token.text[0] != "0"
    if not has_cents and not (placed and token.value >= _SMALLEST_BARE_SUM):
        return None
    ends_in_cents = token.joined and len(token.digits) > 4  # "Twelve fifty forty."
    return _money(token.value / 100 if ends_in_cents else token.value, "dollars"), index + 1


def _ends_sum(tokens: Tokens, index: int) -> bool:
    return tokens.at(index).kind == "mark" or tokens.text(index) in _AFTER_A_BARE_SUM


def _money(value: Decimal, currency: str) -> Token:
    whole = value == value.to_integral_value()
    text = number(value).text if whole else f"{value:.2f}"
    return Token("money", f"{text} {currency}", Decimal(text))
