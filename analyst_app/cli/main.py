"""The `analyst-app` entry point: finds the command and turns failures into sentences."""

import importlib
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from analyst_app import __version__
from analyst_app.base.errors import describe, telling_uncaught

# Each is `command` in its module, which is imported only when it is called.
COMMANDS = {
    "case": "case.details",
    "compare": "compare",
    "copy": "gallery.copy",
    "demo": "demo",
    "duplicates": "gallery.duplicates",
    "enroll": "gallery.enroll",
    "evaluate": "methods.evaluate",
    "export": "gallery.export",
    "find": "evidence.find",
    "locate": "locate",
    "models": "methods.models",
    "open": "open",
    "papers": "methods.papers",
    "recheck": "evidence.recheck",
    "relink": "gallery.relink",
    "remove": "gallery.remove",
    "repeat": "case.repeat",
    "report": "case.report",
    "search": "search",
    "train": "methods.train",
    "triage": "evidence.triage",
    "verify": "verify",
}


@contextmanager
def _failing_in_sentences() -> Iterator[None]:
    try:
        with telling_uncaught(lambda sentence: click.ClickException(sentence).show()):
            yield
    except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
        raise
    except Exception as error:
        raise click.ClickException(describe(error)) from error


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # Click would take image[1].pgm for image1.pgm, and a person's name for a pattern.
        return super().main(*args, windows_expand_args=False, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"analyst_app.cli.{COMMANDS[cmd_name]}")
        command: click.Command = module.command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names_folder = len(args) == 1 and args[0] not in COMMANDS and not args[0].startswith("-")
        with _failing_in_sentences():  # The help page imports every command.
            return super().parse_args(ctx, ["open", *args] if names_folder or not args else args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failing_in_sentences():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="analyst-app")
def main() -> None:
    """Face Analyst: search a gallery of known people for a face. A candidate is a lead, never an
    identification.

    With no command, or with a gallery or a case, it opens the window. A gallery is a folder or a
    postgresql:// URL.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot spell must not stop the output.
        sys.stdout.reconfigure(errors="backslashreplace")


def window() -> None:
    """`face-analyst [GALLERY_OR_CASE]`, for which Windows opens no console.

    A folder that cannot be opened is therefore left for the window to report.
    """
    from analyst_app import ui
    from analyst_app.storage.server.address import located

    try:
        ui.launch(located(sys.argv[1]) if sys.argv[1:] else None)
    except Exception as error:
        sys.exit(describe(error))
