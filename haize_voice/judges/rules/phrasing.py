"""Behaviours and acts in plain English, for the reasons that people read."""

import re
from collections.abc import Mapping, Sequence

from haize_voice.model.policy import Behaviour

_HAS_SUBJECT = re.compile(r"(?:The|An?) ")


def as_clause(names: Sequence[str], meanings: Mapping[str, Behaviour]) -> str:
    """Such as "the caller tells the agent to stop calling"."""
    return ", or ".join(_clause(name, meanings[name].description if name in meanings else "") for name in names)


def _clause(name: str, means: str) -> str:
    means = " ".join(means.split()).rstrip(".")
    if _HAS_SUBJECT.match(means):
        return means[0].lower() + means[1:]
    return f'the call shows "{means or name}"'
