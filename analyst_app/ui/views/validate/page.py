"""One tab of results: its controls, a chart, and the table behind the chart."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from analyst_app.base.progress import Progress
from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.views.validate.charts import ChartView
from analyst_app.ui.views.validate.table import Decorate, TableView
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.text import ElidedLabel, label
from analyst_app.workflows.validation.charts import Chart
from analyst_app.workflows.validation.evaluation import Evaluation
from analyst_app.workflows.validation.tables import ResultTable

_WIDEST_TABLE = 540
_WORKING = "Working…"


@dataclass(frozen=True)
class TabContent:
    table: ResultTable
    chart: Chart | None = None
    decorate: Decorate | None = None
    note: str = ""
    in_full: Callable[[], ResultTable] | None = None
    """What a CSV file holds, where that is more than the table."""


Maker = Callable[[Progress], TabContent]


class ResultTab(QWidget):
    """A subclass says how its figure is made. That runs on a worker, once the tab is in sight."""

    title = ""
    row_height = 24
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.evaluation: Evaluation | None = None
        self.figure: TabContent | None = None
        self.chart = ChartView(self.title)
        self.table = TableView(self.row_height)
        self._caption = ElidedLabel()
        self._note = label(role="caption", wrap=True)
        self._controls = row(self._caption, grow=self._caption)
        self._job = f"validate-{self.title}"
        body = row(self.chart, self.table, grow=self.chart)
        layout = column(self._controls, body, self._note, grow=body)
        layout.setContentsMargins(0, theme.GAP, 0, 0)
        self.setLayout(layout)

    def maker(self, evaluation: Evaluation) -> Maker:
        """Read the controls now; what is returned runs on a worker and touches no widget."""
        raise NotImplementedError

    def adopt(self, evaluation: Evaluation) -> None:
        """Fit the controls to a new evaluation."""

    def choice(self, name: str) -> QComboBox:
        """Add a labelled control that remakes the figure."""
        box = QComboBox()
        box.setAccessibleName(name)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        box.setMaximumWidth(240)
        box.currentIndexChanged.connect(self.refresh)
        self._controls.addWidget(label(name, "muted"))
        self._controls.addWidget(box)
        return box

    def set_evaluation(self, evaluation: Evaluation) -> None:
        self.evaluation = None  # The controls change first, and must not start work meanwhile.
        self.adopt(evaluation)
        self.evaluation = evaluation
        self.refresh()

    def refresh(self) -> None:
        self.session.jobs.cancel(self._job)
        self._show_nothing(_WORKING)
        if self.evaluation and self.isVisible():
            make = self.maker(self.evaluation)
            self.session.jobs.start(
                self.title,
                make,
                self.show_figure,
                self._show_nothing,
                key=self._job,
                ended=self._ended,
            )

    def showEvent(self, event: QShowEvent) -> None:
        if self.figure is None and not self.session.jobs.running(self._job):
            self.refresh()

    def show_figure(self, figure: TabContent) -> None:
        self.figure = figure
        self._caption.setText(figure.table.title)
        self._note.setText(figure.note)
        self.table.show_table(figure.table, figure.decorate)
        self.table.show()
        self.chart.setVisible(figure.chart is not None)
        if figure.chart:
            self.table.setFixedWidth(min(self.table.full_width(), _WIDEST_TABLE))
        self.chart.display(figure.chart, legend=figure.decorate is None)
        self.changed.emit()

    def _show_nothing(self, reason: str) -> None:
        self.figure = None
        self._caption.setText(reason)
        self._note.clear()
        self.table.show_table(ResultTable("", (), ()))
        self.chart.display(None)
        self.changed.emit()

    def _ended(self) -> None:
        if self._caption.text() == _WORKING and not self.session.jobs.running(self._job):
            self._caption.setText("Cancelled. Open this tab again to start afresh.")


def offer(box: QComboBox, choices: list[str], shown: Callable[[str], str] = str) -> None:
    """Replace a control's choices, keeping the present one if it is still among them."""
    chosen = box.currentText()
    box.clear()
    for choice in choices:
        box.addItem(shown(choice), choice)
    box.setCurrentText(chosen)
