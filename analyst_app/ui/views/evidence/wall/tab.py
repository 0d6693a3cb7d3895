"""The wall of unknowns, beside whoever is chosen on it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.session.evidence.board import Board, WallEntry
from analyst_app.session.evidence.finding import Finder
from analyst_app.session.evidence.live_board import LiveBoard
from analyst_app.ui.views.common import commands
from analyst_app.ui.views.common.thumbnails import Thumbnails
from analyst_app.ui.views.evidence.wall.card_list import CardList
from analyst_app.ui.views.evidence.wall.cards import ENTRY, paint_entry
from analyst_app.ui.views.evidence.wall.side import SidePanel
from analyst_app.ui.widgets.controls import action, action_button, button
from analyst_app.ui.widgets.images import ImageBox
from analyst_app.ui.widgets.layout import column, holder, row, splitter
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner
from analyst_app.ui.widgets.text import label
from analyst_app.workflows.evidence.find import CAUTION
from analyst_app.workflows.evidence.taking_in.sorting import NO_NETWORK


class WallTab(QWidget):
    def __init__(self, session: Session, live: LiveBoard, finder: Finder) -> None:
        super().__init__()
        self._live, self._finder = live, finder
        self._awaited: int | None = None
        """The unknown to choose, or 0 for the first, once a board has caught up with the case."""
        self._session, self._pair = session, -1
        faces = Thumbnails(session, self)
        self.cards = CardList("Unknowns", ENTRY, partial(paint_entry, faces))
        self.side = SidePanel(session, live, faces)
        self._make_actions()
        self._lay_out()
        faces.loaded.connect(self.cards.viewport().update)
        self.cards.chosen_changed.connect(self._show_chosen)
        self.cards.activated.connect(self.side.steps.open.trigger)
        self.side.steps.made.connect(self.choose_unknown)
        self.side.one.viewer.made.connect(self.choose_unknown)
        self.side.one.viewer.canvas.picked.connect(self._follow_track)
        listen(self._refresh, live.changed)
        listen(self._show_found, finder.changed)
        listen(self._advise, live.compared)
        self._refresh()

    def _make_actions(self) -> None:
        new = partial(action, self)
        tip = "Choose the next two unknowns who look alike, to merge them if they are one"
        self.next_pair = new("Show two who look alike", self._choose_pair, "Ctrl+L", tip=tip)
        self.with_dismissed = new("Show the dismissed", self._refresh, "Ctrl+Shift+D")
        self.with_dismissed.setCheckable(True)
        self.show_all = new("Back to all unknowns", self._finder.clear, "Ctrl+Shift+B")
        own = self.next_pair, self.with_dismissed, self.show_all
        self.commands = [*self.side.steps.commands, *own, *self.side.one.viewer.commands]

    def _lay_out(self) -> None:
        self.wanted = ImageBox("The person sought", 48, 56)
        self.wanted.setFixedSize(48, 56)
        self.sought = Banner(self.wanted, action_button(self.show_all, text="Back to all"))
        self.by_chance = Banner()
        install = button(
            "Install…", lambda: commands.show_networks(self._session, self), role="link"
        )
        told = label(NO_NETWORK, "caption", wrap=True)
        self.no_network = holder(row(told, install, grow=told))
        self._pairs = action_button(self.next_pair, "link")
        self._dismissed = action_button(self.with_dismissed, "link")
        links = row(self._pairs, None, self._dismissed)
        parts = self.sought, self.by_chance, self.cards, links, self.no_network
        wall = holder(column(*parts, grow=self.cards, gap=4))
        self.setLayout(column(splitter("evidence", (wall, 700), (self.side, 554), grow=1)))

    def choose_unknown(self, number: int = 0) -> None:
        self._awaited = number
        self._finder.clear()
        self._refresh()

    def _listed(self, board: Board) -> Sequence[WallEntry]:
        if found := self._finder.found:
            return board.found(found.appearances)
        hidden = 0 if self.with_dismissed.isChecked() else board.dismissed
        return board.entries[: len(board.entries) - hidden]

    def _refresh(self) -> None:
        board, cards, case = self._live.board, self.cards, self._session.case.current
        entries = self._listed(board) if board else ()
        keys, place = {each.key for each in cards.chosen}, max(cards.currentIndex().row(), 0)
        awaited = self._awaited if board and case and board.history is case.history else None
        if awaited is not None:
            keys, place, self._awaited = {("unknown", awaited)}, 0, None
        elif board:  # A new face stays chosen when it is grouped.
            keys |= {
                board.by_track[n].key for kind, n in keys if kind == "track" and n in board.by_track
            }
        rows = [at for at, each in enumerate(entries) if each.key in keys]
        rows = rows or [min(place, len(entries) - 1)] * bool(entries)
        cards.fill(entries, [each.spoken for each in entries], rows)
        if awaited is not None:
            cards.choose(rows)
        self._show_chosen()
        self._advise()

    def _show_found(self) -> None:
        if self._finder.found or self.sought.text():
            self.cards.fill((), ())
            self._refresh()

    def _show_chosen(self) -> None:
        self.side.show_entries(self.cards.chosen)

    def _advise(self) -> None:
        board, found, pairs = self._live.board, self._finder.found, self._pairs_on_the_wall()
        self.sought.say(f"The closest to {found.who} come first. {CAUTION}" if found else "")
        self.wanted.set_pixels(found.portrait if found else None)
        self.show_all.setEnabled(found is not None)
        self.by_chance.say(board.by_chance if board and not found else "")
        self.no_network.setVisible(self._live.lacks_network)
        self.next_pair.setEnabled(bool(pairs))
        self._pairs.setText(f"{counted(len(pairs), 'pair')} may be one person: show the next")
        self._pairs.setVisible(bool(pairs))
        dismissed = board.dismissed if board and not found else 0
        verb = "Hide" if self.with_dismissed.isChecked() else "Show"
        self._dismissed.setText(f"{verb} {dismissed:,} dismissed")
        self._dismissed.setVisible(bool(dismissed))

    def _pairs_on_the_wall(self) -> list[tuple[int, int]]:
        board = self._live.board
        known = board.history.sorting.unknowns if board and not self._finder.found else {}
        return [pair for pair in self._live.alike if all(each in known for each in pair)]

    def _choose_pair(self) -> None:
        pairs = self._pairs_on_the_wall()
        self._pair = (self._pair + 1) % len(pairs)
        entries = enumerate(self.cards.items)
        self.cards.choose([at for at, each in entries if each.unknown in pairs[self._pair]])

    def _follow_track(self, track: int) -> None:
        """Another face in the frame was clicked, so the frame stays and the choice moves."""
        board, panel = self._live.board, self.side.one
        if board and (shot := panel.viewer.reader.shot) and track in board.by_track:
            entry = board.by_track[track]
            self._finder.clear()
            if entry.dismissed and not self.with_dismissed.isChecked():
                self.with_dismissed.trigger()
            self.cards.choose([self.cards.items.index(entry)])
            panel.follow(board.stays[track], shot.picture.origin.frame)
