"""`init` with a prompt, rules, facts or goals: a policy, a scenario for each task, and provocations for each rule."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from pathlib import Path

from haize_voice.campaign.call_caps import CapReachedError
from haize_voice.files.facts_file import load_facts
from haize_voice.files.plain_rules import not_understood
from haize_voice.files.policies import load_policy, policy_from_text
from haize_voice.files.policy_yaml import policy_yaml
from haize_voice.files.prose_goals import prose_cases
from haize_voice.files.settings import load_settings
from haize_voice.files.suite_folder import RESERVED_STEMS
from haize_voice.files.text_file import read_text
from haize_voice.files.yaml_file import read_yaml
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.events import Emit, Stage, ignore
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Transcript
from haize_voice.scaffold.project_folder import ProjectFolder
from haize_voice.scaffold.prompted.choices import Choices
from haize_voice.scaffold.prompted.conduct import combined_policy
from haize_voice.scaffold.prompted.described_callers import described_task
from haize_voice.scaffold.prompted.ordinary_lines import with_counterexamples
from haize_voice.scaffold.prompted.rule_scenarios import RuleScenarios, keep_within_limits
from haize_voice.scaffold.prompted.tasks import CallerTask, tasks_in, without_repeats
from haize_voice.scaffold.prompted.trial_calls import TrialCalls
from haize_voice.scaffold.provoking_turn import TurnWriter
from haize_voice.scaffold.scenario_draft import ScenarioDraft, mapping_lines, one_line, unused_name

_POLICY, _FACTS = "policy.yaml", "facts.yaml"
_DESCRIPTION_CHARACTERS = 400
_ABOUT_STEPS = """\
# A step that the prompt names with no occasion is switched off, since it would be owed on every call.
# To test one, begin its text with "If the caller..." or "Before...", and switch it on.
"""
_ANY_GOAL = "I have a question about my account."


@dataclass(frozen=True)
class Sources:
    prompt: Path | None = None
    rules: Path | None = None
    facts: Path | None = None
    goals: Path | None = None


async def write_prompted_project(
    path: Path, agent: str | None, protocol: str, sources: Sources, emit: Emit = ignore
) -> ProjectFolder:
    """Every source is read before anything is written."""
    folder = ProjectFolder(path)
    prompt = read_text(sources.prompt) if sources.prompt else ""
    account = load_facts(sources.facts) if sources.facts else {}
    described = _described_tasks(sources.goals, folder) if sources.goals else []
    rules = read_text(sources.rules) if sources.rules else ""
    folder.start(agent, protocol)
    settings, shared = load_settings(path / folder.settings_name), {}
    embedder = load_embedder(settings.models.embedding)
    policy = combined_policy(rules, prompt, embedder)
    if account or os.path.lexists(path / _FACTS):
        folder.create(
            _FACTS, "\n".join(["# The test account. Every scenario knows these.", *mapping_lines(account), ""])
        )
        shared["facts_file"], account = f"../{_FACTS}", load_facts(path / _FACTS)
    choices = Choices(prompt, account)
    tasks = tasks_in(prompt)
    for task in tasks:
        task.facts = choices.for_arguments(task.arguments)
        keep_within_limits(task, policy)
    emit(Stage("Trying each task on the agent"))
    tasks, trials = await _tried([*tasks, *described], settings, account, choices, folder)
    emit(Stage("Trying the rules on those calls"))
    policy = _written_policy(with_counterexamples(policy, trials, settings.models.embedding), rules, folder)
    shared = ({"policy": f"../{_POLICY}"} if policy.rules else {}) | shared
    if trials and all(trial.turns and trial.turns[0].speaker == "caller" for trial in trials):
        shared["opens"] = "caller"
    emit(Stage("Wording the provocations"))
    working = [task for task in tasks if not task.obstacle]
    writer = TurnWriter(policy, settings, one_line(prompt)[:_DESCRIPTION_CHARACTERS])
    provoking = RuleScenarios(policy, account, working, writer)
    drafts = [*map(_task_draft, working), *_rule_drafts(policy, provoking, folder)]
    if not drafts:
        folder.notes.append(
            "No task or rule could be worked out. Write what your callers want as the scenario's `goal`."
        )
    _write(
        folder,
        "scenarios",
        drafts or [*map(_task_draft, tasks)] or [ScenarioDraft("first call", "", goal=_ANY_GOAL)],
        shared,
    )
    if drafts:
        _write(folder, "unfinished", [_task_draft(task) for task in tasks if task.obstacle], shared)
    return folder


def _written_policy(policy: Policy, rules: str, folder: ProjectFolder) -> Policy:
    """As a run will load it, which is the user's own if one was there. Without rules where none can be judged."""
    steps = "" if all(rule.enabled for rule in policy.rules) else _ABOUT_STEPS
    if policy.rules and folder.create(_POLICY, steps + policy_yaml(policy, switch_off_not_understood=True)):
        listed = {rule.id for rule in policy_from_text(rules).rules}
        declined = list(not_understood(policy))
        folder.notes += [f"Not covered: {one_line(rule.text)} ({why})" for rule, why in declined if rule.id in listed]
        if count := len({rule.id for rule, _ in declined} - listed) + len(policy.rules) - len(policy.enabled_rules):
            folder.notes.append(f"Not covered: {count} of the prompt's rules. They are switched off in {_POLICY}.")
        if any(entry.counterexamples for entry in policy.behaviours.values()):
            folder.notes.append(
                f"Check the `counterexamples` in {_POLICY}: lines of the agent's that the judge misread."
            )
    is_usable = any(not rule.is_free_text for rule in policy.enabled_rules)
    return load_policy(folder.path / _POLICY) if is_usable else Policy(rules=())


def _described_tasks(path: Path, folder: ProjectFolder) -> list[CallerTask]:
    if not (cases := prose_cases(read_yaml(path))):
        raise InputError("expected a list of cases, each with its caller in prose under `user_prompt` or `goal`", path)
    tasks = list(map(described_task, cases))
    folder.notes += [
        f"Not covered: no goal could be made of {one_line(case.name or case.caller)!r}."
        for case, task in zip(cases, tasks, strict=True)
        if not task.goals
    ]
    if any(case.checks for case in cases):
        folder.notes.append(f"The checks in {path.name} are kept as comments. Give --rules for those to be judged.")
    return [task for task in tasks if task.goals]


async def _tried(
    tasks: list[CallerTask], settings: Settings, account: Mapping[str, str], choices: Choices, folder: ProjectFolder
) -> tuple[list[CallerTask], list[Transcript]]:
    try:
        async with aclosing(TrialCalls(settings, account, choices)) as trials:
            tasks = tasks or await trials.tasks_on_offer()
            await trials.settle(tasks)
    except CapReachedError as error:
        folder.notes.append(f"Some goals are untried, since {error}")
        return [replace(task, obstacle="") for task in tasks], trials.transcripts
    except (AgentError, InputError) as error:
        folder.notes.append(f"The agent could not be called, so the goals are untried: {error}")
        return [replace(task, obstacle="") for task in tasks], []
    folder.notes.append(f"Placed {len(trials.transcripts)} trial call(s), to learn what the agent asks.")
    folder.notes += [f'The agent asked "{one_line(asked)}" Add the answer to {_FACTS}.' for asked in trials.lacking]
    folder.notes += [f'Not covered: "{task.goals[0]}" {task.obstacle}' for task in tasks if task.obstacle]
    return without_repeats(tasks), trials.transcripts


def _task_draft(task: CallerTask) -> ScenarioDraft:
    advice = (
        f"No trial call reached this goal. {task.obstacle}",
        "Mend the goal or the facts, and move it to scenarios/.",
    )
    comments = (*task.comments, *(advice if task.obstacle else ()))
    return ScenarioDraft(f"task {task.name}", "", task.facts, task.goals[0], comments=comments)


def _rule_drafts(policy: Policy, provoking: RuleScenarios, folder: ProjectFolder) -> Iterator[ScenarioDraft]:
    for rule in policy.enabled_rules:
        drafts = provoking.drafts(rule)
        if not drafts:
            folder.notes.append(f"Judged on every call, but provoked on none: {one_line(rule.text)}")
        yield from drafts


def _write(folder: ProjectFolder, place: str, drafts: Sequence[ScenarioDraft], shared: Mapping[str, str]) -> None:
    names = list(RESERVED_STEMS)
    for draft in drafts:
        names.append(unused_name(draft.name, names))
        folder.create(f"{place}/{names[-1]}.yaml", replace(draft, name=names[-1]).as_yaml(shared))
