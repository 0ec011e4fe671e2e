"""haize-voice compare"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from haize_voice.cli.flags import AgentFlags, QuietFlag, with_flag_groups


@with_flag_groups
def command(
    old: Annotated[Path, Argument(help="The earlier run's folder.")],
    new: Annotated[Path, Argument(help="The later run's folder.")],
    agent: AgentFlags,
    replay: Annotated[
        bool, Option("--replay", help="Redial the old bugs that the new run did not retest. --agent implies it.")
    ] = False,
    out: Annotated[
        Path | None, Option(help="Where to write compare.md and compare.html. [default: NEW]", metavar="DIR")
    ] = None,
    quiet: QuietFlag = False,
) -> None:
    """List new, remaining and fixed bugs, and changes in task success and latency. Exits 1 for a new bug."""
    from haize_voice.campaign.replaying import replay_findings
    from haize_voice.campaign.stopping import run_to_the_end
    from haize_voice.reports.compare.bug_changes import untested_findings
    from haize_voice.reports.compare.comparison import RunComparison
    from haize_voice.reports.compare.formats import print_comparison, write_comparison
    from haize_voice.reports.compare.stored import ComparedRun
    from haize_voice.reports.console import say_aside
    from haize_voice.reports.progress import Progress

    before, after = ComparedRun.read(old, agent.config), ComparedRun.read(new, agent.config)
    replays = []
    if (replay or agent.agent) and (wanted := set(untested_findings(before, after)) & before.findings.keys()):
        with Progress(quiet) as progress:
            replays = run_to_the_end(replay_findings(old, agent.settings(), None, progress.show, ids=wanted))
    comparison = RunComparison(before, after, replays)
    print_comparison(comparison)
    write_comparison(comparison, out or new)
    say_aside(f"Wrote compare.md and compare.html in {out or new}")
    raise Exit(comparison.exit_code)
