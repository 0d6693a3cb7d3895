"""Bring back what a case recorded, from the case's own folder alone."""

from dataclasses import dataclass, replace

from msgspec.structs import asdict

from analyst_app.evidence.picture import Picture
from analyst_app.recognition.face import Face
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.records import picture_key
from analyst_app.workflows.query import Candidate, ProbeView, Query, SearchResult


@dataclass(frozen=True)
class Session:
    """Where the work stopped."""

    views: tuple[ProbeView, ...] = ()
    result: SearchResult | None = None
    """None when the probe was marked or adjusted after the last search."""
    number: int | None = None


def resume(case: Case) -> Session:
    history = case.history
    placed: records.MarkedView | None = None
    for entry in reversed(history.entries):
        if isinstance(entry.record, records.Search):
            break
        if isinstance(entry.record, records.PointsPlaced):
            placed = entry.record.view
            break
    if placed:
        searched = history.runs[-1].search.views if history.runs else ()
        key = picture_key(placed.source.origin)
        views = [placed if picture_key(each.source.origin) == key else each for each in searched]
        return Session(
            tuple(_view(case, each) for each in (views if placed in views else [placed]))
        )
    if not history.runs:
        return Session()
    result = restore(case, len(history.runs))
    return Session(result.query.views, result, len(history.runs))


def restore(case: Case, number: int) -> SearchResult:
    search = case.history.run(number).search
    return SearchResult(
        query=restore_query(case, search),
        faces=tuple(restore_face(case, crop) for crop in search.faces),
        candidates=tuple(
            Candidate(**{**asdict(listed), "face": restore_face(case, listed.face)})
            for listed in search.candidates
        ),
        methods=tuple(search.methods),
        ranked_by=search.ranked_by,
        score_ranges=search.score_ranges,
        shortlisted=search.shortlisted,
        unavailable=search.unavailable,
        strangers=search.strangers,
        warnings=search.warnings,
        provenance=search.provenance,
    )


def restore_query(case: Case, search: records.Search) -> Query:
    views = tuple(_view(case, view) for view in search.views)
    return Query(views, search.asked_methods, search.rank_by, search.top, search.settings)


def restore_face(case: Case, crop: records.Crop) -> Face:
    return Face(case.files.derived(crop.pixels), crop.landmarks, crop.scale, crop.offset)


def restore_picture(case: Case, source: records.Source) -> Picture:
    """Its origin is the case's copy: the path that the log gives is never followed."""
    exhibit = case.history.exhibits[source.origin.sha256]
    if source.still:
        pixels = case.files.derived(source.still)
    else:
        pixels = case.files.pixels(exhibit.file, exhibit.sha256)
    return Picture(pixels, replace(source.origin, path=case.files.path(exhibit.file)))


def _view(case: Case, view: records.MarkedView) -> ProbeView:
    picture = restore_picture(case, view.source)
    return ProbeView(picture, view.landmarks, view.placed_by, view.adjustments)
