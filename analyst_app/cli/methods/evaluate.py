"""`analyst-app evaluate`"""

from contextlib import nullcontext
from pathlib import Path

import click

from analyst_app.cli.lists import encoding_option
from analyst_app.cli.methods.options import method_options
from analyst_app.cli.output import destination, force_option
from analyst_app.cli.terminal import PATH, json_option, print_json, print_table, progress_bar, warn
from analyst_app.recognition import registry
from analyst_app.recognition.protocols import Settings
from analyst_app.workflows.export.writing import VALIDATION_TABLE, exporting
from analyst_app.workflows.validation import tables
from analyst_app.workflows.validation.evaluation import Evaluation, evaluate
from analyst_app.workflows.validation.groups import columns
from analyst_app.workflows.validation.trial import Sources, Trial


@click.command("evaluate")
@click.option("--gallery", type=PATH, required=True, metavar="LIST", help="The known people.")
@click.option(
    "--probes",
    type=PATH,
    metavar="LIST",
    help="Other photos of them. Without it, all but each person's first photo are the probes.",
)
@click.option("--generic", type=PATH, metavar="LIST", help="Fit the generic model on these faces.")
@click.option("--model", type=PATH, metavar="FILE", help="Use this model, not the shipped one.")
@click.option("--strangers", type=PATH, metavar="LIST", help="People who are not in the gallery.")
@method_options("By default, all that apply.")
@click.option("--by", "column", metavar="COLUMN", help="Also break the rates down by this column.")
@click.option("--csv", "curves", type=PATH, metavar="FILE", help="Write the whole curves here.")
@encoding_option
@force_option
@json_option
def command(
    gallery: Path,
    probes: Path | None,
    generic: Path | None,
    model: Path | None,
    strangers: Path | None,
    methods: tuple[str, ...],
    settings: Settings,
    column: str | None,
    curves: Path | None,
    encoding: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Measure how often each method finds the right person. A LIST may be a labelled folder."""
    if generic and model:
        raise click.UsageError("Give --generic or --model, not both.")
    if column and as_json:
        raise click.UsageError("--by prints tables, so it cannot go with --json.")
    to = destination(curves, force) if curves else None
    with (
        exporting(VALIDATION_TABLE, to) if to else nullcontext() as export,
        progress_bar() as progress,
    ):
        sources = Sources(gallery, probes, generic, model, strangers, encoding=encoding)
        trial = Trial.load(sources, progress)
        if column and column not in columns(trial):
            raise click.BadParameter(
                f"choose from: {', '.join(columns(trial))}.", param_hint="--by"
            )
        evaluation = evaluate(trial, methods, settings, progress)
        if export:
            tables.curve_table(evaluation).save(export.file)
    for message in evaluation.warnings:
        warn(message)
    for name, reason in evaluation.unavailable.items():
        warn(f"{name} was not measured. {reason}")
    if as_json:
        print_json(_as_json(evaluation))
    else:
        _print(evaluation, column)


def _print(evaluation: Evaluation, column: str | None) -> None:
    click.echo("\n".join(tables.conditions(evaluation)) + "\n")
    shown = [tables.rank_table(evaluation), tables.needed_by_method(evaluation)]
    if column:
        for name in evaluation.outcomes:
            curves = tables.breakdown(evaluation, name, column)
            shown.append(tables.breakdown_table(name, column, curves))
    for table in shown:
        print_table(table.header, table.texts(), table.title)


def _as_json(evaluation: Evaluation) -> dict[str, object]:
    methods = {
        name: {
            "cmc": outcome.curve.rates.tolist(),
            "cmc_low": outcome.curve.low.round(4).tolist(),
            "cmc_high": outcome.curve.high.round(4).tolist(),
        }
        for name, outcome in evaluation.outcomes.items()
    }
    if leads := evaluation.leads:
        methods[registry.FUSED] |= {"false_leads": leads.fpir, "true_leads": leads.tpir}
    return {
        "methods": methods,
        "probes": len(evaluation.trial.entries),
        "people": len(evaluation.trial.subjects),
        "unavailable": evaluation.unavailable,
        "warnings": evaluation.warnings,
    }
