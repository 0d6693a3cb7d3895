"""Who is selected, and what happens to them, seen only through keys and what is on screen."""

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def selected(analyst):
    analyst.wait()
    return analyst.results.detail.name.text()


def test_the_selection_stays_with_its_person_through_another_search(searched):
    for _ in range(3):
        searched.keys("Ctrl+PgDown")
        before = selected(searched)
        searched.keys("F5")
        assert selected(searched) == before


def test_the_selection_does_not_point_out_a_known_face_in_blind_review(searched):
    for steps in (1, 2):  # One of the two may come first in the shuffle anyway.
        for keys in (*["Ctrl+PgDown"] * steps, "Ctrl+B"):
            searched.keys(keys)
        assert selected(searched) == "Candidate A"
        searched.keys("Ctrl+B")


def test_a_stray_enter_at_the_removal_question_erases_nobody(searched):
    asked = []

    def decline():
        asked.append(box := QApplication.activeModalWidget())
        QTest.keySequence(box, "Return")

    searched.window.show_view("gallery")
    remove = searched.window.view("gallery").people.person.remove
    searched.until(remove.isEnabled)
    QTimer.singleShot(0, decline)
    remove.trigger()
    searched.wait()
    assert asked and "4 people" in searched.window.status.gallery.text()
