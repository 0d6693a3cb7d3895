"""The Search view's two halves, side by side."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.views.search.probe.panel import ProbePanel
from analyst_app.ui.views.search.results.panel import ResultsPanel
from analyst_app.ui.widgets.layout import column, splitter


class SearchView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.probe = ProbePanel(session)
        self.results = ResultsPanel(session)
        self.first_focus = self.probe.canvas
        self.results.setContentsMargins(theme.GAP, 0, 0, 0)
        halves = splitter("search", (self.probe, 412), (self.results, 842))
        self.setLayout(column(halves, margin=theme.MARGIN))

    @property
    def menu_actions(self) -> list[QAction]:
        video = self.probe.video
        stepping = video.menu_actions if video and not video.isHidden() else []
        return [*self.probe.menu_actions, *self.results.menu_actions, *stepping]
