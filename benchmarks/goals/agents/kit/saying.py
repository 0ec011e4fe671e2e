"""Says values."""

from __future__ import annotations


def say_digits(value: str) -> str:
    groups = [value[:3], value[3:6], value[6:]] if len(value) == 10 else [value]
    return ", ".join(" ".join(group) for group in groups)


def say_time(value: str) -> str:
    hour, minute = map(int, value.split(":"))
    return f"{hour % 12 or 12}{f':{minute:02}' if minute else ''} {'AM' if hour < 12 else 'PM'}"


def say_money(amount: float) -> str:
    dollars, cents = divmod(round(amount * 100), 100)
    return plural(dollars, "dollar") + (f" and {plural(cents, 'cent')}" if cents else "")


def plural(n: int, noun: str) -> str:
    return f"{n} {noun}{'' if n == 1 else 's'}"
