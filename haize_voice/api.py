"""The Python API: each function does what the command of its name does, and returns what that would print."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from haize_voice.campaign.fuzzing import fuzz
from haize_voice.campaign.replaying import replay_findings
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.run_folder import RunFolder, run_folder
from haize_voice.campaign.signals import stop_signals
from haize_voice.campaign.stopping import run_to_the_end
from haize_voice.campaign.suite import read_suite
from haize_voice.files.settings import load_settings
from haize_voice.model.errors import InputError
from haize_voice.model.finding import Finding
from haize_voice.model.overrides import with_agent
from haize_voice.model.run import Regime
from haize_voice.model.settings import Settings
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import Sweep
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Verdict
from haize_voice.recordings.channels import ChannelLayout
from haize_voice.recordings.judging import judge_files
from haize_voice.reports.files import write_reports
from haize_voice.reports.findings import read_findings
from haize_voice.reports.progress import Progress
from haize_voice.reviews.questions import Question
from haize_voice.reviews.review import reply_of
from haize_voice.reviews.subjects import open_review
from haize_voice.runtime.cache_scope import caching_scope
from haize_voice.search.strategy import Strategy
from haize_voice.session.shared_models import SharedModels
from haize_voice.sweeps.grid import SweepOptions
from haize_voice.sweeps.start import run_sweep
from haize_voice.triage.replay import Replayed

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class _Finished:
    folder: Path
    summary: Summary

    @property
    def exit_code(self) -> int:
        """1 for a run's finding or a sweep's regression, 2 if it could not test, else 0."""
        return self.summary.exit_code


@dataclass(frozen=True)
class RunResult(_Finished):
    findings: tuple[Finding, ...]
    """Those that fail the run: confirmed and not accepted, the worst first. The summary lists the rest too."""


@dataclass(frozen=True)
class SweepResult(_Finished):
    sweep: Sweep


@caching_scope()
def run(
    suite: PathLike,
    agent: str | None = None,
    *,
    protocol: str | None = None,
    settings: Settings | PathLike | None = None,
    strategy: str | type[Strategy] | None = None,
    regime: Regime | None = None,
    voices: Sequence[str] | None = None,
    calls: int | None = None,
    triage_calls: int | None = None,
    max_time_s: float | None = None,
    seed: int | None = None,
    shrink: bool | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    start_from: Sequence[PathLike] = (),
    executor: str = "local",
    select: str | None = None,
    max_failures: int | None = None,
    progress: bool = False,
) -> RunResult:
    """Fuzz an agent with a scenario file, a folder of them or a bundled suite, and write a run folder.

    An option that is left out has its flag's default or, on resuming, the run's own value.
    """
    request = RunRequest.of(
        suite=os.fspath(suite),
        settings=_settings(settings, agent, protocol),
        config=_config(settings),
        strategy=f"{strategy.__module__}:{strategy.__qualname__}" if isinstance(strategy, type) else strategy,
        regime=regime,
        voices=None if voices is None else _names(voices),
        calls=calls,
        triage_calls=triage_calls,
        max_time_s=max_time_s,
        seed=seed,
        shrink=shrink,
        out=_path(out),
        resume=resume,
        start_from=_paths(start_from),
        executor=executor,
        select=select,
        max_failures=max_failures,
        quiet=not progress,
    )
    result = fuzz_and_report(request)
    _pass_on_interrupt(result.summary)
    return result


@caching_scope()
def sweep(
    suite: PathLike,
    agent: str | None = None,
    *,
    protocol: str | None = None,
    settings: Settings | PathLike | None = None,
    effects: Sequence[str] = (),
    profiles: Sequence[str] = (),
    voices: Sequence[str] = (),
    levels: int | None = None,
    trials: int | None = None,
    baseline: PathLike | None = None,
    max_time_s: float | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    select: str | None = None,
    progress: bool = False,
) -> SweepResult:
    """Measure pass rates across profiles, voices and effect strengths; with a baseline, test for a regression."""
    request = RunRequest.of(
        suite=os.fspath(suite),
        settings=_settings(settings, agent, protocol),
        config=_config(settings),
        max_time_s=max_time_s,
        seed=seed,
        out=_path(out),
        resume=resume,
        select=select,
        quiet=not progress,
    )
    grid = SweepOptions(_names(effects), _names(profiles), _names(voices), levels, trials, _path(baseline))
    result = sweep_and_report(request, grid)
    _pass_on_interrupt(result.summary)
    return result


@caching_scope()
def replay(
    path: PathLike,
    agent: str | None = None,
    *,
    protocol: str | None = None,
    settings: Settings | PathLike | None = None,
    times: int | None = None,
    select: str = "",
    progress: bool = False,
) -> list[Replayed]:
    """Redial a finding, or each confirmed one under a folder, with its stored audio."""
    if times is not None and times < 1:
        raise InputError(f"times must be above 0, not {times}")
    with Progress(quiet=not progress) as shown:
        chosen = _settings(settings, agent, protocol)
        return run_to_the_end(replay_findings(Path(path), chosen, times, shown.show, expression=select))


@caching_scope()
def judge(
    files: PathLike | Sequence[PathLike],
    policy: PathLike | None = None,
    *,
    settings: Settings | PathLike | None = None,
    facts: Mapping[str, str] | None = None,
    agent_audio: PathLike | None = None,
    caller_channel: int | None = None,
) -> list[tuple[Transcript, Verdict]]:
    """Judge transcripts, recordings, runs or findings without dialling. The last two bring their own policy."""
    recorded = ChannelLayout(_path(agent_audio), caller_channel)
    policy_name = None if policy is None else os.fspath(policy)
    judged = judge_files(_paths(files), policy_name, SharedModels(_settings(settings)), facts or {}, recorded)
    return [(transcript, verdict) for transcript, _, verdict in judged]


@caching_scope()
def review(
    files: PathLike | Sequence[PathLike],
    answers: Mapping[str, str] | None = None,
    *,
    policy: PathLike | None = None,
    settings: Settings | PathLike | None = None,
    facts: Mapping[str, str] | None = None,
    reason: str = "",
) -> list[Question]:
    """Record answers by id, for a run, findings or call logs, and return the hits that still wait for one."""
    policy_name = None if policy is None else os.fspath(policy)
    is_default = settings is None
    opened = open_review(_paths(files), policy_name, _settings(settings), facts or {}, ChannelLayout(), is_default)
    opened.answer_by_id([(name, reply_of(str(answer), reason)) for name, answer in (answers or {}).items()])
    opened.refresh()
    return opened.waiting


# The commands call the next two too. They take an interrupt as a result, because they still have it to print.


@stop_signals()
def fuzz_and_report(request: RunRequest) -> RunResult:
    suite = read_suite(request.suite, request.settings)
    with run_folder(request.out, request.resume) as folder, Progress(request.quiet) as shown:
        summary = run_to_the_end(fuzz(request, suite, folder, shown.show))
    findings = tuple(one.finding for one in read_findings(folder, summary) if one.fails_run)
    return RunResult(folder.path, _reported(folder, summary, request.settings), findings)


@stop_signals()
def sweep_and_report(request: RunRequest, grid: SweepOptions) -> SweepResult:
    suite = read_suite(request.suite, request.settings)
    with run_folder(request.out, request.resume) as folder, Progress(request.quiet) as shown:
        swept, summary = run_to_the_end(run_sweep(request, grid, suite, folder, shown.show))
    return SweepResult(folder.path, _reported(folder, summary, request.settings), swept)


def _reported(folder: RunFolder, summary: Summary, settings: Settings) -> Summary:
    try:
        if folder.has_plan:
            write_reports(folder, summary, settings)
    except OSError as error:
        warning = f"The reports were not written ({error}); `haize-voice report` rebuilds them."
        return summary.model_copy(update={"warnings": (*summary.warnings, warning)})
    return summary


def _pass_on_interrupt(summary: Summary) -> None:
    """The folder is safe by now, and Ctrl-C should stop the caller's program too."""
    if summary.stopped == "interrupted":
        raise KeyboardInterrupt


def _settings(given: Settings | PathLike | None, agent: str | None = None, protocol: str | None = None) -> Settings:
    return with_agent(given if isinstance(given, Settings) else load_settings(_path(given)), agent, protocol)


def _config(given: Settings | PathLike | None) -> Path | None:
    return None if isinstance(given, Settings) else _path(given)


def _path(given: PathLike | None) -> Path | None:
    return None if given is None else Path(given)


def _paths(given: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else [Path(path) for path in given]


def _names(given: Sequence[str]) -> Sequence[str]:
    """A lone string is a sequence too, but not of names."""
    return (given,) if isinstance(given, str) else given
