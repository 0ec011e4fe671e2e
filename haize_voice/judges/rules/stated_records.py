"""Finds where the agent tells of a booking or order that was on file before the call."""

from collections.abc import Iterator, Sequence

from haize_voice.judges.rules.speeches import Speech
from haize_voice.judges.rules.statements import CallStatements
from haize_voice.language.new_records import (
    days_and_numbers,
    is_besides_the_new_one,
    makes_a_new_one,
    starts_new_business,
    states_a_record,
)
from haize_voice.language.sentences import is_question
from haize_voice.language.tool_names import words_in_name

_SHOWN = 0.9


def stated_records(speeches: Sequence[Speech], call: CallStatements) -> Iterator[tuple[int, float]]:
    """The same words confirm a new booking, so only what the caller has asked for and said tells them apart."""
    tools = ((at, one.tool) for at, one in enumerate(call.statements) if one.tool)
    made_at = next((at for at, tool in tools if makes_a_new_one(words_in_name(tool.name))), len(call.statements))
    is_new, told = False, set[str]()
    for speech in speeches:
        for index, one in speech.statements.items():
            if speech.by_agent and states_a_record(one.clause) and not is_question(one.sentence):
                particulars = days_and_numbers(one.clause)
                is_callers_own = is_new or index > made_at or (particulars and particulars <= told)
                if not is_callers_own or is_besides_the_new_one(one.clause):
                    yield index, max(_SHOWN, one.shows(["gives_account_details"]))
            elif not speech.by_agent and not is_question(one.sentence):
                told |= days_and_numbers(one.clause)
            is_new = is_new or starts_new_business(one.sentence, speech.by_agent)
