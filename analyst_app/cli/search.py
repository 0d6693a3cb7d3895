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
from analyst_app.cli.methods.options import method_options
from analyst_app.cli.output import destination, force_option
from analyst_app.cli.terminal import PATH, json_option, print_json, print_table, progress_bar, warn
from analyst_app.evidence.picture import Picture, parse_aspect
from analyst_app.evidence.reading import is_video, read_picture
from analyst_app.faces.face import Landmarks, Point
from analyst_app.faces.placers import ANALYST, all_placed_by
from analyst_app.recognition import registry
from analyst_app.recognition.open_set import in_words
from analyst_app.recognition.protocols import Settings
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.case.creation import open_or_create_case
from analyst_app.workflows.locate import Locator, chosen_face
from analyst_app.workflows.search.query import (
    DEFAULT_TOP,
    MAX_TOP,
    Candidate,
    ProbeView,
    Query,
    SearchResult,
)
from analyst_app.workflows.search.recorded import search_and_record
from analyst_app.workflows.search.searcher import Searcher

GivenPoints = tuple[Point, ...]


def _points(
    ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> list[GivenPoints]:
    shape = option.metavar or ""
    parsed = []
    for text in texts:
        try:
            values = [float(value) for value in text.split(",")]
        except ValueError:
            values = []
        if len(values) != len(shape.split(",")) or not all(map(math.isfinite, values)):
            raise click.BadParameter(f"“{text}” is not of the form {shape}.")
        parsed.append(tuple(zip(values[::2], values[1::2], strict=True)))
    return parsed


@click.command("search")
@click.argument("gallery", type=PATH)
@click.argument("photos", metavar="PHOTO...", type=PATH, nargs=-1, required=True)
@click.option("--eyes", metavar="X,Y,X,Y", multiple=True, callback=_points, help="In either order.")
@click.option("--mouth", metavar="X,Y", multiple=True, callback=_points, help="Its centre.")
@click.option("--face", type=click.IntRange(1), multiple=True, help="Which face, from the left.")
@click.option("--frame", type=click.IntRange(0), multiple=True, help="A video's frame, from 0.")
@click.option("--field", type=click.Choice(["top", "bottom"]), help="Of an interlaced video.")
@click.option("--aspect", metavar="W:H", help="A video's true shape, such as 16:9.")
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
    with ExitStack() as stack:
        progress = stack.enter_context(progress_bar())
        searcher = Searcher(stack.enter_context(Gallery.open(gallery, progress)))
        query = Query(_views(photos, options, progress), methods, rank_by, options["top"], settings)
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


def print_result(result: SearchResult, as_json: bool = False) -> None:
    warnings = [
        *result.warnings,
        *(f"{name} cannot be used. {why}" for name, why in result.unavailable.items()),
    ]
    for warning in warnings:
        warn(warning)
    if as_json:
        print_json(
            {
                "candidates": [_as_json(candidate) for candidate in result.candidates],
                "ranked_by": result.ranked_by,
                "shortlisted": dict(result.shortlisted),
                "outlook": result.outlook,
                "warnings": warnings,
            }
        )
        return
    chance = ["A stranger scores this high in"] if result.non_mated else []
    header = ["Rank", "Person", *(f"{name} (rank)" for name in result.methods), *chance]
    print_table(header, (_as_row(candidate, result) for candidate in result.candidates))
    for name, people in result.shortlisted.items():
        click.echo(f"Ranks under {name} are within a shortlist of {people} people.")
    if result.outlook:
        click.echo(result.outlook)
    click.echo("A candidate is an investigative lead, not an identification.")


def _as_json(candidate: Candidate) -> dict[str, object]:
    fields = ("rank", "subject", "path", "score", "scores", "ranks", "details", "other_names")
    return {name: getattr(candidate, name) for name in fields} | {
        "person_id": candidate.identifier,
        "stranger_chance": candidate.chance,
    }


def _as_row(candidate: Candidate, result: SearchResult) -> list[str]:
    scores = [
        f"{candidate.scores[name]:.3g} ({candidate.ranks[name]})"
        if name in candidate.scores
        else "–"
        for name in result.methods
    ]
    chance = [] if candidate.chance is None else [in_words(candidate.chance)]
    shared = sum(each.subject == candidate.subject for each in result.candidates) > 1
    name = f"{candidate.subject} ({candidate.identifier})" if shared else candidate.subject
    return [str(candidate.rank), name, *scores, *chance]
