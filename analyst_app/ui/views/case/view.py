"""The open case: what it holds, and checking, repeating and disclosing it."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.base.progress import Progress
from analyst_app.report.render import render_leads, render_report
from analyst_app.session import Session
from analyst_app.session.reopen import reopen_search
from analyst_app.storage.case import records
from analyst_app.storage.case.examinations import Topic
from analyst_app.storage.gallery import Location
from analyst_app.ui import theme
from analyst_app.ui.views.case import dialogs as questions
from analyst_app.ui.views.case.second_review import SecondReviewBanner
from analyst_app.ui.views.case.sidebar import Sidebar
from analyst_app.ui.views.case.tabs import COMPARISONS, CaseTabs
from analyst_app.ui.views.common import commands
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, action_button, button, dismiss_button
from analyst_app.ui.widgets.form import FormDialog
from analyst_app.ui.widgets.layout import Card, column, holder, row, splitter
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner, EmptyState
from analyst_app.ui.widgets.text import ElidedLabel
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.examining.one_to_one import restore_pair
from analyst_app.workflows.case.recording import set_closed
from analyst_app.workflows.case.repeat import repeat
from analyst_app.workflows.export.case import Exporter, Renderer, export_bundle, export_report
from analyst_app.workflows.export.writing import LEAD_REPORT
from analyst_app.workflows.findings.statements import disputes_statement
from analyst_app.workflows.search.missing_network import NetworkMissing, or_missing_network
from analyst_app.workflows.verify import Verdict, verify

T = TypeVar("T")

_VERIFYING, _REPEATING = "case-verify", "case-repeat"
_MOST_PROBLEMS = 6


class CaseView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._make_actions()
        self.title, self.folder = ElidedLabel(role="title"), ElidedLabel(role="caption")
        self.second_review = SecondReviewBanner(session)
        self.disputes = Banner()
        self._written = QUrl()
        self.read = button("Open it", lambda: QDesktopServices.openUrl(self._written))
        self.notice = Banner(self.read, dismiss_button(self, lambda: self.notice.say("")))
        self.gallery_notice = Banner(button("Open a gallery…", self._open_gallery))
        self.sidebar = Sidebar(session.case, self.edit)
        self.tabs = CaseTabs(session)
        self.first_focus = self.tabs.searches
        self._lay_out()
        listen(self._change_case, session.case.changed)
        listen(self._refresh, session.case.edited, session.review.changed, session.gallery.changed)
        for signal in (self.tabs.every_run.toggled, self.tabs.currentChanged):
            signal.connect(self._refresh)
        self.tabs.searches.activated.connect(self.open.trigger)
        self.tabs.comparisons.activated.connect(self.open.trigger)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _make_actions(self) -> None:
        session = self._session
        edit = partial(questions.edit_details, session, self)
        self.edit = action(self, "Edit the details…", edit, "F2")
        tip = "Put the chosen search back on screen as it was recorded"
        self.open = action(self, "Open", self._open_chosen, "Ctrl+D", "search", tip)
        tip = "Run it again in the open gallery, and say what has changed"
        self.repeat = action(self, "Repeat this search", self._repeat, "Ctrl+R", "redo", tip)
        second = partial(questions.begin_second_review, session, self, self._show_comparisons)
        self.second = action(self, "Second review…", second, "Ctrl+Shift+R", "person")
        report = partial(self._export, "report", "pdf", export_report)
        self.report = action(self, "Export the report…", report, "Ctrl+E", "report")
        of_leads = partial(export_report, kind=LEAD_REPORT)
        leads = partial(self._export, "leads", "pdf", of_leads, render_leads)
        tip = "A page or two for each lead, to be signed. It shows no other candidate"
        self.leads = action(self, "Lead report…", leads, "Ctrl+Shift+L", "report", tip)
        text = "Put the Eigenfaces and Gabor pictures in the report"
        self.explain = action(self, text, lambda: None, "Alt+Shift+E")
        self.explain.setCheckable(True)
        bundle = partial(self._export, "disclosure", "zip", export_bundle)
        tip = "One zip file: the report, the evidence, the log and their checksums"
        self.bundle = action(self, "Disclosure bundle…", bundle, "Ctrl+Shift+E", "export", tip)
        tip = "Check the log's chain and every file's hash"
        self.verify = action(self, "Verify", self._verify_case, "Ctrl+K", "shield", tip)
        self.verify_head = action(self, "Verify against a report…", self._ask_head, "Ctrl+Shift+K")
        self.verify_gallery = action(self, "Verify the gallery", self._verify_gallery, "Ctrl+J")
        self.verify_bundle = action(self, "Verify a bundle…", self._verify_bundle, "Ctrl+Shift+J")
        tip = "A closed case is left out of rechecks. It can still be read and worked in"
        self.set_closed = action(self, "", self._toggle_closed, "Ctrl+Shift+C", tip=tip)
        self.menu_actions = [
            *(self.edit, self.set_closed, self.open, self.repeat, self.second),
            *(self.leads, self.report, self.explain, self.bundle),
            *(self.verify, self.verify_head, self.verify_gallery, self.verify_bundle),
        ]

    def _lay_out(self) -> None:
        empty = EmptyState(
            "case",
            "No case is open",
            "A case keeps the evidence, logs every search and decision, and prints the report. "
            "Without one, a search is logged only in its gallery.",
            button("New case…", partial(questions.new_case, self._session, self), "add", "primary"),
            button("Open a case…", partial(commands.open_case, self._session, self), "open"),
            action_button(self.verify_bundle),
        )
        names = column(self.title, self.folder, gap=0)
        buttons = map(action_button, (self.second, self.verify, self.bundle, self.leads))
        top = row(names, *buttons, action_button(self.report, "primary"), grow=names)
        below = row(None, action_button(self.repeat), action_button(self.open))
        ledger = Card("", self.tabs, self.gallery_notice, below, grow=self.tabs)
        body = splitter("case", (self.sidebar, 320), (ledger, 940), grow=1)
        self.pages = QStackedWidget()
        self.pages.addWidget(empty)
        self.pages.addWidget(
            holder(column(top, self.second_review, self.disputes, body, grow=body))
        )
        self.setLayout(column(self.pages, self.notice, grow=self.pages, margin=theme.MARGIN))

    def _change_case(self) -> None:
        for key in (_VERIFYING, _REPEATING):
            self._session.jobs.cancel(key)
        self.notice.say("")
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session, case = self._session, self._session.case.current
        self.pages.setCurrentIndex(case is not None)
        presented = session.review.present(case.history) if case else None
        if case and presented:
            self.title.setText(case.title + " (closed)" * case.history.closed)
            self.folder.setText(f"{case.folder}{'' if case.writable else ' (read-only)'}")
            self.second_review.refresh()
            if case.history.second_reviewer and self.read.isVisible():
                self.notice.say("")  # An export's warnings may tell of opinions.
            told = disputes_statement(presented.disputes)
            self.disputes.say(told and f"{told} Open the comparison to record one.", "warning")
            self.sidebar.refresh(presented)
            self.tabs.refresh(presented)
            absent = "No gallery is open. Repeating a search needs one; the last was in"
            missing = self._chosen() and not session.gallery.current
            self.gallery_notice.say(f"{absent} {case.gallery_location}." if missing else "")
        for each in (self.verify, self.verify_head):
            each.setEnabled(case is not None)
        examining = case is not None and case.history.second_reviewer is None
        closed = case is not None and case.history.closed
        self.set_closed.setText("Reopen the case" if closed else "Mark the case as closed")
        for each in (self.edit, self.second, self.set_closed):
            each.setEnabled(examining)
        for each in (self.leads, self.report, self.bundle):  # They hold names, scores and ranks.
            each.setEnabled(presented is not None and presented.is_whole)
        self.open.setEnabled(self._chosen() is not None)
        chosen = self._chosen()
        self.repeat.setEnabled(bool(chosen and chosen.search and session.gallery.current))
        self.verify_gallery.setEnabled(session.gallery.current is not None)

    def _show_comparisons(self) -> None:
        self.tabs.setCurrentIndex(COMPARISONS)

    def _toggle_closed(self) -> None:
        self._session.case.record(lambda case: set_closed(case, not case.history.closed))

    def _chosen(self) -> Topic | None:
        case, ledger = self._session.case.current, self.tabs
        if case and ledger.searches.isVisible() and ledger.searches.chosen:
            return Topic(ledger.searches.chosen)
        if case and ledger.comparisons.isVisible() and ledger.comparisons.chosen:
            topic: Topic = ledger.comparisons.chosen
            return topic
        return None

    def _open_chosen(self) -> None:
        session, case, chosen = self._session, self._session.case.current, self._chosen()
        if case is None or chosen is None:
            return
        number, person_id, pairing = chosen
        if number is None:
            session.comparing.begin(lambda _: restore_pair(case, pairing or 0), pairing)
            return
        view = "compare" if self.tabs.comparisons.isVisible() else "search"
        reopen_search(session, number, person_id, view)

    def _repeat(self, without_network: bool = False) -> None:
        case, searcher, chosen = (
            self._session.case.current,
            self._session.gallery.searcher,
            self._chosen(),
        )
        if case and searcher and chosen and chosen.search:
            again = partial(repeat, case, chosen.search, searcher, without_network=without_network)
            work = partial(or_missing_network, again)
            self._run(f"Repeating search {chosen.search}", work, self._repeated, _REPEATING)

    def _repeated(self, outcome: records.Repeated | NetworkMissing) -> None:
        if isinstance(outcome, NetworkMissing):
            told = f"{outcome} You can install it under Networks."
            self.notice.say(told, "warning")
            if dialogs.confirm(self, "The network is missing", told, "Repeat without it"):
                self._repeat(without_network=True)
            return
        self.notice.say(log_text.repetition(outcome), "info" if outcome.same else "warning")

    def _export(
        self, noun: str, suffix: str, export: Exporter, render: Renderer | None = None
    ) -> None:
        def written(warnings: list[str]) -> None:
            self._written = QUrl.fromLocalFile(str(path))
            self.read.show()
            self.notice.say(
                " ".join((f"Saved {path}.", *warnings)), "warning" if warnings else "info"
            )

        if case := self._session.case.current:
            name = f"{questions.file_name(case.history.details.number)}-{noun}.{suffix}"
            kinds = f"{suffix.upper()} files (*.{suffix})"
            if to := commands.ask_destination(self, f"Export the {noun}", name, kinds):
                full = partial(render_report, explain=self.explain.isChecked())
                path, work = to.path, partial(export, case, to, render or full)
                self._run(f"Writing {path.name}", work, written, str(path))

    def _verify_case(self, head: str | None = None) -> None:
        if case := self._session.case.current:
            self._verify(case.folder, head)

    def _ask_head(self) -> None:
        advice = "A log that was cut short or rewritten no longer holds a report's head."
        form = FormDialog(self, "Verify against a report", advice, "Verify")
        form.line("Head").setPlaceholderText("The 64 digits at the foot of each page")
        form.ask(lambda: self._verify_case(form.text("Head")))

    def _verify_gallery(self) -> None:
        if gallery := self._session.gallery.current:
            self._verify(gallery.location)

    def _verify_bundle(self) -> None:
        if path := dialogs.open_file(self, "Verify a disclosure bundle", "Bundles (*.zip)"):
            self._verify(path)

    def _verify(self, path: Location, head: str | None = None) -> None:
        self._run("Verifying", partial(verify, path, head), self._verified, _VERIFYING)

    def _verified(self, verdict: Verdict) -> None:
        lines = [verdict.summary, *verdict.problems[:_MOST_PROBLEMS]]
        if len(verdict.problems) > _MOST_PROBLEMS:
            lines.append("The verify command lists them all.")
        self.notice.say("\n".join(lines), "error" if verdict.problems else "info")

    def _run(
        self, title: str, work: Callable[[Progress], T], done: Callable[[T], None], key: str
    ) -> None:
        self.notice.say("")
        self.read.hide()
        ended = self._session.case.edited.emit
        self._session.jobs.start(title, work, done, self._failed, key=key, ended=ended)

    def _failed(self, problem: str) -> None:
        self.notice.say(problem, "error")

    def _open_gallery(self) -> None:
        if folder := dialogs.open_folder(self, "Open a gallery"):
            self._session.gallery.open(folder, search=False)
