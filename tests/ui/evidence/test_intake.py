"""How evidence gets into a case, and how a probe stays out of one."""

import shutil
import threading
import zipfile

import pytest

from analyst_app.base.locations import demo_folder
from analyst_app.storage.case import Case, records
from analyst_app.ui.views.case import dialogs as case_dialogs
from analyst_app.ui.views.common import commands, intake
from analyst_app.ui.widgets import dialogs
from analyst_app.workflows.evidence.taking_in import intake as taking_in
from tests.support import drawn


@pytest.fixture
def stalled(monkeypatch):
    """A scan waits before each file until this is set, or it is cancelled."""
    go, admit = threading.Event(), taking_in.admit

    def slowly(case, offered, kept, progress):
        while not go.wait(0.002):
            progress("Copying", 0, 0)
        return admit(case, offered, kept, progress)

    monkeypatch.setattr(taking_in, "admit", slowly)
    return go


def test_a_drop_makes_a_case_and_more_can_follow_during_the_scan(analyst, disk, stalled, tmp_path):
    analyst.session.show_view("evidence")
    view = analyst.window.view("evidence")
    analyst.drop(disk / "till")
    stated = dict.fromkeys((case_dialogs.NUMBER, case_dialogs.EXAMINER, case_dialogs.REASON), "1")
    analyst.answer({**stated, case_dialogs.FOLDER: str(tmp_path / "new")}, wait=False)
    analyst.until(view.scan.running.isVisible)
    analyst.drop(disk / "door" / "clip.mp4")
    stalled.set()
    analyst.wait()
    assert [each.file.name for each in view.live.board.exhibits] == ["pair.png", "clip.mp4"]
    assert len(view.wall.cards.items) == 4 and not view.scan.isVisible()
    assert view.wall.no_network.isVisible()


def test_a_stopped_scan_is_resumed_only_once_its_paths_are_agreed(
    analyst, disk, stalled, tmp_path, monkeypatch
):
    session, asked = analyst.session, []
    session.adopt_case(Case.create(tmp_path / "first"))
    intake.add_evidence(session, analyst.window, [disk / "till"])
    view = analyst.window.view("evidence")
    analyst.until(lambda: session.case.current.history.every(records.Intake))
    session.scans.add([disk / "door"])
    session.adopt_case(Case.create(tmp_path / "second"))
    analyst.wait()
    assert len(session.case.current.history.entries) == 1 and not view.scan.isVisible()

    commands.open_folder(session, tmp_path / "first")
    analyst.wait()
    assert str(disk / "till") in view.scan.stopped.text()
    for agreed in (False, True):
        monkeypatch.setattr(dialogs, "confirm", lambda *q, a=agreed: asked.append(q[2]) or a)
        analyst.keys("F5")
        assert str(disk / "door") in asked.pop() and bool(session.scans.job) == agreed
    view.scan.cancel.click()
    analyst.wait()
    view.scan.give_up.click()
    analyst.wait()
    assert not view.scan.isVisible() and not session.case.current.history.exhibits


@pytest.mark.parametrize("kind", ["files", "folder", "zip"])
def test_several_pictures_are_not_taken_for_one_person_unasked(
    analyst, kind, tmp_path, monkeypatch
):
    files = [each.path for each in drawn.save_photos(tmp_path / "stills", 2)]
    with zipfile.ZipFile(tmp_path / "phone.zip", "w") as archive:
        for file in files:
            archive.write(file, file.relative_to(tmp_path))
    paths = {"files": files, "folder": [tmp_path / "stills"], "zip": [tmp_path / "phone.zip"]}[kind]
    session = analyst.session
    session.adopt_case(Case.create(tmp_path / "case"))
    for answer, views, scans in ((None, 0, 0), (intake.ONE_PERSON, 2, 0), (intake.TO_SORT, 2, 2)):
        monkeypatch.setattr(dialogs, "choose", lambda *_, answer=answer: answer)
        analyst.drop(*paths)
        analyst.wait()
        assert len(session.probe.drafts) == views
        assert len(session.case.current.history.every(records.Intake)) == scans


@pytest.mark.parametrize("take", [False, True])
def test_a_probe_enters_a_case_only_at_the_analysts_word(analyst, take, tmp_path, monkeypatch):
    photo = drawn.save_photo(tmp_path, 1)
    analyst.open(photo=photo.path, landmarks=photo.landmarks)
    Case.create(tmp_path / "case").close()
    monkeypatch.setattr(dialogs, "choose", lambda parent, title, question, *answers: answers[take])
    commands.open_folder(analyst.session, tmp_path / "case")
    analyst.wait()
    assert bool(analyst.session.case.current.history.exhibits) == take
    assert bool(analyst.session.probe.drafts) == take


@pytest.mark.parametrize("way", ["drop", "add a view"])
def test_the_demo_and_real_evidence_never_meet_in_a_case(analyst, way, tmp_path, monkeypatch):
    session, real = analyst.session, drawn.save_photo(tmp_path, 1)
    demo_folder().mkdir()
    sample = shutil.copy(real.path, demo_folder())
    analyst.open(photo=demo_folder() / sample, landmarks=real.landmarks)
    session.adopt_case(case := Case.create(demo_folder() / "case"), take_probe=True)
    if way == "drop":
        analyst.drop(real.path)
    else:
        monkeypatch.setattr(dialogs, "open_files", lambda *_: [real.path])
        intake.choose(session, analyst.window, add=True)
    analyst.wait()
    assert session.case.current is None and not case.history.exhibits
    assert [each.picture.origin.path for each in session.probe.drafts] == [real.path]


def test_faces_found_in_a_clip_in_search_stay_in_the_case(analyst, disk, tmp_path):
    analyst.session.adopt_case(case := Case.create(tmp_path / "case"))
    analyst.open(photo=disk / "door" / "clip.mp4")
    analyst.do("Ctrl+Shift+F")
    assert len(case.history.sorting.unknowns) == 2
