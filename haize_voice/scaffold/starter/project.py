"""Writes a starter project from the templates beside this file."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import jinja2

from haize_voice.files.settings import SETTINGS_NAMES
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.secrets import public_url
from haize_voice.transports.registry import is_text_protocol, load_protocol, protocol_names

_TEMPLATES = Path(__file__).with_name("templates")
_FACTS_BY_POLICY = {
    "collections": ("debtor", "birth_date", "balance"),
    "support": ("pin", "order_total", "refund_limit", "address"),
}
_BUNDLED_AGENT_PATHS = {"native": "", "twilio": "", "pcm": "/pcm"}


@dataclass(frozen=True)
class Starter:
    folder: Path
    policy: str
    written: tuple[str, ...]
    kept: tuple[str, ...]
    """Files that were there already, and were left alone."""
    calls_bundled_agent: bool
    notes: tuple[str, ...]


def write_project(folder: Path, agent: str | None, protocol: str, policy: str, bundled_port: int) -> Starter:
    if policy not in _FACTS_BY_POLICY:
        raise InputError(unknown_name("starter policy", policy, _FACTS_BY_POLICY))
    _check_address(agent, protocol)
    calls_bundled_agent = not agent and protocol in _BUNDLED_AGENT_PATHS
    if calls_bundled_agent:
        agent = f"ws://127.0.0.1:{bundled_port}{_BUNDLED_AGENT_PATHS[protocol]}"
    # The other spelling of the settings file would be hidden by a new one.
    settings_name = next((name for name in SETTINGS_NAMES if os.path.lexists(folder / name)), SETTINGS_NAMES[0])
    files = {settings_name: _settings_text(agent, protocol, policy), ".gitignore": _read(_TEMPLATES / "gitignore")}
    for template in sorted((_TEMPLATES / policy).rglob("*.yaml")):
        files[template.relative_to(_TEMPLATES / policy).as_posix()] = _read(template)
    _make_folders(folder / "scenarios")
    written = tuple(name for name, text in files.items() if _create(folder / name, text))
    kept = tuple(name for name in files if name not in written)
    is_new = settings_name in written
    return Starter(folder, policy, written, kept, calls_bundled_agent and is_new, _notes(agent, settings_name, kept))


def _check_address(agent: str | None, protocol: str) -> None:
    """Only its form: the agent need not be running yet, nor its secrets set."""
    schemes = tuple(f"{scheme}://" for scheme in load_protocol(protocol).schemes)
    if agent and schemes and not agent.lower().startswith((*schemes, "${")):
        raise InputError(
            f"the {protocol} protocol needs a URL that starts with {' or '.join(schemes)}, not {public_url(agent)}; "
            "name the agent's protocol with --protocol"
        )


def _settings_text(agent: str | None, protocol: str, policy: str) -> str:
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True)
    template = environment.from_string(_read(_TEMPLATES / "settings.yaml.j2"))
    return template.render(
        agent=json.dumps(agent, ensure_ascii=False) if agent else None,
        protocol=protocol,
        protocols=protocol_names(),
        options=load_protocol(protocol).options_model.model_fields,
        spoken=not is_text_protocol(protocol),
        facts=_FACTS_BY_POLICY[policy],
    )


def _notes(agent: str | None, settings_name: str, kept: tuple[str, ...]) -> tuple[str, ...]:
    notes = []
    if settings_name in kept:
        notes.append(f"{settings_name} still names its own agent and protocol.")
    elif not agent:
        notes.append(f"Set `agent` in {settings_name}.")
    elif public_url(agent) != agent:
        notes.append(f"If the agent's URL holds a secret, write ${{NAME}} in its place in {settings_name}.")
    if ".gitignore" in kept:
        notes.append("Make sure that .gitignore lists haize-voice-runs/, which holds recordings.")
    return tuple(notes)


def _read(template: Path) -> str:
    return template.read_text(encoding="utf-8")


def _make_folders(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make this folder: {error.strerror}", path) from None


def _create(path: Path, text: str) -> bool:
    """False if something is there already."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
