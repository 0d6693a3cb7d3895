"""`analyst-app search`."""

import math
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.cli.candidates import print_result
from analyst_app.cli.case.missing_network import advising_on_network, without_network_option
from analyst_app.cli.methods.options import method_options
from analyst_app.cli.output import destination, force_option
from analyst_app.cli.terminal import PATH, json_option, progress_bar, warn
from analyst_app.evidence.picture import Picture, parse_aspect
from analyst_app.evidence.reading import is_video, read_picture
from analyst_app.faces.face import Disc, Landmarks, Point
from analyst_app.faces.placers import ANALYST, all_placed_by
from analyst_app.recognition import registry
from analyst_app.recognition.protocols import Settings
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.gallery.details import Condition
from analyst_app.workflows.case.creation import open_or_create_case
from analyst_app.workflows.locate import Locator, chosen_face
from analyst_app.workflows.search.query import DEFAULT_TOP, MAX_TOP, ProbeView, Query
from analyst_app.workflows.search.recorded import search_and_record
from analyst_app.workflows.search.searcher import Searcher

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


def _conditions(
    ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> tuple[Condition, ...]:
    try:
        return tuple(map(Condition.parse, texts))
    except Refusal as refusal:
        raise click.BadParameter(str(refusal)) from refusal


@click.command("search")
@click.argument("gallery", type=PATH)
@click.argument("photos", metavar="PHOTO...", type=PATH, nargs=-1, required=True)
@click.option("--eyes", metavar="X,Y,X,Y", multiple=True, callback=_points, help="In either order.")
@click.option("--mouth", metavar="X,Y", multiple=True, callback=_points, help="Its centre.")
@click.option("--face", type=click.IntRange(1), multiple=True, help="Which face, from the left.")
@click.option("--frame", type=click.IntRange(0), multiple=True, help="A video's frame, from 0.")
@click.option("--field", type=click.Choice(["top", "bottom"]), help="Of an interlaced video.")
@click.option("--aspect", metavar="W:H", help="A video's true shape, such as 16:9.")
@click.option(
    "--paint-out",
    metavar="[N:]X,Y,R",
    multiple=True,
    callback=_discs,
    help="A disc that is not face, in every photo or in the Nth. Repeatable.",
)
@click.option("--pool-all", is_flag=True, help="Pool even a view that seems to show somebody else.")
@click.option(
    "--where",
    metavar="CONDITION",
    multiple=True,
    callback=_conditions,
    help="Such as Sex=male or Height>=180. People with no value stay in. Repeatable.",
)
@without_network_option
@click.option("--top", type=click.IntRange(1, MAX_TOP), default=DEFAULT_TOP, show_default=True)
@method_options("The scores to show. The list is ranked by fused if named, else by the first.")
@click.option("--case", type=PATH, help="Record the search in this case, creating it if needed.")
@click.option("--csv", type=PATH, help="Also write the candidates to this file.")
@force_option
@json_option
def command(
    gallery: Path,
    photos: tuple[Path, ...],
    methods: tuple[str, ...],
    settings: Settings,
    **options: Any,
) -> None:
    """Rank a gallery's people for the face in PHOTO. Several photos are views of one person.

    Without --eyes the face is found. Give --eyes, --mouth, --face and --frame once for all photos,
    or once for each. A candidate is a lead, never an identification.
    """
    rank_by = methods[0] if methods and registry.FUSED not in methods else registry.FUSED
    csv = options["csv"] and destination(options["csv"], options["force"])
    with ExitStack() as stack, advising_on_network():
        progress = stack.enter_context(progress_bar())
        searcher = Searcher(stack.enter_context(Gallery.open(gallery, progress)))
        views = _painted(_views(photos, options, progress), options["paint_out"])
        chosen = {name: options[name] for name in ("top", "where", "pool_all", "without_network")}
        query = Query(views, methods, rank_by, settings=settings, **chosen)
        case = options["case"] and open_or_create_case(options["case"])
        if case:
            stack.callback(case.close)
        result = search_and_record(searcher, query, case, csv, progress)
    print_result(result, options["as_json"])


def _views(
    photos: tuple[Path, ...], options: dict[str, Any], progress: Progress
) -> tuple[ProbeView, ...]:
    if options["eyes"] and options["face"]:
        raise click.UsageError("Give --eyes or --face, not both.")
    if len(photos) == 1 and len(options["frame"]) > 1:
        photos *= len(options["frame"])

    def for_each(name: str) -> list[Any]:
        given = list(options[name]) or [None]
        if len(given) not in (1, len(photos)):
            raise click.UsageError(f"Give --{name} once for all photos, or once for each.")
        return given * (len(photos) // len(given))

    if not any(map(is_video, photos)):
        for name in filter(options.get, ("frame", "field", "aspect")):
            warn(f"--{name} applies only to a video, and was not used.")
    aspect = options["aspect"] and parse_aspect(options["aspect"])
    read = partial(read_picture, field=options["field"], aspect=aspect, progress=progress)
    return tuple(
        _view(read(path, frame), eyes, mouth, face)
        for path, frame, eyes, mouth, face in zip(
            photos, *map(for_each, ("frame", "eyes", "mouth", "face")), strict=True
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
    return ProbeView(picture, landmarks, placed_by)
