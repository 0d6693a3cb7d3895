"""Lays the Gabor view out, and keeps it in step with the session."""

from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.views.common.empty_states import absence_signals, why_no_candidates
from analyst_app.ui.views.explain.candidates import CandidateList
from analyst_app.ui.views.explain.choices import Choices
from analyst_app.ui.views.gabor.matches import MatchPanel
from analyst_app.ui.views.gabor.occlusion import OcclusionPanel
from analyst_app.ui.views.gabor.scene import GaborScene, Sheet, build_scene, filter_sheets
from analyst_app.ui.views.gabor.sheet import SheetView
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import Card, column, holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import EmptyState

_JOB, _BANK_JOB = "gabor", "gabor-bank"
_DOMAINS = {
    "Space": "Each filter’s real part: the ripple that it answers to. All are drawn at one scale.",
    "Frequency": "The frequencies that each filter passes, with zero at the centre.",
}
_PARTS = {
    "Modulus": "How strongly each filter answers: it changes slowly, and finds a patch roughly.",
    "Real part": "The answer with its phase: it changes quickly, and places a patch exactly.",
}


class GaborView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.scene: GaborScene | None = None
        self._filters: tuple[Sheet, Sheet] = [], []
        self.matches, self.occlusion = (
            MatchPanel(session.candidates, session.review),
            OcclusionPanel(session),
        )
        self.domain = Choices("Show the filters in", _DOMAINS, self._draw)
        self.part = Choices("Part of the responses", _PARTS, self._draw)
        self.bank = SheetView("The filter bank", "3 frequencies × 4 orientations")
        self.probe = SheetView("The probe’s responses", "Probe")
        self.reference = SheetView("The candidate’s responses")
        self.candidates = CandidateList(session.candidates, session.jobs)
        search = button("Go to Search", lambda: session.show_view("search"), "search")
        self.empty = EmptyState("gabor", "", "", search)
        self.menu_actions = [
            *self.candidates.steps,
            self.matches.level.cycling("Next level", "Ctrl+L"),
            self.part.cycling("Modulus or real part", "Ctrl+R"),
            self.domain.cycling("Filters in space or frequency", "Ctrl+F"),
        ]
        self._lay_out()
        listen(self._explain_absence, session.candidates.changed, *absence_signals(session))
        self._explain_absence()
        self.matches.level_changed.connect(self._draw)
        listen(self._refresh, session.candidates.selection_changed, session.gallery.changed)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._filters[0]:
            self._session.jobs.start("", lambda _: filter_sheets(), self._keep, key=_BANK_JOB)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.occlusion.stop()

    def _lay_out(self) -> None:
        upper = row(self.matches, self.occlusion)
        upper.setStretch(0, 3)
        upper.setStretch(1, 1)
        self._pages = QStackedWidget()
        self._pages.addWidget(Card("", self.empty, grow=self.empty))
        self._pages.addWidget(holder(upper))
        bank = _card("Filter bank", self.domain, self.bank)
        lower = row(bank, _card("Responses", self.part, self.probe, self.reference))
        lower.setStretch(0, 1)
        lower.setStretch(1, 2)
        panels = column(self._pages, lower)
        panels.setStretch(0, 22)
        panels.setStretch(1, 20)
        self.setLayout(self.candidates.beside(panels))

    def _refresh(self) -> None:
        session = self._session
        selected = session.candidates.selected
        session.jobs.cancel(_JOB)
        # Within one search the last pair stays until the next is ready, or stepping would blink.
        if not (
            selected and self.scene and self.scene.candidate in selected.unscreened[0].candidates
        ):
            self.scene = None
        self._draw()
        if not self.isVisible():
            return
        self._pages.setCurrentIndex(selected is not None)
        self.occlusion.refresh()
        if selected:
            session.jobs.start("", partial(build_scene, *selected.unscreened), self._show, key=_JOB)

    def _explain_absence(self) -> None:
        if not self._session.candidates.shown:
            self.empty.set_text(*why_no_candidates(self._session)[:2])

    def _keep(self, filters: tuple[Sheet, Sheet]) -> None:
        self._filters = filters
        self._draw()

    def _show(self, scene: GaborScene) -> None:
        self.scene = scene
        self._draw()

    def _draw(self) -> None:
        scene, level = self.scene, self.matches.level.currentIndex()
        self.matches.display(scene)
        self.bank.display(self._filters[self.domain.currentIndex()], level)
        label_of = self._session.candidates.label_of
        self.reference.caption = label_of(scene.candidate.person_id) if scene else ""
        sides = (scene.probe, scene.reference) if scene else (None, None)
        for view, side in zip((self.probe, self.reference), sides, strict=True):
            view.display((side.modulus, side.real)[self.part.currentIndex()] if side else [], level)


def _card(title: str, choices: Choices, *sheets: SheetView) -> Card:
    line = row(*sheets, gap=theme.GAP + 2 * theme.MARGIN)
    card = Card(title, line, grow=line)
    card.header.addWidget(choices)
    card.body.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, theme.GAP)
    return card
