"""How many candidates, ranked by which method, with which columns."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QMenu, QSpinBox, QWidget

from analyst_app.recognition import registry
from analyst_app.recognition.registry import FUSED
from analyst_app.session.candidates import PresentedList
from analyst_app.session.search import LiveSearch
from analyst_app.ui.views.search.results.detail_choice import DetailChoice
from analyst_app.ui.widgets.controls import action, menu_button
from analyst_app.ui.widgets.layout import row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import label, tooltip
from analyst_app.workflows.search.query import MAX_TOP
from analyst_app.workflows.search.score_text import both_names, plain_name


class OptionsBar(QWidget):
    def __init__(self, search: LiveSearch, presented: PresentedList) -> None:
        super().__init__()
        self._search, self._presented = search, presented
        self._scored: tuple[str, ...] = ()
        self._reasons: dict[str, str] = {}
        self.top = QSpinBox(minimum=1, maximum=MAX_TOP)
        self.top.setKeyboardTracking(False)
        self.top.setAccessibleName("Number of candidates")
        self.rank_by = QComboBox(maxVisibleItems=24)
        self.rank_by.setAccessibleName("Rank by")
        self.menu = QMenu(self, toolTipsVisible=True)
        self.columns = {}
        for index, name in enumerate(registry.all_names()):
            self.rank_by.addItem(plain_name(name), name)
            summary = tooltip(f"{name}: {registry.summary(name)}")
            self.rank_by.setItemData(index, summary, Qt.ItemDataRole.ToolTipRole)
            self.columns[name] = action(self, name, partial(self._toggle, name))
            self.columns[name].setCheckable(True)
        self.menu.addActions(list(self.columns.values()))
        tip = "Choose which methods’ scores the cards show"
        self.methods = menu_button("Methods", self.menu, tip)
        top, rank_by = label("Top", "muted"), label("Rank by", "muted")
        self.details = DetailChoice(presented)
        self.setLayout(row(top, self.top, rank_by, self.rank_by, self.methods, self.details))
        self._refresh()
        self.top.valueChanged.connect(self._set_top)
        self.rank_by.activated.connect(self._set_ranking)
        listen(self._refresh, search.options_changed, presented.changed)

    @property
    def _wanted(self) -> tuple[str, ...]:
        return self._search.options.methods or self._scored

    def _refresh(self) -> None:
        options, result = self._search.options, self._presented.result
        if result:
            self._scored, self._reasons = result.methods, dict(result.unavailable)
        self.top.blockSignals(True)
        self.top.setValue(options.top)
        self.top.blockSignals(False)
        self.methods.setEnabled(bool(self._wanted))  # The first search tells the default ones.
        self.rank_by.setCurrentIndex(self.rank_by.findData(options.rank_by))
        for name, column in self.columns.items():
            reason = self._reasons.get(name)
            column.setText(both_names(name) + ("  ·  cannot apply" if reason else ""))
            column.setToolTip(tooltip(reason or registry.summary(name)))
            column.setChecked(name in (*self._wanted, options.rank_by))
            column.setEnabled(name not in (FUSED, options.rank_by))

    def _toggle(self, name: str) -> None:
        others = tuple(each for each in self._wanted if each != name)
        methods = (*others, name) if self.columns[name].isChecked() else others
        self._search.set_options(methods=methods or (FUSED,))

    def _set_top(self, top: int) -> None:
        self._search.set_options(top=top)

    def _set_ranking(self, index: int) -> None:
        self._search.set_options(rank_by=self.rank_by.itemData(index))
