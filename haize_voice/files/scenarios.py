"""Loads scenarios and suites: facts are filled in, paths made absolute, and mistakes named with their line."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from haize_voice.files.facts_file import load_facts
from haize_voice.files.policies import bundled_policies
from haize_voice.files.problems import KeyPath
from haize_voice.files.prose_goals import prose_cases
from haize_voice.files.suite_folder import list_folder
from haize_voice.files.voice_files import resolve_voice_files
from haize_voice.files.yaml_file import YamlFile, read_yaml
from haize_voice.model.base import Value
from haize_voice.model.bundled import bundled_folder
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.facts import Facts, fill, fill_raw, placeholders
from haize_voice.model.scenario import Scenario

ScenarioCheck = Callable[[Scenario], Iterable[tuple[KeyPath, str]]]
"""Yields (key path, problem) for what only an upper layer knows, as in (("caller", "voice"), "unknown voice...")."""

_KEYS_OF_POLICIES = {"rules", "extends", "behaviours", "acts"}
_KEYS_OF_PROFILES = {"format", "description", "effects"}
_FILLER_BY_KEY = {"say": fill, "one_of": fill, "text": fill, "keep": fill, "press": fill_raw, "amount": fill_raw}


class _FactsOnly(Value):
    facts: Facts = {}


def load_scenario(path: Path | str, check: ScenarioCheck | None = None) -> Scenario:
    return _scenario_from(read_yaml(path), check)


def load_suite(name_or_path: str | Path, check: ScenarioCheck | None = None) -> list[Scenario]:
    """Load a file, a folder with its subfolders, or a bundled name. A path that exists wins over a bundled name."""
    path = find_suite(name_or_path)
    files = [file for file in map(read_yaml, scenario_files(path)) if not path.is_dir() or _is_scenario(file)]
    if not files:
        raise InputError("the suite is empty: this folder has no scenario in a .yaml or .yml file", path)
    scenarios, path_by_name = [], dict[str, Path]()
    for file in files:
        scenario = _scenario_from(file, check)
        if scenario.name in path_by_name:
            raise file.error(("name",), f"the name {scenario.name!r} is already used by {path_by_name[scenario.name]}")
        path_by_name[scenario.name] = file.path
        scenarios.append(scenario)
    return scenarios


def find_suite(name_or_path: str | Path) -> Path:
    if not str(name_or_path).strip():
        raise InputError("the suite's name is empty")
    if (path := Path(name_or_path)).exists():
        return path
    bundled = _bundled_suites()
    if (name := path.as_posix()) in bundled:
        return bundled[name]
    if path.suffix or path.is_absolute():
        raise InputError("no such file or folder", path)
    known = [known for known in bundled if ("/" in known) == ("/" in name)]
    raise InputError(f"no such file or folder, and {unknown_name('bundled suite', name, known)}")


def scenario_files(path: Path) -> list[Path]:
    """The file itself, or those in a folder that may be scenarios."""
    return list_folder(path).candidates if path.is_dir() else [path]


def passed_over(name_or_path: str | Path) -> list[str]:
    """A sentence on each thing in a suite's folder that looks like a scenario, and is not loaded."""
    path = find_suite(name_or_path)
    return list_folder(path).passed_over if path.is_dir() else []


def _bundled_suites() -> dict[str, Path]:
    root = bundled_folder("scenarios")
    files = scenario_files(root) if root.is_dir() else []
    paths = {*files, *(file.parent for file in files)} - {root}
    return {path.relative_to(root).with_suffix("").as_posix(): path for path in paths}


def _is_scenario(file: YamlFile) -> bool:
    """Only what is plainly a policy or a profile is passed over, so that a broken scenario is never skipped."""
    keys = set(file.root.value) if isinstance(file.root.value, dict) else set()
    if "effects" in keys and keys <= _KEYS_OF_PROFILES:
        return False
    return bool(keys & {"caller", "policy", "turns", "expect"}) or not keys & _KEYS_OF_POLICIES


def _scenario_from(file: YamlFile, check: ScenarioCheck | None) -> Scenario:
    if prose_cases(file):
        raise InputError(
            "these cases describe a caller in prose, and a scenario needs a goal or turns. Write scenarios from them "
            f"with: haize-voice init DIR --goals {shlex.quote(str(file.path))} --agent URL --protocol NAME",
            file.path,
        )
    data = file.data_for(Scenario)
    if isinstance(data, dict):
        if "custom_effects" in data:
            raise file.error(("custom_effects",), "`custom_effects` belongs in the settings, haize-voice.yaml")
        if isinstance(data.get("facts_file"), str) and isinstance(own := data.get("facts", {}), dict):
            data["facts"] = load_facts(file.absolute_path(("facts_file",), data.pop("facts_file"))) | own
        _fill_facts(file, data)
        _resolve_paths(file, data)
    scenario = file.validate(Scenario, data)
    if not scenario.policy and not scenario.has_task:
        raise file.error(("policy",), "the key 'policy' is missing; only a goal or `expect` can do without")
    is_named = scenario.policy and not Path(scenario.policy).is_absolute()
    if is_named and scenario.policy not in (bundled := bundled_policies()):
        raise file.error(("policy",), unknown_name("policy", scenario.policy, bundled))
    for key in ("withholds", "wrong", "changes"):
        for name in getattr(scenario.caller, key):
            if name not in scenario.facts:
                raise file.error(("caller", key), unknown_name("fact", name, scenario.facts))
    for fact in scenario.kinds:
        if fact not in scenario.facts:
            raise file.error(("kinds", fact), unknown_name("fact", fact, scenario.facts))
        if not (kind := scenario.kind_of(fact)).fits(scenario.facts[fact]):
            raise file.error(("kinds", fact), f"{scenario.facts[fact]!r} cannot be read as the kind {kind.name}")
    for keys, problem in check(scenario) if check else ():
        raise file.error(keys, problem)
    return scenario


def _mapping_at(data: dict[str, Any], key: str) -> dict[str, Any]:
    """What has the wrong shape is left for validation to describe."""
    value = data.get(key)
    return value if isinstance(value, dict) else {}


def _mappings_in(data: dict[str, Any], key: str) -> list[tuple[int, dict[str, Any]]]:
    items = data[key] if isinstance(data.get(key), list) else []
    return [(index, item) for index, item in enumerate(items) if isinstance(item, dict)]


def _turns(data: dict[str, Any]) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    for group in ("turns", "reactions", "recordings"):
        for index, turn in _mappings_in(_mapping_at(data, "caller"), group):
            yield ("caller", group, index), turn


def _fill_facts(file: YamlFile, data: dict[str, Any]) -> None:
    if "facts" not in data:
        # With `facts` misspelt, that is the mistake to report, and not the placeholders that it leaves unknown.
        for key in data.keys() - Scenario.model_fields.keys():
            raise file.error((key,), unknown_name("key", key, Scenario.model_fields))
    facts = file.validate(_FactsOnly, {"facts": data.get("facts", {})}).facts

    def filled(value: Any, keys: KeyPath, filler: Callable[[str, Facts], str]) -> Any:
        if isinstance(value, list):
            return [filled(item, (*keys, index), filler) for index, item in enumerate(value)]
        if not isinstance(value, str):
            return value
        for name in placeholders(value):
            if name not in facts:
                raise file.error(keys, f"cannot fill {{{name}}}: {unknown_name('fact', name, facts)}")
        return filler(value, facts)

    caller = _mapping_at(data, "caller")
    for key in caller.keys() & {"persona", "goal"}:
        caller[key] = filled(caller[key], ("caller", key), fill)
    for keys, turn in _turns(data):
        for key in (key for key in _FILLER_BY_KEY if key in turn):
            turn[key] = filled(turn[key], (*keys, key), _FILLER_BY_KEY[key])
    for index, expectation in _mappings_in(data, "expect"):
        for keys, text in _texts(file, expectation, ("expect", index)):
            filled(text, keys, fill)  # Only checked: a judge has to know which fact a value stands for.


def _texts(file: YamlFile, value: Any, keys: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(value, dict) and list(value.values()) == [None] and len(keys) > 2 + (keys[-1] != "says"):
        raise file.error(keys, f'put the text in quotes: "{{{next(iter(value))}}}"')
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(file, item, (*keys, key))
    elif isinstance(value, str):
        yield keys, value


def _resolve_paths(file: YamlFile, data: dict[str, Any]) -> None:
    def resolve(owner: dict[str, Any], keys: KeyPath) -> None:
        key = str(keys[-1])
        if isinstance(owner.get(key), str) and owner[key]:
            owner[key] = str(file.absolute_path(keys, owner[key]))

    for key in ("policy", "profile"):
        written = data.get(key)
        if isinstance(written, str) and any(mark in written for mark in "./\\"):
            resolve(data, (key,))
    resolve(_mapping_at(data, "fuzz"), ("fuzz", "noise"))
    resolve_voice_files(file, _mapping_at(data, "fuzz"), ("fuzz", "voices"))
    for keys, owner in (((), data), (("caller",), _mapping_at(data, "caller")), *_turns(data)):
        resolve_voice_files(file, owner, (*keys, "voice"))
        for index, effect in _mappings_in(owner, "effects"):
            resolve(_mapping_at(effect, "options"), (*keys, "effects", index, "options", "path"))
    for keys, turn in _turns(data):
        resolve(turn, (*keys, "play"))
        if isinstance(turn.get("play"), str) and turn["play"] and Path(turn["play"]).is_dir():
            raise file.error((*keys, "play"), f"{turn['play']} is a folder; `play` takes one recording")
