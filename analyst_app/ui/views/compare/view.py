"""The probe beside a candidate or a known person. No overlays, and no measurements."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from analyst_app.session import Session
from analyst_app.session.comparing import PresentedComparison
from analyst_app.storage.case.vocabulary import SEARCH_OUTCOMES, FacialComponent, Outcome
from analyst_app.ui import theme
from analyst_app.ui.views.case.second_review import SecondReviewBanner
from analyst_app.ui.views.common.commands import compare_one_to_one
from analyst_app.ui.views.compare import opinions
from analyst_app.ui.views.compare.exports import export_picture
from analyst_app.ui.views.compare.findings import FindingsPanel
from analyst_app.ui.views.compare.photos import ComparedPhotos
from analyst_app.ui.views.one_to_one.scores import ScoresDialog
from analyst_app.ui.widgets import preferences
from analyst_app.ui.widgets.controls import action, action_button, button, menu_button, tool_button
from analyst_app.ui.widgets.layout import column, holder, row, splitter
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner, EmptyState
from analyst_app.ui.widgets.text import ElidedLabel
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.examining.review import own_analysis, visible_opinions

_UNDECIDED = "Search outcome"
_PROBE_FIRST = "Hide the other face until you have noted which features the probe shows"


class CompareView(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._reviewer: object = None
        self._disputed: ReviewSession | None = None
        self.photos = ComparedPhotos(session)
        self.probe, self.candidate = self.photos.probe, self.photos.known
        self.findings = FindingsPanel(session)
        self.second_review = SecondReviewBanner(session)
        self.notice = self.photos.notice
        self.position = ElidedLabel(role="muted")
        self._make_actions()
        self.dispute = Banner(action_button(self.resolve, text="Resolve…"))
        self.unsaved = Banner(button("Put it in this case", self._record_pair))
        self._lay_out()
        listen(self._refresh, session.candidates.selection_changed, session.comparing.changed)
        listen(self._refresh, session.case.changed, session.case.edited, session.gallery.changed)
        self.findings.changed.connect(self._show_marks)
        self.findings.analysis.finished.connect(self._analysed)
        self.photos.marked.connect(self.findings.toggle_mark)
        self.photos.changed.connect(self._show_marks)
        self.first_focus = self.findings.checklist

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _make_actions(self) -> None:
        session, new = self._session, partial(action, self)
        step = session.candidates.step
        self.previous = new("Previous candidate", partial(step, -1), "[", "previous")
        self.next = new("Next candidate", partial(step, 1), "]", "next")
        tip = "Compare any unknown or photo with any photo or gallery person, with no search"
        choose = partial(compare_one_to_one, session, self)
        self.one_to_one = new("One to one…", choose, "Ctrl+Shift+C", "compare", tip)
        self.leave = new("Leave the one-to-one", session.comparing.put_aside, "Alt+Left", "close")
        self.probe_first = new("Probe first", self._switch, "Ctrl+Shift+P", "blind", _PROBE_FIRST)
        self.probe_first.setCheckable(True)
        self.probe_first.setChecked(preferences.probe_first())
        tip = "What the methods make of these two pictures. Form your own opinion first"
        self.scores = new("Scores…", self._show_scores, "Ctrl+I", tip=tip)
        self.resolve = new("Resolve the disagreement…", self._resolve, "Alt+7")
        export, photos = partial(export_picture, session, self), self.photos
        self.exports = [
            new("Export a comparison chart…", lambda: export(*photos.sides), "Ctrl+E"),
            new("Export a still of the probe…", lambda: export(photos.probe), "Ctrl+Shift+E"),
            new("Export a still of the other face…", lambda: export(photos.known), "Alt+Shift+E"),
        ]
        self.search_decisions = {
            outcome: new(f"{outcome.capitalize()}…", partial(self._decide, outcome), key)
            for outcome, key in zip(SEARCH_OUTCOMES, ("Alt+4", "Alt+5"), strict=True)
        }
        findings = self.findings
        self.menu_actions = [
            *(self.one_to_one, self.leave, self.previous, self.next, *photos.viewing),
            *(side.mirror for side in photos.sides),
            *(self.probe_first, findings.analysis.done, *findings.decisions.values()),
            *(*self.search_decisions.values(), findings.grade, self.resolve, self.scores),
            *self.exports,
        ]

    def _lay_out(self) -> None:
        go = button("Go to Search", lambda: self._session.show_view("search"), "search", "primary")
        advice = (
            "Search for a face, then choose a candidate to see the two photos side by side. "
            "If you have a suspect already, compare one to one."
        )
        choose = action_button(self.one_to_one)
        self.addWidget(EmptyState("compare", "Nothing to compare yet", advice, go, choose))
        outcomes, exports = QMenu(self), QMenu(self)
        outcomes.addActions(list(self.search_decisions.values()))
        exports.addActions(self.exports)
        tip = "Record an outcome for the search as a whole"
        self.search_outcome = menu_button(_UNDECIDED, outcomes, tip)
        self._of_search = tool_button(self.previous), tool_button(self.next), self.search_outcome
        self._of_pair = tool_button(self.leave), action_button(self.scores)
        tools = [*self.photos.viewing, self.probe_first, self.one_to_one]
        bar = row(
            *(*self._of_search[:2], self._of_pair[0], self.position),
            *(tool_button(each, labelled=True) for each in tools),
            menu_button("Export", exports, "A picture with its source and adjustments on it"),
            *(self.search_outcome, self._of_pair[1]),
            grow=self.position,
            gap=4,
        )
        banners = self.second_review, self.dispute, self.unsaved
        left = holder(column(*banners, self.photos, grow=self.photos))
        parts: tuple[tuple[QWidget, int], ...] = (left, 850), (self.findings, 410)
        body = splitter("compare", *parts, grow=0)
        self.addWidget(holder(column(bar, body, grow=body, margin=theme.MARGIN)))

    def _refresh(self) -> None:
        """Only while in sight: a photo that is shown here is kept in the case as reviewed."""
        if not self.isVisible():
            return
        session, case = self._session, self._session.case.current
        shown = session.comparing.presented
        self.setCurrentIndex(shown is not None)
        judging, analysing = shown.judging if shown else None, self._is_analysing(shown)
        reviewer = case, case and case.history.second_reviewer
        handed_over, self._reviewer = reviewer != self._reviewer, reviewer
        if handed_over or (shown and shown.faces != self.photos.faces):
            self.findings.analysis.clear()
        self.photos.show_comparison(shown, analysing, afresh=handed_over)
        self.second_review.refresh()
        self.findings.refresh(judging, analysing)
        if handed_over:
            self.findings.hand_over()
        self._describe(shown is not None and not analysing)
        self._describe_search()
        self._describe_dispute(judging)

    def _is_analysing(self, shown: PresentedComparison | None) -> bool:
        case = self._session.case.current
        if not (case and case.writable and shown and self.probe_first.isChecked()):
            return False
        review = shown.judging and shown.judging.review(case.history)
        return not (review and own_analysis(case.history, review))

    def _describe(self, both_shown: bool) -> None:
        session, pair = self._session, self._session.comparing.pair
        listed, selected = session.candidates.shown, session.candidates.selected
        place = listed.index(selected) if selected else 0
        self.previous.setEnabled(not pair and place > 0)
        self.next.setEnabled(not pair and place < len(listed) - 1)
        self.position.setText("One to one" if pair else f"{place + 1} of {len(listed)}")
        for controls, wanted in ((self._of_search, not pair), (self._of_pair, bool(pair))):
            for each in controls:
                each.setVisible(wanted)
        self.leave.setEnabled(pair is not None)
        self.scores.setEnabled(both_shown and bool(pair) and session.review.allows_scores)
        self.one_to_one.setEnabled(session.review.allows_names)
        for export in self.exports:  # They name people and files.
            export.setEnabled(both_shown and session.review.allows_names)
        outside = "This comparison was begun outside the case, so nothing of it is recorded."
        self.unsaved.say(outside * session.comparing.awaits_consent, "warning")

    @property
    def _search(self) -> int | None:
        return None if self._session.comparing.pair else self._session.search.number

    def _describe_search(self) -> None:
        case, search = self._session.case.current, self._search
        history = case.history if case else None
        said = visible_opinions(history, history.review(search, None)) if history and search else []
        self.search_outcome.setText(said[-1].record.outcome.capitalize() if said else _UNDECIDED)
        stands = bool(history and search and history.run(search).unknown)
        self.search_outcome.setEnabled(stands)
        for each in self.search_decisions.values():
            each.setEnabled(stands)

    def _describe_dispute(self, judging: ReviewSession | None) -> None:
        """About this person, or else about the search as a whole."""
        session, case = self._session, self._session.case.current
        whole = session.review.judging(self._search, None) if self._search else None
        self._disputed, told = None, ""
        for each in filter(None, (whole, judging)) if case else ():
            assert case
            if said := session.review.present(case.history).dispute(each.review(case.history)):
                self._disputed, told = each, "The search as a whole: " * (each is whole) + said
        self.dispute.say(told, "warning" if log_text.DISPUTED in told else "info")
        self.resolve.setEnabled(self._disputed is not None)

    def _show_marks(self) -> None:
        noted = () if self.photos.covered else self.findings.observations.items()
        marks = [(component, mark) for component, said in noted for mark in said.marks]
        for side in self.photos.sides:
            side.pane.show_marks(marks, self.findings.active)

    def _switch(self) -> None:
        preferences.save_probe_first(self.probe_first.isChecked())
        self._refresh()

    def _analysed(self, visible: Mapping[FacialComponent, bool], note: str) -> None:
        if judging := self.findings.judging:
            looks = [look] if (look := self.probe.look) else []
            self._session.case.record(lambda case: judging.analyse(case, visible, note, looks))

    def _record_pair(self) -> None:
        self._session.comparing.record()
        self._refresh()

    def _decide(self, outcome: Outcome) -> None:
        if search := self._search:
            self.findings.checklist.setFocus()
            judging = self._session.review.judging(search, None)
            opinions.decide(self._session, self, judging, f"Search {search} as a whole", outcome)

    def _resolve(self) -> None:
        if self._disputed:
            opinions.resolve(self._session, self, self._disputed)

    def _show_scores(self) -> None:
        if (view := self.photos.view) and (photo := self.candidate.pane.shown):
            ScoresDialog(self._session, self, view, photo, self.findings.judging).open()
