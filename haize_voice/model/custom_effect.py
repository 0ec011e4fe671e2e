"""An effect of a project's own: as the settings declare it, and as runs and findings store it."""

import re
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from haize_voice.model.base import Value

EffectStage = Literal["speaker", "room", "background", "line"]
"""speaker and room act on a voice alone. background adds noise that goes on between turns. line acts on all of it."""

_MOST_LEVELS = 50
_LARGEST_VALUE = 1e9


class EffectScale(Value):
    """Where an effect acts, and the values that it takes. With none, it is on or off."""

    parameter: str | None = Field(None, description="The argument that takes the value, less any min_ or max_.")
    mild: float | None = None
    harsh: float | None = None
    levels: tuple[float, ...] = Field(
        (), max_length=_MOST_LEVELS, description="In place of mild and harsh: the only values, mildest first."
    )
    ordinary: float | None = Field(None, description="The harshest that the fuzz regime tries. By default, harsh.")
    unit: str = Field("", max_length=20, description="Shown after the value.")
    stage: EffectStage = Field("line", description="background is for added noise, which goes on between turns.")
    arguments: dict[str, Any] = Field({}, description="Fixed ones. Any whose name ends in `path` names files.")

    @model_validator(mode="after")
    def _is_a_scale(self) -> Self:
        if self.levels and (self.mild, self.harsh) != (None, None):
            raise ValueError("give either `levels`, or `mild` and `harsh`")
        if (self.mild is None) != (self.harsh is None):
            raise ValueError("give both `mild` and `harsh`, or neither for an effect that is on or off")
        values = self.written_values
        if len(values) == 1 or len({f"{value:g}" for value in values}) < len(values):
            raise ValueError("it needs two or more values, all different; a fixed one goes under `arguments`")
        if any(abs(value) > _LARGEST_VALUE for value in values):
            raise ValueError(f"a value is over the limit of {_LARGEST_VALUE:g}")
        if self.parameter and not values:
            raise ValueError("`parameter` needs `mild` and `harsh`, or `levels`")
        if self.ordinary is not None and not self.has_value(self.ordinary):
            raise ValueError("`ordinary` must lie between `mild` and `harsh`, or be one of the `levels`")
        if not self.unit.isprintable():
            raise ValueError("`unit` must be plain text on one line")
        return self

    @property
    def written_values(self) -> tuple[float, ...]:
        """Mildest first."""
        return self.levels if self.mild is None or self.harsh is None else (self.mild, self.harsh)

    def has_value(self, value: float) -> bool:
        ends = self.written_values
        return value in self.levels if self.levels or not ends else min(ends) <= value <= max(ends)


class CustomEffect(EffectScale):
    """An audiomentations transform or a Python function, used like any bundled effect."""

    audiomentations: str | None = Field(None, description="The transform's class, such as Mp3Compression.")
    function: str | None = Field(None, description="file.py:name, which takes the samples, their rate and the value.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.audiomentations) == bool(self.function):
            raise ValueError("an effect needs exactly one of `audiomentations` and `function`")
        if self.function and not re.fullmatch(r".+\.py:(?!\d)\w+", self.function):
            raise ValueError(f"`function` is written as file.py:name, not as {self.function!r}")
        for name, value in self.arguments.items():
            if names_files(name) and not all(isinstance(path, str) and path for path in _listed(value)):
                raise ValueError(f"the argument {name} must be a path, or a list of paths")
        return self

    def with_paths(self, change: Callable[[str], str]) -> Self:
        """With `change` applied to its function's file, and to each file or folder among its arguments."""
        file, _, name = (self.function or "").rpartition(":")
        function = self.function and f"{change(file)}:{name}"
        arguments = {
            key: [*map(change, value)] if isinstance(value, list | tuple) else change(value)
            for key, value in self.arguments.items()
            if names_files(key)
        }
        return self.model_copy(update={"function": function, "arguments": self.arguments | arguments})


def names_files(argument: str) -> bool:
    return argument == "path" or argument.endswith("_path")


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


class EffectDefinition(EffectScale):
    """All that describing, shrinking and reporting need. Nothing is ever imported or run on its word."""

    source: str
    """The transform or function, for people to read."""
    fingerprint: str
    """Of all that decides the sound at a value, files included, and the same in every checkout."""
    whole_numbers: bool = False
    random: bool = False

    def __hash__(self) -> int:
        return hash(self.fingerprint)


EffectDefinitions = Mapping[str, EffectDefinition]
NO_CUSTOM_EFFECTS: EffectDefinitions = MappingProxyType({})
