"""`analyst-app repeat`."""

from contextlib import closing
from pathlib import Path

import click
from msgspec.structs import asdict

from analyst_app.cli.case.missing_network import advising_on_network, without_network_option
from analyst_app.cli.common.terminal import GALLERY, PATH, json_option, print_json, progress_bar
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.server.address import Location
from analyst_app.workflows.case.log_text import repetition
from analyst_app.workflows.case.repeat import repeat
from analyst_app.workflows.search.searcher import Searcher


@click.command()
@click.argument("case_folder", metavar="CASE", type=PATH)
@click.argument("location", metavar="GALLERY", type=GALLERY)
@click.option("--search", "number", type=click.IntRange(1), help="Which one (default: the last).")
@without_network_option
@json_option
def command(
    case_folder: Path,
    location: Location,
    number: int | None,
    without_network: bool,
    as_json: bool,
) -> None:
    """Run a case's search again. Exits with 1, and says what changed, if the list differs."""
    with (
        closing(Case.open(case_folder)) as case,
        progress_bar() as progress,
        closing(Gallery.open(location, progress)) as gallery,
        advising_on_network(),
    ):
        number = number or len(case.history.runs) or 1
        outcome = repeat(case, number, Searcher(gallery), progress, without_network=without_network)
    if as_json:
        print_json(asdict(outcome))
    else:
        click.echo(repetition(outcome))
    if not outcome.same:
        raise click.exceptions.Exit(1)
