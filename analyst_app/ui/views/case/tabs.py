"""The case's searches, comparisons, evidence and log, less what the reviewer must not see."""

from collections import Counter
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabWidget

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.session.review import PresentedCase
from analyst_app.storage.case import records
from analyst_app.storage.case.examinations import Topic
from analyst_app.storage.case.history import History
from analyst_app.storage.case.runs import Logged
from analyst_app.ui.views.common.thumbnails import Thumbnails
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.table import TextTable
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.examining.review import visible_opinions
from analyst_app.workflows.case.log_text import moment

COMPARISONS = 1
_TIME, _WITH_FACE = 152, 50
_HIDDEN = "Hidden", "This would give away names or opinions. It returns when the review is over."


class CaseTabs(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._faces = Thumbnails(session, self)
        self._reviewer: str | None = None
        self.searches = TextTable(
            "Searches",
            {
                "No.": 50,
                "For": 190,
                "Time (UTC)": _TIME,
                "Probe": 0,
                "Gallery": 110,
                "Listed": 62,
                "Outcome": 0,
            },
        )
        self.comparisons = TextTable(
            "Comparisons", {"In": 104, "Unknown": 120, "Person": 170, "Features": 70, "Opinions": 0}
        )
        self.evidence = TextTable(
            "Evidence",
            {
                "Exhibit": 66,
                "File": 0,
                "Role": 0,
                "Added (UTC)": _TIME,
                "Bytes": 100,
                "SHA-256": 150,
            },
        )
        self.log = TextTable(
            "Audit log", dict(zip(log_text.LOG_HEADER, (56, _TIME, 90, 145, 0), strict=True))
        )
        self.every_run = QCheckBox()
        self.every_run.setToolTip("Also list the runs that a moved point or a new setting replaced")
        self._empty: dict[TextTable, tuple[QStackedWidget, EmptyState, str]] = {}
        self._add(self.searches, "search", "Every search made while the case is open is kept here.")
        self._add(self.comparisons, "compare", "Note features and give opinions in Compare.")
        self._add(self.evidence, "photo", "Probes and reviewed gallery photos are copied in.")
        self._add(self.log, "shield", "")
        self._faces.loaded.connect(self.searches.viewport().update)
        self.setCornerWidget(self.every_run)

    def refresh(self, presented: PresentedCase) -> None:
        history = presented.history
        runs = [run.number for run in reversed(history.runs)]
        earlier = len(runs) - len(history.principal)
        self.every_run.setText(f"Show {counted(earlier, 'earlier run')}")
        self.every_run.setVisible(earlier > 0 and self.currentIndex() == 0)
        if not self.every_run.isChecked():
            runs = [number for number in runs if number in history.principal]
        self.searches.show_pictures({1: partial(self._probe, history)}, _WITH_FACE)
        self.searches.fill(runs, partial(_search_row, presented))
        if self._reviewer != history.second_reviewer:
            self._reviewer = history.second_reviewer
            self.comparisons.fill((), tuple)  # Or the chosen row would point out the examiner's.
        self.comparisons.fill(presented.comparisons, partial(_review_row, presented))
        self.evidence.fill(presented.files, partial(_exhibit_row, presented))
        at_the_newest = self.log.currentIndex().row() < 1
        self.log.fill(presented.log[::-1], partial(log_text.log_row, history))
        if at_the_newest:
            self.log.selectRow(0)
        for index, (table, (stack, empty, advice)) in enumerate(self._empty.items()):
            count, name = len(table.rows.items), table.accessibleName()
            self.setTabText(index, f"{name}  {count:,}" if count else name)
            empty.set_text(*((f"No {name.lower()} yet", advice) if advice else _HIDDEN))
            stack.setCurrentWidget(table if count else empty)

    def _probe(self, history: History, number: int) -> QImage:
        search = history.run(number).search
        return self._faces.of(search.faces[search.pooled[0]])

    def _add(self, table: TextTable, icon: str, advice: str) -> None:
        stack, empty = QStackedWidget(), EmptyState(icon, "")
        stack.addWidget(table)
        stack.addWidget(empty)
        self._empty[table] = stack, empty, advice
        self.addTab(stack, table.accessibleName())


def _search_row(presented: PresentedCase, number: int) -> tuple[str, ...]:
    history, run = presented.history, presented.history.run(number)
    reviews = (history.review(number, person) for person in (None, *run.listed))
    said = [each.record.outcome for review in reviews for each in visible_opinions(history, review)]
    outcomes = (
        outcome + (f" ×{count}" if count > 1 else "") for outcome, count in Counter(said).items()
    )
    return (
        str(number),
        presented.unknown_label(run),
        moment(run.time),
        log_text.probe_name(history, run),
        run.search.provenance.gallery,
        str(len(run.listed)),
        log_text.set_aside(run) or ", ".join(outcomes).capitalize(),
    )


def _review_row(presented: PresentedCase, topic: Topic) -> tuple[str, ...]:
    history = presented.history
    review, (_, about) = history.casework.examination(topic), history.casework.identify(topic)
    state = "Disputed" if review.disputed else "Resolved"
    opinions = (
        f"{log_text.opinion(each.record)}{' (blind)' if each.record.reviewer.blind else ''}"
        for each in visible_opinions(history, review)
    )
    return (
        log_text.inquiry_name(about.basis),
        presented.unknown_label(about.basis),
        presented.candidate_label(about),
        str(len(review.noted(history.second_reviewer))),
        " · ".join(filter(None, (presented.dispute(review) and state, *opinions))) or "None yet",
    )


def _exhibit_row(presented: PresentedCase, entry: Logged[records.Exhibit]) -> tuple[str, ...]:
    exhibit = entry.record
    name = presented.exhibit_label(exhibit)
    state = presented.history.exhibits.get(exhibit.sha256)
    role = (state and presented.reason_withdrawn(state)) or exhibit.role.capitalize()
    number = str(state.number) if state else ""
    return number, name, role, moment(entry.time), f"{exhibit.size:,}", exhibit.sha256
