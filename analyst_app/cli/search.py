"""`analyst-app search`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from analyst_app.base.errors import Refusal
from analyst_app.cli.case.missing_network import advising_on_network, without_network_option
from analyst_app.cli.common.candidates import print_result
from analyst_app.cli.common.output import destination, force_option
from analyst_app.cli.common.probe import probe_options, probe_views
from analyst_app.cli.common.terminal import GALLERY, PATH, json_option, paths_argument, progress_bar
from analyst_app.cli.methods.options import method_options
from analyst_app.recognition import registry
from analyst_app.recognition.protocols import Settings
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.gallery.details import Condition
from analyst_app.storage.server.address import Location
from analyst_app.workflows.case.creation import open_or_create_case
from analyst_app.workflows.search.query import DEFAULT_TOP, MAX_TOP, Query
from analyst_app.workflows.search.recorded import search_and_record
from analyst_app.workflows.search.searcher import Searcher


def _conditions(
    ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> tuple[Condition, ...]:
    try:
        return tuple(map(Condition.parse, texts))
    except Refusal as refusal:
        raise click.BadParameter(str(refusal)) from refusal


@click.command("search")
@click.argument("gallery", type=GALLERY)
@paths_argument("photos", "PHOTO...", required=True)
@probe_options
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
    gallery: Location,
    photos: tuple[Path, ...],
    methods: tuple[str, ...],
    settings: Settings,
    **options: Any,
) -> None:
    """Rank a gallery's people for the face in PHOTO. Several photos are views of one person.

    Without --eyes the face is found, and so is the only page, member or camera that shows one.
    Give --eyes, --mouth, --face, --frame, --stream, --page and --member once for all photos, or
    once for each. A candidate is a lead, never an identification.
    """
    rank_by = methods[0] if methods and registry.FUSED not in methods else registry.FUSED
    csv = options["csv"] and destination(options["csv"], options["force"])
    with ExitStack() as stack, advising_on_network():
        progress = stack.enter_context(progress_bar())
        searcher = Searcher(stack.enter_context(Gallery.open(gallery, progress)))
        views = probe_views(photos, options, progress)
        chosen = {name: options[name] for name in ("top", "where", "pool_all", "without_network")}
        query = Query(views, methods, rank_by, settings=settings, **chosen)
        case = options["case"] and open_or_create_case(options["case"])
        if case:
            stack.callback(case.close)
        result = search_and_record(searcher, query, case, csv, progress)
    print_result(result, options["as_json"])
