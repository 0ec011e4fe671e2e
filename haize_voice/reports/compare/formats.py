"""A comparison in the terminal, in Markdown and as a page."""

from pathlib import Path

from haize_voice.files.stored import write_bytes
from haize_voice.reports.compare.comparison import RunComparison
from haize_voice.reports.console import say, say_field
from haize_voice.reports.html.document import document_values, templates
from haize_voice.reports.markdown_blocks import escaped, table

_STYLES = {0: "bold green", 1: "bold red", 2: "bold yellow"}


def print_comparison(comparison: RunComparison) -> None:
    for part in comparison.tables:
        say((part.title, "bold"), (f". {part.note}" if part.note else "", "dim"))
        for first, *cells in part.rows:
            say(" ", first)
            for head, cell in zip(part.heads[1:], cells, strict=True):
                say_field(head.lower(), cell and f" {cell}")
        say()
    say((f"{comparison.advice}. ", _STYLES[comparison.exit_code]), comparison.counts)


def write_comparison(comparison: RunComparison, folder: Path) -> None:
    blocks = [f"## haize-voice: {comparison.advice}", escaped(f"{comparison.title}: {comparison.counts}")]
    for part in comparison.tables:
        blocks += filter(None, (f"### {part.title}", escaped(part.note), table(part.heads, part.rows)))
    write_bytes(folder / "compare.md", ("\n\n".join(blocks) + "\n").encode())
    page = templates().get_template("compare.html").render(document_values(), comparison=comparison)
    write_bytes(folder / "compare.html", page.encode())
