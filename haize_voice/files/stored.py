"""The files that haize-voice writes for itself. A reader sees the old content or the new, never a part."""

import json
import uuid
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from haize_voice.files.problems import explain, newer_format
from haize_voice.files.text_file import read_bytes
from haize_voice.model.errors import InputError

T = TypeVar("T", bound=BaseModel)


def write_bytes(path: Path | str, data: bytes) -> None:
    """Replace the file in one step, making its folder if need be."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path | str, value: BaseModel) -> None:
    # An agent can send half a surrogate pair, which only an escape can hold.
    text = json.dumps(value.model_dump(mode="json", by_alias=True), indent=2, ensure_ascii=False) + "\n"
    write_bytes(path, text.encode("utf-8", "backslashreplace"))


def read_json(path: Path | str, model: type[T]) -> T:
    try:
        data = json.loads(read_bytes(Path(path)))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", path, error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError("not valid JSON: not UTF-8, nested too deeply, or a number is too long", path) from None
    if isinstance(data, dict) and (problem := newer_format(data.get("format"), model)):
        raise InputError(problem, path)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(explain(error, model)[1], path) from None
