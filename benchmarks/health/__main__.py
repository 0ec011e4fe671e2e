"""Measures the health checks: the faults that they name, their false alarms on sound agents, and their cost."""

import argparse
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import haize_voice
from benchmarks.health.faults import MOCKS
from benchmarks.health.server import serving
from benchmarks.health.trade import NAMES, SUITES
from benchmarks.speed.measured import measure
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.health import HEALTH_RULES

FAULT_CALLS = 24


def settings_of(trade: str) -> Path:
    return SUITES / trade / "haize-voice.yaml"


def print_findings(result: haize_voice.RunResult) -> None:
    for finding in result.findings:
        print(f"  confirmed {finding.rule.id} in {finding.scenario.name}: {finding.result.reason}")
    for finding in result.summary.findings:
        if not finding.fails_run:
            print(f"  {'open' if finding.open else finding.status} {finding.rule} in {finding.scenario}")
    for problem in result.summary.problems:
        print(f"  error: {problem}")


def is_named(name: str, arguments: argparse.Namespace) -> bool:
    mock, check, out = MOCKS[name], name.partition(":")[0], arguments.out / name.replace(":", "-")
    protocol = arguments.protocol or mock.protocol
    with serving(name, arguments.seed, out.with_suffix(".log"), protocol == "twilio") as url:
        run = partial(haize_voice.run, SUITES / mock.trade, url, protocol=protocol, settings=settings_of(mock.trade))
        result = run(calls=FAULT_CALLS, seed=arguments.seed, shrink=False, out=out, max_failures=1)
        # A run can stop only at a count of findings, so one of another rule means going on.
        while not (named := any(each.rule.id == check for each in result.findings)):
            if result.summary.stopped != "max_failures":
                break
            result = run(out=out, resume=True, max_failures=len(result.findings) + 1)
    calls = result.summary.calls
    print(f"{name}: {'named' if named else 'MISSED'} in {calls.search} search calls, of {calls.total} on {protocol}")
    print_findings(result)
    return named


def faults(arguments: argparse.Namespace) -> None:
    names = [name for name in MOCKS if not arguments.ids or {name, name.partition(":")[0]} & set(arguments.ids)]
    missed = [name for name in names if not is_named(name, arguments)]
    print(f"{len(names) - len(missed)} of {len(names)} mocks gave a confirmed finding that names the fault.")
    if missed:
        print("Missed:", *missed)


def sound(arguments: argparse.Namespace) -> None:
    names = [arguments.agent] if arguments.agent else NAMES
    searched, confirmed, outcomes = 0, 0, Counter[tuple[str, str]]()
    for index, name in enumerate(names):
        if not (share := len(range(index, arguments.calls, len(names)))):
            continue
        out, protocol, seed = arguments.out / name, arguments.protocol or "native", arguments.seed
        with serving(name, seed, out.with_suffix(".log"), protocol == "twilio") as url:
            result = haize_voice.run(
                SUITES / name, url, protocol=protocol, settings=settings_of(name), calls=share, seed=seed, out=out
            )
        calls = result.summary.calls
        print(
            f"{name}: exit {result.exit_code}; {calls.search} search calls, of {calls.total}; "
            f"{calls.unjudged} unjudged, {calls.derailed} derailed; {result.summary.call_minutes:.0f} call-minutes"
        )
        print_findings(result)
        searched += calls.search
        confirmed += sum(finding.rule.id in HEALTH_RULES for finding in result.findings)
        for call in RunFolder(out).calls():
            if call.purpose == "search":
                found = {each.rule: each.outcome for each in (*call.verdict.health, *call.verdict.health_hits)}
                outcomes.update((dict.fromkeys(call.verdict.health_passed, "passed") | found).items())
                for hit in call.verdict.health_hits:
                    print(f"  hit {hit.rule} on call {call.number}: {hit.reason}")
    print(f"{'Search calls':32}   hits passed unjudged")
    for check in HEALTH_RULES:
        print(
            f"{check:32} {outcomes[check, 'violated']:6} {outcomes[check, 'passed']:6} {outcomes[check, 'unjudged']:8}"
        )
    print(f"{confirmed} confirmed health findings in {searched} search calls.")


def cost(arguments: argparse.Namespace) -> None:
    """Each run has a process and empty caches of its own. The seeds and one call at a time make the calls the same."""

    def measured(calls: int, *flags: str):
        with serving(arguments.agent, 1, arguments.out / "agent.log") as url:
            suite = (SUITES / arguments.agent, "--config", settings_of(arguments.agent), "--agent", url)
            search = ("--strategy", "random", "--calls", calls, "--triage-calls", 0, "--concurrency", 1)
            return measure("run", *suite, *search, *flags)

    measured(1)  # Whatever is fitted or converted on first use belongs to neither run.
    off, on = measured(arguments.calls, "--no-health"), measured(arguments.calls)
    for label, run in (("Without the checks", off), ("With them", on)):
        print(f"{label}: ", end="")
        run.print_context()
    same = sum(a.duration_ms == b.duration_ms for a, b in zip(off.conditions, on.conditions, strict=False))
    print(f"{same} of {len(on.conditions)} calls had the same length in both runs.")
    print(f"The checks add {(on.cost.cpu_s - off.cost.cpu_s) / on.summary.call_minutes:.2f} CPU s a call-minute.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.health", description=__doc__)
    commands = parser.add_subparsers(required=True)
    parsers = {command: commands.add_parser(command.__name__) for command in (faults, sound, cost)}
    for command, each in parsers.items():
        each.set_defaults(command=command, ids=(), out=None)
    for each in (parsers[faults], parsers[sound]):
        each.add_argument("--out", type=Path, help="keeps the runs and the agents' logs; by default a new folder")
        each.add_argument("--seed", type=int, default=1)
        each.add_argument("--protocol", choices=["native", "twilio"], help="native is lockstep, and twilio real time")
    parsers[faults].add_argument("ids", nargs="*", metavar="ID", help="by default, all")
    parsers[sound].add_argument("--calls", type=int, required=True, help="search calls, shared among the agents")
    parsers[sound].add_argument("--agent", choices=NAMES)
    parsers[cost].add_argument("--calls", type=int, default=40)
    parsers[cost].add_argument("--agent", choices=NAMES, default="movers")
    arguments = parser.parse_args()
    if unknown := set(arguments.ids) - {*MOCKS, *HEALTH_RULES}:
        parser.error(f"no mock for {', '.join(sorted(unknown))}; choose from {', '.join(MOCKS)}")
    arguments.out = arguments.out or Path(tempfile.mkdtemp(prefix="health-"))
    arguments.out.mkdir(parents=True, exist_ok=True)
    if any(arguments.out.iterdir()):
        parser.error(f"{arguments.out} is not empty")
    sys.stdout.reconfigure(line_buffering=True)
    print(f"Writing to {arguments.out}")
    arguments.command(arguments)


if __name__ == "__main__":
    main()
