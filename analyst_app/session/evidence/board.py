"""All that the Evidence view shows of a case, made ready on a worker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Literal

from analyst_app.base.progress import Progress, tracked
from analyst_app.base.wording import counted, letters
from analyst_app.evidence.picture import clock
from analyst_app.session.evidence.lanes import Lane, Span, Stay, bars, stays_in
from analyst_app.session.review import PresentedCase
from analyst_app.storage.case.exhibits import ExhibitState
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import KeptFace, StoredFace
from analyst_app.storage.case.unknowns import Unknown
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.workflows.case.log_text import candidate_name, person_name
from analyst_app.workflows.evidence import curating, search_all, whereabouts
from analyst_app.workflows.evidence.find import Appearance
from analyst_app.workflows.evidence.search_all import Standing
from analyst_app.workflows.evidence.taking_in import intake

Emphasis = Literal["plain", "stands out", "lead"]
_FACES = 4


@dataclass(frozen=True, eq=False, slots=True)
class BestFrame:
    stay: Stay
    kept: KeptFace
    caption: str

    @property
    def frame(self) -> int | None:
        return self.kept.view.source.origin.frame


@dataclass(frozen=True, eq=False, slots=True)
class WallEntry:
    """An unknown, a track that waits to be grouped, or a track that was found."""

    key: tuple[str, int]
    unknown: int | None
    title: str
    name: str
    status: str
    emphasis: Emphasis
    faces: tuple[StoredFace, ...]
    stays: Sequence[Stay]
    bars: dict[Lane, list[Span]]
    best: Stay
    seen: str
    frames: Sequence[BestFrame]
    captions: Sequence[str]
    dismissed: bool = False

    @property
    def tag(self) -> str:
        """For their outline in a frame."""
        return letters(self.unknown - 1) if self.unknown else "new"

    @property
    def spoken(self) -> str:
        return f"{self.label}. {self.status}"

    @property
    def label(self) -> str:
        return f"{self.title} ({self.name})" if self.name else self.title


@dataclass(frozen=True, eq=False)
class Board:
    presented: PresentedCase
    entries: list[WallEntry] = field(default_factory=list)
    """In the wall's order, with the dismissed last."""
    by_track: dict[int, WallEntry] = field(default_factory=dict)
    stays: dict[int, Stay] = field(default_factory=dict)
    dismissed: int = 0
    exhibits: list[ExhibitState] = field(default_factory=list)
    faces_in: dict[str, int] = field(default_factory=dict)
    clocks: dict[str, datetime] = field(default_factory=dict)
    """At the start of each exhibit with a face: as stated, or else as its file has it."""
    refused: list[tuple[str, str]] = field(default_factory=list)
    unfinished: bool = False
    """Whether a scan or a grouping is owed, which needs nothing outside the case."""
    interrupted: list[Path] = field(default_factory=list)
    undoable: str = ""
    by_chance: str = ""
    grouping: int = 0
    """A hash that changes when the faces of the unknowns who are not dismissed do."""

    @property
    def history(self) -> History:
        return self.presented.history

    @property
    def faulty(self) -> int:
        """Files that were refused, or could be used only in part."""
        return len(self.refused) + sum(
            bool(each.problems or each.damaged) for each in self.exhibits
        )

    def found(self, appearances: Sequence[Appearance]) -> list[WallEntry]:
        """A card for each that is still in the case, which opens its unknown at that track."""
        ranked = (each for each in enumerate(appearances, 1) if each[1].number in self.by_track)
        return [self._found(rank, each) for rank, each in ranked]

    def _found(self, rank: int, found: Appearance) -> WallEntry:
        stay = self.stays[found.number]
        return replace(
            self.by_track[found.number],
            key=("found", found.number),
            status=f"{rank}. {'Unusually close' if found.stands_out else stay.lane.title}",
            emphasis="stands out" if found.stands_out else "plain",
            faces=tuple(each.crop for each in stay.track.faces[:_FACES]),
            bars=bars([stay]),
            best=stay,
        )


def prepare(presented: PresentedCase, progress: Progress) -> Board:
    history, whole = presented.history, presented.is_whole
    stays, standings = stays_in(history), presented.standings()
    entries = list(_entries(presented, standings, stays, progress))
    faces_in = dict.fromkeys(history.exhibits, 0)
    for stay in stays.values():
        faces_in[stay.track.origin.sha256] += 1
    exhibits = list(history.exhibits.values())
    return Board(
        presented,
        entries,
        {stay.number: entry for entry in entries for stay in entry.stays},
        stays,
        sum(entry.dismissed for entry in entries),
        exhibits,
        faces_in,
        _clocks(history, stays),
        list(intake.refused_files(history).items()),
        any(each.owes_a_scan for each in exhibits) or bool(history.sorting.waiting),
        intake.interrupted_sources(history),
        curating.undoable(history) if whole else "",
        search_all.by_chance_statement(standings),
        hash(tuple((each.number, each.tracks) for each in history.sorting.active)),
    )


def _clocks(history: History, stays: dict[int, Stay]) -> dict[str, datetime]:
    origins = {it.track.origin.sha256: it.track.origin for it in reversed(stays.values())}
    return {
        sha256: start
        for sha256, origin in origins.items()
        if (start := replace(history.exhibits[sha256], clock_offset=0).true_time(origin, 0))
    }


def _entries(
    presented: PresentedCase, standings: list[Standing], stays: dict[int, Stay], progress: Progress
) -> Iterator[WallEntry]:
    sorting = presented.history.sorting
    own: dict[int | None, list[Stay]] = {}
    for stay in stays.values():
        own.setdefault(sorting.owners[stay.number], []).append(stay)
    dismissed = [Standing(each, None) for each in sorting.unknowns.values() if each.dismissed]

    def entry(standing: Standing) -> WallEntry:
        return _entry(presented, standing, own[standing.unknown.number])

    yield from map(entry, tracked(standings, "", progress))
    yield from (_waiting(presented.history, stay) for stay in own.get(None, ()))
    yield from map(entry, dismissed)


def _entry(presented: PresentedCase, standing: Standing, stays: list[Stay]) -> WallEntry:
    history, unknown = presented.history, standing.unknown
    shown = [kept for stay in stays for kept in stay.track.faces]
    faces = [it for it in search_all.best_faces(history, unknown.number, _FACES) if it in shown]
    faces += list(islice((kept for kept in shown if kept not in faces), _FACES - len(faces)))
    sightings = sum(len(each.track.sightings) for each in stays)
    seen = f"{counted(sightings, 'sighting')} in {whereabouts.summary(history, unknown)}"
    status: tuple[str, Emphasis] = counted(sightings, "sighting"), "plain"
    if presented.is_whole:
        status = _decided(history, unknown) or _searched(history, standing) or status
    return WallEntry(
        ("unknown", unknown.number),
        unknown.number,
        f"Unknown {unknown.letters}",
        presented.name_of(unknown),
        *status,
        tuple(each.crop for each in faces),
        stays,
        bars(stays),
        next(each for each in stays if faces[0] in each.track.faces),
        seen,
        *_best_frames(history, stays),
        unknown.dismissed,
    )


def _best_frames(history: History, stays: list[Stay]) -> tuple[list[BestFrame], list[str]]:
    frames = [
        BestFrame(stay, kept, _caption(history, kept))
        for stay in stays
        for kept in sorted(stay.track.faces, key=lambda it: it.view.source.origin.frame or 0)
    ]
    return frames, [each.caption for each in frames]


def _caption(history: History, kept: KeptFace) -> str:
    origin = kept.view.source.origin
    exhibit = history.exhibits[origin.sha256]
    if time := exhibit.true_time(origin):
        return f"{time:%H:%M:%S}"
    return f"Exhibit {exhibit.number}" if origin.seconds is None else clock(origin.seconds)[:-2]


def _waiting(history: History, stay: Stay) -> WallEntry:
    faces = tuple(each.crop for each in stay.track.faces[:_FACES])
    seen = counted(len(stay.track.sightings), "sighting")
    words, own = ("New face", "", "Not yet grouped"), [stay]
    frames = _best_frames(history, own)
    return WallEntry(
        ("track", stay.number), None, *words, "plain", faces, own, bars(own), stay, seen, *frames
    )


def _decided(history: History, unknown: Unknown) -> tuple[str, Emphasis] | None:
    if unknown.dismissed:
        return "Dismissed", "plain"
    leads = [it for it in history.findings.get(unknown.number, ()) if Outcome.LEAD in it.outcomes]
    if not leads:
        return None
    lead = leads[0]
    word = "Disputed lead" if lead.disputed else "Lead"
    if leads[1:] or history.was_refiled(lead):
        return counted(len(leads), "lead"), "lead"
    return f"{word}: {person_name(lead)}", "lead"


def _searched(history: History, standing: Standing) -> tuple[str, Emphasis] | None:
    run, candidate = standing.run, standing.candidate
    if run is None:
        return None
    if candidate is None and standing.is_filtered:
        return "Searched with a filter", "plain"
    if candidate is None:
        return "Searched" if standing.chance is None else "Nobody stands out", "plain"
    name = candidate_name(run, candidate.person_id)
    if history.review(run.number, candidate.person_id).outcomes == {Outcome.EXCLUDED}:
        return f"Excluded: {name}", "plain"
    return f"Stands out: {name}", "stands out"
