"""Bring back what a case recorded, from the case's own folder alone."""

from dataclasses import dataclass, replace

from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import hash_file
from analyst_app.evidence.kinds import is_still, is_video
from analyst_app.evidence.picture import Picture
from analyst_app.faces.face import Face
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.files import changed, open_kept
from analyst_app.storage.case.records import picture_key
from analyst_app.storage.gallery.details import Condition
from analyst_app.workflows.choosing import pictures_to_open
from analyst_app.workflows.search.query import Candidate, ProbeView, Query, SearchResult


@dataclass(frozen=True)
class ResumePoint:
    """Where the work stopped."""

    views: tuple[ProbeView, ...] = ()
    result: SearchResult | None = None
    """None when the probe was marked or adjusted after the last search."""
    number: int | None = None
    unmarked: Picture | None = None
    """A probe photo that was opened last, and has no points yet."""


def resume(case: Case) -> ResumePoint:
    history = case.history
    for entry in reversed(history.entries):
        match said := entry.record:
            case records.Search():
                result = restore(case, len(history.runs))
                return ResumePoint(result.query.views, result, len(history.runs))
            case records.PointsPlaced(placed):
                searched = history.runs[-1].search.views if history.runs else ()
                key = picture_key(placed.source.origin)
                views = [placed if picture_key(it.source.origin) == key else it for it in searched]
                views = views if placed in views else [placed]
                return ResumePoint(tuple(restore_view(case, view) for view in views))
            case records.Exhibit(role="probe") if _is_photo(case, said):
                return ResumePoint(unmarked=_opened_again(case, said))
    return ResumePoint()


def restore(case: Case, number: int) -> SearchResult:
    search = case.history.run(number).search
    query, provenance = restore_query(case, search), search.provenance.live()
    faces = (restore_face(case, crop) for crop in search.faces)
    return SearchResult(
        query=query,
        faces=tuple(view.painted(face) for view, face in zip(query.views, faces, strict=True)),
        candidates=tuple(_candidate(case, listed) for listed in search.candidates),
        methods=tuple(search.methods),
        ranked_by=search.ranked_by,
        score_ranges=search.score_ranges,
        exact_ranks=search.exact_ranks,
        shortlisted=search.shortlisted,
        unavailable=search.unavailable,
        provenance=provenance,
        people_searched=search.people_searched or provenance.gallery_people,
        warnings=search.warnings,
        disagreeing=search.disagreeing,
        masked=search.masked,
        searched_without=search.searched_without,
        non_mated=search.strangers.live() if search.strangers else None,
        chances={c.person_id: c.chance for c in search.candidates if c.chance is not None},
        why_no_figure="" if search.strangers else search.outlook or "No figure was recorded.",
    )


def restore_query(case: Case, search: records.Search) -> Query:
    return Query(
        views=tuple(restore_view(case, view) for view in search.views),
        methods=search.asked_methods,
        rank_by=search.rank_by,
        top=search.top,
        settings=search.settings.live(),
        where=tuple(map(Condition.parse, search.where)),
        pool_all=search.pool_all,
        without_network=bool(search.searched_without),
    )


def restore_face(case: Case, crop: records.StoredFace) -> Face:
    return Face(case.files.derived(crop.pixels), crop.landmarks.live(), crop.scale, crop.offset)


def restore_picture(case: Case, source: records.Source) -> Picture:
    """Its origin is the case's copy: the path that the log gives is never followed."""
    exhibit = case.history.kept_files[source.origin.sha256]
    if source.still:
        pixels = case.files.derived(source.still)
    else:
        pixels = case.files.pixels(exhibit.file, exhibit.sha256)
    copy = replace(source.origin.live(), path=case.files.path(exhibit.file))
    return named_as_kept(case, Picture(pixels, copy))


def named_as_kept(case: Case, picture: Picture) -> Picture:
    """What is read from a case's copy goes by its exhibit's name."""
    name = case.history.kept_files[picture.origin.sha256].name
    return replace(picture, origin=replace(picture.origin, copy_of=name))


def _candidate(case: Case, listed: records.ListedCandidate) -> Candidate:
    return Candidate(
        rank=listed.rank,
        person_id=listed.person_id,
        photo_id=listed.photo_id,
        subject=listed.subject,
        details=listed.details,
        path=listed.path,
        sha256=listed.sha256,
        face=restore_face(case, listed.face),
        score=listed.score,
        scores=listed.scores,
        ranks=listed.ranks,
        person_uid=listed.person_uid,
        identifier=listed.identifier,
        other_names=listed.other_names,
        origin=replace(listed.origin.live(), path=None) if listed.origin else None,
    )


def restore_view(case: Case, view: records.MarkedView) -> ProbeView:
    picture = restore_picture(case, view.source)
    landmarks, adjustments = view.landmarks.live(), view.adjustments.live()
    return ProbeView(picture, landmarks, view.placed_by, adjustments, view.painted_out)


def _is_photo(case: Case, exhibit: records.Exhibit) -> bool:
    with open_kept(case.folder, exhibit.file) as file:
        return is_still(file.peek()) and not is_video(case.files.path(exhibit.file))


def _opened_again(case: Case, exhibit: records.Exhibit) -> Picture:
    """No picture of it was recorded, so it is read as any file is today."""
    path = case.files.path(exhibit.file)
    if hash_file(path) != exhibit.sha256:
        raise Refusal(changed(path))
    return named_as_kept(case, pictures_to_open([path])[0])
