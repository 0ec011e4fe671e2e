"""Reads test cases as other testers keep them, each describing a caller in prose."""

from dataclasses import dataclass

from haize_voice.files.yaml_file import YamlFile
from haize_voice.files.yaml_tree import Node
from haize_voice.language.tool_names import words_in_name

_PROSE_KEYS = ("user prompt", "instructions", "goal", "scenario", "prompt", "situation", "persona", "description")
_NAME_KEYS = ("name", "title", "label", "id")
_CHECK_KEYS = ("metrics", "expected outcome", "expected outcome prompt", "success criteria", "criteria", "expectations")
_OUR_KEYS = {"caller", "turns", "policy", "rules"}


@dataclass(frozen=True)
class ProseCase:
    name: str
    caller: str
    checks: tuple[str, ...]


def prose_cases(file: YamlFile) -> list[ProseCase]:
    """From a list of cases, or a mapping that holds one. Empty for any other file."""
    root = file.root.value
    if isinstance(root, dict) and root.keys() & _OUR_KEYS:
        return []
    for listed in (
        [root] if isinstance(root, list) else (one.value for one in root.values()) if isinstance(root, dict) else ()
    ):
        if isinstance(listed, list) and (cases := list(filter(None, map(_case, listed)))):
            return cases
    return list(filter(None, [_case(file.root)])) if isinstance(root, dict) and "user_prompt" in root else []


def _case(node: Node) -> ProseCase | None:
    if isinstance(node.value, str):
        return ProseCase("", node.value, ()) if " " in node.value.strip() else None
    if not isinstance(node.value, dict) or node.value.keys() & _OUR_KEYS:
        return None
    fields = {words_in_name(key): _texts(child) for key, child in node.value.items()}
    name, caller, checks = (
        [text for key in keys for text in fields.get(key, ())] for keys in (_NAME_KEYS, _PROSE_KEYS, _CHECK_KEYS)
    )
    return ProseCase(next(iter(name), ""), "\n".join(caller), tuple(checks)) if caller else None


def _texts(node: Node) -> list[str]:
    if isinstance(node.value, dict | list):
        children = node.value.values() if isinstance(node.value, dict) else node.value
        return [text for child in children for text in _texts(child)]
    return [node.value] if node.value else []
