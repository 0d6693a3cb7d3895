"""Entries about the case as a whole."""

from typing import Annotated

from msgspec import Meta

from analyst_app.storage.case.records.common import (
    CaseRecord,
    Sha256,
)
from analyst_app.storage.migration import MIGRATED


class Details(CaseRecord, frozen=True, tag="case details"):
    number: str
    examiner: str
    reason: str

    @property
    def unstated(self) -> list[str]:
        return [name for name in self.__struct_fields__ if not getattr(self, name)]


class Closed(CaseRecord, frozen=True, tag="case closed"):
    """A closed case is left out of rechecks."""

    closed: bool
    """False when it is opened again."""


class CaseNote(CaseRecord, frozen=True, tag="note"):
    author: str
    text: str


class Validation(CaseRecord, frozen=True, tag="validation attached"):
    title: str
    header: Annotated[tuple[str, ...], Meta(min_length=1)]
    rows: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...]
    chart: Sha256 | None

    def __post_init__(self) -> None:
        if any(len(row) != len(self.header) for row in self.rows):
            raise ValueError("a row is not as long as the header")


class Export(CaseRecord, frozen=True, tag="export"):
    kind: str
    path: str
    sha256: Sha256


class Migrated(CaseRecord, frozen=True, tag=MIGRATED):
    before: int
    after: int
    software: str
