"""The Log tab: what was done to the gallery, and a check that nothing was altered."""

from typing import Any, Literal

from PySide6.QtWidgets import QWidget

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.storage.audit import Event
from analyst_app.storage.gallery import Gallery
from analyst_app.ui.widgets.controls import action, action_button
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.notices import Banner
from analyst_app.ui.widgets.table import TextTable
from analyst_app.ui.widgets.text import ElidedLabel
from analyst_app.workflows.case.log_text import moment
from analyst_app.workflows.gallery.verify import verify_gallery

_READING, _VERIFYING = "gallery-log", "gallery-verify"
_SHOWN = 2000
_PROBLEMS_SHOWN = 5
_NAMED: tuple[Literal["person", "photo"], ...] = ("person", "photo")

_Line = tuple[Event, str, str]
"""An entry, the person it concerns, and its data in brief."""


class LogTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.verify = action(
            self,
            "Verify the gallery",
            self._verify,
            "Ctrl+Shift+Y",
            "shield",
            "Check the log's chain, every record and face against it, and the originals' hashes",
        )
        self.head = ElidedLabel(role="muted")
        self.verdict = Banner()
        widths = {
            "No.": 70,
            "Time (UTC)": 160,
            "Account": 110,
            "Action": 130,
            "Person": 220,
            "About": 0,
        }
        self.table = TextTable("The gallery's log", widths)
        top = row(self.head, action_button(self.verify), grow=self.head)
        self.setLayout(column(top, self.verdict, self.table))

    def clear(self) -> None:
        for key in (_READING, _VERIFYING):
            self._session.jobs.cancel(key)
        self.verdict.say("")
        self._show([])

    def reload(self) -> None:
        if gallery := self._session.gallery.current:
            self._session.jobs.start("", lambda _: _read(gallery), self._show, key=_READING)

    def _show(self, lines: list[_Line]) -> None:
        self.table.fill(lines, _cells)
        if lines:
            newest = lines[0][0]
            some = f", the newest {_SHOWN:,} shown" if len(lines) == _SHOWN else ""
            entries = counted(newest.number, "entry", "entries")
            self.head.setText(f"{entries}{some}. Head of the chain: {newest.hash}")

    def _verify(self) -> None:
        if gallery := self._session.gallery.current:
            self._session.jobs.start(
                "Verifying the gallery",
                lambda progress: verify_gallery(gallery.location, progress),
                self._verified,
                key=_VERIFYING,
            )

    def _verified(self, problems: list[str]) -> None:
        if not problems:
            self.verdict.say("The log is unbroken, and every record, face and original matches it.")
            return
        lines = [f"{counted(len(problems), 'problem')} found.", *problems[:_PROBLEMS_SHOWN]]
        if len(problems) > _PROBLEMS_SHOWN:
            lines.append(f"And {len(problems) - _PROBLEMS_SHOWN:,} more.")
        self.verdict.say("\n".join(lines), "error")


def _read(gallery: Gallery) -> list[_Line]:
    """The log holds only ids; the names beside them are those in the gallery today."""
    redactions, events = gallery.redactions(), gallery.latest_events(_SHOWN)
    said: list[dict[str, Any]] = [
        each.data if each.sound(redactions) else {"ALTERED:": each.content} for each in events
    ]
    names = {
        kind: gallery.names(kind, {data[kind] for data in said if _is_id(data.get(kind))})
        for kind in _NAMED
    }
    lines = []
    for event, data in zip(events, said, strict=True):
        kind = next((kind for kind in _NAMED if _is_id(data.get(kind))), None)
        name = names[kind].get(data[kind], "(erased or merged)") if kind else ""
        about = (
            f"{key.replace('_', ' ')} {value}"
            for key, value in data.items()
            if key == "people" or (key != "seal" and isinstance(value, str | int | float))
        )
        lines.append((event, name, ", ".join(about)))
    return lines


def _is_id(value: object) -> bool:
    """On a server any user can log anything."""
    return isinstance(value, int) and 0 < value < 1 << 31


def _cells(line: _Line) -> tuple[str, ...]:
    event, name, about = line
    return (
        f"{event.number:,}",
        moment(event.time),
        event.user,
        event.action.capitalize(),
        name,
        about,
    )
