from pathlib import Path

import click

from analyst_app.cli.common.terminal import GALLERY, PATH, progress_bar
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.server.address import Location
from analyst_app.workflows.gallery.originals import relink


@click.command()
@click.argument("gallery", type=GALLERY)
@click.argument("folder", type=PATH)
def command(gallery: Location, folder: Path) -> None:
    """Find GALLERY's moved originals under FOLDER, by their content."""
    with progress_bar() as progress, Gallery.open(gallery, progress) as opened:
        result = relink(opened, folder, progress)
    for photo in result.lost:
        click.echo(f"Not found: {photo.origin.path} ({photo.subject})")
    click.echo(result.summary)
    if result.lost:
        raise SystemExit(1)
