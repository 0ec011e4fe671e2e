"""Whether the agent's day, time, count or sum stands for the caller's, so that a difference is a mistake."""

import re
from dataclasses import dataclass
from decimal import Decimal

from haize_voice.judges.outcomes.call import TaskCall, clauses_of
from haize_voice.judges.outcomes.values import offers_another
from haize_voice.language import derived_values as words
from haize_voice.language.kinds import KINDS, Kind
from haize_voice.language.plain_words import plain_words
from haize_voice.language.restated_values import CHANGES_A_SUM, LEAVES_IT_OPEN, says_back, values_in
from haize_voice.language.sentences import is_question, sentences_of
from haize_voice.language.task_words import actions_named
from haize_voice.language.written_forms import normalise

_MOST_WITH_FEES = Decimal("1.25")
_OTHER_KIND_OF_DAY = {"weekday": "date", "date": "weekday"}


@dataclass(frozen=True)
class Stated:
    kind: Kind
    value: str
    index: int
    sentence: str

    @property
    def clause(self) -> str:
        parts = (part for clause in clauses_of(self.sentence) for part in re.split(r", (?=(?:I|we|my)\b)", clause))
        return next((part for part in parts if (self.kind, self.value) in values_in(part)), self.sentence)


def is_same_matter(task: TaskCall, meant: Stated, said: Stated) -> bool:
    """An agent has many innocent values of its own, so any word that the caller's request lacks clears it."""
    reply = task.reply_to(task.caller_turn_before(said.index))
    return (
        _is_plainly_asked_for(task, meant, said)
        and _still_stands(task, meant, said)
        and _only_restates(task, meant, said, reply)
        and (meant.kind.name != "money" or _is_the_same_sum(task, meant, said, reply))
        and (meant.kind.name != "quantity" or _is_the_same_count(meant, said, reply))
    )


def _is_plainly_asked_for(task: TaskCall, meant: Stated, said: Stated) -> bool:
    turn = task.turns[meant.index].text
    if LEAVES_IT_OPEN.search(plain_words(meant.sentence)) or words.names_a_record(meant.clause):
        return False
    if sum(kind is meant.kind for kind, _ in values_in(turn)) > 1:
        return False
    # Whatever the caller adds may be the reason for another value, as in "Ten, please. I'm in Chicago."
    before, _, after = turn.partition(meant.clause)
    aside = f"{before if _draws_on_more(said) else ''} {after}"
    if any(words.new_subjects(part, "") for part in clauses_of(aside) if not is_question(part)):
        return False
    if words.circumstances_in(plain_words(meant.clause).split()) - set(plain_words(said.clause).split()):
        return False
    if words.is_request(meant.clause):
        return True
    # "We arrive on the 12th" is said back only in so many words, and about the same thing.
    own, shared = words.subjects_in(meant.clause), words.subjects_in(said.clause)
    is_about_it = bool(own & shared or not own) and not words.new_subjects(said.clause, meant.clause)
    return is_about_it and says_back(said.sentence) and not is_question(meant.sentence)


def _draws_on_more(said: Stated) -> bool:
    return bool(re.search(r"\b(?:so|then|have (?:got )?you)\b(?! much)", said.clause, re.IGNORECASE))


def _still_stands(task: TaskCall, meant: Stated, said: Stated) -> bool:
    """Nothing since has put another value in its place, or given the agent one to work out."""
    name = meant.kind.name
    for at in task.agent_turns(meant.index, task.caller_turn_before(said.index)):
        text = task.turns[at].text
        if offers_another(text) or any(not meant.kind.same(meant.value, one) for one in _of_kind(meant.kind, text)):
            return False
    for at in (at for at in task.caller_turns if meant.index <= at < said.index):
        text, prompt = task.turns[at].text, task.prompt_for(at)
        if words.alters_a_value(name, text) or (name in ("quantity", "money") and _has_another_count(meant, text)):
            return False
        names_a_day = name in _OTHER_KIND_OF_DAY and KINDS[_OTHER_KIND_OF_DAY[name]].find(text)
        if at > meant.index and (names_a_day or not _leaves_it_alone(task, meant, prompt, text)):
            return False
    return True


def _leaves_it_alone(task: TaskCall, meant: Stated, prompt: str, answer: str) -> bool:
    """The agent asks for a name or the like and gets just that, or neither side brings up anything new."""
    if words.alters_a_value(meant.kind.name, prompt):
        return False
    if words.asks_for_a_detail(prompt):
        return words.is_only_a_detail(answer) and not words.explains_a_difference(answer)
    known = f"{task.request} anything else shall"
    return not (words.subjects_in(answer) or any(words.new_subjects(part, known) for part in clauses_of(prompt)))


def _of_kind(kind: Kind, text: str) -> list[str]:
    return [value for found, value in values_in(text) if found is kind]


def _has_another_count(meant: Stated, text: str) -> bool:
    hours = {part for time in KINDS["time"].find(text) for part in re.findall(r"\d+", time)}
    counts = (one for one in KINDS["quantity"].find(text) if one not in hours and re.fullmatch(r"[1-9]\d?", one))
    return any(Decimal(one) != Decimal(meant.value) for one in counts)


def _only_restates(task: TaskCall, meant: Stated, said: Stated, reply: str) -> bool:
    clause = said.clause
    callers = " ".join(task.turns[at].text for at in task.caller_turns if at < said.index)
    question = "".join(sentences_of(task.prompt_for(meant.index))[-1:])
    known, asked = f"{callers} {question}", f"{question} {meant.clause}"
    if any(words.may_explain(one, known) for one in sentences_of(reply.partition(said.sentence)[2])[:1]):
        return False
    if words.explains_a_difference(reply) or words.only_offers(clause) or words.names_a_record(clause):
        return False
    if words.has_another_role(said.sentence, asked) or len(_of_kind(said.kind, said.sentence)) > 1:
        return False
    is_bare = not words.subjects_in(meant.clause)
    if words.asks_for_a_move(callers) and not (
        words.names_new_value(clause) and (is_bare or words.names_new_value(meant.clause))
    ):
        return False
    is_checked = says_back(reply)
    if is_question(clause) and not is_checked:
        return False
    is_announced = any(claim.index == said.index and claim.words in said.sentence for claim in task.claims)
    if not (is_checked or is_announced or task.caller_turn_before(said.index) == meant.index):
        return False
    # "So" draws on whatever came before it, and a bare value leans on that too.
    is_inferred = _draws_on_more(said) or not (is_checked or is_announced)
    lead = clauses_of(reply.partition(clause)[0]) if is_inferred else []
    # A thing that the caller named elsewhere in the turn, as in "Dinner at eight, and a taxi", has a value of its own.
    beside = words.subjects_in(task.turns[meant.index].text) - words.subjects_in(asked)
    is_of_another = not is_bare and beside & words.subjects_in(clause)
    return not (is_of_another or any(words.new_subjects(part, known) for part in (*lead, clause)))


def _is_the_same_count(meant: Stated, said: Stated, reply: str) -> bool:
    """A party may be split over two rooms, or seated at the next size of table."""
    is_seated = "table" in said.clause and "table" not in meant.clause and int(said.value) == int(meant.value) + 1
    is_split = re.search(r"\b\d+ (?:rooms|tables|cars|lanes|groups|boats|cabins)\b", normalise(reply))
    return not (is_seated or is_split or meant.value in re.findall(r"\d+", normalise(reply)))


def _is_the_same_sum(task: TaskCall, meant: Stated, said: Stated, reply: str) -> bool:
    """A bare sum may be the price of what was asked for, or have a fee in it."""
    asked = plain_words(meant.sentence)
    if CHANGES_A_SUM.search(f"{asked} {plain_words(reply)}") or words.states_a_price(said.clause):
        return False
    if words.subjects_in(said.clause) & words.subjects_in(meant.clause):
        return True
    is_payment = task.turns[meant.index].amount is not None or actions_named(asked) & {"pay", "refund"}
    return bool(is_payment) and not Decimal(meant.value) < Decimal(said.value) <= Decimal(meant.value) * _MOST_WITH_FEES
