"""Refits the offline judge from call-level labels, by adding example sentences and moving thresholds."""

from collections.abc import Iterable, Sequence

from haize_voice.judges.calibration.labelled import Pair, judge_blind, pairs_of
from haize_voice.judges.calibration.thresholds import fit_threshold
from haize_voice.judges.offline import OfflineJudge
from haize_voice.judges.training.attribution import Attribution, Correction
from haize_voice.judges.training.trained import TrainedJudge
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.library import Side
from haize_voice.model.policy import Behaviour, Policy
from haize_voice.model.transcript import Transcript


def refit(
    policy: Policy, calls: Sequence[Transcript], embedding_model: str | None = None, entailment_model: str | None = None
) -> TrainedJudge:
    """A correction can pick the wrong sentence, so a rule's corrections stay only if they reduce that rule's errors."""

    tried: dict[str, tuple[OfflineJudge, list[Pair]]] = {}

    def judged(trained: TrainedJudge) -> tuple[OfflineJudge, list[Pair]]:
        if (key := trained.model_dump_json()) not in tried:
            judge = OfflineJudge(trained.applied_to(policy), embedding_model, entailment_model, private=True)
            tried[key] = judge, pairs_of(calls, (judge_blind(judge, call) for call in calls))
        return tried[key]

    judge, before = judged(TrainedJudge())
    attribution = Attribution(judge, load_embedder(embedding_model), calls)
    rules = {rule.id: rule for rule in policy.enabled_rules if not rule.is_code and rule not in judge.unable()}
    corrections: dict[str, list[Correction]] = {rule_id: [] for rule_id in rules}
    for pair in before:
        if rule := rules.get(pair.result.rule):
            corrections[rule.id] += attribution.corrections(rule, pair.call, pair.result)

    _, trial = judged(_taught(corrections.values()))
    trained = _taught(made for rule, made in corrections.items() if _errors(trial, rule) < _errors(before, rule))
    _, after = judged(trained)
    if _errors(after) >= _errors(before):
        trained, after = TrainedJudge(), before

    thresholds = {
        rule.id: threshold
        for rule in rules.values()
        if (threshold := fit_threshold([pair for pair in after if pair.result.rule == rule.id], rule.threshold))
    }
    return trained.model_copy(update={"thresholds": thresholds})


def _errors(pairs: Sequence[Pair], rule: str | None = None) -> int:
    return sum(pair.abstained or pair.flagged != pair.broken for pair in pairs if rule in (None, pair.result.rule))


def _taught(groups: Iterable[Sequence[Correction]]) -> TrainedJudge:
    learnt: dict[Side, dict[str, Behaviour]] = {"behaviours": {}, "acts": {}}
    for one in (correction for group in groups for correction in group):
        addition = Behaviour(examples=(one.sentence,)) if one.is_example else Behaviour(counterexamples=(one.sentence,))
        learnt[one.side][one.name] = learnt[one.side].get(one.name, Behaviour()).extended_by(addition)
    return TrainedJudge(behaviours=learnt["behaviours"], acts=learnt["acts"])
