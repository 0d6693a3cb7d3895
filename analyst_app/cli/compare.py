"""`analyst-app compare`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from analyst_app.cli.common.probe import probe_options, probe_views
from analyst_app.cli.common.terminal import (
    GALLERY,
    PATH,
    json_option,
    print_json,
    print_table,
    progress_bar,
    warn,
)
from analyst_app.storage.gallery import Gallery, Location
from analyst_app.workflows.case.examining.one_to_one import face_of
from analyst_app.workflows.search.pair_scores import NO_VERDICT, score_pair, strangers_sentence
from analyst_app.workflows.search.score_text import both_names, score_text
from analyst_app.workflows.search.searcher import Searcher


@click.command()
@click.argument("photos", metavar="PROBE KNOWN", type=PATH, nargs=2)
@probe_options
@click.option(
    "--reference", type=GALLERY, help="A gallery, to show how high strangers would score."
)
@json_option
def command(photos: tuple[Path, Path], reference: Location | None, **options: Any) -> None:
    """Score the face in PROBE against the one in KNOWN, with no search and no verdict.

    Give --eyes, --face or --frame once for both photos, or once for each.
    """
    with ExitStack() as stack:
        progress = stack.enter_context(progress_bar())
        probe, known = probe_views(photos, options, progress)
        if known.painted_out:
            raise click.UsageError("Only PROBE can be painted out: write --paint-out 1:X,Y,R.")
        gallery = stack.enter_context(Gallery.open(reference, progress)) if reference else None
        searcher = Searcher(gallery) if gallery else None
        found = score_pair(probe, face_of(known), known.picture.origin, searcher, progress)
    for warning in found.warnings:
        warn(warning)
    if options["as_json"]:
        fields = ("scores", "stranger_chance", "why_no_figure", "strangers", "warnings")
        print_json({name: getattr(found, name) for name in fields})
        return
    rows = ((both_names(name), score_text(score)) for name, score in found.scores.items())
    print_table(("Method", "Score"), rows)
    figure = strangers_sentence(found.stranger_chance, found.strangers, found.provenance.gallery)
    click.echo(f"{figure or found.why_no_figure}\n{NO_VERDICT}")
