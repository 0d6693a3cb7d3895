"""A search as a gallery's log holds it: no name or path, which would outlive an erasure."""

from collections.abc import Iterable, Mapping
from typing import Self

from msgspec.structs import replace

from analyst_app.evidence.picture import Adjustments, Origin
from analyst_app.faces.face import Landmarks
from analyst_app.recognition.protocols import Settings
from analyst_app.storage.provenance import Provenance
from analyst_app.storage.stored import (
    Stored,
    StoredAdjustments,
    StoredLandmarks,
    StoredOrigin,
    StoredProvenance,
    StoredSettings,
)


class LoggedView(Stored, frozen=True):
    origin: StoredOrigin
    points: StoredLandmarks
    placed_by: dict[str, str]
    adjustments: StoredAdjustments

    @classmethod
    def of(
        cls,
        origin: Origin,
        landmarks: Landmarks,
        placed_by: Mapping[str, str],
        adjustments: Adjustments,
    ) -> Self:
        return cls(
            replace(StoredOrigin.of(origin), path=None),
            StoredLandmarks.of(landmarks),
            dict(placed_by),
            StoredAdjustments.of(adjustments),
        )


class LoggedSearch(Stored, frozen=True):
    views: tuple[LoggedView, ...]
    ranked_by: str
    settings: StoredSettings
    provenance: StoredProvenance
    candidates: tuple[tuple[int, float], ...]
    """Each one's photo id and score."""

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
