"""Make a case, in a place where one may be."""

from pathlib import Path

from analyst_app.storage.case import Case
from analyst_app.workflows.export.destination import require_outside_stores


def create_case(folder: Path, number: str = "", examiner: str = "", reason: str = "") -> Case:
    require_outside_stores(folder)
    return Case.create(folder, number, examiner, reason)


def open_or_create_case(folder: Path) -> Case:
    require_outside_stores(folder)
    return Case.open_or_create(folder)
