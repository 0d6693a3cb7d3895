"""`analyst-app verify`."""

from dataclasses import asdict

import click

from analyst_app.cli.common.terminal import GALLERY, json_option, print_json, progress_bar
from analyst_app.storage.server.address import Location
from analyst_app.workflows.verify import verify


@click.command()
@click.argument("path", metavar="GALLERY_CASE_OR_BUNDLE", type=GALLERY)
@click.option("--head", help="A hash printed in a report; the log must hold it.")
@json_option
def command(path: Location, head: str | None, as_json: bool) -> None:
    """Check hashes and the audit chain. Exits with 1 if anything is changed or missing."""
    with progress_bar() as progress:
        verdict = verify(path, head, progress)
    if as_json:
        print_json({"intact": not verdict.problems, **asdict(verdict)})
    else:
        for problem in verdict.problems:
            click.echo(problem)
        click.echo(f"{path}: {verdict.summary}")
        if verdict.head and not verdict.problems:
            click.echo(f"Head of the log: {verdict.head}")
    if verdict.problems:
        raise click.exceptions.Exit(1)
