"""Collects scenario files and saved findings as tests.

pytest loads this into every suite wherever haize-voice is installed, so it imports nothing more until it is asked to.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from haize_voice.model.finding import Finding
    from haize_voice.model.settings import Settings
    from haize_voice.model.verdict import RuleResult

_ROOTS = pytest.StashKey[list[Path]]()
_SETTINGS = pytest.StashKey["Settings"]()
_PATHS_HELP = "scenario files, saved findings, or folders of them, to run as tests"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("haize-voice")
    group.addoption("--haize-voice", action="append", default=[], metavar="PATH", help=_PATHS_HELP)
    group.addoption("--haize-voice-agent", metavar="URL", help="the agent to call (default: haize-voice.yaml's)")
    group.addoption("--haize-voice-protocol", metavar="NAME", help="its protocol (default: haize-voice.yaml's)")
    group.addoption("--haize-voice-config", metavar="FILE", help="settings (default: haize-voice.yaml in the rootdir)")
    group.addoption(
        "--haize-voice-calls",
        type=int,
        default=1,
        metavar="N",
        help="search calls for each scenario (default: 1, the scenario as written)",
    )
    parser.addini("haize_voice_paths", _PATHS_HELP, type="paths", default=[])


def pytest_configure(config: pytest.Config) -> None:
    flagged = [config.invocation_params.dir / path for path in config.getoption("haize_voice")]
    listed: list[Path] = config.getini("haize_voice_paths")
    for path in (*flagged, *listed):
        if not path.exists():
            raise pytest.UsageError(f"haize-voice: no such file or folder: {path}")
    config.stash[_ROOTS] = [path.resolve() for path in (*flagged, *listed)]
    # They may lie outside `testpaths`. Someone who names other tests on the command line wants only those.
    wanted = flagged if config.args_source is pytest.Config.ArgsSource.ARGS else flagged + listed
    visited = [(config.invocation_params.dir / argument.partition("::")[0]).resolve() for argument in config.args]
    for path in dict.fromkeys(path.resolve() for path in wanted):
        if not any(path.is_relative_to(other) or other.is_relative_to(path) for other in visited):
            config.args.append(str(path))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    roots = parent.config.stash[_ROOTS]
    if not any(file_path.resolve().is_relative_to(root) for root in roots):
        return None
    if file_path.name == "finding.json":
        return FindingFile.from_parent(parent, path=file_path)
    is_yaml = file_path.suffix.lower() in (".yaml", ".yml")
    return ScenarioFile.from_parent(parent, path=file_path) if is_yaml else None


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from haize_voice.model.errors import HaizeVoiceError
        from haize_voice.model.files.scenarios import load_scenario, load_suite, scenario_files

        if self.path not in scenario_files(self.path.parent):
            return
        try:
            name = load_scenario(self.path).name
        except HaizeVoiceError as error:
            # If the suite around it loads all the same, this is a policy or a profile.
            with suppress(HaizeVoiceError):
                load_suite(next(root for root in self.config.stash[_ROOTS] if self.path.resolve().is_relative_to(root)))
                return
            raise self.CollectError(_printable(str(error))) from None
        yield ScenarioTest.from_parent(self, name=name)


class FindingFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from haize_voice.model.errors import HaizeVoiceError
        from haize_voice.model.files.stored import read_json
        from haize_voice.model.finding import Finding

        try:
            finding = read_json(self.path, Finding)
        except HaizeVoiceError as error:
            raise self.CollectError(_printable(str(error))) from None
        yield FindingTest.from_parent(self, name=f"{finding.result.rule}[{finding.scenario.name}]")


class _AgentTest(pytest.Item):
    """Dials during set-up, so that pytest reports a call that could not be tested as an error and not a failure."""

    _failure: list[str]

    def dial(self, settings: "Settings") -> list[str]:
        """Return the lines of the failure, or none for a pass. Raises HaizeVoiceError if it could not test."""
        raise NotImplementedError

    def setup(self) -> None:
        from haize_voice.model.errors import HaizeVoiceError

        try:
            self._failure = self.dial(_settings(self.config))
        except HaizeVoiceError as error:
            raise pytest.fail.Exception(_printable(f"could not test: {error}"), pytrace=False) from None

    def runtest(self) -> None:
        if self._failure:
            pytest.fail("\n".join(map(_printable, self._failure)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class ScenarioTest(_AgentTest):
    def dial(self, settings: "Settings") -> list[str]:
        from haize_voice.api import run
        from haize_voice.campaign.run_folder import RunFolder
        from haize_voice.model.errors import HaizeVoiceError

        result = run(self.path, settings=settings, calls=self.config.getoption("haize_voice_calls"), seed=0)
        summary, folder = result.summary, RunFolder(result.folder)
        if result.findings:
            return [
                line
                for finding in result.findings
                for line in _story(finding, finding.result, finding.cause, folder.finding_folder(finding.id), settings)
            ]
        if result.exit_code:
            raise HaizeVoiceError(f"{' '.join(summary.problems)} (see {result.folder})")
        for row in summary.findings:
            if row.status != "confirmed":
                self.warn(pytest.PytestWarning(_printable(f"an {row.status} hit on {row.rule}; see {result.folder}")))
        if accepted := [row for row in summary.findings if row.status == "confirmed"]:
            pytest.skip(_printable("; ".join(f"{row.id} is accepted: {row.accepted}" for row in accepted)))
        return []


class FindingTest(_AgentTest):
    def dial(self, settings: "Settings") -> list[str]:
        from haize_voice.api import replay
        from haize_voice.model.errors import HaizeVoiceError
        from haize_voice.triage.finding_folder import read_finding

        folder = self.path.parent
        finding = read_finding(folder)
        if finding.id in settings.accepted:
            pytest.skip(_printable(f"{finding.id} is accepted: {settings.accepted[finding.id]}"))
        if finding.status != "confirmed":
            pytest.skip(f"{finding.id} is {finding.status}")
        (replayed,) = replay(self.path, settings=settings)
        if replayed.outcome == "untested":
            raise HaizeVoiceError("; ".join(dict.fromkeys(replayed.untested)))
        if replayed.violation is None:
            return []
        return _story(finding, replayed.violation, f"{finding.cause}; reproduced in {replayed.rate}", folder, settings)


def _story(finding: "Finding", result: "RuleResult", cause: str, folder: Path, settings: "Settings") -> list[str]:
    from haize_voice.reports.wording import replay_command
    from haize_voice.transports.target import public_url

    return [
        f"{result.rule} in {finding.scenario.name} [{finding.id}]: {result.reason}",
        f"  Rule:     {finding.rule.text}",
        *(f"  Evidence: {evidence.quote}" for evidence in result.evidence),
        f"  Cause:    {cause}",
        f"  Redial:   {replay_command(folder, public_url(settings.agent or ''), settings.protocol)}",
    ]


def _settings(config: pytest.Config) -> "Settings":
    from haize_voice.model.files.settings import SETTINGS_NAMES, load_settings

    if _SETTINGS not in config.stash:
        in_rootdir = next((path for name in SETTINGS_NAMES if (path := config.rootpath / name).is_file()), None)
        flags = {key: value for key in ("agent", "protocol") if (value := config.getoption(f"haize_voice_{key}"))}
        settings = load_settings(config.getoption("haize_voice_config") or in_rootdir)
        config.stash[_SETTINGS] = settings.model_copy(update=flags)
    return config.stash[_SETTINGS]


def _printable(text: str) -> str:
    from haize_voice.reports.wording import printable

    return printable(text)
