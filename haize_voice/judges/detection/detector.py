"""Gives the probability of each behaviour or act in a sentence."""

import threading
from collections.abc import Callable, Iterable, Mapping, Set
from functools import lru_cache, partial

import numpy as np
from cachetools import LRUCache, cached

from haize_voice.judges.detection.features import Features
from haize_voice.judges.detection.fitting import load_heads
from haize_voice.judges.detection.forms import RULES_IN, RULES_OUT, Form
from haize_voice.judges.detection.heads import feature_vector
from haize_voice.judges.detection.training_data import TrainingData, TrainingSet, training_groups
from haize_voice.judges.detection.vectors import Floats, sentence_vectors, vector_kernel
from haize_voice.language.framing import without_lead_in
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question
from haize_voice.llm.embeddings import Embedder
from haize_voice.model.library import Side, bundled_patterns
from haize_voice.model.patterns import Patterns
from haize_voice.model.policy import Policy
from haize_voice.runtime.one_thread import one_thread

Probabilities = dict[str, float]
Detect = Callable[[str], Probabilities]

_LOGITS_PER_MARGIN = 4.0
_MARGIN_WITHOUT_CUE = 0.4
_RULED_IN = 0.9
_ALIKE_SHARE = 0.4
_CACHED_SENTENCES = 20_000
_CACHED_VECTORS = 5_000
_CACHED_DETECTORS = 8


@lru_cache(_CACHED_VECTORS)
def _vector(plain: str, embedder: Embedder) -> Floats:
    """Shared between detectors, since training judges the same calls with several."""
    return sentence_vectors([plain], embedder)


def _as_form(fits: Callable[[str], bool], opposed: Iterable[str]) -> Form:
    """It leaves to the fitted detector any sentence that shares most of its words with one that is `opposed`."""
    taught = [set(plain_words(text).split()) for text in opposed]

    def form(plain: str, _: Set[str]) -> bool:
        words = set(plain.split())
        return fits(plain) and all(len(words & other) < _ALIKE_SHARE * len(words | other) for other in taught)

    return form


class Detector:
    def __init__(self, policy: Policy, side: Side, embedder: Embedder, private: bool = False) -> None:
        self._groups = [_FittedGroup(training, embedder, private) for training in training_groups(policy, side)]
        self.names = [name for group in self._groups for name in group.names]

    def __call__(self, sentence: str) -> Probabilities:
        return {name: probability for group in self._groups for name, probability in group(sentence).items()}


def load_detector(policy: Policy, side: Side, embedder: Embedder, private: bool) -> Detector:
    """Runs in one process share it, as pytest's do. What is made from real calls is not kept."""
    return Detector(policy, side, embedder, True) if private else _shared(policy, side, embedder)


@cached(LRUCache(_CACHED_DETECTORS), lambda policy, *rest: (repr(policy), *rest), condition=threading.Condition())
def _shared(policy: Policy, side: Side, embedder: Embedder) -> Detector:
    return Detector(policy, side, embedder)


class _FittedGroup:
    def __init__(self, training: TrainingData, embedder: Embedder, private: bool) -> None:
        self._embedder = embedder
        self._features = Features(training.word_classes)
        self._heads = load_heads(training, embedder, private)
        self._columns = {feature: column for column, feature in enumerate(self._heads.features.tolist())}
        self.names: list[str] = self._heads.names.tolist()
        self._cues = [self._cue_features(training.sets[name]) for name in self.names]
        self._ruled_out = self._forms(RULES_OUT, training, False) + self._patterns(training, Patterns.rules_out)
        self._unhinted = self._patterns(training, Patterns.lacks_hint)
        self._ruled_in = self._forms(RULES_IN, training, True) + self._patterns(training, Patterns.rules_in)
        self._cached = lru_cache(_CACHED_SENTENCES)(self._probabilities)

    def __call__(self, sentence: str) -> Probabilities:
        values = self._cached(plain_words(sentence), is_question(sentence))
        return dict(zip(self.names, values, strict=True))

    def _cue_features(self, training_set: TrainingSet) -> set[str]:
        """None where the policy's own examples show that the library's cues are too narrow."""
        cues = {f"@{negation}{name}" for name in training_set.cues for negation in ("", "not_")}
        own_examples = set(training_set.own).intersection(training_set.examples)
        return cues if all(cues & self._features.of_classes(plain_words(text)) for text in own_examples) else set()

    def _forms(self, forms: Mapping[str, Form], training: TrainingData, is_example: bool) -> list[tuple[int, Form]]:
        """By column. One that would overrule any of the policy's own sentences is left out."""
        usable = {}
        for column, name in enumerate(self.names):
            if (taught := training.sets[name]).is_bundled and (fits := forms.get(name)):
                opposed = set(taught.own).intersection(taught.counterexamples if is_example else taught.examples)
                if not any(fits(plain, self._features.classes_in(plain)) for plain in map(plain_words, opposed)):
                    usable[column] = fits
        return list(usable.items())

    def _patterns(self, training: TrainingData, test: Callable[[Patterns, str], bool]) -> list[tuple[int, Form]]:
        """By column. They give way only near the policy's own sentences, since the library leans on them."""
        forms, is_example = {}, test is Patterns.rules_in
        for column, name in enumerate(self.names):
            if (taught := training.sets[name]).is_bundled and (patterns := bundled_patterns().get(name)):
                opposed = set(taught.own).intersection(taught.counterexamples if is_example else taught.examples)
                forms[column] = _as_form(partial(test, patterns), opposed)
        return list(forms.items())

    @one_thread()
    def _probabilities(self, plain: str, asks: bool) -> tuple[float, ...]:
        if not plain:
            return (0.0,) * len(self.names)
        heads, point = self._heads, without_lead_in(plain)
        groups = self._features.of_words(point, asks), self._features.of_classes(point)
        indexes, values = feature_vector(groups, self._columns, heads.feature_rarity)
        margins = vector_kernel(_vector(point, self._embedder), heads.support)[0] @ heads.support_weights
        margins = margins + np.array(values) @ heads.feature_weights[indexes] + heads.intercepts
        margins -= _MARGIN_WITHOUT_CUE * np.array([bool(cues) and not cues & groups[1] for cues in self._cues])
        classes = self._features.classes_in(plain)
        margins[[column for column, fits in self._unhinted if fits(plain, classes)]] -= _MARGIN_WITHOUT_CUE
        probabilities = np.round(1 / (1 + np.exp(-_LOGITS_PER_MARGIN * margins)), 4)
        ruled_out, ruled_in = (
            [column for column, fits in forms if fits(plain, classes)] for forms in (self._ruled_out, self._ruled_in)
        )
        likeliest = np.maximum(probabilities[ruled_in], _RULED_IN)
        probabilities[ruled_out] = 0.0
        probabilities[ruled_in] = likeliest
        return tuple(probabilities.tolist())
