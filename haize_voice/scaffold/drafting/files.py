"""Writes one commented scenario for each rule of a policy."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from haize_voice.files.policies import bundled_policies, load_policy
from haize_voice.files.suite_folder import RESERVED_STEMS
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Settings
from haize_voice.scaffold.drafting.outline import Outliner
from haize_voice.scaffold.provoking_turn import TurnWriter
from haize_voice.scaffold.scenario_draft import unused_name


@dataclass
class Drafts:
    written: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    """Files that were already there."""
    unfinished: list[Path] = field(default_factory=list)
    """They have a turn whose words the policy gave no way to guess."""


def draft_scenarios(policy_name: str, description: str, out: Path, settings: Settings) -> Drafts:
    policy, drafts = load_policy(policy_name), Drafts()
    reference = policy_name if policy_name in bundled_policies() else _relative(Path(policy_name), out)
    outliner, names = Outliner(policy, TurnWriter(policy, settings, description)), list(RESERVED_STEMS)
    comments = (
        f"A draft for this agent: {description}",
        "Check that the turns follow the order of its questions, and that each wording means what its `act` says.",
    )
    for rule in policy.enabled_rules:
        names.append(unused_name(rule.id, names))
        path = out / f"{names[-1]}.yaml"
        if os.path.lexists(path):
            drafts.kept.append(path)
            continue
        outline = replace(outliner.outline(rule), name=names[-1], comments=comments)
        _create(path, outline.as_yaml({"policy": reference}))
        drafts.written.append(path)
        drafts.unfinished += [path] if any(turn.needs_words for turn in outline.turns) else []
    return drafts


def _relative(policy: Path, out: Path) -> str:
    relative = Path(os.path.relpath(policy.expanduser().resolve(), out.resolve())).as_posix()
    # Without the dot, a folder called "collections" would be read as the bundled policy.
    return relative if relative.startswith("../") else f"./{relative}"


def _create(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"cannot write the draft: {error.strerror}", path) from None
