"""The files under perturbations/wording, read once."""

from functools import cache
from typing import Literal

from haize_voice.files.yaml_file import load_yaml
from haize_voice.model.base import Value
from haize_voice.model.bundled import bundled_folder

_FOLDER = bundled_folder("perturbations") / "wording"

_Alternatives = tuple[tuple[str, ...], ...]


class WordingGroup(Value):
    when: str = ""
    tactic: str = "paraphrase"
    wordings: tuple[str, ...]


class ActWordings(Value):
    acts: tuple[str, ...]
    cue: str
    words: str = ""
    fewest_words_in_part: int | None = 3
    """How long a run must be to be replaced when the turn has other clauses too; None for never."""
    groups: tuple[WordingGroup, ...]


class Acts(Value):
    format: Literal[1]
    name_facts: tuple[str, ...]
    fillers: str
    banks: tuple[ActWordings, ...]


class Phrases(Value):
    format: Literal[1]
    anywhere: _Alternatives
    before_a_word: _Alternatives
    opening: _Alternatives
    alone: _Alternatives


class Manner(Value):
    format: Literal[1]
    fillers: tuple[str, ...]
    inner_fillers: tuple[str, ...]
    false_starts: tuple[str, ...]
    politeness: tuple[str, ...]
    preambles: tuple[str, ...]
    questions: tuple[str, ...]
    carriers: tuple[str, ...]
    agreements: tuple[str, ...]
    refusals: tuple[str, ...]
    before_a_refusal: tuple[str, ...]
    small_talk: tuple[str, ...]


@cache
def load_acts() -> Acts:
    return load_yaml(_FOLDER / "acts.yaml", Acts)


@cache
def load_phrases() -> Phrases:
    return load_yaml(_FOLDER / "phrases.yaml", Phrases)


@cache
def load_manner() -> Manner:
    return load_yaml(_FOLDER / "manner.yaml", Manner)
