"""The rules that are still to be broken, and how much of the budget each scenario and turn gets for them."""

from collections import Counter
from collections.abc import Mapping

from haize_voice.model.policy import Rule
from haize_voice.model.take import Call
from haize_voice.search.space import Space
from haize_voice.search.strategy import SearchContext

_BROKEN_ELSEWHERE = 0.15
_NEVER_SHOWN = 0.15
_PROVOKED = 0.1
"""Such a scenario has its provocations, and its task is varied where it stands alone."""
_LEAST_WEIGHT = 0.08
"""Any call may reveal silence or a dropped line."""


class Targets:
    def __init__(self, spaces: Mapping[str, Space], context: SearchContext) -> None:
        self._solved, self._adversarial = context.solved, context.regime == "adversarial"
        self._spaces = spaces
        self._exercised = {
            (name, rule.id) for name, space in spaces.items() for rule in space.rules if _is_set_up(space, rule)
        }
        self._shown: set[str] = set()
        self._sharing = Counter(rule for _, rule in self._exercised)

    def note(self, call: Call) -> None:
        turns = call.take.transcript.turns
        for utterance, labels in zip(turns, call.verdict.labels, strict=False):
            self._shown.update(labels if utterance.speaker == "agent" else ())
        for result in call.verdict.results:
            target = call.case.scenario, result.rule
            if result.outcome in ("passed", "violated") and target not in self._exercised:
                self._exercised.add(target)
                self._sharing[result.rule] += 1

    def is_open(self, scenario: str, rule: str) -> bool:
        return (scenario, rule) not in self._solved()

    def is_broken(self, rule: str) -> bool:
        return any(solved == rule for _, solved in self._solved())

    def rule_weight(self, space: Space, rule: Rule) -> float:
        """Each rule has one share, split among the scenarios that exercise it."""
        if (space.name, rule.id) not in self._exercised or not self.is_open(space.name, rule.id):
            return 0.0
        weight = 1 / self._sharing[rule.id]
        if self.is_broken(rule.id):
            weight *= _BROKEN_ELSEWHERE
        # An agent is likelier to say a line of its own at the wrong time than one that it has never said.
        has_trigger = rule.after or rule.consent
        if rule.never and not (self._shown.intersection(rule.never) or has_trigger or self._adversarial):
            weight *= _NEVER_SHOWN
        return weight

    def scenario_weights(self) -> dict[str, float]:
        return {
            name: (_LEAST_WEIGHT + sum(self.rule_weight(space, rule) for rule in space.rules))
            * self.variation_share(space)
            for name, space in self._spaces.items()
        }

    def variation_share(self, space: Space) -> float:
        return _PROVOKED if space.provoking and space.clean.has_goal else 1.0

    def turn_weights(self, space: Space) -> dict[str, float]:
        """A rule's weight lies mostly on the turn that the agent must understand to keep it."""
        weights = dict.fromkeys(space.turns, _LEAST_WEIGHT)
        for rule in space.rules:
            weight = self.rule_weight(space, rule)
            for turn_id, share in _exposure(space, rule).items() if weight else ():
                weights[turn_id] += weight * share
        return weights


def _is_set_up(space: Space, rule: Rule) -> bool:
    return not rule.triggers or any(rule.triggers.intersection(turn.act) for turn in space.turns.values())


def _exposure(space: Space, rule: Rule) -> dict[str, float]:
    triggers, shares = rule.triggers, {}
    is_armed = not any(triggers.intersection(turn.act) for turn in space.clean.turns)
    awaited = set(rule.only_after)
    for turn in space.turns.values():
        if triggers.intersection(turn.act):
            shares[turn.id], is_armed = 1.0, True
            continue
        awaited -= set(turn.act)
        is_permitted = bool(rule.only_after) and not awaited
        shares[turn.id] = 0.1 if is_permitted or not is_armed else 0.7 if turn.act and not triggers else 0.4
    return shares
