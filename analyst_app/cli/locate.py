"""`analyst-app locate`."""

from pathlib import Path

import click

from analyst_app.base.errors import Refusal, describe
from analyst_app.base.progress import tracked
from analyst_app.cli.terminal import PATH, json_option, print_json, print_table, progress_bar
from analyst_app.evidence.reading import read_picture
from analyst_app.faces.quality_checks import QualityCheck, quality_checks
from analyst_app.workflows.locate import Locator, Proposal, cut_face

Faces = list[tuple[Proposal, list[QualityCheck]]]


@click.command("locate")
@click.argument("photos", metavar="PHOTO...", type=PATH, nargs=-1, required=True)
@click.option("--frame", type=click.IntRange(0), help="A video's frame, from 0.")
@json_option
def command(photos: tuple[Path, ...], frame: int | None, as_json: bool) -> None:
    """Propose the faces in each PHOTO, with their eyes, mouth and quality.

    Faces are numbered from 1 at the left, as for `search --face`.
    """
    locator = Locator.load()
    outcomes: list[tuple[Path, Faces, str | None]] = []
    with progress_bar() as progress:
        for path in tracked(photos, "Finding faces", progress):
            try:
                pixels = read_picture(path, frame).pixels
            except (Refusal, OSError) as error:
                outcomes.append((path, [], describe(error)))
                continue
            found = locator.find(pixels)
            checks = [quality_checks(cut_face(pixels, face.landmarks)) for face in found]
            outcomes.append((path, list(zip(found, checks, strict=True)), None))
    if as_json:
        print_json({"photos": [_as_json(*outcome) for outcome in outcomes]})
    elif rows := [
        row for path, faces, error in outcomes if not error for row in _rows(path, faces)
    ]:
        print_table(("Photo", "Face", "Right eye", "Left eye", "Mouth", "Notes"), rows)
    if errors := [error for _, _, error in outcomes if error]:
        raise Refusal("\n".join(errors))


def _as_json(path: Path, faces: Faces, error: str | None) -> dict[str, object]:
    described = [
        {
            name: at and [round(at[0], 2), round(at[1], 2)]
            for name, at in vars(face.landmarks).items()
        }
        | {"placed_by": face.placed_by, "doubt": face.doubt, "notes": list(map(vars, checks))}
        for face, checks in faces
    ]
    return {"path": str(path), "faces": described} | ({"error": error} if error else {})


def _rows(path: Path, faces: Faces) -> list[list[str]]:
    rows = []
    for number, (face, checks) in enumerate(faces, 1):
        points = [f"{at[0]:.1f},{at[1]:.1f}" if at else "–" for at in vars(face.landmarks).values()]
        remarks = [face.doubt, *(f"{check.topic}: {check.text}" for check in checks if check.poor)]
        rows.append([str(path), str(number), *points, " ".join(filter(None, remarks))])
    return rows or [[str(path), "–", "", "", "", "No face was found."]]
