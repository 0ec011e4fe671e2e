"""Calls for the health checks of words, written as alternating lines."""

from haize_voice.judges.health.catalogue import with_health
from haize_voice.judges.health.spec import HealthCall
from haize_voice.model.health import HEALTH_RULES, HealthTuning
from haize_voice.model.policy import Policy
from haize_voice.model.transcript import Conditions, Transcript, Utterance
from haize_voice.model.verdict import Verdict

CLOCKS = {"heard": "lockstep", "typed": "text", "logged": None}


def call_of(*lines, medium="heard", **fields):
    """The agent speaks first. A line may be an utterance."""
    turns = [
        line if isinstance(line, Utterance) else Utterance(speaker=("agent", "caller")[at % 2], text=line)
        for at, line in enumerate(lines)
    ]
    clock = CLOCKS[medium]
    conditions = clock and Conditions(clock=clock, ending="caller_hung_up", duration_ms=60_000)
    return Transcript(id="call", turns=tuple(turns), **{"conditions": conditions, **fields})


def verdict_of(transcript, case=None, verdict=None, rules=()):
    """Only the checks of words run, and none of those reads a model."""
    others = {name: HealthTuning(enabled=False) for name, rule in HEALTH_RULES.items() if rule.basis != "words"}
    policy = Policy.model_construct(rules=rules)
    call = HealthCall(transcript, case, policy, verdict or Verdict(judge="none", results=()), None)
    return with_health(call, others, {})


def faults(transcript, case=None):
    return [hit.rule.removeprefix("agent-") for hit in verdict_of(transcript, case).health_hits]
