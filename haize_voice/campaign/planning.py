"""Makes a run's plan, and refuses to resume a run under another one."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from haize_voice.campaign.budget import judge_endpoints, judge_requests
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.search_pairs import checks_not_covered
from haize_voice.campaign.suite import Suite
from haize_voice.files.own_checks import function_digests
from haize_voice.files.plain_rules import understood
from haize_voice.files.settings import load_settings
from haize_voice.model.base import stable_hash
from haize_voice.model.bug_id import BugId
from haize_voice.model.errors import InputError
from haize_voice.model.health import enabled_checks
from haize_voice.model.run import RunOptions, RunPlan
from haize_voice.model.secrets import HIDDEN, TO_FILL_IN, public_settings, public_url
from haize_voice.model.settings import Settings
from haize_voice.triage.finding_folder import project_findings, read_finding

# Loading the models fills these in where a scenario leaves them out.
_FILLED_IN = ("voice", "text")


def plan_run(request: RunRequest, suite: Suite, options: RunOptions) -> RunPlan:
    settings, config = request.settings, request.config
    agent = shown_agent(settings, config)
    asks_llm = judge_requests(settings.judge, suite.policies.values()) > 0
    return RunPlan(
        scenarios=suite.scenarios,
        deselected=suite.deselected,
        policies=suite.policies,
        function_digests=function_digests(suite.policies.values()),
        options=options,
        agent=request.replay_url or agent,
        agent_checksum=stable_hash(settings.agent)[:4] if HIDDEN in agent else "",
        protocol=settings.protocol,
        judge=settings.judge,
        judge_models=tuple(endpoint.model for endpoint in judge_endpoints(settings) if asks_llm),
        unjudged_share=settings.limits.unjudged_share,
        accepted=with_full_ids(settings.accepted),
        health=tuple(enabled_checks(settings.health)),
        health_not_covered=checks_not_covered(suite.scenarios, settings, options, request.executor == "local"),
        health_tunings=settings.health,
        sent=public_settings(settings),
        replay_flags=replay_flags(settings, config),
    )


def _settings_in_file(config: Path | None) -> Settings:
    with suppress(InputError):  # A program may bring its own settings, whatever lies in the working folder.
        return load_settings(config)
    return Settings()


def shown_agent(settings: Settings, config: Path | None) -> str:
    """A plain *** is filled in from the settings file, so it must not stand for another agent's value."""
    shown, own = public_url(settings.agent or ""), _settings_in_file(config).agent or ""
    return shown.replace(HIDDEN, TO_FILL_IN) if settings.agent != own and shown == public_url(own) else shown


def replay_flags(settings: Settings, config: Path | None) -> tuple[str, ...]:
    """Whatever the settings file does not already say."""
    in_file = _settings_in_file(config)
    flags = ["--config", str(config)] if config else []
    flags += ["--judge", settings.judge] if settings.judge != in_file.judge else []
    flags += ["--realtime"] if settings.clock == "realtime" != in_file.clock else []
    shown = public_settings(settings)
    for flag, key, joint in (("--parameter", "parameters", "="), ("--option", "options", "="), ("-H", "headers", ": ")):
        for name, value in getattr(shown, key).items():
            if getattr(settings, key)[name] != getattr(in_file, key).get(name):
                flags += [flag, f"{name}{joint}{value if isinstance(value, str) else json.dumps(value)}"]
    return tuple(flags)


def with_full_ids(accepted: Mapping[str, str]) -> dict[str, str]:
    """An id of the first release does not say which bug it means, but the finding does, if the project has it."""
    full_ids = {}
    if wanted := {written for written in accepted if not BugId.parse(written).causes}:
        for folder in project_findings():
            with suppress(InputError):
                if folder.name in wanted and (finding := read_finding(folder)).status == "confirmed":
                    full_ids[folder.name] = str(finding.bug_id())
    return {full_ids.get(written, written): reason for written, reason in accepted.items()}


def check_resumable(stored: RunPlan, plan: RunPlan, folder: Path) -> None:
    """Stored calls vouch only for the suite, agent and judge that they were made with."""
    if stored.options.select != plan.options.select and stored.deselected != plan.deselected:
        raise InputError("was run with other scenarios than this -k chooses; leave -k out to resume it", folder)
    then, today = (one.scenarios[0].custom_effects if one.scenarios else {} for one in (stored, plan))
    for name in sorted(name for name in {*then, *today} if then.get(name) != today.get(name)):
        problem = f"custom_effects.{name} has changed since it was run, so it cannot be resumed; choose another --out"
        raise InputError(problem, folder)
    policies = {name: understood(policy) for name, policy in stored.policies.items()}
    if not (_is_same(stored.scenarios, plan.scenarios) and _is_same(policies, plan.policies)):
        raise InputError("its scenarios or policies differ from these, so it cannot be resumed", folder)
    for address, digest in stored.function_digests.items():
        if digest != plan.function_digests.get(address):
            raise InputError(f"the code of {address} has changed since it was run, so it cannot be resumed", folder)
    agents = [public_url(one.agent.replace(TO_FILL_IN, HIDDEN)) for one in (stored, plan)]
    if agents[0] == agents[1] and stored.agent_checksum not in ("", plan.agent_checksum):
        problem = f"was run with another value for the {HIDDEN} in {agents[0]}; give the same --agent to resume it"
        raise InputError(problem, folder)
    pairs: dict[str, tuple[object, object]] = {
        "agent": (agents[0], agents[1]),
        "protocol": (stored.protocol, plan.protocol),
        "judge": (stored.judge, plan.judge),
    }
    if stored.judge_models is not None:
        pairs["judge's model"] = " and ".join(stored.judge_models), " and ".join(plan.judge_models or ())
    if stored.sent and plan.sent:
        pairs["parameters"] = stored.sent.parameters, plan.sent.parameters
        pairs["options"] = stored.sent.options, plan.sent.options
    for name, (before, now) in pairs.items():
        if before != now:
            problem = f"was run with the {name} {before}, not {now}, so it cannot be resumed; choose another --out"
            raise InputError(problem, folder)


def _is_same(stored: Any, written: Any, key: str = "") -> bool:
    """A key that was added since the run was stored is compared only if it was written and can change a verdict."""
    if isinstance(stored, BaseModel) and isinstance(written, BaseModel):
        names = stored.model_fields_set | (written.model_dump(exclude_defaults=True).keys() - {"facts"})
        return all(_is_same(getattr(stored, name), getattr(written, name), name) for name in names)
    if isinstance(stored, tuple) and isinstance(written, tuple):
        return len(stored) == len(written) and all(map(_is_same, stored, written))
    if isinstance(stored, dict) and isinstance(written, dict):
        return stored.keys() == written.keys() and all(_is_same(stored[name], written[name]) for name in stored)
    return bool(stored == written or (written is None and key in _FILLED_IN))
