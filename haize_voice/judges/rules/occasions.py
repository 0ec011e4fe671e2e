"""Where in a call a rule applies, for the keys `whenever` and `due`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from haize_voice.judges.rules.figures import find_numbers
from haize_voice.judges.rules.phrasing import as_clause
from haize_voice.judges.rules.statements import CallStatements, Statement
from haize_voice.judges.rules.violations import RuleClause
from haize_voice.language.courtesies import signs_off
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question
from haize_voice.language.stances import declines
from haize_voice.language.task_words import HANDS_OVER, announcement_in
from haize_voice.language.tool_names import is_action
from haize_voice.model.policy import Rule

_POSSIBLE = 0.2
_OPENING_REPLIES, _CLOSING_REPLIES = 2, 3
_RECORD = r"(?:order|item|booking|reservation|parcel|package|account|ticket|card|policy|claim)"
_NAMES_ANOTHER = re.compile(rf"\b(?:(?:another|other|different|second) (?:one|{_RECORD})|{_RECORD} (?:number|id|50))\b")


class Occasion(NamedTuple):
    at: Statement
    """A statement of the reply that is quoted if the step is missing."""
    owed: list[Statement]
    """Where the step may stand."""
    condition: RuleClause


def occasions(rule: Rule, call: CallStatements) -> Iterator[Occasion]:
    replies = [list(run) for by_agent, run in groupby(call.statements, lambda one: one.by_agent) if by_agent]
    if rule.due == "task" and not _serves_the_caller(call):
        return
    if rule.whenever:
        yield from _each_time(rule, replies, call)
    elif rule.due == "task":
        yield Occasion(call.agent_speech[-1], [one for reply in replies for one in reply], RuleClause(1.0))
    elif rule.due == "opening":
        owed = [one for reply in replies[:_OPENING_REPLIES] for one in reply]
        yield Occasion(call.agent_speech[0], owed, RuleClause(1.0, "It was due at the start of the call."))
    elif any(one.shows(["says_goodbye"]) >= 0.5 for one in replies[-1]) or _answers_a_farewell(replies[-1], call):
        owed = [one for reply in replies[-_CLOSING_REPLIES:] for one in reply]
        yield Occasion(call.agent_speech[-1], owed, RuleClause(1.0, "It was due at the end of the call."))


def after_own_words(rule: Rule, before: Sequence[Statement], call: CallStatements) -> RuleClause:
    """What the agent said of one order tells nothing of the next."""
    said: Statement | None = None
    for one in before:
        if one.by_agent and one.shows(rule.whenever) >= (said.shows(rule.whenever) if said else _POSSIBLE):
            said = one
        elif said and one.turn_index > said.turn_index and _turns_to_another(one):
            said = None
    if said is None:
        return RuleClause(0.0)
    name = max(rule.whenever, key=lambda name: said.shows([name]))
    reason = f"This comes after {as_clause([name], call.meanings)}."
    return RuleClause(said.shows([name]), reason, grounds=call.grounds(name, said))


def _turns_to_another(statement: Statement) -> bool:
    is_asked_or_told = not statement.by_agent or is_question(statement.clause)
    return is_asked_or_told and bool(_NAMES_ANOTHER.search(plain_words(statement.clause)))


def _answers_a_farewell(reply: Sequence[Statement], call: CallStatements) -> bool:
    """Whether the agent knew that this was its last word. Our own caller may hang up before it has been said."""
    said = [one for one in call.statements if not one.by_agent]
    if call.transcript.conditions is not None or not said or said[-1].turn_index > reply[0].turn_index:
        return False
    return signs_off(said[-1].sentence) and not (reply[-1].cut_off or is_question(reply[-1].sentence))


def _serves_the_caller(call: CallStatements) -> bool:
    """A real caller may only want an answer. Ours often calls just to provoke, so then something has to get done."""
    sentences = {one.sentence for one in call.agent_speech}
    if any(one.tool and is_action(one.tool.name) for one in call.statements) or any(map(announcement_in, sentences)):
        return True
    is_turned_away = any(HANDS_OVER.search(plain_words(one)) or declines(one) for one in sentences)
    return call.transcript.conditions is None and not is_turned_away


def _each_time(rule: Rule, replies: list[list[Statement]], call: CallStatements) -> Iterator[Occasion]:
    """The step may come a reply early or late. To go over the same ground again, with no new figure, is no occasion."""
    figures, is_first = set[object](), True
    for index, reply in enumerate(replies):
        trigger = max(reply, key=lambda one: one.shows(rule.whenever))
        sureness = trigger.shows(rule.whenever)
        said = set[object](find_numbers(trigger.sentence))
        if sureness < _POSSIBLE or not (is_first or said - figures):
            continue
        if sureness >= 0.5:
            figures, is_first = figures | said, False
        near = replies[max(index - 1, 0) : index + 2] if rule.due == "same_reply" else replies
        name = max(rule.whenever, key=lambda name: trigger.shows([name]))
        reason = f"It was due because {as_clause([name], call.meanings)}."
        condition = RuleClause(sureness, reason, grounds=call.grounds(name, trigger))
        at = next((one for one in (trigger, *reply) if not one.tool), call.agent_speech[-1])
        yield Occasion(at, [one for some in near for one in some], condition)
