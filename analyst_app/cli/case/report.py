"""`analyst-app report`."""

from contextlib import closing
from functools import partial
from pathlib import Path

import click

from analyst_app.cli.common.output import destination, force_option
from analyst_app.cli.common.terminal import PATH, progress_bar, warn
from analyst_app.report.render import render_leads, render_report
from analyst_app.report.text_layout import fonts_loaded
from analyst_app.storage.case import Case
from analyst_app.workflows.export.case import Exporter, export_bundle, export_report
from analyst_app.workflows.export.writing import LEAD_REPORT

_EXPORTS: dict[str, Exporter] = {".pdf": export_report, ".zip": export_bundle}


@click.command()
@click.argument("folder", metavar="CASE", type=PATH)
@click.option(
    "-o",
    "--output",
    required=True,
    type=PATH,
    help="FILE.pdf for the report, or FILE.zip for a disclosure bundle.",
)
@click.option("--leads", is_flag=True, help="Only the leads, in plain language, to be signed.")
@click.option(
    "--explain", is_flag=True, help="Add each comparison's Eigenfaces and Gabor pictures."
)
@force_option
def command(folder: Path, output: Path, leads: bool, explain: bool, force: bool) -> None:
    """Write a case's report, alone or in a disclosure bundle with its evidence and log."""
    export = _EXPORTS.get(output.suffix.lower())
    if export is None:
        raise click.BadParameter("the name must end in .pdf or .zip.", param_hint="--output")
    if leads and (explain or export is not export_report):
        raise click.UsageError("--leads writes a PDF of its own, and takes no --explain.")
    to = destination(output, force)
    with closing(Case.open(folder)) as case, fonts_loaded(), progress_bar() as progress:
        if leads:
            warnings = export_report(case, to, render_leads, progress, LEAD_REPORT)
        else:
            warnings = export(case, to, partial(render_report, explain=explain), progress)
    for warning in warnings:
        warn(warning)
    click.echo(f"Wrote {output}")
