"""Recheck whichever of a user's cases a gallery concerns."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, tracked
from analyst_app.storage.case import Case, records
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.case.galleries import runs_of


@dataclass
class CaseSet:
    cases: list[Case] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    gone: list[Path] = field(default_factory=list)
    """Deleted or moved. A case on a disk that is unplugged is not among them."""


@contextmanager
def opened(folders: Sequence[Path], current: Case | None, progress: Progress) -> Iterator[CaseSet]:
    """`current` is open already, and stays so."""
    found = CaseSet()
    with ExitStack() as stack:
        for folder in tracked(folders, "Opening the cases", progress):
            try:
                if current and folder == current.folder:
                    found.cases.append(current)
                else:
                    found.cases.append(stack.enter_context(closing(Case.open(folder))))
            except (Refusal, OSError) as error:
                found.problems.append(f"A case was passed over. {error}")
                if not folder.exists() and any(folder.parent.glob("*")):
                    found.gone.append(folder)
        yield found


def concerns(gallery: Gallery, case: Case) -> bool:
    """Whether it is open with unsolved faces, and has searched this gallery or none yet."""
    history = case.history
    waits = bool(history.unsolved) and not history.closed
    return waits and (not history.runs or bool(runs_of(case, gallery)))


def is_behind(gallery: Gallery, case: Case) -> bool:
    """Whether faces have arrived since an unsolved face was last searched for or rechecked."""
    if not concerns(gallery, case):
        return False
    recheck = next(case.history.backwards(records.Rechecked), None)
    if recheck and not gallery.enrolled_since(recheck.provenance.gallery_digest):
        return False
    last = {run.unknown: run.search.provenance.gallery_digest for run in runs_of(case, gallery)}
    states = {last[each.number] for each in case.history.unsolved if each.number in last}
    return any(map(gallery.enrolled_since, states))
