"""Replays stored findings against an agent."""

import asyncio
import copy
from collections.abc import Callable, Container, Iterable
from contextlib import aclosing, suppress
from pathlib import Path

from haize_voice.campaign.answered_runs import rules_of
from haize_voice.campaign.budget import calls_notice
from haize_voice.campaign.dialler import Dialler
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.selection import select
from haize_voice.files.answers import load_answers
from haize_voice.files.own_checks import check_stored_functions
from haize_voice.judges.reviewed.judge import unused_answers
from haize_voice.model.errors import InputError
from haize_voice.model.events import CallsPlanned, Emit, Stage, Warned
from haize_voice.model.finding import Finding
from haize_voice.model.health import ENDS_OTHER_CALL, HEALTH_RULES, enabled_checks
from haize_voice.model.overrides import is_of_one_agent
from haize_voice.model.review import accepted_in_review
from haize_voice.model.secrets import holds_hidden
from haize_voice.model.settings import ENVIRONMENT_VARIABLE, Settings
from haize_voice.perturb.custom.loading import load_effects
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import verdict_for
from haize_voice.transports.registry import check_target, is_text_protocol
from haize_voice.triage.answered import as_answered
from haize_voice.triage.finding_folder import finding_folders, locate_finding, read_failing_call, read_finding
from haize_voice.triage.reference import ReferenceListener
from haize_voice.triage.replay import Replayed, planned_calls, replay_finding


def read_answered(folder: Path, settings: Settings) -> Finding:
    finding = read_finding(folder)
    return as_answered(finding, load_answers(settings.answers)) if Path(settings.answers).exists() else finding


def all_accepted(settings: Settings, replays: Iterable[Replayed]) -> dict[str, str]:
    rules = (replay.finding.rule for replay in replays)
    return accepted_in_review(load_answers(settings.answers), rules) | settings.accepted


def why_passed_over(folder: Path, finding: Finding) -> str | None:
    """Whoever copied a finding out of its run meant it to be replayed, even one that a sweep never confirmed."""
    in_its_run = RunFolder(folder.resolve().parent.parent).has_plan
    if finding.answer == "false_alarm":
        return f"{finding.id} ({finding.result.rule} in {finding.scenario.name}) was answered as a false alarm"
    if finding.status == "unfair" or (in_its_run and finding.status != "confirmed" and not finding.is_open):
        return f"{finding.id} ({finding.result.rule} in {finding.scenario.name}) is {finding.status}"
    return None


async def replay_findings(
    path: Path,
    settings: Settings,
    times: int | None,
    emit: Emit,
    on_replayed: Callable[[Replayed], None] = lambda _: None,
    expression: str = "",
    ids: Container[str] | None = None,
) -> list[Replayed]:
    """A finding that is named alone is replayed whatever its status. `expression` (-k) and `ids` narrow a folder."""
    given, path = path, locate_finding(path)
    if path != given and len(given.parts) > 1:
        emit(Warned(f"There is no {given}, so {path} was replayed."))
    findings = {folder: read_answered(folder, settings) for folder in finding_folders(path)}
    if ids is not None:
        findings = {folder: finding for folder, finding in findings.items() if finding.id in ids}
    elif list(findings) not in ([path], [path.parent]):
        for folder, finding in list(findings.items()):
            if reason := why_passed_over(folder, finding):
                emit(Warned(f"Passed over, since {reason}. Name its folder alone to replay it."))
                del findings[folder]
    if not findings:
        raise InputError("holds no confirmed finding to replay", path)
    _check_whole(RunFolder(path))
    chosen = select(expression, {finding.scenario.name for finding in findings.values()}, "scenario with a finding")
    if left_out := [finding.scenario.name for finding in findings.values() if finding.scenario.name not in chosen]:
        names = ", ".join(dict.fromkeys(left_out))
        emit(
            Warned(f"-k left out {len(left_out)} of {len(findings)} findings, which were not tested: those in {names}.")
        )
    findings = {folder: finding for folder, finding in findings.items() if finding.scenario.name in chosen}
    for folder, finding in findings.items():
        check_stored_functions(finding.policy, folder)
    check_target(settings)
    stored = {folder: read_failing_call(folder, finding) for folder, finding in findings.items()}

    emit(Stage("Loading models"))
    await run_in_thread(_load_effects_if_possible, settings, findings.values())
    shared = SharedModels(settings)
    for warning in unused_answers(shared.answers, rules_of(f.policy for f in findings.values()), settings.answers):
        emit(Warned(warning))
    obstacles = {folder: await run_in_thread(_why_not, finding, shared) for folder, finding in findings.items()}
    if not is_text_protocol(settings.protocol):
        await run_in_thread(shared.listener)
    most_calls = sum(
        2 * calls if finding.partner else calls + 1
        for folder, finding in findings.items()
        for calls in [planned_calls(finding, stored[folder], times)]
    )
    emit(CallsPlanned(calls_notice(settings, [finding.policy for finding in findings.values()], most_calls)))
    executors = _Executors(shared)
    dialler, reference = Dialler(executors, settings, emit), ReferenceListener(shared)
    dialler.limiter.one_at_a_time = any(finding.result.rule == ENDS_OTHER_CALL for finding in findings.values())

    async def replay(folder: Path, finding: Finding) -> Replayed:
        if obstacles[folder]:
            return Replayed(finding, doubt=obstacles[folder])
        executors.add(finding)
        replayed = await replay_finding(finding, stored[folder], dialler.dial, reference, times)
        on_replayed(replayed)
        return replayed

    async with aclosing(executors):
        return await asyncio.gather(*(replay(folder, finding) for folder, finding in findings.items()))


def _load_effects_if_possible(settings: Settings, findings: Iterable[Finding]) -> None:
    """Only a caller with a goal may have to say more than was stored. The code is the settings', never a finding's."""
    names = {name for finding in findings if finding.call.case.has_goal for name in finding.scenario.custom_effects}
    for name in names & settings.custom_effects.keys():
        with suppress(InputError):
            load_effects({name: settings.custom_effects[name]})


def _check_whole(run: RunFolder) -> None:
    summary, present = run.read_summary() if run.has_plan else None, {finding.id for finding in run.findings()}
    for row in summary.findings if summary and summary.stopped != "unfinished" else ():
        if row.status in ("confirmed", "review") and row.id not in present:
            raise InputError(f"the finding {row.id} is missing; put it back, or name the others one by one", run.path)


def _why_not(finding: Finding, shared: SharedModels) -> str:
    """What differs from the run in a way that could make the bug seem fixed."""
    settings, call = shared.settings, finding.call
    if finding.answer == "false_alarm":
        return "it was answered as a false alarm; delete the finding, or change the answer"
    for flag, stored, given in _sent(finding, settings):
        # A saved file must not choose which of the user's variables are sent.
        for name in (name for name in stored.keys() - given.keys() if _is_withheld(stored[name])):
            return f"its run had {flag} {name}, which is a secret; give it again"
    if finding.result.rule in HEALTH_RULES.keys() - enabled_checks(settings.health).keys():
        return f"the health check {finding.result.rule} is switched off; switch it on, or delete the finding"
    if finding.partner and finding.partner.timing.overlaps and settings.limits.concurrency == 1:
        return "it needs a second call at the same time; give --concurrency 2"
    verdict = verdict_for(shared, finding.policy, call.take.transcript, call.case, call.task_standard)
    if call.model_copy(update={"verdict": verdict}).outcome(finding.result.rule, finding.result.slot) == "violated":
        return ""
    if call.verdict.judge != verdict.judge:
        return f"the judge {verdict.judge} does not see the saved violation; give --judge {call.verdict.judge}"
    result = verdict.result(finding.result.rule)
    detail = f" ({result.reason})" if result and result.outcome == "unjudged" else ""
    return f"the judge does not see the saved violation now{detail}; if it was a false alarm, delete the finding"


def _sent(finding: Finding, settings: Settings) -> list[tuple[str, dict[str, object], dict[str, object]]]:
    options = finding.options if finding.protocol == settings.protocol else {}
    return [("--parameter", {**finding.parameters}, {**settings.parameters}), ("--option", options, settings.options)]


def _is_withheld(value: object) -> bool:
    return holds_hidden(value) or ENVIRONMENT_VARIABLE.search(str(value)) is not None


class _Executors:
    """Places each finding's calls with its run's parameters and options, where the settings give no others."""

    def __init__(self, shared: SharedModels) -> None:
        self._shared = shared
        self._by_scenario: dict[int, LocalExecutor] = {}
        self._by_settings: dict[str, LocalExecutor] = {}

    def add(self, finding: Finding) -> None:
        settings = self._shared.settings
        parameters, options = ({**stored, **given} for _, stored, given in _sent(finding, settings))
        # An address among the options belongs to the run's own agent.
        options = {
            name: value
            for name, value in options.items()
            if name in settings.options or not ("://" in str(value) or is_of_one_agent(name, value))
        }
        shared = copy.copy(self._shared)
        shared.settings = settings.model_copy(update={"parameters": parameters, "options": options})
        executor = self._by_settings.setdefault(shared.settings.model_dump_json(), LocalExecutor(shared))
        self._by_scenario[id(finding.scenario)] = executor
        if finding.partner:
            self._by_scenario[id(finding.partner.scenario)] = executor

    async def aclose(self) -> None:
        for executor in self._by_settings.values():
            await executor.aclose()

    async def place(self, request: CallRequest) -> CallResult:
        return await self._by_scenario[id(request.scenario)].place(request)
