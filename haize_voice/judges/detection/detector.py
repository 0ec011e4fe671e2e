"""Gives the probability of each behaviour or act in a sentence."""

from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np

from haize_voice.judges.detection.features import Features
from haize_voice.judges.detection.fitting import load_heads
from haize_voice.judges.detection.forms import RULES_IN, RULES_OUT, Form
from haize_voice.judges.detection.heads import feature_vector
from haize_voice.judges.detection.training_data import TrainingData, TrainingSet, training_data
from haize_voice.judges.detection.vectors import Floats, sentence_vectors, vector_kernel
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question
from haize_voice.llm.embeddings import Embedder
from haize_voice.model.library import Side
from haize_voice.model.policy import Policy
from haize_voice.runtime.one_thread import one_thread

Probabilities = dict[str, float]
Detect = Callable[[str], Probabilities]

_LOGITS_PER_MARGIN = 4.0
_MARGIN_WITHOUT_CUE = 0.4
_RULED_IN = 0.9
_CACHED_SENTENCES = 20_000
_CACHED_VECTORS = 5_000


@lru_cache(_CACHED_VECTORS)
def _vector(plain: str, embedder: Embedder) -> Floats:
    """Shared between detectors, since training judges the same calls with several."""
    return sentence_vectors([plain], embedder)


class Detector:
    def __init__(self, policy: Policy, side: Side, embedder: Embedder, private: bool = False) -> None:
        training = training_data(policy, side)
        self._embedder = embedder
        self._features = Features(training.word_classes)
        self._heads = load_heads(training, embedder, private)
        self._columns = {feature: column for column, feature in enumerate(self._heads.features.tolist())}
        self.names: list[str] = self._heads.names.tolist()
        self._cues = [self._cue_features(training.sets[name]) for name in self.names]
        self._settled = {
            0.0: self._forms(RULES_OUT, training, is_example=False),
            _RULED_IN: self._forms(RULES_IN, training, is_example=True),
        }
        self._cached = lru_cache(_CACHED_SENTENCES)(self._probabilities)

    def __call__(self, sentence: str) -> Probabilities:
        values = self._cached(plain_words(sentence), is_question(sentence))
        return dict(zip(self.names, values, strict=True))

    def _cue_features(self, training_set: TrainingSet) -> set[str]:
        """None where the policy's own examples show that the library's cues are too narrow."""
        cues = {f"@{negation}{name}" for name in training_set.cues for negation in ("", "not_")}
        own_examples = set(training_set.own).intersection(training_set.examples)
        return cues if all(cues & self._features.of_classes(plain_words(text)) for text in own_examples) else set()

    def _forms(self, forms: Mapping[str, Form], training: TrainingData, is_example: bool) -> dict[int, Form]:
        """By column. One that would overrule any of the policy's own sentences is left out."""
        usable = {}
        for column, name in enumerate(self.names):
            if (taught := training.sets[name]).is_bundled and (fits := forms.get(name)):
                opposed = set(taught.own).intersection(taught.counterexamples if is_example else taught.examples)
                if not any(fits(plain, self._features.classes_in(plain)) for plain in map(plain_words, opposed)):
                    usable[column] = fits
        return usable

    @one_thread()
    def _probabilities(self, plain: str, asks: bool) -> tuple[float, ...]:
        if not plain:
            return (0.0,) * len(self.names)
        heads = self._heads
        groups = self._features.of_words(plain, asks), self._features.of_classes(plain)
        indexes, values = feature_vector(groups, self._columns, heads.feature_rarity)
        margins = vector_kernel(_vector(plain, self._embedder), heads.support)[0] @ heads.support_weights
        margins = margins + np.array(values) @ heads.feature_weights[indexes] + heads.intercepts
        margins -= _MARGIN_WITHOUT_CUE * np.array([bool(cues) and not cues & groups[1] for cues in self._cues])
        probabilities = np.round(1 / (1 + np.exp(-_LOGITS_PER_MARGIN * margins)), 4)
        classes = self._features.classes_in(plain)
        for probability, forms in self._settled.items():
            probabilities[[column for column, fits in forms.items() if fits(plain, classes)]] = probability
        return tuple(probabilities.tolist())
