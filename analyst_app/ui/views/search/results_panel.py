"""The right of the Search view: the candidates, and what should be known about the list."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.ui.shell import commands
from analyst_app.ui.views.empty_states import why_no_candidates
from analyst_app.ui.views.search.detail import CandidateDetail
from analyst_app.ui.views.search.grid import CandidateGrid
from analyst_app.ui.views.search.options import OptionsBar
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, button, tool_button
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.notices import Banner, EmptyState, Severity
from analyst_app.ui.widgets.text import ElidedLabel, label
from analyst_app.ui.workspace import Workspace
from analyst_app.workflows.search.candidates import export_candidates
from analyst_app.workflows.search.query import SearchResult

_CAUTIONS_SHOWN = 2
_BLIND = "Blind review: names, scores and ranks are hidden, and the faces are shuffled."
_LEADS = "Leads, not identifications. Bars only compare candidates within this search."
_NO_NETWORK = (
    "No face network is installed. One would find far more people in turned, small or poor photos."
)


class ResultsPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.again = action(self, "Search again", workspace.search, "F5", "search")
        self.compare = action(self, "Compare with the probe", self._compare, "Ctrl+D", "compare")
        self.export = action(self, "Export candidates…", self._export, "Ctrl+E", "export")
        self.options = OptionsBar(workspace)
        methods = action(self, "Choose methods…", self.options.methods.click, "Ctrl+L")
        self.menu_actions = [self.again, methods, self.compare, self.export]
        self.grid = CandidateGrid(workspace)
        self.detail = CandidateDetail(workspace, self.compare)
        self._more = button("", self._show_cautions, role="link")
        self.outlook, self.cautions = Banner(), Banner(self._more)
        self.legend = ElidedLabel(role="caption")
        self._lay_out()
        self.grid.opened.connect(self._compare)
        for signal in (
            workspace.result_changed,
            workspace.blind_changed,
            workspace.gallery_changed,
            workspace.gallery_updated,
        ):
            signal.connect(self._refresh)
        workspace.jobs.changed.connect(self._explain_absence)
        self._refresh()

    def _lay_out(self) -> None:
        workspace = self._workspace
        self._buttons = {
            "open": button(
                "Open a gallery…", lambda: commands.open_gallery(workspace, self), "open"
            ),
            "enrol": button("Add people", lambda: workspace.show_view("gallery"), "add"),
            "again": button("Search", workspace.search, "search"),
        }
        self.empty = EmptyState("gallery", "", "", *self._buttons.values())
        install = button("Install…", lambda: commands.show_networks(workspace, self), role="link")
        self.network_note = holder(row(ElidedLabel(_NO_NETWORK, "caption"), install, None, gap=2))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(holder(column(self.grid, self.detail, grow=self.grid, gap=4)))
        header = row(label("Candidates", "heading"), None, self.options, tool_button(self.export))
        footer = column(self.legend, self.network_note, gap=0)
        parts = (header, self.outlook, self.cautions, self._pages, footer)
        self.setLayout(column(*parts, grow=self._pages, gap=6))

    def _refresh(self) -> None:
        result, blind = self._workspace.result, self._workspace.blind
        told = None if blind else result
        self._pages.setCurrentIndex(int(result is not None))
        self.options.setEnabled(not blind)
        self.export.setEnabled(told is not None)
        self.compare.setEnabled(result is not None)
        if blind:
            self.outlook.say(_BLIND)
        else:
            level: Severity = "warning" if told and told.non_mated else "info"
            self.outlook.say((told and told.outlook) or "", level)
        cautions = _cautions(told, self._workspace) if told else []
        self.cautions.say("\n".join(cautions[:_CAUTIONS_SHOWN]), "warning")
        self._more.setText(f"{len(cautions) - _CAUTIONS_SHOWN} more…")
        self._more.setVisible(len(cautions) > _CAUTIONS_SHOWN)
        self.legend.setText(_legend(told) if told else "")
        self.legend.setVisible(told is not None)
        self.network_note.setVisible(result is not None and result.provenance.network is None)
        self._explain_absence()

    def _explain_absence(self) -> None:
        if self._workspace.result is None:
            heading, advice, offers = why_no_candidates(self._workspace)
            self.empty.set_text(heading, advice)
            for name, each in self._buttons.items():
                each.setVisible(name in offers)

    def _show_cautions(self) -> None:
        if result := self._workspace.result:
            dialogs.tell(self, "About this search", "\n".join(_cautions(result, self._workspace)))

    def _compare(self) -> None:
        self._workspace.show_view("compare")

    def _export(self) -> None:
        workspace, result = self._workspace, self._workspace.result
        path = dialogs.save_file(self, "Export candidates", "candidates.csv", "CSV files (*.csv)")
        if result and path:
            workspace.export("candidates", path, lambda: export_candidates(result, path))


def _cautions(result: SearchResult, workspace: Workspace) -> list[str]:
    said = [f"{name} cannot apply. {why}" for name, why in result.unavailable.items()]
    if not workspace.is_current(result):
        source = result.provenance.gallery
        said.insert(0, f"This list is from “{source}” as it was then, not from the open gallery.")
    return [*said, *result.warnings]


def _legend(result: SearchResult) -> str:
    lists = [f"{name}’s shortlist of {count:,}" for name, count in result.shortlisted.items()]
    return f"{_LEADS}  * Rank within {', '.join(lists)}." if lists else _LEADS
