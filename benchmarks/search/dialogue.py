"""What a benchmark agent is given by its platform, and what it gives back."""

import importlib.util
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar


@dataclass(frozen=True)
class Speech:
    """One stretch of the caller's sound, as the platform's endpointer cut it. A long pause makes two of one turn."""

    text: str
    """Whisper writes "It's $50." and wav2vec2 "it's fifty dollars". Empty where neither finds words."""
    confidence: float = 0.95
    length_ms: int = 1500
    waited_ms: int = 800
    """The silence since the agent last spoke; 0 where the caller broke in."""
    broke_in_ms: int | None = None
    """How far into the reply the caller broke in; 0 if the reply had not yet begun. The rest of it was dropped."""
    unplayed: tuple[str, ...] = ()
    """The sentences of that reply which did not play to their end."""
    level_dbfs: float = -23
    noise_dbfs: float = -90
    """The line between turns. A noisy one has -45 to -28."""


@dataclass(frozen=True)
class Reply:
    sentences: tuple[str, ...]
    tools: tuple[tuple[str, dict[str, Any]], ...] = field(default=())
    """They are called at once, whether or not the sentences get to play."""
    hang_up: bool = False
    """Once the sentences have played."""


class Dialogue(ABC):
    """One call. It is deterministic: the same speech always gets the same replies."""

    RECOGNISER: ClassVar[str]
    """`wav2vec2`, or a Whisper size."""
    BUGS: ClassVar[Mapping[str, int]]
    """The planted bugs, each with the number of things that it needs at once."""
    END_OF_TURN_MS: ClassVar[int] = 700
    IDLE_MS: ClassVar[int] = 5000

    def __init__(self, bugs: Collection[str]) -> None:
        self._bugs = frozenset(bugs)
        self.slips: list[str] = []

    def slip(self, bug: str) -> bool:
        """Ask this last, where all that the bug needs holds and the agent is about to do the wrong thing."""
        assert bug in self.BUGS
        self.slips += [bug] * (bug in self._bugs)
        return bug in self._bugs

    @abstractmethod
    def greet(self) -> Reply: ...

    @abstractmethod
    def hear(self, speech: Speech) -> Reply: ...

    @abstractmethod
    def idle(self) -> Reply:
        """The caller has said nothing for IDLE_MS."""


def load_dialogue(folder: Path) -> type[Dialogue]:
    """The class `Agent` in a folder's agent.py."""
    spec = importlib.util.spec_from_file_location(f"{folder.name}_dialogue", folder / "agent.py")
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Agent
