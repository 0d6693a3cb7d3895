"""An analyst who uses every view and dialog at random."""

import random
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollBar,
    QTabBar,
)

from analyst_app.session.reopen import reopen_case
from analyst_app.storage.case import Case
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.storage.gallery import Condition, Gallery
from analyst_app.ui.shell.pages import PAGES
from analyst_app.ui.views.common import commands, intake
from analyst_app.ui.views.common.networks_dialog import NetworksDialog
from analyst_app.ui.views.common.server_dialog import ServerDialog
from analyst_app.ui.views.evidence.wanted import FaceChoice
from analyst_app.ui.views.gallery.people.regrouping import MoveDialog
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.marking import MarkingCanvas
from analyst_app.workflows.case.examining.review import begin_second_review, end_second_review
from tests.support import drawn, offices
from tests.support.footage import write_video

CONDITIONS = ("Sex=male", "Born<1953-01-01", "Born>2000-01-01", "Town=York")
KEYS = ("Left", "Up", "Shift+Right", "Space", "Backspace", "Return", "1", "2", "+", "Tab", "Esc")
TEXTS = ("", "Ann", "1980", "male", "+1:00:00", "<b>&x", "2026-03-14 21:05:30")
_NEVER = ("Quit", "Try the demo")
LEFT = Qt.MouseButton.LeftButton


class Monkey:
    def __init__(self, analyst, seed, folder, sorted_case):
        self.analyst, self.session, self.folder = analyst, analyst.session, folder
        self.random = random.Random(seed)
        self.unanswered = {FaceChoice: self.find_face, MoveDialog: self.move_photo}
        """Dialogs that chance alone would hardly reach, until each has been agreed to."""
        self._next_file = None
        self.galleries = []
        for name, people in (("a", [0, 1, 2]), ("b", [2, 3, 4, 5])):
            photos = zip(people, drawn.save_photos(folder / name, people), strict=True)
            entries = [replace(each, details=offices.details_of(n)) for n, each in photos]
            # Somebody with two photos, and somebody who is there twice.
            entries.append(drawn.save_photo(folder / name, 2, 3))
            entries.append(drawn.save_photo(folder / name, people[1], 0, "Alias"))
            self.galleries.append(folder / f"gallery-{name}")
            drawn.fill(Gallery.create(self.galleries[-1]), entries).close()
        self.cases = [folder / "case-a", folder / "case-b"]
        shutil.copytree(sorted_case, self.cases[0])
        Case.create(self.cases[1], "b", "Examiner", "A reason").close()
        self.photos = drawn.save_photos(folder / "probes", 4, [1])
        frames = [drawn.draw(person, 2)[0] for person in (1, 2)]
        Image.fromarray(np.hstack(frames)).save(folder / "two.png")
        write_video(folder / "clip.mp4", frames)
        (folder / "broken.jpg").write_bytes(b"\xff\xd8\xff\xe0 cut short")
        self.files = [folder / name for name in ("two.png", "clip.mp4", "broken.jpg", "absent")]
        self.files += [photo.path for photo in self.photos]
        rows = (f"{each.path},Name {n},{n},M" for n, each in enumerate(self.photos[:2]))
        self.sheet = folder / "custody.csv"
        self.sheet.write_text("\n".join(("Image,Surname,Nominal no.,Gender", *rows)))

    def answer_dialogs(self, monkeypatch):
        pick = self.random.choice
        answers = {
            "open_file": lambda *_: self._next_file or pick(self.files),
            "open_files": lambda *_: [pick(self.files)],
            "open_folder": lambda *_: pick([*self.galleries, *self.cases, self.folder / "probes"]),
            "save_file": lambda parent, title, name, *_: self.folder / name,
            "tell": lambda *_: None,
            "confirm": lambda *_: pick([True, False]),
            "choose": lambda parent, title, question, *answers: pick([None, *answers]),
        }
        for name, answer in answers.items():
            monkeypatch.setattr(dialogs, name, answer)
        monkeypatch.setattr(Path, "home", lambda: self.folder)
        monkeypatch.chdir(self.folder)  # What is typed may be taken for a folder.

    def act(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, NetworksDialog | ServerDialog):  # They would reach for a host.
            dialog.close()
        else:
            if type(dialog) in self.unanswered:
                dialog.accepted.connect(partial(self.unanswered.pop, type(dialog), None))
            weights = self._in_a_dialog(dialog) if dialog else self._in_the_window()
            self.random.choices(list(weights), list(weights.values()))[0]()
        self.analyst.pause(self.random.choice([1, 1, 1, 10]))

    def _in_a_dialog(self, dialog):
        return {
            self.agree: 5,
            self.type: 2,
            self.pick: 2,
            self.row: 3,
            self.mark: 3 * bool(self._controls(MarkingCanvas)),
            self.button: 1,
            self.analyst.wait: 1,
            dialog.close: 1,
        }

    def _in_the_window(self):
        return {
            self.menu: 5,
            self.button: 4,
            self.open_probe: 2,
            self.add_view: 0.7,
            self.paint: 1,
            self.filter: 1,
            self.click: 3,
            self.drag: 2,
            self.key: 2,
            self.slide: 1,
            self.sort_faces: 3,
            self.add_evidence: 0.3,
            self.switch_view: 3,
            self.switch_gallery: 1,
            self.switch_case: 0.5,
            self.session.jobs.cancel: 0.7,
            self.analyst.wait: 2,
            self.tab: 1.5,
            self.row: 2,
            self.pick: 0.5,
            self.type: 0.5,
            self.import_sheet: 0.5,
            self.curate: 2,
            self.examine: 2,
            self.review: 0.5,
            self.follow_alert: 0.4,
            self.validate: 0.3,
            self.exhibits: 0.7,
            self.one_to_one: 0.5,
            self.dispute: 0.4,
            self.find_face: 0.3,
            self.move_photo: 0.3,
        } | dict.fromkeys(self.unanswered.values(), 5)

    def agree(self):
        """Fill in what is empty, and press the main button."""
        for field in self._controls(QLineEdit):
            field.setText(field.text() or self.random.choice(TEXTS))
        for field in self._controls(QPlainTextEdit):
            field.setPlainText("A reason")
        for button in self._controls(QPushButton):
            if button.property("role") == "primary":
                button.click()
                break

    def type(self):
        if field := self._control(QLineEdit):
            field.selectAll()
            QTest.keyClicks(field, self.random.choice(TEXTS))

    def pick(self):
        if (box := self._control(QComboBox)) and box.count():
            box.setCurrentIndex(self.random.randrange(box.count()))
            box.activated.emit(box.currentIndex())

    def tab(self):
        if bar := self._control(QTabBar):
            bar.setCurrentIndex(self.random.randrange(bar.count()))

    def row(self):
        """Click a row, a tile or a card, once or twice."""
        lists = [it for it in self._controls(QAbstractItemView) if not isinstance(it, QHeaderView)]
        if lists and (model := (view := self.random.choice(lists)).model()).rowCount():
            area = view.visualRect(model.index(self.random.randrange(model.rowCount()), 0))
            spot = QPoint(self.random.randint(area.left(), view.width()), area.center().y())
            for click in (QTest.mouseClick, QTest.mouseDClick)[: self.random.randint(1, 2)]:
                click(view.viewport(), LEFT, pos=spot)

    def mark(self):
        """Click in a dialog's photo: on a face, on an eye, or anywhere."""
        canvas = self._control(MarkingCanvas)
        spot = QPointF(*(self.random.uniform(0, side) for side in canvas.size().toTuple()))
        if self.random.random() < 0.7:
            marks = self.random.choice(self.photos).landmarks
            spot = canvas.to_widget(self.random.choice(marks.points))
        QTest.mouseClick(canvas, LEFT, pos=spot.toPoint())

    def find_face(self):
        """Look in the evidence for somebody in a photo of two."""
        view = self._sorted_evidence()
        self.analyst.wait()
        self._next_file = self.folder / "two.png"
        self._trigger(view.find_photo)
        self._next_file = None
        self.analyst.wait()

    def move_photo(self):
        """Of the first person who has several."""
        self.switch_gallery()
        self.session.show_view("gallery")
        self.analyst.wait()
        people = self.analyst.window.view("gallery").people
        for place in range(self.session.gallery.state.people if people.isVisible() else 0):
            people.grid.go_to(place)
            self.analyst.wait()
            if people.person.move_photo.isEnabled():
                people.person.move_photo.trigger()
                self.analyst.wait()
                break

    def import_sheet(self):
        self.session.show_view("gallery")
        self.analyst.window.view("gallery").add_source(self.sheet)
        self.analyst.wait()

    def curate(self):
        """Take any step that People or Duplicates offers."""
        self.session.show_view("gallery")
        view = self.analyst.window.view("gallery")
        if view.isVisible():
            view.tabs.setCurrentIndex(0)
            view.people.grid.go_to(self.random.randrange(4))
            if twice := self.random.random() < 0.4:
                view.duplicates.find_all.trigger()
            self.analyst.wait()
            self._trigger(*(view.duplicates if twice else view.people).commands, view.undo)

    def examine(self):
        """Note a feature of a candidate in a case, and take any step that Compare offers."""
        if not (self.session.case.current and self.session.candidates.shown):
            self.switch_case()
            self.analyst.wait()
            self.open_probe()
        self.session.show_view("compare")
        self.analyst.wait()
        view = self.analyst.window.view("compare")
        view.findings.checklist.selectRow(self.random.randrange(19))
        QTest.keyClick(view.findings.checklist, self.random.choice("sdn"))
        self._trigger(*self.random.choice([view.menu_actions, view.findings.decisions.values()]))

    def one_to_one(self):
        self.open_probe()
        self.analyst.wait()
        if (gallery := self.session.gallery.current) and self.session.review.allows_names:
            for photo in gallery.photos_of(1)[:1]:
                commands.compare_one_to_one(self.session, self.analyst.window, photo=photo)
                self.agree()
                self.analyst.wait()
                self._trigger(self.analyst.window.view("compare").scores)

    def dispute(self):
        def differ(case):
            judging.decide(case, Outcome.LEAD, "A scar")
            begin_second_review(case, "Bo")
            judging.decide(case, Outcome.EXCLUDED)
            end_second_review(case)

        if judging := self.session.candidates.judging:
            self.session.case.record(differ)
            self.session.show_view("compare")
            self.analyst.wait()
            self._trigger(self.analyst.window.view("compare").resolve)

    def exhibits(self):
        self.session.show_view("evidence")
        view = self.analyst.window.view("evidence")
        view.tabs.setCurrentIndex(1)
        self._trigger(*view.exhibits.commands, view.find_photo, view.search_all.run)

    def review(self):
        self.session.show_view("case")
        view = self.analyst.window.view("case")
        (view.second_review.end.click if view.second_review.isVisible() else view.second.trigger)()

    def follow_alert(self):
        self.session.show_view("evidence")
        alerts = self.analyst.window.view("evidence").alerts
        self._trigger(alerts.recheck)
        self.analyst.wait()
        self._trigger(alerts.open)

    def validate(self):
        self.session.show_view("validate")
        view = self.analyst.window.view("validate")
        if view.isVisible() and not view.evaluation:
            view.form.gallery.set_path(self.random.choice([*self.galleries, self.sheet]))
            view.form.probe_source.setCurrentIndex(1)
            view.run()
            self.analyst.wait()
        self._trigger(view.report_action, view.csv_action, view.png_action, view.attach_action)

    def menu(self):
        menus = self.analyst.window.menus
        menu = self.random.choice([menus.file, menus.view, menus.page, menus.page])
        self._trigger(*(each for each in menu.actions() if each.text() not in _NEVER))

    def button(self):
        if control := self._control(QAbstractButton):
            control.click()

    def slide(self):
        if (control := self._control(QAbstractSlider)) and not isinstance(control, QScrollBar):
            control.setValue(self.random.randint(control.minimum(), control.maximum()))

    def open_probe(self):
        photo = self.random.choice(self.photos)
        self.session.probe.open([photo.path], landmarks=photo.landmarks)

    def add_view(self):
        photo = self.random.choice(self.photos)
        self.session.probe.open([photo.path], add=True, landmarks=photo.landmarks)

    def paint(self):
        self.analyst.keys("B")
        self.analyst.drag(self._place(), self._place())

    def filter(self):
        condition = Condition.parse(self.random.choice(CONDITIONS))
        self.analyst.results.filter.changed.emit((condition,))

    def click(self):
        self.analyst.click(self._place())

    def drag(self):
        self.analyst.wheel(self._place(), self.random.randint(-3, 3))
        self.analyst.drag(self._place(), self._place())

    def key(self):
        self.analyst.keys(self.random.choice(KEYS))

    def sort_faces(self):
        """Choose some cards, and take any step that the Evidence view then offers."""
        view = self._sorted_evidence()
        view.tabs.setCurrentIndex(0)
        rows = range(len(view.wall.cards.items))
        view.wall.cards.choose(self.random.sample(rows, min(len(rows), self.random.randint(0, 2))))
        self._trigger(*view.wall.commands, view.undo)

    def add_evidence(self):
        intake.add_evidence(self.session, self.analyst.window, [self.random.choice(self.files)])

    def switch_view(self):
        self.session.show_view(self.random.choice([*PAGES, *["search"] * 6]))

    def switch_gallery(self):
        self.session.gallery.open(self.random.choice(self.galleries))

    def switch_case(self):
        reopen_case(self.session, self.random.choice(self.cases))

    def _sorted_evidence(self):
        case = self.session.case.current
        if not (case and case.history.sorting.unknowns):
            reopen_case(self.session, self.cases[0])
        self.session.show_view("evidence")
        return self.analyst.window.view("evidence")

    def _trigger(self, *actions):
        if offered := [each for each in actions if each.isEnabled()]:
            self.random.choice(offered).trigger()

    def _controls(self, kind):
        window = self.analyst.window
        front = QApplication.activeModalWidget() or window.views[window.page]
        return [each for each in front.findChildren(kind) if each.isVisible() and each.isEnabled()]

    def _control(self, kind):
        return self.random.choice(self._controls(kind) or [None])

    def _place(self):
        """On a marker, or anywhere in the view that is in front."""
        canvas, window = self.analyst.canvas, self.analyst.window
        if canvas.isVisible() and canvas.points and self.random.random() < 0.4:
            return canvas.to_widget(self.random.choice(canvas.points))
        view = window.views[window.page]
        spot = QPointF(*(self.random.uniform(0, side) for side in view.size().toTuple()))
        return canvas.mapFrom(window, view.mapTo(window, spot))
