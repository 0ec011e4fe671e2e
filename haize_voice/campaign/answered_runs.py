"""Brings a stored run into line with the project's answers."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.settings import SETTINGS_NAMES, load_settings
from haize_voice.model.bug_id import why_accepted, words_hash
from haize_voice.model.finding import BUILT_IN_RULES, Finding
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.review import ReviewAnswers, accepted_in_review
from haize_voice.model.run import RunPlan
from haize_voice.model.settings import ANSWERS_NAME, Settings
from haize_voice.model.take import Call
from haize_voice.session.shared_models import SharedModels
from haize_voice.triage.answered import as_answered, hit_of
from haize_voice.triage.finding_folder import write_finding
from haize_voice.triage.hit_triage import FindingWithAudio
from haize_voice.triage.hits import hits_of, new_finding


def rules_of(policies: Iterable[Policy]) -> list[Rule]:
    return [*(rule for policy in policies for rule in policy.rules), *BUILT_IN_RULES.values()]


def settings_for_stored(folder: RunFolder, config: Path | None = None) -> Settings:
    """For reading a run again, offline, with the answers of its project, wherever the command is given."""
    settings, plan = load_settings(config), folder.read_plan()
    own = (folder.path / plan.answers_file).resolve()
    is_named = config or ("--config" not in plan.replay_flags and _is_project(Path()))
    is_found = plan.answers_file and (own.exists() or _is_project(own.parent))
    return Settings(models=settings.models, answers=str(own) if is_found and not is_named else settings.answers)


def _is_project(folder: Path) -> bool:
    return any((folder / name).is_file() for name in (*SETTINGS_NAMES, ANSWERS_NAME))


def with_acceptances(plan: RunPlan, answers: ReviewAnswers) -> RunPlan:
    own = {found: reason for found, reason in plan.accepted.items() if found not in plan.accepted_in_review}
    answered = accepted_in_review(answers, rules_of(plan.policies.values()))
    return plan.model_copy(
        update={"accepted": answered | own, "accepted_in_review": tuple(sorted(answered.keys() - own.keys()))}
    )


def follow_answers(folder: RunFolder, shared: SharedModels) -> None:
    """Far from its project, where there is no file of answers, a run keeps those that it has."""
    if not Path(shared.settings.answers).exists():
        return
    if (plan := with_acceptances(stored := folder.read_plan(), shared.answers)) != stored:
        folder.write_plan(plan)
    findings = []
    for finding in folder.findings():
        findings.append(as_answered(finding, shared.answers))
        if findings[-1] != finding:
            folder.rewrite_finding(findings[-1], keeps_all_facts=True)
    for finding in _hidden_hits(folder, plan, findings, shared):
        recording = folder.read_result(finding.hit_call).recording
        write_finding(folder.finding_folder(finding.id), FindingWithAudio(finding, recording), keeps_all_facts=True)


def _hidden_hits(
    folder: RunFolder, plan: RunPlan, findings: Sequence[Finding], shared: SharedModels
) -> Iterator[Finding]:
    """A finding stands for all the hits of its rule and scenario. Once it is set aside, the next takes its place."""
    set_aside = {one.target for one in findings if one.answer in ("false_alarm", "accepted")}
    set_aside -= {
        one.target
        for one in findings
        if (one.is_open or one.status == "confirmed") and why_accepted(one.id, plan.accepted) is None
    }
    pairs = {(one.scenario.name, one.result.rule) for one in findings if one.target in set_aside}
    on_record, search_calls = {hit_of(one).id for one in findings}, 0
    for call in folder.calls() if set_aside else ():
        search_calls += call.purpose == "search"
        if not any((call.case.scenario, one.rule) in pairs for one in call.verdict.hits):
            continue
        scenario, call = plan.scenario(call.case.scenario), _judged_again(call, plan, shared)
        for result in hits_of(call, plan.policies[scenario.policy]):
            found = new_finding(plan, scenario, call, result, search_calls)
            hit = hit_of(found)
            bug, answered = found.bug_id(words_hash(result)), as_answered(found, shared.answers)
            is_known = hit.id in on_record or answered.answer in ("false_alarm", "accepted")
            if found.target in set_aside and not is_known and why_accepted(bug, plan.accepted) is None:
                set_aside.remove(found.target)
                note = "It came to light when another hit of this rule was answered, and was not redialled."
                fields = {"id": f"{bug}-n{call.number}", "status": "review", "finished": True, "note": note}
                yield as_answered(found.model_copy(update=fields), shared.answers)


def _judged_again(call: Call, plan: RunPlan, shared: SharedModels) -> Call:
    """With what the answers taught, where that asks no LLM."""
    if plan.judge != "offline":
        return call
    policy = plan.policy_of(call.case.scenario)
    # Reading a stored run must not run code that it names.
    policy = policy.model_copy(update={"rules": tuple(rule for rule in policy.rules if not rule.function)})
    now = shared.judge(policy).judge(call.take.transcript) if policy.enabled_rules else call.verdict
    results = tuple((now.result(one.rule) or one) if one.outcome == "violated" else one for one in call.verdict.results)
    return call.model_copy(update={"verdict": call.verdict.model_copy(update={"results": results})})
