"""The selected candidate: details, how unusual the score is, and how steady the rank."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QShowEvent

from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.views.search.results.chance_chart import ChanceChart
from analyst_app.ui.widgets.controls import action_button
from analyst_app.ui.widgets.layout import Card, column, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import ElidedLabel, restyle
from analyst_app.workflows.search.namesakes import particulars
from analyst_app.workflows.search.query import Candidate, SearchResult
from analyst_app.workflows.search.score_text import chance_sentence, rank_figure

_STEADINESS = "steadiness"
_REST_MS = 400
"""Steadiness costs four more searches, so it waits until the markers are left alone."""


class CandidateDetail(Card):
    def __init__(self, session: Session, compare: QAction) -> None:
        super().__init__()
        self._session = session
        self._ranks: dict[int, tuple[int, int]] | None = None
        self._problem = ""
        self.name = ElidedLabel(role="heading")
        self.details = ElidedLabel(role="caption")
        self.chance = ElidedLabel()
        self.steadiness = ElidedLabel(role="muted")
        self.chart = ChanceChart()
        words = column(self.name, self.details, self.chance, self.steadiness, gap=1)
        go = action_button(compare, "primary", "Compare")
        self.body.addLayout(row(words, self.chart, go, grow=words, gap=theme.MARGIN))
        self.body.setContentsMargins(theme.MARGIN, theme.GAP, theme.MARGIN, theme.GAP)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._measure)
        listen(self._forget, session.candidates.changed)
        listen(self._forget, session.gallery.changed)
        listen(self._refresh, session.candidates.selection_changed, session.candidates.checked)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._rest.start()

    def _forget(self) -> None:
        self._session.jobs.cancel(_STEADINESS)
        self._ranks, self._problem = None, ""
        self._refresh()
        self._rest.start()

    def _measure(self) -> None:
        session = self._session
        result, searcher = session.candidates.result, session.gallery.searcher
        if not (result and self.isVisible()) or self._ranks is not None:
            return
        if searcher and session.search.is_current:
            session.jobs.start(
                "",
                lambda progress: searcher.steadiness(result, progress),
                self._measured,
                self._failed,
                key=_STEADINESS,
            )
        else:
            self._failed("The rank’s steadiness needs the gallery as it was searched.")

    def _measured(self, ranks: dict[int, tuple[int, int]]) -> None:
        self._ranks = ranks
        self._refresh()

    def _failed(self, problem: str) -> None:
        self._problem = problem
        self._refresh()

    def _refresh(self) -> None:
        result, candidate = self._session.candidates.result, self._session.candidates.selected
        known = candidate.known if candidate else None
        self.name.setText(known.subject if known else candidate.label if candidate else "")
        facts = particulars(known) if known else []
        self.details.setText("  ·  ".join(facts))
        self.details.setVisible(bool(facts))
        self.chance.setText(_chance(result, known) if result and known else "")
        rare = result and known and result.stands_out(known)
        restyle(self.chance, "role", "accent" if rare else "")
        for part in (self.chance, self.chart):
            part.setVisible(bool(result and result.has_room_for_chance))
        if result and known:
            self.chart.show_candidate(result, known)
        self.steadiness.setText(self._steadiness(result, known) if result and known else "")
        self.steadiness.setVisible(known is not None)

    def _steadiness(self, result: SearchResult, candidate: Candidate) -> str:
        if self._ranks is None or candidate.person_id not in self._ranks:
            return self._problem or "Checking whether the rank is steady…"
        best, worst = self._ranks[candidate.person_id]
        if best == worst == candidate.rank:
            return f"Keeps rank {best} when the eyes move by a pixel."
        lowest = rank_figure(worst, result.exact_ranks)
        return f"Ranks from {best} to {lowest} when the eyes move by a pixel."


def _chance(result: SearchResult, candidate: Candidate) -> str:
    if (chance := result.chance(candidate)) is None:
        return result.why_no_figure or "Checking how unusual the score is…"
    return chance_sentence(chance)
