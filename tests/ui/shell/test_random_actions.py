"""Seeded random use of the whole window, never waiting for its jobs.

For thousands: ANALYST_APP_UI_ACTIONS=5000 pytest tests/ui/shell/test_random_actions.py
"""

import os
import random
import shutil
import threading
import traceback
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QScrollBar

from analyst_app.base.errors import Refusal, describe
from analyst_app.faces.face import points_of
from analyst_app.session import jobs
from analyst_app.session.reopen import reopen_case
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Condition, Gallery
from analyst_app.ui.shell.pages import PAGES
from analyst_app.ui.views.common import commands, intake
from analyst_app.ui.widgets import dialogs
from analyst_app.workflows import network_setup
from analyst_app.workflows.evidence.taking_in.triage import triage
from analyst_app.workflows.search import candidates
from analyst_app.workflows.verify import verify
from tests.support import drawn, offices, wall
from tests.support.footage import write_video

ACTIONS = int(os.environ.get("ANALYST_APP_UI_ACTIONS", 300))
A_SESSION = 100
CONDITIONS = ("Sex=male", "Born<1953-01-01", "Born>2000-01-01", "Town=York")
KEYS = ("Left", "Up", "Shift+Right", "Space", "Backspace", "Return", "1", "2", "+", "Tab", "Esc")


class Monkey:
    def __init__(self, analyst, seed, folder, sorted_case):
        self.analyst, self.session, self.folder = analyst, analyst.session, folder
        self.random = random.Random(seed)
        self.galleries = []
        for name, people in (("a", [0, 1, 2]), ("b", [2, 3, 4, 5])):
            photos = zip(people, drawn.save_photos(folder / name, people), strict=True)
            entries = [replace(each, details=offices.details_of(n)) for n, each in photos]
            with drawn.fill(Gallery.create(folder / f"gallery-{name}"), entries) as gallery:
                self.galleries.append(gallery.folder)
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

    def answer_dialogs(self, monkeypatch):
        pick = self.random.choice
        answers = {
            "open_file": lambda *_: pick(self.files),
            "open_files": lambda *_: [pick(self.files)],
            "open_folder": lambda *_: pick([*self.galleries, *self.cases, self.folder / "probes"]),
            "save_file": lambda parent, title, name, *_: self.folder / name,
            "confirm": lambda *_: pick([True, False]),
            "choose": lambda parent, title, question, *answers: pick([None, *answers]),
        }
        for name, answer in answers.items():
            monkeypatch.setattr(dialogs, name, answer)

    def act(self):
        weights = {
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
        }
        self.random.choices(list(weights), list(weights.values()))[0]()
        self.analyst.pause(self.random.choice([1, 1, 1, 10]))

    def menu(self):
        menus = self.analyst.window.menus
        menu = self.random.choice([menus.file, menus.view, menus.page, menus.page])
        offered = [each for each in menu.actions() if each.isEnabled() and each.text() != "Quit"]
        if offered:
            self.random.choice(offered).trigger()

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
        case = self.session.case.current
        if not (case and case.history.sorting.unknowns):
            reopen_case(self.session, self.cases[0])
        self.session.show_view("evidence")
        view = self.analyst.window.view("evidence")
        rows = range(len(view.wall.cards.items))
        view.wall.cards.choose(self.random.sample(rows, min(len(rows), self.random.randint(0, 2))))
        if offered := [each for each in (*view.wall.commands, view.undo) if each.isEnabled()]:
            self.random.choice(offered).trigger()

    def add_evidence(self):
        intake.add_evidence(self.session, self.analyst.window, [self.random.choice(self.files)])

    def switch_view(self):
        self.session.show_view(self.random.choice([*PAGES, *["search"] * 6]))

    def switch_gallery(self):
        self.session.gallery.open(self.random.choice(self.galleries))

    def switch_case(self):
        reopen_case(self.session, self.random.choice(self.cases))

    def _control(self, kind):
        view = self.analyst.window.views[self.analyst.window.page]
        usable = [each for each in view.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.choice(usable) if usable else None

    def _place(self):
        """On a marker, or anywhere in the view that is in front."""
        canvas, window = self.analyst.canvas, self.analyst.window
        if canvas.isVisible() and canvas.points and self.random.random() < 0.4:
            return canvas.to_widget(self.random.choice(canvas.points))
        view = window.views[window.page]
        spot = QPointF(*(self.random.uniform(0, side) for side in view.size().toTuple()))
        return canvas.mapFrom(window, view.mapTo(window, spot))


def check_shown(analyst):
    """What is on screen answers the probe that is on screen."""
    session = analyst.session
    listed = session.search.result.candidates if session.search.result else ()
    shown = session.candidates.shown
    assert session.candidates.selected in (shown or (None,))
    assert analyst.results.grid.candidates.rows == shown
    assert {id(each.face) for each in shown} == {id(each.face) for each in listed}
    assert analyst.results.grid.candidates.result is session.candidates.result
    assert analyst.results.filter.conditions == session.search.options.where
    if view := analyst.window.views.get("evidence"):
        check_wall(session, view)
    if draft := session.probe.current:
        assert analyst.canvas.pixels is draft.picture.pixels
    if session.search.result:
        for asked, marked in zip(
            session.search.result.query.views, session.probe.views, strict=True
        ):
            assert (asked.picture, asked.adjustments) == (marked.picture, marked.adjustments)
            assert asked.painted_out == marked.painted_out
            assert np.allclose(points_of(asked.landmarks), points_of(marked.landmarks))


def check_wall(session, view):
    """The wall is the open case's, and the frame is the chosen card's."""
    board, panel = view.live.board, view.wall.side.one
    assert board or not view.wall.cards.items
    if board:
        assert board.history.entries[0] == session.case.current.history.entries[0]
        assert not (session.review.blind and board.presented.is_whole)
    if shot := panel.viewer.reader.shot:
        assert shot.track in {stay.number for stay in panel.entry.stays}


@pytest.fixture(scope="module")
def sorted_case(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sorted")
    case = Case.create(folder / "case", "a", "Examiner", "A reason")
    triage(case, [wall.footage(folder / "disk")])
    case.close()
    return case.folder


def dismiss_dialogs():
    for top in (QApplication.activePopupWidget(), QApplication.activeModalWidget()):
        if top:
            top.close()


@pytest.fixture
def crashes(monkeypatch):
    """Every failure of a job that is not a refusal written for the user."""
    found = []

    def watch(error):
        if not isinstance(error, Refusal):
            found.append("".join(traceback.format_exception(error)))
        return describe(error)

    monkeypatch.setattr(jobs, "describe", watch)
    return found


@pytest.mark.parametrize("seed", range(ACTIONS // A_SESSION))
def test_random_use_never_crashes_leaks_or_shows_a_stale_result(
    seed, analyst, crashes, sorted_case, tmp_path, monkeypatch
):
    threads = threading.active_count()
    monkey = Monkey(analyst, seed, tmp_path, sorted_case)
    monkey.answer_dialogs(monkeypatch)
    # So that these small galleries' lists are checked too.
    monkeypatch.setattr(candidates, "too_few", lambda *_: "")
    for slow_or_online in ("open_demo", "show_networks"):
        monkeypatch.setattr(commands, slow_or_online, lambda *_: None)
    monkeypatch.setattr(network_setup, "download", lambda *_: None)
    dismisser = QTimer(analyst.window, interval=1, timeout=dismiss_dialogs)
    dismisser.start()
    analyst.open(monkey.galleries[0], monkey.photos[0].path, monkey.photos[0].landmarks)
    for _ in range(A_SESSION):
        monkey.act()
        dismiss_dialogs()
        check_shown(analyst)
    analyst.session.show_view("search")
    analyst.session.search.run()
    analyst.window.close()
    assert threading.active_count() == threads
    assert not crashes, crashes[0]
    for folder in (*monkey.cases, *monkey.galleries):
        assert not verify(folder).problems
