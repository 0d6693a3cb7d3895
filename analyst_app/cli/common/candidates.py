"""A search's result, as a table or as JSON."""

import click

from analyst_app.cli.common.places import place_as_json
from analyst_app.cli.common.terminal import print_json, print_table, warn
from analyst_app.recognition.open_set import in_words
from analyst_app.storage.case.records import ListedCandidate
from analyst_app.workflows.search.cautions import filter_of
from analyst_app.workflows.search.namesakes import told_apart
from analyst_app.workflows.search.query import Candidate, SearchResult
from analyst_app.workflows.search.score_text import estimates_note, rank_figure

CAUTION = "A candidate is an investigative lead, not an identification."


def print_result(result: SearchResult, as_json: bool = False) -> None:
    warnings = [
        *result.warnings,
        *(f"{name} cannot be used. {why}" for name, why in result.unavailable.items()),
    ]
    for warning in warnings:
        warn(warning)
    if len(result.pooled) < len(result.faces):
        warn("If the views do show one person, give --pool-all.")
    if as_json:
        print_json(_as_json(result) | {"warnings": warnings})
        return
    for origin in (view.picture.origin for view in result.query.views):
        if origin.recorded_at or origin.member or origin.page or origin.aspect_assumed:
            when = f", at {origin.own_clock} by its own clock" if origin.recorded_at else ""
            click.echo(f"Searched {origin.label}{when}.")
    chance = ["A stranger scores this high in"] if result.non_mated else []
    header = ["Rank", "Person", *(f"{name} (rank)" for name in result.methods), *chance]
    print_table(header, (_as_row(candidate, result) for candidate in result.candidates))
    for name, people in result.shortlisted.items():
        click.echo(f"Ranks under {name} are within a shortlist of {people} people.")
    for sentence in filter(
        None, (estimates_note(result.exact_ranks), filter_of(result), result.outlook)
    ):
        click.echo(sentence)
    click.echo(CAUTION)


def _as_json(result: SearchResult) -> dict[str, object]:
    return {
        "candidates": [candidate_as_json(each, result.chance(each)) for each in result.candidates],
        "ranked_by": result.ranked_by,
        "shortlisted": dict(result.shortlisted),
        "exact_ranks": result.exact_ranks,
        "outlook": result.outlook,
        "where": list(map(str, result.query.where)),
        "people_searched": result.people_searched,
        "without_network": bool(result.searched_without),
        "views": [
            {
                "path": str(view.picture.origin.path),
                "frame": view.picture.origin.frame,
                **place_as_json(view.picture.origin),
                "disagrees": index in result.disagreeing,
                "left_out": index not in result.pooled,
                "mask": index in result.masked,
            }
            for index, view in enumerate(result.query.views)
        ],
    }


def candidate_as_json(
    candidate: Candidate | ListedCandidate, chance: float | None
) -> dict[str, object]:
    fields = ("rank", "subject", "path", "score", "scores", "ranks", "details", "other_names")
    return {name: getattr(candidate, name) for name in fields} | {
        "person_id": candidate.identifier,
        "stranger_chance": chance,
    }


def _as_row(candidate: Candidate, result: SearchResult) -> list[str]:
    scores = [
        f"{candidate.scores[name]:.3g} ({rank_figure(candidate.ranks[name], result.exact_ranks)})"
        if name in candidate.ranks
        else "–"
        for name in result.methods
    ]
    chance = result.chance(candidate)
    row = [str(candidate.rank), told_apart(candidate, result.candidates), *scores]
    return row if chance is None else [*row, in_words(chance)]
