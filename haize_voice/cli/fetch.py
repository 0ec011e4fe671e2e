"""haize-voice fetch"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from haize_voice.cli.flags import AgentFlags, ConfigFlag, JudgeFlag, QuietFlag, VoicesFlag, voice_names

_SUITE_HELP = "A scenario file, a folder of them or a bundled name. [default: ./scenarios, else the demo]"


def command(
    suite: Annotated[str | None, Argument(help=_SUITE_HELP)] = None,
    protocol: Annotated[str | None, Option(help="A text protocol needs no speech models.")] = None,
    strategy: Annotated[str | None, Option(help="The search strategy, if it has a model of its own.")] = None,
    voices: VoicesFlag = None,
    judge: JudgeFlag = None,
    config: ConfigFlag = None,
    quiet: QuietFlag = False,
) -> None:
    """Download and convert the models now, for a CI image or a machine with no network."""
    from haize_voice.campaign.fetching import fetch_models
    from haize_voice.campaign.suite import read_suite
    from haize_voice.campaign.voice_choice import check_chosen_voices
    from haize_voice.reports.console import say
    from haize_voice.reports.progress import Progress
    from haize_voice.search.registry import find_strategy

    settings = AgentFlags(protocol=protocol, judge=judge, config=config).settings()
    if strategy:
        find_strategy(strategy)
    own = (config.parent if config else Path()) / "scenarios"
    chosen = suite or (own if any(own.rglob("*.y*ml")) else None)
    settings = settings.model_copy(update={"voices": tuple(voice_names(voices) or ()) or settings.voices})
    read = read_suite(chosen or "demo", settings)
    check_chosen_voices(settings.voices or (), read.scenarios)
    with Progress(quiet) as progress:
        # With no suite to go by, any policy may follow.
        names = fetch_models(read, settings, strategy, chosen is None, progress.show)
    say(f"Ready, also with HF_HUB_OFFLINE=1: {', '.join(names)}.")
