"""The grid with its controls, and what should be known about the list."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.session import Session
from analyst_app.session.search import SearchState
from analyst_app.ui.views.common import commands
from analyst_app.ui.views.common.belonging import Belonging
from analyst_app.ui.views.common.empty_states import absence_signals, why_no_candidates
from analyst_app.ui.views.search.results.detail import CandidateDetail
from analyst_app.ui.views.search.results.grid import CandidateGrid
from analyst_app.ui.views.search.results.options import OptionsBar
from analyst_app.ui.views.search.results.outlook import Outlook
from analyst_app.ui.views.search.results.search_filter import SearchFilter
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, action_button, button, tool_button
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner, EmptyState
from analyst_app.ui.widgets.text import ElidedLabel, label
from analyst_app.workflows.export.writing import CANDIDATE_LIST
from analyst_app.workflows.findings.statements import unchecked
from analyst_app.workflows.search.candidate_list import write_candidates
from analyst_app.workflows.search.cautions import filter_of
from analyst_app.workflows.search.query import SearchResult
from analyst_app.workflows.search.score_text import plain_name

_CAUTIONS_SHOWN = 2
_LEADS = "Leads, not identifications. Bars only compare candidates within this search."
_NO_NETWORK = (
    "No face network is installed. One would find far more people in turned, small or poor photos."
)


class ResultsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.again = action(self, "Search again", session.search.run, "F5", "search")
        self.compare = action(self, "Compare with the probe", self._compare, "Ctrl+D", "compare")
        self.export = action(self, "Export candidates…", self._export, "Ctrl+E", "export")
        self.options = OptionsBar(session.search, session.candidates)
        methods = action(self, "Choose methods…", self.options.methods.click, "Ctrl+L")
        details = action(self, "Choose details…", self.options.details.button.click, "Ctrl+Shift+L")
        self.without_network = action(
            self, "Search without the network", self._do_without, "Shift+F5"
        )
        self.filter = SearchFilter(session)
        filtering = self.filter.edit, self.filter.again, self.filter.reset
        searching = self.again, self.without_network, *filtering
        self.menu_actions = [*searching, methods, details, self.compare, self.export]
        self.grid = CandidateGrid(session.candidates, self.options.details)
        self.detail = CandidateDetail(session, self.compare)
        self._more = button("", self._show_cautions, role="link")
        self.outlook = Outlook(session.candidates, session.review)
        self.cautions = Banner(self._more)
        self.legend = ElidedLabel(role="caption")
        self._lay_out()
        self.grid.opened.connect(self._compare)
        listen(
            self._refresh,
            session.candidates.changed,
            session.candidates.checked,
            session.gallery.changed,
            session.gallery.updated,
        )
        listen(self._explain_absence, session.candidates.changed, *absence_signals(session))
        self._refresh()

    def _lay_out(self) -> None:
        session = self._session
        self._buttons = {
            "open": button("Open a gallery…", lambda: commands.open_gallery(session, self), "open"),
            "enrol": button("Add people", lambda: session.show_view("gallery"), "add"),
            "again": button("Search", session.search.run, "search"),
            "install": button("Install a network…", self._install, "download", "primary"),
            "without": action_button(self.without_network, text="Search without it"),
        }
        self.empty = EmptyState("gallery", "", "", *self._buttons.values())
        install = button("Install…", self._install, role="link")
        self.network_note = holder(row(ElidedLabel(_NO_NETWORK, "caption"), install, None, gap=2))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(holder(column(self.grid, self.detail, grow=self.grid, gap=4)))
        header = row(
            label("Candidates", "heading"),
            self.filter,
            self.options,
            tool_button(self.export),
            grow=self.filter,
        )
        self.belonging = Belonging(session)
        footer = column(self.belonging, self.legend, self.network_note, gap=0)
        conditions = self.filter.in_force, self.filter.cleared
        parts = (header, *conditions, self.outlook, self.cautions, self._pages, footer)
        self.setLayout(column(*parts, grow=self._pages, gap=6))

    def _refresh(self) -> None:
        presented, review = self._session.candidates, self._session.review
        told = presented.result
        self._pages.setCurrentIndex(bool(presented.shown))
        self.options.setEnabled(review.allows_reranking)
        self.export.setEnabled(told is not None and not told.checking)
        self.compare.setEnabled(bool(presented.shown))
        cautions = _cautions(told, self._session) if told else []
        self.cautions.say("\n".join(cautions[:_CAUTIONS_SHOWN]), "warning")
        self._more.setText(f"{len(cautions) - _CAUTIONS_SHOWN} more…")
        self._more.setVisible(len(cautions) > _CAUTIONS_SHOWN)
        self.legend.setText(_legend(told) if told else "")
        self.legend.setVisible(told is not None)
        self.network_note.setVisible(presented.lacked_network)
        self._explain_absence()

    def _explain_absence(self) -> None:
        self.without_network.setEnabled(self._session.search.state is SearchState.LACKS_NETWORK)
        if not self._session.candidates.shown:
            heading, advice, offers = why_no_candidates(self._session)
            self.empty.set_text(heading, advice)
            for name, each in self._buttons.items():
                each.setVisible(name in offers)

    def _install(self) -> None:
        commands.show_networks(self._session, self)

    def _do_without(self) -> None:
        self._session.search.set_options(without_network=True)

    def _show_cautions(self) -> None:
        if result := self._session.candidates.result:
            dialogs.tell(self, "About this search", "\n".join(_cautions(result, self._session)))

    def _compare(self) -> None:
        self._session.show_view("compare")

    def _export(self) -> None:
        session, result = self._session, self._session.candidates.result
        to = commands.ask_destination(
            self, "Export candidates", "candidates.csv", "CSV files (*.csv)"
        )
        if result and to:
            session.case.export(CANDIDATE_LIST, to, partial(write_candidates, result))


def _cautions(result: SearchResult, session: Session) -> list[str]:
    said = [f"{plain_name(name)} cannot apply. {why}" for name, why in result.unavailable.items()]
    if not session.gallery.is_source_of(result):
        source = result.provenance.gallery
        said.insert(0, f"This list is from “{source}” as it was then, not from the open gallery.")
        said += filter(None, [filter_of(result)])
    doubt = unchecked(result.provenance.software, min(result.chances.values(), default=1))
    return [*filter(None, [doubt]), *said, *result.warnings]


def _legend(result: SearchResult) -> str:
    length = max(result.shortlisted.values(), default=0)  # The methods share one.
    shortlists = f"  * Rank within a shortlist of {length:,}." if length else ""
    return _LEADS + shortlists + ("  ≈ Estimated rank." if result.exact_ranks else "")
