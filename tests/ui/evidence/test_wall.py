"""Sorting faces on the wall, and stating what is known of the exhibits."""

from contextlib import closing
from dataclasses import replace

import pytest

from analyst_app.evidence.video import Video
from analyst_app.storage.case import Case, records
from analyst_app.ui.views.common import thumbnails
from analyst_app.ui.views.evidence import exhibits
from analyst_app.ui.views.evidence.view import EXHIBITS, UNKNOWNS
from analyst_app.workflows.evidence import curating
from analyst_app.workflows.evidence.pictures import ExhibitReader
from analyst_app.workflows.evidence.taking_in.triage import triage
from analyst_app.workflows.search.query import ProbeView
from tests.support import wall
from tests.support.sample import sample_view


def titles(view):
    return [each.label.removeprefix("Unknown ") for each in view.wall.cards.items]


def test_unknowns_are_named_merged_split_and_dismissed_with_undo(analyst, view):
    cards, panel = view.wall.cards, view.wall.side.one
    assert titles(view) == ["A", "B", "C", "D"]
    cards.choose([0, 1])
    analyst.do("Ctrl+Shift+M")
    assert "in one picture (clip.mp4" in analyst.messages[-1]
    cards.choose([0, 2])
    analyst.do("Ctrl+Shift+M")
    assert titles(view) == ["A", "B", "D"]
    assert [lane.title for lane in panel.entry.bars] == ["door", "till"]
    analyst.keys("F2")
    analyst.answer({"Name": "<b>cap</b>"})
    assert titles(view)[0] == "A (<b>cap</b>)"

    analyst.click(panel.chart.groove(1).center(), panel.chart)
    analyst.wait()
    assert panel.viewer.caption.text() == "Exhibit 2, pair.png"
    analyst.do("Ctrl+Shift+S")
    assert (titles(view)[1:], panel.entry.title) == (["B", "D", "E"], "Unknown E")
    analyst.do("Del")
    assert titles(view)[1:] == ["B", "D"]
    analyst.do("Ctrl+Shift+D")
    cards.choose([3])
    analyst.do("Shift+Del")
    assert view.live.board.dismissed == 0
    for _ in range(5):
        analyst.do("Ctrl+Z")
    assert titles(view) == ["A", "B", "C", "D"] and not view.undo.isEnabled()


def test_a_frame_is_stepped_cut_and_marked(analyst, view):
    viewer = view.wall.side.one.viewer
    canvas = viewer.canvas
    assert {each.tag: each.followed for each in canvas.faces} == {"A": True, "B": False}
    viewer.slider.setValue(0)
    analyst.wait()
    assert not viewer.cut.isEnabled()
    for _ in range(3):
        analyst.keys(".")
    analyst.wait()
    other = next(each for each in canvas.faces if each.tag == "B")
    analyst.click(canvas.box_of(other).center(), canvas)
    analyst.wait()
    assert (view.wall.side.who.text(), viewer.reader.shot.picture.origin.frame) == ("Unknown B", 3)
    analyst.do("Ctrl+Shift+X")
    assert view.wall.side.who.text() == "Unknown E"
    assert view.wall.side.seen.text() == f"{wall.FRAMES - 3} sightings in clip.mp4"

    analyst.keys("Ctrl+Shift+A")
    for point in ((130, 150), (160, 150)):
        analyst.click(canvas.to_widget(point), canvas)
    viewer.as_own.click()
    analyst.wait()
    assert "not one person" in analyst.messages[-1]
    viewer.as_new.click()
    analyst.wait()
    assert view.wall.side.who.text() == "Unknown F" and not canvas.marking
    assert {each.tag for each in canvas.faces} == {"A", "E", "F"}


def test_a_face_that_was_marked_and_then_scanned_shows_once_and_moves_as_one(
    analyst, view, disk, tmp_path
):
    with ExhibitReader(scanned := analyst.session.case.current) as reader:
        track = scanned.history.sorting.tracks[0]
        marked = reader.view_at(track, track.sightings[-1])
    case = Case.create(tmp_path / "marked")
    curating.add_face(case, marked)
    triage(case, [disk], also=list(case.history.exhibits))
    analyst.session.adopt_case(case)
    analyst.wait()
    assert view.wall.side.seen.text().startswith(f"{wall.FRAMES} sightings")
    (stay,) = view.wall.cards.items[0].stays
    assert len(view.wall.side.one.viewer.canvas.faces) == 2

    assert curating.cut(case, stay.number, 3) == case.history.sorting.owners[0]
    curating.undo(case)
    curating.merge(case, [1, 3])
    assert curating.split(case, [stay.number]) == case.history.sorting.owners[0]


def test_exhibits_are_described_together_withdrawn_and_reinstated(analyst, view):
    tab, history = view.exhibits, lambda: analyst.session.case.current.history
    view.tabs.setCurrentIndex(EXHIBITS)
    assert "notes.txt is not a photo" in tab.refused.rows.row(0)[1]
    tab.table.selectAll()
    analyst.keys("F2")
    form = analyst.answer({exhibits.START: "03/04/2026 10:00:00"})
    assert "is not a clock reading" in form.problem.text()
    analyst.answer({exhibits.START: "2026-04-03 10:00:00", exhibits.OFFSET: "-1:00:00"})
    assert [each.camera for each in history().exhibits.values()] == ["door", "till"]
    assert len(tab.chosen) == 2
    (lane,) = view.live.board.entries[0].bars
    assert lane.ends[0] == "2026-04-03 09:00:00"

    tab.table.selectRow(1)
    analyst.do("Del")
    analyst.answer({exhibits.REASON: "Another shop"})
    assert "Withdrawn: Another shop" in tab.table.rows.row(1)
    view.tabs.setCurrentIndex(UNKNOWNS)
    assert titles(view) == ["A", "B"]
    view.tabs.setCurrentIndex(EXHIBITS)
    analyst.do("Shift+Del")
    assert len(titles(view)) == 4 and history().every(records.Reinstated)


def test_a_recorders_own_clock_is_listed(analyst, view, inputs):
    with ExhibitReader(case := analyst.session.case.current) as reader:
        marks = reader.view(case.history.sorting.tracks[0].faces[0]).landmarks
    with closing(Video(inputs / "video" / "dahua.dav")) as video:
        face = ProbeView(video.picture(40), marks)
    analyst.session.case.record(lambda case: curating.add_face(case, face))
    analyst.wait()
    assert view.exhibits.table.rows.row(2)[5].startswith("2024-03-09 21:1")


def test_a_read_only_case_says_why_nothing_can_be_sorted(analyst, view, case_folder, monkeypatch):
    assert not view.locked.text()
    monkeypatch.setattr(Case, "writable", False)
    analyst.session.adopt_case(Case.open(case_folder))
    analyst.wait()
    assert "read-only" in view.locked.text() and not view.wall.side.steps.name.isEnabled()


def test_a_large_wall_reads_only_the_faces_in_sight(analyst, view, monkeypatch):
    case, read = analyst.session.case.current, []
    derived = case.files.derived
    monkeypatch.setattr(case.files, "derived", lambda name: read.append(name) or derived(name))
    analyst.session.case.record(lambda case: wall.multiply(case, 500, 250))
    analyst.wait()
    assert len(titles(view)) == 254 and 0 < len(read) < 60


@pytest.mark.parametrize("black", [0, 150], ids=["night", "haze"])
def test_a_faint_face_can_be_made_out_on_its_card_and_is_labelled(
    analyst, view, monkeypatch, black
):
    lit = sample_view(3, 5).cut()
    faint = replace(lit, pixels=lit.pixels // 10 + black)
    monkeypatch.setattr(thumbnails, "restore_face", lambda case, crop: faint)
    faces = thumbnails.Thumbnails(analyst.session, view)
    faces.of("crop")
    analyst.wait()
    image = faces.of("crop")
    levels = [image.pixelColor(x, y).value() for x in range(30, 70) for y in range(40, 90)]
    assert max(levels) - min(levels) > 80
    assert image.pixelColor(0, image.height() - 1).value() == 255
