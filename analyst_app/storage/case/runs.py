"""What a case has done for its unknowns: searches, and one-to-one comparisons."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from analyst_app.storage.case import records
from analyst_app.storage.case.records import Record, picture_key

R = TypeVar("R", bound=Record, covariant=True)
T = TypeVar("T")


@dataclass(frozen=True)
class Logged(Generic[R]):
    number: int
    time: str
    user: str
    hash: str
    record: R


@dataclass(frozen=True)
class ProbePicture:
    """One of the pictures that stood for an unknown."""

    view: records.MarkedView
    crop: records.StoredFace
    quality: tuple[str, ...]
    track: int


@dataclass(frozen=True)
class Inquiry:
    """Each kind is numbered from 1."""

    number: int
    time: str
    tracks: tuple[int, ...]
    unknown: int | None
    """Whose those tracks are now. With None, it is no part of the findings."""
    withdrawn: bool
    """Whether it rests on an exhibit that was withdrawn."""

    @property
    def subject(self) -> object:
        """What the inquiries for one person have in common."""
        return self.unknown or frozenset(self.tracks)

    @property
    def record(self) -> records.Search | records.OneToOne:
        raise NotImplementedError

    @cached_property
    def pictures(self) -> dict[str, ProbePicture]:
        """By picture key."""
        said = self.record
        return {
            picture_key(said.views[n].source.origin): ProbePicture(
                said.views[n], said.faces[n], said.quality[n], track
            )
            for n, track in zip(said.pooled, self.tracks, strict=True)
        }


@dataclass(frozen=True)
class Run(Inquiry):
    """A search."""

    search: records.Search

    @property
    def record(self) -> records.Search:
        return self.search

    @property
    def gallery(self) -> str:
        """What tells its gallery from another. Format 1 gave only the folder."""
        return self.search.gallery_uid or self.search.gallery_folder

    @cached_property
    def listed(self) -> dict[int, records.ListedCandidate]:
        return {candidate.person_id: candidate for candidate in self.search.candidates}


@dataclass(frozen=True)
class Pairing(Inquiry):
    """A one-to-one comparison."""

    pair: records.OneToOne
    known_since: int
    """The first that had this known face, which tells it from any other."""

    @property
    def record(self) -> records.OneToOne:
        return self.pair


def numbered(inquiries: Sequence[T], number: int) -> T:
    if not 1 <= number <= len(inquiries):
        raise LookupError(number)
    return inquiries[number - 1]
