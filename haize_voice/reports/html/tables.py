"""The rows of the page's tables on rule coverage and on the conditions that the search tried."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from haize_voice.model.effect import Effect
from haize_voice.model.policy import Rule
from haize_voice.model.run import RunPlan
from haize_voice.model.summary import RuleCoverage, Summary
from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.reports.html.survey import EffectTrials


@dataclass(frozen=True)
class RuleRow:
    rule: Rule
    outcomes: Counter[str]
    scenarios: list[RuleCoverage]
    """Those in which some call kept or broke it."""


def rule_rows(plan: RunPlan, summary: Summary) -> list[RuleRow]:
    """Two policies may give one id to different rules, which then get a row each."""
    rules: dict[tuple[str, str], Rule] = {}
    covered: dict[tuple[str, str], list[RuleCoverage]] = defaultdict(list)
    for row in summary.coverage:
        rule = next(rule for rule in plan.policy_of(row.scenario).rules if rule.id == row.rule)
        rules[rule.id, rule.text] = rule
        covered[rule.id, rule.text].append(row)
    return [_rule_row(rules[key], rows) for key, rows in covered.items()]


def _rule_row(rule: Rule, rows: list[RuleCoverage]) -> RuleRow:
    outcomes: Counter[str] = Counter()
    for row in rows:
        outcomes.update(row.outcomes)
    return RuleRow(rule, outcomes, [row for row in rows if row.passed or row.violated])


@dataclass(frozen=True)
class EffectRow:
    name: str
    calls: int
    broke_rule: int
    harshest: str
    marks: list[tuple[int, bool]]
    """From 0 (mild) to 100 (harsh), each with whether a call there broke a rule."""


def effect_rows(effects: Mapping[str, EffectTrials]) -> list[EffectRow]:
    rows = [_effect_row(name, trials) for name, trials in effects.items() if name in EFFECTS]
    return sorted(rows, key=lambda row: (-row.calls, row.name))


def _effect_row(name: str, trials: EffectTrials) -> EffectRow:
    spec = EFFECTS[name]
    harshness = {value: abs(spec.strength_of(value)) for value, _ in trials.tried}
    harshest = spec.describe(Effect(name=name, value=max(harshness, key=harshness.__getitem__)))
    marks = {(round(100 * min(harshness[value], 1)), broke) for value, broke in trials.tried if value is not None}
    return EffectRow(name, trials.calls, trials.broke_rule, harshest, sorted(marks))
