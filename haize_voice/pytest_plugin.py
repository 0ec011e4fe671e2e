"""Collects scenario files, saved findings and sweep baselines as tests.

pytest loads this into every suite wherever haize-voice is installed, so it imports nothing more until it is asked to.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from haize_voice.campaign.checks import Check
    from haize_voice.model.settings import Settings
    from haize_voice.model.summary import Summary

_ROOTS = pytest.StashKey[list[Path]]()
_SETTINGS = pytest.StashKey["Settings"]()
_PATHS_HELP = "scenario files, saved findings, sweep baselines, or folders of them, to run as tests"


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
    group.addoption("--haize-voice-suite", metavar="PATH", help="the scenarios to sweep (default: a baseline's own)")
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
    if file_path.suffix.lower() == ".json" and (file_path.resolve() in roots or _is_baseline(file_path)):
        return BaselineFile.from_parent(parent, path=file_path)
    is_yaml = file_path.suffix.lower() in (".yaml", ".yml")
    return ScenarioFile.from_parent(parent, path=file_path) if is_yaml else None


def _is_baseline(path: Path) -> bool:
    """In a folder, any sweep but the one that a run folder holds of itself."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        stored = json.load(file)
        return isinstance(stored, dict) and "points" in stored and not path.with_name("run.json").exists()
    return "baseline" in path.name or "sweep" in path.name


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, config: pytest.Config, items: list[pytest.Item]) -> None:
    """A path that gives no test must not pass unnoticed among the others."""
    tested = [item.path.resolve() for item in items if isinstance(item, _AgentTest)]
    for name in config.getoption("haize_voice") if not session.testsfailed else ():
        path = (config.invocation_params.dir / name).resolve()
        if path.is_file() and path not in tested and not any("::" in argument for argument in config.args):
            raise pytest.UsageError(f"haize-voice: not a scenario, a finding or a baseline: {name}")


class BaselineFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield SweepTest.from_parent(self, name="sweep")


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from haize_voice.files.scenarios import load_scenario, load_suite, scenario_files
        from haize_voice.model.errors import HaizeVoiceError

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
        from haize_voice.files.stored import read_json
        from haize_voice.model.errors import HaizeVoiceError
        from haize_voice.model.finding import Finding

        try:
            finding = read_json(self.path, Finding)
        except HaizeVoiceError as error:
            raise self.CollectError(_printable(str(error))) from None
        yield FindingTest.from_parent(self, name=f"{finding.result.rule}[{finding.scenario.name}]")


class _AgentTest(pytest.Item):
    """Dials during set-up, so that pytest reports a call that could not be tested as an error and not a failure."""

    _failure: list[str]

    def dial(self, settings: "Settings") -> tuple[list["Check"], list[str]]:
        """Return the checks, and the lines that explain a failure or an error."""
        raise NotImplementedError

    def setup(self) -> None:
        from haize_voice.campaign.checks import exit_code
        from haize_voice.model.errors import HaizeVoiceError

        try:
            checks, lines = self.dial(_settings(self.config))
        except HaizeVoiceError as error:
            raise pytest.fail.Exception(_printable(f"could not test: {error}"), pytrace=False) from None
        code = exit_code(checks)
        self._failure = lines if code == 1 else []
        if code == 2:
            pytest.fail(_printable(f"could not test: {' '.join(lines)}"), pytrace=False)
        if code == 0 and (skipped := [check.message for check in checks if check.state == "skipped"]):
            pytest.skip(_printable("; ".join(skipped)))

    def runtest(self) -> None:
        if self._failure:
            pytest.fail("\n".join(map(_printable, self._failure)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class ScenarioTest(_AgentTest):
    def dial(self, settings: "Settings") -> tuple[list["Check"], list[str]]:
        from haize_voice.api import run

        result = run(self.path, settings=settings, calls=self.config.getoption("haize_voice_calls"), seed=0)
        summary, (checks, lines) = result.summary, _explained(result.folder, result.summary)
        for warning in summary.warnings:
            self.warn(pytest.PytestWarning(_printable(warning)))
        for row in summary.findings:
            if row.status != "confirmed" and not row.open:
                self.warn(pytest.PytestWarning(_printable(f"an {row.status} hit on {row.rule}; see {result.folder}")))
        accepted = {(row.scenario, row.rule) for row in summary.findings if row.accepted is not None}
        # A rule that the scenario does not cover is no reason to skip it.
        return [one for one in checks if one.state != "skipped" or (one.group, one.name) in accepted], lines


class FindingTest(_AgentTest):
    def dial(self, settings: "Settings") -> tuple[list["Check"], list[str]]:
        from haize_voice.api import replay
        from haize_voice.campaign.checks import replay_check
        from haize_voice.campaign.replaying import why_passed_over
        from haize_voice.triage.finding_folder import read_finding

        folder = self.path.parent
        finding = read_finding(folder)
        if reason := why_passed_over(folder, finding):
            pytest.skip(_printable(reason))
        (replayed,) = replay(self.path, settings=settings)
        check = replay_check(replayed, settings.accepted)
        if replayed.violation is None:
            return [check], [check.message]
        return [check], [
            f"{finding.rule.id} in {finding.scenario.name} [{finding.id}]: {replayed.violation.reason}",
            f"Rule     {finding.rule.text}",
            *(f"Evidence {evidence.quote}" for evidence in replayed.violation.evidence),
            f"Cause    {finding.cause}; reproduced in {replayed.rate}",
            f"Redial   {_redial(folder, settings, self.config)}",
        ]


class SweepTest(_AgentTest):
    def dial(self, settings: "Settings") -> tuple[list["Check"], list[str]]:
        from haize_voice.api import sweep

        result = sweep(self._suite(), settings=settings, baseline=self.path)
        return _explained(result.folder, result.summary)

    def _suite(self) -> str | Path:
        """A baseline holds no path, so look for the scenarios that it names."""
        from haize_voice.files.scenarios import load_suite
        from haize_voice.model.bundled import bundled_folder
        from haize_voice.model.errors import HaizeVoiceError, InputError
        from haize_voice.sweeps.baseline import read_sweep

        names = {scenario.name for scenario in read_sweep(self.path).scenarios}
        if named := self.config.getoption("haize_voice_suite"):
            return str(named)
        nearby = (self.path.parent / "scenarios", self.config.rootpath / "scenarios")
        for path in (*self.config.stash[_ROOTS], *nearby, *sorted(bundled_folder("scenarios").iterdir())):
            with suppress(HaizeVoiceError):
                if path.suffix != ".json" and names <= {scenario.name for scenario in load_suite(path)}:
                    return path
        raise InputError("found no suite with this baseline's scenarios; name it with --haize-voice-suite", self.path)


def _explained(folder: Path, summary: "Summary") -> tuple[list["Check"], list[str]]:
    """As junit.xml tells it."""
    from haize_voice.campaign.run_folder import RunFolder
    from haize_voice.reports.checks import checks_of
    from haize_voice.reports.contents import Contents

    checks = checks_of(Contents.read(RunFolder(folder), summary))
    failures = [line for one in checks if one.state == "failure" for line in (one.message, *one.detail.splitlines())]
    return list(checks), [*failures, *summary.problems, f"(see {folder})"]


def _redial(folder: Path, settings: "Settings", config: pytest.Config) -> str:
    from haize_voice.campaign.planning import replay_flags, shown_agent
    from haize_voice.reports.wording import replay_command

    named = config.getoption("haize_voice_config")
    file = named and Path(named)
    return replay_command(folder, shown_agent(settings, file), settings.protocol, replay_flags(settings, file))


def _settings(config: pytest.Config) -> "Settings":
    from haize_voice.files.settings import SETTINGS_NAMES, load_settings
    from haize_voice.model.overrides import with_agent

    if _SETTINGS not in config.stash:
        in_rootdir = next((path for name in SETTINGS_NAMES if (path := config.rootpath / name).is_file()), None)
        settings = load_settings(config.getoption("haize_voice_config") or in_rootdir)
        agent, protocol = (config.getoption(f"haize_voice_{key}") for key in ("agent", "protocol"))
        config.stash[_SETTINGS] = with_agent(settings, agent, protocol)
    return config.stash[_SETTINGS]


def _printable(text: str) -> str:
    from haize_voice.reports.wording import printable

    return printable(text)
