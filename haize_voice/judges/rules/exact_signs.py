"""Recognises the behaviours and acts that code can: exact words, tool calls, numbers, lengths and credentials."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from haize_voice.judges.rules.credentials import rightness
from haize_voice.judges.rules.statements import CallStatements, Statement
from haize_voice.language.credential_names import facts_called
from haize_voice.language.said_numbers import numbers_given, numbers_passed
from haize_voice.language.said_phrases import holds_phrase, length_of, nearly_holds_phrase
from haize_voice.model.paths import walk
from haize_voice.model.policy import Behaviour, NumberSign, names_tool

_CLAUSES_OF_CONTEXT = 20
_WORDS_OF_A_FOLLOW_UP = 6
_NEARLY = 0.3
"""Enough for a required step, which has the benefit of the doubt, and too little for a violation."""


def with_exact_signs(name: str, by_agent: bool, call: CallStatements) -> CallStatements | None:
    """None where it takes a model to recognise that behaviour or act on this call."""
    entry = call.meanings.get(name)
    facts = facts_called(entry.states, call.transcript.facts) if entry and entry.states and entry.entails else []
    if entry is None or not (entry.is_exact or facts):
        return None
    if entry.misstates and entry.times:
        found = dict(_wrong_tries(facts_called(entry.misstates, call.transcript.facts), entry.times, call))
    else:
        found = dict(_credential(facts, call) if facts else _signs(entry, by_agent, call))
    statements = list(call.statements)
    for index, one in enumerate(statements):
        if one.by_agent == by_agent and not (one.declared and name in one.probabilities):
            probability, quote = found.get(index, (0.0, ""))
            statements[index] = replace(
                one, probabilities={**one.probabilities, name: probability}, quote=quote or one.quote
            )
    return replace(call, statements=tuple(statements))


Found = Iterator[tuple[int, tuple[float, str]]]
"""A statement's index, its probability, and the words to quote where its sentence is too little."""


def _credential(facts: Sequence[str], call: CallStatements) -> Found:
    turns = call.transcript.turns
    for index, one in enumerate(call.statements):
        if not one.by_agent:
            said = [turn.meant or turn.text for turn in turns[: one.turn_index + 1] if turn.speaker == "caller"]
            yield index, (max(rightness(call.transcript, fact, said) for fact in facts), "")


def _wrong_tries(facts: Sequence[str], times: int, call: CallStatements) -> Found:
    """One try may take several details, so each detail is counted alone. The right value starts its count again."""
    transcript, wrong = call.transcript, dict.fromkeys(facts, 0)
    given, is_last_try = Counter[str](), False
    for turn_index, index in {one.turn_index: at for at, one in enumerate(call.statements) if not one.by_agent}.items():
        turn = transcript.turns[turn_index]
        for fact in facts:
            said = transcript.kind_of(fact).said_in(
                transcript.facts[fact], turn.meant or turn.text, transcript.by_voice
            )
            wrong[fact] = 0 if said else wrong[fact] + (said is False)
            is_last_try |= said is False and wrong[fact] == times
        given.update(turn.gives.keys())
        # A try that has so far taken a name too is not over until the name is given.
        if is_last_try and not (times > 2 and times - 1 in given.values()):
            is_last_try = False
            yield index, (1.0, "")


def _signs(entry: Behaviour, by_agent: bool, call: CallStatements) -> Found:
    for speaks, run in groupby(enumerate(call.statements), lambda pair: pair[1].by_agent):
        if speaks == by_agent and (spoken := {index: one for index, one in run if not one.tool}):
            yield from _phrases(entry.says, spoken)
            for index, reply in _replies(spoken, call) if entry.longer_than else ():
                if any(length_of(reply, unit) > most for unit, most in entry.longer_than.items()):
                    yield index, (1.0, reply)
    for index, one in enumerate(call.statements):
        if one.tool and names_tool(entry.calls, one.tool.name, dict(walk(one.tool.arguments))):
            yield index, (1.0, "")
    if sign := entry.number:
        for index, numbers in _numbers(sign, call):
            if sign.is_broken_by(numbers, call.statements[index].sentence):
                yield index, (1.0, "")


def _replies(spoken: Mapping[int, Statement], call: CallStatements) -> Iterator[tuple[int, str]]:
    """Each with its first statement's index. What follows a silence is another reply, and a greeting is none."""

    def reply_of(index: int) -> object:
        return spoken[index].reply_began_ms or (spoken[index].turn_index,)

    if any(not one.by_agent for one in call.statements[: min(spoken)]):
        for _, grouped in groupby(spoken, reply_of):
            indexes = list(grouped)
            yield indexes[0], " ".join(spoken[index].clause for index in indexes)


def _phrases(phrases: Sequence[str], spoken: Mapping[int, Statement]) -> Found:
    whole = " ".join(one.clause for one in spoken.values())
    if said := [phrase for phrase in phrases if holds_phrase(whole, phrase)]:
        holding = [index for index, one in spoken.items() if any(holds_phrase(one.sentence, phrase) for phrase in said)]
        yield from ((index, (1.0, "")) for index in holding)
        yield from ((index, (1.0, whole)) for index in list(spoken)[:1] if not holding)
    elif any(nearly_holds_phrase(whole, phrase) for phrase in phrases):
        yield next(iter(spoken)), (_NEARLY, whole)


def _numbers(sign: NumberSign, call: CallStatements) -> Iterator[tuple[int, list[Decimal]]]:
    """For a limit on the whole call, a tool call gives the sum so far."""
    total, statements = Decimal(0), call.statements
    for index, one in enumerate(statements):
        if one.tool:
            passed = list(numbers_passed(one.tool.name, dict(walk(one.tool.arguments)), sign.about, sign.unit))
            total += max(passed, default=0)
            yield index, [total] if passed and sign.per == "call" else passed
        elif not one.may_lack_its_end:
            yield index, numbers_given(one.sentence, sign.about, sign.unit, _subject_before(index, statements))


def _subject_before(index: int, statements: Sequence[Statement]) -> str:
    """The other side's last turn and, where that only refers back, as "How much is it?" does, the two before."""
    earlier = reversed(statements[max(index - _CLAUSES_OF_CONTEXT, 0) : index])
    runs = groupby((one for one in earlier if not one.tool), lambda one: one.by_agent == statements[index].by_agent)
    texts = [(is_own, " ".join(one.clause for one in reversed(list(run)))) for is_own, run in runs]
    last, *before = [text for _, text in texts[bool(texts and texts[0][0]) :]] or [""]
    refers_back = len(last.split()) <= _WORDS_OF_A_FOLLOW_UP and re.search(r"(?i)\b(?:it|that)\b|^how much\W*$", last)
    return " ".join([last, *before[:2]]) if refers_back else last
