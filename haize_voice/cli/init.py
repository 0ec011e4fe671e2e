"""haize-voice init"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from haize_voice.cli.agent import DEFAULT_PORT

_STARTER_CALLS = 20
_PROMPTED_CALLS = 300


def command(
    folder: Annotated[Path, Argument(help="Where to write it.", metavar="[DIR]")] = Path(),
    prompt: Annotated[Path | None, Option(help="The agent's system prompt.", metavar="FILE")] = None,
    rules: Annotated[Path | None, Option(help="Its rules, in plain English.", metavar="FILE")] = None,
    facts: Annotated[Path | None, Option(help="A test account's details, as name: value.", metavar="FILE")] = None,
    goals: Annotated[Path | None, Option(help="Test cases that describe callers in prose.", metavar="FILE")] = None,
    agent: Annotated[str | None, Option(help="The agent's URL. [default: the bundled agent's]", metavar="URL")] = None,
    protocol: Annotated[str, Option(help="native, twilio, pcm, openai-chat...")] = "native",
    policy: Annotated[str | None, Option(help="With no files, the example: collections or support.")] = None,
) -> None:
    """Write a project from your agent's prompt, rules and test account; or an example. Nothing is overwritten.

    With any of these files, it places a few calls to learn what the agent asks.
    """
    from haize_voice.reports.diagnosis import print_starter

    if not (prompt or rules or facts or goals):
        from haize_voice.scaffold.starter.project import write_project

        print_starter(write_project(folder, agent, protocol, policy or "collections", DEFAULT_PORT), _STARTER_CALLS)
        return
    from haize_voice.campaign.stopping import run_to_the_end
    from haize_voice.model.errors import InputError
    from haize_voice.reports.progress import Progress
    from haize_voice.scaffold.prompted.project import Sources, write_prompted_project

    if policy:
        raise InputError("--policy chooses an example project, so it cannot go with your own files; use --rules")
    with Progress() as progress:
        sources = Sources(prompt, rules, facts, goals)
        project = run_to_the_end(write_prompted_project(folder, agent, protocol, sources, progress.show))
    print_starter(project, _PROMPTED_CALLS)
