"""`analyst-app case`."""

from contextlib import closing
from pathlib import Path

import click
from msgspec.structs import asdict

from analyst_app.cli.common.terminal import PATH, print_table, warn
from analyst_app.storage.case import Case, is_case
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.creation import create_case
from analyst_app.workflows.case.recording import add_note, set_closed, state_details
from analyst_app.workflows.findings.statements import disputes_statement


@click.command()
@click.argument("folder", metavar="CASE", type=PATH)
@click.option("--number", help="The case number.")
@click.option("--examiner", help="Who examines it.")
@click.option("--reason", help="The reason or authority for searching.")
@click.option("--note", help="A note to add.")
@click.option("--close/--reopen", default=None, help="A closed case is left out of rechecks.")
def command(folder: Path, note: str | None, close: bool | None, **stated: str | None) -> None:
    """Show a case's log. Stating a detail amends the case, or creates it."""
    given = {name: value for name, value in stated.items() if value is not None}
    case = create_case(folder, **given) if given and not is_case(folder) else Case.open(folder)
    with closing(case):
        if given:
            state_details(case, **{**asdict(case.history.details), **given})
        if note:
            add_note(case, note)
        if close is not None:
            set_closed(case, close)
    history = case.history
    rows = (log_text.log_row(history, entry) for entry in history.entries)
    print_table(log_text.LOG_HEADER, rows)
    if history.disputes:
        warn(disputes_statement(history.disputes))
