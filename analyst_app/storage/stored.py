"""Values as galleries and cases store them, apart from the classes that the program works with.

The field names here are the stored format. A live class may change freely: only its `of` and
`live` follow it. Changing a field here takes a new format and a migration.
"""

from pathlib import Path
from typing import Any, Literal, Self

import msgspec

from analyst_app.evidence.picture import Adjustments, Damage, Origin
from analyst_app.faces.face import Landmarks
from analyst_app.recognition.open_set import NonMatedModel
from analyst_app.recognition.protocols import Settings
from analyst_app.storage.provenance import Provenance

StoredPoint = tuple[float, float]


class Stored(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An unknown field is an error, so a renamed one can never fall back to its default."""


def plain(value: Stored) -> dict[str, Any]:
    """As JSON's own types. The hook takes numpy's scalars."""
    fields: dict[str, Any] = msgspec.to_builtins(value, enc_hook=lambda scalar: scalar.item())
    return fields


class StoredLandmarks(Stored, frozen=True):
    right_eye: StoredPoint
    left_eye: StoredPoint
    mouth: StoredPoint | None

    @classmethod
    def of(cls, live: Landmarks) -> Self:
        return cls(live.right_eye, live.left_eye, live.mouth)

    def live(self) -> Landmarks:
        return Landmarks(right_eye=self.right_eye, left_eye=self.left_eye, mouth=self.mouth)


class StoredDamage(Stored, frozen=True):
    cause: str
    lost: tuple[int, int, int, int] | None


_WRITTEN_NONE: Any = msgspec.field(default_factory=lambda: None)
"""A default that `omit_defaults` does not omit."""


class StoredOrigin(Stored, frozen=True, kw_only=True, omit_defaults=True):
    """A gallery leaves out the fields that are None; a case writes all those of format 1."""

    path: str | None = _WRITTEN_NONE
    sha256: str
    frame: int | None = _WRITTEN_NONE
    seconds: float | None = _WRITTEN_NONE
    field: Literal["top", "bottom"] | None = _WRITTEN_NONE
    aspect: float | None = _WRITTEN_NONE
    record: int | None = _WRITTEN_NONE
    member: str | None = None
    page: int | None = None
    stream: int | None = None
    damage: StoredDamage | None = None
    recorded_at: str | None = None
    aspect_assumed: bool = False
    revision: int = 1

    @classmethod
    def of(cls, live: Origin) -> Self:
        return cls(
            path=str(live.path) if live.path else None,
            sha256=live.sha256,
            frame=live.frame,
            seconds=live.seconds,
            field=live.field,
            aspect=live.aspect,
            record=live.record,
            member=live.member,
            page=live.page,
            stream=live.stream,
            damage=StoredDamage(live.damage.cause, live.damage.lost) if live.damage else None,
            recorded_at=live.recorded_at,
            aspect_assumed=live.aspect_assumed,
            revision=live.revision,
        )

    def live(self) -> Origin:
        return Origin(
            path=Path(self.path) if self.path else None,
            sha256=self.sha256,
            frame=self.frame,
            seconds=self.seconds,
            field=self.field,
            aspect=self.aspect,
            record=self.record,
            member=self.member,
            page=self.page,
            stream=self.stream,
            damage=Damage(self.damage.cause, self.damage.lost) if self.damage else None,
            recorded_at=self.recorded_at,
            aspect_assumed=self.aspect_assumed,
            revision=self.revision,
        )


class StoredAdjustments(Stored, frozen=True):
    brightness: float
    contrast: float
    gamma: float
    quarter_turns: int

    @classmethod
    def of(cls, live: Adjustments) -> Self:
        return cls(live.brightness, live.contrast, live.gamma, live.quarter_turns)

    def live(self) -> Adjustments:
        return Adjustments(
            brightness=self.brightness,
            contrast=self.contrast,
            gamma=self.gamma,
            quarter_turns=self.quarter_turns,
        )


class StoredSettings(Stored, frozen=True):
    features: int
    eta: float
    drop: int

    @classmethod
    def of(cls, live: Settings) -> Self:
        return cls(live.features, live.eta, live.drop)

    def live(self) -> Settings:
        return Settings(features=self.features, eta=self.eta, drop=self.drop)


class StoredNonMated(Stored, frozen=True):
    """The numbers from which a search's by-chance figures were worked out."""

    people: int
    mean: float
    deviation: float
    threshold: float
    count: int
    stretch: float

    @classmethod
    def of(cls, live: NonMatedModel) -> Self:
        return cls(live.people, live.mean, live.deviation, live.threshold, live.count, live.stretch)

    def live(self) -> NonMatedModel:
        return NonMatedModel(
            people=self.people,
            mean=self.mean,
            deviation=self.deviation,
            threshold=self.threshold,
            count=self.count,
            stretch=self.stretch,
        )


class StoredProvenance(Stored, frozen=True, omit_defaults=True):
    software: str
    model_sha256: str
    network: str | None
    network_fingerprint: str | None
    gallery: str
    gallery_digest: str
    gallery_people: int
    gallery_faces: int
    platform: str | None = None

    @classmethod
    def of(cls, live: Provenance) -> Self:
        return cls(
            software=live.software,
            model_sha256=live.model_sha256,
            network=live.network,
            network_fingerprint=live.network_fingerprint,
            gallery=live.gallery,
            gallery_digest=live.gallery_digest,
            gallery_people=live.gallery_people,
            gallery_faces=live.gallery_faces,
            platform=live.platform,
        )

    def live(self) -> Provenance:
        return Provenance(
            software=self.software,
            model_sha256=self.model_sha256,
            network=self.network,
            network_fingerprint=self.network_fingerprint,
            gallery=self.gallery,
            gallery_digest=self.gallery_digest,
            gallery_people=self.gallery_people,
            gallery_faces=self.gallery_faces,
            platform=self.platform,
        )
