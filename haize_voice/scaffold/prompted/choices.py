"""Makes up what is the caller's own choice, within what the agent's prompt allows."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from haize_voice.language.asking import cues
from haize_voice.language.asking.topics import simplified
from haize_voice.language.kinds import kind_of
from haize_voice.language.number_words import MONTH_NAMES, WEEKDAY_NAMES
from haize_voice.language.prompt_choices import (
    A_CHARGE,
    AFTER_AN_ITEM,
    BOOKED,
    CLOSED,
    GENERAL_WORDS,
    HOURS,
    LATER,
    NO_CHOICE,
    PRICED,
    SOLD,
    TODAY,
)
from haize_voice.language.prompt_lists import lists_in
from haize_voice.language.stems import uninflected
from haize_voice.language.tool_names import words_in_name
from haize_voice.language.written_forms import find_dates
from haize_voice.scaffold.made_up_facts import SampleFact, sample_asked_for, sample_named

_LONGEST_CHOICE_WORDS = 4


class Choices:
    def __init__(self, prompt: str, account: Mapping[str, str]) -> None:
        self._prompt, self._account = prompt, account
        self._on_file = {sample.name for name in account if (sample := sample_named(name))}

    def for_arguments(self, arguments: Mapping[str, Sequence[str]]) -> dict[str, str]:
        """For each argument of a tool that the account does not answer."""
        facts: dict[str, str] = {}
        for name, values in arguments.items():
            sample = sample_named(name)
            is_new = name.startswith("new") or bool(sample and sample.name in ("day", "time", "amount", "quantity"))
            is_part_of_a_name = bool(sample and sample.name.endswith("_name") and "name" in self._on_file)
            if name in self._account or is_part_of_a_name or (sample and sample.name in self._on_file and not is_new):
                continue
            if values:
                # An account to move money from is not the one to move it to.
                facts[name] = _second_of(
                    [one for one in values if one.replace("_", " ") not in facts.values()] or values
                )
            elif listed := self._listed(name) if not sample or sample.name in ("name", "reason", "size") else None:
                facts[name] = listed[1]
            elif sample and not sample.on_file:
                facts[name] = self._valid(sample, words_in_name(name))
        return facts

    def instead_of(self, name: str, value: str) -> str | None:
        """For a day that the agent would not take: a date for a weekday, and a weekday for a date."""
        kind = kind_of(name, value).name
        return self._date(words_in_name(name)) if kind == "weekday" else self._open_day() if kind == "date" else None

    def answering(self, question: str) -> tuple[str, str] | None:
        """A fact's name and value. None for what only the agent's records could make true."""
        asked = re.split(r"(?<=[.!]) ", question)[-1]
        if (sample := sample_asked_for(asked)) and sample.name != "reason":
            return None if sample.on_file else (sample.name, self._valid(sample, simplified(asked)))
        return self._listed(asked) or ((sample.name, sample.value) if sample else None)

    def _open_day(self) -> str:
        closed = " ".join(CLOSED.findall(self._prompt))
        return next((day for day in WEEKDAY_NAMES[3:] + WEEKDAY_NAMES[:3] if day[:3] not in closed), WEEKDAY_NAMES[3])

    def _date(self, words: str) -> str:
        """An open day a week or two ahead; or behind, for something that has happened."""
        stated = (found for line in TODAY.findall(self._prompt) for found in find_dates(line) if found.year)
        # A test account with a booking months ahead belongs to an agent whose calendar may stand there.
        booked = [found for name, value in self._account.items() if BOOKED.search(name) for found in find_dates(value)]
        latest = max([date.today(), *(date(one.year, one.month, one.day) for one in booked if one.year)])
        today = next((date(one.year or 0, one.month, one.day) for one in stated), latest)
        ahead = 7 + (WEEKDAY_NAMES.index(self._open_day()) - today.weekday()) % 7 + 2 * bool(LATER.search(words))
        day = today + timedelta(days=ahead - 21 * bool(cues.PAST.search(words)))
        return f"{MONTH_NAMES[day.month - 1]} {day.day}"

    def _valid(self, sample: SampleFact, words: str) -> str:
        """A day and a time at which the business is open. `words` are those that ask for it."""
        if sample.name in ("day", "check_out") and re.search(r"\b(?:date|month)\b", words):
            return self._date(words)
        if sample.name == "day":
            return self._open_day()
        if sample.name == "time" and (hours := HOURS.search(self._prompt)):
            opens, closes = int(hours[1]), int(hours[3])
            closes += 12 * (closes < 12 and bool(hours[4] or closes <= opens))
            opens += 12 * (opens < 12 and ((hours[2] or "").lower() == "p" or (not hours[2] and opens + 14 < closes)))
            hour = min(opens + 2, closes - 1) if closes > opens else opens + 2
            return f"{hour % 12 or 12} {'AM' if hour % 24 < 12 else 'PM'}"
        return sample.value

    def _listed(self, asked: str) -> tuple[str, str] | None:
        """From the prompt's list of what an argument or a question is about."""
        wanted = {uninflected(word) for word in words_in_name(asked).split()} - GENERAL_WORDS
        wanted |= {"menu"} if wanted & {"item", "dish", "order"} else set()
        for label, items in lists_in(self._prompt):
            choices = [re.sub(r"^(?:an?|the) ", "", AFTER_AN_ITEM.sub("", item).strip(" .\"'")) for item in items]
            choices = [
                one for one in choices if 0 < len(one.split()) <= _LONGEST_CHOICE_WORDS and not NO_CHOICE.search(one)
            ]
            shared = [word for word in words_in_name(label).split() if uninflected(word) in wanted]
            if len(choices) > 1 and shared:
                return shared[0].removesuffix("s"), _second_of(choices)
        priced = [name.lower() for name in PRICED.findall(self._prompt) if not A_CHARGE.search(name)]
        for word in filter(lambda word: uninflected(word) in wanted, SOLD if len(priced) > 1 else ()):
            return word, _second_of(priced)
        return None


def _second_of(choices: Sequence[str]) -> str:
    """The first is often the default, which an agent that misheard would pick too."""
    return choices[min(1, len(choices) - 1)].replace("_", " ")
