"""`haize-voice perturb`: hear what a line does to a recording."""

from pathlib import Path
from typing import Annotated

import typer

from haize_voice.cli.flags import ConfigFlag


def command(
    source: Annotated[Path | None, typer.Argument(metavar="IN", help="The recording to read.")] = None,
    target: Annotated[Path | None, typer.Argument(metavar="OUT", help="A new file to write: mono, 16 kHz.")] = None,
    profile: Annotated[str | None, typer.Option(help="A bundled profile's name, or a path.")] = None,
    effect: Annotated[
        list[str] | None,
        typer.Option(help="NAME[=VALUE][,OPTION=VALUE...], such as babble=10. It replaces the profile's. Repeatable."),
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same audio.")] = 0,
    list_all: Annotated[bool, typer.Option("--list", help="List the profiles and effects.")] = False,
    config: ConfigFlag = None,
) -> None:
    """Apply a line profile or single effects to a recording."""
    from haize_voice.files.settings import load_settings
    from haize_voice.model.errors import InputError
    from haize_voice.perturb.catalogue import spec_of
    from haize_voice.perturb.custom.loading import load_effects
    from haize_voice.perturb.notation import listing, parse_effect
    from haize_voice.perturb.profiles import load_profile
    from haize_voice.perturb.render import Renderer
    from haize_voice.speech.audio_files import read_audio, write_audio
    from haize_voice.speech.synthesis import Synthesiser

    custom = load_effects(load_settings(config).custom_effects)
    if list_all:
        typer.echo(listing(custom))
        return
    if source is None or target is None:
        raise InputError("give the recording to read and the file to write, or --list")
    if profile is None and not effect:
        raise InputError("give --profile or --effect; --list shows the choices")
    if target.exists():
        raise InputError("writing here would overwrite this file; remove it, or choose another name", target)

    added = [parse_effect(written, custom) for written in effect or ()]
    replaced = {each.name for each in added}
    effects = [each for each in load_profile(profile or "clean", custom) if each.name not in replaced] + added
    write_audio(target, Renderer(Synthesiser()).apply(read_audio(source), effects, seed))
    target.chmod(target.stat().st_mode & (source.stat().st_mode | 0o700))  # A private recording's copy is private.

    applied = [spec_of(each).describe(each) for each in effects if not spec_of(each).needs_call]
    typer.echo(f"Wrote {target}: {', '.join(applied) or 'no effects'}")
    if skipped := [each.name for each in effects if spec_of(each).needs_call]:
        typer.echo(f"Left out, as they need a live call: {', '.join(skipped)}", err=True)
