"""The line that says who is reviewing, shown wherever other opinions are being hidden."""

from analyst_app.session import Session
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner
from analyst_app.workflows.case.examining.review import end_second_review


class SecondReviewBanner(Banner):
    def __init__(self, session: Session) -> None:
        self.end = button("End second review", self._end)
        super().__init__(self.end)
        self._case, self._review = session.case, session.review
        listen(self.refresh, session.case.changed, session.case.edited)

    def _end(self) -> None:
        self._case.closing.emit()  # A half-typed note is still this reviewer's.
        self._case.record(end_second_review, lambda _: self._review.set_blind(False))

    def refresh(self) -> None:
        case = self._case.current
        name = case and case.history.second_reviewer
        hidden = "Judge each of the case's comparisons. Others' findings are hidden."
        self.say(f"Second review by {name}. {hidden}" if name else "", "warning")
