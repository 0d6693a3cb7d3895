"""Record work in a case as it happens. These copy files, so the window calls them on a worker."""

from collections.abc import Sequence
from dataclasses import replace

from analyst_app.evidence.photos import decode_pixels
from analyst_app.evidence.picture import Adjustments, Picture
from analyst_app.faces.face import Face
from analyst_app.recognition import registry
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.records import picture_key
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.stored import (
    StoredAdjustments,
    StoredLandmarks,
    StoredNonMated,
    StoredOrigin,
    StoredProvenance,
    StoredSettings,
)
from analyst_app.workflows.case.galleries import parted_with, runs_of
from analyst_app.workflows.case.placing import placed
from analyst_app.workflows.search.cautions import view_notes
from analyst_app.workflows.search.query import Candidate, ProbeView, SearchResult


def state_details(case: Case, number: str, examiner: str, reason: str) -> None:
    """Earlier statements stay in the log."""
    details = records.Details(number.strip(), examiner.strip(), reason.strip())
    if details != case.history.details:
        case.append(details)


def set_closed(case: Case, closed: bool) -> None:
    if closed != case.history.closed:
        case.append(records.Closed(closed))


def add_note(case: Case, text: str) -> None:
    history = case.history
    case.append(records.CaseNote(history.second_reviewer or history.details.examiner, text.strip()))


def keep_evidence(case: Case, picture: Picture, role: records.Role = "probe") -> None:
    """Copy in a picture's file, once however often it is used."""
    known = case.history.kept_files.get(picture.origin.sha256)
    if known is None:
        case.append(case.files.copy_evidence(picture, role))
    elif not case.files.holds(known.file):
        case.files.copy_evidence(picture, role, known.file)


def keep_picture(case: Case, picture: Picture, role: records.Role) -> records.Source:
    keep_evidence(case, picture, role)
    origin = StoredOrigin.of(picture.origin)
    if picture.origin.is_plain_photo:
        return records.Source(origin)
    return records.Source(origin, case.files.keep_pixels(picture.pixels))


def keep_view(case: Case, view: ProbeView, role: records.Role) -> records.MarkedView:
    return records.MarkedView(
        keep_picture(case, view.picture, role),
        StoredLandmarks.of(view.landmarks),
        dict(view.placed_by),
        StoredAdjustments.of(view.adjustments),
        view.painted_out,
        view.picture.size,
    )


def keep_face(case: Case, face: Face) -> records.StoredFace:
    pixels = case.files.keep_pixels(face.pixels)
    return records.StoredFace(pixels, StoredLandmarks.of(face.landmarks), face.scale, face.offset)


def record_adjustments(case: Case, picture: Picture, adjustments: Adjustments) -> None:
    """Logs nothing if they are what this picture last had."""
    key = picture_key(picture.origin)
    earlier = case.history.backwards(records.Adjusted)
    own = (each.adjustments.live() for each in earlier if picture_key(each.source.origin) == key)
    if adjustments != next(own, Adjustments()):
        source = keep_picture(case, picture, "probe")
        case.append(records.Adjusted(source, StoredAdjustments.of(adjustments)))


def record_points(case: Case, view: ProbeView) -> records.MarkedView:
    """Logs nothing if they, and the paint, are where this picture last had them."""
    marked = keep_view(case, view, "probe")
    record_adjustments(case, view.picture, view.adjustments)
    earlier = (each.view for each in case.history.backwards(records.PointsPlaced))
    key = picture_key(marked.source.origin)
    last = next((each for each in earlier if picture_key(each.source.origin) == key), None)
    if last is None or _marks(last) != _marks(marked):
        case.append(records.PointsPlaced(marked))
    return marked


def record_search(
    case: Case, result: SearchResult, gallery: Gallery, unknown: int | None = None
) -> int:
    """Gives the search's number in the case, from 1. `unknown` is whose views were chosen."""
    search = kept_search(case, result, gallery)
    return len(case.decide(lambda history: placed(history, search, unknown)).runs)


def kept_search(case: Case, result: SearchResult, gallery: Gallery) -> records.Search:
    """Keeps its files and points, and gives the entry, which is yet to be `placed` and logged."""
    assert not result.checking
    query, earlier = result.query, runs_of(case, gallery)
    return records.Search(
        views=tuple(record_points(case, view) for view in query.views),
        asked_methods=query.methods,
        rank_by=query.rank_by,
        top=query.top,
        settings=StoredSettings.of(query.settings),
        provenance=StoredProvenance.of(result.provenance),
        gallery_uid=gallery.uid(),
        gallery_folder=str(gallery.location),
        faces=tuple(keep_face(case, face) for face in result.faces),
        quality=tuple(_quality(result, index) for index in range(len(result.faces))),
        methods={name: registry.summary(name) for name in result.methods},
        ranked_by=result.ranked_by,
        candidates=tuple(
            _listed(case, each, result.chance(each), parted_with(case, gallery, each, earlier))
            for each in result.candidates
        ),
        score_ranges=dict(result.score_ranges),
        exact_ranks=result.exact_ranks,
        shortlisted=dict(result.shortlisted),
        unavailable=dict(result.unavailable),
        strangers=StoredNonMated.of(result.non_mated) if result.non_mated else None,
        outlook=result.outlook,
        warnings=result.warnings,
        where=tuple(map(str, query.where)),
        people_searched=result.people_searched,
        disagreeing=result.disagreeing,
        pool_all=query.pool_all,
        masked=result.masked,
        searched_without=result.searched_without,
    )


def attach_validation(
    case: Case,
    title: str,
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    notes: Sequence[str] = (),
    chart_png: bytes | None = None,
) -> None:
    """The report prints the table, the notes and the chart as they are given."""
    chart = case.files.keep_pixels(decode_pixels(chart_png, "The chart")) if chart_png else None
    table = tuple(tuple(row) for row in rows)
    case.append(records.Validation(title, tuple(header), table, tuple(notes), chart))


def _marks(view: records.MarkedView) -> object:
    return view.landmarks, view.placed_by, view.painted_out


def _quality(result: SearchResult, index: int) -> tuple[str, ...]:
    return tuple(f"{note.topic}: {note.text}" for note in view_notes(result, index))


def _listed(
    case: Case, candidate: Candidate, chance: float | None, parted: tuple[str, ...]
) -> records.ListedCandidate:
    return records.ListedCandidate(
        candidate.rank,
        candidate.person_id,
        candidate.photo_id,
        candidate.subject,
        dict(candidate.details),
        candidate.path,
        candidate.sha256,
        keep_face(case, candidate.face),
        candidate.score,
        dict(candidate.scores),
        dict(candidate.ranks),
        chance,
        candidate.person_uid,
        candidate.identifier,
        candidate.other_names,
        parted,
        StoredOrigin.of(replace(candidate.origin, path=None)) if candidate.origin else None,
    )
