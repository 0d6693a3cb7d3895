"""The one way out for a file: checked, written whole for its owner alone, and logged."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.private import replacing
from analyst_app.evidence.files import hash_file
from analyst_app.storage.case import Case, records
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.fallback_log import log_personally


@dataclass(frozen=True)
class ExportKind:
    name: str
    """As logs store it."""
    suffix: str | None
    """It replaces only a file with this suffix, and so never a photo or a database."""


CANDIDATE_LIST = ExportKind("candidate list", ".csv")
FACE_LIST = ExportKind("face list", ".csv")
VALIDATION_TABLE = ExportKind("validation table", ".csv")
VALIDATION_CHART = ExportKind("validation chart", ".png")
VALIDATION_REPORT = ExportKind("validation report", ".pdf")
REPORT = ExportKind("report", ".pdf")
LEAD_REPORT = ExportKind("lead report", ".pdf")
STILL = ExportKind("still", ".png")
COMPARISON_CHART = ExportKind("comparison chart", ".png")
BUNDLE = ExportKind("disclosure bundle", ".zip")
MODEL = ExportKind("model", None)


@dataclass(frozen=True)
class Unfinished:
    file: Path
    """Write here. It is beside the destination, so relative paths hold."""
    warnings: list[str] = field(default_factory=list)
    """For the user. Logging may add one as the block ends."""


@contextmanager
def exporting(kind: ExportKind, to: Destination, case: Case | None = None) -> Iterator[Unfinished]:
    """Enter before the long work, so that a bad place is refused at once.

    The file appears only when the block has succeeded and the export is logged.
    """
    _check(kind, to)
    with replacing(to.path) as partial:
        export = Unfinished(partial)
        yield export
        _check(kind, to)  # The work may have taken minutes.
        if case:
            export.warnings.extend(_log(kind, to, hash_file(partial), case))


def _log(kind: ExportKind, to: Destination, sha256: str, case: Case) -> list[str]:
    if case.writable:
        case.append(records.Export(kind.name, str(to.path.absolute()), sha256))
        return []
    entry = {"kind": kind.name, "sha256": sha256, "case_head": case.history.head.hash}
    return [log_personally("export", entry, f"The case {case.folder} is read-only.")]


def _check(kind: ExportKind, to: Destination) -> None:
    to.check()
    if kind.suffix and to.path.exists() and to.path.suffix.lower() != kind.suffix:
        wanted = kind.suffix[1:].upper()
        raise Refusal(f"{to.path} exists and is not a {wanted} file, so it was not replaced.")
