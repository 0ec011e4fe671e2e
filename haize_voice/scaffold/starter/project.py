"""Writes a starter project from the templates beside this file."""

from pathlib import Path

from haize_voice.model.errors import InputError, unknown_name
from haize_voice.scaffold.project_folder import TEMPLATES, ProjectFolder

_FACTS_BY_POLICY = {
    "collections": ("debtor", "birth_date", "balance"),
    "support": ("pin", "order_total", "refund_limit", "address"),
}
_BUNDLED_AGENT_PATHS = {"native": "", "twilio": "", "pcm": "/pcm"}


def write_project(path: Path, agent: str | None, protocol: str, policy: str, bundled_port: int) -> ProjectFolder:
    if policy not in _FACTS_BY_POLICY:
        raise InputError(unknown_name("starter policy", policy, _FACTS_BY_POLICY))
    folder, calls_bundled_agent = ProjectFolder(path), not agent and protocol in _BUNDLED_AGENT_PATHS
    if calls_bundled_agent:
        agent = f"ws://127.0.0.1:{bundled_port}{_BUNDLED_AGENT_PATHS[protocol]}"
    folder.start(agent, protocol, _FACTS_BY_POLICY[policy])
    folder.bundled_agent = policy if calls_bundled_agent and folder.settings_name in folder.written else ""
    for template in sorted((TEMPLATES / policy).rglob("*.yaml")):
        folder.create(template.relative_to(TEMPLATES / policy).as_posix(), template.read_text(encoding="utf-8"))
    return folder
