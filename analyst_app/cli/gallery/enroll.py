import json
import sys
from itertools import islice
from pathlib import Path

import click

from analyst_app.base.wording import counted
from analyst_app.cli.common.lists import (
    checked_lists,
    column_option,
    encoding_option,
    photos_option,
)
from analyst_app.cli.common.places import place_options
from analyst_app.cli.common.terminal import (
    GALLERY,
    PATH,
    json_option,
    print_json,
    progress_bar,
    warn,
)
from analyst_app.cli.gallery.duplicates import duplicate_lines, duplicates_json
from analyst_app.evidence.lists.columns import ColumnChoice
from analyst_app.evidence.lists.folders import DEFAULT_NAMING, NAMINGS
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.storage.server.address import Location
from analyst_app.workflows.gallery.creation import open_or_create_gallery
from analyst_app.workflows.gallery.enroll import Enrolment, Skipped, enroll
from analyst_app.workflows.gallery.preview import Preview
from analyst_app.workflows.gallery.templates import update_templates

_SUSPECTS_SHOWN = 10


@click.command()
@click.argument("gallery", type=GALLERY)
@click.argument("source", type=PATH)
@click.option("--eyes", type=PATH, help="An eye file (CSU, BioID or FERET), or a folder of them.")
@click.option("--model", type=PATH, help="A generic model from `train`; the gallery keeps a copy.")
@click.option(
    "--naming",
    type=click.Choice(list(NAMINGS)),
    default=DEFAULT_NAMING,
    show_default=True,
    help="Which part of a photo's folder or file name is its person's name.",
)
@place_options("page", "member")
@column_option
@encoding_option
@photos_option
@click.option(
    "--preview", "only_preview", is_flag=True, help="Show each photo's person, and enrol nothing."
)
@json_option
def command(
    gallery: Location,
    source: Path,
    eyes: Path | None,
    model: Path | None,
    naming: str,
    page: int | None,
    member: str | None,
    choice: ColumnChoice,
    encoding: str | None,
    photos: Path | None,
    only_preview: bool,
    as_json: bool,
) -> None:
    """Add SOURCE to GALLERY, creating it if needed.

    SOURCE is a face list, a folder, a zip, a photo, a PDF or a NIST file. Only what is new is
    added. Photos whose eyes are in doubt wait in the window's review queue.
    """
    options = ReadOptions(eyes, naming, encoding, photos, choice, member, page)
    (listed,) = checked_lists([source], options)
    if only_preview:
        (_print_json_preview if as_json else _print_preview)(listed)
        return
    if (source.is_dir() or source.suffix.lower() == ".zip") and (example := listed.named_by_rule):
        click.echo(
            f"{counted(listed.people, 'person', 'people')}, named by the rule “{naming}”: "
            f"{example.path} is “{example.subject}”. See --naming and --preview.",
            err=True,
        )
    with progress_bar() as progress, open_or_create_gallery(gallery, model, progress) as opened:
        result = enroll(opened, listed.entries, progress)
        update_templates(opened, progress, calibrate=False)
        state, found = opened.state(), result.duplicates
        suspects = duplicates_json(opened, found) if as_json else {}
        likeliest = list(islice(duplicate_lines(opened, found), _SUSPECTS_SHOWN))
    for path in result.other_eyes:
        warn(
            f"{path} is in the gallery with other eyes. They were kept: correct them in the window."
        )
    if as_json:
        print_json({**_as_json(result), "duplicates": suspects})
        return
    for skipped in result.skipped:
        click.echo(f"Skipped {skipped.sentence}")
    for path in result.needs_eyes:
        click.echo(f"Needs eyes: {path}")
    click.echo(f"{result.summary} {gallery} now has {state.summary}.")
    if likeliest:
        advice = "Review them in the window, or list them all with `analyst-app duplicates`."
        warn("\n".join(filter(None, [f"{found.summary} {advice}", *likeliest, found.caveat])))
    if state.waiting:
        warn(
            "Photos that wait for review are not searched. Open the gallery in the window to "
            "click their eyes, or enrol them again with --eyes."
        )


def _print_preview(listed: Preview) -> None:
    for entry in listed.entries:
        if entry.problem:
            print(f"Skipped {Skipped(entry.path, entry.problem).sentence}")
        else:
            print(entry.subject, entry.path, *filter(None, [entry.person_id]), sep="\t")
    click.echo(f"{listed.summary}.", err=True)


def _print_json_preview(listed: Preview) -> None:
    """An entry at a time, as the whole may not fit in memory."""
    photos = (_photo_json(entry) for entry in listed.entries if not entry.problem)
    unusable = (entry for entry in (listed.entries if listed.unusable else ()) if entry.problem)
    skipped = ({"path": str(entry.path), "reason": entry.problem} for entry in unusable)
    for opening, items in (('{"photos": [', photos), ('], "skipped": [', skipped)):
        sys.stdout.write(opening)
        sys.stdout.writelines(", " * bool(at) + json.dumps(item) for at, item in enumerate(items))
    print("]}")


def _photo_json(entry: ListedPhoto) -> dict[str, object]:
    marks = entry.landmarks
    return {
        "path": str(entry.path),
        "subject": entry.subject,
        "person_id": entry.person_id or None,
        "right_eye": marks and marks.right_eye,
        "left_eye": marks and marks.left_eye,
        "mouth": marks and marks.mouth,
        "details": entry.details,
    }


def _as_json(result: Enrolment) -> dict[str, object]:
    return {
        "enrolled": result.enrolled,
        "already_enrolled": result.already,
        "needs_eyes": [str(path) for path in result.needs_eyes],
        "skipped": [{"path": str(each.path), "reason": each.reason} for each in result.skipped],
    }
