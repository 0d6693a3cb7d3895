from collections.abc import Iterator

import click

from analyst_app.cli.common.terminal import GALLERY, json_option, print_json, progress_bar, warn
from analyst_app.storage.gallery import Gallery, Photo
from analyst_app.storage.server.address import Location
from analyst_app.workflows.gallery.duplicates import Duplicates, Suspect, find_duplicates


@click.command()
@click.argument("gallery", type=GALLERY)
@json_option
def command(gallery: Location, as_json: bool) -> None:
    """List the people of GALLERY who may be one, and those who may be two, likeliest first.

    It changes nothing. Merge, split or dismiss them in the window's Gallery view.
    """
    with progress_bar() as progress, Gallery.open(gallery, progress) as opened:
        found = find_duplicates(opened, progress)
        joined = [opened.person(each) for each in opened.doubted()]
        listed, lines = duplicates_json(opened, found), list(duplicate_lines(opened, found))
    if found.caveat:
        warn(found.caveat)
    if as_json:
        listed["joined"] = [
            {"subject": each.subject, "person_id": each.identifier, "reason": each.doubt}
            for each in joined
        ]
        print_json({**listed, "warnings": [found.caveat] if found.caveat else []})
        return
    lines += [
        f"May be several: {each.subject} [{each.identifier}]. {each.doubt}" for each in joined
    ]
    click.echo("\n".join([*lines, found.summary]))


def duplicates_json(gallery: Gallery, found: Duplicates) -> dict[str, object]:
    pairs, mixed = [], []
    for suspect in found.suspects:
        sides = _sides(gallery, suspect)
        one, other = (photos[0] for photos in sides)
        paths = [[str(photo.origin.path or "") for photo in photos] for photos in sides]
        why = {"reason": _why(found, suspect), "paths": paths}
        if suspect.is_one_person:
            mixed.append({"subject": one.subject, "person_id": one.identifier, **why})
        else:
            names, ids = [one.subject, other.subject], [one.identifier, other.identifier]
            pairs.append({"subjects": names, "person_ids": ids, **why})
    return {"pairs": pairs, "mixed": mixed}


def duplicate_lines(gallery: Gallery, found: Duplicates) -> Iterator[str]:
    for suspect in found.suspects:
        one, other = (photos[0] for photos in _sides(gallery, suspect))
        who, whom = (f"{each.subject} [{each.identifier}]" for each in (one, other))
        if suspect.is_one_person:
            files = f"{one.origin.label} and {other.origin.label}"
            yield f"May be two: {who}, in {files}. {suspect.reason}"
        else:
            yield f"May be one: {who} and {whom}. {_why(found, suspect)}"


def _why(found: Duplicates, suspect: Suspect) -> str:
    return f"{suspect.reason} {found.caution(suspect)}".strip()


def _sides(gallery: Gallery, suspect: Suspect) -> list[list[Photo]]:
    return [[gallery.photo(each) for each in side] for side in suspect.photos]
