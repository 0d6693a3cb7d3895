import click

from analyst_app.base.wording import counted
from analyst_app.cli.common.terminal import GALLERY, progress_bar
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.server.address import Location
from analyst_app.workflows.gallery.curate import remove_people


@click.command()
@click.argument("gallery", type=GALLERY)
@click.argument("subjects", nargs=-1)
@click.option(
    "--id", "ids", multiple=True, metavar="ID", help="A person_id, as search and export give it."
)
def command(gallery: Location, subjects: tuple[str, ...], ids: tuple[str, ...]) -> None:
    """Erase the people named SUBJECTS from GALLERY, for good. Their original files are kept.

    A name that several people have is refused: choose among them with --id.
    """
    if not subjects and not ids:
        raise click.UsageError("Give the name or the --id of at least one person.")
    with progress_bar() as progress, Gallery.open(gallery, progress) as opened:
        chosen = (*map(opened.person_named, subjects), *map(opened.person_with_id, ids))
        people = {person.id for person in chosen}
        remove_people(opened, people)
        state = opened.state()
    click.echo(
        f"Erased {counted(len(people), 'person', 'people')}. {gallery} now has {state.summary}."
    )
