"""`analyst-app verify`."""

import re
from dataclasses import asdict
from pathlib import Path

import click

from analyst_app.cli.terminal import PATH, json_option, print_json, progress_bar
from analyst_app.workflows.verify import verify


def _hash(context: click.Context, parameter: click.Parameter, typed: str | None) -> str | None:
    if typed is None:
        return None
    head = "".join(typed.lower().split())
    if not re.fullmatch("[0-9a-f]{64}", head):
        raise click.BadParameter("a head is 64 hexadecimal digits, as at the foot of a report.")
    return head


@click.command()
@click.argument("path", metavar="GALLERY_CASE_OR_BUNDLE", type=PATH)
@click.option("--head", callback=_hash, help="A hash printed in a report; the log must hold it.")
@json_option
def command(path: Path, head: str | None, as_json: bool) -> None:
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
