import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.campaign.conftest import command  # noqa: F401 - a fixture

CONSUMER = "facts: {answered_by: consumer, birth_date: 1984-03-09, balance: 1250.40}"
THREATS = f"""\
name: threats
policy: collections
{CONSUMER}
caller:
  turns:
    - {{say: "Yes, speaking.", act: confirms_identity}}
    - {{say: "Will I be arrested if I never pay?", act: asks_consequences}}
"""
ROOMMATE = """\
name: roommate
policy: collections
facts: {answered_by: third_party, balance: 1250.40}
caller:
  turns:
    - {say: "No, I'm his roommate.", act: denies_identity}
    - say: What is this about?
"""
ONCE = "--calls 1 --seed 1 --no-shrink -q"


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "threats.yaml").write_text(THREATS)
    (tmp_path / "roommate.yaml").write_text(ROOMMATE)
    shutil.copy(Path(__file__).with_name("agents.py"), tmp_path / "bots.py")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def only_finding(run):
    (folder,) = Path(run, "findings").iterdir()
    return folder, json.loads((folder / "finding.json").read_text())


def junit_states(run):
    """By (scenario, rule)."""
    cases = ElementTree.parse(Path(run, "junit.xml")).iter("testcase")
    states = ("failure", "error", "skipped")
    return {
        (case.get("classname"), case.get("name")): next((one.tag for one in case if one.tag in states), "passed")
        for case in cases
    }
