"""One change to how a call sounds or is timed."""

from pydantic import Field

from haize_voice.model.base import DurationMs, Value


class Effect(Value):
    """An effect by name, at a strength in that effect's own unit (dB SNR, Hz, ms, a factor)."""

    name: str
    value: float | None = Field(None, description="Absent for effects that are only on or off.")
    options: dict[str, str] = {}
    turn: str | None = Field(None, description="The id of the one turn that it covers; absent for the whole call.")
    span: tuple[DurationMs, DurationMs] | None = Field(None, description="Start and end within each covered turn.")
