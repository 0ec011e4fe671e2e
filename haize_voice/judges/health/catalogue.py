"""Finds the health checks in this package, and runs those that are switched on."""

from functools import cache

from haize_voice.judges import health
from haize_voice.judges.answers import normalised_words
from haize_voice.judges.health.spec import HealthCall, HealthCheck
from haize_voice.judges.reviewed.same_words import Hit
from haize_voice.judges.tested import why_nothing_answered
from haize_voice.model.health import HEALTH_RULES, Health, HealthTuning, enabled_checks
from haize_voice.model.review import ReviewAnswers
from haize_voice.model.verdict import RuleResult, Verdict
from haize_voice.runtime.discovery import defined_in


@cache
def health_checks() -> dict[str, HealthCheck]:
    """Those that can spoil the words come first."""
    found = sorted(defined_in(health, HealthCheck), key=lambda check: not check.spoils_words)
    return {check.rule: check for check in found}


def with_health(call: HealthCall, settings: Health, answers: ReviewAnswers) -> Verdict:
    tunings, own_rules = enabled_checks(settings), {rule.id for rule in call.policy.rules}
    results: list[RuleResult] = []
    spoiled = ""
    for name, check in health_checks().items():
        if name not in tunings or name in own_rules or not check.applies(call):
            continue
        if doubt := (spoiled if HEALTH_RULES[name].basis == "words" else "") or check.doubt(call):
            results.append(RuleResult(rule=name, outcome="unjudged", reason=doubt))
        elif hits := _hits(check, call, tunings[name], answers):
            results += hits
            spoiled = spoiled or (f"The words cannot be trusted. {hits[0].reason}" if check.spoils_words else "")
        elif HEALTH_RULES[name].basis == "words" and any(turn.unclear for _, turn in call.agent_turns):
            reason = "Some of the agent's speech was unclear."
            results.append(RuleResult(rule=name, outcome="unjudged", reason=reason, gap="unclear"))
        elif HEALTH_RULES[name].basis != "sound" and (gap := why_nothing_answered(call.verdict)):
            reason = f"No turn was answered: {gap.reason}"
            results.append(RuleResult(rule=name, outcome="unjudged", reason=reason, gap=gap.kind))
        else:
            results.append(RuleResult(rule=name, outcome="passed"))
    passed = tuple(result.rule for result in results if result.outcome == "passed")
    others = tuple(result for result in results if result.outcome != "passed")
    return call.verdict.model_copy(update={"health": others, "health_passed": passed})


def _hits(check: HealthCheck, call: HealthCall, tuning: HealthTuning, answers: ReviewAnswers) -> list[RuleResult]:
    """The first for each slot. One that was answered as a false alarm, or accepted, hides no other."""
    rule, hits = HEALTH_RULES[check.rule], dict[str, RuleResult]()
    for hit in check.find(call, tuning.limit_for(rule)):
        quoted = (call.transcript.turns[one.turn_index].text for one in hit.evidence if one.turn_index is not None)
        if any(_holds(text, phrase) for text in quoted for phrase in tuning.ignore):
            continue
        result = RuleResult(rule=rule.id, outcome="violated", **vars(hit))
        answered = Hit(rule.rule, result, call.transcript).answer_in(answers) if answers else None
        ruling = answered[1].answer if answered else None
        if ruling != "false_alarm" and (hit.slot not in hits or hits[hit.slot].answer == "accepted"):
            hits[hit.slot] = result.model_copy(update={"answer": ruling, "unproven": hit.unproven and ruling is None})
    return list(hits.values())


def _holds(text: str, phrase: str) -> bool:
    """A phrase of marks alone, such as **, has no words to compare."""
    if words := " ".join(normalised_words(phrase)):
        return f" {words} " in f" {' '.join(normalised_words(text))} "
    return bool(phrase.strip()) and phrase.strip() in text
