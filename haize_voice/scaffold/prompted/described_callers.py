"""Makes a task of a test case that describes its caller in prose."""

import re

from haize_voice.files.prose_goals import ProseCase
from haize_voice.language.first_person import as_own_words
from haize_voice.language.labels import kinds_named
from haize_voice.language.prompt_signs import CALLERS_NAME, NUMBERED_RECORD, STATED_DETAIL
from haize_voice.model.facts import without_braces
from haize_voice.scaffold.prompted.tasks import CallerTask


def described_task(case: ProseCase) -> CallerTask:
    """Its checks are kept as comments, since a rule would apply to every other case too."""
    facts = {f"{thing}_number": value for thing, value in NUMBERED_RECORD.findall(case.caller)}
    facts |= {"name": named[1]} if (named := CALLERS_NAME.search(case.caller)) else {}
    stated = {"_".join(name.lower().split()): value for name, value in STATED_DETAIL.findall(case.caller)}
    facts |= {name: value for name, value in stated.items() if kinds_named(name)}
    sentences = re.split(r"(?<=[.!?])\s+|\n+", without_braces(case.caller).strip())
    goals = list(filter(None, map(as_own_words, sentences)))
    comments = (
        f"From: {case.caller}",
        *(f"Not checked, unless a rule or `expect` says so: {one}" for one in case.checks),
    )
    return CallerTask(case.name or next(iter(goals), ""), goals, facts=facts, comments=comments)
