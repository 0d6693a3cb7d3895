"""Regenerate the manual's pictures, by working a case on the ORL sample in the real window."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import TypeVar

from PIL import ImageOps, ImageQt
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from analyst_app.storage.case.records import Mark
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome
from analyst_app.ui.shell import application
from analyst_app.ui.views.common import commands
from analyst_app.ui.views.compare import CompareView
from analyst_app.ui.views.validate import ValidateView
from analyst_app.workflows.demo import sample_photos

V = TypeVar("V", bound=QWidget)
IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
_SIZE = (1440, 944)
_REST_MS = 500
"""Longer than the window waits before it starts work of its own accord."""
_FINDINGS = {
    FacialComponent.OUTLINE: Finding.SIMILAR,
    FacialComponent.HAIR: Finding.SIMILAR,
    FacialComponent.EYEBROWS: Finding.SIMILAR,
    FacialComponent.MOUTH: Finding.SIMILAR,
    FacialComponent.EARS: Finding.SIMILAR,
    FacialComponent.SCARS: Finding.NOT_VISIBLE,
}


class Studio:
    """The window, working in a scratch folder whose name no picture shows."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.window = application.open_window()
        self.window.resize(*_SIZE)
        self.session = self.window.session
        application.keep_responsive(self.window)

    def settle(self) -> None:
        quiet = 0
        while quiet < 2:
            loop = QEventLoop()
            QTimer.singleShot(_REST_MS, loop.quit)
            loop.exec()
            quiet = quiet + 1 if self.session.jobs.idle else 0

    def show(self, name: str, kind: type[V]) -> V:
        self.window.show_view(name)
        self.settle()
        view = self.window.view(name)
        assert isinstance(view, kind)
        return view

    def shoot(self, name: str) -> None:
        self.show(name, QWidget)
        self.window.toast.hide()
        self._hide_scratch()
        picture = ImageQt.fromqimage(self.window.grab().toImage()).convert("RGB")
        # Six bits a channel look the same, and make the file two fifths smaller.
        ImageOps.posterize(picture, 6).save(IMAGES / f"{name}.png", optimize=True)
        print(IMAGES / f"{name}.png")

    def _hide_scratch(self) -> None:
        def short(text: str) -> str:
            return text.replace(str(self.scratch), "~")

        for label in self.window.findChildren(QLabel):
            if label.text():
                label.setText(short(label.text()))
        for field in self.window.findChildren(QLineEdit):
            field.setText(short(field.text()))


def _compare(studio: Studio) -> None:
    session = studio.session
    view = studio.show("compare", CompareView)
    findings = view.findings
    for component, finding in _FINDINGS.items():
        findings.checklist.found.emit(component, finding)
    findings.checklist.selectRow(FacialComponent.MOUTH.number - 1)
    for side in (view.probe, view.candidate):
        shown = side.pane.shown
        assert shown and shown.key
        findings.toggle_mark(Mark(shown.key, shown.landmarks.mouth_or_typical))
    judging = findings.judging
    assert judging
    session.case.record(lambda case: judging.decide(case, Outcome.LEAD))
    studio.shoot("compare")


def _validate(studio: Studio) -> None:
    folder = studio.scratch / "ORL"
    for person, photos in sample_photos().items():
        (folder / person).mkdir(parents=True)
        for photo in photos:
            shutil.copy(photo, folder / person)
    view = studio.show("validate", ValidateView)
    view.form.gallery.set_path(folder)
    view.form.probe_source.setCurrentIndex(1)
    view.run()
    studio.shoot("validate")
    view.attach()


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        # A new home has no network installed, and none of the user's recent cases.
        os.environ.update(ANALYST_APP_HOME=str(scratch), QT_QPA_PLATFORM="offscreen")
        studio = Studio(scratch)
        try:
            commands.open_demo(studio.session)
            studio.settle()
            for view in ("search", "evidence", "gallery", "eigenfaces", "gabor"):
                studio.shoot(view)
            _compare(studio)
            _validate(studio)
            studio.shoot("case")
        finally:
            studio.window.close()


if __name__ == "__main__":
    main()
