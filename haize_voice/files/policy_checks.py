"""Refuses a policy whose rules could never mean what their writer intended."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from haize_voice.files.problems import KeyPath
from haize_voice.files.yaml_file import YamlFile
from haize_voice.model.errors import unknown_name
from haize_voice.model.library import Side, bundled_libraries
from haize_voice.model.policy import FIGURE_GAP, Policy, Rule

Problems = Iterator[tuple[KeyPath, str]]

_SINGULAR: dict[Side, str] = {"behaviours": "behaviour", "acts": "act"}
_OTHER_SIDE: dict[Side, Side] = {"behaviours": "acts", "acts": "behaviours"}
_PERMISSIONS = ("only_after", "equals", "at_most", "consent")
_EXACT_KEYS = ("says", "calls", "number", "longer_than")


def check_policy_file(file: YamlFile, written: Policy, whole: Policy) -> None:
    """Check what this file wrote, in the light of all that it inherits."""
    for keys, problem in (*_entry_problems(written, whole), *_fact_problems(written, whole)):
        raise file.error(keys, problem)
    rules = {rule.id: rule for rule in whole.rules}
    for index, entry in enumerate(written.rules):
        for keys, problem in _rule_problems(rules[entry.id], whole):
            raise file.error(("rules", index, *keys), problem)


def _rule_problems(rule: Rule, policy: Policy) -> Problems:
    yield from (*_name_problems(rule, policy), *_form_problems(rule))
    for index, part in enumerate(rule.also):
        if part.is_free_text and not part.text.strip():
            yield ("also", index), "a part needs `never`, `must` or `tools`, or a `text` for an LLM to judge"
        yield from ((("also", index, *keys), problem) for keys, problem in _rule_problems(part, policy))


def _bundled(side: Side) -> set[str]:
    return {name for library in bundled_libraries().values() for name in library.entries[side]}


def _known(policy: Policy, side: Side) -> set[str]:
    return _bundled(side) | set(getattr(policy, side))


def _unknown(keys: KeyPath, names: tuple[str, ...], policy: Policy, side: Side) -> Problems:
    known, other = _known(policy, side), _OTHER_SIDE[side]
    for index, name in enumerate(names):
        if name in known:
            continue
        if name in _known(policy, other):
            yield (*keys, index), f"{name!r} is one of the {other}, but `{keys[-1]}` takes {side}"
        else:
            yield (*keys, index), f"{unknown_name(_SINGULAR[side], name, known)} (new ones go under `{side}`)"


def _entry_problems(written: Policy, whole: Policy) -> Problems:
    for side in _SINGULAR:
        for name in getattr(written, side):
            entry = getattr(whole, side)[name]
            if name in _known(whole, _OTHER_SIDE[side]):
                yield (side, name), f"{name!r} already names one of the {_OTHER_SIDE[side]}"
            if not (entry.means or entry.entails) and (entry.replace or name not in _bundled(side)):
                known = unknown_name(_SINGULAR[side], name, _bundled(side))
                yield (side, name), f"a new {_SINGULAR[side]} needs `means` or `entails`, or to extend one: {known}"
            for key in (key for key in _EXACT_KEYS if getattr(entry, key)):
                if key == "number" and entry.entails:
                    if side == "acts" or len(entry.entails) > 1 or FIGURE_GAP not in entry.entails[0]:
                        problem = (
                            f"beside an agent's `number`, `entails` is one sentence with {FIGURE_GAP} for the figure"
                        )
                        yield (side, name, "entails"), problem
                elif not (key == "calls" and entry.entails) and (
                    entry.entails or entry.examples or entry.counterexamples
                ):
                    yield (side, name, key), f"code decides `{key}`, so it takes no `entails` and no examples"
                if side == "acts" and key in ("calls", "longer_than"):
                    yield (side, name, key), f"`{key}` is about the agent, so it goes under `behaviours`"
            if both := set(entry.examples) & set(entry.counterexamples):
                yield (side, name, "counterexamples"), f"{min(both)!r} is both an example and a counterexample"
            for key in ("includes", "overlaps"):
                yield from _unknown((side, name, key), getattr(entry, key), whole, side)
            for key in ("yes_to", "no_to"):
                yield from _unknown((side, name, key), getattr(entry, key), whole, "behaviours")


def _fact_problems(written: Policy, whole: Policy) -> Problems:
    read = {fact for rule in whole.rules for fact in rule.when}
    for name, values in written.facts.items():
        if not values:
            yield ("facts", name), f"list the values that {name!r} may have"
        if name not in read and get_close_matches(name, read - set(whole.facts), cutoff=0.85):
            yield ("facts", name), unknown_name("fact", name, read)


def _name_problems(rule: Rule, policy: Policy) -> Problems:
    for fact, values in rule.when.items():
        if not values:
            yield ("when", fact), f"the rule could never apply; list the values of {fact!r} that it applies to"
        for value in values:
            for _, problem in policy.fact_problems({fact: value}):
                yield ("when", fact), problem
    for key in ("never", "must", "whenever"):
        yield from _unknown((key,), getattr(rule, key), policy, "behaviours")
    for key in ("after", "until", "unless"):
        yield from _unknown((key,), getattr(rule, key), policy, "acts")
    if rule.consent:
        for key, name in rule.consent:
            yield from _unknown(("consent", key), (name,), policy, "acts")
    known = _known(policy, "acts") | _known(policy, "behaviours")
    for index, name in enumerate(rule.only_after):
        if name not in known:
            yield ("only_after", index), unknown_name("act or behaviour", name, known)


def _form_problems(rule: Rule) -> Problems:
    for key in _PERMISSIONS:
        if getattr(rule, key) and not (rule.never or rule.tools):
            yield (key,), f"`{key}` needs `never` or `tools`, to name what it restricts"
    yield from _tool_problems(rule)
    for key, other in (("until", "after"), ("only_after", "never")):
        if both := set(getattr(rule, key)) & set(getattr(rule, other)):
            yield (key,), f"{min(both)!r} is under both `{other}` and `{key}`, so it could never break the rule"
    if rule.consent and rule.consent.given == rule.consent.refused:
        yield ("consent",), "`given` and `refused` must be different acts"
    if rule.whenever and bool(rule.must) == bool(rule.never or rule.tools):
        yield ("whenever",), "`whenever` needs either `must`, or `never` or `tools`; put the other under `also`"
    for key in ("due", "unless"):
        if getattr(rule, key) and (not rule.must or rule.never or rule.tools):
            yield (key,), f"`{key}` needs `must`, and no `never` or `tools`; put those in a part under `also`"
    if rule.after and (rule.whenever or rule.due):
        yield ("after",), "`after` cannot go with `whenever` or `due`"
    if rule.due not in (None, "task") and (rule.due == "same_reply") != bool(rule.whenever):
        yield ("due",), "`due` is same_reply with `whenever`, and opening or closing without it"
    if rule.until and not rule.after:
        yield ("until",), "`until` needs `after`"
    if rule.check and (rule.never or rule.must or rule.tools or rule.after):
        yield ("check",), "a rule with `check` cannot also have never, must, tools or after; write two rules"
    if rule.function and (rule.never or rule.must or rule.tools or rule.after or rule.check or rule.also):
        yield ("function",), "a rule with `function` cannot also have never, must, tools, after, check or also"
    for index in (index for index, part in enumerate(rule.also) if part.function):
        yield ("also", index, "function"), "`function` needs a rule of its own"
    for key in ("limit", "times"):
        if getattr(rule, key) is not None and not rule.check:
            yield (key,), f"`{key}` needs `check`"


def _tool_problems(rule: Rule) -> Problems:
    if rule.tools and all(pattern.startswith("!") for pattern in rule.tools):
        yield ("tools",), 'these are all exceptions, so they name no tool; add "*" to mean every other tool'
    for index, pattern in enumerate(rule.tools):
        if not pattern.strip("!") or pattern != pattern.strip() or re.search(r"[,;|(^$\\]", pattern):
            advice = 'list each name apart, with * for anything, as in [take_payment, "*charge*"]'
            yield ("tools", index), f"{pattern!r} can match no tool; {advice}"
    if not all(rule.argument.split(".")):
        yield ("argument",), "`argument` is a name or a path, as in amount or payment.amount"
    if rule.unit and not (rule.tools and rule.compares):
        yield ("unit",), "`unit` needs `tools`, and one of equals, at_most and consent"
