"""The state of a case, read off its log. Nothing else is ever shown or reported."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TypeVar

from analyst_app.storage.audit import Event
from analyst_app.storage.case import records
from analyst_app.storage.case.examinations import Casework, Examination, Topic
from analyst_app.storage.case.exhibits import ExhibitState, exhibits_in
from analyst_app.storage.case.records import Record, picture_key
from analyst_app.storage.case.runs import Logged, Pairing, Run, numbered
from analyst_app.storage.case.tracks import same_known_face
from analyst_app.storage.case.unknowns import Sorting, Unknown
from analyst_app.storage.case.vocabulary import Outcome

RecordType = TypeVar("RecordType", bound=Record)


@dataclass(frozen=True, eq=False)
class History:
    """A log up to some entry. It never changes, so any thread may hold one."""

    entries: tuple[Logged[Record], ...] = ()

    def every(self, kind: type[RecordType]) -> list[Logged[RecordType]]:
        return [each for each in self.entries if isinstance(each.record, kind)]  # type: ignore[misc]

    def backwards(self, kind: type[RecordType]) -> Iterator[RecordType]:
        return (each.record for each in reversed(self.entries) if isinstance(each.record, kind))

    def after(self, *said: Record) -> "History":
        """As it would be with these entries, to try a step before it is logged."""
        tried = (Logged(n, "", "", "", it) for n, it in enumerate(said, self.head.number + 1))
        return History((*self.entries, *tried))

    def entry(self, number: int) -> Logged[Record]:
        return self.entries[number - 1]

    @property
    def head(self) -> Logged[Record]:
        return self.entries[-1]

    @cached_property
    def details(self) -> records.Details:
        return next(self.backwards(records.Details), records.Details("", "", ""))

    @cached_property
    def second_reviewer(self) -> str | None:
        """Who is giving a second opinion now, and must not see the first."""
        latest = next(self.backwards(records.SecondReview), None)
        return latest.reviewer if latest and latest.begun else None

    @property
    def in_blind_review(self) -> bool:
        """Whether a second review that began blind is under way."""
        return any(latest.blind for latest in islice(self.backwards(records.SecondReview), 1))

    @cached_property
    def closed(self) -> bool:
        return any(latest.closed for latest in islice(self.backwards(records.Closed), 1))

    @cached_property
    def kept_files(self) -> dict[str, records.Exhibit]:
        """Exhibits and gallery photos, by hash."""
        return {each.record.sha256: each.record for each in self.every(records.Exhibit)}

    @cached_property
    def exhibits(self) -> dict[str, ExhibitState]:
        return exhibits_in(each.record for each in self.entries)

    @cached_property
    def withdrawn(self) -> set[str]:
        return {sha256 for sha256, each in self.exhibits.items() if each.withdrawn is not None}

    @cached_property
    def sorting(self) -> Sorting:
        return Sorting.read({each.number: each.record for each in self.entries}, self.withdrawn)

    @cached_property
    def runs(self) -> list[Run]:
        return [
            Run(number, each.time, *self._whose(each), each.record)
            for number, each in enumerate(self.every(records.Search), 1)
        ]

    @cached_property
    def pairings(self) -> list[Pairing]:
        pairings: list[Pairing] = []
        for number, each in enumerate(self.every(records.OneToOne), 1):
            same = (it for it in pairings if same_known_face(it.pair.known, each.record.known))
            since = next((it.known_since for it in same), number)
            pairings.append(Pairing(number, each.time, *self._whose(each), each.record, since))
        return pairings

    def _whose(
        self, entry: Logged[records.Search | records.OneToOne]
    ) -> tuple[tuple[int, ...], int | None, bool]:
        """An inquiry's tracks, their unknown, and whether it rests on a withdrawn exhibit."""
        said, tracks = entry.record, self.sorting.searched[entry.number]
        known = [said.known.view] if isinstance(said, records.OneToOne) else []
        if any(it.source.origin.sha256 in self.withdrawn for it in (*said.pooled_views, *known)):
            return tracks, None, True
        return tracks, self.sorting.owner_of(tracks), False

    @cached_property
    def casework(self) -> Casework:
        return Casework(self.entries, self.runs, self.pairings)

    @property
    def reviews(self) -> dict[object, Examination]:
        return self.casework.examinations

    def review(self, search: int, person_id: int | None) -> Examination:
        return self.casework.examination(Topic(search, person_id))

    @cached_property
    def findings(self) -> dict[int, list[Examination]]:
        """What was judged, by unknown. It leaves out every inquiry that is now nobody's."""
        findings: dict[int, list[Examination]] = {}
        for review in self.reviews.values():
            if review.judged and review.basis.unknown:
                findings.setdefault(review.basis.unknown, []).append(review)
        return findings

    @property
    def disputes(self) -> list[Examination]:
        return [each for own in self.findings.values() for each in own if each.disputed]

    def has_lead(self, unknown: int) -> bool:
        return any(Outcome.LEAD in each.outcomes for each in self.findings.get(unknown, ()))

    @property
    def unsolved(self) -> list[Unknown]:
        return [each for each in self.sorting.active if not self.has_lead(each.number)]

    @cached_property
    def inquiry_numbers(self) -> dict[int, int]:
        """Of each search and one-to-one comparison, by the number of its log entry."""
        kinds = (records.Search, records.OneToOne)
        entries = ([it.number for it in self.entries if isinstance(it.record, k)] for k in kinds)
        return {entry: number for own in entries for number, entry in enumerate(own, 1)}

    @cached_property
    def looked_into(self) -> set[int]:
        """The searches that were judged or repeated."""
        kinds = (records.Observation, records.Opinion, records.Repeated)
        said = (each.record for each in self.entries)
        return {each.search for each in said if isinstance(each, kinds) and each.search}

    @cached_property
    def principal(self) -> set[int]:
        """The searches that matter most: each unknown's last in a gallery, and any looked into."""
        last = {(run.subject, run.gallery): run.number for run in self.runs}
        return {*last.values(), *self.looked_into}

    def run(self, number: int) -> Run:
        return numbered(self.runs, number)

    def pictures_seen(self, person_id: int, uid: str, runs: Iterable[Run]) -> set[str]:
        """The keys of the pictures that were listed or reviewed as this person's in these runs."""
        listed = {run.number: run.listed.get(person_id) for run in runs}
        theirs = {n: each for n, each in listed.items() if each and each.person_uid in ("", uid)}
        return {each.picture for each in theirs.values()} | {
            picture_key(said.source.origin)
            for said in self.backwards(records.PhotoReviewed)
            if said.person_id == person_id and said.search in theirs
        }

    def was_refiled(self, review: Examination) -> bool:
        """Whether a later search shows that a judged photo is no longer that person's."""
        if isinstance(pairing := review.basis, Pairing) and (uid := pairing.pair.known.person_uid):
            chosen = picture_key(pairing.pair.known.view.source.origin)
            later = (run for run in reversed(self.runs) if run.time >= pairing.time)
            owners = (
                it.person_uid
                for run in later
                for it in run.search.candidates
                if it.picture == chosen
            )
            return next(owners, uid) != uid
        if judged := review.candidate:
            seen = {judged.picture, *review.photos}
            for run in reversed(self.runs[review.basis.number :]):
                for each in run.search.candidates:
                    same_person = each.person_id == judged.person_id
                    if same_person and not seen.isdisjoint(each.parted_with):
                        return True
                    if (each.photo_id, each.sha256) == (judged.photo_id, judged.sha256):
                        return not same_person
        return False

    def files(self) -> dict[str, str]:
        """The SHA-256 of every file that the log names, by its place in the case folder."""
        files = {exhibit.file: exhibit.sha256 for exhibit in self.kept_files.values()}
        for each in self.entries:
            derived = [source.still for source in _sources(each.record)]
            if isinstance(each.record, records.Search):
                crops = (*each.record.faces, *(listed.face for listed in each.record.candidates))
                derived += [crop.pixels for crop in crops]
            elif isinstance(each.record, records.OneToOne):
                derived += [crop.pixels for crop in (*each.record.faces, each.record.known.crop)]
            elif isinstance(each.record, records.Validation):
                derived.append(each.record.chart)
            derived += [kept.crop.pixels for kept in _kept_faces(each.record)]
            files.update((derived_file(sha256), sha256) for sha256 in derived if sha256)
        return files

    def check_references(self, last: int) -> None:
        """Raises ValueError if one of the last entries speaks of something not in the log."""
        try:
            self.sorting  # noqa: B018  Reading it is the check.
        except (LookupError, ValueError, TypeError):
            raise ValueError("The log speaks of faces or exhibits that it does not hold.") from None
        named = Casework((), self.runs, self.pairings)
        for each in self.entries[-last:]:
            said = each.record
            try:
                for source in _sources(said):
                    self.kept_files[source.origin.sha256]
                if isinstance(said, records.ReviewStep):
                    named.identify(Topic.of(said))
                elif isinstance(said, records.Repeated):
                    self.run(said.search)
                elif isinstance(said, records.Undone):
                    self.entry(said.entry)
                elif isinstance(said, records.Rechecked):
                    for alert in said.alerts:
                        self.run(alert.search).listed[alert.person_id]
            except LookupError:
                raise ValueError(
                    f"Log entry {each.number} refers to something that is not in the log."
                ) from None


def derived_file(sha256: str) -> str:
    return f"derived/{sha256}.png"


def _sources(record: Record) -> tuple[records.Source, ...]:
    if isinstance(record, records.Search):
        return tuple(view.source for view in record.views)
    if isinstance(record, records.OneToOne):
        return tuple(view.source for view in (*record.views, record.known.view))
    if isinstance(record, records.PointsPlaced):
        return (record.view.source,)
    if isinstance(record, records.Adjusted | records.PhotoReviewed):
        return (record.source,)
    return tuple(kept.view.source for kept in _kept_faces(record))


def _kept_faces(record: Record) -> tuple[records.KeptFace, ...]:
    if isinstance(record, records.Scanned):
        return tuple(kept for track in record.tracks for kept in track.faces)
    if isinstance(record, records.Regrouped):
        return tuple(kept for part in (record.added, record.cut) if part for kept in part.faces)
    return ()


def logged(event: Event) -> Logged[Record]:
    return Logged(event.number, event.time, event.user, event.hash, records.decode(event))


def replay(events: Iterable[Event]) -> History:
    """Raises ValueError, with a sentence, for a log that makes no sense as a case."""
    history = History(tuple(map(logged, events)))
    history.check_references(len(history.entries))
    return history
