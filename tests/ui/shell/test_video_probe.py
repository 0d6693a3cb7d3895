"""Frames of a video as the probe."""

import pytest

from analyst_app.session.reopen import reopen_case
from analyst_app.storage.case import Case
from tests.support import drawn
from tests.support.footage import write_video


@pytest.fixture
def watching(analyst, gallery, tmp_path):
    """Frames 0 and 1 show person 1; frames 2 and 3 show person 3."""
    frames = [drawn.draw(person, 1)[0] for person in (1, 1, 3, 3)]
    write_video(tmp_path / "clip.mp4", frames)
    analyst.open(gallery, tmp_path / "clip.mp4")
    return analyst


def mark(analyst, person):
    marks = drawn.draw(person, 1)[1]
    analyst.click_point(marks.right_eye)
    analyst.click_point(marks.left_eye)
    analyst.wait()


def step(analyst, frames):
    for _ in range(frames):
        analyst.keys(".")
        analyst.wait()


def searched_frames(analyst):
    return [view.picture.origin.frame for view in analyst.session.search.result.query.views]


def test_two_people_in_one_video_are_not_pooled_by_accident(watching):
    mark(watching, 1)
    assert watching.first == drawn.subject(1)
    step(watching, 2)
    assert watching.session.search.result is None
    mark(watching, 3)
    assert (watching.first, searched_frames(watching)) == (drawn.subject(3), [2])


def test_another_frame_is_pooled_when_asked_for(watching):
    mark(watching, 1)
    watching.keys("Ctrl+Shift+N")
    step(watching, 1)
    mark(watching, 1)
    assert (watching.first, searched_frames(watching)) == (drawn.subject(1), [0, 1])

    watching.wheel(watching.canvas.to_widget((2, 2)), 20)
    watching.session.probe.choose(0)
    eye = watching.canvas.to_widget(watching.canvas.points[0])
    assert watching.canvas.rect().contains(eye.toPoint())


def test_undo_returns_to_the_marked_frame(watching):
    mark(watching, 1)
    step(watching, 2)
    watching.keys("Ctrl+Z")
    watching.wait()
    assert searched_frames(watching) == [watching.probe.video.frame_box.value()] == [0]


def test_a_photo_replaces_the_video(watching, photo):
    watching.open(photo=photo.path, landmarks=photo.landmarks)
    assert not watching.probe.video.isVisible()
    assert searched_frames(watching) == [None]


def test_a_reopened_case_brings_back_the_timeline_at_the_marked_frame(watching, tmp_path):
    session = watching.session
    session.adopt_case(Case.create(tmp_path / "case", "7", "Examiner", "A reason"), take_probe=True)
    step(watching, 2)
    mark(watching, 3)
    session.adopt_case(None)
    watching.wait()
    (tmp_path / "clip.mp4").unlink()
    reopen_case(session, tmp_path / "case")
    watching.wait()
    assert searched_frames(watching) == [watching.probe.video.frame_box.value()] == [2]
    assert len(session.case.current.history.runs) == 1
    step(watching, 1)
    mark(watching, 3)
    assert (watching.first, searched_frames(watching)) == (drawn.subject(3), [3])
    assert (len(session.case.current.history.kept_files), watching.messages) == (1, [])
