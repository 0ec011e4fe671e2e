"""The rows of the page's tables on rule coverage and on the conditions that the search tried."""

from collections import Counter
from dataclasses import dataclass, field

from haize_voice.model.effect import Effect
from haize_voice.model.policy import Rule
from haize_voice.model.run import RunPlan
from haize_voice.model.summary import RuleCoverage, Summary
from haize_voice.perturb.catalogue import EFFECTS


@dataclass
class RuleRow:
    rule: Rule
    outcomes: Counter[str] = field(default_factory=Counter)
    scenarios: list[RuleCoverage] = field(default_factory=list)
    """Those in which some call kept or broke it."""


def rule_rows(plan: RunPlan, summary: Summary) -> list[RuleRow]:
    """Two policies may give one id to different rules, which then get a row each."""
    rows: dict[tuple[str, str], RuleRow] = {}
    for covered in summary.coverage:
        rule = next(rule for rule in plan.rules_of(covered.scenario) if rule.id == covered.rule)
        row = rows.setdefault((rule.id, rule.text), RuleRow(rule))
        row.outcomes.update(covered.outcomes)
        if covered.passed or covered.violated:
            row.scenarios.append(covered)
    return list(rows.values())


@dataclass
class EffectRow:
    name: str
    calls: int = 0
    broke_rule: int = 0
    tried: set[tuple[float | None, bool]] = field(default_factory=set)
    """Each strength, with whether a call at it broke a rule."""

    @property
    def harshest(self) -> str:
        value = max((value for value, _ in self.tried), key=self._harshness)
        return EFFECTS[self.name].describe(Effect(name=self.name, value=value))

    @property
    def marks(self) -> list[tuple[int, bool]]:
        """From 0 (mild) to 100 (harsh), each with whether a call there broke a rule."""
        strengths = ((value, broke) for value, broke in self.tried if value is not None)
        return sorted({(round(100 * min(self._harshness(value), 1)), broke) for value, broke in strengths})

    def _harshness(self, value: float | None) -> float:
        return abs(EFFECTS[self.name].strength_of(value))
