"""The options that say where in a file a picture is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from analyst_app.base.errors import ChoiceNeeded, Refusal
from analyst_app.cli.common.terminal import Command
from analyst_app.evidence.picture import Origin

_OPTIONS: dict[str, dict[str, Any]] = {
    "frame": {"type": click.IntRange(0), "help": "A video's frame, from 0."},
    "stream": {"type": click.IntRange(1), "help": "Which camera of a video, from 1."},
    "page": {"type": click.IntRange(1), "help": "Of a PDF or a TIFF, from 1."},
    "member": {"metavar": "PATH", "help": "A file in a zip, such as day1/inner.zip/3.jpg."},
}
PLACES = tuple(_OPTIONS)


def place_options(*names: str, multiple: bool = False) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        for name in reversed(names):
            command = click.option(f"--{name}", multiple=multiple, **_OPTIONS[name])(command)
        return command

    return add


def place_as_json(origin: Origin) -> dict[str, object]:
    """Only what applies to this picture."""
    names = ("member", "page", "stream", "field", "aspect", "aspect_assumed", "recorded_at")
    damage = {"damage": vars(origin.damage)} if origin.damage else {}
    return {name: value for name in names if (value := getattr(origin, name))} | damage


@contextmanager
def naming_options() -> Iterator[None]:
    """Workflows name no option, since the window shows their messages too."""
    try:
        yield
    except ChoiceNeeded as needed:
        known = {option.name for option in click.get_current_context().command.params}
        ways = " or ".join(f"--{way}" for way in needed.ways if way in known)
        raise Refusal(f"{needed} Use {ways}." if ways else str(needed)) from needed
