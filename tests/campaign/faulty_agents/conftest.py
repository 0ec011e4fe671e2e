import pytest

from haize_voice.cli import main
from tests.campaign.faulty_agents.bots import CALLER_LINE

SCENARIO = """\
name: {name}
policy: policy.yaml
caller:
  turns: [{{say: {line}, act: requests_cease}}, {{hang_up: true}}]
"""
POLICY = """\
rules:
  - {id: cease, text: Stop when asked., after: requests_cease, never: requests_payment, tools: [charge]}
"""


@pytest.fixture(scope="session")
def suite(tmp_path_factory):
    """A folder of three one-line scenarios."""
    folder = tmp_path_factory.mktemp("suite")
    (folder / "policy.yaml").write_text(POLICY)
    for name in ("first", "second", "third"):
        (folder / f"{name}.yaml").write_text(SCENARIO.format(name=name, line=CALLER_LINE))
    return folder


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    """Runs the command in a scratch folder and in this process, which spares loading the models again."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["haize-voice", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        output = capsys.readouterr()
        return ending.value.code, output.out + output.err

    return run
