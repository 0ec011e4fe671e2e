"""haize-voice init"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from haize_voice.cli.agent import DEFAULT_PORT


def command(
    folder: Annotated[Path, Argument(help="Where to write it.", metavar="[DIR]")] = Path(),
    agent: Annotated[str | None, Option(help="The agent's URL. [default: the bundled agent's]", metavar="URL")] = None,
    protocol: Annotated[str, Option(help="native, twilio, pcm, openai-chat...")] = "native",
    policy: Annotated[str, Option(help="collections or support.")] = "collections",
) -> None:
    """Write a starter project: settings, a policy and scenarios. Nothing is overwritten."""
    from haize_voice.reports.diagnosis import print_starter
    from haize_voice.scaffold.starter.project import write_project

    print_starter(write_project(folder, agent, protocol, policy, DEFAULT_PORT))
