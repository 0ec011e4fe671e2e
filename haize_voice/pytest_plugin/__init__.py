"""Collects scenario files, saved findings and sweep baselines as tests.

pytest loads this into every suite wherever haize-voice is installed, so it imports nothing more until it is asked to.
"""

import json
from contextlib import suppress
from pathlib import Path

import pytest

ROOTS = pytest.StashKey[list[Path]]()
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
    config.stash[ROOTS] = [path.resolve() for path in (*flagged, *listed)]
    # They may lie outside `testpaths`. Someone who names other tests on the command line wants only those.
    wanted = flagged if config.args_source is pytest.Config.ArgsSource.ARGS else flagged + listed
    visited = [(config.invocation_params.dir / argument.partition("::")[0]).resolve() for argument in config.args]
    for path in dict.fromkeys(path.resolve() for path in wanted):
        if not any(path.is_relative_to(other) or other.is_relative_to(path) for other in visited):
            config.args.append(str(path))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    roots = parent.config.stash[ROOTS]
    if not any(file_path.resolve().is_relative_to(root) for root in roots):
        return None
    from haize_voice.pytest_plugin.items import BaselineFile, FindingFile, ScenarioFile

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
    if session.testsfailed or not config.getoption("haize_voice"):
        return
    from haize_voice.pytest_plugin.items import AgentTest

    tested = [item.path.resolve() for item in items if isinstance(item, AgentTest)]
    for name in config.getoption("haize_voice"):
        path = (config.invocation_params.dir / name).resolve()
        if path.is_file() and path not in tested and not any("::" in argument for argument in config.args):
            raise pytest.UsageError(f"haize-voice: not a scenario, a finding or a baseline: {name}")
