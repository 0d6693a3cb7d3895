"""Lays the Gabor view out, and keeps it in step with the session."""

from functools import partial

from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.recognition.methods.gabor_graph.bank import ANGLES, SIDES
from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.views.common.empty_states import absence_signals, why_no_candidates
from analyst_app.ui.views.explain.candidates import CandidateList
from analyst_app.ui.views.explain.choices import Choices
from analyst_app.ui.views.gabor.maps import OcclusionPanel, SimilarityPanel
from analyst_app.ui.views.gabor.matches import MatchPanel
from analyst_app.ui.views.gabor.scene import GaborScene, Sheet, build_scene, filter_sheets
from analyst_app.ui.views.gabor.sheet import SheetView
from analyst_app.ui.widgets.controls import action, button
from analyst_app.ui.widgets.layout import Card, column, holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.workflows.explain.gabor_pictures import Response

_JOB, _BANK_JOB = "gabor", "gabor-bank"
_DOMAINS = {
    "Space": "Each filter’s real part: the ripple that it answers to. All are drawn at one scale.",
    "Frequency": "The frequencies that each filter passes, with zero at the centre.",
}
_PARTS = {
    "Strength": "How strongly each filter answers (the modulus): it finds a patch roughly.",
    "Ripple": "The answer with its phase (the real part): it places a patch exactly.",
}


class GaborView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.scene: GaborScene | None = None
        self._filters: tuple[Sheet, Sheet] = [], []
        self._orientation = len(ANGLES) // 2
        self.matches, self.occlusion = MatchPanel(session), OcclusionPanel(session)
        self.similarity = SimilarityPanel(self.matches.similarity)
        self.domain = Choices("Show the filters in", _DOMAINS, self._draw)
        self.part = Choices("Part of the responses", _PARTS, self._draw)
        self.bank = SheetView("The filter bank")
        self.probe = SheetView("The probe’s responses", "Probe")
        self.reference = SheetView("The candidate’s responses", "")
        self.candidates = CandidateList(session.candidates, session.jobs)
        search = button("Go to Search", lambda: session.show_view("search"), "search")
        self.empty = EmptyState("gabor", "", "", search)
        self.menu_actions = [
            *self.candidates.steps,
            self.matches.level.cycling("Next level", "Ctrl+L"),
            self.matches.mode.cycling("Patches or a filter’s response", "Ctrl+K"),
            action(self, "Open the next response", self._open_next, "Ctrl+J"),
            self.part.cycling("Strength or ripple", "Ctrl+R"),
            self.domain.cycling("Filters in space or frequency", "Ctrl+F"),
        ]
        self._lay_out()
        listen(self._explain_absence, session.candidates.changed, *absence_signals(session))
        self._explain_absence()
        self.matches.choice_changed.connect(self._draw)
        for sheet in (self.bank, self.probe, self.reference):
            sheet.picked.connect(self._open)
        listen(self._forget, session.review.changed)
        listen(self._refresh, session.candidates.selection_changed, session.gallery.changed)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._filters[0]:
            self._session.jobs.start("", lambda _: filter_sheets(), self._keep, key=_BANK_JOB)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.occlusion.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The tiles and the two faces are square, so each part gets the room that it can fill."""
        self._sheets.setFixedWidth(
            max(250, min((self.height() - 190) * 4 // 9 + 40, self.width() // 4))
        )
        faces = (self.width() - self._sheets.width() - self.candidates.width() - 72) // 2
        self.matches.setMaximumHeight(max(300, faces + 130))

    def _lay_out(self) -> None:
        maps = row(self.similarity, self.occlusion)
        maps.setStretch(0, 1)
        maps.setStretch(1, 1)
        pair = column(self.matches, maps)
        pair.setStretch(0, 3)
        pair.setStretch(1, 1)
        self._pages = QStackedWidget()
        self._pages.addWidget(Card("", self.empty, grow=self.empty))
        self._pages.addWidget(holder(pair))
        responses = _card("Responses", self.part, self.probe, self.reference)
        sheets = column(_card("Filters", self.domain, self.bank), responses)
        sheets.setStretch(0, 10)
        sheets.setStretch(1, 18)
        self._sheets = holder(sheets)
        self.setLayout(self.candidates.beside(row(self._sheets, self._pages, grow=self._pages)))

    def _open(self, level: int, orientation: int) -> None:
        self._orientation = orientation
        self.matches.level.setCurrentIndex(level)
        self.matches.mode.setCurrentIndex(1)
        self._draw()

    def _open_next(self) -> None:
        place = self.matches.level.currentIndex() * len(ANGLES) + self._orientation
        following = (place + self.matches.shows_response) % (len(SIDES) * len(ANGLES))
        self._open(*divmod(following, len(ANGLES)))

    def _forget(self) -> None:
        """The pair on screen would tell which of the shuffled candidates had been selected."""
        self.scene = None
        self._draw()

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
        response = Response(
            level, self._orientation, "real" if self.part.currentIndex() else "modulus"
        )
        ringed = self._orientation if self.matches.shows_response else None
        self.matches.display(scene, response)
        self.similarity.allow(self._session.review.allows_scores)
        self.bank.display(self._filters[self.domain.currentIndex()], level, ringed)
        label_of = self._session.candidates.label_of
        self.reference.caption = label_of(scene.candidate.person_id) if scene else ""
        sheets = scene.sheets[response.part] if scene else ([], [])
        for view, sheet in zip((self.probe, self.reference), sheets, strict=True):
            view.display(sheet, level, ringed)


def _card(title: str, choices: Choices, *sheets: SheetView) -> Card:
    stack = column(*sheets, gap=2)
    card = Card(title, stack, grow=stack)
    card.header.addWidget(choices)
    card.header.setSpacing(0)
    card.body.setContentsMargins(theme.GAP, 0, theme.GAP, 4)
    card.body.setSpacing(2)
    return card
