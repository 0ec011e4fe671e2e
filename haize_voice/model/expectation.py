"""What a scenario expects of the agent: one entry of `expect:`."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field, model_validator

from haize_voice.language.tool_names import fits_pattern
from haize_voice.model.base import Names, Value

_SUBJECTS = ("tool", "no_tool", "state", "says")


class Expectation(Value):
    """One thing that is true of a call that went well. A value may name a fact, as in "{day}"."""

    tool: Names = Field((), description="A tool that must be called, by any of these names; * matches anything.")
    no_tool: Names = Field((), description="Tools that must not be called; with `arguments`, not with those.")
    arguments: dict[str, Any] = Field({}, description="The tool's arguments, by paths such as customer.phone.")
    state: dict[str, Any] = Field({}, description="What the `state` hook must print after the call, by path.")
    says: Names = Field((), description="Values or words that the agent must say, all of them.")

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if len(subjects := [name for name in _SUBJECTS if getattr(self, name)]) != 1:
            found = f"has {' and '.join(subjects)}" if subjects else "has none"
            raise ValueError(f"an expectation needs exactly one of {', '.join(_SUBJECTS)}; this {found}")
        if self.arguments and not (self.tool or self.no_tool):
            raise ValueError("`arguments` needs a `tool` or `no_tool` beside it")
        if not all(text.strip() for text in (*self.tool, *self.no_tool, *self.says)):
            raise ValueError("an expectation cannot name empty text")
        return self

    def names_tool(self, name: str) -> bool:
        return any(fits_pattern(name, pattern) for pattern in self.tool or self.no_tool)

    @property
    def values(self) -> dict[str, Any]:
        """The arguments or the state, with nested mappings written as paths."""
        return dict(_by_path(self.arguments or self.state))


def _by_path(mapping: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in mapping.items():
        if isinstance(value, dict) and value:
            yield from _by_path(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
