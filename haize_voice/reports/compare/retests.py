"""Says whether a finding of the old run was really tried again. A search that did not meet it shows nothing."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from haize_voice.files.plain_rules import understood
from haize_voice.judges.tested import why_not_retested
from haize_voice.model.case import Case
from haize_voice.model.finding import BUILT_IN_RULES, Finding
from haize_voice.model.library import names_in
from haize_voice.model.rate import Rate
from haize_voice.model.scenario import Scenario
from haize_voice.model.task import TASK
from haize_voice.reports.compare.stored import ComparedRun
from haize_voice.reports.wording import count_of
from haize_voice.triage.replay import Replayed, calls_to_be_sure, calls_to_show


@dataclass(frozen=True)
class Retest:
    outcome: Literal["reproduced", "not_reproduced", "untested"]
    reason: str


def by_replay(replayed: Replayed) -> Retest:
    if replayed.outcome == "untested":
        return Retest("untested", f"Its replay proved nothing: {replayed.doubt or replayed.untested[0]}.")
    rate = replayed.rate
    return Retest(replayed.outcome, f"It came back on {rate.violations} of {count_of(rate.trials, 'replay')}.")


def by_calls(finding: Finding, old: ComparedRun, new: ComparedRun) -> Retest:
    if difference := _why_another_test(finding, old, new):
        return Retest("untested", difference)
    rule, slot, reason = finding.result.rule, finding.result.slot, "No call of the new run repeated its case."
    for case, rate, any_noise in _failing_cases(finding):
        calls = [call for call in new.calls if (call.case.changed(seed=case.seed) if any_noise else call.case) == case]
        if any(call.outcome(rule, slot) == "violated" for call in calls):
            return Retest("untested", "Its case broke the rule again in the new run, but that was not confirmed.")
        passes = sum(
            call.outcome(rule, slot) != "unjudged" and why_not_retested(call, finding.call, finding.result) is None
            for call in calls
            if not call.not_followed
        )
        needed = max(calls_to_be_sure(finding), calls_to_show(rate))
        if passes >= needed:
            return Retest("not_reproduced", f"Its case kept the rule on {count_of(passes, 'call')} of the new run.")
        if calls:
            reason = f"Its case was tested on {count_of(passes, 'call')} of the new run, and it takes {needed}."
    return Retest("untested", reason)


def _failing_cases(finding: Finding) -> list[tuple[Case, Rate, bool]]:
    """Each with its rate of failure, and whether other random draws fail too."""
    case, fresh = finding.call.case, finding.fresh
    cases = [(case, finding.replay, not fresh.trials)]
    cases += [(case, fresh, True)] if fresh.violations else []
    return cases + ([(Case.clean(finding.scenario), finding.control, True)] if finding.control.violations else [])


def _line_of(scenario: Scenario) -> dict[str, object]:
    """A run does not store which effects are in a profile's file, so any custom one may be."""
    profile = PurePath(scenario.profile or "")
    used = scenario.custom_effects.keys() if profile.is_absolute() else {effect.name for effect in scenario.effects}
    fingerprints = {name: one.fingerprint for name, one in scenario.custom_effects.items() if name in used}
    effects = [(one.name, one.value, one.turn, one.span) for one in scenario.effects]
    return {"profile": profile.name, "effects": effects, "custom_effects": fingerprints}


def _beside_the_case(scenario: Scenario, rule: str) -> dict[str, object]:
    """What else a scenario decides about a call, and no case shows."""
    keys = ("facts", "kinds", "opens", *(["expect"] if rule == TASK.id else []))
    return {key: getattr(scenario, key) for key in keys} | {"voice": scenario.caller.voice} | _line_of(scenario)


def _why_another_test(finding: Finding, old: ComparedRun, new: ComparedRun) -> str:
    name, rule = finding.scenario.name, finding.result.rule
    if all(scenario.name != name for scenario in new.plan.scenarios):
        return f"The new run does not have the scenario {name}."
    written = [_beside_the_case(run.plan.scenario(name), rule) for run in (old, new)]
    if key := next((key for key, value in written[0].items() if value != written[1][key]), None):
        return f"The `{key}` of {name} changed."
    policies = [understood(run.plan.policy_of(name)) for run in (old, new)]
    if old.plan.health_tunings.get(rule) != new.plan.health_tunings.get(rule):
        return "The health check was tuned differently."
    before, now = (
        [
            (one, [(policy.behaviours | policy.acts).get(name) for name in sorted(names_in(one))])
            for one in policy.enabled_rules
            if one.id == rule
        ]
        for policy in policies
    )
    if before != now:
        return "The rule has changed." if now else "The new run does not have the rule."
    if function := finding.rule.function:
        digests = {run.plan.function_digests.get(function) for run in (old, new)}
        if len(digests) > 1 or None in digests:
            return f"The code of {function} may have changed."
    return "The runs had different judges." if old.plan.judge != new.plan.judge and rule not in BUILT_IN_RULES else ""
