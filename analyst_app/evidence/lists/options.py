"""What the analyst says about a source before it is read, and what reading it shows."""

from dataclasses import dataclass, field
from pathlib import Path

from analyst_app.evidence.lists.columns import ColumnChoice, Table
from analyst_app.evidence.lists.folders import DEFAULT_NAMING

SHOWN_ROWS = 200
"""Of each table, for the analyst to map it by."""


@dataclass(frozen=True)
class ReadOptions:
    eyes: Path | None = None
    """An eye file, or a folder with one a photo."""
    naming: str = DEFAULT_NAMING
    """A key of `NAMINGS`."""
    encoding: str | None = None
    """Of any text that is not Unicode."""
    photos: Path | None = None
    """The folder that a list's photos are in, if it is not the list's own."""
    columns: ColumnChoice = field(default_factory=ColumnChoice)
    member: str | None = None
    page: int | None = None
    """With `member`, the one picture to take from a file that has several."""


@dataclass
class Findings:
    """Filled in as a source is read, and kept when it is refused."""

    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Sentences on what was left out or looked for."""
