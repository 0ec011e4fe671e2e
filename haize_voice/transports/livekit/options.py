"""The options of both ways to a LiveKit agent. Nothing here needs the `livekit` extra."""

import json
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from pydantic import Field

from haize_voice.model.base import DurationMs
from haize_voice.model.errors import InputError
from haize_voice.transports.codec import Options
from haize_voice.transports.messages import fill_template

KEY_CODES = "0123456789*#ABCD"


class JobOptions(Options):
    metadata: dict[str, Any] | str | None = None
    start_timeout: DurationMs = Field(60_000, gt=0)

    def job_metadata(self, parameters: Mapping[str, str]) -> str:
        """By default the parameters as JSON. JSON given as text is filled in value by value, so that it stays JSON."""
        if self.metadata is None:
            return json.dumps(dict(parameters)) if parameters else ""
        try:
            template = json.loads(self.metadata) if isinstance(self.metadata, str) else self.metadata
        except ValueError:
            template = None
        if isinstance(template, dict | list):
            return json.dumps(fill_template(template, parameters))
        return str(fill_template(self.metadata, parameters))


class ConsoleOptions(JobOptions):
    python: str | None = None


class RoomOptions(JobOptions):
    api_key: str = ""
    api_secret: str = ""
    token: str = ""
    agent_name: str = ""
    agent_identity: str = ""


def require_extra(protocol: str) -> None:
    if not (find_spec("livekit") and all(find_spec(f"livekit.{part}") for part in ("protocol", "api", "rtc"))):
        raise InputError(f"the {protocol} protocol needs the `livekit` extra: pip install 'haize-voice[livekit]'")
