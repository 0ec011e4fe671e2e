"""`haize-voice draft`: scenarios from a policy."""

from pathlib import Path
from typing import Annotated

import typer

from haize_voice.cli.flags import ConfigFlag


def command(
    policy: Annotated[str, typer.Option(help="A bundled name or a path.")],
    agent_description: Annotated[str, typer.Option(help="What the agent does, in a sentence or two.")],
    out: Annotated[Path, typer.Option(help="The folder for the scenarios. No file in it is overwritten.")],
    config: ConfigFlag = None,
) -> None:
    """Draft an editable scenario for each rule of a policy. With `llm.caller` set, a model helps to word them."""
    from haize_voice.campaign.budget import requests_notice
    from haize_voice.files.policies import load_policy
    from haize_voice.files.settings import load_settings
    from haize_voice.reports.console import say_aside
    from haize_voice.scaffold.drafting.files import draft_scenarios

    settings = load_settings(config)
    if settings.llm.caller:
        say_aside(requests_notice(settings, [settings.llm.caller], len(load_policy(policy).enabled_rules)))
    drafts = draft_scenarios(policy, agent_description, out, settings)
    for path in drafts.kept:
        typer.echo(f"Left {path} as it was.")
    if drafts.written:
        typer.echo(
            f"Wrote {len(drafts.written)} scenario(s) to {out}. Their facts are made up: edit them before a run."
        )
    for path in drafts.unfinished:
        typer.echo(f"{path} has a turn marked EDIT, which needs your words.", err=True)
