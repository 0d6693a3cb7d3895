"""`analyst-app find`."""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from analyst_app.base.progress import Progress
from analyst_app.cli.common.probe import probe_options, probe_views
from analyst_app.cli.common.terminal import (
    GALLERY,
    PATH,
    json_option,
    paths_argument,
    print_json,
    print_table,
    progress_bar,
)
from analyst_app.cli.evidence.sightings import sighting_as_json
from analyst_app.storage.case import Case
from analyst_app.storage.case.history import History
from analyst_app.storage.case.tracks import sighting_of
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.evidence import whereabouts
from analyst_app.workflows.evidence.find import CAUTION, Appearance, Wanted, find
from analyst_app.workflows.search.query import DEFAULT_TOP


@click.command()
@click.argument("case_folder", metavar="CASE", type=PATH)
@paths_argument("photos", "[PHOTO]...")
@probe_options
@click.option("--gallery", type=GALLERY, help="In place of a photo: the gallery of the person.")
@click.option("--person", metavar="NAME", help="Their name in it.")
@click.option("--id", "identifier", metavar="ID", help="Or their person_id.")
@click.option("--top", type=click.IntRange(1), default=DEFAULT_TOP, show_default=True)
@json_option
def command(case_folder: Path, photos: tuple[Path, ...], **options: Any) -> None:
    """Rank the faces in the evidence of CASE by how much they resemble one person."""
    with closing(Case.open(case_folder)) as case, progress_bar() as progress:
        found = find(case, _wanted(photos, options, progress), options["top"], progress)
    history = case.history
    if options["as_json"]:
        listed = [_as_json(history, each) | {"rank": n} for n, each in enumerate(found, 1)]
        print_json({"sightings": listed})
        return
    rows = (
        (
            str(rank),
            each.unknown.label if each.unknown else "",
            whereabouts.of_track(history, each.track),
            f"{each.score:.3g}",
            "Stands out" if each.stands_out else "",
        )
        for rank, each in enumerate(found, 1)
    )
    print_table(("Rank", "Unknown", "Where", "Score", ""), rows)
    click.echo(CAUTION)


def _wanted(photos: tuple[Path, ...], options: dict[str, Any], progress: Progress) -> Wanted:
    gallery, name, identifier = options["gallery"], options["person"], options["identifier"]
    if sum(map(bool, (photos, name, identifier))) != 1 or bool(gallery) == bool(photos):
        raise click.UsageError("Give a PHOTO, or else --gallery with --person or --id.")
    if photos:
        return Wanted.in_views(probe_views(photos, options, progress))
    with Gallery.open(gallery, progress) as opened:
        person = opened.person_named(name) if name else opened.person_with_id(identifier)
        return Wanted.in_gallery(opened, person.id)


def _as_json(history: History, found: Appearance) -> dict[str, object]:
    """A track is given by its best sighting."""
    track = found.track
    return sighting_as_json(history, track, sighting_of(track.faces[0].view)) | {
        "label": found.unknown and found.unknown.letters,
        "first_frame": track.sightings[0].frame,
        "last_frame": track.sightings[-1].frame,
        "score": found.score,
        "stands_out": found.stands_out,
    }
