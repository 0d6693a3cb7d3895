"""The probe beside a candidate, as their files have them. No overlays, and no measurements."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtGui import QImage, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from analyst_app.base.progress import Progress
from analyst_app.faces.alignment import portrait
from analyst_app.faces.face import Face
from analyst_app.report.qt_images import to_image
from analyst_app.session import Session
from analyst_app.session.candidates import PresentedCandidate
from analyst_app.storage.case.vocabulary import SEARCH_OUTCOMES, Outcome
from analyst_app.ui import theme
from analyst_app.ui.views.case import dialogs
from analyst_app.ui.views.case.second_review import SecondReviewBanner
from analyst_app.ui.views.compare.findings import FindingsPanel
from analyst_app.ui.views.compare.pane import Pane
from analyst_app.ui.views.compare.side import THUMBNAIL, ComparedSide
from analyst_app.ui.widgets.controls import action, button, menu_button, tool_button
from analyst_app.ui.widgets.layout import column, holder, row, splitter
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner, EmptyState
from analyst_app.ui.widgets.text import ElidedLabel
from analyst_app.workflows.case.comparison import Offered, Shown, offered_photos
from analyst_app.workflows.case.review import visible_opinions

_READING = "compare-photo"
_UNDECIDED = "Search outcome"


class CompareView(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._probe_faces: tuple[Face, ...] = ()
        self._loaded: object = None
        self._offers: list[Offered] = []
        self._kept: object = None
        self.probe, self.candidate = ComparedSide("Probe"), ComparedSide("Candidate")
        self.findings = FindingsPanel(session)
        self.second_review = SecondReviewBanner(session.case)
        self.notice = Banner()
        self.position = ElidedLabel(role="muted")
        self._make_actions()
        self._lay_out()
        self._connect()
        self.first_focus = self.findings.checklist

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _make_actions(self) -> None:
        step = self._session.candidates.step
        self.previous = action(self, "Previous candidate", partial(step, -1), "[", "previous")
        self.next = action(self, "Next candidate", partial(step, 1), "]", "next")
        tip = "Zoom and pan both photos together"
        self.linked = action(self, "Link", lambda: None, "Ctrl+L", "link", tip)
        tip = "Turn each view so that its eyes are level"
        self.level = action(self, "Level", self._level, "Ctrl+T", "eyes", tip)
        tip = "Show both heads at the same size"
        self.heads = action(self, "Heads", self._frame_heads, "Ctrl+F", "person", tip)
        tip = "Show the whole of both photos"
        self.whole = action(self, "Whole photos", self._fit, "Ctrl+Shift+F", "fit", tip)
        self.linked.setCheckable(True)
        self.linked.setChecked(True)
        self.level.setCheckable(True)
        self.search_decisions = {
            outcome: action(self, f"{outcome.capitalize()}…", partial(self._decide, outcome), key)
            for outcome, key in zip(SEARCH_OUTCOMES, ("Alt+4", "Alt+5"), strict=True)
        }
        self._viewing = [self.linked, self.level, self.heads, self.whole]
        decisions = (*self.findings.decisions.values(), *self.search_decisions.values())
        self.menu_actions = [self.previous, self.next, *self._viewing, *decisions]

    def _lay_out(self) -> None:
        go = button("Go to Search", lambda: self._session.show_view("search"), "search", "primary")
        advice = "Search for a face, then choose a candidate to see the two photos side by side."
        self.addWidget(EmptyState("compare", "Nothing to compare yet", advice, go))
        menu = QMenu(self)
        menu.addActions(list(self.search_decisions.values()))
        tip = "Record an outcome for the search as a whole"
        self.search_outcome = menu_button(_UNDECIDED, menu, tip)
        steps = tool_button(self.previous), tool_button(self.next), self.position
        viewing = (tool_button(each, labelled=True) for each in self._viewing)
        bar = row(*steps, *viewing, self.search_outcome, grow=self.position, gap=4)
        sides = row(self.probe, self.candidate)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        photos = holder(column(bar, self.second_review, sides, self.notice, grow=sides))
        parts: tuple[tuple[QWidget, int], ...] = (photos, 850), (self.findings, 410)
        self.addWidget(holder(column(splitter("compare", *parts, grow=0), margin=theme.MARGIN)))

    def _connect(self) -> None:
        session = self._session
        listen(
            self._refresh,
            session.candidates.selection_changed,
            session.case.changed,
            session.case.edited,
            session.gallery.changed,
        )
        for pane in self._panes:
            pane.viewport_changed.connect(partial(self._follow, pane))
            pane.marked.connect(self.findings.toggle_mark)
        self.findings.changed.connect(self._show_marks)
        self.probe.strip.currentRowChanged.connect(self._show_probe)
        self.candidate.strip.currentRowChanged.connect(self._read_photo)

    @property
    def _panes(self) -> tuple[Pane, Pane]:
        return self.probe.pane, self.candidate.pane

    def _refresh(self) -> None:
        """Only while in sight: a photo that is shown here is kept in the case as reviewed."""
        if not self.isVisible():
            return
        session = self._session
        faces, candidate = session.candidates.probe_faces, session.candidates.selected
        self.setCurrentIndex(candidate is not None)
        if faces != self._probe_faces:
            self._probe_faces = faces
            self.probe.offer(_thumbnails(faces))
            self._show_probe(0)
        wanted = candidate and candidate.face, session.gallery.current
        if wanted != self._loaded:
            self._loaded = wanted
            self._load(candidate)
        self.second_review.refresh()
        self.findings.refresh()
        self._describe()
        self._keep_photo()

    def _show_probe(self, index: int) -> None:
        views = self._session.candidates.probe_views
        view = views[index] if 0 <= index < len(views) else None
        self.probe.pane.display(Shown.of_probe(view) if view else None)
        unadjusted = " · shown without its adjustments" if view and view.adjustments.label else ""
        self.probe.caption.setText(
            self._session.case.picture_label(view.picture.origin) + unadjusted if view else ""
        )
        self._frame_heads()
        self._show_marks()

    def _load(self, candidate: PresentedCandidate | None) -> None:
        session = self._session
        gallery, case, search = session.gallery.current, session.case.current, session.search.number
        self._offers = []
        self.candidate.offer([])
        self._show_photo(None)
        session.jobs.cancel(_READING)
        if candidate is None:
            return

        def work(progress: Progress) -> tuple[list[Offered], list[QImage], Shown]:
            offers = offered_photos(candidate.unscreened[1], gallery, case, search)
            return offers, _thumbnails(offer.face for offer in offers), offers[0].show()

        session.jobs.start("Reading the photos", work, self._offer, key=_READING)

    def _offer(self, loaded: tuple[list[Offered], list[QImage], Shown]) -> None:
        self._offers, thumbnails, first = loaded
        self.candidate.offer(thumbnails)
        self._show_photo(first)

    def _read_photo(self, index: int) -> None:
        if 0 <= index < len(self._offers):
            offer = self._offers[index]
            jobs = self._session.jobs
            jobs.start("Reading the photo", lambda _: offer.show(), self._show_photo, key=_READING)

    def _show_photo(self, photo: Shown | None) -> None:
        self.candidate.pane.display(photo)
        self._frame_heads()
        self._show_marks()
        self._describe()
        self._keep_photo()

    def _keep_photo(self) -> None:
        session, judging, photo = (
            self._session,
            self.findings.judging,
            self.candidate.pane.shown,
        )
        # The photo may arrive when the view is hidden and the search has moved on.
        if self.isVisible() and judging and photo and (judging, photo) != self._kept:
            self._kept = judging, photo
            if session.case.current and session.case.current.writable:
                session.case.record(partial(judging.look_at, photo=photo))

    def _describe(self) -> None:
        session, photo = self._session, self.candidate.pane.shown
        candidate = session.candidates.selected
        place = session.candidates.shown.index(candidate) if candidate else 0
        self.previous.setEnabled(place > 0)
        self.next.setEnabled(place < len(session.candidates.shown) - 1)
        self.position.setText(f"{place + 1} of {len(session.candidates.shown)}")
        self.candidate.title.setText(candidate.label if candidate else "")
        told = [f"Photo {self.candidate.strip.currentRow() + 1} of {len(self._offers)}"]
        problem = photo.problem if photo else ""
        if known := candidate and candidate.known:
            if photo and photo.original:
                told.append(session.case.picture_label(photo.original.origin))
            told += [f"{name}: {value}" for name, value in known.details.items()]
        else:  # A file's name or path may give away the person's.
            problem = problem and "The original cannot be read."
        self.candidate.caption.setText(" · ".join(told) if photo else "")
        self.notice.say(problem and f"This is only the gallery's crop. {problem}", "warning")
        self._describe_search()

    def _describe_search(self) -> None:
        case, search = self._session.case.current, self._session.search.number
        history = case.history if case else None
        said = visible_opinions(history, history.review(search, None)) if history and search else []
        self.search_outcome.setText(said[-1].record.outcome.capitalize() if said else _UNDECIDED)
        self.search_outcome.setEnabled(bool(case and search))
        for each in self.search_decisions.values():
            each.setEnabled(bool(case and search))

    def _show_marks(self) -> None:
        noted = self.findings.observations.items()
        marks = [(component, mark) for component, said in noted for mark in said.marks]
        for pane in self._panes:
            pane.show_marks(marks, self.findings.active)

    def _decide(self, outcome: Outcome) -> None:
        if search := self._session.search.number:
            judging = self._session.review.judging(search, None)
            dialogs.decide(self._session, self, judging, outcome, f"Search {search} as a whole")

    def _follow(self, leader: Pane, viewport: object) -> None:
        if self.linked.isChecked():
            next(pane for pane in self._panes if pane is not leader).follow(leader)

    def _frame_heads(self) -> None:
        room = max(pane.useful_room for pane in self._panes)
        for pane in self._panes:
            pane.frame_head(room, self.level.isChecked())

    def _level(self) -> None:
        for pane in self._panes:
            pane.set_level(self.level.isChecked())

    def _fit(self) -> None:
        for pane in self._panes:
            pane.fit()
        self._level()


def _thumbnails(faces: Iterable[Face]) -> list[QImage]:
    """At twice their size on screen, to be sharp on any display."""
    return [to_image(portrait(face, 2 * THUMBNAIL[0], 2 * THUMBNAIL[1])) for face in faces]
