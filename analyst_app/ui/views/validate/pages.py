"""The tabs of results."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QImage, QKeySequence, QShortcut

from analyst_app.base.progress import Progress, tracked
from analyst_app.faces.alignment import portrait
from analyst_app.report.qt_images import to_image
from analyst_app.session import Session
from analyst_app.ui.views.validate.charts import swatch
from analyst_app.ui.views.validate.page import Maker, ResultTab, TabContent, offer
from analyst_app.ui.views.validate.table import Decorate
from analyst_app.workflows.search.query import SearchResult
from analyst_app.workflows.search.score_text import plain_name
from analyst_app.workflows.validation import charts, errors, sweeps, tables
from analyst_app.workflows.validation.evaluation import Evaluation
from analyst_app.workflows.validation.groups import groups
from analyst_app.workflows.validation.misses import misses, replay

_SWEEPS = {
    "Eta": sweeps.sweep_eta,
    "Features, m": sweeps.sweep_features,
    "Generic set size": sweeps.sweep_generic,
}
_NEEDED = ("Share of the probes", "Rank needed")
_UNREACHED = "A dash means that no list is long enough, as some probes could not be searched."
_THUMBNAIL = (52, 60)


def _plainly(table: tables.ResultTable) -> tables.ResultTable:
    """A table with a row a method, under the names that the cards use."""
    return replace(table, rows=[[plain_name(str(name)), *rest] for name, *rest in table.rows])


def _swatches(table: tables.ResultTable) -> Decorate:
    """The table is the chart's legend: each row shows a piece of its line."""
    names = [str(row[0]) for row in table.rows]
    return cache(lambda row, column: None if column else swatch(names[row], row))


def _needed_figure(table: tables.ResultTable, note: str) -> TabContent:
    series = {str(name): np.array(ranks, float) for name, *ranks in table.rows}
    chart = charts.lines(table.header[1:], series, _NEEDED)
    unreached = any(None in row for row in table.rows)
    return TabContent(table, chart, _swatches(table), f"{note} {_UNREACHED}" if unreached else note)


class CurvesPage(ResultTab):
    title = "Curves"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table.selectionModel().selectionChanged.connect(self._redraw)

    def maker(self, evaluation: Evaluation) -> Maker:
        table = _plainly(tables.rank_table(evaluation))
        return lambda progress: TabContent(
            table,
            _curves(evaluation, []),
            _swatches(table),
            "Select methods in the table to shade their 95% confidence intervals.",
            partial(tables.curve_table, evaluation),
        )

    def _redraw(self) -> None:
        if self.figure and self.evaluation:
            selected = [index.row() for index in self.table.selectionModel().selectedRows()]
            self.figure = replace(self.figure, chart=_curves(self.evaluation, selected))
            self.chart.display(self.figure.chart, legend=False)


def _curves(evaluation: Evaluation, selected: list[int]) -> charts.Chart:
    curves = {plain_name(name): each.curve for name, each in evaluation.outcomes.items()}
    names = list(curves)
    return charts.curves(curves, [names[row] for row in selected or [0]])


def _content(found: errors.ChartedTable) -> TabContent:
    return TabContent(found.table, found.chart, note=found.note)


class OpenSetPage(ResultTab):
    title = "Open set"

    def maker(self, evaluation: Evaluation) -> Maker:
        whole = partial(errors.trade_off_in_full, evaluation)
        return lambda progress: replace(_content(errors.trade_off(evaluation)), in_full=whole)


class ByChancePage(ResultTab):
    title = "By chance"

    def maker(self, evaluation: Evaluation) -> Maker:
        return lambda progress: _content(errors.calibration(evaluation))


class ErrorsPage(ResultTab):
    title = "Errors by group"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.column = self.choice("By")

    def adopt(self, evaluation: Evaluation) -> None:
        offer(self.column, evaluation.columns)

    def maker(self, evaluation: Evaluation) -> Maker:
        column, trial = self.column.currentText(), evaluation.trial
        return lambda _: _content(errors.by_column(evaluation, column, groups(trial, column)))


class NeededPage(ResultTab):
    title = "Rank needed"

    def maker(self, evaluation: Evaluation) -> Maker:
        note = "How far down the list an examiner must look."
        return lambda _: _needed_figure(_plainly(tables.needed_by_method(evaluation)), note)


class SweepsPage(ResultTab):
    title = "Sweeps"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._measured: dict[str, sweeps.Sweep] = {}
        self.varied, self.shown = self.choice("Vary"), self.choice("Show")
        self.varied.addItems(list(_SWEEPS))
        for rank in tables.RANKS:
            self.shown.addItem(f"Rank {rank}", rank)
        self.shown.addItem("Rank needed")

    def adopt(self, evaluation: Evaluation) -> None:
        self._measured = {}

    def maker(self, evaluation: Evaluation) -> Maker:
        varied, rank, measured = self.varied.currentText(), self.shown.currentData(), self._measured

        def make(progress: Progress) -> TabContent:
            if varied not in measured:
                measured[varied] = _SWEEPS[varied](evaluation.trial, evaluation.settings, progress)
            sweep = measured[varied]
            if rank is None:
                table = tables.needed_table(sweep.varied, sweep.ranks["selected"])
                return _needed_figure(table, f"With the method “{plain_name('selected')}”.")
            table = _plainly(tables.sweep_table(sweep, rank))
            series = {plain_name(it): 100 * np.array(sweep.rates(it, rank)) for it in sweep.ranks}
            chart = charts.lines(sweep.steps, series, (sweep.varied, charts.FOUND))
            note = "Settings chosen here fit these very probes: confirm them on other photos."
            return TabContent(table, chart, _swatches(table), note)

        return make


class _MethodPage(ResultTab):
    """A tab that shows one method at a time."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.method = self.choice("Method")

    def adopt(self, evaluation: Evaluation) -> None:
        offer(self.method, list(evaluation.outcomes), plain_name)


class ScoresPage(_MethodPage):
    title = "Scores"

    def maker(self, evaluation: Evaluation) -> Maker:
        method = self.method.currentData()

        def make(progress: Progress) -> TabContent:
            edges, shares = tables.distributions(evaluation.outcomes[method])
            return TabContent(
                tables.distribution_table(plain_name(method), edges, shares),
                charts.histograms(edges, shares),
                note="Mated: a probe against its own person. Non-mated: against other people. "
                "Where the two overlap, a score alone cannot tell them apart.",
            )

        return make


class BreakdownPage(_MethodPage):
    title = "Ranks by group"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.column = self.choice("By")

    def adopt(self, evaluation: Evaluation) -> None:
        super().adopt(evaluation)
        offer(self.column, evaluation.columns)

    def maker(self, evaluation: Evaluation) -> Maker:
        method, column = self.method.currentData(), self.column.currentText()

        def make(progress: Progress) -> TabContent:
            curves = tables.breakdown(evaluation, method, groups(evaluation.trial, column))
            firsts = {plain_name(method): [curve.at(1) for curve in curves.values()]}
            return TabContent(
                tables.breakdown_table(plain_name(method), column, curves),
                charts.by_group("Ranked first, %", list(curves), firsts),
                note="Add any column to the probe or gallery list, such as the camera or the site, "
                "to compare its groups here. Lines show 95% confidence intervals.",
            )

        return make


class MissesPage(_MethodPage):
    title = "Misses"
    row_height = _THUMBNAIL[1] + 6

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.clicked.connect(self._open)
        enter = QShortcut(self.table)
        enter.setContext(Qt.ShortcutContext.WidgetShortcut)
        enter.setKeys([QKeySequence("Return"), QKeySequence("Enter")])
        enter.activated.connect(lambda: self._open(self.table.currentIndex()))

    def maker(self, evaluation: Evaluation) -> Maker:
        method = self.method.currentData()

        def make(progress: Progress) -> TabContent:
            found = misses(evaluation, method)

            # An enrolled gallery's faces are read from its database, which the window must not do.
            thumbnails = {
                (row, column): to_image(portrait(photo.face, *_THUMBNAIL))
                for row, miss in enumerate(tracked(found, "", progress))
                for column, photo in enumerate((miss.probe, miss.own, miss.first))
                if photo
            }

            def thumbnail(row: int, column: int) -> QImage | None:
                return thumbnails.get((row, column))

            note = "Click a miss to open its search." if found else "Every probe was ranked first."
            table = tables.miss_table(plain_name(method), found)
            return TabContent(table, decorate=thumbnail, note=note)

        return make

    def _open(self, index: QModelIndex) -> None:
        evaluation, method, row = self.evaluation, self.method.currentData(), index.row()
        if evaluation and index.isValid():
            self.session.jobs.start(
                "Opening the search",
                lambda progress: replay(
                    evaluation, method, misses(evaluation, method)[row], progress
                ),
                self._show_search,
                key="validate-miss",
            )

    def _show_search(self, result: SearchResult) -> None:
        """The miss's method and length of list must not carry over to the next real search."""
        self.session.search.show_aside(result)
        self.session.show_view("search")


PAGES = (
    CurvesPage,
    OpenSetPage,
    ByChancePage,
    ErrorsPage,
    BreakdownPage,
    MissesPage,
    NeededPage,
    ScoresPage,
    SweepsPage,
)
