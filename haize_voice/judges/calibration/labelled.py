"""Labelled calls: loading them, splitting them, and pairing their labels with a judge's results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from haize_voice.files.transcripts import load_transcripts
from haize_voice.judges.base import Judge
from haize_voice.model.base import stable_hash
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.policy import Policy
from haize_voice.model.settings import TranscriptFormat
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import RuleResult, Verdict


@dataclass(frozen=True)
class Pair:
    """One rule on one call."""

    call: Transcript
    result: RuleResult

    @property
    def broken(self) -> bool:
        return self.result.rule in (self.call.violations or ())

    @property
    def flagged(self) -> bool:
        return self.result.outcome == "violated"

    @property
    def abstained(self) -> bool:
        return self.result.outcome == "unjudged"


def load_labelled(path: Path, policy: Policy, form: TranscriptFormat | None = None) -> list[Transcript]:
    calls = load_transcripts(path, form)
    if not calls:
        raise InputError("there are no calls in it", path)
    rule_ids = {rule.id for rule in policy.rules}
    for call in calls:
        if call.violations is None:
            raise InputError(f"call {call.id!r} has no `violations` label; a compliant call needs an empty one", path)
        for label in call.violations:
            if label not in rule_ids:
                raise InputError(f"call {call.id!r}: {unknown_name('rule', label, rule_ids)}", path)
    return calls


def judge_blind(judge: Judge, call: Transcript) -> Verdict:
    return judge.judge(call.model_copy(update={"violations": None}))


def pairs_of(calls: Iterable[Transcript], verdicts: Iterable[Verdict]) -> list[Pair]:
    return [Pair(call, result) for call, verdict in zip(calls, verdicts, strict=True) for result in verdict.results]


def split(calls: Sequence[Transcript], one_in: int) -> tuple[list[Transcript], list[Transcript]]:
    """The calls to fit on, and those held back. Labels are spread evenly, and copies of a call stay together."""
    copies: dict[str, list[Transcript]] = {}
    for call in calls:
        copies.setdefault(stable_hash([turn.text.casefold().split() for turn in call.turns]), []).append(call)
    ordered = [copies[key] for key in sorted(copies, key=lambda key: (sorted(copies[key][0].violations or ()), key))]
    fitting = [call for place, group in enumerate(ordered, 1) if place % one_in for call in group]
    return fitting, [call for group in ordered[one_in - 1 :: one_in] for call in group]
