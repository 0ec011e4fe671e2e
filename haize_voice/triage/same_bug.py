"""Tells when a hit shows a bug that the run has found already."""

from dataclasses import replace

from haize_voice.model.bug_id import target_id, why_accepted, words_hash
from haize_voice.model.case import Case
from haize_voice.model.finding import Finding
from haize_voice.model.health import HEALTH_RULES
from haize_voice.model.run import RunPlan
from haize_voice.model.task import TASK
from haize_voice.perturb.changes import Change, changes_in


def has_known_cause(finding: Finding) -> bool:
    """It was shrunk to some changes, without which its scenario passes."""
    is_explained = finding.shrunk and bool(finding.needs) and not finding.control.violations
    return finding.status == "confirmed" and is_explained and finding.partner is None


def cause_of(finding: Finding) -> tuple[Change, ...]:
    return changes_in(finding.call.case, Case.clean(finding.scenario))


def breaks_same_rule(hit: Finding, known: Finding) -> bool:
    """In another scenario. Two policies may give one id to different rules."""
    own, theirs = ((one.result.rule, one.result.slot, one.rule.text) for one in (hit, known))
    return own == theirs and hit.target != known.target


def may_repeat(hit: Finding, known: Finding) -> bool:
    """Callers with goals go through the same steps, so a bug in one of those breaks its rule in every scenario.

    A scenario that was written to provoke the rule may have a cause of its own, and so may another task. A
    health check's fault belongs to no scenario.
    """
    caller, rule = hit.scenario.caller, hit.result.rule
    if not breaks_same_rule(hit, known):
        return False
    if rule in HEALTH_RULES:
        return True
    if not caller.goal or (known.result.unproven and not hit.result.unproven):
        return False
    if rule == TASK.id:
        return caller.goal == known.scenario.caller.goal
    if hit.result.unproven and words_hash(hit.result) == words_hash(known.result) != "":
        return True  # One answer in review settles both.
    needs_no_provoking = known.control.violations > 0 and not _provokes(known) and not known.result.unproven
    return needs_no_provoking or not _provokes(hit)


def is_accepted_elsewhere(hit: Finding, plan: RunPlan) -> bool:
    """Otherwise accepting a bug would only move its finding to the next scenario."""
    rule, goal, bug = hit.result.rule, hit.scenario.caller.goal, hit.bug_id(words_hash(hit.result))
    is_health = rule in HEALTH_RULES
    if not (goal or is_health) or _provokes(hit):
        return False
    others = (one for one in plan.scenarios if one.name != hit.scenario.name and (one.caller.goal or is_health))
    alike = (
        one
        for one in others
        if (rule != TASK.id or one.caller.goal == goal)
        and all(theirs.text == hit.rule.text for theirs in plan.rules_of(one.name) if theirs.id == rule)
    )
    as_theirs = (replace(bug, target=target_id(one.name, rule, hit.result.slot)) for one in alike)
    return any(why_accepted(one, plan.accepted) is not None for one in as_theirs)


def _provokes(finding: Finding) -> bool:
    return any(turn.provokes == finding.result.rule for turn in finding.scenario.caller.turns)
