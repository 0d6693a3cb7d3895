"""`analyst-app [GALLERY_OR_CASE]`."""

from pathlib import Path

import click

from analyst_app import ui
from analyst_app.base.errors import Refusal


@click.command()
@click.argument(
    "folder", metavar="[GALLERY_OR_CASE]", required=False, type=click.Path(path_type=Path)
)
def command(folder: Path | None) -> None:
    """Open the window."""
    if folder and not folder.exists():
        raise click.UsageError(f"“{folder}” is neither a command nor a folder.")
    if folder and not folder.is_dir():
        raise Refusal(f"{folder} is a file. A gallery or a case is a folder.")
    ui.launch(folder)
