"""Files with several pictures or cameras, damage, and the recorder's clock."""

import ast
import re
from pathlib import Path

import numpy as np

import analyst_app
from tests.support import drawn
from tests.support.footage import write_video
from tests.support.stills import encoded, paged


def shown(analyst):
    return analyst.session.probe.current.picture.origin


def press(analyst, keys):
    analyst.keys(keys)
    analyst.wait()


def test_a_document_opens_at_its_face_and_offers_its_other_pages(analyst, inputs, tmp_path):
    analyst.open(photo=inputs / "photos/cover-page-first.tif")
    bar = analyst.probe.source_bar
    assert (shown(analyst).page, bar.places.currentText()) == (2, "2 of 2 pictures: page 2")
    press(analyst, "Alt+Left")
    assert (shown(analyst).page, len(analyst.session.probe.drafts)) == (1, 1)
    (tmp_path / "one.tif").write_bytes(paged("TIFF", drawn.draw(1)[0]))
    analyst.open(photo=tmp_path / "one.tif")
    assert not bar.isVisible()


def test_another_camera_is_shown_at_the_same_moment(analyst, inputs):
    analyst.open(photo=inputs / "video/two-cameras.mkv")
    analyst.probe.video.frame_box.setValue(40)
    analyst.wait()
    analyst.session.probe.find_faces()
    analyst.wait()
    press(analyst, "Alt+Down")
    assert (shown(analyst).stream, shown(analyst).frame) == (2, 40)
    assert analyst.probe.video.cameras.currentText() == "Camera 2 of 2"
    press(analyst, "Ctrl+Z")
    assert (shown(analyst).stream, analyst.probe.video.cameras.currentIndex()) == (None, 0)


def test_the_clock_the_assumed_shape_and_interlacing_follow_the_frame(analyst, inputs, tmp_path):
    def go(path, frame):
        analyst.open(photo=path)
        analyst.probe.video.frame_box.setValue(frame)
        analyst.wait()
        return analyst.probe.source_bar.facts.text()

    assert "2024-03-09 21:15:01" in go(inputs / "video/dahua.dav", 40)
    go(inputs / "video/interlacing-starts.h264", 19)
    press(analyst, ".")
    assert shown(analyst).field == "top"
    press(analyst, ",")
    assert shown(analyst).field is None
    squeezed = write_video(tmp_path / "2cif", [np.zeros((288, 704, 3), np.uint8)] * 2)
    assert "4:3 is assumed" in go(squeezed, 1)
    entries = analyst.probe.video.display_menu.actions()
    next(each for each in entries if each.text() == "Square pixels").trigger()
    analyst.wait()
    assert analyst.session.probe.current.picture.size == (704, 288)


def test_a_face_in_the_lost_part_is_not_searched(analyst, gallery, tmp_path):
    pixels, marks = drawn.draw(2, 1)
    content = encoded(pixels, "JPEG", quality=95)
    (tmp_path / "cut.jpg").write_bytes(content[: len(content) * 2 // 3])
    analyst.open(gallery, tmp_path / "cut.jpg", marks)
    assert "of the picture is lost" in analyst.probe.source_bar.facts.text()
    assert "reaches into the lost part" in analyst.probe.advice.text()
    assert analyst.session.search.result is None


def test_no_message_that_the_window_may_show_names_an_option():
    package = Path(analyst_app.__file__).parent
    # A report and a bundle tell their reader how to check them at a terminal.
    exempt = re.compile(r"cli/|report/case/reference|storage/case/bundle")
    named = [
        (path.name, node.value)
        for path in package.rglob("*.py")
        if not exempt.match(path.relative_to(package).as_posix())
        and "--" in (source := path.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if re.search(r"(?<![\w-])--[a-z]", node.value)
    ]
    assert named == []
