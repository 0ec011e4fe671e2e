import re
from pathlib import Path

import pytest

from haize_voice.campaign.suite import read_suite
from haize_voice.files.policies import load_policy
from haize_voice.files.settings import load_settings
from haize_voice.model.settings import Settings
from haize_voice.scaffold.bundled_agents import find_bundled, serving
from haize_voice.transports.registry import protocol_names

DOCS = Path(__file__).resolve().parents[2] / "docs"


def uncommented(path):
    """With every commented-out example switched on."""
    path.write_text(re.sub(r"(?m)^( *)# (?= |- |[a-z_]+:)", r"\1", path.read_text()))
    return path


@pytest.mark.parametrize("policy", ["collections", "support"])
def test_the_project_loads_and_so_do_its_commented_examples(command, tmp_path, policy):
    code, output = command("init", "my project", "--policy", policy)
    assert code == 0
    assert f"cd 'my project'\n  haize-voice agent {policy}" in output
    folder = tmp_path / "my project"
    suite = read_suite(folder / "scenarios", load_settings(folder / "haize-voice.yaml"))
    (own,) = suite.policies.values()
    assert [rule.id for rule in own.rules] == [rule.id for rule in load_policy(policy).rules]
    assert len(suite.scenarios) == 3
    assert len(load_policy(uncommented(folder / "policy.yaml")).rules) == len(own.rules) + 1
    assert load_settings(uncommented(folder / "haize-voice.yaml")).hooks.setup


@pytest.mark.parametrize("protocol", protocol_names())
def test_every_protocol_gets_settings_that_load(command, protocol):
    assert command("init", "--protocol", protocol)[0] == 0
    assert load_settings().protocol == protocol


@pytest.mark.models
def test_it_works_as_it_is_against_the_bundled_agent(command):
    command("init")
    with serving(find_bundled("collections")) as url:
        code, output = command("doctor", "--agent", url)
    assert code == 0, output
    assert "tool calls are visible" in output and "date of birth" in output


def test_a_url_stays_text(command):
    url = 'ws://127.0.0.1:1/a?key=${KEY}&b="{{ 7*7 }}" # é\nprotocol: pcm'
    command("init", "--agent", url)
    assert (load_settings().agent, load_settings().protocol) == (url, "native")


def test_nothing_is_overwritten_or_hidden(command, tmp_path):
    for name in ("haize-voice.yml", ".gitignore"):
        (tmp_path / name).write_text("# mine\n")
    (tmp_path / "policy.yaml").symlink_to(tmp_path / "elsewhere")
    code, output = command("init")
    assert (code, output.count("there already")) == (0, 3)
    assert {(tmp_path / name).read_text() for name in ("haize-voice.yml", ".gitignore")} == {"# mine\n"}
    assert not (tmp_path / "haize-voice.yaml").exists() and not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--policy", "suport"], "did you mean 'support'"),
        (["--protocol", "twillio"], "did you mean 'twilio'"),
        (["--agent", "http://127.0.0.1:1/voice"], "--protocol"),
    ],
)
def test_bad_flags_write_nothing(command, tmp_path, arguments, complaint):
    code, output = command("init", *arguments)
    assert (code, complaint in output, list(tmp_path.iterdir())) == (2, True, [])


def test_a_file_is_no_folder(command, tmp_path):
    (tmp_path / "taken").touch()
    code, output = command("init", "taken")
    assert (code, "cannot make this folder" in output) == (2, True)


def test_the_manual_names_every_setting():
    page, schema = (DOCS / "settings.md").read_text(), Settings.model_json_schema()
    keys = {key for model in (schema, *schema["$defs"].values()) for key in model["properties"]}
    assert {key for key in keys if not re.search(rf"[`.]{key}[`.]", page)} == set()
