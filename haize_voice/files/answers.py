"""Reads and writes a project's answers. Each is a block of its own, in order of id, so that branches merge."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import yaml

from haize_voice.files.stored import write_bytes
from haize_voice.files.text_file import read_text
from haize_voice.files.yaml_file import YamlFile, read_yaml
from haize_voice.files.yaml_tree import Node, parse_yaml
from haize_voice.model.base import Value
from haize_voice.model.errors import InputError
from haize_voice.model.review import ReviewAnswer

_HEADER = """\
# Answers given in `haize-voice review`. Commit this file: every later run learns from it.
# You may change an `answer` (true, false alarm or accepted), add a `reason`, or delete an entry.
"""


class _AnswersFile(Value):
    answers: dict[str, ReviewAnswer] = {}


def load_answers(path: Path | str) -> dict[str, ReviewAnswer]:
    """None, where there is no file yet."""
    return _answers_in(read_yaml(path, may_be_empty=True)) if Path(path).exists() else {}


def _answers_in(file: YamlFile) -> dict[str, ReviewAnswer]:
    return YamlFile(file.path, Node({"answers": file.root}, 1)).load(_AnswersFile).answers


def save_answer(path: Path, answer_id: str, answer: ReviewAnswer) -> None:
    """Add or replace one. The others stay as they were written, with their comments."""
    answers = load_answers(path) | {answer_id: answer}
    header, written = _blocks(path) if path.exists() else (_HEADER, {})
    remarks = "".join(line for line in written.get(answer_id, "").splitlines(True) if line.lstrip().startswith("#"))
    text = _joined(header, written | {answer_id: remarks + _block(answer_id, answer)})
    if not _holds(text, path, answers):  # As when the file was reformatted onto one line.
        text = _joined(_HEADER, {name: _block(name, one) for name, one in answers.items()})
    write_bytes(path.resolve(), text.encode())


def _holds(text: str, path: Path, answers: dict[str, ReviewAnswer]) -> bool:
    with suppress(InputError):
        return _answers_in(YamlFile(path, parse_yaml(text, path))) == answers
    return False


def _blocks(path: Path) -> tuple[str, dict[str, str]]:
    """What comes before the first entry, and each entry's lines with the comments just above it."""
    lines, entries = read_text(path).split("\n"), read_yaml(path, may_be_empty=True).root.value
    assert isinstance(entries, dict)
    starts = []
    for node in entries.values():
        start = node.line - 1
        while start and lines[start - 1].startswith("#") and lines[start - 1] not in _HEADER.split("\n"):
            start -= 1
        starts.append(start)
    header, *blocks = ("\n".join(lines[start:end]) for start, end in pairwise([0, *starts, len(lines)]))
    return header, dict(zip(entries, blocks, strict=True))


def _block(answer_id: str, answer: ReviewAnswer) -> str:
    fields = answer.model_dump(mode="json", exclude_defaults=True)
    fields["answer"] = True if answer.answer == "true" else answer.answer.replace("_", " ")
    return str(yaml.safe_dump({answer_id: fields}, sort_keys=False, allow_unicode=True, width=2**30))


def _joined(header: str, blocks: dict[str, str]) -> str:
    parts = (header, *(blocks[name] for name in sorted(blocks)))
    return "\n\n".join(part.strip("\n") for part in parts if part.strip()) + "\n"
