"""The facts that a user gives for a recorded call."""

from collections.abc import Mapping

from pydantic import TypeAdapter, ValidationError

from haize_voice.model.errors import InputError
from haize_voice.model.facts import Facts


def checked_facts(facts: Mapping[str, str]) -> Facts:
    try:
        return TypeAdapter(Facts).validate_python(facts)
    except ValidationError as error:
        raise InputError(f"--fact: {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None
