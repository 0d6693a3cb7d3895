"""Entries about evidence files."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from analyst_app.storage.case.records.common import (
    CaseRecord,
    Sha256,
)

EvidenceFile = Annotated[
    str, Meta(pattern=r"\Aevidence/[A-Za-z0-9_-]{0,41}[0-9a-f]{16}(\.[a-z0-9]{1,8})?\Z")
]
Role = Literal["probe", "footage", "gallery photo", "known photo"]
"""Footage, whether clips or stills, is scanned for faces. A probe is marked by the analyst."""
LARGEST_CLOCK_OFFSET = 100 * 366 * 86_400
"""In seconds. A recorder that lost its power may believe that it is 1970."""
ClockOffset = Annotated[float, Meta(ge=-LARGEST_CLOCK_OFFSET, le=LARGEST_CLOCK_OFFSET)]
"""Seconds to add to the recorder's clock, to get the true time."""


class Exhibit(CaseRecord, frozen=True, tag="evidence added", omit_defaults=True):
    file: EvidenceFile
    sha256: Sha256
    size: int
    role: Role
    name: str
    copied_from: str
    # Since format 2:
    camera: str = ""
    clock_offset: ClockOffset = 0
    member: str = ""
    """Where it lay in the archive `copied_from`, if it was unpacked from one."""
    packed_in: Sha256 | None = None

    @property
    def place(self) -> str:
        """Where it came from."""
        return f"{self.copied_from}/{self.member}" if self.member else self.copied_from


class Intake(CaseRecord, frozen=True, tag="intake"):
    sources: tuple[str, ...]
    begun: bool
    """False once every file is in, or the analyst has given up the rest."""


class Rejected(CaseRecord, frozen=True, tag="file refused"):
    path: str
    reason: str


class Described(CaseRecord, frozen=True, tag="exhibit described"):
    exhibits: tuple[Sha256, ...]
    camera: str | None = None
    clock_offset: ClockOffset | None = None
    clock_start: str | None = None
    """What the recorder's clock read at the start, in ISO 8601, for a file that does not say."""

    def __post_init__(self) -> None:
        if self.clock_start and datetime.fromisoformat(self.clock_start).tzinfo:
            raise ValueError("a recorder's clock has no zone")


class Withdrawn(CaseRecord, frozen=True, tag="exhibit withdrawn"):
    exhibit: Sha256
    reason: str


class Reinstated(CaseRecord, frozen=True, tag="exhibit reinstated"):
    exhibit: Sha256
