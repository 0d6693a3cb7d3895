"""Beside the wall: the chosen unknown, or several of them face to face."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from analyst_app.session import Session
from analyst_app.session.evidence.board import WallEntry
from analyst_app.session.evidence.live_board import LiveBoard
from analyst_app.ui.views.common.thumbnails import Thumbnails
from analyst_app.ui.views.evidence.wall.card_list import CardList
from analyst_app.ui.views.evidence.wall.cards import LINEUP, paint_lineup
from analyst_app.ui.views.evidence.wall.panel import UnknownPanel
from analyst_app.ui.views.evidence.wall.steps import UnknownSteps
from analyst_app.ui.widgets.controls import action_button, tool_button
from analyst_app.ui.widgets.layout import Card, column, row
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.text import ElidedLabel

_MOST_COMPARED = 40
_MERGING = "Merge them if they are one person. It can be undone."
_HOW = "Click a card to see its frames. Hold Ctrl to choose several, and merge or dismiss them."


class SidePanel(Card):
    def __init__(self, session: Session, live: LiveBoard, faces: Thumbnails) -> None:
        super().__init__()
        self.setAccessibleName("The chosen unknowns")
        self._entries: Sequence[WallEntry] = ()
        self.steps = steps = UnknownSteps(session, live, self)
        self.one = UnknownPanel(session, live, faces)
        self.several = CardList("Their faces", LINEUP, partial(paint_lineup, faces))
        self.several.setSelectionMode(CardList.SelectionMode.NoSelection)
        self.who, self.seen = ElidedLabel(role="heading"), ElidedLabel(role="caption")
        self._buttons = {
            **{it: tool_button(it, True) for it in (steps.name, steps.split, steps.dismiss)},
            steps.bring_back: tool_button(steps.bring_back, True),
            steps.merge: action_button(steps.merge),
            steps.compare: tool_button(steps.compare),
            steps.open: action_button(steps.open, text="Search"),
        }
        self._pages = QStackedWidget()
        for page in (EmptyState("person", "Nobody is chosen", _HOW), self.one, self.several):
            self._pages.addWidget(page)
        tools = row(*self._buttons.values(), gap=4)
        tools.insertStretch(list(self._buttons).index(steps.merge))
        self.body.addLayout(column(row(self.who, self.seen, grow=self.seen), tools, gap=2))
        self.body.addWidget(self._pages, 1)
        self.body.setContentsMargins(12, 8, 12, 6)
        self.body.setSpacing(4)
        faces.loaded.connect(self.several.viewport().update)
        self.one.frames.selectionModel().selectionChanged.connect(self.offer_steps)

    def show_entries(self, entries: Sequence[WallEntry]) -> None:
        self._entries, one = entries, entries[0] if len(entries) == 1 else None
        compared = () if one else entries[:_MOST_COMPARED]
        self._pages.setCurrentIndex(min(len(entries), 2))
        self.one.show_entry(one)
        self.several.fill(compared, [each.label for each in compared])
        self.who.setText(one.label if one else f"{len(entries):,} chosen" if entries else "")
        self.seen.setText(one.seen if one else _MERGING if entries else "")
        self.offer_steps()

    def offer_steps(self) -> None:
        steps, entries = self.steps, self._entries
        steps.offer(entries, self.one.chosen_tracks)
        self.one.viewer.refresh()
        for step, button in self._buttons.items():
            waits = step is steps.split and len(entries) == 1 and steps.name.isEnabled()
            button.setVisible(step.isEnabled() or waits)
