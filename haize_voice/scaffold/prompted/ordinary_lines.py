"""Teaches a new policy that the agent's ordinary lines break none of its bans."""

from collections.abc import Sequence

from haize_voice.judges.offline import OfflineJudge
from haize_voice.language.prompt_tasks import long_stems
from haize_voice.model.policy import Behaviour, Policy, Rule
from haize_voice.model.transcript import Transcript

_MOST_ROUNDS = 3
"""A call shows one misreading of a rule at a time."""


def with_counterexamples(policy: Policy, trials: Sequence[Transcript], embedding_model: str | None) -> Policy:
    """A trial call tempts no rule. A line of one that seems to break a ban, in none of the ban's words, is misread."""
    for _ in range(_MOST_ROUNDS):
        bans = {rule.id: rule for rule in policy.enabled_rules if _is_a_plain_ban(rule, policy)}
        if not bans or not trials:
            break
        own = {name: policy.behaviours[name] for rule in bans.values() for name in rule.never}
        judge = OfflineJudge(Policy(rules=tuple(bans.values()), behaviours=own), embedding_model)
        violations = (one for trial in trials for one in judge.judge(trial).violations if one.unproven)
        misread = {
            (reading.name, reading.text): None
            for violation in violations
            for reading in violation.readings
            if not long_stems(reading.text) & long_stems(bans[violation.rule].text)
        }
        if not misread:
            break
        for name, text in misread:
            own[name] = own[name].extended_by(Behaviour(counterexamples=(text,)))
        policy = policy.model_copy(update={"behaviours": policy.behaviours | own})
    return policy


def _is_a_plain_ban(rule: Rule, policy: Policy) -> bool:
    is_entailed = all(name in policy.behaviours and policy.behaviours[name].entails for name in rule.never)
    return bool(rule.never) and is_entailed and not (rule.after or rule.only_after or rule.must or rule.also)
