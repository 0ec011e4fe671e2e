"""Says which planted bugs a run found. Only this file looks inside the agents."""

import json
from pathlib import Path
from types import ModuleType

from benchmarks.goals.loading import load_agent
from haize_voice.model.finding import Finding
from haize_voice.model.task import TASK
from haize_voice.triage.finding_folder import finding_folders, read_finding


def bugs_at_work(agent: ModuleType, finding: Finding) -> set[str]:
    """Those without which the agent would have answered otherwise on the finding's call."""
    turns = finding.call.take.transcript.turns
    heard = [{"role": "user", "content": turn.protocol_text or turn.text} for turn in turns if turn.speaker == "caller"]
    openings = [heard[:length] for length in range(len(heard) + 1)]
    replies = [agent.reply(opening) for opening in openings]
    without = {bug: agent.make_reply(frozenset(agent.BUGS) - {bug}) for bug in agent.BUGS}
    return {bug for bug, reply in without.items() if [reply(opening) for opening in openings] != replies}


def score(folder: Path, run: Path, is_twin: bool) -> str:
    """A finding counts for a bug that was at work in it and that breaks its rule, or for the only one at work."""
    agent = load_agent(folder)
    rules = {bug["name"]: bug["rule"] for bug in json.loads((folder / "bugs.json").read_text())}
    found: set[str] = set()
    false = {"confirmed": 0, "review": 0}
    for finding in map(read_finding, finding_folders(run)):
        if finding.status not in false:
            continue
        at_work = set() if is_twin else bugs_at_work(agent, finding)
        rule = "outcome" if finding.rule == TASK else finding.rule.text
        credited = {bug for bug in at_work if rules[bug] == rule} or (at_work if len(at_work) == 1 else set())
        found |= credited
        false[finding.status] += not at_work
        print(f"  {finding.id} {finding.status} {finding.rule.id} {finding.result.slot}: {sorted(credited or at_work)}")
    bugs = "" if is_twin else f"{len(found)} of {len(rules)} bugs, missing {sorted(rules.keys() - found)}; "
    return f"{bugs}with no bug at work: {false['confirmed']} confirmed, {false['review']} in review"
