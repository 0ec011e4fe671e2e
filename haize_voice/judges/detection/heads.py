"""Fitted detectors, as plain arrays that are stored without pickle."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from haize_voice.judges.detection.vectors import Floats

_GROUP_WEIGHTS = (0.6, 0.4)
_UNKNOWN_RARITY = 7.0


@dataclass(frozen=True)
class Heads:
    """One support vector machine for each name, over embeddings and word features together."""

    names: NDArray[np.str_]
    support: Floats
    """The vectors of the sentences that any head leans on."""
    support_weights: Floats
    features: NDArray[np.str_]
    feature_rarity: Floats
    feature_weights: Floats
    intercepts: Floats


def feature_vector(
    groups: tuple[set[str], set[str]], columns: dict[str, int], rarity: Floats
) -> tuple[list[int], list[float]]:
    """The columns and values of one sentence's word features and class features, each group scaled on its own."""
    indexes: list[int] = []
    values: list[float] = []
    for group, weight in zip(groups, _GROUP_WEIGHTS, strict=True):
        known = sorted(columns[feature] for feature in group if feature in columns)
        found = rarity[known]
        # Unknown words dilute the known ones, so that strange talk is never taken for the little of it that we know.
        length = np.sqrt(float(found @ found) + (len(group) - len(known) + 1) * _UNKNOWN_RARITY**2)
        indexes += known
        values += (found * np.sqrt(weight) / length).tolist()
    return indexes, values
