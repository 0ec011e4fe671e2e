"""The tests that the plugin makes of scenario files, saved findings and sweep baselines."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pytest

from haize_voice import api
from haize_voice.campaign.checks import Check, exit_code, replay_check
from haize_voice.campaign.planning import replay_flags, shown_agent
from haize_voice.campaign.replaying import all_accepted, read_answered, why_passed_over
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.scenarios import load_scenario, load_suite, scenario_files
from haize_voice.files.settings import SETTINGS_NAMES, load_settings
from haize_voice.model.bundled import bundled_folder
from haize_voice.model.errors import HaizeVoiceError, InputError
from haize_voice.model.overrides import with_agent
from haize_voice.model.settings import Settings
from haize_voice.model.summary import Summary
from haize_voice.pytest_plugin import ROOTS
from haize_voice.reports.checks import checks_of
from haize_voice.reports.contents import Contents
from haize_voice.reports.wording import printable, replay_command
from haize_voice.sweeps.baseline import read_sweep
from haize_voice.triage.finding_folder import read_finding

_SETTINGS = pytest.StashKey[Settings]()


class BaselineFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield SweepTest.from_parent(self, name="sweep")


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        if self.path not in scenario_files(self.path.parent):
            return
        try:
            name = load_scenario(self.path).name
        except HaizeVoiceError as error:
            # If the suite around it loads all the same, this is a policy or a profile.
            with suppress(HaizeVoiceError):
                load_suite(next(root for root in self.config.stash[ROOTS] if self.path.resolve().is_relative_to(root)))
                return
            raise self.CollectError(printable(str(error))) from None
        yield ScenarioTest.from_parent(self, name=name)


class FindingFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            finding = read_finding(self.path.parent)
        except HaizeVoiceError as error:
            raise self.CollectError(printable(str(error))) from None
        yield FindingTest.from_parent(self, name=f"{finding.result.rule}[{finding.scenario.name}]")


class AgentTest(pytest.Item):
    """Dials during set-up, so that pytest reports a call that could not be tested as an error and not a failure."""

    _failure: list[str]

    def dial(self, settings: Settings) -> tuple[list[Check], list[str]]:
        """Return the checks, and the lines that explain a failure or an error."""
        raise NotImplementedError

    def setup(self) -> None:
        try:
            checks, lines = self.dial(_settings(self.config))
        except HaizeVoiceError as error:
            raise pytest.fail.Exception(printable(f"could not test: {error}"), pytrace=False) from None
        code = exit_code(checks)
        self._failure = lines if code == 1 else []
        if code == 2:
            pytest.fail("could not test: " + "\n".join(map(printable, lines)), pytrace=False)
        if code == 0 and (skipped := [check.message for check in checks if check.state == "skipped"]):
            pytest.skip(printable("; ".join(skipped)))

    def runtest(self) -> None:
        if self._failure:
            pytest.fail("\n".join(map(printable, self._failure)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class ScenarioTest(AgentTest):
    def dial(self, settings: Settings) -> tuple[list[Check], list[str]]:
        result = api.run(self.path, settings=settings, calls=self.config.getoption("haize_voice_calls"), seed=0)
        summary, (checks, lines) = result.summary, _explained(result.folder, result.summary)
        for warning in summary.warnings:
            self.warn(pytest.PytestWarning(printable(warning)))
        for row in summary.findings:
            if row.status != "confirmed" and not (row.open or row.answer):
                self.warn(pytest.PytestWarning(printable(f"an {row.status} hit on {row.rule}; see {result.folder}")))
        accepted = {(row.scenario, row.rule) for row in summary.findings if row.accepted is not None}
        # A rule that the scenario does not cover is no reason to skip it.
        return [one for one in checks if one.state != "skipped" or (one.group, one.name) in accepted], lines


class FindingTest(AgentTest):
    def dial(self, settings: Settings) -> tuple[list[Check], list[str]]:
        folder = self.path.parent
        finding = read_answered(folder, settings)
        if reason := why_passed_over(folder, finding):
            pytest.skip(printable(reason))
        (replayed,) = api.replay(self.path, settings=settings)
        check = replay_check(replayed, all_accepted(settings, [replayed]))
        if replayed.violation is None:
            return [check], [check.message]
        return [check], [
            *filter(None, [check.message]),
            f"{finding.rule.id} in {finding.scenario.name} [{finding.id}]: {replayed.violation.reason}",
            f"Rule     {finding.rule.text}",
            *(f"Evidence {evidence.quote}" for evidence in replayed.violation.evidence),
            f"Cause    {finding.cause}; reproduced in {replayed.rate}",
            f"Redial   {_redial(folder, settings, self.config)}",
        ]


class SweepTest(AgentTest):
    def dial(self, settings: Settings) -> tuple[list[Check], list[str]]:
        result = api.sweep(self._suite(), settings=settings, baseline=self.path)
        return _explained(result.folder, result.summary)

    def _suite(self) -> str | Path:
        """A baseline holds no path, so look for the scenarios that it names."""
        names = {scenario.name for scenario in read_sweep(self.path).scenarios}
        if named := self.config.getoption("haize_voice_suite"):
            return str(named)
        nearby = (self.path.parent / "scenarios", self.config.rootpath / "scenarios")
        for path in (*self.config.stash[ROOTS], *nearby, *sorted(bundled_folder("scenarios").iterdir())):
            with suppress(HaizeVoiceError):
                if path.suffix != ".json" and names <= {scenario.name for scenario in load_suite(path)}:
                    return path
        raise InputError("found no suite with this baseline's scenarios; name it with --haize-voice-suite", self.path)


def _explained(folder: Path, summary: Summary) -> tuple[list[Check], list[str]]:
    """As junit.xml tells it."""
    checks = checks_of(contents := Contents.read(RunFolder(folder), summary))
    failures = [line for one in checks if one.state == "failure" for line in (one.message, *one.detail.splitlines())]
    waiting = [line for hit in contents.awaiting_review for line in hit.account().splitlines()]
    doubts = [one.message for one in checks if (one.group, one.state) == ("sweep", "error") and not summary.problems]
    return list(checks), [*failures, *summary.problems, *doubts, *waiting, f"(see {folder})"]


def _redial(folder: Path, settings: Settings, config: pytest.Config) -> str:
    named = config.getoption("haize_voice_config")
    file = named and Path(named)
    return replay_command(folder, shown_agent(settings, file), settings.protocol, replay_flags(settings, file))


def _settings(config: pytest.Config) -> Settings:
    if _SETTINGS not in config.stash:
        in_rootdir = next((path for name in SETTINGS_NAMES if (path := config.rootpath / name).is_file()), None)
        settings = load_settings(config.getoption("haize_voice_config") or in_rootdir)
        if not (config.getoption("haize_voice_config") or in_rootdir or Path(settings.answers).exists()):
            settings = settings.model_copy(update={"answers": str(config.rootpath / settings.answers)})
        agent, protocol = (config.getoption(f"haize_voice_{key}") for key in ("agent", "protocol"))
        config.stash[_SETTINGS] = with_agent(settings, agent, protocol)
    return config.stash[_SETTINGS]
