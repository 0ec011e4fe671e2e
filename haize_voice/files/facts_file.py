"""Reads a file that holds only facts: a flat mapping of a test account's details."""

from pathlib import Path

from haize_voice.files.yaml_file import read_yaml
from haize_voice.language.tool_names import words_in_name
from haize_voice.model.facts import Facts, canonical_fact


def load_facts(path: Path) -> Facts:
    """ "Date of birth" becomes date_of_birth, so that a placeholder can name it. One enclosing key is passed over."""
    file = read_yaml(path, may_be_empty=True)
    node, outer = file.root, tuple[str, ...]()
    if isinstance(node.value, dict) and len(node.value) == 1:
        [(key, inner)] = node.value.items()
        node, outer = (inner, (key,)) if isinstance(inner.value, dict) else (node, outer)
    if not isinstance(node.value, dict):
        raise file.error((), "expected one fact a line, as in `name: Dana Whitfield`")
    facts: Facts = {}
    for written, child in node.value.items():
        name, value = "_".join(words_in_name(written).split()), child.value
        if isinstance(value, list) and all(isinstance(item.value, str) for item in value):
            value = ", ".join(str(item.value) for item in value)
        try:
            if isinstance(value, dict | list):
                raise ValueError(f"{written!r} needs a single value; give each of its parts a line of its own")
            if not name or name in facts:
                raise ValueError(f"{written!r} is given twice" if name else "a fact needs a name")
            facts |= {name: canonical_fact(name, value)} if value else {}
        except ValueError as error:
            raise file.error((*outer, written), str(error)) from None
    return facts
