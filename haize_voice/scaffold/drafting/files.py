"""Writes one commented scenario for each rule of a policy."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from haize_voice.files.policies import load_policy, policy_reference
from haize_voice.files.suite_folder import RESERVED_STEMS
from haize_voice.files.text_file import create_text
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
    reference = policy_reference(policy_name, out)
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
        create_text(path, outline.as_yaml({"policy": reference}))
        drafts.written.append(path)
        drafts.unfinished += [path] if any(turn.needs_words for turn in outline.turns) else []
    return drafts
