import click

from analyst_app.cli.common.terminal import GALLERY, progress_bar, warn
from analyst_app.storage.gallery import Gallery, Location
from analyst_app.workflows.gallery.copying import copy_gallery


@click.command()
@click.argument("gallery", type=GALLERY)
@click.argument("target", type=GALLERY)
def command(gallery: Location, target: Location) -> None:
    """Copy GALLERY to a server or back, with its ids, log and seals.

    TARGET is a new folder, or the postgresql:// URL of an empty database.
    """
    with progress_bar() as progress, Gallery.open(gallery, progress) as opened:
        state, warnings = copy_gallery(opened, target, progress)
    for warning in warnings:
        warn(warning)
    click.echo(f"{target} now has {state.summary}. An erasure from one does not reach the other.")
