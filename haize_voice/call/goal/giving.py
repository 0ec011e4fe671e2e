"""Puts the facts that were asked for into words or keys."""

import re
from collections.abc import Sequence

from haize_voice.call.goal.answer import Answer, saying
from haize_voice.call.goal.matching import Wanted
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.language.asking import cues
from haize_voice.language.asking.known_fact import KnownFact, sentence, statement_of
from haize_voice.language.asking.topics import simplified
from haize_voice.language.kinds import KINDS
from haize_voice.model.case import PlannedTurn, answer_id
from haize_voice.model.transcript import Intent

_SHORT_YEAR = re.compile(r"\b(?:(?:six|6) digits?|(?:two|2) digit year|mm ?dd ?yy\b)")


def stating(facts: Sequence[KnownFact], intent: Intent, words: str = "", doubt: str = "") -> Answer:
    """It takes the id of the first fact's answer, and so that answer's effects."""
    gives = {fact.name: fact.value for fact in facts}
    return saying(answer_id(facts[0].name), words or sentence(statement_of(facts)), intent, doubt, gives=gives)


def give(wanted: Sequence[Wanted], reply: str, memory: CallerMemory) -> Answer:
    """All of `wanted` have facts."""
    words = simplified(reply)
    wholes = [one.fact for one in wanted if one.fact and not one.part]
    parts = [(one.fact, one.part) for one in wanted if one.fact and one.part]
    facts = [*wholes, *(fact for fact, _ in parts)]
    is_new = any(memory.values.get(fact.name) != fact.value for fact in wholes)
    spelt = [_spelt(one) for one in wanted] if cues.SPELLING.search(words) and not cues.MAY_SPELL.search(words) else []
    if any(spelt):
        text = sentence(
            ", and ".join(each or one.fact.statement for each, one in zip(spelt, wanted, strict=True) if one.fact)
        )
    elif len(wanted) > 1:
        labelled = [f"the {_label(one)} is {one.part}" for one in wanted if one.part]
        text = sentence(", and ".join(filter(None, [statement_of(wholes), *labelled])))
    elif parts:
        text = sentence(f"it's {parts[0][1]}" if not memory.given[facts[0].name] else parts[0][1])
    else:
        text = _wording(wholes[0], memory.given[wholes[0].name] * (not is_new), memory.by_voice)
    turn = PlannedTurn(
        id=answer_id(facts[0].name),
        say=text,
        intent="chooses" if is_new else "answers",
        gives={fact.name: fact.value for fact in wholes},
        gives_part={fact.name: part for fact, part in parts},
    )
    if len(wanted) == 1 and (keys := _keys(wanted[0], words, memory)):
        return Answer(turn).pressing(keys)
    named = memory.named.get(turn.id)
    is_first_plain_answer = not any(spelt) and not parts and not memory.given[facts[0].name]
    return Answer(named if named and named.gives == turn.gives and is_first_plain_answer else turn)


def with_volunteered(answer: Answer, memory: CallerMemory) -> Answer:
    turn = answer.turn
    names = [name for name, after in memory.conduct.volunteers.items() if after == turn.id and not memory.given[name]]
    facts = [memory.fact(name) for name in names if name not in turn.gives and name in memory.values]
    if not facts or not turn.say or turn.intent not in ("goal", "answers"):
        return answer
    gives = turn.gives | {fact.name: fact.value for fact in facts}
    words = f"{sentence(turn.say)} {sentence(statement_of(facts))}"
    return answer.worded(words, gives=gives)


def _wording(fact: KnownFact, times_given: int, by_voice: bool) -> str:
    """What was not understood is put another way."""
    kind, others = fact.kind, [fact.said, fact.statement, fact.statement]
    if kind.name in ("code", "phone"):
        others = [fact.statement, kind.spell(fact.value) or fact.said, fact.said]
        # A recogniser miscounts "five, five five five". In pairs, the digits sound different.
        if by_voice and fact.said.replace("-", "").isdecimal() and (pairs := kind.forms(fact.value).get("grouped")):
            others.insert(0, fact.statement.replace(fact.said, pairs))
    elif by_voice and kind.name in ("choice", "text", "name") and fact.value.isalpha():
        others = [fact.statement, f"{fact.said}, that's {KINDS['name'].spell(fact.value)}", f"I said {fact.said}"]
    wordings = (fact.answer, *map(sentence, others))
    return wordings[times_given % len(wordings)]


def _label(wanted: Wanted) -> str:
    is_part = wanted.topic and wanted.topic.part_of
    return (
        (wanted.topic.label or wanted.topic.name.replace("_", " "))
        if wanted.topic and is_part
        else f"end of my {wanted.fact.label if wanted.fact else ''}"
    )


def _spelt(wanted: Wanted) -> str | None:
    assert wanted.fact
    kind = wanted.fact.kind if not wanted.part else KINDS["name" if wanted.part.isalpha() else "code"]
    return kind.spell(wanted.part or wanted.fact.value)


def _keys(wanted: Wanted, reply_words: str, memory: CallerMemory) -> str | None:
    """Given the choice it speaks, until that has failed."""
    assert wanted.fact
    fact, is_told = wanted.fact, cues.KEYPAD.search(reply_words)
    # To a text agent, "enter" only means to write.
    if (
        not is_told
        or (cues.MAY_SPEAK.search(reply_words) and not memory.given[fact.name])
        or (is_told[0] == "enter" and not memory.by_voice and len(cues.KEYPAD.findall(reply_words)) == 1)
    ):
        return None
    keys = wanted.part or fact.kind.keys(fact.value)
    if not keys or not keys.isdecimal() or not keys.isascii():
        return None
    if (
        fact.kind.name == "date"
        and len(keys) == 8
        and _SHORT_YEAR.search(reply_words)
        and "four digit" not in reply_words
    ):
        keys = keys[:4] + keys[6:]
    return keys + "#" * bool(cues.POUND.search(reply_words))
