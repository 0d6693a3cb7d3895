"""What reviewers said, gathered by the unknown and the person whom it was about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from analyst_app.storage.case import records
from analyst_app.storage.case.records import Look, Record, Side, picture_key
from analyst_app.storage.case.runs import Inquiry, Logged, Pairing, ProbePicture, Run, numbered
from analyst_app.storage.case.vocabulary import FacialComponent, Outcome

Seat = str | None
Looks = dict[tuple[Side, str], Look]
"""By side and picture key."""


class Topic(NamedTuple):
    """A candidate of a search, a search as a whole, or a one-to-one comparison."""

    search: int | None
    person_id: int | None = None
    pairing: int | None = None

    @classmethod
    def of(cls, said: records.ReviewStep) -> Self:
        return cls(said.search, said.person_id, said.pairing or None)


def seat(reviewer: records.Reviewer) -> Seat:
    """None for the case's examiner, whose name may be stated late; else a second reviewer."""
    return reviewer.name if reviewer.second else None


@dataclass(eq=False)
class Examination:
    """All that was said about one person against one unknown, or about one whole search.

    It outlives a nudged marker: every search for that unknown which lists the person shares it,
    and so does every one-to-one comparison of that unknown with one known face.
    """

    basis: Run | Pairing
    """The one on which it was last judged."""
    candidate: records.ListedCandidate | None = None
    photos: dict[str, records.PhotoReviewed] = field(default_factory=dict)
    """By picture key."""
    observations: dict[Seat, dict[FacialComponent, records.Observation]] = field(
        default_factory=dict
    )
    opinions: list[Logged[records.Opinion]] = field(default_factory=list)
    resolutions: list[Logged[records.Resolution]] = field(default_factory=list)
    scores: list[Logged[records.Scored]] = field(default_factory=list)
    looks: dict[Seat, Looks] = field(default_factory=dict)
    """As each reviewer left them."""
    judged_looks: dict[Seat, Looks] = field(default_factory=dict)
    """As they were at each reviewer's last finding or opinion."""
    judged_photos: dict[Seat, dict[str, records.PhotoReviewed]] = field(default_factory=dict)
    """Those that had been opened by then."""
    unblind_since: dict[Seat, int] = field(default_factory=dict)
    """Each reviewer's first log entry with the name in sight."""
    offered: dict[str, ProbePicture] = field(default_factory=dict)
    """The probe's pictures in every inquiry that shares this examination."""

    @property
    def topic(self) -> Topic:
        if isinstance(self.basis, Pairing):
            return Topic(None, None, self.basis.number)
        return Topic(self.basis.number, self.candidate.person_id if self.candidate else None)

    @property
    def person(self) -> records.ListedCandidate | records.KnownFace | None:
        return self.basis.pair.known if isinstance(self.basis, Pairing) else self.candidate

    def opinion(self, chair: Seat) -> Logged[records.Opinion] | None:
        """The latest from one seat."""
        return _latest(self.opinions).get(chair)

    def noted(self, chair: Seat) -> dict[FacialComponent, records.Observation]:
        """One seat's observations, less those that were cleared."""
        own = self.observations.get(chair, {})
        return {part: said for part, said in own.items() if said.finding or said.note or said.marks}

    @property
    def judged(self) -> bool:
        return bool(self.opinions) or any(map(self.noted, self.observations))

    @property
    def standing(self) -> list[Logged[records.Opinion]]:
        """The opinions that were not revised later."""
        return list(_latest(self.opinions).values())

    @property
    def resolution(self) -> Logged[records.Resolution] | None:
        """The last, unless a reviewer has given another opinion since."""
        for last in self.resolutions[-1:]:
            settled = [each for each in self.opinions if each.number < last.number]
            if _verdicts(settled) == _verdicts(self.opinions):
                return last
        return None

    @property
    def reviewers_differ(self) -> bool:
        """In the outcome, or in a grade that more than one of them gave."""
        said = [each.record for each in self.standing]
        outcomes, grades = {it.outcome for it in said}, {it.support for it in said if it.support}
        return len(outcomes) > 1 or len(grades) > 1

    @property
    def disputed(self) -> bool:
        return self.reviewers_differ and self.resolution is None

    @property
    def conclusions(self) -> Sequence[records.Conclusion]:
        """The resolution if there is one, and otherwise each reviewer's opinion."""
        if resolved := self.resolution:
            return [resolved.record]
        return [each.record for each in self.standing]

    @property
    def outcomes(self) -> set[Outcome]:
        return {each.outcome for each in self.conclusions}

    def compared(self, *chairs: Seat) -> dict[str, ProbePicture]:
        """The probe's pictures that these seats, or any, had seen when they judged. Marked first.

        Format 1 did not log them, but always opened with the first.
        """
        chairs = chairs or tuple(self.judged_looks)
        noted = (said for chair in chairs for said in self.noted(chair).values())
        keys = [mark.picture for said in noted for mark in said.marks]
        keys += (k for it in chairs for side, k in self.judged_looks.get(it, ()) if side == "probe")
        seen = {key: self.offered[key] for key in keys if key in self.offered}
        return seen or dict([next(iter(self.basis.pictures.items()))])

    def take(self, entry: Logged[Record], about: "Examination") -> None:
        """`about` is the empty examination that the entry itself names."""
        said = entry.record
        assert isinstance(said, records.ReviewStep)
        chair = seat(said.reviewer)
        self.offered |= about.basis.pictures
        if not (said.reviewer.blind or isinstance(said, records.Resolution)):
            self.unblind_since.setdefault(chair, entry.number)
        match said:
            case records.PhotoReviewed():
                self.photos.setdefault(picture_key(said.source.origin), said)
            case records.Displayed():
                self.looks.setdefault(chair, {})[said.side, said.look.picture] = said.look
            case records.Scored():
                self.scores.append(entry)  # type: ignore[arg-type]
            case records.Resolution():
                self.resolutions.append(entry)  # type: ignore[arg-type]
            case records.Observation():
                self.observations.setdefault(chair, {})[said.component] = said
            case records.Opinion():
                self.opinions.append(entry)  # type: ignore[arg-type]
        if isinstance(said, records.Observation | records.Opinion):
            self.basis, self.candidate = about.basis, about.candidate
            self.judged_looks[chair] = dict(self.looks.get(chair, {}))
            self.judged_photos[chair] = dict(self.photos)


@dataclass(frozen=True)
class Analysis:
    entry: Logged[records.ProbeAnalysed]
    first: bool
    """Whether that reviewer had not yet opened any known face beside this unknown."""


class Casework:
    """Every examination and analysis of a log."""

    def __init__(
        self, entries: Sequence[Logged[Record]], runs: Sequence[Run], pairings: Sequence[Pairing]
    ) -> None:
        self._runs, self._pairings = runs, pairings
        self.examinations: dict[object, Examination] = {}
        self._analyses: dict[object, list[Analysis]] = {}
        opened: set[tuple[object, Seat]] = set()
        for entry in entries:
            if isinstance(said := entry.record, records.ReviewStep):
                key, about = self.identify(Topic.of(said))
                who = about.basis.subject, seat(said.reviewer)
                if isinstance(said, records.ProbeAnalysed):
                    analysis = Analysis(entry, who not in opened)  # type: ignore[arg-type]
                    self._analyses.setdefault(_probe(about.basis), []).append(analysis)
                    continue
                self.examinations.setdefault(key, about).take(entry, about)
                if about.person:
                    opened.add(who)

    def examination(self, topic: Topic) -> Examination:
        """Empty if nothing has been said yet."""
        return self.examinations.get(*self.identify(topic))

    def analyses(self, inquiry: Inquiry) -> list[Analysis]:
        """Of these very pictures of this unknown, in order."""
        return self._analyses.get(_probe(inquiry), [])

    def identify(self, topic: Topic) -> tuple[object, Examination]:
        """Its key, and an empty examination. Raises LookupError if the log does not hold it."""
        if topic.pairing:
            pairing = numbered(self._pairings, topic.pairing)
            return (pairing.subject, pairing.known_since), Examination(pairing)
        run = numbered(self._runs, topic.search or 0)
        if topic.person_id is None:
            return run.number, Examination(run)
        candidate = run.listed[topic.person_id]
        old_key = _key_in_format_1(run, candidate)
        person = candidate.person_uid or self._uids.get(old_key) or old_key
        # What was said before a split may be about the one who left.
        return (run.subject, person, candidate.parted_with), Examination(run, candidate)

    @cached_property
    def _uids(self) -> dict[object, str]:
        """For the candidates of format 1, the id that a later search gave the same person.

        The same number with the same photo is the same person, whatever their name or folder.
        """
        listed = [(run, each) for run in self._runs for each in run.search.candidates]
        by_photo = {(c.person_id, c.sha256): c.person_uid for _, c in listed if c.person_uid}
        by_name = {_key_in_format_1(run, c): c.person_uid for run, c in listed if c.person_uid}
        return by_name | {
            _key_in_format_1(run, each): uid
            for run, each in listed
            if (uid := by_photo.get((each.person_id, each.sha256)))
        }


def _latest(opinions: Sequence[Logged[records.Opinion]]) -> dict[Seat, Logged[records.Opinion]]:
    return {seat(each.record.reviewer): each for each in opinions}


def _verdicts(opinions: Sequence[Logged[records.Opinion]]) -> dict[Seat, object]:
    return {chair: each.record.verdict for chair, each in _latest(opinions).items()}


def _probe(inquiry: Inquiry) -> object:
    return inquiry.subject, frozenset(inquiry.pictures)


def _key_in_format_1(run: Run, candidate: records.ListedCandidate) -> object:
    """The name is part of it, because a gallery made anew numbers its people anew."""
    return run.search.gallery_folder, candidate.person_id, candidate.subject
