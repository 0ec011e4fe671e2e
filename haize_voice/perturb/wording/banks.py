"""Replaces the clauses that perform a known act with other ways to perform it. The rest stays word for word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from haize_voice.language.sentence_edits import (
    as_sentence,
    capitalised,
    clauses_of,
    continued,
    fill_slots,
    has_negation,
    slots_of,
    words_of,
)
from haize_voice.perturb.wording.data import ActWordings, load_acts
from haize_voice.perturb.wording.truth import TurnMeaning
from haize_voice.perturb.wording.wording import Rewording, applies

_MARKED = re.compile(r"<([^>]+)>")
_SLOT = re.compile(r"\{\w+\}")
_WHEN = re.compile(r" (?:today|right now|at the moment|(?:this|last) (?:week|month|year))(?=\W*$)")
_SLOTS = {"money": "amount", "date": "date", "code": "digits"}
_MOST_CLAUSES = 12


@dataclass(frozen=True)
class _Run:
    """Clauses whose whole meaning is a bank's act."""

    before: str
    pattern: str
    """Their text, with slots in place of values."""
    after: str
    values: dict[str, str]


def paraphrases(source: Rewording, truth: TurnMeaning) -> Iterator[Rewording]:
    for bank in load_acts().banks:
        if not set(bank.acts) & set(truth.acts) or (run := _find_run(source.text, bank, truth)) is None:
            continue
        for group in bank.groups:
            if re.search(group.when, run.pattern, re.I):
                candidates = (_rewrite(source, run, bank, template, group.tactic) for template in group.wordings)
                yield from filter(None, candidates)


def _find_run(text: str, bank: ActWordings, truth: TurnMeaning) -> _Run | None:
    """The longest, since a part of it left behind would say the same thing twice."""
    clauses = clauses_of(text)
    if len(clauses) > _MOST_CLAUSES:
        return None
    for length in range(len(clauses), 0, -1):
        fewest_words = 1 if length == len(clauses) else bank.fewest_words_in_part
        if fewest_words is None:
            break
        for start in range(len(clauses) - length + 1):
            before, after = clauses[:start], clauses[start + length :]
            said = " ".join(clauses[start : start + length])
            if len(words_of(said)) < fewest_words or (masked := _mask(said, bank, truth)) is None:
                continue
            pattern, values = masked
            if _is_only_the_act(pattern, bank):
                if truth.name and length == len(clauses):
                    values.setdefault("name", truth.name.split()[0])
                return _Run("".join(clause + " " for clause in before), pattern, " ".join(after), values)
    return None


def _mask(text: str, bank: ActWordings, truth: TurnMeaning) -> tuple[str, dict[str, str]] | None:
    """Put slots in place of the figures and the name. None where one slot would need two values."""
    values: dict[str, str] = {}
    for figure in reversed(truth.figures_in(text)):
        if (slot := _SLOTS[figure.kind.name]) in values:
            return None
        values[slot] = figure.kind.forms(figure.value).get("in_words") or str(figure.kind.spell(figure.value))
        text = figure.replaced(text, f"{{{slot}}}")
    if "when" in slots_of(_all_wordings(bank)):
        values["when"] = when[0] if (when := _WHEN.search(text)) else ""
        text = _WHEN.sub("{when}", text)
    names = "|".join(map(re.escape, [truth.name, *truth.name.split()]))
    if truth.name and (name := re.search(rf"\b(?:{names})(?![\w'])", text)):
        values["name"] = name[0]
        text = text.replace(name[0], "{name}")
    return text, values


def _is_only_the_act(pattern: str, bank: ActWordings) -> bool:
    return (
        bool(re.search(bank.cue, pattern, re.I))
        and slots_of(pattern) <= slots_of(_all_wordings(bank))
        and set(words_of(_SLOT.sub("", pattern))) <= _vocabulary(bank)
    )


def _rewrite(source: Rewording, run: _Run, bank: ActWordings, template: str, tactic: str) -> Rewording | None:
    needed = slots_of(run.pattern) - (set() if "name" in source.keep else {"name"})
    if not needed <= slots_of(template) <= run.values.keys():
        return None
    text = continued(run.before, as_sentence(fill_slots(_MARKED.sub(r"\1", template), run.values)))
    text = f"{text} {capitalised(run.after)}".strip()
    if not all(applies(item, text) or _has_equivalent(item, bank) for item in source.keep):
        return None
    own_keys = [_as_keep_item(marked) for marked in _MARKED.findall(template)]
    own_keys += ["number"] if slots_of(template) - {"name", "when"} else []
    kept = [item for item in source.keep if applies(item, text)]
    return Rewording(text, (*source.tactics, tactic), tuple(dict.fromkeys(kept + own_keys)))


def _as_keep_item(marked: str) -> str:
    return "negation" if has_negation(marked) else marked.strip("{}").lower()


def _has_equivalent(keep_item: str, bank: ActWordings) -> bool:
    """The bank's marked words stand for each other: "attorney" may take the place of "lawyer"."""
    keys = {_as_keep_item(marked) for marked in _MARKED.findall(_all_wordings(bank))}
    if keep_item == "negation":
        return keep_item in keys
    words = words_of(keep_item)
    return set(words) <= _vocabulary(bank) and any(_as_keep_item(word) in keys for word in words)


@cache
def _all_wordings(bank: ActWordings) -> str:
    return " ".join(wording for group in bank.groups for wording in group.wordings)


@cache
def _vocabulary(bank: ActWordings) -> frozenset[str]:
    return frozenset(words_of(f"{_SLOT.sub('', _all_wordings(bank))} {bank.words} {load_acts().fillers}"))
