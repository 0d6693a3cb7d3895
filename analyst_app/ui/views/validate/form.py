"""What to validate: the lists, the settings and the methods."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from analyst_app.base.errors import Refusal
from analyst_app.recognition import registry
from analyst_app.recognition.protocols import Settings
from analyst_app.storage.server.address import Location, ServerAddress, is_address
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, action_button, button, tool_button
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.text import label, tooltip
from analyst_app.workflows.search.score_text import both_names
from analyst_app.workflows.validation.trial import Sources

LISTS = "Face lists (*.csv *.tsv *.txt *.xlsx);;All files (*)"
MODEL_SUFFIX = ".npz"


class PathField(QWidget):
    """A face list or a folder: typed, or chosen with a button for each."""

    chosen = Signal(object)
    """Even if it is the same path again."""

    def __init__(self, name: str, when_empty: str, tip: str, kinds: str = LISTS) -> None:
        super().__init__()
        self.line = QLineEdit(placeholderText=when_empty)
        self.line.setAccessibleName(name)
        self.line.setToolTip(tooltip(tip))
        choices = (
            ("list", "report", lambda: self.set_path(dialogs.open_file(self, name, kinds))),
            ("folder", "open", lambda: self.set_path(dialogs.open_folder(self, name))),
        )
        buttons = (
            tool_button(action(self, f"{name}: choose a {kind}", choose, icon=icon))
            for kind, icon, choose in choices
        )
        self.setLayout(row(self.line, *buttons, gap=2))

    @property
    def path(self) -> Path | None:
        text = self.line.text().strip()
        return Path(text).expanduser() if text else None

    @property
    def location(self) -> Location | None:
        text = self.line.text()
        return ServerAddress.parse(text) if is_address(text) else self.path

    def set_path(self, path: Location | None) -> None:
        if path:
            self.line.setText(str(path))
            self.chosen.emit(path)


class TrialForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.gallery = PathField("Gallery", "Gallery, face list or folder", "The known people.")
        self.probes = PathField("Probes", "Face list or folder", "Other photos of those people.")
        self.generic = PathField(
            "Generic set",
            "The usual model",
            "Photos of other people to fit a generic model on, or a model that you trained.",
            f"Face lists and models (*.csv *.tsv *.txt *.xlsx *{MODEL_SUFFIX});;All files (*)",
        )
        self.strangers = PathField(
            "Strangers",
            "The probes stand in",
            "People who are not in the gallery. With none, each probe is searched for again with "
            "its person taken out.",
        )
        self.probe_source = QComboBox()
        self.probe_source.setAccessibleName("Where the probes come from")
        self.probe_source.addItems(["From their own list", "Split from the gallery"])
        self.enrolled = QSpinBox(minimum=1, maximum=99)
        self.enrolled.setAccessibleName("Gallery photos a person")
        self._splitting = holder(row(label("Gallery photos a person"), None, self.enrolled))
        self._splitting.setToolTip(tooltip("Each person's first photos; the rest are the probes."))
        self._splitting.hide()
        self.probe_source.currentIndexChanged.connect(self._show_probe_source)
        names = registry.checked((*registry.USUAL, *registry.all_names()))
        self.methods = {name: QCheckBox(both_names(name)) for name in names}
        self.more = action(self, "More methods and settings", self._show_more, "Ctrl+L")
        self.more.setCheckable(True)
        self._further = self._further_choices()
        self._more_link = action_button(self.more, "link")
        self.setLayout(
            column(
                *(label("Gallery", "muted"), self.gallery),
                *(row(label("Probes", "muted"), None, self.probe_source), self.probes),
                self._splitting,
                *(label("Generic set or model", "muted"), self.generic),
                *(label("Strangers, to count false leads", "muted"), self.strangers),
                label("Methods", "muted"),
                column(*(self.methods[name] for name in registry.USUAL), gap=3),
                row(self._more_link, None),
                self._further,
                None,
                gap=5,
            )
        )

    def sources(self) -> Sources:
        splits = self.probe_source.currentIndex() == 1
        gallery, probes, generic = self.gallery.location, self.probes.path, self.generic.path
        if gallery is None:
            raise Refusal(
                "Choose a gallery: your own, a face list, or a folder with a folder a person."
            )
        if probes is None and not splits:
            raise Refusal("Choose the probes, or have them split from the gallery.")
        return Sources(
            gallery,
            None if splits else probes,
            self.generic_list,
            None if self.generic_list else generic,
            self.strangers.path,
            self.enrolled.value(),
        )

    @property
    def generic_list(self) -> Path | None:
        """The generic set, unless a fitted model stands in its place."""
        path = self.generic.path
        return path if path and path.suffix.lower() != MODEL_SUFFIX else None

    def settings(self) -> Settings:
        return Settings(self.features.value(), self.eta.value(), self.drop.value())

    def chosen_methods(self) -> list[str]:
        chosen = [name for name, box in self.methods.items() if box.isChecked()]
        if not chosen:
            raise Refusal("Tick at least one method.")
        return chosen

    def tick_all(self, ticked: bool) -> None:
        for box in self.methods.values():
            box.setChecked(ticked)

    def _show_probe_source(self, index: int) -> None:
        self.probes.setVisible(index == 0)
        self._splitting.setVisible(index == 1)

    def _settings_row(self) -> QGridLayout:
        self.features = QSpinBox(minimum=1, maximum=999, value=Settings.features)
        self.eta = QDoubleSpinBox(maximum=1, singleStep=0.1, value=Settings.eta)
        self.drop = QSpinBox(maximum=99)
        grid = QGridLayout()
        grid.setVerticalSpacing(5)
        grid.setContentsMargins(0, 2, 0, 4)
        described = (
            ("Features, m", self.features, "How many eigenfaces or components to use."),
            ("Eta", self.eta, "The generic set's share in selecting eigenfaces."),
            ("Drop first", self.drop, "Leading eigenfaces that the pca methods leave out."),
        )
        for place, (name, field, tip) in enumerate(described):
            field.setAccessibleName(name)
            field.setToolTip(tooltip(tip))
            grid.addWidget(label(name, "muted"), 0, place)
            grid.addWidget(field, 1, place)
        return grid

    def _further_choices(self) -> QWidget:
        for name, box in self.methods.items():
            box.setChecked(name in registry.USUAL)
            box.setToolTip(tooltip(registry.summary(name)))
        every = button("Tick all", lambda: self.tick_all(True), role="link")
        none = button("Tick none", lambda: self.tick_all(False), role="link")
        others = (box for name, box in self.methods.items() if name not in registry.USUAL)
        further = holder(column(*others, row(every, none, None), self._settings_row(), gap=3))
        further.hide()
        return further

    def _show_more(self) -> None:
        self._further.setVisible(self.more.isChecked())
        self._more_link.setText("Show fewer" if self.more.isChecked() else self.more.text())
