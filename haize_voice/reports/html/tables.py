"""The rows of the page's tables on the coverage of rules and health checks."""

from collections import Counter
from dataclasses import dataclass, field

from haize_voice.model.finding import BUILT_IN_RULES
from haize_voice.model.health import HEALTH_RULES
from haize_voice.model.policy import Rule
from haize_voice.model.run import RunPlan
from haize_voice.model.summary import HealthCoverage, RuleCoverage, Summary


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
        # A built-in rule has a row where a stopped run left its hit without a finding.
        rules = (*plan.rules_of(covered.scenario), *BUILT_IN_RULES.values())
        rule = next(rule for rule in rules if rule.id == covered.rule)
        row = rows.setdefault((rule.id, rule.text), RuleRow(rule))
        row.outcomes.update(covered.outcomes)
        if covered.passed or covered.violated:
            row.scenarios.append(covered)
    return list(rows.values())


def health_rows(summary: Summary) -> list[tuple[HealthCoverage, str]]:
    """Each with its check's words. Those that found a fault come first, and those that judged no call next."""
    rows = sorted(summary.health, key=lambda row: (not row.violated, bool(row.passed)))
    return [(row, HEALTH_RULES[row.rule].text if row.rule in HEALTH_RULES else "") for row in rows]
