"""`analyst-app report`."""

from contextlib import closing
from pathlib import Path

import click

from analyst_app.cli.output import destination, force_option
from analyst_app.cli.terminal import PATH, progress_bar, warn
from analyst_app.report.render import render_report
from analyst_app.report.text_layout import fonts_loaded
from analyst_app.storage.case import Case
from analyst_app.workflows.export.case import export_bundle, export_report

_EXPORTS = {".pdf": export_report, ".zip": export_bundle}


@click.command()
@click.argument("folder", metavar="CASE", type=PATH)
@click.option(
    "-o",
    "--output",
    required=True,
    type=PATH,
    help="FILE.pdf for the report, or FILE.zip for a disclosure bundle.",
)
@force_option
def command(folder: Path, output: Path, force: bool) -> None:
    """Write a case's report, alone or in a disclosure bundle with its evidence and log."""
    export = _EXPORTS.get(output.suffix.lower())
    if export is None:
        raise click.BadParameter("the name must end in .pdf or .zip.", param_hint="--output")
    to = destination(output, force)
    with closing(Case.open(folder)) as case, fonts_loaded(), progress_bar() as progress:
        warnings = export(case, to, render_report, progress)
    for warning in warnings:
        warn(warning)
    click.echo(f"Wrote {output}")
