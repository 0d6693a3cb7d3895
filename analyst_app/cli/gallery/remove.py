from pathlib import Path

import click

from analyst_app.base.wording import counted
from analyst_app.cli.terminal import PATH
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.curate import remove_people


@click.command()
@click.argument("gallery", type=PATH)
@click.argument("subjects", nargs=-1, required=True)
def command(gallery: Path, subjects: tuple[str, ...]) -> None:
    """Erase the people named SUBJECTS from GALLERY, for good. Their original files are kept."""
    with Gallery.open(gallery) as opened:
        people = {opened.person_named(subject).id for subject in subjects}
        remove_people(opened, people)
        state = opened.state()
    click.echo(
        f"Erased {counted(len(people), 'person', 'people')}. {gallery} now has {state.summary}."
    )
