"""What a listener needs of a Whisper back end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from haize_voice.model.audio import Audio


@dataclass(frozen=True)
class Decoded:
    tokens: list[int]
    mean_log_probability: float


@dataclass(frozen=True)
class Alignment:
    starts_ms: list[int]
    """When each token starts, and then when the last one ends."""

    chances: list[float]
    """How likely each token is, after those before it."""


class WhisperBackend(Protocol):
    """Each method may be called from several threads at once."""

    identity: str
    """Changes whenever the same audio may give another result."""

    tokenizer: Any
    """A tokenizers.Tokenizer."""

    shortest_window_s: int
    """Below this, it would make more errors than with the full 30 seconds."""

    def encode(self, audio: Audio, window_samples: int) -> Any:
        """Run the encoder; the other methods take its result."""

    def decode(self, encoded: Any, most_tokens: int, language: str = "en") -> Decoded:
        """Greedy text, in the language with this code."""

    def log_probabilities(self, encoded: Any, texts: Sequence[list[int]]) -> list[list[float]]:
        """For each text, how likely each of its tokens is."""

    def align(self, encoded: Any, tokens: list[int], audio_samples: int) -> Alignment:
        """Lay the tokens along the audio."""

    def language_chances(self, encoded: Any) -> dict[str, float]:
        """How likely each language is, by its code. A model that knows only English is sure of that."""


def transcript_prompt(tokenizer: Any, multilingual: bool, language: str = "en") -> list[int]:
    """The tokens that start a transcript; the last one turns timestamps off."""
    task = [f"<|{language}|>", "<|transcribe|>"] if multilingual else []
    return [tokenizer.token_to_id(token) for token in ["<|startoftranscript|>", *task, "<|notimestamps|>"]]
