"""The faces in a case's evidence, and the unknown people that they are grouped into."""

from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass, field

from analyst_app.base.wording import letters
from analyst_app.storage.case import records
from analyst_app.storage.case.records import Record, StoredTrack
from analyst_app.storage.case.tracks import halves, marked_track, remarked, shows
from analyst_app.storage.case.vocabulary import Outcome


@dataclass(frozen=True)
class Unknown:
    """One person in the evidence. Numbers are never used again."""

    number: int
    tracks: tuple[int, ...]
    name: str = ""
    """The analyst's own words, such as "red cap"."""
    dismissed: bool = False

    @property
    def letters(self) -> str:
        return letters(self.number - 1)

    @property
    def label(self) -> str:
        return unknown_label(self.number) + (f" ({self.name})" if self.name else "")


def unknown_label(number: int) -> str:
    return f"Unknown {letters(number - 1)}"


@dataclass
class Sorting:
    """Whose each face is. `read` fills it, and after that nothing changes it."""

    tracks: list[StoredTrack] = field(default_factory=list)
    """Every track that the log has brought in, by its number."""
    owners: dict[int, int | None] = field(default_factory=dict)
    """The unknown of each track that counts, or None while it waits to be grouped."""
    unknowns: dict[int, Unknown] = field(default_factory=dict)
    searched: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """For each search and one-to-one comparison, by its log entry: its pooled views' tracks."""
    last_unknown: int = 0
    undoable: list[int] = field(default_factory=list)
    """Log entries, of which only the last can be undone next."""

    @classmethod
    def read(cls, entries: Mapping[int, Record], withdrawn: Container[str]) -> "Sorting":
        """Raises LookupError or ValueError if an entry speaks of something that is not there."""
        reader = _Reader()
        undone = {each.entry for each in entries.values() if isinstance(each, records.Undone)}
        for number, record in entries.items():
            if number in undone:
                reader.skip(record)
            else:
                reader.take(number, record)
        return reader.finish(withdrawn)

    @property
    def waiting(self) -> list[int]:
        return [track for track, owner in self.owners.items() if owner is None]

    @property
    def active(self) -> list[Unknown]:
        return [each for each in self.unknowns.values() if not each.dismissed]

    def tracks_of(self, unknown: int) -> list[StoredTrack]:
        return [self.tracks[number] for number in self.unknowns[unknown].tracks]

    def owner_of(self, tracks: Iterable[int]) -> int | None:
        """None unless they all count, and are one person's."""
        owners = {self.owners.get(track) for track in tracks}
        return owners.pop() if len(owners) == 1 else None

    def tracks_under(self, view: records.MarkedView) -> list[int]:
        return [number for number in self.owners if shows(self.tracks[number], view)]

    def distinct(self, tracks: Collection[int]) -> list[int]:
        """Less each face that the analyst marked, where a scan found it for the same unknown."""
        scanned = [n for n in tracks if self.tracks[n].faces[0].quality is not None]

        def is_scanned_too(number: int) -> bool:
            marked = self.tracks[number].faces[0]
            own = (self.tracks[n] for n in scanned if self.owners[n] == self.owners[number])
            return marked.quality is None and any(shows(each, marked.view) for each in own)

        return [number for number in tracks if not is_scanned_too(number)]


class _Reader:
    def __init__(self) -> None:
        self._sorting = Sorting()
        self._names: dict[int, str] = {}
        self._dismissed: set[int] = set()
        self._views: dict[int, list[tuple[int, int]]] = {}
        """For each search, the (track, frame) of each pooled view."""
        self._numbered: dict[type, list[int]] = {records.Search: [], records.OneToOne: []}
        """The entries of each kind, in order."""
        self._marked: set[int] = set()
        self._grown: dict[int, set[int]] = {}
        """For each step that can be undone, the unknowns to which it gave faces."""
        self._added: dict[int, int] = {}
        """The entry that added each face that a scan had missed."""
        self._rejoined: dict[int, int] = {}
        """For the later half of each cut that was undone, the whole track."""
        self._format_1: dict[int, list[int]] = {}
        """The tracks with which a search of format 1 began each unknown."""

    def take(self, entry: int, record: Record) -> None:
        match record:
            case records.Scanned(tracks=tracks):
                for track in tracks:
                    self._add(track)
            case records.Search() | records.OneToOne():
                self._views[entry] = self._search(record)
                self._numbered[type(record)].append(entry)
            case records.Regrouped():
                self._regroup(entry, record)
            case records.Named(unknown, name):
                self._names[unknown], self._grown[entry] = name, set()
            case records.Dismissed(unknowns, dismissed):
                (self._dismissed.update if dismissed else self._dismissed.difference_update)(
                    unknowns
                )
                self._grown[entry] = set()
            case records.Conclusion() | records.Observation():
                self._judge(record)

    def skip(self, record: Record) -> None:
        """A step that was undone leaves nothing but the numbers that it took."""
        sorting = self._sorting
        if not is_undoable(record):
            raise ValueError("it cannot be undone")
        if isinstance(record, records.Regrouped):
            if record.added:
                sorting.tracks.append(record.added)
            if record.cut:
                whole = self._rejoined.get(record.cut.track, record.cut.track)
                self._rejoined[len(sorting.tracks)] = whole
                sorting.tracks.append(sorting.tracks[whole])
            sorting.last_unknown = max([sorting.last_unknown, *(it.to for it in record.moves)])

    def finish(self, withdrawn: Container[str]) -> Sorting:
        sorting = self._sorting
        members: dict[int, list[int]] = {}
        for track, owner in list(sorting.owners.items()):
            if sorting.tracks[track].origin.sha256 in withdrawn:
                del sorting.owners[track]
            elif owner:
                members.setdefault(owner, []).append(track)
        sorting.unknowns = {
            number: Unknown(
                number, tuple(own), self._names.get(number, ""), number in self._dismissed
            )
            for number, own in sorted(members.items())
        }
        sorting.searched = {n: tuple(it for it, _ in views) for n, views in self._views.items()}
        sorting.undoable = list(self._grown)
        return sorting

    def _add(self, track: StoredTrack) -> int:
        self._sorting.owners[len(self._sorting.tracks)] = None
        self._sorting.tracks.append(track)
        return len(self._sorting.tracks) - 1

    def _give(self, track: int, unknown: int) -> None:
        sorting = self._sorting
        if track >= len(sorting.tracks):
            raise LookupError(track)
        if track in sorting.owners:
            sorting.owners[track] = unknown
        sorting.last_unknown = max(sorting.last_unknown, unknown)

    def _regroup(self, entry: int, said: records.Regrouped) -> None:
        if said.added:
            self._added[self._add(said.added)] = entry
        if said.cut:
            self._cut(said.cut)
        for move in said.moves:
            for track in move.tracks:
                self._give(track, move.to)
        grown = {move.to for move in said.moves}
        if said.step == "merged":
            self._dismissed -= grown
        if is_undoable(said):
            self._grown[entry] = grown
        else:
            self._settle(grown)

    def _settle(self, unknowns: set[int]) -> None:
        """Faces were added because of what these held, so the steps that made them so must stay."""
        for entry in [entry for entry, grown in self._grown.items() if grown & unknowns]:
            self._keep(entry)

    def _keep(self, entry: int) -> None:
        """Neither this step nor any before it can be undone."""
        self._grown = {later: grown for later, grown in self._grown.items() if later > entry}

    def _judge(self, said: records.Conclusion | records.Observation) -> None:
        """A face with findings stays in the case, and one with a lead stays in sight."""
        is_lead = isinstance(said, records.Conclusion) and said.outcome == Outcome.LEAD
        entries = self._numbered[records.OneToOne if said.pairing else records.Search]
        number = said.pairing or said.search or 0
        for entry in entries[number - 1 : number]:
            for track, _ in self._views[entry]:
                self._keep(self._added.get(track, 0))
                if is_lead:
                    self._dismissed.discard(self._sorting.owners.get(track) or 0)

    def _cut(self, cut: records.Cut) -> None:
        tracks = self._sorting.tracks
        tracks[cut.track], later = halves(tracks[cut.track], cut)
        number = self._add(later)
        for views in self._views.values():
            views[:] = [
                (number if track == cut.track and frame >= cut.frame else track, frame)
                for track, frame in views
            ]

    def _search(self, search: records.Search | records.OneToOne) -> list[tuple[int, int]]:
        sorting = self._sorting
        logged = [self._rejoined.get(number, number) for number in search.tracks]
        unknown, numbers = (search.unknown, logged) if search.unknown else self._place(search)
        for index, number in zip(search.pooled, numbers, strict=True):
            track = marked_track(search.views[index], search.faces[index])
            if number == len(sorting.tracks):
                self._marked.add(self._add(track))
            elif number in self._marked:
                sorting.tracks[number] = remarked(sorting.tracks[number], track)
            if not sorting.owners.get(number):
                self._give(number, unknown)
                self._settle({unknown})
        frames = (view.source.origin.frame or 0 for view in search.pooled_views)
        return list(zip(numbers, frames, strict=True))

    def _place(self, search: records.Search | records.OneToOne) -> tuple[int, list[int]]:
        """Format 1 knew only files. Searches that mark the same faces are for one unknown."""
        sorting, views = self._sorting, search.pooled_views
        for unknown, own in self._format_1.items():
            under = [
                next((number for number in own if shows(sorting.tracks[number], view)), -1)
                for view in views
            ]
            if set(under) == set(own):
                return unknown, under
        numbers = [len(sorting.tracks) + index for index in range(len(views))]
        self._format_1[sorting.last_unknown + 1] = numbers
        return sorting.last_unknown + 1, numbers


def is_undoable(record: Record) -> bool:
    if isinstance(record, records.Regrouped):
        return record.step != "proposed"
    return isinstance(record, records.Named | records.Dismissed)
