"""`haize-voice import`: a recorded call becomes a scenario."""

from pathlib import Path
from typing import Annotated

import typer

from haize_voice.cli.flags import ConfigFlag, given_facts


def command(
    recording: Annotated[Path, typer.Argument(help="A stereo call, or the caller's side of one.")],
    out: Annotated[Path, typer.Option(help="The folder for the scenario and its clips.")],
    agent_audio: Annotated[Path | None, typer.Option(help="The agent's side, where each side has a file.")] = None,
    caller_channel: Annotated[
        int | None, typer.Option(min=0, help="The caller's channel: 0 is left, 1 is right. By default the words tell.")
    ] = None,
    policy: Annotated[str, typer.Option(help="A bundled name or a path.")] = "collections",
    fact: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A fact of the call; repeatable.")
    ] = None,
    mask: Annotated[bool, typer.Option(help="Replace names, addresses and numbers with made-up ones.")] = True,
    name: Annotated[list[str] | None, typer.Option(help="A further name to replace; repeatable.")] = None,
    config: ConfigFlag = None,
) -> None:
    """Turn a recorded call into a scenario that replays the real caller's voice."""
    from haize_voice.files.settings import load_settings
    from haize_voice.recordings.channels import ChannelLayout
    from haize_voice.recordings.importing import ImportRequest, import_call

    if name and not mask:
        raise typer.BadParameter("it cannot go with --no-mask", param_hint="--name")
    if recording.suffix.lower() in (".txt", ".json", ".jsonl", ".csv", ".vtt", ".srt"):
        raise typer.BadParameter("import takes a call's audio; `haize-voice judge` reads transcripts")
    request = ImportRequest(
        recording=recording,
        out=out,
        policy=policy,
        layout=ChannelLayout(agent_audio, caller_channel),
        facts=given_facts(fact),
        mask=mask,
        names=name or (),
    )
    imported = import_call(request, load_settings(config).models)
    typer.echo(f"Wrote {imported.path}, with {imported.turns} caller turn(s). Check its text and inferred acts.")
    if imported.missing_facts:
        typer.echo(
            f"Some rules stay unjudged until you add these facts: {', '.join(imported.missing_facts)}.", err=True
        )
    if mask:
        typer.echo("Names, addresses, numbers and dates were replaced by made-up ones.", err=True)
    else:
        typer.echo("Nothing was masked: these files hold a real person's details.", err=True)
    if imported.clips:
        typer.echo(f"The voice in the {imported.clips} clip(s) is still the customer's own.", err=True)
