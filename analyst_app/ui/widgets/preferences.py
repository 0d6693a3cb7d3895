"""What the window remembers between runs: its layout, and recent galleries and cases."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSettings

from analyst_app.base.locations import home
from analyst_app.session.recent import FolderKind

_MOST_RECENT = 8


def _store() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


def recent(kind: FolderKind) -> list[Path]:
    return [Path(name) for name in cast(list[str], _store().value(f"recent/{kind}", [], list))]


def remember(kind: FolderKind, folder: Path) -> None:
    folders = dict.fromkeys([folder.absolute(), *recent(kind)])
    _store().setValue(f"recent/{kind}", [str(each) for each in folders][:_MOST_RECENT])


def layout(name: str) -> QByteArray:
    saved = _store().value(f"layout/{name}")
    return saved if isinstance(saved, QByteArray) else QByteArray()


def save_layout(name: str, state: QByteArray) -> None:
    _store().setValue(f"layout/{name}", state)
