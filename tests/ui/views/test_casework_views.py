"""Compare and Case, driven with the mouse and keyboard."""

import math
import threading
import zipfile

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QCheckBox, QLabel, QPlainTextEdit

from analyst_app.evidence.picture import Adjustments
from analyst_app.session.reopen import reopen_case
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome, Support
from analyst_app.ui.views.case import CaseView, dialogs
from analyst_app.ui.views.compare import CompareView, opinions
from analyst_app.ui.views.one_to_one.choosing import PairDialog
from analyst_app.ui.views.one_to_one.scores import ScoresDialog
from analyst_app.ui.widgets import dialogs as file_dialogs
from analyst_app.ui.widgets.form import FormDialog
from analyst_app.workflows.case.examining.review import begin_second_review
from analyst_app.workflows.evidence import exhibits
from analyst_app.workflows.search.query import ProbeView
from tests.support.cases import build_case, overwrite, probe_view, search
from tests.support.drawn import build_gallery

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def result(tmp_path, session, settle):
    gallery = build_gallery(tmp_path, people=4, photos=(0, 1))
    session.gallery.adopt(gallery)
    settle(session.jobs)
    return search(gallery, probe_view(tmp_path))


@pytest.fixture
def case(tmp_path, session, result):
    """Open, with its first candidate reviewed by the examiner."""
    made = build_case(tmp_path, session.gallery.current, result)
    session.adopt_case(made, take_probe=True)
    session.search.show(result, 1)
    return made


@pytest.fixture
def shown(qtbot, session, settle):
    def show(kind):
        view = kind(session)
        qtbot.addWidget(view)
        view.resize(1290, 710)
        view.show()
        settle(session.jobs)
        return view

    return show


def answer(qtbot, parent, fields):
    form = [each for each in parent.findChildren(FormDialog) if each.isVisible()][-1]
    for name, text in fields.items():
        qtbot.keyClicks(form.fields[name], text)
    qtbot.mouseClick(form.agree, LEFT)
    return form


def click_cell(qtbot, checklist, component, column):
    cell = checklist.visualItemRect(checklist.item(component.number - 1, column))
    qtbot.mouseClick(checklist.viewport(), LEFT, pos=cell.center())


def all_text(view):
    tables = view.tabs.searches, view.tabs.comparisons, view.tabs.evidence, view.tabs.log
    rows = [table.rows.row(row) for table in tables for row in range(len(table.rows.items))]
    labels = [each.text() for each in view.findChildren(QLabel)]
    return str([rows, labels, view.findChild(QPlainTextEdit).toPlainText()]).lower()


def test_originals_are_untouched_and_move_together(tmp_path, qtbot, session, result, shown):
    plain, turned = probe_view(tmp_path), Adjustments(gamma=2, quarter_turns=1)
    landmarks = turned.to_adjusted(plain.landmarks, plain.picture.size)
    session.search.show(
        search(session.gallery.current, ProbeView(plain.picture, landmarks, {}, turned))
    )
    view = shown(CompareView)
    probe, candidate = view.probe.pane, view.candidate.pane
    assert np.array_equal(probe.pixels, plain.picture.pixels)
    assert view.probe.look.adjustments.gamma == 2
    assert candidate.shown.original.origin.sha256 == session.candidates.selected.known.sha256
    assert view.candidate.strip.count() == 2

    def eyes(pane):
        marks = pane.shown.landmarks
        return pane.to_widget(marks.right_eye), pane.to_widget(marks.left_eye)

    view.photos.level.trigger()
    for right, left in map(eyes, (probe, candidate)):
        assert right.y() == pytest.approx(left.y())
        assert right.x() < left.x()
    before = eyes(probe)[0], eyes(candidate)[0]
    probe.zoom_by(2, QPointF(50, 60))
    for old, new in zip(before, (eyes(probe)[0], eyes(candidate)[0]), strict=True):
        assert math.dist(new.toTuple(), (old * 2 - QPointF(50, 60)).toTuple()) < 1.1
    view.photos.linked.trigger()
    still = candidate.viewport
    qtbot.keyClick(probe, Qt.Key.Key_Left)
    assert candidate.viewport == still


def test_a_review_from_new_case_to_reopening(tmp_path, qtbot, session, result, shown, settle):
    session.search.show(result)
    view = shown(CompareView)
    dialogs.new_case(session, view)
    form = view.findChild(FormDialog)
    qtbot.keyClicks(form.fields[dialogs.NUMBER], "../x")
    assert form.text(dialogs.FOLDER).endswith("case-x")
    assert not form.agree.isEnabled()
    form.fields[dialogs.FOLDER].clear()
    form.findChild(QCheckBox).click()
    folder = tmp_path / "made"
    answer(qtbot, view, {dialogs.EXAMINER: "E", dialogs.REASON: "R", dialogs.FOLDER: str(folder)})
    settle(session.jobs)

    findings, pane = view.findings, view.candidate.pane
    click_cell(qtbot, findings.checklist, FacialComponent.EARS, 3)
    place = QPoint(200, 240)
    point = pane.to_photo(QPointF(place))
    for spot in (place, QPoint(150, 200), QPoint(152, 201)):  # The third takes the second away.
        qtbot.mouseClick(pane, LEFT, pos=spot)
        settle(session.jobs)
    qtbot.keyClicks(findings.note, "<b>lobe</b>")
    click_cell(qtbot, findings.checklist, FacialComponent.SCARS, 1)
    qtbot.keyClick(findings.checklist, Qt.Key.Key_N)
    qtbot.mouseClick(findings.buttons[Outcome.EXCLUDED], LEFT)
    answer(qtbot, view, {dialogs.REASONS: "Ears differ"})
    view.search_decisions[Outcome.NO_VIABLE_CANDIDATE].trigger()
    answer(qtbot, view, {})
    qtbot.keyClicks(findings.note, "half typed")
    session.adopt_case(None)
    settle(session.jobs)

    reopen_case(session, folder)
    settle(session.jobs)
    ears, scars = (
        findings.observations[each] for each in (FacialComponent.EARS, FacialComponent.SCARS)
    )
    assert (ears.finding, ears.note) == (Finding.DIFFERENT, "<b>lobe</b>")
    assert (scars.finding, scars.note) == (Finding.NOT_VISIBLE, "half typed")
    assert [mark.point for _, mark in pane.marks] == [pytest.approx(point, abs=0.01)]
    assert findings.buttons[Outcome.EXCLUDED].isChecked()
    assert view.search_outcome.text() == "No viable candidate"
    roles = [each.role for each in session.case.current.history.kept_files.values()]
    assert roles == ["probe", "gallery photo"]


def test_only_photos_that_were_shown_are_kept(qtbot, session, case, shown, settle):
    view = shown(CompareView)
    view.candidate.strip.setCurrentRow(1)
    settle(session.jobs)
    assert len(case.history.every(records.PhotoReviewed)) == 2
    view.hide()
    session.candidates.select(session.candidates.shown[2].person_id)
    settle(session.jobs)
    assert len(case.history.every(records.PhotoReviewed)) == 2


def test_a_mirrored_side_is_marked_on_the_file_recorded_and_exported(
    tmp_path, qtbot, session, case, shown, settle, monkeypatch
):
    monkeypatch.setattr(file_dialogs, "save_file", lambda _, title, name, kinds: tmp_path / name)
    view = shown(CompareView)
    pane, eye = view.probe.pane, view.probe.pane.shown.landmarks.right_eye
    before = pane.to_widget(eye)
    view.probe.mirror.trigger()
    view.probe.tone.sliders["gamma"].setValue(180)
    click_cell(qtbot, view.findings.checklist, FacialComponent.EYES, 1)
    qtbot.mouseClick(pane, LEFT, pos=QPoint(round(pane.width() - before.x()), round(before.y())))
    view.exports[0].trigger()
    settle(session.jobs)
    (mark,) = view.findings.observations[FacialComponent.EYES].marks
    assert mark.point == pytest.approx(eye, abs=1)
    look = next(case.history.backwards(records.Displayed)).look
    assert (look.mirrored, look.adjustments.gamma) == (True, 1.8)
    assert case.history.head.record.kind == "comparison chart"
    assert (tmp_path / "comparison-chart.png").read_bytes().startswith(b"\x89PNG")
    assert shown(CompareView).probe.pane.mirrored


def test_one_to_one_from_the_probes_features_to_a_graded_opinion_and_scores(
    qtbot, session, case, shown, settle
):
    view = shown(CompareView)
    view.one_to_one.trigger()
    settle(session.jobs)
    chooser = view.findChild(PairDialog)
    assert not chooser.go.isEnabled()
    chooser.probe_source.setCurrentText("Unknown A")
    chooser.known_source.setCurrentIndex(1)
    qtbot.waitUntil(chooser.go.isEnabled)
    view.probe_first.trigger()
    qtbot.mouseClick(chooser.go, LEFT)
    settle(session.jobs)
    assert view.candidate.pane.shown is None and not view.scores.isEnabled()
    click_cell(qtbot, view.findings.analysis.checklist, FacialComponent.EARS, 3)
    view.findings.analysis.done.trigger()
    settle(session.jobs)
    assert (view.candidate.title.text(), view.candidate.strip.count()) == ("person-000", 2)
    assert "not in probe" in view.findings.checklist.item(FacialComponent.EARS.number - 1, 1).text()

    view.findings.grades.menu().actions()[-1].trigger()
    answer(qtbot, view, {})
    view.scores.trigger()
    settle(session.jobs)
    assert "too small" in view.findChild(ScoresDialog).figure.text()
    review = view.findings.judging.review(case.history)
    assert review.opinion(None).record.verdict == (Outcome.EXCLUDED, Support.STRONG_DIFFERENT)
    assert (review.basis.unknown, len(review.scores)) == (1, 1)
    session.review.set_blind(True)
    assert view.candidate.title.text() == "Known person" and not view.scores.isEnabled()
    session.adopt_case(None)
    assert session.comparing.pair is None


def test_what_is_set_aside_asks_for_no_opinion(session, case, shown, settle):
    view = shown(CompareView)
    (exhibit,) = case.history.exhibits
    session.case.record(lambda case: exhibits.withdraw(case, exhibit, "Wrong shop"))
    settle(session.jobs)
    assert view.findings.opinion.text().startswith("Set aside")
    asking = *view.findings.buttons.values(), view.search_outcome
    assert not any(each.isEnabled() for each in asking)


def test_a_missing_original_is_said_and_cannot_be_marked(session, case, shown):
    candidate = session.candidates.shown[1].known
    session.gallery.current.photo(candidate.photo_id).origin.path.unlink()
    session.candidates.select(candidate.person_id)
    view = shown(CompareView)
    assert "only the gallery's crop" in view.notice.text()
    assert view.candidate.pane.shown.key is None


def test_a_second_reviewer_sees_no_name_and_no_first_opinion(
    qtbot, session, case, result, shown, settle
):
    view, compare = shown(CaseView), shown(CompareView)
    qtbot.keyClicks(view.sidebar.draft, "Surely him\r")
    settle(session.jobs)
    secrets = ("person-002", "investigative lead", "surely him")
    assert all(secret in all_text(view) for secret in secrets)
    assert compare.probe.pane.marks and view.tabs.log.chosen is case.history.entries[-1]

    qtbot.mouseClick(compare.findings.buttons[Outcome.LEAD], LEFT)
    compare.findChild(FormDialog).reject()
    compare.findings.checklist.selectRow(8)
    compare.probe.mirror.trigger()
    view.second.trigger()
    form = answer(qtbot, view, {dialogs.REVIEWER: "A. Examiner"})
    assert "someone else" in form.problem.text()
    begun = threading.Event()  # A slow disk: the screen changes before the log does.
    session.case.record(lambda case: begun.wait())
    answer(qtbot, view, {dialogs.REVIEWER: " II"})
    session.candidates.select(result.candidates[0].person_id)
    begun.set()
    settle(session.jobs)
    session.candidates.select(result.candidates[0].person_id)
    settle(session.jobs)
    assert not any(secret in all_text(view) for secret in secrets)
    assert not view.report.isEnabled()
    assert not (compare.findings.observations or compare.probe.pane.marks)
    assert not any(each.isChecked() for each in compare.findings.buttons.values())
    assert compare.focusWidget() is compare.findings.checklist
    assert not (compare.findings.checklist.component or compare.probe.pane.mirrored)
    labels = " ".join(each.text() + each.toolTip() for each in compare.findChildren(QLabel))
    assert not any(secret in labels for secret in (*secrets, "0.png", "1.png"))
    lineup = [view.tabs.comparisons.rows.row(at) for at in range(4)]
    assert view.tabs.comparisons.isVisible() and len(view.tabs.evidence.rows.items) == 1
    assert view.tabs.comparisons.currentIndex().row() == 0
    assert [each[2] for each in lineup] == [f"Candidate {letter}" for letter in "ABCD"]
    assert len({(*each[:2], *each[3:]) for each in lineup}) == 1

    compare.findings.decisions[Outcome.INCONCLUSIVE].trigger()
    answer(qtbot, compare, {})
    qtbot.mouseClick(compare.second_review.end, LEFT)
    settle(session.jobs)
    said = next(case.history.backwards(records.Opinion))
    assert said.reviewer == records.Reviewer("A. Examiner II", second=True, blind=True)
    assert "II: inconclusive" in compare.findings.opinion.text() and view.report.isEnabled()
    assert view.tabs.comparisons.rows.row(0)[4].startswith("Disputed · A. Examiner: ")

    assert "disagree" in compare.dispute.text() and "Unknown A" in view.disputes.text()
    compare.resolve.trigger()
    answer(qtbot, compare, {opinions.RESOLVER: "Chief", dialogs.REASONS: "Too small"})
    settle(session.jobs)
    assert "Chief: inconclusive" in compare.dispute.text() and not view.disputes.text()


def test_a_nameless_examiner_is_asked_at_the_first_opinion(
    tmp_path, qtbot, session, result, shown, settle
):
    session.search.show(result)
    session.adopt_case(Case.create(tmp_path / "bare"), take_probe=True)
    view = shown(CompareView)
    view.findings.decisions[Outcome.LEAD].trigger()
    answer(qtbot, view, {dialogs.EXAMINER: "Late", dialogs.REASONS: "A scar"})
    settle(session.jobs)
    assert session.case.current.history.head.record.reviewer.name == "Late"


def test_repeat_export_and_verify(tmp_path, session, case, shown, settle, monkeypatch):
    monkeypatch.setattr(file_dialogs, "save_file", lambda _, title, name, kinds: tmp_path / name)
    view = shown(CaseView)

    def said_after(action):
        action.trigger()
        settle(session.jobs)
        return view.notice.text()

    assert said_after(view.repeat) == "Search 1 gave the same list."
    assert "Saved" in said_after(view.report)
    assert (tmp_path / "case-2027-014-report.pdf").read_bytes().startswith(b"%PDF")
    said_after(view.bundle)
    assert "report.pdf" in zipfile.ZipFile(tmp_path / "case-2027-014-disclosure.zip").namelist()
    assert "disclosure bundle" in view.tabs.log.rows.row(0)[-1]
    assert "is intact" in said_after(view.verify)
    probe = next(iter(case.history.kept_files.values())).file
    overwrite(case.folder / probe, b"x")
    assert f"{probe} has changed" in said_after(view.verify)
    assert "nothing was exported" in said_after(view.report)


def test_the_save_dialog_is_consent_to_replace_but_nothing_goes_into_a_gallery(
    tmp_path, qtbot, session, case, shown, settle, monkeypatch
):
    view, gallery = shown(CaseView), session.gallery.current.folder
    (earlier := tmp_path / "report.pdf").write_text("earlier")
    for path in (earlier, gallery / "report.pdf"):
        monkeypatch.setattr(file_dialogs, "save_file", lambda *_, path=path: path)
        view.report.trigger()
        settle(session.jobs)
    assert earlier.read_bytes().startswith(b"%PDF") and "inside the gallery" in view.notice.text()

    dialogs.new_case(session, view)
    view.findChild(FormDialog).fields[dialogs.FOLDER].setText(str(gallery / "case"))
    view.findChild(FormDialog).fields[dialogs.FOLDER].setModified(True)
    form = answer(qtbot, view, {dialogs.NUMBER: "7", dialogs.EXAMINER: "E", dialogs.REASON: "R"})
    settle(session.jobs)
    assert "inside the gallery" in form.problem.text() and not (gallery / "case").exists()


def test_a_comparison_is_opened_from_the_case(session, case, result, shown, settle):
    asked = []
    session.view_requested.connect(asked.append)
    session.candidates.select(result.candidates[3].person_id)
    view = shown(CaseView)
    view.tabs.setCurrentIndex(1)
    view.open.trigger()
    settle(session.jobs)
    assert (asked, session.candidates.selected.label) == (["compare"], "person-002")
    assert len(case.history.runs) == 1


def test_a_photo_that_arrives_during_a_handover_logs_nothing_for_the_new_reviewer(
    session, case, shown, settle
):
    compare = shown(CompareView)
    settle(session.jobs)
    compare.probe.mirror.trigger()
    settle(session.jobs)
    begin_second_review(case, "B. Second")  # In the log, but not yet on the screen.
    compare.candidate.mirror.trigger()
    settle(session.jobs)
    logged = [each.record for each in case.history.every(records.Displayed)]
    assert {each.reviewer.second for each in logged if each.look.mirrored} == {False}
