"""Finds what callers can phone for, in a prompt's tools and in its prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from haize_voice.language.prompt_lists import lists_in, plain_line
from haize_voice.language.prompt_signs import BETWEEN_TASKS
from haize_voice.language.prompt_tasks import (
    OFFERS_HELP,
    TASK_HEADING,
    are_one_task,
    as_task,
    caller_wants,
    is_clause,
    is_no_task,
)
from haize_voice.language.sentence_edits import has_negation
from haize_voice.language.tool_names import words_in_name
from haize_voice.scaffold.prompted.tools import Tool, tools_in

_MOST_TASKS = 12


@dataclass
class CallerTask:
    name: str
    goals: list[str]
    """Wordings to try on the agent, until it understands one."""
    arguments: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Those of its tool."""
    facts: dict[str, str] = field(default_factory=dict)
    """What the caller knows beside the account: its own choices."""
    comments: tuple[str, ...] = ()
    asked: set[str] = field(default_factory=set)
    """The facts that the agent asked for on a trial call."""
    tools: frozenset[str] = frozenset()
    """Those that the agent called on it."""
    obstacle: str = ""
    """Why no trial call reached its goal."""


def tasks_in(prompt: str) -> list[CallerTask]:
    groups = [(names, tool.arguments) for tool in tools_in(prompt) if (names := _names_of(tool))]
    for name in _in_prose(prompt):
        same = next((names for names, _ in groups if any(are_one_task(name, known) for known in names)), None)
        if same:
            same.append(name)
        else:
            groups.append(([name], {}))
    tasks: dict[str, CallerTask] = {}
    for names, arguments in groups:
        wants = list(dict.fromkeys(caller_wants(*name) for name in names))
        tasks.setdefault(wants[0], CallerTask(wants[0], [f"I'd like to {each}." for each in wants], arguments))
    return list(tasks.values())[:_MOST_TASKS]


def without_repeats(tasks: Sequence[CallerTask]) -> list[CallerTask]:
    """Two goals that lead to the same tools are one task in two wordings. A user's own case is always kept."""
    first = {task.tools: task for task in reversed(tasks)}
    return [task for task in tasks if not task.tools or task.comments or first[task.tools] is task]


def _names_of(tool: Tool) -> list[tuple[str, str]]:
    words = words_in_name(tool.name.rpartition(".")[2])
    if is_no_task(words):
        return []
    *thing, last = words.split() or [""]
    named = as_task(words) or as_task(" ".join([last, *thing]))
    described = as_task(re.sub(r"(?i)^returns ", "gets ", tool.description))
    return sorted(filter(None, (named, described)), key=lambda name: not name[1])


def _in_prose(prompt: str) -> Iterator[tuple[str, str]]:
    for line in map(plain_line, prompt.splitlines()):
        for sentence in re.split(r"(?<=[.!?]) ", line):
            if (offer := OFFERS_HELP.search(sentence)) and not has_negation(sentence) and "_" not in sentence:
                yield from _listed_tasks(sentence[offer.end() :].rpartition(": ")[2])
    for label, items in lists_in(prompt):
        if TASK_HEADING.search(label) and not has_negation(label):
            for item in items:
                yield from _listed_tasks(re.split(r"[:.(]| [-–—] ", item)[0]) if "_" not in item.split()[0] else ()


def _listed_tasks(text: str) -> Iterator[tuple[str, str]]:
    """In "book, move or cancel appointments", each verb takes the next object."""
    found = list(filter(None, map(as_task, BETWEEN_TASKS.split(text))))
    for at, (verb, own) in enumerate(found):
        nearest = found[:at][::-1] if own else found[at:] + found[:at]  # "It" looks back.
        others = (thing for _, thing in nearest if not is_clause(thing))
        if thing := next((thing for thing in (own, *others) if thing not in ("", "it", "them", "one")), ""):
            yield verb, thing
