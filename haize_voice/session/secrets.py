"""Keeps credentials that an agent echoes out of stored calls and away from LLMs, without changing a verdict."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from haize_voice.judges.base import Judge
from haize_voice.judges.offline import OfflineJudge
from haize_voice.model.base import stable_hash
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.secrets import mask
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import RuleResult, Verdict

MARK = "[secret]"


def not_written_in(secrets: Iterable[str], *public: str) -> list[str]:
    """A value that a scenario or a policy spells out is stored with the run anyway, and rules may compare with it."""
    text = "\n".join(public)
    return [secret for secret in secrets if not re.search(rf"(?<!\w){re.escape(secret)}(?!\w)", text)]


def _masked(transcript: Transcript, secrets: Iterable[str]) -> Transcript:
    """Only what the agent can have written: the caller's words are the scenario's own."""
    hidden = list(secrets)

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            return {clean(key): clean(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [clean(item) for item in value]
        if isinstance(value, int) and str(value) in hidden:
            return MARK
        return mask(value, hidden, MARK) if isinstance(value, str) else value

    if not hidden:
        return transcript
    stored = transcript.model_dump()
    for turn in stored["turns"]:
        fields = ("text", "protocol_text") if turn["speaker"] == "agent" else ("protocol_text",)
        turn.update({field: clean(turn[field]) for field in fields})
    tools = stored["tool_calls"] or stored["platform_tool_calls"]
    for tool in filter(None, [*tools, (stored["conditions"] or {}).get("transfer")]):
        tool.update(name=clean(tool["name"]), arguments=clean(tool["arguments"]))
    stored["state"] = clean(stored["state"])
    if fault := (stored["conditions"] or {}).get("fault"):
        fault["message"] = clean(fault["message"])
    if close := ((stored["conditions"] or {}).get("sound") or {}).get("close"):
        close["unplayed_text"] = clean(close["unplayed_text"])
    return Transcript.model_validate(stored)


class MaskingJudge:
    """No judge but the offline one reads a secret. Where masking would sway that judge, its true result stands."""

    def __init__(self, judge: Judge, offline: OfflineJudge, policy: Policy, secrets: Iterable[str]) -> None:
        self.name, self._judge, self.offline = judge.name, judge, offline
        self._rules = {rule.id: _identity(rule) for rule in policy.enabled_rules}
        self._secrets = not_written_in(secrets, *(rule.text for rule in policy.rules))

    def masked(self, transcript: Transcript) -> Transcript:
        return _masked(transcript, self._secrets_beside(transcript))

    def for_storing(self, transcript: Transcript) -> Transcript:
        """Masked, and with what it takes to reach the same verdict again without the secrets."""
        hidden, true_results = self._mask(transcript)
        if not (true_results and hidden.conditions):
            return hidden
        conditions = hidden.conditions.model_copy(update={"before_masking": true_results})
        return hidden.model_copy(update={"conditions": conditions})

    def judge(self, transcript: Transcript) -> Verdict:
        hidden, true_results = self._mask(transcript)
        verdict = self._judge.judge(hidden)
        if not true_results:
            return verdict
        results = tuple(self._as_said(result, true_results) for result in verdict.results)
        return verdict.model_copy(update={"results": results})

    def _as_said(self, result: RuleResult, true_results: dict[str, RuleResult | None]) -> RuleResult:
        if (identity := self._rules.get(result.rule, "")) in true_results:
            return true_results[identity] or result
        reason = "The call was stored with a secret masked that bears on its meaning, and this rule is new. Redial it."
        return RuleResult(rule=result.rule, outcome="unjudged", reason=reason)

    def _secrets_beside(self, transcript: Transcript) -> list[str]:
        return not_written_in(self._secrets, *transcript.facts.values())

    def _mask(self, transcript: Transcript) -> tuple[Transcript, dict[str, RuleResult | None]]:
        secrets, hidden = self._secrets_beside(transcript), self.masked(transcript)
        if transcript.conditions and transcript.conditions.before_masking:
            return hidden, transcript.conditions.before_masking
        if (hidden.turns, hidden.seen_tool_calls) == (transcript.turns, transcript.seen_tool_calls):
            return hidden, {}
        pairs = zip(self.offline.judge(transcript).results, self.offline.judge(hidden).results, strict=True)
        swayed = {
            said.rule: _quoting(said, lambda text: mask(text, secrets, MARK))
            for said, read in pairs
            if (said.outcome, said.slot) != (read.outcome, read.slot)
        }
        return hidden, {identity: swayed.get(rule) for rule, identity in self._rules.items()} if swayed else {}


def _identity(rule: Rule) -> str:
    return stable_hash(rule.model_dump(mode="json", exclude_defaults=True))[:12]


def _quoting(result: RuleResult, clean: Callable[[str], str]) -> RuleResult:
    evidence = tuple(item.model_copy(update={"quote": clean(item.quote)}) for item in result.evidence)
    readings = tuple(
        one.model_copy(update={"text": clean(one.text), "previous": clean(one.previous)}) for one in result.readings
    )
    quoted = {"reason": clean(result.reason), "slot": clean(result.slot), "evidence": evidence, "readings": readings}
    return result.model_copy(update=quoted)
