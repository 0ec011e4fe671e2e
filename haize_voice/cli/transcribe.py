"""`haize-voice transcribe`: the listening stage alone."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[Path, typer.Argument(help="WAV, FLAC, MP3, M4A or Ogg.")],
    model: Annotated[str, typer.Option(help="A Whisper size, a hub id or a folder.")] = "small",
    backend: Annotated[str, typer.Option(help="ctranslate2, faster-whisper or openai-whisper.")] = "ctranslate2",
    channel: Annotated[int | None, typer.Option(help="0 is left, 1 is right. [default: all, mixed]")] = None,
) -> None:
    """Print the words in an audio file, and say where they could not be made out."""
    from haize_voice.model.errors import InputError
    from haize_voice.speech.audio_files import read_audio, read_channels
    from haize_voice.speech.recognition import load_listener

    if channel is None:
        audio = read_audio(file)
    else:
        channels = read_channels(file)
        if not 0 <= channel < len(channels):
            raise InputError(f"there is no channel {channel}: they count from 0, and it has {len(channels)}", file)
        audio = channels[channel]
    listener = load_listener(model, backend).private()
    heard = listener.hear(audio)
    typer.echo("".join(filter(str.isprintable, heard.text)))
    if heard.unclear:
        spans = ", ".join(
            f"{start / 1000:.1f} to {end / 1000:.1f} s" for start, end in listener.unclear_spans_ms(audio)
        )
        typer.echo(f"The speech from {spans} is unclear or not English, so words may be missing or wrong.", err=True)
    elif not heard.text:
        typer.echo("No speech was found.", err=True)
