"""The manual's links lead somewhere, and its commands and options exist."""

import re
import shlex
from pathlib import Path

import click

from analyst_app.cli.main import main

ROOT = Path(__file__).parents[2]
PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md"))
}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = PAGES[ROOT / "README.md"]
    assert [it.name for it in (ROOT / "docs").glob("*.md") if f"/{it.name})" not in readme] == []


def test_every_command_line_parses():
    text = "\n".join(PAGES.values()).replace("\\\n", " ")
    blocks = re.findall(r"^analyst-app ([a-z].*)", text, re.MULTILINE)
    inline = re.findall(r"`analyst-app ([a-z][^`]*)`", text)
    assert len(blocks) > 30
    for line in (*blocks, *inline):
        command, words = main, shlex.split(line, comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        assert command, line
        *_, extra, _ = command.make_parser(click.Context(command)).parse_args(words)
        assert extra == [], line
