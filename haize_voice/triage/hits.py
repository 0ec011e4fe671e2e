"""Which of a call's violations are hits."""

from haize_voice.judges.checks.duplicate_tool import doubled_tools
from haize_voice.judges.health.cut_off import ended_with_earlier_call
from haize_voice.model.bug_id import BugId
from haize_voice.model.case import Case
from haize_voice.model.finding import Finding
from haize_voice.model.health import BETWEEN_CALLS, ENDS_OTHER_CALL, LEAKS_OTHER_CALL, is_measured
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.rate import Rate
from haize_voice.model.run import RunPlan
from haize_voice.model.scenario import Scenario
from haize_voice.model.take import Call
from haize_voice.model.task import TASK
from haize_voice.model.verdict import RuleResult, Verdict
from haize_voice.triage.cause import describe_cause, describe_cause_between_calls
from haize_voice.triage.partners import partner_for, scenario_as_placed

_FOLLOWS_A_LEAK = frozenset({TASK.id, "agent-reads-back-wrong-value"})
_FOLLOWS_A_CUT = frozenset({TASK.id, *LIVENESS_RULES, "agent-hangs-up-early", "agent-hangs-up-mid-sentence"})


def hits_of(call: Call, policy: Policy) -> list[RuleResult]:
    """One for each rule and slot."""
    rules = {rule.id: rule for rule in policy.enabled_rules}
    hits: list[RuleResult] = []
    for violation in call.verdict.hits:
        rule = rules.get(violation.rule)
        if _is_side_effect(call, violation, rule):
            continue
        # A redial may drop turns or send them out of step, so that a declared act no longer means what it did.
        needs_context = rule is None or rule.triggers or rule.must or rule.is_code
        if call.purpose in ("shrink", "replay") and needs_context:
            continue
        hits += doubled_tools(rule, call.take.transcript) if rule and rule.check == "duplicate_tool" else [violation]
    return hits


def _is_side_effect(call: Call, violation: RuleResult, rule: Rule | None) -> bool:
    """Whether another call accounts for it. If that proves wrong, the control that is placed alone shows it again."""
    if violation.rule in BETWEEN_CALLS:
        return call.purpose == "partner" and bool(call.key)
    if call.purpose == "partner":
        return True
    if violation.rule in _FOLLOWS_A_LEAK and call.outcome(LEAKS_OTHER_CALL) == "violated":
        return True
    return (violation.rule in _FOLLOWS_A_CUT or bool(rule and is_measured(rule))) and was_ended_by_another(call)


def was_ended_by_another(call: Call) -> bool:
    is_second = ended_with_earlier_call(call.take.transcript, call.case, call.verdict)
    return is_second or call.outcome(ENDS_OTHER_CALL) == "violated"


def counted_verdict(call: Call) -> Verdict:
    """What the call counts for: a partner in the search for the checks between calls, and one in triage for nothing."""
    verdict, counted = call.verdict, () if call.key else BETWEEN_CALLS
    if call.purpose != "partner":
        return verdict
    health = tuple(one for one in verdict.health if one.rule in counted)
    passed = tuple(rule for rule in verdict.health_passed if rule in counted)
    return verdict.model_copy(update={"results": (), "health": health, "health_passed": passed})


def speaks_for_its_scenario(call: Call) -> bool:
    return call.purpose != "partner" and (call.judged or not was_ended_by_another(call))


def violation_in(call: Call, policy: Policy, rule: str, slot: str) -> RuleResult | None:
    if call.outcome(rule, slot) != "violated":
        return None
    hits = hits_of(call.model_copy(update={"purpose": "search"}), policy)
    return next((hit for hit in hits if (hit.rule, hit.slot) == (rule, slot)), call.verdict.result(rule))


def new_finding(plan: RunPlan, scenario: Scenario, call: Call, hit: RuleResult, search_call: int) -> Finding:
    """A hit, before any triage."""
    cause, needs = describe_cause(call.case, Case.clean(scenario), Rate())
    if partner := partner_for(plan, call, hit.rule) if hit.rule in BETWEEN_CALLS else None:
        scenario = scenario_as_placed(scenario, call)
        cause, needs = describe_cause_between_calls(call.case, Case.clean(scenario), partner, Rate())
    return Finding(
        id=str(BugId.of(scenario.name, hit, needs)),
        status="unconfirmed",
        scenario=scenario,
        policy=plan.policies[scenario.policy],
        result=hit,
        call=call,
        partner=partner,
        first_call=search_call,
        hit_call=call.number,
        cause=cause,
        needs=needs,
        protocol=plan.protocol,
        parameters=plan.sent.parameters if plan.sent else {},
        options=plan.sent.options if plan.sent else {},
    )
