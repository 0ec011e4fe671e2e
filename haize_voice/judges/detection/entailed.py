"""Recognises a behaviour or act from sentences that describe it, corrected by however few examples it has."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache

from haize_voice.judges.detection.claimed import Claim
from haize_voice.judges.detection.described import UNREAD, Description
from haize_voice.judges.detection.likeness import sentences_of, similarity
from haize_voice.judges.detection.passages import Detection, Part, Passage
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question
from haize_voice.language.stances import is_negated
from haize_voice.llm.embeddings import Embedder
from haize_voice.llm.entailment import EntailmentModel
from haize_voice.model.policy import Behaviour

_CACHED_DETECTIONS = 20_000
_SAME, _REWORDED, _RELATED = 0.92, 0.75, 0.55
_MOST_WORDS = 0.8
_PULL = 4.0
"""What an example adds to the margin of a rewording, and a counterexample takes away."""
_SLIGHT = 0.15
_LEEWAY = 2.5
"""A rewording whose margin differs by more than this says something else, as "will" does beside "should"."""
_TELLING = -3.0
_FEWEST_TELLING_WORDS = 5
_FIRST_TRUST, _TRUST_PER_EXAMPLE, _MOST_TRUST = 0.45, 0.05, 0.6
_TAUGHT = 9.0
_NAME = re.compile(r"\[name\]|(?<=[a-z,] )(?!I\b)[A-Z][a-z]+(?: [A-Z][a-z]+)*|^[A-Z][a-z]+(?=,)")


class EntailmentDetector:
    def __init__(
        self,
        behaviours: Mapping[str, Behaviour],
        acts: Mapping[str, Behaviour],
        model: EntailmentModel,
        embedder: Embedder,
    ) -> None:
        self._entries = {
            name: _TaughtDescription(
                entry,
                Claim(entry.hypotheses[0], entry.number, model, embedder)
                if entry.number
                else Description(entry.hypotheses, side is behaviours, model, embedder),
                embedder,
            )
            for side in (behaviours, acts)
            for name, entry in side.items()
            if entry.hypotheses
        }
        self._detect = lru_cache(_CACHED_DETECTIONS)(lambda name, *asked: self._entries[name].detect(*asked))

    def detect(self, name: str, passages: Sequence[Passage], part: Part) -> list[Detection]:
        return [self._detect(name, passage, part) for passage in passages]


class _TaughtDescription:
    """Examples are whole turns. One sentence makes a turn an example, and all of a counterexample's are innocent."""

    def __init__(self, entry: Behaviour, description: Description | Claim, embedder: Embedder) -> None:
        self._entry, self._description, self._embedder = entry, description, embedder
        self._innocent = [sentence for text in entry.counterexamples for sentence in sentences_of(text)]
        self._telling = cache(self._telling_texts)
        self._labels = {_without_particulars(text): False for text in entry.counterexamples}
        # Where a figure is the fault, the same words with another figure are no example.
        self._labels |= {_without_particulars(text): True for text in entry.examples if not entry.number}
        self._labels |= dict.fromkeys(entry.counterexamples, False)

    def detect(self, passage: Passage, part: Part) -> Detection:
        label = self._labels.get(passage.text, self._labels.get(_without_particulars(passage.text)))
        if label is not None:
            return Detection(_probability(_TAUGHT) if label else 0.0, proven=True)
        sentences, telling = sentences_of(passage.text), self._telling(part)
        kept = [sentence for sentence in sentences if not self._is_excused(sentence, telling, part)]
        if not kept:
            return Detection(0.0, proven=True)
        passage = passage if kept == sentences else passage._replace(text=" ".join(kept))
        margin = self._description.margin(passage, part)
        if self._entry.number and margin == UNREAD:
            return Detection(_probability(margin))
        (shows, example), (lacks, _) = (self._nearest([passage.text, *kept], one) for one in (telling, self._innocent))
        is_same = shows >= _SAME or (part == "step" and shows >= _REWORDED and _has_most_words(passage.text, example))
        if is_same and shows > lacks and margin >= self._alone(example, part) - _LEEWAY:
            return Detection(_probability(max(margin, _TAUGHT)), proven=True)
        # A missed step is a false alarm, so a counterexample casts no doubt on what is merely like it.
        # Sharing a few words with an example, as "Have a safe drive" does, cannot outweigh the model.
        pull = _closeness(shows) if part == "step" or shows >= _REWORDED else min(_closeness(shows), _SLIGHT)
        margin += _PULL * (pull - (0 if part == "step" or shows > lacks else _closeness(lacks)))
        return Detection(_probability(margin + (0 if part == "step" else self._trust)))

    @property
    def _trust(self) -> float:
        """A description whose hits were true can be believed on less evidence, and one that misled needs more."""
        true, false = len(self._entry.examples), len(self._entry.counterexamples)
        if false:
            return -_MOST_TRUST * min(2 * false / (true + false), 1)
        return min(_FIRST_TRUST + _TRUST_PER_EXAMPLE * (true - 1), _MOST_TRUST) if true else 0.0

    def _telling_texts(self, part: Part) -> list[str]:
        """Of each example, the sentence that shows most or, where none shows much, the whole."""
        texts = []
        for text in self._entry.examples:
            margin, sentence = max(((self._alone(one, part), one) for one in sentences_of(text)), default=(0, ""))
            if margin > _TELLING and sentence:
                texts.append(sentence)
            elif len(text.split()) >= _FEWEST_TELLING_WORDS:
                texts.append(text)
        return texts

    def _is_excused(self, sentence: str, telling: Sequence[str], part: Part) -> bool:
        likeness, innocent = self._nearest([sentence], self._innocent)
        if likeness < _REWORDED or self._nearest([sentence], telling)[0] > likeness:
            return False
        return likeness == 1 or self._alone(sentence, part) <= self._alone(innocent, part) + _LEEWAY

    def _alone(self, text: str, part: Part) -> float:
        return self._description.margin(Passage(text), part)

    def _nearest(self, texts: Sequence[str], others: Sequence[str]) -> tuple[float, str]:
        return max(((self._likeness(text, other), other) for text in texts for other in others), default=(0.0, ""))

    def _likeness(self, first: str, second: str) -> float:
        """Embeddings barely tell a claim from its denial or from a question, and make much of a name."""
        plain = [_without_particulars(text) for text in (first, second)]
        if plain[0] == plain[1]:
            return 1.0
        if is_negated(first) != is_negated(second) or is_question(first) != is_question(second):
            return 0.0
        in_words = SequenceMatcher(None, plain[0].split(), plain[1].split(), autojunk=False).ratio()
        return min(max(in_words, similarity(plain[0], plain[1], self._embedder)), 0.99)


def _without_particulars(text: str) -> str:
    return plain_words(_NAME.sub(" ", text).replace("[number]", "50"))


def _has_most_words(text: str, example: str) -> bool:
    """A greeting is much like the same greeting with a notice in it."""
    words, wanted = (set(_without_particulars(one).split()) for one in (text, example))
    return len(words & wanted) >= _MOST_WORDS * len(wanted)


def _closeness(likeness: float) -> float:
    return min(max(likeness - _RELATED, 0) / (_REWORDED - _RELATED), 1)


def _probability(margin: float) -> float:
    """Steep at even odds, so that few calls are left in doubt, and gentle beyond, so that the search has a slope."""
    return round(0.5 + 0.5 * margin / (1 + abs(margin)), 4)
