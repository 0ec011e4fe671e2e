"""Writes lines to a terminal. Text is never read as markup, and is never folded, so that commands can be pasted."""

from rich.console import Console
from rich.text import Text

from haize_voice.reports.wording import printable


def say(*parts: str | tuple[str, str], console: Console | None = None) -> None:
    """Each part is text, or text and a style."""
    styled = [(printable(part), "") if isinstance(part, str) else (printable(part[0]), part[1]) for part in parts]
    (console or Console()).print(Text.assemble(*styled), soft_wrap=True)


def say_field(label: str, text: str, style: str = "") -> None:
    """One labelled line of a finding, if there is anything to say."""
    if text:
        say((f"  {label:<9}", "dim"), (text, style))


def say_aside(text: str) -> None:
    """On standard error, which keeps it out of a command's results."""
    say(text, console=Console(stderr=True))
