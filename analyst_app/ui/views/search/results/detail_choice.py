"""Which of a record's details the cards show. A date of birth is shown until it is unticked."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from analyst_app.evidence.lists.columns import title_meaning
from analyst_app.session.candidates import PresentedList
from analyst_app.storage.gallery.details.values import folded
from analyst_app.ui.widgets import preferences
from analyst_app.ui.widgets.controls import action, menu_button
from analyst_app.ui.widgets.layout import row
from analyst_app.ui.widgets.text import literal


class DetailChoice(QWidget):
    changed = Signal()

    def __init__(self, presented: PresentedList) -> None:
        super().__init__()
        self._presented = presented
        self._choices = preferences.card_details()
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._list)
        self.button = menu_button("Details", self.menu, "Choose which details the cards show")
        self.setLayout(row(self.button))

    def shown(self) -> tuple[str, ...]:
        return tuple(filter(self._is_shown, self._titles()))

    def _titles(self) -> list[str]:
        listed = self._presented.result.candidates if self._presented.result else ()
        return list(dict.fromkeys(title for each in listed for title in each.details))

    def _is_shown(self, title: str) -> bool:
        return self._choices.get(folded(title), title_meaning(title) == "born")

    def _list(self) -> None:
        self.menu.clear()
        for title in self._titles():
            entry = action(self.menu, literal(title), partial(self._toggle, title))
            entry.setCheckable(True)
            entry.setChecked(self._is_shown(title))
            self.menu.addAction(entry)
        if self.menu.isEmpty():
            self.menu.addAction("These records have no details").setEnabled(False)

    def _toggle(self, title: str) -> None:
        self._choices[folded(title)] = not self._is_shown(title)
        preferences.save_card_details(self._choices)
        self.changed.emit()
