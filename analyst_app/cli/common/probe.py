"""The options that say which face of which picture is meant."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.cli.common.places import PLACES, naming_options, place_options
from analyst_app.cli.common.terminal import Command, warn
from analyst_app.evidence.kinds import is_video
from analyst_app.evidence.picture import Picture, parse_aspect
from analyst_app.evidence.reading import read_pictures
from analyst_app.faces.face import Disc, Landmarks, Point
from analyst_app.faces.placers import ANALYST, all_placed_by
from analyst_app.workflows.choosing import picture_with_face
from analyst_app.workflows.locate import Locator, chosen_face
from analyst_app.workflows.search.query import ProbeView

GivenPoints = tuple[Point, ...]


def _numbers(text: str, shape: str) -> list[float]:
    try:
        values = [float(value) for value in text.split(",")]
    except ValueError:
        values = []
    if len(values) != len(shape.split(",")) or not all(map(math.isfinite, values)):
        raise click.BadParameter(f"“{text}” is not of the form {shape}.")
    return values


def _points(
    ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> list[GivenPoints]:
    lists = (_numbers(text, option.metavar or "") for text in texts)
    return [tuple(zip(values[::2], values[1::2], strict=True)) for values in lists]


def _discs(
    ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> list[tuple[int | None, Disc]]:
    """Each with the number of its view, or None for all."""
    discs = []
    for text in texts:
        view, _, numbers = text.rpartition(":")
        x, y, radius = _numbers(numbers, "X,Y,R")
        if radius <= 0:
            raise click.BadParameter(f"The radius in “{text}” must be above 0.")
        discs.append((click.IntRange(1)(view, option, ctx) if view else None, (x, y, radius)))
    return discs


_OPTIONS = (
    click.option(
        "--eyes", metavar="X,Y,X,Y", multiple=True, callback=_points, help="In either order."
    ),
    click.option("--mouth", metavar="X,Y", multiple=True, callback=_points, help="Its centre."),
    click.option(
        "--face", type=click.IntRange(1), multiple=True, help="Which face, from the left."
    ),
    place_options(*PLACES, multiple=True),
    click.option("--field", type=click.Choice(["top", "bottom"]), help="Of an interlaced video."),
    click.option("--aspect", metavar="W:H", help="A video's true shape, such as 16:9."),
    click.option(
        "--paint-out",
        metavar="[N:]X,Y,R",
        multiple=True,
        callback=_discs,
        help="A disc that is not face, in every photo or in the Nth. Repeatable.",
    ),
)


def probe_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def probe_views(
    photos: tuple[Path, ...], options: dict[str, Any], progress: Progress
) -> tuple[ProbeView, ...]:
    with naming_options():
        return _painted(_views(photos, options, progress), options["paint_out"])


def _views(
    photos: tuple[Path, ...], options: dict[str, Any], progress: Progress
) -> tuple[ProbeView, ...]:
    if options["eyes"] and options["face"]:
        raise click.UsageError("Give --eyes or --face, not both.")
    if len(photos) == 1:
        photos *= max(1, *(len(options[name]) for name in PLACES))

    def for_each(name: str) -> list[Any]:
        given = list(options[name]) or [None]
        if len(given) not in (1, len(photos)):
            raise click.UsageError(f"Give --{name} once for all photos, or once for each.")
        return given * (len(photos) // len(given))

    videos = [is_video(path) for path in photos]
    if not any(videos):
        for name in filter(options.get, ("field", "aspect")):
            warn(f"--{name} applies only to a video, and was not used.")
    aspect = options["aspect"] and parse_aspect(options["aspect"])
    read = partial(read_pictures, field=options["field"], aspect=aspect, progress=progress)
    given = zip(*map(for_each, PLACES), strict=True)
    places = [dict(zip(PLACES, each, strict=True)) for each in given]
    for place, video in zip(places, videos, strict=True):
        if any(videos) and not video:  # Among clips and stills, one frame is meant for the clips.
            place |= {name: None for name in ("frame", "stream") if len(options[name]) == 1}
    return tuple(
        _view(picture_with_face(read(path, **place), progress), eyes, mouth, face)
        for path, place, eyes, mouth, face in zip(
            photos, places, *map(for_each, ("eyes", "mouth", "face")), strict=True
        )
    )


def _painted(
    views: tuple[ProbeView, ...], discs: list[tuple[int | None, Disc]]
) -> tuple[ProbeView, ...]:
    if (last := max((view or 0 for view, _ in discs), default=0)) > len(views):
        raise click.UsageError(f"--paint-out names photo {last}, and there are {len(views)}.")
    return tuple(
        replace(view, painted_out=tuple(disc for n, disc in discs if n in (None, number)))
        for number, view in enumerate(views, 1)
    )


def _view(
    picture: Picture, eyes: GivenPoints | None, mouth: GivenPoints | None, face: int | None
) -> ProbeView:
    name = picture.origin.label
    if eyes:
        marked, placer = Landmarks(*eyes), ANALYST
    else:
        proposal = chosen_face(Locator.load().find(picture.pixels), face, name)
        if proposal.doubt:
            warn(f"{name}: {proposal.doubt}")
        marked, placer = proposal.landmarks, proposal.placed_by
    placed_by = all_placed_by(placer, marked)
    if mouth:
        marked, placed_by["mouth"] = replace(marked, mouth=mouth[0]), ANALYST
    landmarks = Landmarks.ordered(marked.right_eye, marked.left_eye, marked.mouth)
    try:
        landmarks.check(*picture.size)
    except Refusal as error:
        raise Refusal(f"{name}: {error}") from error
    picture.refuse_lost(landmarks)
    return ProbeView(picture, landmarks, placed_by)
