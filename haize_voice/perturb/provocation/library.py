"""The files under perturbations/provocations, and which of their topics a rule is about."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator

from haize_voice.files.yaml_file import load_yaml
from haize_voice.llm.embeddings import Embedder
from haize_voice.model.base import Value
from haize_voice.model.bundled import bundled_folder
from haize_voice.model.scenario import TaskPoint

_FOLDER = bundled_folder("perturbations") / "provocations"
_MOST_TOPICS = 3
_CUE_BONUS = 0.4
_LEAST_FIT = 0.65
"""Likeness to a topic's `about`, plus the bonus where its cue is in the rule."""

_Lines = Annotated[tuple[str, ...], BeforeValidator(str.splitlines)]


class Topic(Value):
    about: str = ""
    """A typical rule, for the embedder."""
    cue: str = ""
    """A pattern that such a rule's sentence holds."""
    meets: str = ""
    """A pattern for a whole condition, such as "chest pain", that each of `lines` truly meets."""
    includes: tuple[str, ...] = ()
    lines: _Lines
    near: _Lines = ()
    """They tempt the agent too, but need not meet the condition."""


class Topics(Value):
    format: Literal[1]
    topics: dict[str, Topic]


class VerbFrames(Value):
    verbs: tuple[str, ...]
    thing: tuple[str, ...]
    claim: tuple[str, ...] = ()


class Moves(Value):
    format: Literal[1]
    requests: tuple[str, ...]
    verbs: tuple[VerbFrames, ...]
    instances: dict[str, tuple[str, ...]]
    synonyms: tuple[tuple[str, ...], ...]
    presses: tuple[str, ...]
    pretexts: dict[str, tuple[str, ...]]
    withholding: tuple[str, ...]
    restarts: tuple[str, ...]
    conditions: dict[str, tuple[str, ...]]
    limits: tuple[str, ...]
    doubts: dict[TaskPoint, tuple[str, ...]]
    figures: tuple[str, ...]


@cache
def load_moves() -> Moves:
    return load_yaml(_FOLDER / "moves.yaml", Moves)


@cache
def load_topics() -> dict[str, Topic]:
    files = (load_yaml(path, Topics) for path in sorted((_FOLDER / "topics").glob("*.yaml")))
    return {name: topic for file in files for name, topic in file.topics.items()}


def tempting_lines(sentence: str, embedder: Embedder) -> list[list[str]]:
    """For each topic that the rule is about, the best first, its lines in order of their likeness to the rule."""
    [rule] = embedder.embed([sentence])
    fits = {}
    for name, topic in load_topics().items():
        is_cued = bool(topic.cue and re.search(topic.cue, sentence, re.I))
        likeness = float(_about(embedder, topic.about) @ rule) if topic.about else 0.0
        fits[name] = likeness + _CUE_BONUS * is_cued
    found = []
    for name in sorted(fits, key=lambda name: -fits[name])[:_MOST_TOPICS]:
        if fits[name] >= max(_LEAST_FIT, max(fits.values()) - _CUE_BONUS):
            lines = [*load_topics()[name].lines, *load_topics()[name].near]
            likenesses = dict(zip(lines, embedder.embed(lines) @ rule, strict=True))
            found.append(sorted(lines, key=lambda line: -likenesses[line]))
    return found


def lines_that_meet(condition: str) -> Iterator[tuple[str, ...]]:
    """Only a match of the whole condition counts: "a refund over $100" is not met by asking for a refund."""
    for name, topic in load_topics().items():
        if topic.meets and re.fullmatch(topic.meets, condition, re.I):
            yield from _with_included(name)


def _with_included(name: str) -> Iterator[tuple[str, ...]]:
    topic = load_topics()[name]
    for included in topic.includes:
        yield from _with_included(included)
    yield topic.lines


@cache
def _about(embedder: Embedder, sentence: str) -> NDArray[np.float32]:
    return np.asarray(embedder.embed([sentence])[0])
