"""haize-voice run"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from haize_voice.cli.flags import AgentFlags, CampaignFlags, VoicesFlag, voice_names, with_flag_groups
from haize_voice.model.run_defaults import CALLS, REGIME, STRATEGY, TRIAGE_CALLS, ExecutorName


@dataclass(frozen=True)
class RunFlags(CampaignFlags):
    strategy: Annotated[
        str | None,
        Option(help=f"guided, random, mcts, embedding, gradient, llm, dspy or file.py:Class. [default: {STRATEGY}]"),
    ] = None
    regime: Annotated[
        Literal["fuzz", "adversarial"] | None, Option(help=f"Ordinary callers, or scheming ones. [default: {REGIME}]")
    ] = None
    calls: Annotated[
        int | None, Option(min=1, help=f"Search calls, each scenario's clean call among them. [default: {CALLS}]")
    ] = None
    triage_calls: Annotated[
        int | None, Option(min=0, help=f"Calls for confirming and shrinking. [default: {TRIAGE_CALLS}]")
    ] = None
    exitfirst: Annotated[bool, Option("--exitfirst", "-x", help="The same as --max-failures 1.")] = False
    max_failures: Annotated[
        int | None, Option(min=0, help="Stop at N confirmed findings that are not accepted; 0 never.", metavar="N")
    ] = None
    shrink: Annotated[bool | None, Option(help="Reduce each confirmed finding, as it does by default.")] = None
    start_from: Annotated[list[Path] | None, Option(help="An earlier run or findings to try.", metavar="DIR")] = None
    executor: Annotated[ExecutorName, Option(help="Where calls are placed.")] = "local"


@with_flag_groups
def command(
    suite: Annotated[str, Argument(help="A scenario file, a folder of them or a bundled name.")],
    agent: AgentFlags,
    flags: RunFlags,
    voices: VoicesFlag = None,
) -> None:
    """Fuzz an agent."""
    request = flags.request(suite=suite, settings=agent.settings(), config=agent.config, voices=voice_names(voices))
    from haize_voice.api import fuzz_and_report
    from haize_voice.reports.terminal import print_run

    result = fuzz_and_report(request)
    print_run(result.folder, result.summary)
    raise Exit(result.exit_code)
