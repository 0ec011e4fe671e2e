"""Reads a policy: a YAML file, which may extend others, or a plain-text code of conduct."""

import os
import re
from pathlib import Path

from pydantic import Field

from haize_voice.files.own_checks import located
from haize_voice.files.plain_rules import understood
from haize_voice.files.policy_checks import check_policy_file
from haize_voice.files.text_file import read_text
from haize_voice.files.yaml_file import YamlFile, read_yaml
from haize_voice.language.conduct.prompt import PromptSentence, read_prompt
from haize_voice.language.conduct.rules import written_rules
from haize_voice.model.base import Names, stable_hash
from haize_voice.model.bundled import bundled_folder
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.health import HEALTH_RULES
from haize_voice.model.policy import Behaviour, Policy, Rule

_BUNDLED_FILES = ("policy.yaml", "conduct.txt")
_YAML_SUFFIXES = (".yaml", ".yml", ".json")
_WORDS_IN_AN_ID = 5


class RuleEntry(Rule):
    """A new rule, or just the keys to change in an inherited one."""

    text: str = ""


class PolicyFile(Policy):
    """A policy as it is written."""

    extends: Names = Field((), description="Policies to start from, as bundled names or paths.")
    rules: tuple[RuleEntry, ...] = ()


def bundled_policies() -> dict[str, Path]:
    folder = bundled_folder("scenarios")
    return {path.parent.name: path for name in reversed(_BUNDLED_FILES) for path in sorted(folder.rglob(name))}


def load_policy(name_or_path: str | Path) -> Policy:
    path = _locate(str(name_or_path), Path())
    policy = _load(path, ())
    if not policy.enabled_rules:
        raise InputError("every rule is switched off" if policy.rules else "the policy has no rules", path)
    return policy


def policy_reference(name_or_path: str, folder: Path) -> str:
    """As a scenario in this folder names the policy, so that both can be committed and moved together."""
    if name_or_path in bundled_policies():
        return name_or_path
    relative = Path(os.path.relpath(Path(name_or_path).expanduser().resolve(), folder.resolve())).as_posix()
    # Without the dot, a folder called "collections" would be read as the bundled policy.
    return relative if relative.startswith("../") else f"./{relative}"


def _locate(written: str, folder: Path) -> Path:
    bundled = bundled_policies()
    if written in bundled:
        return bundled[written]
    path = folder / os.path.expanduser(written)  # noqa: PTH111 - Path.expanduser raises on an unknown user
    for candidate in (path, *(path / name for name in _BUNDLED_FILES)):
        if os.path.isfile(candidate):  # noqa: PTH113 - Path.is_file raises on an overlong name
            return candidate
    if Path(written).suffix or len(Path(written).parts) > 1:
        raise InputError(f"cannot find the policy {path}")
    raise InputError(unknown_name("policy", written, bundled))


def _load(path: Path, extending: tuple[Path, ...]) -> Policy:
    if path.suffix.lower() not in _YAML_SUFFIXES:
        return _load_code_of_conduct(path)
    file = read_yaml(path)
    written = file.load(PolicyFile)
    policy = Policy(name=written.name or _name_of(path), rules=())
    for index, parent in enumerate(written.extends):
        inherited = _load_parent(file, index, parent, (*extending, path.resolve()))
        policy = _with_entries(policy, inherited, {rule.id: rule for rule in inherited.rules})
    policy = understood(_with_entries(policy, written, _own_rules(file, written, policy)))
    check_policy_file(file, written, policy)
    return policy


def _load_parent(file: YamlFile, index: int, written: str, extending: tuple[Path, ...]) -> Policy:
    try:
        path = _locate(written, file.path.parent)
    except InputError as error:
        raise file.error(("extends", index), error.problem) from None
    if path.resolve() in extending:
        circle = " -> ".join(step.name for step in (*extending, path))
        raise file.error(("extends", index), f"policies extend each other in a circle: {circle}")
    return _load(path, extending)


def _own_rules(file: YamlFile, written: PolicyFile, inherited: Policy) -> dict[str, Rule]:
    bases, rules = {rule.id: rule for rule in inherited.rules}, dict[str, Rule]()
    for index, entry in enumerate(written.rules):
        if entry.id in rules:
            raise file.error(("rules", index, "id"), f"two rules have the id {entry.id!r}")
        given = {key: getattr(entry, key) for key in entry.model_fields_set}
        if entry.function and entry.enabled:
            try:
                given["function"] = located(entry.function, file.path.parent)
            except InputError as error:
                raise file.error(("rules", index, "function"), str(error)) from None
        if entry.id in bases:
            rules[entry.id] = bases[entry.id].model_copy(update=given)
        elif entry.text.strip():
            rules[entry.id] = Rule(**given)
        elif entry.id in HEALTH_RULES:
            raise file.error(("rules", index), f"{entry.id} is a health check; tune it under `health` in the settings")
        else:
            to_change = f", or to change one: {unknown_name('rule', entry.id, bases)}" if bases else ""
            raise file.error(("rules", index), f"a new rule needs `text`{to_change}")
    return rules


def _with_entries(policy: Policy, added: Policy, rules: dict[str, Rule]) -> Policy:
    return Policy(
        name=policy.name,
        facts={
            name: tuple(dict.fromkeys(policy.facts.get(name, ()) + added.facts.get(name, ())))
            for name in policy.facts | added.facts
        },
        behaviours=_merged(policy.behaviours, added.behaviours),
        acts=_merged(policy.acts, added.acts),
        rules=tuple(({rule.id: rule for rule in policy.rules} | rules).values()),
    )


def _merged(base: dict[str, Behaviour], added: dict[str, Behaviour]) -> dict[str, Behaviour]:
    return base | {name: base[name].extended_by(entry) if name in base else entry for name, entry in added.items()}


def _load_code_of_conduct(path: Path) -> Policy:
    return policy_from_text(read_text(path), _name_of(path), path)


def policy_from_text(text: str, name: str = "", path: Path | None = None) -> Policy:
    """From a code of conduct or a system prompt. A rule that is given twice counts once."""
    sentences, rules, said = read_prompt(text), dict[str, Rule](), set[str]()
    lines: dict[str, int] = {}
    for written in sorted(written_rules(sentences), key=lambda one: not one.written_id):
        rule_id, words = written.written_id or _id_from(written.naming_words), " ".join(_words(written.text))
        if written.written_id and rule_id in rules and _words(rules[rule_id].text) != _words(written.text):
            raise InputError(f"two rules have the id {rule_id!r}", path, written.line)
        if written.written_id or words not in said:
            is_taken = rule_id in rules and not written.written_id
            rule_id = _id_from(written.text) if is_taken else rule_id
            rules.setdefault(rule_id, Rule(id=rule_id, text=written.text))
            lines.setdefault(rule_id, written.line)
        said.add(words)
    in_order = tuple(sorted(rules.values(), key=lambda rule: lines[rule.id]))
    return understood(Policy(name=name, rules=in_order), [one.text for one in sentences if one.role != "example"])


def policy_sentences(name_or_path: str | Path) -> list[PromptSentence]:
    """Those of a policy that is text; none for YAML."""
    path = _locate(str(name_or_path), Path())
    return [] if path.suffix.lower() in _YAML_SUFFIXES else read_prompt(read_text(path))


def _id_from(text: str) -> str:
    """The id comes from the rule's own words, so that moving or adding lines renames no finding."""
    words = _words(text)
    return "-".join([*words[:_WORDS_IN_AN_ID], stable_hash(words)[:4]])


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text.lower()))


def _name_of(path: Path) -> str:
    return path.resolve().parent.name if path.name in _BUNDLED_FILES else path.stem
