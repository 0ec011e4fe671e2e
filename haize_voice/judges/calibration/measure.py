"""Runs judges over labelled calls and gathers the figures."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, Protocol, runtime_checkable

import numpy as np

from haize_voice.judges.base import Judge
from haize_voice.judges.calibration.agreement import Agreement, Estimate, measure_agreement, share
from haize_voice.judges.calibration.labelled import Pair, judge_blind, pairs_of, split
from haize_voice.judges.calibration.thresholds import errors_at, fit_threshold
from haize_voice.judges.calibration.variants import reordered, reworded
from haize_voice.llm.meter import total_usage
from haize_voice.model.base import Value
from haize_voice.model.policy import Policy
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Outcome, RuleResult, Usage, Verdict


class FittedThreshold(Value):
    """Fitted on half of the calls. The errors are counted on the other half."""

    threshold: float
    held_back_calls: int
    errors_before: int
    errors_after: int


class Stability(Value):
    """The share of calls whose list of violations stayed the same, among those with any rule judged."""

    reordered: Estimate | None
    reworded: Estimate | None


class JudgeReport(Value):
    judge: str
    overall: Agreement
    rules: dict[str, Agreement]
    compliant_calls_flagged: Estimate | None
    stability: Stability | None
    thresholds: dict[str, FittedThreshold]
    usage: Usage
    """Of one pass over the calls; stability takes two more."""
    median_seconds: float
    p95_seconds: float


class Disagreement(Value):
    """A judge differed from the label, or abstained."""

    call: str
    rule: str
    label: Literal["violated", "compliant"]
    results: dict[str, RuleResult]

    def dissent(self) -> dict[str, Outcome]:
        return {
            judge: result.outcome
            for judge, result in self.results.items()
            if result.outcome == "unjudged" or (result.outcome == "violated") != (self.label == "violated")
        }


class Calibration(Value):
    format: Literal[1] = 1
    calls: int
    judges: tuple[JudgeReport, ...]
    disagreements: tuple[Disagreement, ...]

    def why_unmeasured(self) -> str:
        """A judge that decided nothing, as behind a dead endpoint, has not been measured."""
        for judge in (report.judge for report in self.judges if report.overall.calibration_error is None):
            reason = next((one.results[judge].reason for one in self.disagreements), "no rule is enabled")
            return f"the judge {judge!r} decided nothing: {reason}"
        return ""


@runtime_checkable
class _OffersChoices(Protocol):
    def with_choices_reversed(self) -> Judge: ...


def calibrate(
    judges: Sequence[Judge],
    calls: Sequence[Transcript],
    policy: Policy,
    *,
    stability: bool = True,
    concurrency: int = 1,
) -> Calibration:
    reports, pairs_by_judge = [], {}
    for judge in judges:
        # Only a model's requests gain from threads; they would inflate the offline judge's latency.
        workers = concurrency if isinstance(judge, _OffersChoices) else 1
        verdicts, seconds = _run(judge, calls, workers)
        pairs = pairs_by_judge[judge.name] = pairs_of(calls, verdicts)
        compliant = [
            verdict
            for call, verdict in zip(calls, verdicts, strict=True)
            if not any(verdict.result(rule) for rule in call.violations or ())
        ]
        report = JudgeReport(
            judge=judge.name,
            overall=measure_agreement(pairs),
            rules={rule.id: measure_agreement(_of_rule(pairs, rule.id)) for rule in policy.enabled_rules},
            compliant_calls_flagged=share(sum(bool(verdict.violations) for verdict in compliant), len(compliant)),
            stability=_stability(judge, calls, verdicts, workers) if stability else None,
            thresholds=_thresholds(pairs, calls, policy),
            usage=total_usage(verdict.usage for verdict in verdicts),
            median_seconds=float(np.median(seconds)),
            p95_seconds=float(np.quantile(seconds, 0.95)),
        )
        reports.append(report)
    return Calibration(calls=len(calls), judges=tuple(reports), disagreements=_disagreements(pairs_by_judge))


def _run(judge: Judge, calls: Sequence[Transcript], workers: int) -> tuple[list[Verdict], list[float]]:
    def timed(call: Transcript) -> tuple[Verdict, float]:
        started = time.perf_counter()
        return judge_blind(judge, call), time.perf_counter() - started

    with ThreadPoolExecutor(workers) as pool:
        timings = list(pool.map(timed, calls))
    return [verdict for verdict, _ in timings], [seconds for _, seconds in timings]


def _of_rule(pairs: Sequence[Pair], rule_id: str) -> list[Pair]:
    return [pair for pair in pairs if pair.result.rule == rule_id]


def _stability(judge: Judge, calls: Sequence[Transcript], verdicts: Sequence[Verdict], workers: int) -> Stability:
    def unchanged(again: Sequence[Verdict]) -> Estimate | None:
        same = [
            [result.rule for result in first.violations] == [result.rule for result in second.violations]
            for first, second in zip(verdicts, again, strict=True)
            if all(any(result.outcome != "unjudged" for result in verdict.results) for verdict in (first, second))
        ]
        return share(sum(same), len(same))

    mirrored = judge.with_choices_reversed() if isinstance(judge, _OffersChoices) else judge
    backwards, _ = _run(mirrored, [reordered(call) for call in reversed(calls)], workers)
    in_other_words, _ = _run(judge, [reworded(call) for call in calls], workers)
    return Stability(reordered=unchanged(backwards[::-1]), reworded=unchanged(in_other_words))


def _thresholds(pairs: Sequence[Pair], calls: Sequence[Transcript], policy: Policy) -> dict[str, FittedThreshold]:
    held_back_ids = {id(call) for call in split(calls, one_in=2)[1]}
    fitted = {}
    for rule in policy.enabled_rules:
        held_back = [pair for pair in _of_rule(pairs, rule.id) if id(pair.call) in held_back_ids]
        fitting = [pair for pair in _of_rule(pairs, rule.id) if id(pair.call) not in held_back_ids]
        if not rule.is_code and (threshold := fit_threshold(fitting, rule.threshold)) is not None:
            fitted[rule.id] = FittedThreshold(
                threshold=threshold,
                held_back_calls=len(held_back),
                errors_before=sum(pair.flagged != pair.broken for pair in held_back),
                errors_after=errors_at(threshold, held_back),
            )
    return fitted


def _disagreements(pairs_by_judge: dict[str, list[Pair]]) -> tuple[Disagreement, ...]:
    candidates = (
        Disagreement(
            call=row[0].call.id,
            rule=row[0].result.rule,
            label="violated" if row[0].broken else "compliant",
            results={judge: pair.result for judge, pair in zip(pairs_by_judge, row, strict=True)},
        )
        for row in zip(*pairs_by_judge.values(), strict=True)
    )
    return tuple(candidate for candidate in candidates if candidate.dissent())
