"""Search for every unknown, and say what stood in the way."""

from functools import partial

from PySide6.QtCore import Signal

from analyst_app.session import Session
from analyst_app.session.evidence.live_board import LiveBoard
from analyst_app.ui.views.common import commands
from analyst_app.ui.widgets.controls import action, action_button, button, dismiss_button
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner
from analyst_app.workflows.evidence.search_all import search_all
from analyst_app.workflows.search.missing_network import NetworkMissing, or_missing_network
from analyst_app.workflows.search.query import Query

_SEARCHING = "search-all"
_MOST_PROBLEMS = 3
_UNFILTERED = "The whole gallery was searched: the Search view's filter does not apply here."


class SearchAll(Banner):
    finished = Signal()

    def __init__(self, session: Session, live: LiveBoard) -> None:
        offers = {
            "gallery": button("Open a gallery…", lambda: commands.open_gallery(session, self)),
            "install": button("Install a network…", lambda: commands.show_networks(session, self)),
            "without": button("Search without it", lambda: self._run(without_network=True)),
        }
        super().__init__(*offers.values())
        self._session, self._live, self.offers = session, live, offers
        self.layout().addWidget(dismiss_button(self, self.hide))  # type: ignore[union-attr]
        tip = "Search the open gallery for each unknown, with their best views"
        self.run = action(self, "Search all", self._run, "Ctrl+Return", "search", tip)
        self.button = action_button(self.run, "primary")
        listen(self._start_over, session.case.changed, session.gallery.changed)
        listen(self._enable, live.changed)
        self._enable()

    def _run(self, without_network: bool = False) -> None:
        session = self._session
        case, searcher = session.case.current, session.gallery.searcher
        self.say("")
        if searcher is None:
            self._tell("No gallery is open, so there is nobody to search among.", "gallery")
        elif case and self._live.editable:
            work = partial(search_all, case, searcher, Query((), without_network=without_network))
            session.jobs.start(
                "Searching for every unknown",
                partial(or_missing_network, work),
                self._searched,
                key=_SEARCHING,
                ended=session.case.edited.emit,
            )

    def _searched(self, outcome: list[str] | NetworkMissing) -> None:
        if isinstance(outcome, NetworkMissing):
            self._tell(str(outcome), "install", "without")
            return
        more = len(outcome) - _MOST_PROBLEMS
        lines = [*outcome[:_MOST_PROBLEMS], *[f"Nor were {more:,} others."] * (more > 0)]
        lines += [_UNFILTERED] * bool(self._session.search.options.where)
        self._tell("\n".join(lines))
        self.finished.emit()

    def _tell(self, text: str, *offers: str) -> None:
        for name, each in self.offers.items():
            each.setVisible(name in offers)
        self.say(text if self._live.editable else "", "warning")

    def _start_over(self) -> None:
        self._session.jobs.cancel(_SEARCHING)
        self.say("")

    def _enable(self) -> None:
        board = self._live.board
        self.run.setEnabled(bool(self._live.editable and board and board.entries))
        if not self._live.editable:
            self.say("")
