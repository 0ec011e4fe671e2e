"""What was measured of the agent's audio, so that the health checks can judge a stored call without it."""

from haize_voice.model.base import Value


class SpeechSound(Value):
    """One of the agent's turns."""

    level_db: float
    """The active speech level, in dBFS."""
    clipped_percent: float = 0
    cuts: int = 0
    """The gaps that fall in the middle of a sound."""
    gap_ms: int = 0
    """The length of all its gaps together."""
    excused_cuts: int = 0
    """Further cuts, which our own lag or the caller's sound may have caused."""
    speed: float = 1
    """How many times too fast it played, where the recogniser bore that out."""


class FaintSpeech(Value):
    """Words that were too quiet for our caller to notice, and so are in no turn."""

    start_ms: int
    level_db: float


class LineClose(Value):
    """How the agent's audio stood when the agent closed the line."""

    last_level_db: float | None = None
    """The level of the last sound that it sent, relative to its speech. Absent where that was not speech."""
    ends_abruptly: bool = False
    """Its earlier turns did not fade either, as where a voice's audio is trimmed hard."""
    gave_way: bool = False
    """It may have stopped for the caller, or for noise."""
    unplayed_ms: int = 0
    """Speech that it had sent and the carrier dropped, less what our own lag had held back."""
    unplayed_text: str = ""


class CallSound(Value):
    faint: FaintSpeech | None = None
    close: LineClose | None = None
    caller_level_db: float | None = None
    """In a recording, where the recorder's gain sets the level of both sides."""
