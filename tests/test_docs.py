"""Every command and link in the manual must exist."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from haize_voice.cli import build_app

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands_in(page):
    for block in re.findall(r"^```(?:sh|bash|console)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        for line in block.replace("\\\n", " ").splitlines():
            if found := re.match(r"(?:\$ )?(?:\w+=\S+ )*(?:\.venv/bin/)?haize-voice (.*)", line):
                yield shlex.split(re.split(r" [>|&]", found[1])[0], comments=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_documented_command_parses():
    commands = typer.main.get_command(build_app()).commands
    documented = [words for page in PAGES for words in commands_in(page) if words != ["--help"]]
    for name, *arguments in documented:
        commands[name].make_context(name, arguments)
    assert {name for name, *_ in documented} == set(commands)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
