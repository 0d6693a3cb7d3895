"""The line that says who is reviewing, shown wherever other opinions are being hidden."""

from analyst_app.session.case import OpenCase
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner
from analyst_app.workflows.case.examining.review import end_second_review


class SecondReviewBanner(Banner):
    def __init__(self, case: OpenCase) -> None:
        self.end = button("End second review", self._end)
        super().__init__(self.end)
        self._case = case
        listen(self.refresh, case.changed, case.edited)

    def _end(self) -> None:
        self._case.closing.emit()  # A half-typed note is still this reviewer's.
        self._case.record(end_second_review)

    def refresh(self) -> None:
        case = self._case.current
        name = case and case.history.second_reviewer
        hidden = "Other reviewers' marks, notes and opinions are hidden."
        self.say(f"Second review by {name}. {hidden}" if name else "", "warning")
