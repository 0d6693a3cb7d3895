"""`analyst-app triage`."""

from contextlib import ExitStack, closing
from pathlib import Path

import click

from analyst_app.base.errors import Refusal
from analyst_app.base.wording import counted
from analyst_app.cli.case.missing_network import advising_on_network, without_network_option
from analyst_app.cli.common.candidates import CAUTION, candidate_as_json
from analyst_app.cli.common.terminal import (
    GALLERY,
    PATH,
    json_option,
    paths_argument,
    print_json,
    print_table,
    progress_bar,
    warn,
)
from analyst_app.cli.evidence.sightings import sightings_as_json
from analyst_app.recognition.open_set import in_words
from analyst_app.storage.case import is_case
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import StoredTrack
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.server.address import Location
from analyst_app.workflows.case.creation import open_or_create_case
from analyst_app.workflows.case.log_text import candidate_name
from analyst_app.workflows.evidence import whereabouts
from analyst_app.workflows.evidence.exhibits import parse_clock_offset
from analyst_app.workflows.evidence.search_all import (
    Standing,
    by_chance_statement,
    search_all,
    standings,
)
from analyst_app.workflows.evidence.taking_in.intake import Stated, faults, interrupted_sources
from analyst_app.workflows.evidence.taking_in.sorting import NO_NETWORK
from analyst_app.workflows.evidence.taking_in.triage import triage
from analyst_app.workflows.network_setup import network_in_use
from analyst_app.workflows.search.query import Query
from analyst_app.workflows.search.searcher import Searcher


@click.command()
@click.argument("case_folder", metavar="CASE", type=PATH)
@paths_argument("sources", "[SOURCE]...")
@click.option("--gallery", type=GALLERY, help="Then search this gallery for every unknown.")
@click.option("--camera", help="Whose footage this is (default: each file's subfolder).")
@click.option(
    "--clock-offset", metavar="H:MM:SS", help="What to add to its clock, such as -0:02:30."
)
@without_network_option
@json_option
def command(
    case_folder: Path,
    sources: tuple[Path, ...],
    gallery: Location | None,
    camera: str | None,
    clock_offset: str | None,
    without_network: bool,
    as_json: bool,
) -> None:
    """Take files, folders and zips into CASE, and group their faces into unknown people.

    It creates CASE if needed. Run it again to go on after an interruption.
    """
    stated = Stated(camera, parse_clock_offset(clock_offset or ""))
    if not (any(each.exists() for each in sources) or is_case(case_folder)):
        raise Refusal(f"{(*sources, case_folder)[0]} does not exist, so no case was made.")
    warnings = [] if network_in_use() else [NO_NETWORK]
    with ExitStack() as stack, advising_on_network():
        progress = stack.enter_context(progress_bar())
        searcher = gallery and Searcher(stack.enter_context(Gallery.open(gallery, progress)))
        case = stack.enter_context(closing(open_or_create_case(case_folder)))
        triage(case, sources, progress, stated=stated)
        if searcher:
            warnings += search_all(
                case, searcher, Query((), without_network=without_network), progress
            )
    history = case.history
    warnings += (
        f"Taking in {it} was interrupted. Give it again." for it in interrupted_sources(history)
    )
    warnings += (
        f"{each.label} is left out, as it was withdrawn: “{each.withdrawn}”"
        for each in history.exhibits.values()
        if each.withdrawn is not None
    )
    for warning in (*(reason for _, reason in faults(history)), *warnings):
        warn(warning)
    if as_json:
        print_json(_as_json(history) | {"warnings": warnings})
    else:
        _print(history)


def _as_json(history: History) -> dict[str, object]:
    ranked = standings(history)
    return {
        "unknowns": [_unknown_as_json(history, each) for each in ranked],
        "skipped": [{"path": path, "reason": reason} for path, reason in faults(history)],
        "by_chance": by_chance_statement(ranked) or None,
    }


def _unknown_as_json(history: History, standing: Standing) -> dict[str, object]:
    listed = standing.run.search.candidates if standing.run else ()
    tracks = _tracks(history, standing)
    return {
        "label": standing.unknown.letters,
        "name": standing.unknown.name,
        "candidates": [candidate_as_json(each, each.chance) for each in listed],
        "sightings": [each for track in tracks for each in sightings_as_json(history, track)],
    }


def _tracks(history: History, standing: Standing) -> list[StoredTrack]:
    distinct = set(history.sorting.distinct(standing.unknown.tracks))
    return [
        it for number, it in whereabouts.in_order(history, standing.unknown) if number in distinct
    ]


def _print(history: History) -> None:
    ranked = standings(history)
    searched = any(each.run for each in ranked)
    header = ("Unknown", "Sightings", "Where", *(("Stands out", "By chance") if searched else ()))
    if ranked:
        print_table(header, (_row(history, each)[: len(header)] for each in ranked))
    people = counted(len(ranked), "unknown person", "unknown people")
    click.echo(f"{people} in {counted(len(history.exhibits) - len(history.withdrawn), 'exhibit')}.")
    for sentence in filter(None, (by_chance_statement(ranked), searched and CAUTION)):
        click.echo(sentence)


def _row(history: History, standing: Standing) -> tuple[str, ...]:
    tracks = _tracks(history, standing)
    run, best = standing.run, standing.candidate
    return (
        standing.unknown.label,
        f"{sum(len(each.sightings) for each in tracks):,}",
        whereabouts.summary(history, standing.unknown),
        candidate_name(run, best.person_id) if run and best else "Nobody" if run else "",
        in_words(standing.chance) if best and standing.chance else "",
    )
