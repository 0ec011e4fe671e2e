"""Facts: the truth about a call, kept as text so that a PIN keeps its zeros and money stays exact."""

from typing import Annotated, Any

from pydantic import BeforeValidator


def _as_text(written: Any) -> Any:
    if isinstance(written, bool):
        return str(written).lower()
    return written if isinstance(written, dict | list) or written is None else str(written)


Facts = dict[str, Annotated[str, BeforeValidator(_as_text)]]
