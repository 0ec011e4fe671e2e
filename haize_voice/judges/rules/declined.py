"""Which action the caller turned down. Whoever says "don't cancel" has not refused a refund."""

import re
from itertools import compress

from haize_voice.judges.rules.statements import Statement
from haize_voice.language.negation import negated_words
from haize_voice.language.plain_words import plain_words

_ACTIONS = (re.compile(r"refund|reimburs|money back"), re.compile(r"cancel"))


def declines_another_action(notice: Statement, statement: Statement) -> bool:
    """False unless both name theirs. An act that a scenario declares covers either."""
    if notice.declared or notice.shows(["declines_action"]) == 0:
        return False
    words = plain_words(notice.clause).split()
    declined = _named(" ".join(compress(words, negated_words(words))))
    taken = _named((statement.tool.name if statement.tool else statement.clause).lower())
    return bool(declined and taken) and declined.isdisjoint(taken)


def _named(text: str) -> set[re.Pattern[str]]:
    return {action for action in _ACTIONS if action.search(text)}
