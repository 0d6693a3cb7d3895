"""`analyst-app papers`"""

from dataclasses import asdict
from pathlib import Path

import click

from analyst_app.cli.common.lists import encoding_option
from analyst_app.cli.common.terminal import PATH, json_option, print_json, print_table, progress_bar
from analyst_app.workflows.validation.papers import SEEDS, cruz_llanas, wang


@click.command("papers")
@click.argument("lists", type=PATH)
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=SEEDS,
    show_default=True,
    help="How many random splits to average.",
)
@encoding_option
@json_option
def command(lists: Path, seeds: int, encoding: str | None, as_json: bool) -> None:
    """Run the experiments of Cruz-Llanas et al. and Wang et al.

    LISTS is a folder with the Yale, Yale B, London and LFW face lists: see docs/papers.md.
    """
    with progress_bar() as progress:
        tables = [*cruz_llanas(lists, seeds, progress, encoding), *wang(lists, progress, encoding)]
    if as_json:
        print_json({"tables": [asdict(table) for table in tables]})
        return
    for table in tables:
        click.echo(table.title)
        print_table(table.header, table.texts())
