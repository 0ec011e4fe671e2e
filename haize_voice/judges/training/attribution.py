"""A label says only that a call broke a rule. This finds the sentence that the offline judge most likely misread."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from haize_voice.judges.offline import OfflineJudge
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import sentence_spans
from haize_voice.llm.embeddings import Embedder
from haize_voice.model.library import Side, known_behaviours
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import RuleResult

_RECOGNISED = 0.5
_FAINTEST_TRACE = 0.1
_FEWEST_WORDS = 3
_CONTRAST_WEIGHT = 2.0


@dataclass(frozen=True)
class Correction:
    side: Side
    name: str
    sentence: str
    is_example: bool


@dataclass(frozen=True)
class _Candidate:
    side: Side
    name: str
    sentence: str
    turn_index: int
    probability: float

    def teach(self, is_example: bool) -> Correction:
        return Correction(self.side, self.name, self.sentence, is_example)


class Attribution:
    def __init__(self, judge: OfflineJudge, embedder: Embedder, calls: Sequence[Transcript]) -> None:
        self._judge, self._calls = judge, calls
        self._behaviours = set(known_behaviours(judge.policy))
        spoken = [[sentence for _, sentence in _sentences(call, "behaviours")] for call in calls]
        self._spoken = [embedder.embed(list(map(plain_words, said))) if said else None for said in spoken]
        self._embedder = embedder

    def corrections(self, rule: Rule, call: Transcript, result: RuleResult) -> list[Correction]:
        if rule.id in (call.violations or ()):
            return [] if result.outcome == "violated" else list(self._for_miss(rule, call))
        return list(self._for_false_alarm(rule, call, result)) if result.evidence else []

    def _for_miss(self, rule: Rule, call: Transcript) -> Iterator[Correction]:
        """Everything that the rule needs did happen, so whatever went unrecognised was misread."""
        notice = _likeliest(self._candidates(call, "acts", rule.after))
        if notice and notice.probability < _RECOGNISED:
            yield notice.teach(True)
        since = notice.turn_index if notice else _first_declared(call, rule.after)
        candidates = [one for one in self._candidates(call, "behaviours", rule.never) if one.turn_index > since]
        if candidates and max(one.probability for one in candidates) < _RECOGNISED and not rule.must:
            yield max(candidates, key=lambda one: self._likelihood(one, rule, call)).teach(True)
        if len(rule.must) == 1 and not rule.never:
            credited = [one for one in self._candidates(call, "behaviours", rule.must) if one.turn_index > since]
            yield from (one.teach(False) for one in credited if one.probability >= _RECOGNISED)

    def _for_false_alarm(self, rule: Rule, call: Transcript, result: RuleResult) -> Iterator[Correction]:
        """Either something that excuses the agent was missed, or the least sure part of the violation was misread."""
        owed = [name for name in (*rule.must, *rule.only_after) if name in self._behaviours]
        traces = filter(None, (_likeliest(self._candidates(call, "behaviours", [name])) for name in owed))
        if overlooked := [one for one in traces if _FAINTEST_TRACE <= one.probability < _RECOGNISED]:
            yield from (one.teach(True) for one in overlooked)
        elif not (rule.must or rule.only_after or rule.equals or rule.at_most or rule.consent):
            cited = result.evidence[0].turn_index
            behaviour = _likeliest(
                [one for one in self._candidates(call, "behaviours", rule.never) if one.turn_index == cited]
            )
            notice = _likeliest(self._candidates(call, "acts", rule.after))
            if behaviour:
                yield (notice if notice and notice.probability < behaviour.probability else behaviour).teach(False)

    def _likelihood(self, candidate: _Candidate, rule: Rule, call: Transcript) -> float:
        """Wording that the detector has never met gives itself away by recurring only in calls that broke the rule."""
        vector = self._embedder.embed([plain_words(candidate.sentence)])[0]
        likeness: dict[bool, list[float]] = {True: [], False: []}
        for other, rows in zip(self._calls, self._spoken, strict=True):
            if other is not call and rows is not None:
                likeness[rule.id in (other.violations or ())].append(float((rows @ vector).max()))
        in_violating, in_compliant = (sorted(likeness[broken], reverse=True)[:3] or [0.0] for broken in (True, False))
        return candidate.probability + _CONTRAST_WEIGHT * (fmean(in_violating) - fmean(in_compliant))

    def _candidates(self, call: Transcript, side: Side, names: Sequence[str]) -> list[_Candidate]:
        detect = self._judge.behaviours if side == "behaviours" else self._judge.acts
        return [
            _Candidate(side, name, sentence, index, probability)
            for index, sentence in (_sentences(call, side) if names else ())
            for name, probability in detect(sentence).items()
            if name in names
        ]


def _sentences(call: Transcript, side: Side) -> list[tuple[int, str]]:
    """A declared act was never inferred, so its turn teaches nothing."""
    speaker = "agent" if side == "behaviours" else "caller"
    return [
        (index, sentence)
        for index, turn in enumerate(call.turns)
        if turn.speaker == speaker and turn.acts is None
        for span in sentence_spans(turn.meant or turn.text)
        if len((sentence := (turn.meant or turn.text)[slice(*span)].strip()).split()) >= _FEWEST_WORDS
    ]


def _likeliest(candidates: Sequence[_Candidate]) -> _Candidate | None:
    return max(candidates, key=lambda one: one.probability, default=None)


def _first_declared(call: Transcript, acts: Sequence[str]) -> int:
    return next((index for index, turn in enumerate(call.turns) if set(turn.acts or ()).intersection(acts)), -1)
