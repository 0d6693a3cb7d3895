"""`analyst-app recheck`."""

from contextlib import ExitStack, closing
from pathlib import Path

import click

from analyst_app.base.errors import Refusal
from analyst_app.cli.case.missing_network import advising_on_network, without_network_option
from analyst_app.cli.common.candidates import CAUTION
from analyst_app.cli.common.terminal import (
    GALLERY,
    json_option,
    paths_argument,
    print_json,
    print_table,
    progress_bar,
    warn,
)
from analyst_app.recognition.open_set import in_words
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.server.address import Location
from analyst_app.workflows.case.log_text import candidate_name
from analyst_app.workflows.evidence.recheck import Recheck, recheck
from analyst_app.workflows.search.searcher import Searcher


@click.command()
@click.argument("gallery", type=GALLERY)
@paths_argument("folders", "CASE...", required=True)
@without_network_option
@json_option
def command(
    gallery: Location, folders: tuple[Path, ...], without_network: bool, as_json: bool
) -> None:
    """Search GALLERY again for the unknowns with no lead in each open CASE.

    Each new candidate who stands out is raised once. If a case cannot be opened, the others are
    still rechecked, and it exits with 1.
    """
    cases, unopened = [], []
    with ExitStack() as stack, advising_on_network():
        progress = stack.enter_context(progress_bar())
        searcher = Searcher(stack.enter_context(Gallery.open(gallery, progress)))
        for folder in folders:
            try:
                cases.append(stack.enter_context(closing(Case.open(folder))))
            except Refusal as refusal:
                unopened.append(str(refusal))
        outcome = recheck(searcher, cases, progress, without_network=without_network)
    outcome.problems += unopened
    for problem in outcome.problems:
        warn(problem)
    if as_json:
        print_json(_as_json(outcome))
    else:
        _print(outcome)
    if unopened:
        raise click.exceptions.Exit(1)


def _as_json(outcome: Recheck) -> dict[str, object]:
    alerts = [
        {
            "case": str(each.case.folder),
            "label": each.unknown.letters,
            "subject": each.candidate.subject,
            "person_id": each.candidate.identifier,
            "stranger_chance": each.candidate.chance,
            "search": each.run.number,
        }
        for each in outcome.alerts
    ]
    alike = [
        [{"case": str(each.case.folder), "label": each.unknown.letters} for each in pair]
        for pair in outcome.look_alikes
    ]
    counts = {"unknowns": outcome.unknowns, "warnings": outcome.problems}
    return {"alerts": alerts, "look_alikes": alike, **counts}


def _print(outcome: Recheck) -> None:
    rows = [
        (
            each.case.title,
            each.unknown.label,
            candidate_name(each.run, each.candidate.person_id),
            in_words(each.candidate.chance or 0),
        )
        for each in outcome.alerts
    ]
    if rows:
        print_table(("Case", "Unknown", "New candidate", "By chance"), rows)
    for one, other in outcome.look_alikes:
        click.echo(f"{one.label} looks like {other.label}.")
    click.echo(f"{outcome.summary} {CAUTION}" if rows else outcome.summary)
