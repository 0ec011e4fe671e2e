"""The folder that `init` fills. Nothing in it is overwritten."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

from haize_voice.files.settings import SETTINGS_NAMES, split_agent_file
from haize_voice.files.text_file import create_text
from haize_voice.model.errors import InputError
from haize_voice.model.secrets import public_url
from haize_voice.transports.registry import is_text_protocol, load_protocol, protocol_names

TEMPLATES = Path(__file__).with_name("starter") / "templates"


@dataclass
class ProjectFolder:
    path: Path
    written: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Files that were there already, and were left alone."""
    notes: list[str] = field(default_factory=list)
    bundled_agent: str = ""
    """The one that its settings call, if any."""

    @property
    def settings_name(self) -> str:
        """The other spelling of the settings file would be hidden by a new one."""
        return next((name for name in SETTINGS_NAMES if os.path.lexists(self.path / name)), SETTINGS_NAMES[0])

    def start(self, agent: str | None, protocol: str, parameters: Sequence[str] = ()) -> None:
        """Write the settings and .gitignore. `parameters` are the facts to send with each call."""
        _check_address(agent, protocol)
        try:
            (self.path / "scenarios").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make this folder: {error.strerror}", self.path / "scenarios") from None
        name = self.settings_name
        if not self.create(name, _settings_text(agent and self._from_inside(agent), protocol, parameters)):
            self.notes.append(f"{name} still names its own agent and protocol.")
        elif not agent:
            self.notes.append(f"Set `agent` in {name}.")
        elif public_url(agent) != agent:
            self.notes.append(f"If the agent's URL holds a secret, write ${{NAME}} in its place in {name}.")
        if not self.create(".gitignore", (TEMPLATES / "gitignore").read_text(encoding="utf-8")):
            self.notes.append("Make sure that .gitignore lists haize-voice-runs/, which holds recordings.")

    def create(self, name: str, text: str) -> bool:
        """False if something is there already."""
        is_new = create_text(self.path / name, text)
        (self.written if is_new else self.kept).append(name)
        return is_new

    def _from_inside(self, agent: str) -> str:
        """A Python agent's file was named from the working folder, and the settings name it from their own."""
        place, function = split_agent_file(agent)
        if not place or Path(place).is_absolute() or not os.access(place, os.F_OK):
            return agent
        return f"{Path(os.path.relpath(Path(place).resolve(), self.path.resolve())).as_posix()}{function}"


def _check_address(agent: str | None, protocol: str) -> None:
    """Only its form: the agent need not be running yet, nor its secrets set."""
    schemes = tuple(f"{scheme}://" for scheme in load_protocol(protocol).schemes)
    if agent and schemes and not agent.lower().startswith((*schemes, "${")):
        raise InputError(
            f"the {protocol} protocol needs a URL that starts with {' or '.join(schemes)}, not {public_url(agent)}; "
            "name the agent's protocol with --protocol"
        )


def _settings_text(agent: str | None, protocol: str, parameters: Sequence[str]) -> str:
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True)
    template = environment.from_string((TEMPLATES / "settings.yaml.j2").read_text(encoding="utf-8"))
    return template.render(
        agent=json.dumps(agent, ensure_ascii=False) if agent else None,
        protocol=protocol,
        protocols=protocol_names(),
        options=load_protocol(protocol).options_model.model_fields,
        spoken=not is_text_protocol(protocol),
        facts=parameters,
    )
