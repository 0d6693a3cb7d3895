"""The state of a case, read off its log. Nothing else is ever shown or reported."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Generic, TypeVar

from analyst_app.storage.audit import Event
from analyst_app.storage.case import records
from analyst_app.storage.case.exhibits import ExhibitState, exhibits_in
from analyst_app.storage.case.records import Record, picture_key
from analyst_app.storage.case.unknowns import Sorting, Unknown
from analyst_app.storage.case.vocabulary import FacialComponent, Outcome

R = TypeVar("R", bound=Record, covariant=True)
RecordType = TypeVar("RecordType", bound=Record)


@dataclass(frozen=True)
class Logged(Generic[R]):
    number: int
    time: str
    user: str
    hash: str
    record: R


@dataclass(frozen=True)
class Run:
    """A search, numbered from 1, and whom it was for."""

    number: int
    time: str
    search: records.Search
    tracks: tuple[int, ...]
    unknown: int | None
    """Whose those tracks are now. With None, the search is no part of the findings."""
    withdrawn: bool
    """Whether it rests on an exhibit that was withdrawn."""

    @property
    def subject(self) -> object:
        """What the searches for one person have in common."""
        return self.unknown or frozenset(self.tracks)

    @property
    def gallery(self) -> str:
        """What tells its gallery from another. Format 1 gave only the folder."""
        return self.search.gallery_uid or self.search.gallery_folder

    @cached_property
    def listed(self) -> dict[int, records.ListedCandidate]:
        return {candidate.person_id: candidate for candidate in self.search.candidates}


@dataclass(eq=False)
class Examination:
    """All that was said about one person against one unknown, or about one whole search.

    It outlives a nudged marker: every search for that unknown which lists the person shares it.
    """

    run: Run
    """The search on which it was last judged."""
    candidate: records.ListedCandidate | None
    photos: dict[str, records.PhotoReviewed] = field(default_factory=dict)
    """By picture key."""
    observations: dict[str | None, dict[FacialComponent, records.Observation]] = field(
        default_factory=dict
    )
    """By `seat`."""
    opinions: list[Logged[records.Opinion]] = field(default_factory=list)

    def opinion(self, chair: str | None) -> Logged[records.Opinion] | None:
        """The latest from one seat."""
        own = (each for each in reversed(self.opinions) if seat(each.record.reviewer) == chair)
        return next(own, None)

    def noted(self, chair: str | None) -> dict[FacialComponent, records.Observation]:
        """One seat's observations, less those that were cleared."""
        own = self.observations.get(chair, {})
        return {part: said for part, said in own.items() if said.finding or said.note or said.marks}

    @property
    def judged(self) -> bool:
        return bool(self.opinions) or any(map(self.noted, self.observations))

    @property
    def outcomes(self) -> set[Outcome]:
        return {each.record.outcome for each in self.standing}

    @property
    def standing(self) -> list[Logged[records.Opinion]]:
        """The opinions that were not revised later."""
        return list({seat(each.record.reviewer): each for each in self.opinions}.values())


def seat(reviewer: records.Reviewer) -> str | None:
    """None for the case's examiner, whose name may be stated late; else a second reviewer."""
    return reviewer.name if reviewer.second else None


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
        runs: list[Run] = []
        for each, tracks in zip(self.every(records.Search), self.sorting.searched, strict=True):
            files = {view.source.origin.sha256 for view in each.record.pooled_views}
            unknown, withdrawn = self.sorting.owner_of(tracks), bool(files & self.withdrawn)
            runs.append(Run(len(runs) + 1, each.time, each.record, tracks, unknown, withdrawn))
        return runs

    @cached_property
    def findings(self) -> dict[int, list[Examination]]:
        """What was judged, by unknown. It leaves out every search that is now nobody's."""
        findings: dict[int, list[Examination]] = {}
        for review in self.reviews.values():
            if review.judged and review.run.unknown:
                findings.setdefault(review.run.unknown, []).append(review)
        return findings

    def has_lead(self, unknown: int) -> bool:
        return any(Outcome.LEAD in each.outcomes for each in self.findings.get(unknown, ()))

    @property
    def unsolved(self) -> list[Unknown]:
        return [each for each in self.sorting.active if not self.has_lead(each.number)]

    @cached_property
    def search_numbers(self) -> dict[int, int]:
        """By the number of the log entry."""
        return {each.number: number for number, each in enumerate(self.every(records.Search), 1)}

    @cached_property
    def principal(self) -> set[int]:
        """The searches that matter most: each unknown's last in a gallery, and any looked into."""
        last = {(run.subject, run.gallery): run.number for run in self.runs}
        looked_into = (records.Observation, records.Opinion, records.Repeated)
        said = (each.record for each in self.entries)
        return {*last.values(), *(each.search for each in said if isinstance(each, looked_into))}

    def run(self, number: int) -> Run:
        if not 1 <= number <= len(self.runs):
            raise LookupError(f"search {number}")
        return self.runs[number - 1]

    def review(self, search: int, person_id: int | None) -> Examination:
        """Empty if nothing has been said yet."""
        key, empty = self._subject(search, person_id)
        return self.reviews.get(key, empty)

    @cached_property
    def reviews(self) -> dict[object, Examination]:
        reviews: dict[object, Examination] = {}
        for each in self.entries:
            said = each.record
            if isinstance(said, records.PhotoReviewed | records.Observation | records.Opinion):
                key, empty = self._subject(said.search, said.person_id)
                review = reviews.setdefault(key, empty)
                if isinstance(said, records.PhotoReviewed):
                    review.photos.setdefault(picture_key(said.source.origin), said)
                    continue
                review.run, review.candidate = empty.run, empty.candidate
                if isinstance(said, records.Observation):
                    review.observations.setdefault(seat(said.reviewer), {})[said.component] = said
                else:
                    review.opinions.append(each)  # type: ignore[arg-type]
        return reviews

    def _subject(self, search: int, person_id: int | None) -> tuple[object, Examination]:
        run = self.run(search)
        if person_id is None:
            return search, Examination(run, None)
        candidate = run.listed[person_id]
        old_key = _key_in_format_1(run, candidate)
        person = candidate.person_uid or self._uids.get(old_key) or old_key
        # What was said before a split may be about the one who left.
        return (run.subject, person, candidate.parted_with), Examination(run, candidate)

    @cached_property
    def _uids(self) -> dict[object, str]:
        """For the candidates of format 1, the id that a later search gave the same person.

        The same number with the same photo is the same person, whatever their name or folder.
        """
        listed = [(run, each) for run in self.runs for each in run.search.candidates]
        by_photo = {(c.person_id, c.sha256): c.person_uid for _, c in listed if c.person_uid}
        by_name = {_key_in_format_1(run, c): c.person_uid for run, c in listed if c.person_uid}
        return by_name | {
            _key_in_format_1(run, each): uid
            for run, each in listed
            if (uid := by_photo.get((each.person_id, each.sha256)))
        }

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
        if judged := review.candidate:
            seen = {judged.picture, *review.photos}
            for run in reversed(self.runs[review.run.number :]):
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
        for each in self.entries[-last:]:
            said = each.record
            try:
                for source in _sources(said):
                    self.kept_files[source.origin.sha256]
                if isinstance(said, records.PhotoReviewed | records.Observation | records.Opinion):
                    self._subject(said.search, said.person_id)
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


def _key_in_format_1(run: Run, candidate: records.ListedCandidate) -> object:
    """The name is part of it, because a gallery made anew numbers its people anew."""
    return run.search.gallery_folder, candidate.person_id, candidate.subject


def derived_file(sha256: str) -> str:
    return f"derived/{sha256}.png"


def _sources(record: Record) -> tuple[records.Source, ...]:
    if isinstance(record, records.Search):
        return tuple(view.source for view in record.views)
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
