"""The line in the Search view that says whom, in the open case, the search is for."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from analyst_app.session import Session
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import ElidedLabel, restyle
from analyst_app.workflows.case.log_text import set_aside


class Belonging(QWidget):
    """It keeps its room while a case is open, so that nothing moves when a search is saved."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._unknown = session, 0
        self.words = ElidedLabel()
        self.link = button("Show in Evidence", self._show, role="link")
        self.setLayout(row(self.words, self.link, grow=self.words))
        self.setFixedHeight(22)
        self.hide()
        listen(self._refresh, session.case.changed, session.case.edited, session.candidates.changed)
        QTimer.singleShot(0, self, self._refresh)  # Without a parent, it would be a window.

    def _refresh(self) -> None:
        session, case, number = (
            self._session,
            self._session.case.current,
            self._session.search.number,
        )
        run = case.history.run(number) if case and number else None
        self._unknown = run.unknown or 0 if run else 0
        text = ""
        if case and run:
            whose = session.review.present(case.history).unknown_label(run)
            said = f"is for {whose}." if run.unknown else f"is set aside. {set_aside(run)}"
            text = f"Search {number} {said}"
        self.words.setText(text)
        restyle(self.words, "role", "caption" if self._unknown else "warning")
        self.link.setVisible(bool(self._unknown))
        self.setHidden(case is None)

    def _show(self) -> None:
        self._session.show_view("evidence")
        self._session.unknown_wanted.emit(self._unknown)
