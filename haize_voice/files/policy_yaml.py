"""Writes a policy as YAML for people to read and edit. It loads to the same policy."""

import textwrap
from pathlib import Path
from typing import Any

import yaml

from haize_voice.files.plain_rules import why_not_understood
from haize_voice.files.text_file import create_text
from haize_voice.model.errors import InputError
from haize_voice.model.policy import Policy, Rule

_WIDTH = 116
_LISTS_OF_SENTENCES = ("entails", "examples", "counterexamples")


class _Names(list[Any]):
    """Written on one line."""


class _PolicyDumper(yaml.SafeDumper):  # type: ignore[misc]
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


_PolicyDumper.add_representer(
    _Names, lambda dumper, names: dumper.represent_sequence("tag:yaml.org,2002:seq", names, True)
)


def write_policy(policy: Policy, path: Path) -> None:
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError("a policy is written as YAML, so its name has to end in .yaml", path)
    if not create_text(path, policy_yaml(policy)):
        raise InputError("is already there, and may hold your edits; remove it, or choose another name", path)


def policy_yaml(policy: Policy, switch_off_not_understood: bool = False) -> str:
    """A comment above each rule that was not understood says why."""
    written = _tidied(policy.model_dump(mode="json", exclude_defaults=True, exclude={"rules"}))
    blocks = [
        _dumped({"name": written.pop("name")}) if policy.name else "",
        "rules:\n" if policy.rules else "rules: []\n",
    ]
    rules = "\n".join(textwrap.indent(_rule_yaml(rule, switch_off_not_understood), "  ") for rule in policy.rules)
    return "".join([*blocks, rules, *(f"\n{_dumped({key: value})}" for key, value in written.items())])


def _rule_yaml(rule: Rule, switch_off: bool) -> str:
    written = _tidied(rule.model_dump(mode="json", exclude_defaults=True))
    declined = [part for part in rule.parts if part.is_free_text and rule.enabled]
    for part in (written, *written.get("also", ())) if switch_off else ():
        if any(part.get("text") == one.text for one in declined) and not part.keys() & {"never", "must", "tools"}:
            part["enabled"] = False
    remedy = "Reword it, or judge it with an LLM" + (
        " and switch it on." if switch_off else ", or set `enabled: false`."
    )
    comments = [f"Not understood: {why_not_understood(part)}. {remedy}" for part in declined]
    lines = [line for comment in comments for line in textwrap.wrap(comment, _WIDTH - 2)]
    return "".join(f"# {line}\n" for line in lines) + _dumped([written])


def _tidied(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _tidied(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        items = [_tidied(item) for item in value]
        return items if key in (*_LISTS_OF_SENTENCES, "also") else _Names(items)
    return value


def _dumped(value: Any) -> str:
    text: str = yaml.dump(value, Dumper=_PolicyDumper, sort_keys=False, allow_unicode=True, width=_WIDTH)
    return text
