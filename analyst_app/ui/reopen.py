"""Open a case, and put the window back as the work was left."""

from pathlib import Path

from analyst_app.base.progress import Progress
from analyst_app.storage.case import Case
from analyst_app.ui.draft import Draft
from analyst_app.ui.shell import preferences
from analyst_app.ui.workspace import OPENING_CASE, Workspace
from analyst_app.workflows.case.restore import ResumePoint, resume


def reopen_case(workspace: Workspace, folder: Path) -> None:
    def read(progress: Progress) -> tuple[Case, ResumePoint]:
        case = Case.open(folder)
        return case, resume(case)

    def show(opened: tuple[Case, ResumePoint]) -> None:
        _resume(workspace, *opened)

    workspace.jobs.start("Opening the case", read, show, key=OPENING_CASE)


def _resume(workspace: Workspace, case: Case, session: ResumePoint) -> None:
    workspace.closing.emit()
    if session.views or session.unmarked:
        workspace.restore_probe([])
    workspace.adopt_case(case)
    if case.history.in_blind_review:
        workspace.set_blind(True)
    if session.result:
        workspace.show_result(session.result, session.number)
    elif session.views:
        workspace.restore_probe([Draft.of(view) for view in session.views])
    elif session.unmarked:
        workspace.restore_probe([Draft(session.unmarked)])
    # A stranger's case may name any path: follow only one that this user has opened before.
    folder = case.gallery_folder
    is_open = workspace.gallery and workspace.gallery.folder.absolute() == folder
    if folder and folder in preferences.recent("gallery") and not is_open:
        workspace.open_gallery(folder, search=False)
