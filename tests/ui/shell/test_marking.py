"""The probe: ways in, markers, proposals, adjustments and views."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from analyst_app.report.qt_images import to_image
from analyst_app.ui.widgets import dialogs
from tests.support import drawn
from tests.support.system import WINDOWS
from tests.support.window import LEFT, PLAIN


def searched_view(analyst):
    analyst.wait()
    return analyst.session.search.result.query.views[0]


def save(pixels, path):
    Image.fromarray(pixels).save(path)
    return path


def test_dragging_updates_the_face_live_and_searches_on_release(searched, photo):
    shown, face = searched.session.search.result, searched.probe.card.face.image
    start = searched.canvas.to_widget(photo.landmarks.left_eye)
    searched.press(start)
    searched.move(start + QPointF(12, 9))
    searched.wait()
    assert searched.probe.card.face.image != face
    assert searched.session.search.result is shown
    searched.release(start + QPointF(12, 9))
    assert searched.session.search.result is None
    view = searched_view(searched)
    assert view.landmarks.left_eye[0] > photo.landmarks.left_eye[0] + 5
    assert view.placed_by == {"right_eye": "list", "left_eye": "analyst", "mouth": "list"}


def test_a_nudge_is_a_quarter_pixel_and_can_be_undone_and_redone(searched, photo):
    x, y = photo.landmarks.right_eye
    searched.keys("Space")
    searched.keys("Right")
    assert searched_view(searched).landmarks.right_eye == pytest.approx((x + 0.25, y))
    searched.keys("Ctrl+Z")
    assert searched_view(searched).landmarks == photo.landmarks
    searched.keys("Ctrl+Shift+Z")
    assert searched_view(searched).landmarks.right_eye == pytest.approx((x + 0.25, y))


def test_the_third_click_is_the_mouth(searched, photo):
    marks = photo.landmarks
    searched.keys("Ctrl+K")
    for point in (marks.left_eye, marks.right_eye, marks.mouth):
        searched.click_point(point)
    assert searched_view(searched).landmarks.mouth == pytest.approx(marks.mouth, abs=0.6)


def test_impossible_eyes_are_refused_with_the_reason(searched, photo):
    canvas, eye = searched.canvas, photo.landmarks.right_eye
    searched.keys("Ctrl+K")
    searched.click_point(eye)
    searched.click_point(eye)
    assert "same point" in searched.probe.advice.text()
    searched.click_point((-10, 150))
    assert "outside the picture" in searched.probe.advice.text()
    searched.wait()
    assert len(canvas.points) == 1 and searched.session.search.result is None


def test_a_marker_dragged_off_the_picture_goes_back(searched, photo):
    canvas, shown = searched.canvas, searched.session.search.result
    searched.drag(canvas.to_widget(photo.landmarks.right_eye), canvas.to_widget((-10, 150)))
    assert canvas.points[0] == photo.landmarks.right_eye
    assert searched.session.search.result is shown


def test_a_lone_face_is_proposed_and_the_record_names_the_detector(analyst, gallery, photo):
    analyst.open(gallery, photo.path)
    if not analyst.canvas.points:  # The detector doubts its eyes, and so asks.
        analyst.click_point(photo.landmarks.eye_centre)
    assert set(searched_view(analyst).placed_by.values()) == {"cascade"}
    assert "placed by the face detector" in analyst.probe.advice.text()


def test_among_several_faces_the_analyst_picks(analyst, gallery, tmp_path):
    (left, _), (right, marks) = drawn.draw(1, 1), drawn.draw(3, 1)
    analyst.open(gallery, save(np.hstack([left, right]), tmp_path / "two.png"))
    assert analyst.session.search.result is None
    assert "2 faces were found" in analyst.probe.advice.text()
    analyst.click_point(marks.moved(1, (left.shape[1], 0)).eye_centre)
    assert searched_view(analyst).landmarks.eye_centre[0] > left.shape[1]
    analyst.keys("1")
    picked = searched_view(analyst).landmarks
    assert picked.eye_centre[0] < left.shape[1]

    analyst.wheel(analyst.canvas.to_widget(picked.eye_centre), 8)
    analyst.keys("Ctrl+F")
    analyst.wait()
    other = analyst.canvas.to_widget(marks.moved(1, (left.shape[1], 0)).eye_centre)
    assert analyst.canvas.rect().contains(other.toPoint())
    assert "2 faces were found" in analyst.probe.advice.text()


def test_a_stray_click_keeps_proposed_points_and_a_second_marks_another_face(searched, photo):
    shown = searched.session.search.result
    searched.click_point((10, 10))
    assert "click its other eye" in searched.probe.advice.text()
    searched.keys("Backspace")
    searched.click_point((12, 12))
    searched.wait()
    assert searched.session.search.result is shown
    searched.click_point((40, 12))
    assert np.ravel(searched.canvas.points) == pytest.approx([12, 12, 40, 12], abs=0.6)
    assert set(searched_view(searched).placed_by.values()) == {"analyst"}


def test_a_picture_with_no_face_is_never_searched(searched, tmp_path):
    searched.open(photo=save(np.full((200, 200), 128, np.uint8), tmp_path / "wall.png"))
    searched.keys("F5")
    searched.wait()
    assert searched.session.search.result is None
    assert "No face was found" in searched.probe.advice.text()


def test_a_bad_file_is_named_and_leaves_the_search_alone(searched, tmp_path):
    shown = searched.session.search.result
    name = "&amp;x.jpg" if WINDOWS else "<b>x.jpg"
    (tmp_path / name).write_bytes(b"")
    searched.open(photo=tmp_path / name)
    assert name in searched.window.toast.text()
    assert searched.session.search.result is shown


def test_a_photo_on_its_side_is_turned_marked_and_found(analyst, gallery, tmp_path):
    pixels, marks = drawn.draw(2, 1)
    analyst.open(gallery, save(np.rot90(pixels), tmp_path / "side.png"))
    analyst.keys("Ctrl+T")
    analyst.keys("Ctrl+K")
    for x, y in (marks.left_eye, marks.right_eye):
        analyst.click_point((y, pixels.shape[1] - 1 - x))
    view = searched_view(analyst)
    assert view.adjustments.quarter_turns == 1
    assert view.landmarks.right_eye == pytest.approx(marks.right_eye, abs=0.6)
    assert analyst.first == drawn.subject(2)


def test_an_adjustment_is_searched_and_never_written_to_the_original(searched, photo):
    original, face = photo.path.read_bytes(), searched.session.search.result.faces[0]
    searched.probe.card.adjust.sliders["brightness"].setValue(20)
    assert searched_view(searched).adjustments.brightness == 0.2
    assert searched.session.search.result.faces[0].pixels.mean() > face.pixels.mean() + 30
    assert photo.path.read_bytes() == original


def test_quality_notes_are_shown(searched, photo):
    notes = {topic.text(): text.text() for topic, text in searched.probe.card.notes}
    assert f"{photo.landmarks.eye_distance:.0f} pixels" in notes["Eye distance"]


def test_views_are_pooled_and_can_be_removed(searched, tmp_path, monkeypatch):
    other = drawn.save_photo(tmp_path / "probes", 2, 2)
    monkeypatch.setattr(dialogs, "open_files", lambda *_: [other.path])
    searched.keys("Ctrl+Shift+A")
    searched.wait()
    searched.keys("Ctrl+K")
    searched.click_point(other.landmarks.left_eye)
    searched.click_point(other.landmarks.right_eye)
    searched.wait()
    assert len(searched.session.search.result.faces) == searched.probe.views.strip.count() == 2
    assert searched.first == drawn.subject(2)
    searched.keys("Ctrl+Shift+K")
    searched.wait()
    assert len(searched.session.search.result.faces) == 1


def test_a_pasted_picture_keeps_its_pixels(analyst):
    pixels, _ = drawn.draw(2, 1)
    QApplication.clipboard().setImage(to_image(pixels))
    analyst.keys("Ctrl+V")
    analyst.wait()
    QApplication.clipboard().clear()
    assert np.array_equal(analyst.canvas.pixels, pixels)


def test_a_dropped_file_opens_and_is_never_moved(analyst, photo):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(photo.path)])
    offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    shift = Qt.KeyboardModifier.ShiftModifier
    drop = QDropEvent(QPointF(300, 300), offered, data, LEFT, shift)
    for event in (QDragEnterEvent(QPoint(300, 300), offered, data, LEFT, PLAIN), drop):
        QApplication.sendEvent(analyst.window, event)
    analyst.wait()
    assert analyst.session.probe.current.picture.origin.path == photo.path
    assert drop.dropAction() == Qt.DropAction.CopyAction
