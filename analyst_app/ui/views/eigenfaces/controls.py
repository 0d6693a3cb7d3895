"""The method to explain, and the sliders for m, eta and the dropped eigenfaces."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QSlider, QWidget

from analyst_app.recognition import registry
from analyst_app.recognition.protocols import Settings
from analyst_app.session.review import ReviewMode
from analyst_app.session.search import LiveSearch
from analyst_app.ui.widgets.controls import action
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import ElidedLabel, label, tooltip
from analyst_app.workflows.explain.bases import DROPPING
from analyst_app.workflows.search.score_text import both_names, plain_name

_PAUSE_MS = 400
_MOST_DROPPED = 20
_ABOUT_M = "How many axes the subspace methods compare along."
_ABOUT_ETA = (
    "For selected: how far the variation between people is taken from the generic set (1) "
    "rather than from this gallery (0)."
)
_ABOUT_DROP = (
    "For pca and pca-mahalanobis: how many of the first eigenfaces to leave out. "
    "They often hold lighting rather than identity."
)


class _Dial(QWidget):
    """A slider with its name and value above it."""

    def __init__(
        self, name: str, ends: tuple[int, int], about: str, wording: Callable[[int], str] = str
    ) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(*ends)
        self.slider.setAccessibleName(name)
        self.setToolTip(tooltip(about))
        title, value = ElidedLabel(name, "caption"), label(wording(ends[0]))
        title.setToolTip("")
        self.slider.valueChanged.connect(lambda number: value.setText(wording(number)))
        self.setLayout(column(row(title, value, grow=title, gap=4), self.slider, gap=2))


class Controls(QWidget):
    """Every search is logged, so the grid is searched again only when a slider comes to rest."""

    switched = Signal()
    moved = Signal()

    def __init__(self, search: LiveSearch, review: ReviewMode) -> None:
        super().__init__()
        self._search, self._review = search, review
        self.settings = search.options.settings
        self.method = QComboBox(minimumContentsLength=13)
        self.method.setAccessibleName("Method")
        self.features = _Dial("Axes used, m", (1, Settings.features), _ABOUT_M)
        self.eta = _Dial("Generic share, eta", (0, 100), _ABOUT_ETA, lambda n: f"{n / 100:.2f}")
        self.drop = _Dial("Leading dropped", (0, _MOST_DROPPED), _ABOUT_DROP)
        self.reset = action(self, "Reset m, eta and drop", self._reset, "Ctrl+R", "undo")
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._commit)
        self._following = False
        line = row(self.method, gap=16)
        for name, dial in (("features", self.features), ("eta", self.eta), ("drop", self.drop)):
            line.addWidget(dial, 1)
            dial.slider.valueChanged.connect(partial(self._move, name))
            dial.slider.sliderReleased.connect(self._commit)
        self.setLayout(line)
        self.method.currentIndexChanged.connect(self._switch)
        listen(self._follow, search.options_changed)
        listen(self._enable, review.changed)
        self._follow()

    def offer(self, methods: tuple[str, ...]) -> None:
        self.method.blockSignals(True)
        self.method.clear()
        for index, name in enumerate(methods):
            self.method.addItem(plain_name(name), name)
            summary = tooltip(_about(name))
            self.method.setItemData(index, summary, Qt.ItemDataRole.ToolTipRole)
        self.method.blockSignals(False)
        self._switch()

    def set_axes(self, count: int) -> None:
        """A basis with few axes must not lower the m that the other methods use."""
        self._following = True
        self.features.slider.setMaximum(count)
        self.features.slider.setValue(self.settings.features)
        self.drop.slider.setMaximum(max(min(_MOST_DROPPED, count - 1), self.settings.drop))
        self._following = False

    def _switch(self) -> None:
        self.method.setToolTip(tooltip(_about(self.method.currentData())))
        self._enable()
        self.switched.emit()

    def _enable(self) -> None:
        method, allowed = self.method.currentData(), self._review.allows_reranking
        self.features.setEnabled(allowed)
        self.eta.setEnabled(allowed and method == "selected")
        self.drop.setEnabled(allowed and method in DROPPING)
        self.reset.setEnabled(allowed and self.settings != Settings())

    def _follow(self) -> None:
        wanted = self._search.options.settings
        moved, self.settings = self.settings != wanted, wanted
        self._following = True
        self.features.slider.setValue(self.settings.features)
        self.eta.slider.setValue(round(100 * self.settings.eta))
        self.drop.slider.setValue(self.settings.drop)
        self._following = False
        self._enable()
        if moved:
            self.moved.emit()

    def _move(self, name: str, value: int) -> None:
        if not self._following:
            change = {name: value / 100 if name == "eta" else value}
            self.settings = replace(self.settings, **change)  # type: ignore[arg-type]
            self._pause.start()
            self.moved.emit()

    def _commit(self) -> None:
        self._pause.stop()
        if not any(dial.slider.isSliderDown() for dial in (self.features, self.eta, self.drop)):
            self._search.set_options(settings=self.settings)

    def _reset(self) -> None:
        self._search.set_options(settings=Settings())


def _about(method: str) -> str:
    return f"{both_names(method)}: {registry.summary(method)}"
