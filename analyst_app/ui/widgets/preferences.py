"""What the window remembers between runs: its layout, the cards' details, and recent folders."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSettings

from analyst_app.base.locations import home
from analyst_app.session.recent import CaseList, FolderKind
from analyst_app.storage.server.address import Location, located

_MOST_RECENT = 8


def _store() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


def recent(kind: FolderKind) -> list[Location]:
    return [located(name) for name in cast(list[str], _store().value(f"recent/{kind}", [], list))]


def remember(kind: FolderKind, location: Location) -> None:
    newest = location.absolute() if isinstance(location, Path) else location
    folders = dict.fromkeys([newest, *recent(kind)])
    _store().setValue(f"recent/{kind}", [str(each) for each in folders][:_MOST_RECENT])


def listed(name: CaseList) -> list[Path]:
    return [Path(each) for each in cast(list[str], _store().value(f"cases/{name}", [], list))]


def set_listed(name: CaseList, folder: Path, is_listed: bool) -> None:
    others = [str(each) for each in listed(name) if each != folder]
    _store().setValue(f"cases/{name}", [*others, str(folder)] if is_listed else others)


def card_details() -> dict[str, bool]:
    """Whether cards show a detail, for each title that the analyst has ticked or unticked."""
    store = _store()
    return {
        title: shown
        for key, shown in (("cards/shown", True), ("cards/hidden", False))
        for title in cast(list[str], store.value(key, [], list))
    }


def save_card_details(choices: dict[str, bool]) -> None:
    store = _store()
    store.setValue("cards/shown", [title for title, shown in choices.items() if shown])
    store.setValue("cards/hidden", [title for title, shown in choices.items() if not shown])


def probe_first() -> bool:
    return cast(bool, _store().value("compare/probe first", False, bool))


def save_probe_first(wanted: bool) -> None:
    _store().setValue("compare/probe first", wanted)


def layout(name: str) -> QByteArray:
    saved = _store().value(f"layout/{name}")
    return saved if isinstance(saved, QByteArray) else QByteArray()


def save_layout(name: str, state: QByteArray) -> None:
    _store().setValue(f"layout/{name}", state)
