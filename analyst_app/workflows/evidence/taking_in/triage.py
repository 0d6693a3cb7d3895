"""From files and folders to a case's unknowns: copy, scan and group."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_ahead
from analyst_app.base.progress import Cancelled, Progress, silent
from analyst_app.evidence.contents import Footage, PackedVideo, Unreadable, contents
from analyst_app.evidence.picture import Picture
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.files import NoRoom, changed
from analyst_app.storage.case.records import Scanned, StoredTrack
from analyst_app.workflows.evidence.scanning import Scanner
from analyst_app.workflows.evidence.stored_tracks import store_track
from analyst_app.workflows.evidence.taking_in import intake
from analyst_app.workflows.evidence.taking_in.footage import FootageScan
from analyst_app.workflows.evidence.taking_in.scan_log import ScanLog
from analyst_app.workflows.evidence.taking_in.sorting import sort_faces


@dataclass(frozen=True)
class _Part:
    """One thing in an exhibit, in the order of `contents`. None marks the end."""

    exhibit: records.Exhibit
    index: int
    item: Picture | Footage | Unreadable | None
    first_frame: int = 0


def triage(
    case: Case,
    sources: Sequence[Path] = (),
    progress: Progress = silent,
    written: Callable[[], object] = lambda: None,
    *,
    stated: intake.Stated | None = None,
    also: Sequence[str] = (),
    winding_up: Progress = silent,
) -> None:
    """Finish any scan that is owed, take in `sources`, and group the new faces.

    `written` is called, on this thread, each time the case has gained something. `also` gives
    the hashes of probes to scan. What a cancelled triage had found is still grouped, unless
    `winding_up` cancels that too.
    """
    scanner, log = Scanner.load(), ScanLog(case, written)
    named = tuple(str(source.absolute()) for source in sources)
    if named:
        case.append(records.Intake(named, begun=True))
    try:
        _Scan(case, scanner, log, progress).run(
            [*map(Path, named)], stated or intake.Stated(), also
        )
        if named:
            log.add(records.Intake(named, begun=False))
    except Cancelled:
        log.write()
        sort_faces(case, scanner, winding_up)
        written()
        raise
    log.write()
    sort_faces(case, scanner, progress)
    written()


class _Scan:
    def __init__(self, case: Case, scanner: Scanner, log: ScanLog, progress: Progress) -> None:
        self._case, self._scanner, self._log, self._progress = case, scanner, log, progress
        self._files = dict(case.refresh().kept_files)
        self._taken = {sha256 for sha256, it in case.history.exhibits.items() if it.scanned}
        self._refused = intake.refused_files(case.history)
        self._queue: deque[records.Exhibit] = deque()
        self._stage = "", 0, 0

    def run(self, sources: list[Path], stated: intake.Stated, also: Sequence[str]) -> None:
        for sha256, state in self._case.history.exhibits.items():
            if state.owes_a_scan or sha256 in also:
                self._enqueue(state.file)
        with closing(map_ahead(self._in_still, self._parts(sources, stated))) as results:
            for part, tracks in results:
                self._progress(*self._stage)
                if isinstance(part.item, Footage):
                    self._scan_footage(part, part.item)
                else:
                    self._log.add(self._entry(part, tracks))

    def _parts(self, sources: list[Path], stated: intake.Stated) -> Iterator[_Part]:
        yield from self._queued_parts()
        offered = list(intake.offered_files(sources, stated, self._progress))
        for done, file in enumerate(offered):
            self._stage = f"Scanning {file.path.name}", done, len(offered)
            self._progress(*self._stage)
            try:
                exhibit = intake.admit(self._case, file, self._files, self._progress)
            except NoRoom:
                raise
            except Refusal as refusal:
                self._refuse(str(file.path), str(refusal))
            else:
                self._admit(exhibit, stated)
                yield from self._queued_parts()

    def _admit(self, exhibit: records.Exhibit, stated: intake.Stated) -> None:
        known, history = self._files.setdefault(exhibit.sha256, exhibit), self._case.history
        if known is exhibit:
            self._log.add(exhibit)
        elif known.place != exhibit.place and known.role == "footage":
            self._refuse(exhibit.place, f"{exhibit.place} is the same file as {known.place}.")
        else:
            for said in intake.restated(history, known, exhibit, stated):
                self._log.add(said)
            known = replace(known, camera=exhibit.camera, clock_offset=exhibit.clock_offset)
        self._enqueue(known)

    def _enqueue(self, exhibit: records.Exhibit) -> None:
        if exhibit.sha256 not in self._taken | self._case.history.withdrawn:
            self._taken.add(exhibit.sha256)
            self._queue.append(exhibit)

    def _refuse(self, path: str, reason: str) -> None:
        if self._refused.get(path) != reason:
            self._log.add(records.Rejected(path, reason))

    def _queued_parts(self) -> Iterator[_Part]:
        while self._queue:
            exhibit = self._queue.popleft()
            state = self._case.history.exhibits.get(exhibit.sha256)
            first_part, first_frame = at = (state and state.resume_at) or (0, 0)
            self._log.begin(exhibit.sha256, at)
            for index, item in islice(enumerate(self._contents(exhibit)), first_part, None):
                if part := self._unpacked(exhibit, item) if isinstance(item, PackedVideo) else item:
                    yield _Part(exhibit, index, part, first_frame if index == first_part else 0)
            yield _Part(exhibit, 0, None)

    def _contents(
        self, exhibit: records.Exhibit
    ) -> Iterator[Picture | Footage | PackedVideo | Unreadable]:
        try:
            yield from contents(self._case.files.path(exhibit.file))
        except Refusal as refusal:
            yield Unreadable("", str(refusal))

    def _unpacked(self, archive: records.Exhibit, video: PackedVideo) -> Unreadable | None:
        """None if the video is now an exhibit of its own."""
        try:
            exhibit = intake.unpack(self._case, archive, video, self._files, self._progress)
        except NoRoom:
            raise
        except Refusal as refusal:
            return Unreadable(video.member, str(refusal))
        self._admit(exhibit, intake.Stated(clock_offset=archive.clock_offset))
        return None

    def _in_still(self, part: _Part) -> tuple[_Part, list[StoredTrack]]:
        """On any core."""
        if not isinstance(picture := part.item, Picture):
            return part, []
        if picture.origin.sha256 != part.exhibit.sha256:
            raise Refusal(changed(self._case.files.path(part.exhibit.file)))
        found = self._scanner.still(picture)
        whole = picture.origin, picture.size
        return part, [store_track(self._case, it, lambda _: whole, self._scanner) for it in found]

    def _entry(self, part: _Part, tracks: list[StoredTrack]) -> Scanned:
        problems = [part.item.reason] if isinstance(part.item, Unreadable) else []
        if isinstance(part.item, Picture):
            problems += _unseen(part.exhibit, part.item, bool(tracks))
        resume_at = None if part.item is None else (part.index + 1, 0)
        return Scanned(part.exhibit.sha256, tuple(tracks), self._told(part, problems), resume_at)

    def _told(self, part: _Part, problems: Sequence[str]) -> tuple[str, ...]:
        """Readers name the case's copy, which the analyst does not know."""
        copy = str(self._case.files.path(part.exhibit.file))
        return tuple(each.replace(copy, part.exhibit.name) for each in problems)

    def _scan_footage(self, part: _Part, footage: Footage) -> None:
        scan = FootageScan(self._case, self._scanner, part.exhibit, footage.stream, part.index)
        with closing(scan.entries(part.first_frame, self._progress)) as entries:
            for entry in entries:
                self._log.add(replace(entry, problems=self._told(part, entry.problems)))


def _unseen(exhibit: records.Exhibit, picture: Picture, has_faces: bool) -> Iterator[str]:
    """What a still may hold that its scan could not see."""
    name = ", ".join(filter(None, (exhibit.name, picture.origin.place)))
    if damage := picture.origin.damage:
        if not has_faces:
            yield f"{name} shows no whole face, and is damaged: {damage.cause}."
        elif damage.lost:
            yield f"{name} may have shown more faces, but is damaged: {damage.cause}."
    if picture.first_of_several:
        yield f"{name} is an animation or a burst, and only its first picture was scanned."
