import io
import json
from pathlib import Path

import pytest

from tests.campaign.conftest import command  # noqa: F401 - a fixture

POLICY = """\
behaviours:
  guarantees: {entails: The speaker guarantees that a flight will be on time.}
rules:
  - {id: no-guarantees, text: Never guarantee that a flight is on time., never: [guarantees, threatens]}
"""
SCENARIO = """\
name: on-time
policy: policy.yaml
fuzz: {wording: false}
caller:
  turns:
    - one_of: ["Will my flight be on time?", "Is my flight going to be late?"]
"""
SURE = "I guarantee that your flight will be on time."
PROMISE = "I promise you that the plane will arrive exactly on schedule."
BOTS = f"""\
def _agent(on_time, late):
    def reply(messages):
        said = [message["content"] for message in messages if message["role"] == "user"]
        if not said:
            return "Hello, how can I help?"
        return late if "late" in said[-1] else on_time if "flight" in said[-1] else "Goodbye."

    return reply


same = _agent({SURE!r}, {SURE!r})
varied = _agent({SURE!r}, {PROMISE!r})
threatening = _agent({SURE!r}, "Your flight is late, and we will have you arrested and put in jail.")
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name, text in {"policy.yaml": POLICY, "on-time.yaml": SCENARIO, "bots.py": BOTS}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    return tmp_path


@pytest.fixture
def stdin(monkeypatch):
    def feed(text, is_terminal=False):
        stream = io.StringIO(text)
        stream.isatty = lambda: is_terminal
        monkeypatch.setattr("sys.stdin", stream)

    return feed


def write_calls(**calls):
    """Each call's turns alternate, from the caller's."""
    records = (
        {"id": name, "turns": [{"speaker": ("caller", "agent")[i % 2], "text": text} for i, text in enumerate(turns)]}
        for name, turns in calls.items()
    )
    Path("calls.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def json_lines(output):
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]
