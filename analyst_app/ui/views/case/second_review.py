"""The line that says who is reviewing, shown wherever other opinions are being hidden."""

from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.notices import Banner
from analyst_app.ui.workspace import Workspace
from analyst_app.workflows.case.review import end_second_review


class SecondReviewBanner(Banner):
    def __init__(self, workspace: Workspace) -> None:
        self.end = button("End second review", self._end)
        super().__init__(self.end)
        self._workspace = workspace
        workspace.case_changed.connect(self.refresh)
        workspace.case_edited.connect(self.refresh)

    def _end(self) -> None:
        self._workspace.closing.emit()  # A half-typed note is still this reviewer's.
        self._workspace.record(end_second_review)

    def refresh(self) -> None:
        case = self._workspace.case
        name = case and case.history.second_reviewer
        hidden = "Other reviewers' marks, notes and opinions are hidden."
        self.say(f"Second review by {name}. {hidden}" if name else "", "warning")
