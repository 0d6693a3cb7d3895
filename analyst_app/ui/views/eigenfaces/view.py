"""Lays the Eigenfaces view out, and keeps it in step with the session."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.views.common.empty_states import absence_signals, why_no_candidates
from analyst_app.ui.views.eigenfaces.charts import ScatterChart
from analyst_app.ui.views.eigenfaces.controls import Controls
from analyst_app.ui.views.eigenfaces.pair import PairPanel
from analyst_app.ui.views.eigenfaces.scene import EigenfacesScene, build_scene
from analyst_app.ui.views.eigenfaces.tiles import MEAN, AxisGrid
from analyst_app.ui.views.eigenfaces.wording import (
    ABOUT_DECAY,
    ABOUT_SPREAD,
    ABOUT_TILES,
    FAMILY_TIPS,
    axis_facts,
)
from analyst_app.ui.views.explain.candidates import CandidateList
from analyst_app.ui.views.explain.choices import Choices
from analyst_app.ui.widgets.controls import action, action_button, tool_button
from analyst_app.ui.widgets.layout import Card, column, holder, row, splitter
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.text import ElidedLabel, tooltip
from analyst_app.workflows.explain.bases import FAMILIES
from analyst_app.workflows.search.score_text import plain_name

_JOB = "eigenfaces"
_FINDING = "Finding the axes"
_STALE = "This list is not from the open gallery", "Search again to see how its people stand."


class EigenfacesView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.scene: EigenfacesScene | None = None
        self.axis = 0
        """The axis that is ringed everywhere."""
        self._behind = self._waiting = False
        self._showing: object = None
        self.family = Choices("Kind of axes", FAMILY_TIPS, self._offer_methods)
        self.controls = Controls(session.search, session.review)
        self.tiles, self.empty = AxisGrid(), EmptyState("eigenfaces", "")
        self.about, self.facts = ElidedLabel(role="caption"), ElidedLabel(role="caption")
        self.used_first = QCheckBox("In the order chosen")
        self.used_first.setToolTip(tooltip("Put the axes in use first, by their blue numbers"))
        self.decay = ScatterChart("Eigenvalues", "axis", "eigenvalue", ABOUT_DECAY)
        self.spread = ScatterChart(
            "Variance between people and within", "within", "between", ABOUT_SPREAD
        )
        self.pair, self.candidates = (
            PairPanel(session.candidates, session.review),
            CandidateList(session.candidates, session.jobs),
        )
        tip = "Rank the Search view’s grid by this method, so that it follows the sliders"
        self.adopt = action(self, "Rank the grid by this method", self._adopt, "Ctrl+L", tip=tip)
        self.menu_actions = [
            *self.candidates.steps,
            self.family.cycling("Next kind of axes", "Ctrl+K"),
            action(self, "Sort in the order chosen", self.used_first.toggle, "Ctrl+T"),
            self.adopt,
            self.controls.reset,
        ]
        self._lay_out()
        self._offer_methods()
        self._connect()

    def showEvent(self, event: QShowEvent) -> None:
        self._restart()

    def _lay_out(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        footer = row(self.facts, self.used_first, grow=self.facts)
        self._pages.addWidget(
            holder(column(self.about, self.tiles, footer, grow=self.tiles, gap=6))
        )
        heading = row(self.family, None, tool_button(self.controls.reset))
        basis = Card("", heading, self.controls, self._pages, grow=self._pages)
        basis.body.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, theme.GAP)
        plots = row(self.decay, self.spread, gap=16)
        plots.setStretch(0, 1)
        plots.setStretch(1, 1)
        self._plots = Card("", plots, grow=plots)
        self._plots.body.setContentsMargins(theme.MARGIN, 2, theme.MARGIN, 4)
        self.candidates.body.addWidget(action_button(self.adopt, text="Rank the grid by it"))
        axes = splitter("eigenfaces-plots", (basis, 440), (self._plots, 240), vertical=True)
        panels = splitter("eigenfaces", (axes, 660), (self.pair, 390))
        self.setLayout(self.candidates.beside(panels))

    def _connect(self) -> None:
        session = self._session
        listen(self._restart, session.candidates.selection_changed)
        listen(self._restart, session.gallery.updated)
        listen(self._switch, session.gallery.changed)
        listen(self._explain_absence, session.candidates.changed, *absence_signals(session))
        self._explain_absence()
        self.controls.moved.connect(self._catch_up)
        self.controls.switched.connect(self._switch)
        self.used_first.toggled.connect(self._draw)
        self.tiles.focused.connect(self._focus)
        for chart in (self.decay, self.spread, self.pair.shares):
            chart.picked.connect(self._focus)

    @property
    def _method(self) -> str:
        return str(self.controls.method.currentData())

    def _offer_methods(self) -> None:
        self.axis = 0
        about = list(FAMILY_TIPS.values())[self.family.currentIndex()]
        self.about.setText(f"{about} {ABOUT_TILES}")
        self.controls.offer(list(FAMILIES.values())[self.family.currentIndex()])

    def _switch(self) -> None:
        self.scene = None
        self._restart()

    def _adopt(self) -> None:
        self._session.search.set_options(rank_by=self._method)

    def _restart(self) -> None:
        """The result, the candidate or blindness changed: what is under way no longer counts."""
        session, selected = self._session, self._session.candidates.selected
        session.jobs.cancel(_JOB)
        # The same probe's panel stays until it is redrawn, or stepping would make it blink.
        views = [(view.picture, view.landmarks) for view in session.candidates.probe_views]
        source = selected and session.search.is_current and selected.unscreened[0].provenance
        showing, self._showing = self._showing, (views, session.review.allows_names, source)
        if showing != self._showing:
            self.candidates.rerank(None)
            self.pair.clear()
        self._catch_up()

    def _explain_absence(self) -> None:
        if not self._session.candidates.shown:
            self.pair.empty.set_text(*why_no_candidates(self._session)[:2])
        else:
            self.pair.empty.set_text(*(("", "") if self._session.search.is_current else _STALE))

    def _catch_up(self) -> None:
        """A moving slider waits for the job under way, or none would ever finish."""
        session, searcher = self._session, self._session.gallery.searcher
        self._behind = session.jobs.running(_JOB)
        if self._behind or not self.isVisible():
            return
        if not (searcher and session.gallery.state and session.gallery.state.faces):
            self._say(*why_no_candidates(session)[:2])
            return
        selected = session.candidates.selected
        chosen = selected.unscreened if selected and session.search.is_current else None
        tiles = self.scene.tiles if self.scene else None
        work = partial(build_scene, searcher, self._method, self.controls.settings, chosen, tiles)
        if tiles is None:
            self._say(f"{_FINDING}…", waiting=True)
        title = "" if tiles else _FINDING
        session.jobs.start(title, work, self._show, self._refuse, key=_JOB, ended=self._ended)

    def _show(self, scene: EigenfacesScene) -> None:
        self.scene, self._waiting = scene, False
        self._draw()

    def _refuse(self, reason: str) -> None:
        self._say(f"{plain_name(self._method)} cannot be shown", reason)

    def _ended(self) -> None:
        if self._behind:
            self._catch_up()
        elif self._waiting and not self._session.jobs.running(_JOB):
            self._say("Cancelled", "Choose a method or a candidate to start again.")

    def _say(self, heading: str, advice: str = "", waiting: bool = False) -> None:
        self.scene, self._waiting = None, waiting
        self.empty.set_text(heading, advice)
        self._pages.setCurrentIndex(0)
        self._plots.hide()
        self.pair.setVisible(waiting)
        self.pair.clear()
        self.adopt.setEnabled(False)
        self.candidates.rerank(None)

    def _draw(self) -> None:
        if not (scene := self.scene):
            return
        session, basis, used = self._session, scene.tiles.basis, scene.used
        self._pages.setCurrentIndex(1)
        self.controls.set_axes(len(basis.axes))
        self.tiles.display(scene, self.used_first.isChecked())
        self._plots.setVisible(basis.eigenvalues is not None)
        self.spread.setVisible(basis.variation is not None)
        if basis.eigenvalues is not None:
            self.decay.show_decay(basis.eigenvalues, used)
        if spread := basis.variation:
            self.spread.show_against(spread.within, spread.blended(scene.settings.eta), used)
        self.pair.show()
        ranked_otherwise = session.search.options.rank_by != basis.method
        self.adopt.setEnabled(session.review.allows_reranking and ranked_otherwise)
        selected = session.candidates.selected
        if scene.pair and selected and scene.pair.candidate is selected.unscreened[1]:
            self.pair.display(scene, scene.pair)
            standing = scene.pair.standing
            self.candidates.rerank(standing.ranks, basis.method, standing.exact_ranks)
        self._focus(self.axis if self.axis < len(basis.axes) else MEAN, reveal=False)

    def _focus(self, axis: int, reveal: bool = True) -> None:
        if scene := self.scene:
            self.axis = axis
            self.tiles.mark(axis, reveal)
            self.decay.mark(axis)
            self.spread.mark(axis)
            self.pair.mark(scene, axis)
            self.facts.setText(axis_facts(scene, axis))
