"""`analyst-app locate`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from analyst_app.base.errors import Refusal, describe
from analyst_app.base.progress import tracked
from analyst_app.cli.common.places import PLACES, naming_options, place_as_json, place_options
from analyst_app.cli.common.terminal import (
    json_option,
    paths_argument,
    print_json,
    print_table,
    progress_bar,
)
from analyst_app.evidence.picture import Origin, Picture
from analyst_app.evidence.reading import read_pictures
from analyst_app.faces.quality_checks import QualityCheck, quality_checks
from analyst_app.workflows.locate import Locator, Proposal, cut_face

Faces = list[tuple[Proposal, list[QualityCheck]]]
_LOST = "It reaches into the part of the picture that is lost, so it cannot be searched."


@dataclass(frozen=True)
class _Located:
    path: Path
    faces: Faces
    origin: Origin | None = None
    error: str | None = None


@click.command("locate")
@paths_argument("photos", "PHOTO...", required=True)
@place_options(*PLACES)
@json_option
def command(photos: tuple[Path, ...], as_json: bool, **place: Any) -> None:
    """Propose the faces in each PHOTO, with their eyes, mouth and quality.

    Faces are numbered from 1 at the left, as for `search --face`. Of a file with several pages,
    members or cameras, each that shows a face is listed.
    """
    locator = Locator.load()
    outcomes: list[_Located] = []
    with progress_bar() as progress:
        for path in tracked(photos, "Finding faces", progress):
            try:
                with naming_options():
                    pictures = read_pictures(path, **place)
                    found = [
                        _Located(path, _faces(each, locator), each.origin) for each in pictures
                    ]
            except (Refusal, OSError) as error:
                found = [_Located(path, [], error=describe(error))]
            outcomes += [each for each in found if each.faces] or found[:1]
    if as_json:
        print_json({"photos": list(map(_as_json, outcomes))})
    elif rows := [row for each in outcomes if not each.error for row in _rows(each)]:
        print_table(("Photo", "Face", "Right eye", "Left eye", "Mouth", "Notes"), rows)
    if errors := [each.error for each in outcomes if each.error]:
        raise Refusal("\n".join(errors))


def _faces(picture: Picture, locator: Locator) -> Faces:
    return [
        (
            replace(face, doubt=_LOST) if picture.is_lost(face.landmarks) else face,
            quality_checks(cut_face(picture.pixels, face.landmarks)),
        )
        for face in locator.find(picture.pixels)
    ]


def _as_json(located: _Located) -> dict[str, object]:
    described = [
        {
            name: at and [round(at[0], 2), round(at[1], 2)]
            for name, at in vars(face.landmarks).items()
        }
        | {"placed_by": face.placed_by, "doubt": face.doubt, "notes": list(map(vars, checks))}
        for face, checks in located.faces
    ]
    rest = place_as_json(located.origin) if located.origin else {"error": located.error}
    return {"path": str(located.path), "faces": described, **rest}


def _rows(located: _Located) -> list[list[str]]:
    origin, rows = located.origin, []
    name = ", ".join(filter(None, [str(located.path), origin.place if origin else ""]))
    damage = origin.damage.sentence if origin and origin.damage else None
    for number, (face, checks) in enumerate(located.faces, 1):
        points = [f"{at[0]:.1f},{at[1]:.1f}" if at else "–" for at in vars(face.landmarks).values()]
        poor = (f"{check.topic}: {check.text}" for check in checks if check.poor)
        rows.append(
            [name, str(number), *points, " ".join(filter(None, [face.doubt, damage, *poor]))]
        )
    return rows or [[name, "–", "", "", "", "No face was found."]]
