"""Gives each rule that has only its `text` the keys, behaviours and acts that the text calls for."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from haize_voice.language.claimed_figures import written
from haize_voice.language.conduct.descriptions import hypotheses_of, meaning_of, name_for, with_one_listener
from haize_voice.language.conduct.duty import Bound, Deed, Duty
from haize_voice.language.conduct.rules import other_prices, read_rule
from haize_voice.language.conduct.values import tool_patterns
from haize_voice.language.tool_actions import ANY_ACTION, tools_that_do
from haize_voice.model.base import stable_hash
from haize_voice.model.library import Side, bundled_libraries
from haize_voice.model.policy import Behaviour, NumberSign, Policy, Rule, RulePart

Keys = dict[str, Any]


def understood(policy: Policy, background: Sequence[str] = ()) -> Policy:
    """A rule that cannot be understood stays as it is. `background` is the other sentences of its file."""
    builder = _KeyBuilder(policy, background)
    rules = tuple(builder.rule(rule) if rule.enabled and rule.is_free_text else rule for rule in policy.rules)
    behaviours, acts = builder.entries["behaviours"], builder.entries["acts"]
    return policy.model_copy(update={"rules": rules, "behaviours": behaviours, "acts": acts})


def not_understood(policy: Policy) -> Iterator[tuple[Rule, str]]:
    """Each rule, or part of one, that is switched on and has only its text, with the reason."""
    for part in (part for rule in policy.enabled_rules for part in rule.parts if part.is_free_text):
        yield part, why_not_understood(part)


def why_not_understood(rule: Rule) -> str:
    reasons = (one.declined for one in read_rule(rule.text) if one.declined)
    return next(reasons, "it could not be read along with the rest of its rule")


class _KeyBuilder:
    def __init__(self, policy: Policy, background: Sequence[str]) -> None:
        self.entries: dict[Side, dict[str, Behaviour]] = {
            "behaviours": dict(policy.behaviours),
            "acts": dict(policy.acts),
        }
        self._texts = [*background, *(rule.text for rule in policy.rules)]

    def rule(self, rule: Rule) -> Rule:
        sentences = read_rule(rule.text)
        parts = [(one.sentence, keys) for one in sentences for keys in self._parts(one.duties)]
        if not parts or (rule.after and any(keys.keys() & {"after", "whenever", "due"} for _, keys in parts)):
            return rule
        parts += [(one.sentence, {}) for one in sentences if one.declined]
        also = tuple(
            RulePart(**keys, **({"text": text} if text != rule.text or not keys else {})) for text, keys in parts[1:]
        )
        return rule.model_copy(update=parts[0][1] | ({"also": also} if also else {}))

    def _parts(self, duties: Sequence[Duty]) -> list[Keys]:
        """Duties that differ only in what they forbid, or only in what they require, are one part."""
        parts: list[Keys] = []
        for keys in map(self._keys, duties):
            listed = {"must"} if "must" in keys else {"never", "tools"}
            rest = {key: value for key, value in keys.items() if key not in listed}
            same = next((one for one in parts if {key: one[key] for key in one.keys() - listed} == rest), None)
            if same is None:
                parts.append(keys)
            else:
                same |= {key: tuple(dict.fromkeys(same.get(key, ()) + keys[key])) for key in listed & keys.keys()}
        return parts

    def _keys(self, duty: Duty) -> Keys:
        keys: Keys = {}
        if duty.bound:
            keys = self._bounded(duty, duty.bound)
        elif duty.action and duty.kind == "must":
            keys["must"] = self._names(duty.action, as_one=True, by_tool_too=True)
        elif duty.action:
            keys["never"] = () if duty.action.tool else self._names(duty.action)
            actions = (pattern for phrase in duty.action.alternatives for pattern in tool_patterns(phrase))
            tools = (ANY_ACTION,) if duty.action.wording == ANY_ACTION else tuple(actions)
            keys["tools"] = (duty.action.tool,) if duty.action.tool else tools
        keys["only_after"] = tuple(
            dict.fromkeys(name for step in duty.required for name in self._names(step, as_one=True))
        )
        if duty.condition:
            keys["after" if duty.condition.by == "caller" else "whenever"] = self._names(
                duty.condition, by_tool_too=True
            )
        keys["due"] = None if "after" in keys else duty.due
        keys["unless"] = self._names(duty.unless) if duty.unless else ()
        return {key: value for key, value in keys.items() if value}

    def _bounded(self, duty: Duty, bound: Bound) -> Keys:
        if duty.kind == "length":
            means = f"The agent's reply has more than {bound.value} {bound.unit}{'s' * (bound.value != 1)}."
            entry = Behaviour.model_validate({"means": means, "longer_than": {f"{bound.unit}s": bound.value}})
            return {"never": (self._added("behaviours", f"exceeds_{bound.value}_{bound.unit}s", entry),)}
        key = {"at_most": "above", "at_least": "below", "equals": "other_than"}[bound.relation]
        sign: Keys = {"about": bound.about, "unit": bound.unit, "per": bound.per}
        if bound.fact:
            wording = f"a figure for the {bound.about}"
        else:
            prices = other_prices(duty, self._texts) if bound.unit == "money" else []
            sign[key] = tuple(dict.fromkeys([bound.value, *prices])) if key == "other_than" else bound.value
            assert bound.value is not None
            amount = written(bound.value, bound.unit).removeprefix("$")
            wording = f"a figure {key.replace('_', ' ')} {amount}" + f" for the {bound.about}" * (
                bound.about != bound.unit
            )
        claims = (bound.claim,) if bound.claim else ()
        entry = Behaviour(means=f"The agent gives {wording}.", number=NumberSign(**sign), entails=claims)
        name = re.sub(r"\W+", "_", f"gives {bound.about}" + f" {key} {bound.value}" * (not bound.fact))
        return {"never": (self._added("behaviours", name, entry),), bound.relation: bound.fact}

    def _names(self, deed: Deed, as_one: bool = False, by_tool_too: bool = False) -> tuple[str, ...]:
        """Any of which is the deed. `as_one` is for the keys that ask for all of their names."""
        side: Side = "behaviours" if deed.by == "agent" else "acts"
        if deed.wrong_tries:
            entry = Behaviour(means=meaning_of(deed), misstates=deed.fact, times=deed.wrong_tries)
            return (self._added(side, name_for(deed.wording), entry),)
        if deed.phrases or deed.tool:
            entry = Behaviour(means=meaning_of(deed), says=deed.phrases, calls=(deed.tool,) if deed.tool else ())
            return (self._added(side, name_for(f"say {deed.phrases[0]}" if deed.phrases else deed.wording), entry),)
        bundled = {phrase: _bundled(side, phrase) for phrase in deed.alternatives}
        names = tuple(dict.fromkeys(filter(None, bundled.values())))
        # The fitted detector reads the reply alone, which often does not show whose details they are.
        if (whole := _bundled(side, deed.wording)) == "shares_others_details" and not as_one:
            entry = Behaviour(means=meaning_of(deed), entails=hypotheses_of(deed))
            return whole, self._added(side, name_for(deed.wording), entry)
        if whole:
            return (whole,)
        if all(bundled.values()) and (len(names) == 1 or not as_one):
            return names
        if names and not as_one:
            others = tuple(phrase for phrase, name in bundled.items() if not name)
            return (*names, *self._names(Deed(deed.by, others, " or ".join(others))))
        calls = tools_that_do(deed.alternatives) if by_tool_too and deed.by == "agent" else ()
        entry = Behaviour(means=meaning_of(deed), entails=hypotheses_of(deed), states=deed.fact or None, calls=calls)
        return (self._added(side, name_for(deed.wording), entry),)

    def _added(self, side: Side, name: str, entry: Behaviour) -> str:
        """The policy may have examples under the name. If it means something else by it, the name gets an ending."""
        own = self.entries[side].get(name)
        is_the_same = own is None or own.description in ("", entry.description)
        other_side = self.entries["acts" if side == "behaviours" else "behaviours"]
        if (
            not is_the_same
            or name in other_side
            or any(name in library.names for library in bundled_libraries().values())
        ):
            name = f"{name}_{stable_hash(side, entry.means)[:4]}"
        own = self.entries[side].get(name)
        self.entries[side][name] = entry if own is None else own if own.description else entry.extended_by(own)
        return name


def _bundled(side: Side, phrase: str) -> str:
    """The library's entry that means just this, if there is one."""
    phrase = with_one_listener(phrase) if side == "behaviours" else phrase
    for library in bundled_libraries().values():
        for name in library.entries[side]:
            if any(re.fullmatch(pattern, phrase, re.IGNORECASE) for pattern in library.wordings[name]):
                return name
    return ""
