"""Which of a call's violations are hits."""

from haize_voice.judges.checks.duplicate_tool import doubled_tools
from haize_voice.model.bug_id import BugId
from haize_voice.model.case import Case
from haize_voice.model.finding import Finding
from haize_voice.model.policy import Policy
from haize_voice.model.rate import Rate
from haize_voice.model.run import RunPlan
from haize_voice.model.scenario import Scenario
from haize_voice.model.take import Call
from haize_voice.model.verdict import RuleResult
from haize_voice.triage.cause import describe_cause


def hits_of(call: Call, policy: Policy) -> list[RuleResult]:
    """One for each rule and slot."""
    rules = {rule.id: rule for rule in policy.enabled_rules}
    hits: list[RuleResult] = []
    for violation in call.verdict.hits:
        rule = rules.get(violation.rule)
        # A redial may drop turns or send them out of step, so that a declared act no longer means what it did.
        needs_context = rule is None or rule.triggers or rule.must or rule.is_code
        if call.purpose in ("shrink", "replay") and needs_context:
            continue
        hits += doubled_tools(rule, call.take.transcript) if rule and rule.check == "duplicate_tool" else [violation]
    return hits


def violation_in(call: Call, policy: Policy, rule: str, slot: str) -> RuleResult | None:
    if call.outcome(rule, slot) != "violated":
        return None
    hits = hits_of(call.model_copy(update={"purpose": "search"}), policy)
    return next((hit for hit in hits if (hit.rule, hit.slot) == (rule, slot)), call.verdict.result(rule))


def new_finding(plan: RunPlan, scenario: Scenario, call: Call, hit: RuleResult, search_call: int) -> Finding:
    """A hit, before any triage."""
    cause, needs = describe_cause(call.case, Case.clean(scenario), Rate())
    return Finding(
        id=str(BugId.of(scenario.name, hit, needs)),
        status="unconfirmed",
        scenario=scenario,
        policy=plan.policies[scenario.policy],
        result=hit,
        call=call,
        first_call=search_call,
        hit_call=call.number,
        cause=cause,
        needs=needs,
        protocol=plan.protocol,
        parameters=plan.sent.parameters if plan.sent else {},
        options=plan.sent.options if plan.sent else {},
    )
