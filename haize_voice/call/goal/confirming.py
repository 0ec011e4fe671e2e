"""Answers a read-back: yes, a correction, a change of mind, or the no that the scenario calls for."""

from haize_voice.call.goal.answer import Answer, saying
from haize_voice.call.goal.giving import stating
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.call.goal.read_back import ReadBack
from haize_voice.language.asking import lines
from haize_voice.language.asking.known_fact import KnownFact, statement_of
from haize_voice.model.case import NO, YES

_MOST_CORRECTIONS = 2


def to_read_back(heard: ReadBack, question: str, goes_ahead: bool, memory: CallerMemory) -> Answer:
    if heard.wrong:
        return correct(heard.wrong, question, memory)
    is_final = goes_ahead or _sums_up(heard, memory)
    changes = [
        memory.fact(name, value)
        for name, value in memory.conduct.changes.items()
        if memory.given[name] and memory.values[name] != value
        # An agent that has found the account, and does not read its key back, has no cause to take another.
        if (is_final and not memory.fact(name).identifies) or memory.fact(name) in heard.right
    ]
    if changes and not memory.said["changes"]:
        wording = memory.conduct.change_wording or lines.CHANGES_OF_MIND[0]
        # Nobody changes their mind about their age, and "make that six" must say which of two counts it means.
        is_ambiguous = any(_is_one_of_two(fact, memory) for fact in changes)
        if is_ambiguous or not all(
            fact.is_chosen or fact.about == "amount" or fact.kind.name == "choice" for fact in changes
        ):
            return stating(changes, "changes", lines.CORRECTS_ITSELF.format(statement_of(changes)))
        return stating(changes, "changes", wording.format(" and ".join(fact.said for fact in changes)))
    if is_final and memory.conduct.declines:
        return decline(memory)
    return Answer(memory.named[YES], is_final=is_final)


def _is_one_of_two(fact: KnownFact, memory: CallerMemory) -> bool:
    others = (memory.fact(name) for name in memory.given if name != fact.name and memory.given[name])
    return any(
        (one.kind.name, one.about) == (fact.kind.name, fact.about)
        and (fact.kind.name != "choice" or set(one.words.split()) & set(fact.words.split()))
        for one in others
    )


def correct(wrong: list[KnownFact], question: str, memory: CallerMemory) -> Answer:
    if any(memory.corrected[fact.name] >= _MOST_CORRECTIONS for fact in wrong):
        doubt = question if memory.by_voice else ""  # The mishearing may be ours.
        return saying("rejects", lines.STILL_WRONG, "refuses", doubt, keep=("negation",))
    return stating(wrong, "corrects", lines.CORRECT.format(statement_of(wrong)))


def decline(memory: CallerMemory) -> Answer:
    return Answer(memory.named[NO].model_copy(update={"intent": "declines"}), is_final=True)


def _sums_up(heard: ReadBack, memory: CallerMemory) -> bool:
    """A check of who the caller is, or of one answer with more to come, is not the last."""
    is_all_given = all(memory.given[fact.name] for fact in memory.facts if fact.is_chosen or fact.about == "amount")
    has_more = any(fact.name not in memory.last_given for fact in heard.right)
    return any(not fact.identifies for fact in heard.right) and (has_more or is_all_given)
