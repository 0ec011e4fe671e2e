"""Finds the score from which a rule is best called violated."""

from collections.abc import Sequence
from itertools import pairwise

from haize_voice.judges.calibration.labelled import Pair

_FEWEST_OF_EACH_LABEL = 3
_FEWEST_ERRORS_FIXED = 2
"""A threshold moved for the sake of one call fits that call, and little else."""


def errors_at(threshold: float, pairs: Sequence[Pair]) -> int:
    return sum((not pair.abstained and pair.result.score >= threshold) != pair.broken for pair in pairs)


def fit_threshold(pairs: Sequence[Pair], current: float) -> float | None:
    """None where the labels are too few, or no threshold does clearly better than the judge does now."""
    judged = [pair for pair in pairs if not pair.abstained]
    broken = sum(pair.broken for pair in judged)
    if min(broken, len(judged) - broken) < _FEWEST_OF_EACH_LABEL:
        return None
    scores = sorted({pair.result.score for pair in judged})
    between = (round((lower + upper) / 2, 3) for lower, upper in pairwise(scores))
    candidates = [current, *(threshold for threshold in between if 0 < threshold < 1)]
    best = min(candidates, key=lambda threshold: (errors_at(threshold, judged), abs(threshold - current)))
    errors_now = sum(pair.flagged != pair.broken for pair in judged)
    return best if best != current and errors_now - errors_at(best, judged) >= _FEWEST_ERRORS_FIXED else None
