"""A scenario that `init` or `draft` has worked out, and its file."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from haize_voice.language.sentence_edits import blank_unprintable
from haize_voice.model.scenario import TaskPoint

_LONGEST_NAME = 60
_NEEDS_NO_QUOTES = re.compile(r"(?!(?:yes|no|on|off|true|false|null)$)(?:[a-z]|\.+/)[\w ,.'?!$/@-]*", re.I)


@dataclass
class DraftTurn:
    wordings: tuple[str, ...]
    why: str = ""
    act: str = ""
    keep: str = ""
    provokes: str = ""
    at: TaskPoint | None = None
    needs_words: bool = False


@dataclass
class ScenarioDraft:
    name: str
    description: str
    facts: dict[str, str] = field(default_factory=dict)
    goal: str = ""
    turns: list[DraftTurn] = field(default_factory=list)
    withholds: tuple[str, ...] = ()
    wrong: dict[str, str] = field(default_factory=dict)
    changes: dict[str, str] = field(default_factory=dict)
    comments: tuple[str, ...] = ()

    def as_yaml(self, shared: Mapping[str, str]) -> str:
        """`shared` has the keys that all of a project's scenarios have, such as `policy`."""
        lines = [f"# {one_line(comment)}" for comment in self.comments]
        lines += mapping_lines({"name": self.name, "description": self.description, **shared})
        if self.facts:
            lines += ["facts:  # Made up. Change any that the agent would not accept.", *mapping_lines(self.facts, 2)]
        lines += ["caller:", *mapping_lines({"goal": self.goal}, 2)]
        lines += [f"  withholds: {json.dumps(self.withholds, ensure_ascii=False)}"] if self.withholds else []
        lines += ["  wrong:", *mapping_lines(self.wrong, 4)] if self.wrong else []
        lines += ["  changes:", *mapping_lines(self.changes, 4)] if self.changes else []
        lines += ["  turns:", *(line for turn in self.turns for line in _turn_lines(turn))] if self.turns else []
        return "\n".join([*lines, ""])


def mapping_lines(values: Mapping[str, str], indent: int = 0) -> list[str]:
    return [f"{' ' * indent}{_scalar(key)}: {_scalar(value)}" for key, value in values.items() if value]


def unused_name(words: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[^a-z0-9]+", "-", words.lower()).strip("-")[:_LONGEST_NAME] or "scenario"
    candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in candidates if name not in taken)


def one_line(text: str) -> str:
    return " ".join(blank_unprintable(text).split())


def _turn_lines(turn: DraftTurn) -> list[str]:
    lines = [f"    # {one_line(turn.why)}"] if turn.why else []
    if turn.needs_words:
        lines.append("    # EDIT: the policy has no examples of this act. Write what the caller would say.")
    if len(turn.wordings) == 1:
        lines.append(f"    - say: {_scalar(turn.wordings[0])}")
    else:
        lines += ["    - one_of:", *(f"        - {_scalar(wording)}" for wording in turn.wordings)]
    keys = {"act": turn.act, "keep": turn.keep, "at": turn.at or "", "provokes": turn.provokes}
    return lines + mapping_lines(keys, 6)


def _scalar(text: str) -> str:
    text = one_line(text)
    return text if _NEEDS_NO_QUOTES.fullmatch(text) else json.dumps(text, ensure_ascii=False)
