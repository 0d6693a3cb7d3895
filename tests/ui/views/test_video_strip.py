import pytest
from PySide6.QtCore import QPoint, Qt

from analyst_app.ui.views.video import VideoStrip
from tests.support.footage import counting, number_in, scene, write_video
from tests.support.sample import sample_entry, sample_gallery
from tests.support.window import Analyst

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("strip") / "clip.mp4", counting(101))


@pytest.fixture
def strip(qtbot, jobs, settle, clip):
    made = VideoStrip(jobs)
    made.shown, made.problems = [], []
    made.picture_changed.connect(made.shown.append)
    made.failed.connect(made.problems.append)
    qtbot.addWidget(made)
    made.resize(520, 80)
    made.show()
    made.open(clip)
    settle(jobs)
    return made


def on_screen(strip):
    picture = strip.shown[-1]
    assert number_in(picture.pixels) == picture.origin.frame == strip.frame_box.value()
    return picture.origin.frame


def test_stepping_typing_and_dragging_reach_exact_frames(strip, qtbot, jobs, settle):
    assert on_screen(strip) == 0
    for step in (strip.back, *[strip.forward] * 5, strip.back):
        step.trigger()
    settle(jobs)
    assert on_screen(strip) == 4
    strip.frame_box.selectAll()
    qtbot.keyClicks(strip.frame_box, "77\r")
    settle(jobs)
    assert (on_screen(strip), strip.time.text()) == (77, "0:00:03.080")
    qtbot.mouseClick(strip.timeline, LEFT, pos=QPoint(round(strip.timeline.x_of(31)), 8))
    qtbot.keyClick(strip.timeline, Qt.Key.Key_Right)
    settle(jobs)
    assert on_screen(strip) == 32


def test_a_grip_bounds_the_scan(strip, qtbot):
    timeline = strip.timeline
    start, end = (QPoint(round(timeline.x_of(frame)), 24) for frame in (100, 60))
    qtbot.mousePress(timeline, LEFT, pos=start)
    qtbot.mouseMove(timeline, end)
    qtbot.mouseRelease(timeline, LEFT, pos=end)
    assert timeline.span == range(61)


def test_playing_stops_at_the_last_frame(strip, qtbot, jobs, settle):
    strip.player.go_to(95)
    strip.play.trigger()
    qtbot.waitUntil(lambda: not strip.player.playing)
    settle(jobs)
    assert on_screen(strip) == 100


def test_shape_and_field_are_recorded_with_the_picture(strip, jobs, settle):
    choices = {choice.text(): choice for choice in strip.display_menu.actions()}
    choices["Shape 4:3"].trigger()
    choices["Bottom field only"].trigger()
    settle(jobs)
    picture = strip.shown[-1]
    assert (picture.size, picture.origin.aspect) == ((160, 120), 4 / 3)
    assert picture.origin.field == "bottom"


def test_an_impossible_shape_is_refused_once_and_dropped(strip, jobs, settle):
    strip.player.set_display(None, 500)
    settle(jobs)
    strip.forward.trigger()
    settle(jobs)
    assert (len(strip.problems), on_screen(strip)) == (1, 1)


def test_nothing_of_the_last_video_arrives_after_another_is_opened(strip, jobs, settle, tmp_path):
    (tmp_path / "cut.mp4").write_bytes(b"\0\0\0\x18ftypisom")
    strip.shown.clear()
    strip.player.go_to(90)
    strip.find_faces.trigger()
    strip.open(tmp_path / "cut.mp4")
    settle(jobs)
    assert (strip.shown, strip.scan, strip.isEnabled()) == ([], None, False)
    assert "cut.mp4 is a truncated or damaged video" in strip.problems[0]


def test_a_face_pulled_from_a_video_finds_its_person(qapp, tmp_path):
    sample_gallery(tmp_path, 6).close()
    left, right = (sample_entry(person, 2).read().pixels for person in (1, 3))
    frames = (scene((left, 10 + 2 * n, 20), (right, 210 - n, 60)) for n in range(6))
    analyst = Analyst()
    try:
        analyst.open(tmp_path / "gallery", write_video(tmp_path / "clip.mp4", frames))
        analyst.keys("Ctrl+Shift+F")
        analyst.wait()
        tracks = analyst.probe.video.tracks
        for row, person in enumerate((1, 3)):
            analyst.click(tracks.visualItemRect(tracks.item(row)).center(), tracks.viewport())
            analyst.wait()
            assert analyst.first == sample_entry(person).subject
            assert len({view.picture.origin.frame for view in analyst.session.probe.views}) == 5
        assert analyst.messages == []
    finally:
        analyst.close()
