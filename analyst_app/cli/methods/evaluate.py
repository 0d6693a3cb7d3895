"""`analyst-app evaluate`"""

from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import click

from analyst_app.base.errors import Refusal
from analyst_app.cli.common.lists import (
    checked_lists,
    column_option,
    encoding_option,
    photos_option,
)
from analyst_app.cli.common.output import destination, force_option
from analyst_app.cli.common.terminal import (
    GALLERY,
    PATH,
    json_option,
    print_json,
    print_table,
    progress_bar,
    warn,
)
from analyst_app.cli.methods.options import method_options
from analyst_app.evidence.lists.columns import ColumnChoice
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.recognition import registry
from analyst_app.recognition.protocols import Settings
from analyst_app.storage.server.address import Location
from analyst_app.workflows.export.writing import VALIDATION_REPORT, VALIDATION_TABLE, exporting
from analyst_app.workflows.validation import errors, tables
from analyst_app.workflows.validation.evaluation import Evaluation, evaluate
from analyst_app.workflows.validation.groups import columns, groups
from analyst_app.workflows.validation.open_set import Rate
from analyst_app.workflows.validation.trial import Sources, Trial


@click.command("evaluate")
@click.option(
    "--gallery",
    type=GALLERY,
    required=True,
    metavar="LIST",
    help="The known people: a list, or an enrolled gallery.",
)
@click.option(
    "--probes",
    type=PATH,
    metavar="LIST",
    help="Other photos of them. Without it, all but each person's first photo are the probes.",
)
@click.option("--generic", type=PATH, metavar="LIST", help="Fit the generic model on these faces.")
@click.option("--model", type=PATH, metavar="FILE", help="Use this model, not the usual one.")
@click.option("--strangers", type=PATH, metavar="LIST", help="People who are not in the gallery.")
@method_options("By default the usual few; with --json or --csv and no --report, all that apply.")
@click.option("--all-methods", is_flag=True, help="Measure every method that applies.")
@click.option("--by", "column", metavar="COLUMN", help="Also break the rates down by this column.")
@click.option("--csv", "curves", type=PATH, metavar="FILE", help="Write the whole curves here.")
@click.option("--report", type=PATH, metavar="FILE.pdf", help="Write a report for an audit here.")
@column_option
@encoding_option
@photos_option
@force_option
@json_option
def command(
    gallery: Location,
    probes: Path | None,
    generic: Path | None,
    model: Path | None,
    strangers: Path | None,
    methods: tuple[str, ...],
    settings: Settings,
    all_methods: bool,
    column: str | None,
    curves: Path | None,
    report: Path | None,
    choice: ColumnChoice,
    encoding: str | None,
    photos: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Measure how often each method finds the right person. A LIST may be a labelled folder."""
    if generic and model:
        raise click.UsageError("Give --generic or --model, not both.")
    if methods and all_methods:
        raise click.UsageError("Give --methods or --all-methods, not both.")
    if report and report.suffix.lower() != ".pdf":
        raise click.BadParameter("the name must end in .pdf.", param_hint="--report")
    for_a_script = (as_json or curves) and not report
    methods = methods or (() if all_methods or for_a_script else registry.USUAL)
    with ExitStack() as stack:
        table, pdf = (
            path and stack.enter_context(exporting(kind, destination(path, force)))
            for kind, path in ((VALIDATION_TABLE, curves), (VALIDATION_REPORT, report))
        )
        sources = Sources(gallery, probes, generic, model, strangers)
        options = ReadOptions(encoding=encoding, photos=photos, columns=choice)
        checked_lists(sources.lists, options)
        sources = replace(sources, readings=dict.fromkeys(sources.lists, options))
        progress = stack.enter_context(progress_bar())
        trial = Trial.load(sources, progress)
        if column and column not in columns(trial):
            raise click.BadParameter(
                f"choose from: {', '.join(columns(trial))}.", param_hint="--by"
            )
        evaluation = evaluate(trial, methods, settings, progress, open_set=bool(report or column))
        if table:
            tables.curve_table(evaluation).save(table.file)
        printing = _write_report(evaluation, column, pdf.file) if pdf else []
    for message in (*evaluation.warnings, *printing):
        warn(message)
    for name, reason in evaluation.unavailable.items():
        warn(f"{name} was not measured. {reason}")
    if as_json:
        print_json(_as_json(evaluation, column))
    else:
        _print(evaluation, column)
    if report:
        click.echo(f"Wrote {report}", err=as_json)


def _write_report(evaluation: Evaluation, column: str | None, file: Path) -> list[str]:
    """Qt is loaded only for this."""
    from analyst_app.report.text_layout import fonts_loaded
    from analyst_app.report.validation import write_report

    with fonts_loaded():
        return write_report(evaluation, column, file)


def _print(evaluation: Evaluation, column: str | None) -> None:
    click.echo("\n".join(tables.conditions(evaluation)) + "\n")
    shown = [tables.rank_table(evaluation), tables.needed_by_method(evaluation)]
    for find in (errors.trade_off, errors.calibration):
        with suppress(Refusal):
            shown.append(find(evaluation).table)
    if column:
        grouped = groups(evaluation.trial, column)
        for name in evaluation.outcomes:
            curves = tables.breakdown(evaluation, name, grouped)
            shown.append(tables.breakdown_table(name, column, curves))
        if evaluation.leads:
            shown.append(errors.by_column(evaluation, column, grouped).table)
    for table in shown:
        print_table(table.header, table.texts(), table.title)


def _as_json(evaluation: Evaluation, column: str | None) -> dict[str, object]:
    methods: dict[str, dict[str, object]] = {
        name: {
            "cmc": outcome.curve.rates.tolist(),
            "cmc_low": outcome.curve.low.round(4).tolist(),
            "cmc_high": outcome.curve.high.round(4).tolist(),
        }
        for name, outcome in evaluation.outcomes.items()
    }
    if leads := evaluation.leads:
        methods[registry.FUSED] |= {"false_leads": leads.fpir, "true_leads": leads.tpir}
        methods[registry.FUSED] |= {
            "open_set": [{"fpir": _rate(it.fpir), "fnir": _rate(it.fnir)} for it in leads.curve()],
            "by_chance": [
                {"stated": stated, "observed": _rate(rate)}
                for stated, rate in errors.observed_by_stated(evaluation).items()
            ],
        }
    if column:
        for name, fields in methods.items():
            fields["groups"] = _groups_as_json(evaluation, name, column)
    return {
        "methods": methods,
        "probes": len(evaluation.trial.entries),
        "people": len(evaluation.trial.subjects),
        "unavailable": evaluation.unavailable,
        "warnings": evaluation.warnings,
    }


def _groups_as_json(
    evaluation: Evaluation, method: str, column: str
) -> dict[str, dict[str, object]]:
    grouped = groups(evaluation.trial, column)
    found: dict[str, dict[str, object]] = {value: {} for value in grouped}
    for value, curve in tables.breakdown(evaluation, method, grouped).items():
        found[value] |= {"probes": curve.probes, "cmc": curve.rates.tolist()}
    if evaluation.leads and method == registry.FUSED:
        for value, (fnir, fpir) in errors.rates_by_group(evaluation, grouped).items():
            found[value] |= {"fnir": _rate(fnir), "fpir": _rate(fpir)}
    return found


def _rate(rate: Rate | None) -> dict[str, float] | None:
    return rate._asdict() if rate else None
