from pathlib import Path

import click

from analyst_app.base.wording import counted
from analyst_app.cli.common.output import destination, force_option
from analyst_app.cli.common.terminal import GALLERY, PATH, progress_bar, warn
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.server.address import Location
from analyst_app.workflows.export.face_list import export_face_list


@click.command()
@click.argument("gallery", type=GALLERY)
@click.option("-o", "--output", type=PATH, required=True, help="The CSV file to write.")
@force_option
def command(gallery: Location, output: Path, force: bool) -> None:
    """Write GALLERY's photos, people, points and details as a face list."""
    to = destination(output, force)
    with progress_bar() as progress, Gallery.open(gallery, progress) as opened:
        count, warnings = export_face_list(opened, to, progress=progress)
    for warning in warnings:
        warn(warning)
    click.echo(f"Wrote {counted(count, 'photo')} to {output}.")
