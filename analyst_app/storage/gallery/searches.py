"""A search as a gallery logs it: with no name, path or hash that would outlive an erasure."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from analyst_app.evidence.picture import Adjustments, Origin
from analyst_app.faces.face import Landmarks
from analyst_app.recognition.protocols import Settings
from analyst_app.storage import audit, sql
from analyst_app.storage.connection import Connection, Damaged
from analyst_app.storage.gallery.ledger import Ledger
from analyst_app.storage.gallery.records import from_json, read_header
from analyst_app.storage.gallery.seals import seal
from analyst_app.storage.provenance import Provenance
from analyst_app.storage.stored import (
    Stored,
    StoredAdjustments,
    StoredLandmarks,
    StoredOrigin,
    StoredProvenance,
    StoredSettings,
    plain,
)

_SEARCH, _NETWORK = "search", "use network"


class LoggedView(Stored, frozen=True, omit_defaults=True):
    origin: StoredOrigin
    points: StoredLandmarks
    placed_by: dict[str, str]
    adjustments: StoredAdjustments
    # Since format 2:
    painted_discs: int = 0
    disagrees: bool = False

    @classmethod
    def of(
        cls,
        origin: Origin,
        landmarks: Landmarks,
        placed_by: Mapping[str, str],
        adjustments: Adjustments,
        painted_discs: int = 0,
        disagrees: bool = False,
    ) -> Self:
        return cls(
            replace(StoredOrigin.of(origin), path=None),
            StoredLandmarks.of(landmarks),
            dict(placed_by),
            StoredAdjustments.of(adjustments),
            painted_discs,
            disagrees,
        )


class LoggedSearch(Stored, frozen=True, omit_defaults=True):
    views: tuple[LoggedView, ...]
    ranked_by: str
    settings: StoredSettings
    provenance: StoredProvenance
    candidates: tuple[tuple[int, float], ...]
    """Each one's photo id and score."""
    # Since format 2:
    filtered_by: tuple[str, ...] = ()
    """The titles of the filter's columns. Its values could be one person's details."""
    people_searched: int | None = None
    pooled_all: bool = False
    without_network: bool = False

    @classmethod
    def of(
        cls,
        views: Iterable[LoggedView],
        ranked_by: str,
        settings: Settings,
        provenance: Provenance,
        candidates: Iterable[tuple[int, float]],
    ) -> Self:
        return cls(
            tuple(views),
            ranked_by,
            StoredSettings.of(settings),
            replace(StoredProvenance.of(provenance), gallery=""),
            tuple((photo, round(score, 4)) for photo, score in candidates),
        )


def log_search(db: Connection, search: LoggedSearch) -> None:
    """A probe's hash goes into a table, where an erasure can reach it, and the log seals it."""
    ledger, entry, probes = Ledger(db), plain(search), []
    for origin in (view["origin"] for view in entry["views"]):
        sha256 = origin.pop("sha256")
        probe = db.value(sql.gallery.PROBE_OF_FILE, sha256=sha256)
        origin["probe"] = probe = probe or ledger.insert("probe", sha256=sha256)
        probes.append((probe, seal("probe", ledger.row("probe", probe))))
    audit.append(db, _SEARCH, {**entry, "probes": probes})


class _Listed(Struct, frozen=True):
    candidates: tuple[tuple[Annotated[int, Meta(ge=0, lt=1 << 31)], float], ...]


def latest_leaders(db: Connection, searches: int, each: int) -> list[int]:
    """The ids of the photos that came first in the latest searches."""
    leaders: list[int] = []
    for row in db.run(sql.log.LATEST_OF_ACTION, action=_SEARCH, count=searches):
        with suppress(Damaged):  # On a server any user can log anything.
            leaders += (photo for photo, _ in from_json(row["content"], _Listed).candidates[:each])
    return leaders


def logged_network(db: Connection) -> str | None:
    """The name of the network that last made templates here, or searched them."""
    event = audit.latest_like(db, (_NETWORK, _SEARCH), '%"network":"%')
    return str(event.data.get("provenance", event.data)["network"]) if event else None


def log_network(db: Connection, name: str) -> None:
    audit.append(db, _NETWORK, {"network": name})


def forget_probes(ledger: Ledger, erased: set[str]) -> None:
    """Remove every mention of these files' hashes, unless a photo of someone else has one still."""
    db = ledger.db
    gone = {sha256 for sha256 in erased if not db.row(sql.gallery.PHOTOS_OF_FILE, sha256=sha256)}
    for sha256 in sorted(gone):
        for probe in db.column(sql.gallery.PROBE_OF_FILE, sha256=sha256):
            ledger.delete("remove probe", "probe", probe)
    # Format 1 wrote the hash into the entry itself.
    vouched, last = redactions(db), read_header(db)["format_1_entries"]
    audit.blank_hashes(db, audit.of_action(db, _SEARCH, 1, last), gone, vouched)


def redactions(db: Connection) -> dict[int, str]:
    """Those that count: no entry but a search of format 1 is ever redacted."""
    last = read_header(db)["format_1_entries"]
    vouched = audit.redactions(db, last) if last else {}
    searches = audit.of_action(db, _SEARCH, 1, last) if vouched else ()
    return {each.number: vouched[each.number] for each in searches if each.number in vouched}
