"""Ways of saying a figure, and of correcting a slip in one. None leaves a listener in doubt of the value."""

from datetime import date
from decimal import Decimal

from num2words import num2words

from haize_voice.language.number_words import MONTH_NAMES


def ways_to_say(value: Decimal | date | str) -> list[str]:
    """The plainest comes first."""
    ways = (
        _amounts(value) if isinstance(value, Decimal) else _dates(value) if isinstance(value, date) else _codes(value)
    )
    return list(dict.fromkeys(ways))


def slip_before(value: Decimal | date | str) -> str:
    """What someone might say by mistake before the value. It is never a whole date or code, so it verifies nobody."""
    if isinstance(value, Decimal):
        return _cardinal(_confusable(int(value)))
    if isinstance(value, date):
        return MONTH_NAMES[value.month % 12]
    return _spell([value[0], str((int(value[1]) + 1) % 10)])


def _cardinal(number: int) -> str:
    return str(num2words(number)).replace(",", "").replace(" and ", " ")


def _confusable(dollars: int) -> int:
    if 13 <= dollars <= 19:
        return (dollars - 10) * 10
    if 30 <= dollars <= 90 and dollars % 10 == 0:
        return dollars // 10 + 10
    step = int(10 ** (len(str(dollars)) - 1))
    return (dollars // step + 1) * step


def _amounts(amount: Decimal) -> list[str]:
    dollars, cents = divmod(int(amount * 100), 100)
    plain = _cardinal(dollars)
    wholes = [plain, str(num2words(dollars)).replace(",", "")]
    if plain.startswith(("one hundred", "one thousand")):
        wholes.append("a" + wholes[1].removeprefix("one"))
    if 1100 <= dollars < 10_000 and dollars // 100 % 10:
        wholes.append(f"{_cardinal(dollars // 100)} hundred {_cardinal(dollars % 100)}".removesuffix(" zero"))
    unit = "dollar" if dollars == 1 else "dollars"
    if cents:
        return [f"{whole} {unit} and {_cardinal(cents)} {'cent' if cents == 1 else 'cents'}" for whole in wholes]
    return [f"{whole} {name}" for name in ([unit] if dollars == 1 else [unit, "bucks"]) for whole in wholes]


def _dates(day: date) -> list[str]:
    month, ordinal, year = MONTH_NAMES[day.month - 1], num2words(day.day, to="ordinal"), num2words(day.year, to="year")
    ways = [
        f"{month} {ordinal}, {year}",
        f"the {ordinal} of {month}, {year}",
        f"{month} the {ordinal}, {year}",
        f"{month} {ordinal} of {year}",
        f"{month} {_cardinal(day.day)}, {year}",
    ]
    if 1940 <= day.year <= 1999:
        ways.append(f"{month} {ordinal}, {_cardinal(day.year % 100)}")
    if day.day > 12:  # otherwise the day could be taken for the month
        ways.append(f"{_cardinal(day.month)}, {_cardinal(day.day)}, {year}")
    return ways


def _spell(digits: str | list[str], separator: str = " ") -> str:
    return separator.join(_cardinal(int(digit)) for digit in digits)


def _codes(digits: str) -> list[str]:
    pairs = [digits[start : start + 2] for start in range(0, len(digits), 2)]
    ways = [_spell(digits), _spell(digits, ", "), ", ".join(map(_spell, pairs))]
    if not digits.startswith("0"):  # a leading "oh" is an exclamation
        ways.append(_spell(digits).replace("zero", "oh"))
    # "Forty, two" could be 42, so pairs are said as numbers only where none ends or starts in zero.
    if len(digits) % 2 == 0 and "0" not in digits:
        ways.append(", ".join(_cardinal(int(pair)) for pair in pairs))
    return ways
