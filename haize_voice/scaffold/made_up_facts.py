"""Makes up facts from their names, or from the questions that ask for them."""

import re
from datetime import date
from functools import cache
from pathlib import Path

from haize_voice.files.yaml_file import load_yaml
from haize_voice.language.kinds import kind_of
from haize_voice.language.tool_names import words_in_name
from haize_voice.model.base import Value


class SampleFact(Value):
    name: str
    names: str
    asked: str = ""
    value: str
    on_file: bool = False


class _SampleFacts(Value):
    facts: tuple[SampleFact, ...]


@cache
def _samples() -> tuple[SampleFact, ...]:
    return load_yaml(Path(__file__).with_suffix(".yaml"), _SampleFacts).facts


def sample_named(name: str) -> SampleFact | None:
    return next((one for one in _samples() if re.search(one.names, words_in_name(name))), None)


def sample_value(name: str) -> str:
    return (sample_named(name) or _samples()[-1]).value


def wrong_value(name: str, value: str) -> str:
    wrong = kind_of(name, value).wrong(value)
    return "Sam Carter" if wrong == value else wrong


def near_misses(name: str, value: str) -> list[str]:
    """Wrong in one part only, since a lax check compares the other parts."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        day = date.fromisoformat(value)
        days = (
            day.replace(day=day.day % 28 + 1),
            day.replace(year=day.year - 4, day=min(day.day, 28) if day.month == 2 else day.day),
        )
        return [one.isoformat() for one in days]
    if value[-1:].isdecimal():
        return [value[:-1] + str((int(value[-1]) + 3) % 10)]
    return [wrong_value(name, value)]


def sample_asked_for(question: str) -> SampleFact | None:
    return next((one for one in _samples() if one.asked and re.search(one.asked, question, re.I)), None)
