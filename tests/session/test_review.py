import re
from pathlib import Path

from analyst_app import ui
from analyst_app.storage.case import Case
from analyst_app.workflows.case.recording import add_note


def test_blind_candidates_have_no_name_rank_or_score(searched):
    presented = searched.candidates
    ranked = [each.person_id for each in presented.shown]
    assert [each.known.rank for each in presented.shown] == [1, 2, 3, 4]
    presented.step(1)
    searched.review.set_blind(True)
    assert presented.result is None
    assert [(each.label, each.known) for each in presented.shown] == [
        (f"Candidate {letter}", None) for letter in "ABCD"
    ]
    assert presented.selected is presented.shown[0]
    searched.review.set_blind(False)
    assert [each.person_id for each in presented.shown] == ranked


def test_a_blind_case_holds_back_its_log_and_notes(searched, settle, tmp_path):
    searched.adopt_case(case := Case.create(tmp_path / "case"), take_probe=True)
    searched.case.record(lambda case: add_note(case, "Surely person-002"))
    settle()
    whole = searched.review.present(case.history)
    assert whole.is_whole and whole.log and whole.notes and not searched.candidates.judging.blind
    searched.review.set_blind(True)
    blind = searched.review.present(case.history)
    assert not (blind.is_whole or blind.log or blind.notes)
    assert searched.candidates.judging.blind


def test_no_view_reads_the_mode_or_the_unscreened_result():
    readers = [
        path.name
        for path in Path(ui.__file__).parent.rglob("*.py")
        if re.search(r"(review\.blind|search\.result)\b", path.read_text(encoding="utf-8"))
    ]
    assert readers == ["menus.py"]  # The switch itself.
