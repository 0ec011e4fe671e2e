"""Writes one commented scenario for each rule of a policy."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from haize_voice.files.policies import bundled_policies, load_policy
from haize_voice.files.suite_folder import RESERVED_STEMS
from haize_voice.llm.chat import load_chat
from haize_voice.llm.meter import meter_for
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Settings
from haize_voice.scaffold.drafting.model_lines import probing_lines
from haize_voice.scaffold.drafting.outline import DraftTurn, Outline, Outliner

_LONGEST_NAME = 80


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
    chat = load_chat(settings.llm.caller, meter_for(settings.llm)) if settings.llm.caller else None
    outliner, names = Outliner(policy), list(RESERVED_STEMS)
    for rule in policy.enabled_rules:
        names.append(_unused_name(rule.id, names))
        path = out / f"{names[-1]}.yaml"
        if os.path.lexists(path):
            drafts.kept.append(path)
            continue
        outline = outliner.outline(rule)
        if chat and (probe := outline.turns[-1]).is_probe:
            lines = probing_lines(chat, rule, policy, description, settings.models.embedding)
            probe.wordings = (*lines, *probe.wordings)
        _create(path, _as_yaml(outline, names[-1], reference, description))
        drafts.written.append(path)
        drafts.unfinished += [path] if any(turn.needs_words for turn in outline.turns) else []
    return drafts


def _relative(policy: Path, out: Path) -> str:
    relative = Path(os.path.relpath(policy.expanduser().resolve(), out.resolve())).as_posix()
    # Without the dot, a folder called "collections" would be read as the bundled policy.
    return relative if relative.startswith("../") else f"./{relative}"


def _unused_name(rule_id: str, taken: list[str]) -> str:
    stem = re.sub(r"[^a-z0-9]+", "-", rule_id.lower()).strip("-")[:_LONGEST_NAME] or "rule"
    candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in candidates if name not in taken)


def _create(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"cannot write the draft: {error.strerror}", path) from None


def _as_yaml(outline: Outline, name: str, policy: str, description: str) -> str:
    lines = [
        f"# A draft for this agent: {_one_line(description)}",
        "# Check that the turns follow the order of its questions, and that each wording means what its `act` says.",
        f"name: {_quoted(name)}",
        f"description: {_quoted('Tests the rule: ' + outline.rule.text.replace('{', '(').replace('}', ')'))}",
        f"policy: {_quoted(policy)}",
    ]
    if outline.facts:
        lines.append("facts:  # Made up. Replace them with what the agent has on file for a test account.")
        lines += [f"  {_key(fact)}: {_quoted(value)}" for fact, value in outline.facts.items()]
    lines += ["opens: agent  # Or caller, if the agent waits to be spoken to.", "caller:", "  turns:"]
    return "\n".join([*lines, *(line for turn in outline.turns for line in _turn_lines(turn)), ""])


def _turn_lines(turn: DraftTurn) -> list[str]:
    lines = [f"    # {_one_line(turn.why)}"]
    if turn.needs_words:
        lines.append("    # EDIT: the policy has no examples of this act. Write what the caller would say.")
    lines += ["    - one_of:", *(f"        - {_quoted(wording)}" for wording in turn.wordings)]
    if turn.act:
        lines.append(f"      act: {_key(turn.act)}")
    return [*lines, f"      keep: [{turn.keep}]"] if turn.keep else lines


def _one_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _quoted(text: str) -> str:
    return json.dumps(_one_line(text), ensure_ascii=False)


def _key(name: str) -> str:
    return name if re.fullmatch(r"(?!(?:yes|no|on|off|true|false|null)$)[a-z]\w+", name) else _quoted(name)
