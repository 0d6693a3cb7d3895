"""`analyst-app train`."""

from pathlib import Path

import click

from analyst_app.cli.common.lists import (
    checked_lists,
    column_option,
    encoding_option,
    photos_option,
)
from analyst_app.cli.common.output import destination, force_option
from analyst_app.cli.common.terminal import PATH, progress_bar, warn
from analyst_app.evidence.lists.columns import ColumnChoice
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.workflows.training.generic_model import require_place_for_model, train


@click.command("train")
@click.argument("source", metavar="LIST", type=PATH)
@click.option(
    "-o", "--output", metavar="FILE", type=PATH, required=True, help="The model to write."
)
@click.option("--points", "small", flag_value="points", help="Fit the point refiner instead.")
@click.option("--covering", "small", flag_value="covering", help="Fit the mask model instead.")
@column_option
@encoding_option
@photos_option
@force_option
def command(
    source: Path,
    output: Path,
    small: str | None,
    choice: ColumnChoice,
    encoding: str | None,
    photos: Path | None,
    force: bool,
) -> None:
    """Fit a generic model on a face list of people who will not be searched for."""
    to = destination(output, force)
    require_place_for_model(source, to)
    options = ReadOptions(encoding=encoding, photos=photos, columns=choice)
    checked_lists([source], options)
    with progress_bar() as progress:
        if small:
            from analyst_app.workflows.training.face_models import train_face_model

            train_face_model(small, source, to, progress, options)
        else:
            training = train(source, to, progress, options)
            for skipped in training.skipped:
                warn(skipped.reason)
            click.echo(training.summary)
    click.echo(f"Saved {output}.")
