"""The figure that follows the grid, the filter, the brush, doubted views and a missing network."""

import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF

from analyst_app.evidence.video import Video
from analyst_app.recognition.methods.fused.method import FusedMatcher
from analyst_app.recognition.probe import Sample
from analyst_app.session.draft import Draft
from analyst_app.session.reopen import reopen_case, reopen_search
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Condition
from analyst_app.ui.views.common.filter import FilterDialog
from analyst_app.ui.views.search.results import cards
from analyst_app.ui.widgets import dialogs
from analyst_app.workflows.explain.probe_face import explained_face
from tests.support import drawn, offices
from tests.support.footage import write_video

FEMALE = (Condition.parse("Sex=female"),)


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    return offices.office_gallery(tmp_path_factory.mktemp("office"))


@pytest.fixture
def held_check(monkeypatch):
    """The check waits until this is set."""
    go, real = threading.Event(), FusedMatcher.by_chance
    monkeypatch.setattr(FusedMatcher, "by_chance", lambda *given: go.wait(60) and real(*given))
    yield go
    go.set()


def open_until_listed(analyst, gallery, photo):
    analyst.open(gallery)
    analyst.session.probe.open([photo.path], landmarks=photo.landmarks)
    analyst.until(lambda: analyst.session.candidates.shown)
    analyst.pause(20)


def test_the_grid_comes_first_and_the_figure_moves_nothing(analyst, held_check, office, photo):
    def layout():
        place = results.grid.mapTo(analyst.window, QPointF())
        return place, results.grid.size(), results.grid.gridSize(), presented.selected

    results, presented = analyst.results, analyst.session.candidates
    open_until_listed(analyst, office, photo)
    presented.step(1)
    before = layout()
    assert results.outlook.text().startswith("Checking") and not results.export.isEnabled()
    assert "Strangers" not in results.detail.chance.text()
    analyst.session.jobs.cancel()
    held_check.set()
    analyst.wait()
    assert layout() == before and results.export.isEnabled()
    assert results.detail.chance.text().startswith("Strangers")
    assert results.grid.candidates.known(0) is presented.result.candidates[0]
    assert results.grid.candidates.result.chances and "Checking" not in results.outlook.text()


def test_a_list_that_was_left_before_its_check_is_recorded_checked(
    analyst, held_check, office, photo, tmp_path
):
    analyst.session.adopt_case(Case.create(tmp_path / "case"), take_probe=True)
    open_until_listed(analyst, office, photo)
    analyst.session.probe.reset()
    held_check.set()
    analyst.wait()
    (run,) = analyst.session.case.current.history.runs
    assert run.search.candidates[0].chance is not None and analyst.session.search.result is None


def test_namesakes_are_told_apart_but_never_while_blind(analyst, office, photo):
    analyst.session.search.set_options(top=50)
    analyst.open(office, photo.path, photo.landmarks)
    presented, detail = analyst.session.candidates, analyst.results.detail
    first = presented.selected.known
    assert presented.selected.label == f"Jo Smith ({first.identifier})"
    assert cards._which_one(presented.result, first) == f"{first.identifier} · 1952-03-01"
    assert detail.details.text().startswith(f"Person id: {first.identifier}")
    analyst.keys("Ctrl+B")
    assert not detail.details.text() and "Jo" not in detail.name.text()


def test_a_filter_is_followed_by_what_explains_the_list(analyst, office, photo):
    analyst.open(office, photo.path, photo.landmarks)
    analyst.keys("Ctrl+Shift+D")
    dialog = analyst.results.filter.findChild(FilterDialog)
    dialog.lines[0].show_condition(FEMALE[0])
    dialog.save()
    analyst.wait()
    session = analyst.session
    assert analyst.results.outlook.searched.text() == "5 of 36 searched"
    spans = session.gallery.searcher.steadiness(session.search.result)
    assert max(worst for _, worst in spans.values()) == 5
    session.show_view("eigenfaces")
    analyst.wait()
    assert analyst.window.view("eigenfaces").scene.pair.standing.among == 5


@pytest.mark.parametrize("search", [True, False])
def test_a_filter_never_follows_into_another_gallery(analyst, office, gallery, photo, search):
    analyst.open(office, photo.path, photo.landmarks)
    analyst.session.search.set_options(where=FEMALE)
    analyst.wait()
    analyst.session.gallery.open(gallery, search)
    analyst.wait()
    assert analyst.results.filter.conditions == analyst.session.search.options.where == ()


def test_a_filter_is_for_one_person(analyst, office, photo, tmp_path):
    session, again = analyst.session, analyst.results.filter.again_link
    analyst.open(office)
    session.search.set_options(where=FEMALE)
    analyst.open(None, photo.path, photo.landmarks)
    eye = analyst.canvas.to_widget(photo.landmarks.left_eye)
    analyst.drag(eye, eye + QPointF(8, 8))
    analyst.do("Ctrl+T")
    other = drawn.save_photo(tmp_path, 2, 2)
    session.probe.open([other.path], add=True, landmarks=other.landmarks)
    analyst.wait()
    assert session.search.result.query.where == FEMALE and not again.isVisible()

    other = drawn.save_photo(tmp_path, 5, 1)
    analyst.open(None, other.path, other.landmarks)
    assert analyst.first == other.subject and not analyst.results.filter.in_force.isVisible()
    analyst.do("Ctrl+B")
    assert not again.isVisible()
    analyst.do("Ctrl+B")
    assert "Sex = female" in analyst.results.filter.last.text() and analyst.window.width() == 1366
    analyst.click(again.rect().center(), again)
    analyst.wait()
    assert session.search.result.query.where == FEMALE


def test_a_filter_leaves_with_the_face_in_a_group_photo(analyst, office, tmp_path):
    (left, one), (right, other) = drawn.draw(4, 1), drawn.draw(5, 1)
    Image.fromarray(np.hstack([left, right])).save(tmp_path / "two.png")
    analyst.open(office, tmp_path / "two.png", one)
    analyst.session.search.set_options(where=FEMALE)
    for marks, where in ((one, FEMALE), (other.moved(1, (left.shape[1], 0)), ())):
        analyst.do("Ctrl+K")
        analyst.click_point(marks.right_eye)
        analyst.click_point(marks.left_eye)
        analyst.wait()
        assert analyst.session.search.result.query.where == where


@pytest.mark.parametrize(("rate", "near", "last"), [(25, 3, 39), (2, 1, 7)])
def test_a_filter_follows_a_face_for_a_second_only(analyst, office, tmp_path, rate, near, last):
    pixels, marks = drawn.draw(4, 1)
    write_video(tmp_path / "clip.mp4", [pixels] * (last + 1), rate=rate)
    analyst.open(office, tmp_path / "clip.mp4")
    analyst.session.search.set_options(where=FEMALE)
    for frame, where in ((0, FEMALE), (near, FEMALE), (last, ())):
        analyst.probe.video.frame_box.setValue(frame)
        analyst.wait()
        analyst.session.probe.edit(analyst.session.probe.current.marked(marks, "analyst"))
        assert analyst.session.search.options.where == where
        analyst.wait()
        query = analyst.session.search.result.query
        assert (query.views[0].picture.origin.frame, query.where) == (frame, where)


def test_a_filter_does_not_pass_to_the_next_person_through_the_door(analyst, office, tmp_path):
    pixels, marks = drawn.draw(4, 1)
    with Video(write_video(tmp_path / "clip.mp4", [pixels] * 20)) as video:
        frames = [Draft(video.picture(n)).marked(marks, "analyst") for n in (0, 5, 12, 18)]
    analyst.open(office)
    session = analyst.session
    session.probe.add(frames[:2])
    session.search.set_options(where=FEMALE)
    session.probe.edit(frames[0].marked(marks.moved(1, (1, 1)), "analyst"))
    assert session.search.options.where == FEMALE
    session.probe.add(frames[2:], keep=False)
    assert (session.search.options.where, session.search.last_filter) == ((), FEMALE)


def test_undo_shows_the_face_that_it_goes_back_to(analyst, office, tmp_path):
    (left, one), (right, other) = drawn.draw(4, 1), drawn.draw(5, 1)
    Image.fromarray(np.hstack([left, *[right] * 4])).save(tmp_path / "row.png")
    analyst.open(office, tmp_path / "row.png", one)
    probe, canvas = analyst.session.probe, analyst.canvas
    other = other.moved(1, (4 * left.shape[1], 0))
    probe.edit(probe.current.marked(other, "analyst"))
    canvas.frame_face(other, 0)
    analyst.do("Ctrl+Z")
    assert canvas.rect().contains(canvas.to_widget(one.eye_centre).toPoint())


def test_a_recorded_search_keeps_its_filter_to_itself(analyst, office, photo, tmp_path):
    session = analyst.session
    session.adopt_case(Case.create(tmp_path / "case"))
    analyst.open(office, photo.path, photo.landmarks)
    session.search.set_options(where=FEMALE)
    analyst.wait()
    for number, where in ((1, ()), (2, FEMALE)):
        reopen_search(session, number)
        analyst.wait()
        assert analyst.results.filter.conditions == where
    analyst.open(None, photo.path, photo.landmarks)
    assert session.search.result.query.where == ()
    session.adopt_case(None)
    assert not analyst.results.filter.again.isEnabled()


def test_a_filter_stays_with_its_case(analyst, office, photo, tmp_path):
    session = analyst.session
    analyst.open(office, photo.path, photo.landmarks)
    session.search.set_options(where=FEMALE)
    analyst.wait()
    for name, where in (("first", FEMALE), ("second", ())):
        session.adopt_case(Case.create(tmp_path / name), take_probe=True)
        analyst.wait()
        assert analyst.results.filter.conditions == where
    session.gallery.adopt(None)
    reopen_case(session, tmp_path / "first")
    analyst.wait()
    assert analyst.results.filter.conditions == FEMALE


def test_paint_is_searched_undone_turned_and_restored(searched, photo, tmp_path):
    session, canvas, (x, y) = searched.session, searched.canvas, photo.landmarks.mouth
    session.adopt_case(Case.create(tmp_path / "case"), take_probe=True)
    before = session.probe.current
    searched.keys("B")
    searched.drag(canvas.to_widget((x, y)), canvas.to_widget((x + 25, y)))
    searched.wait()
    draft, face = session.probe.current, session.search.result.faces[0]
    assert draft.points == before.points and draft.picture is before.picture
    assert draft.painted_out[0][:2] == pytest.approx((x, y), abs=1)
    assert len(face.painted_out) == len(draft.painted_out) > 2
    searched.keys("Shift+B")
    assert not session.probe.current.painted_out
    searched.keys("Ctrl+Z")
    searched.keys("Ctrl+T")
    searched.wait()
    for reopened in (False, True):
        if reopened:
            session.adopt_case(None)
            reopen_case(session, tmp_path / "case")
            searched.wait()
        face = session.search.result.faces[0]
        assert face.painted_out[0][:2] == pytest.approx(face.landmarks.mouth, abs=1)
        assert session.probe.current.painted_out == draft.painted_out
    assert not searched.probe.brush.use.isChecked()


def test_a_noticed_mask_is_among_the_notes(analyst, gallery, photo, monkeypatch):
    monkeypatch.setattr("analyst_app.faces.covering.Covering.wears_mask", lambda *_: True)
    monkeypatch.setattr(Sample, "is_poor", False)
    analyst.open(gallery, photo.path, photo.landmarks)
    assert analyst.probe.card.mask_note.isVisible()
    assert "Face mask" in analyst.results.cautions.text()


def test_a_profiles_close_eyes_are_accepted(searched, photo):
    (x, y), mouth = photo.landmarks.left_eye, photo.landmarks.mouth
    searched.keys("Ctrl+K")
    searched.click_point((x, y))
    assert "profile" in searched.probe.advice.text() and 4.5 * searched.canvas.viewport.zoom < 10
    searched.click_point((x + 4.5, y))
    searched.click_point(mouth)
    searched.wait()
    marks = searched.session.search.result.query.views[0].landmarks
    assert marks.eye_distance < 6 and marks.mouth == pytest.approx(mouth, abs=1)


def test_a_view_that_disagrees_is_shown_and_never_stands_for_the_probe(
    searched, tmp_path, monkeypatch
):
    def add(number):
        other = drawn.save_photo(tmp_path, 1, number)
        session.probe.open([other.path], add=True, landmarks=other.landmarks)
        searched.wait()

    monkeypatch.setattr(FusedMatcher, "agreeing", lambda self, views: views[1:])
    session, views = searched.session, searched.probe.views
    add(1)
    assert [views.strip.item(row).text() for row in (0, 1)] == ["▲ left out", ""]
    assert session.candidates.probe_views == session.probe.views[1:]
    assert explained_face(session.search.result) is session.search.result.faces[1]
    views.insist.click()
    searched.wait()
    assert views.strip.item(0).text() == "▲ pooled" and len(session.candidates.probe_faces) == 2
    add(2)
    assert views.strip.item(0).text() == "▲ left out"


def test_the_window_asks_before_it_does_without_the_network(analyst, photo, tmp_path, monkeypatch):
    gallery = offices.made_with_a_network(tmp_path, monkeypatch)
    analyst.open(gallery, photo.path, photo.landmarks)
    advice = analyst.results.empty.advice.text()
    assert not analyst.session.candidates.shown and "tiny.onnx" in advice and "--" not in advice
    analyst.keys("Shift+F5")
    analyst.wait()
    assert "searched without it" in analyst.results.cautions.text()


def test_the_window_asks_before_it_repeats_without_the_network(
    analyst, run, photo, tmp_path, monkeypatch
):
    gallery, session = offices.made_with_a_network(tmp_path, monkeypatch), analyst.session
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("ANALYST_APP_HOME", str(tmp_path / "other-home"))
        run("search", gallery, photo.path, "--eyes", "90,130,150,130", "--case", tmp_path / "case")
    analyst.open(gallery)
    reopen_case(session, tmp_path / "case")
    session.show_view("case")
    analyst.wait()
    for agreed in (False, True):
        monkeypatch.setattr(dialogs, "confirm", lambda *_, agreed=agreed: agreed)
        analyst.window.view("case")._repeat()
        analyst.wait()
        assert len(session.case.current.history.runs) == 1 + agreed
