"""Which sentences teach each detector, and how much each counts."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from haize_voice.language.negation import NEGATORS
from haize_voice.language.plain_words import plain_words
from haize_voice.model.library import (
    Library,
    Side,
    bundled_libraries,
    bundled_patterns,
    entailed_names,
    known_entries,
    libraries_of,
)
from haize_voice.model.patterns import Patterns
from haize_voice.model.policy import Behaviour, Policy

_DENYING = ("I can't say that", "It is not true that")
_MOST_DENIED = 20


@dataclass(frozen=True)
class TrainingSet:
    examples: tuple[str, ...]
    counterexamples: tuple[str, ...]
    background: tuple[str, ...]
    """Written for something else, so very likely not this."""
    own: tuple[str, ...]
    """Those of the examples and counterexamples that the policy gave. They outweigh the library's."""
    is_bundled: bool
    cues: tuple[str, ...]
    """Word classes, one of which nearly every example has."""
    caution: float
    patterns: Patterns | None

    def unlike_background(self) -> list[str]:
        """Less what the patterns show to be this after all. That takes seconds, so only fitting asks for it."""
        return [text for text in self.background if not (self.patterns and self.patterns.rules_in(plain_words(text)))]


@dataclass(frozen=True)
class TrainingData:
    """All that fitting one side's detectors depends on."""

    sets: dict[str, TrainingSet]
    blocks: tuple[tuple[str, ...], ...]
    """Every sentence, grouped so that a changed policy can reuse the embeddings of most groups."""
    own_blocks: tuple[tuple[str, ...], ...]
    """Those of the blocks that come from the policy's own sentences."""
    word_classes: dict[str, list[str]]


def training_groups(policy: Policy, side: Side) -> list[TrainingData]:
    """One for each library that is fitted apart, after one for all the rest."""
    libraries, names = libraries_of(policy), set(known_entries(policy, side))
    apart = [library for library in libraries if library.background]
    together = [library for library in libraries if not library.background]
    groups = [_training_data(policy, side, together, names.difference(*(library.names for library in apart)))]
    for library in apart:
        others = (bundled_libraries()[name] for name in library.background)
        background = [Library(neutral=other.neutral, word_classes=other.word_classes) for other in others]
        groups.append(_training_data(policy, side, [*background, library], library.names))
    return [group for group in groups if group.sets]


def _training_data(policy: Policy, side: Side, libraries: Sequence[Library], names: Set[str]) -> TrainingData:
    entailed = entailed_names(policy)
    known = {name: Behaviour() if name in entailed else entry for name, entry in known_entries(policy, side).items()}
    entries = {name: entry for name, entry in known.items() if name in names}
    own = {name: entry for name, entry in getattr(policy, side).items() if name in names and name not in entailed}
    bundled = {name: entry for library in libraries for name, entry in library.entries[side].items()}
    every = {name: entry for library in bundled_libraries().values() for name, entry in library.entries[side].items()}
    narrower = {
        name: entries.get(name) or every.get(name) or known[name]
        for entry in entries.values()
        for name in entry.includes
    }
    neutral = [tuple(library.neutral[side]) for library in libraries]
    cues = {name: classes for library in libraries for name, classes in library.cues.items()}
    caution = {name: margin for library in libraries for name, margin in library.caution.items()}
    sets, denials = {}, []
    for name, entry in entries.items():
        is_bundled = name in bundled and not entry.replace
        # A policy's new behaviour may well overlap a bundled one, and must not unteach it.
        others = [
            _sentences(other)
            for other_name, other in (bundled if is_bundled else entries).items()
            if not _may_coincide(name, other_name, entries)
        ]
        included = [text for other in entry.includes for text in narrower[other].examples]
        examples = (*entry.examples, *(text for text in included if text not in entry.counterexamples))
        if examples:
            background = tuple(text for block in (*others, *neutral) for text in block)
            if not is_bundled:
                denials.append(_denials(entry))
                entry = entry.model_copy(update={"counterexamples": entry.counterexamples + denials[-1]})
            given = _sentences(own[name]) if name in own else ()
            tuning = (cues[name], caution[name]) if is_bundled else ((), 0.0)
            patterns = bundled_patterns().get(name)
            sets[name] = TrainingSet(examples, entry.counterexamples, background, given, is_bundled, *tuning, patterns)
    borrowed = [entry.examples for name, entry in narrower.items() if name not in names]
    own_blocks = tuple(filter(None, (*map(_sentences, own.values()), *denials)))
    blocks = (*filter(None, (*map(_sentences, bundled.values()), *neutral, *borrowed)), *own_blocks)
    word_classes = {name: words for library in libraries for name, words in library.word_classes.items()}
    return TrainingData(sets, blocks, own_blocks, word_classes)


def _sentences(entry: Behaviour) -> tuple[str, ...]:
    return entry.examples + entry.counterexamples


def _denials(entry: Behaviour) -> tuple[str, ...]:
    """A few examples teach only a topic. Their denials teach that a sentence on the topic can say the opposite."""
    claims = [text for text in entry.examples if not NEGATORS.intersection(plain_words(text).split())]
    return tuple(f"{opening} {claim}" for claim in claims[:_MOST_DENIED] for opening in _DENYING)


def _may_coincide(name: str, other: str, entries: dict[str, Behaviour]) -> bool:
    entry = entries[name]
    return other in (name, *entry.includes, *entry.overlaps) or name in entries[other].overlaps
