"""Numbers, money and dates out of a transcript, whether it has them as figures or as words, punctuated or not."""

from decimal import Decimal
from functools import lru_cache

from haize_voice.language.reading.dates import read_date
from haize_voice.language.reading.money import read_bare_money, read_money
from haize_voice.language.reading.numbers import read_digit_string, read_number
from haize_voice.language.reading.tokens import SpokenDate, Tokens, merge, tokenise


@lru_cache(4096)
def read_tokens(text: str) -> Tokens:
    """The words and marks of a text, with each number, date and marked sum as one token. Callers must not change it."""
    tokens = tokenise(text)
    for read in (read_number, read_date, read_digit_string, read_money):
        tokens = merge(tokens, read)
    return tokens


def normalise(text: str) -> str:
    """Lower case without punctuation, with one form for each number: "1250.40 dollars", "march 9 1984", "0417"."""
    return " ".join(token.text for token in read_tokens(text) if token.kind != "mark")


def find_numbers(text: str) -> list[Decimal]:
    """Every number, in order. A sum or a digit string is one number; a date gives its day and year, a time its hour."""
    numbers = []
    for token in read_tokens(text):
        if token.date:
            numbers += [Decimal(part) for part in (token.date.day, token.date.year) if part]
        elif token.kind not in ("word", "mark"):
            numbers.append(token.value)
    return numbers


def find_numbers_as_said(text: str) -> list[Decimal]:
    """Each group alone, never joined into a date, a sum or a digit string: "six fifteen twenty" gives 6, 15 and 20."""
    return [token.value for token in merge(tokenise(text), read_number) if token.kind not in ("word", "mark")]


def find_amounts(text: str) -> list[Decimal]:
    """Every sum of money, in order. A number without a currency counts only after words such as "pay" or "balance"."""
    return [token.value for token in merge(read_tokens(text), read_bare_money) if token.kind == "money"]


def find_dates(text: str) -> list[SpokenDate]:
    """Every date that has a month and a day, in order. Two-digit years fall from 1935 to 2034."""
    return [token.date for token in read_tokens(text) if token.date]
