"""Seeded random use of the whole window, never waiting for its jobs.

With --on-server its galleries are on PostgreSQL.
For thousands: ANALYST_APP_UI_ACTIONS=5000 pytest tests/ui/shell/test_random_actions.py
"""

import os
import threading
import traceback

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel

from analyst_app.base.errors import Refusal, describe
from analyst_app.faces.face import points_of
from analyst_app.session import jobs
from analyst_app.storage.case import Case
from analyst_app.ui.views.common import commands
from analyst_app.workflows import network_setup
from analyst_app.workflows.evidence.taking_in.triage import triage
from analyst_app.workflows.search import candidates
from analyst_app.workflows.verify import verify
from tests.support import wall
from tests.support.monkey import Monkey

ACTIONS = int(os.environ.get("ANALYST_APP_UI_ACTIONS", 200))
A_SESSION = 100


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
    if session.review.blind:
        labels = analyst.window.views[analyst.window.page].findChildren(QLabel)
        assert not [
            it.text() for it in labels if it.isVisible() and it.text().startswith("person-")
        ]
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


def dismiss_menus():
    if menu := QApplication.activePopupWidget():
        menu.close()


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
    dismisser = QTimer(analyst.window, interval=1, timeout=dismiss_menus)
    dismisser.start()
    analyst.open(monkey.galleries[0], monkey.photos[0].path, monkey.photos[0].landmarks)
    for done in range(10 * A_SESSION):
        if done >= A_SESSION and not monkey.unanswered:
            break
        monkey.act()
        dismiss_menus()
        check_shown(analyst)
    assert not monkey.unanswered
    while dialog := QApplication.activeModalWidget():
        dialog.close()
    analyst.session.show_view("search")
    analyst.session.search.run()
    analyst.window.close()
    assert threading.active_count() == threads
    assert not crashes, crashes[0]
    for folder in (*monkey.cases, *monkey.galleries):
        assert not verify(folder).problems
