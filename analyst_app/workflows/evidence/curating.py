"""The analyst's steps on a case's unknowns. Each is logged, and can be undone."""

from collections.abc import Callable, Sequence

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.tracking.track import quality_of
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import Move, Record, Regrouped, StoredSighting, StoredTrack
from analyst_app.storage.case.tracks import marked_track, shows
from analyst_app.storage.case.unknowns import Sorting, Unknown, unknown_label
from analyst_app.workflows.case import evidence_text
from analyst_app.workflows.case.joining import checked
from analyst_app.workflows.case.placing import merger, survivor
from analyst_app.workflows.case.recording import keep_face, record_points
from analyst_app.workflows.evidence.pictures import ExhibitReader
from analyst_app.workflows.evidence.stored_tracks import kept_face
from analyst_app.workflows.locate import cut_face
from analyst_app.workflows.search.query import ProbeView

LONGEST_NAME = 200


def name(case: Case, unknown: int, text: str) -> None:
    """A description to know them by. An empty one takes the name away."""
    text = " ".join(text.split())
    if len(text) > LONGEST_NAME:
        raise Refusal(f"A name has at most {LONGEST_NAME} characters.")
    _take(case, lambda history: records.Named(_existing(history, unknown).number, text))


def merge(case: Case, unknowns: Sequence[int]) -> int:
    """Gives the number that they now share."""

    def step(history: History) -> Record:
        numbers = sorted({_existing(history, each).number for each in unknowns})
        if len(numbers) < 2:
            raise Refusal("Choose two or more unknowns to merge.")
        return merger(history.sorting, numbers, survivor(history, numbers))

    return _given_to(_take(case, step))


def split(case: Case, tracks: Sequence[int]) -> int:
    """Make a new unknown of some of one's tracks. Findings go with the faces that were searched."""

    def step(history: History) -> Record:
        sorting = history.sorting
        owner = sorting.owner_of(tracks)
        own = sorting.unknowns[owner].tracks if owner else ()
        chosen = [sorting.tracks[number] for number in own if number in tracks]
        moved = {*tracks, *_marked_on(sorting, own, chosen)}
        if moved >= set(own):
            raise Refusal("Choose some of one unknown's faces to split off, but not all of them.")
        return Regrouped("split", (Move(tuple(sorted(moved)), sorting.last_unknown + 1),))

    return _given_to(_take(case, step))


def cut(case: Case, track: int, frame: int, progress: Progress = silent) -> int:
    """For a track that slid onto someone else: from this frame on, it is a new unknown."""
    whole = case.history.sorting.tracks[track]
    kept = {each.view.source.origin.frame for each in whole.faces}
    sides = [[it for it in whole.sightings if ((it.frame or 0) >= frame) == on] for on in (0, 1)]
    if not all(sides):
        raise Refusal("Choose a frame after the track's first, and no later than its last.")
    faceless = (side for side in sides if kept.isdisjoint(each.frame for each in side))
    faces = tuple(_face_at(case, whole, side[len(side) // 2], progress) for side in faceless)

    def step(history: History) -> Record:
        sorting = history.sorting
        if track not in sorting.owners or sorting.tracks[track] != whole:
            raise Refusal("That track has changed meanwhile. Look at it again.")
        owner = sorting.owners[track]
        marked = _marked_on(sorting, sorting.unknowns[owner].tracks if owner else (), [whole])
        along = (n for n in marked if (sorting.tracks[n].origin.frame or 0) >= frame)
        later = Move((len(sorting.tracks), *along), sorting.last_unknown + 1)
        return Regrouped("split", (later,), cut=records.Cut(track, frame, faces))

    return _given_to(_take(case, step))


def _marked_on(sorting: Sorting, own: Sequence[int], scanned: Sequence[StoredTrack]) -> list[int]:
    """The analyst's own markings of faces in these tracks, which go wherever the tracks do."""
    marked = ((n, sorting.tracks[n].faces[0]) for n in own)
    return [
        number
        for number, kept in marked
        if kept.quality is None and any(shows(track, kept.view) for track in scanned)
    ]


def add_face(case: Case, view: ProbeView, unknown: int | None = None) -> int:
    """A face that the scan missed, for this unknown or a new one."""
    face = view.cut()
    marked = record_points(case, view)
    track = marked_track(marked, keep_face(case, face))

    def step(history: History) -> Record:
        sorting = history.sorting
        if view.picture.origin.sha256 in history.withdrawn:
            raise Refusal(f"{history.exhibits[view.picture.origin.sha256].label} was withdrawn.")
        for known in sorting.tracks_under(marked):
            whose = unknown_label(owner) if (owner := sorting.owners[known]) else "the case"
            raise Refusal(f"That face is in {whose} already.")
        to = _existing(history, unknown).number if unknown else sorting.last_unknown + 1
        return Regrouped("added", (Move((len(sorting.tracks),), to),), added=track)

    return _given_to(_take(case, step))


def dismiss(case: Case, unknowns: Sequence[int], reason: str = "") -> None:
    """Bystanders, and what is no face: they stay in the case, but are not searched."""

    def step(history: History) -> Record:
        for unknown in (_existing(history, each) for each in unknowns):
            if history.has_lead(unknown.number):
                raise Refusal(f"{unknown.label} has a lead. Revise that opinion first.")
        return records.Dismissed(tuple(unknowns), True, reason.strip())

    _take(case, step)


def bring_back(case: Case, unknowns: Sequence[int]) -> None:
    case.append(records.Dismissed(tuple(unknowns), dismissed=False))


def undoable(history: History) -> str:
    """In words, the step that `undo` would take back. Empty if there is none."""
    steps = history.sorting.undoable
    return evidence_text.step(history.entry(steps[-1]).record) if steps else ""


def undo(case: Case) -> None:
    def step(history: History) -> Record:
        if not history.sorting.undoable:
            raise Refusal("There is nothing to undo.")
        return records.Undone(history.sorting.undoable[-1])

    _take(case, step)


def _take(case: Case, step: Callable[[History], Record]) -> History:
    return case.decide(lambda history: checked(history, step(history)))


def _given_to(history: History) -> int:
    said = history.head.record
    assert isinstance(said, Regrouped)
    return said.moves[0].to


def _existing(history: History, number: int) -> Unknown:
    if number not in history.sorting.unknowns:
        raise Refusal(f"The case has no {unknown_label(number)}: it may have been merged.")
    return history.sorting.unknowns[number]


def _face_at(
    case: Case, track: StoredTrack, sighting: StoredSighting, progress: Progress
) -> records.KeptFace:
    with ExhibitReader(case, progress) as reader:
        view = reader.view_at(track, sighting)
    face = cut_face(view.picture.pixels, view.landmarks)
    picture, placer = view.picture, view.placed_by["right_eye"]
    return kept_face(case, picture.origin, picture.size, face, placer, quality_of(face))
