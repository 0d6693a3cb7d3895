"""The start page."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QPushButton, QWidget

from analyst_app import __version__
from analyst_app.session import Session
from analyst_app.session.recent import FolderKind
from analyst_app.storage.gallery import Location
from analyst_app.ui import theme
from analyst_app.ui.views.common import commands, intake
from analyst_app.ui.views.common.network_offer import NetworkOffer
from analyst_app.ui.widgets import preferences
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import Card, column, holder, row, scrolling
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import ElidedLabel, label, restyle, tooltip

_SHOWN = 5
_PROMISE = (
    "A candidate is a lead, never an identification. "
    "Evidence is never altered, and nothing leaves this computer unless a gallery is on a server."
)
_STEPS = (
    ("Open a gallery", "One photo of each person is enough."),
    ("Mark the eyes", "On a photo or a frame of video."),
    ("Examine the leads", "Compare, decide and report."),
)


def _steps() -> QHBoxLayout:
    line = row(gap=16)
    for number, (what, how) in enumerate(_STEPS, 1):
        badge = label(str(number), "step")
        badge.setFixedSize(26, 26)
        badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words = column(label(what, "heading"), label(how, "muted"), gap=0)
        line.addLayout(row(badge, words, grow=words, gap=12), 1)
    line.setContentsMargins(18, 0, 0, 0)
    return line


class _Recent(Card):
    def __init__(
        self,
        session: Session,
        kind: FolderKind,
        title: str,
        about: str,
        *offers: QPushButton,
    ) -> None:
        self._entries = column(gap=2)
        super().__init__(title, label(about, "muted", wrap=True), self._entries, None)
        self._session, self._kind = session, kind
        for offer in offers:
            offer.setAccessibleName(f"{offer.text().rstrip('…')} {kind}")
            self.header.addWidget(offer)
        self.body.setContentsMargins(18, 16, 18, 12)
        self.setMinimumHeight(150)

    def refresh(self) -> None:
        while item := self._entries.takeAt(0):
            if entry := item.widget():
                entry.hide()
                entry.deleteLater()
        for folder in preferences.recent(self._kind)[:_SHOWN]:
            self._entries.addWidget(self._entry(folder))
        if not self._entries.count():
            self._entries.addWidget(label("Those that you open will be listed here.", "caption"))

    def _entry(self, folder: Location) -> QPushButton:
        entry = button("", lambda: commands.open_folder(self._session, folder), role="entry")
        entry.setAccessibleName(f"Open the {self._kind} {folder.name}")
        entry.setToolTip(tooltip(str(folder)))
        picture = label()
        picture.setPixmap(theme.icon(self._kind).pixmap(20))
        place = str(folder.parent) if isinstance(folder, Path) else f"On {folder.server}"
        words = column(ElidedLabel(folder.name), ElidedLabel(place, "caption"), gap=0)
        entry.setLayout(row(picture, words, grow=words, margin=4, gap=10))
        return entry


class HomeView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.galleries = _Recent(
            session,
            "gallery",
            "Galleries",
            "The known people to search among, enrolled from folders, lists or mugshot records.",
            button("New…", lambda: commands.new_gallery(session, self), "add"),
            button("Open…", lambda: commands.open_gallery(session, self), "open"),
            button("Server…", lambda: commands.open_server(session, self), "link"),
        )
        self.cases = _Recent(
            session,
            "case",
            "Cases",
            "A record of the evidence and of every search and decision, ready for disclosure.",
            button("New…", lambda: commands.new_case(session, self), "add"),
            button("Open…", lambda: commands.open_case(session, self), "open"),
        )
        promise = label(f"{_PROMISE}  Version {__version__}.", "caption", wrap=True)
        promise.setAlignment(Qt.AlignmentFlag.AlignCenter)
        cards = row(self.galleries, self.cases, gap=16)
        cards.setStretch(0, 1)
        cards.setStretch(1, 1)
        self.networks = NetworkOffer(session)
        parts = (self._masthead(session), _steps(), column(cards, self.networks, gap=16), promise)
        page = holder(column(None, *parts, None, gap=24))
        page.setMaximumWidth(940)
        centred = row(None, page, None, margin=24)
        centred.setStretch(1, 100)
        self.setLayout(column(scrolling(holder(centred))))
        listen(self.galleries.refresh, session.gallery.changed)
        listen(self.cases.refresh, session.case.changed)

    def _masthead(self, session: Session) -> QWidget:
        emblem = label()
        emblem.setPixmap(QApplication.windowIcon().pixmap(76))
        name = label("Face Analyst")
        restyle(name, "role", "masthead")
        about = label("Search a gallery for the face in a photo or video, and see why.", "muted")
        search = button("Search a photo…", lambda: intake.choose(session, self), "search")
        restyle(search, "role", "primary")
        demo = button("Try the demo", lambda: commands.open_demo(session), "play")
        words = column(None, name, about, None, gap=0)
        return holder(row(emblem, words, None, row(demo, search), gap=18))

    def showEvent(self, event: QShowEvent) -> None:
        self.galleries.refresh()
        self.cases.refresh()
        self.networks.refresh()
