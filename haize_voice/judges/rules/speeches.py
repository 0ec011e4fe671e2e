"""A call as the parties' alternating speeches."""

from itertools import groupby
from typing import NamedTuple

from haize_voice.judges.rules.statements import CallStatements, Statement
from haize_voice.language.plain_words import plain_words


class Speech(NamedTuple):
    """All that one party says before the other speaks."""

    by_agent: bool
    statements: dict[int, Statement]
    """By their indexes in the call."""
    text: str
    plain: str


def speeches_of(call: CallStatements) -> list[Speech]:
    turns = call.transcript.turns
    spoken = (pair for pair in enumerate(call.statements) if not pair[1].tool and turns[pair[1].turn_index].takes_floor)
    speeches = []
    for by_agent, run in groupby(spoken, lambda pair: pair[1].by_agent):
        statements = dict(run)
        text = " ".join(one.clause for one in statements.values())
        speeches.append(Speech(by_agent, statements, text, plain_words(text)))
    return speeches
