from pathlib import Path

import click

from analyst_app.base.wording import counted
from analyst_app.cli.terminal import PATH, progress_bar
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.curate import export_face_list


@click.command()
@click.argument("gallery", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="The CSV file to write.")
def command(gallery: Path, output: Path) -> None:
    """Write GALLERY's photos, people, points and details as a face list."""
    with Gallery.open(gallery) as opened, progress_bar() as progress:
        count = export_face_list(opened, output, progress)
    click.echo(f"Wrote {counted(count, 'photo')} to {output}.")
