"""`analyst-app [GALLERY_OR_CASE]`."""

from pathlib import Path

import click

from analyst_app import ui
from analyst_app.base.errors import Refusal
from analyst_app.cli.common.terminal import GALLERY
from analyst_app.storage.server.address import Location


@click.command()
@click.argument("folder", metavar="[GALLERY_OR_CASE]", required=False, type=GALLERY)
def command(folder: Location | None) -> None:
    """Open the window."""
    if isinstance(folder, Path) and not folder.exists():
        raise click.UsageError(f"“{folder}” is neither a command nor a folder.")
    if isinstance(folder, Path) and not folder.is_dir():
        raise Refusal(f"{folder} is a file. A gallery or a case is a folder.")
    ui.launch(folder)
