from pathlib import Path

import click

from analyst_app.base.wording import counted
from analyst_app.cli.terminal import PATH, json_option, print_json, progress_bar, warn
from analyst_app.evidence.lists.folders import DEFAULT_NAMING, NAMINGS
from analyst_app.evidence.lists.listed_photo import ListedPhoto, doubts
from analyst_app.evidence.lists.sources import read_source
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.enroll import Enrolment, enroll
from analyst_app.workflows.gallery.templates import update_templates


@click.command()
@click.argument("gallery", type=PATH)
@click.argument("source", type=PATH)
@click.option("--eyes", type=PATH, help="An eye file (CSU, BioID or FERET), or a folder of them.")
@click.option("--model", type=PATH, help="A generic model from `train`; the gallery keeps a copy.")
@click.option(
    "--naming",
    type=click.Choice(list(NAMINGS)),
    default=DEFAULT_NAMING,
    show_default=True,
    help="How a photo that is not in a person's folder gets its name.",
)
@click.option("--preview", is_flag=True, help="Show each photo's person, and enrol nothing.")
@json_option
def command(
    gallery: Path,
    source: Path,
    eyes: Path | None,
    model: Path | None,
    naming: str,
    preview: bool,
    as_json: bool,
) -> None:
    """Add SOURCE (a face list, a folder, a photo or a NIST file) to GALLERY, creating it if needed.

    Only what is new is added. Photos whose eyes are in doubt wait in the window's review queue.
    """
    with progress_bar() as progress:
        entries = read_source(source, eyes, naming, progress)
    for doubt in doubts(entries):
        warn(doubt)
    if preview:
        _show_names(entries, as_json)
        return
    if source.is_dir():
        example = entries[0]
        people = counted(len({entry.subject for entry in entries}), "person", "people")
        click.echo(
            f"{people}, named by the rule “{naming}”: {example.path} is “{example.subject}”. "
            "See --naming and --preview.",
            err=True,
        )
    with Gallery.create(gallery, model) as opened, progress_bar() as progress:
        result = enroll(opened, entries, progress)
        update_templates(opened, progress, calibrate=False)
        state = opened.state()
    for path in result.other_eyes:
        warn(
            f"{path} is in the gallery with other eyes. They were kept: correct them in the window."
        )
    if as_json:
        print_json(_as_json(result))
        return
    for skipped in result.skipped:
        click.echo(f"Skipped {skipped.sentence}")
    for path in result.needs_eyes:
        click.echo(f"Needs eyes: {path}")
    click.echo(f"{result.summary} {gallery} now has {state.summary}.")
    if state.waiting:
        warn(
            "Photos that wait for review are not searched. Open the gallery in the window to "
            "click their eyes, or enrol them again with --eyes."
        )


def _show_names(entries: list[ListedPhoto], as_json: bool) -> None:
    named = [{"path": str(entry.path), "subject": entry.subject} for entry in entries]
    if as_json:
        print_json({"photos": named})
    else:
        click.echo("\n".join(f"{photo['subject']}\t{photo['path']}" for photo in named))


def _as_json(result: Enrolment) -> dict[str, object]:
    return {
        "enrolled": result.enrolled,
        "already_enrolled": result.already,
        "needs_eyes": [str(path) for path in result.needs_eyes],
        "skipped": [{"path": str(each.path), "reason": each.reason} for each in result.skipped],
    }
