"""Every command and link in the manual must exist."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from haize_voice.cli import build_app

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
PAGES = [*sorted((ROOT / "docs").glob("*.md")), ROOT / "benchmarks" / "README.md"]


def commands_in(page):
    for block in re.findall(r"^```(?:sh|bash|console)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        for line in block.replace("\\\n", " ").splitlines():
            if found := re.match(r"(?:\$ )?(?:\w+=\S+ )*(?:\.venv/bin/)?haize-voice (.*)", line):
                yield shlex.split(re.split(r" [>|&]", found[1])[0], comments=True)


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors_in(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_in(target))


@pytest.mark.parametrize("page", [README, ROOT / "CHANGELOG.md", *PAGES], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)", prose_of(page))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_pages_named_in_the_source_exist():
    sources = [*(ROOT / "haize_voice").rglob("*.py"), *(ROOT / "examples").glob("*.yml")]
    named = {page for source in sources for page in re.findall(r"docs/[\w-]+\.md", source.read_text("utf-8"))}
    assert {page for page in named if not (ROOT / page).exists()} == set()


def test_the_benchmarks_page_names_real_scripts():
    scripts = re.findall(r"(\w+\.py)\b", (ROOT / "benchmarks" / "README.md").read_text())
    assert scripts
    assert [script for script in scripts if not (ROOT / "benchmarks" / script).exists()] == []


def test_every_documented_command_parses():
    commands = typer.main.get_command(build_app()).commands
    documented = [words for page in [README, *PAGES] for words in commands_in(page) if words != ["--help"]]
    for name, *arguments in documented:
        commands[name].make_context(name, arguments)
    assert {name for name, *_ in documented} == set(commands), "each command needs an example in the manual"


def test_the_readme_lists_every_page():
    readme = README.read_text()
    assert [page for page in PAGES if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


def test_the_manual_is_under_20_000_words():
    """Counted as `wc -w` counts. To add to a full manual, leave out something that matters less."""
    words = {page.name: len(page.read_text("utf-8").split()) for page in [README, *(ROOT / "docs").glob("*.md")]}
    assert sum(words.values()) < 20_000, words
