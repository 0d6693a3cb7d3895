"""Searching for everybody, finding one person, and rechecking, and what a review hides of them."""

import shutil
from types import SimpleNamespace
from unittest.mock import Mock

from PySide6.QtWidgets import QWidget

from analyst_app.base.errors import Unreachable
from analyst_app.report.case import summary
from analyst_app.session.evidence import newcomers
from analyst_app.session.reopen import open_unknown
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.storage.gallery import Condition, Gallery
from analyst_app.ui.views.evidence import wanted
from analyst_app.ui.views.evidence.view import ALERTS
from analyst_app.ui.widgets import dialogs, preferences
from analyst_app.workflows.case.examining.review import begin_second_review
from analyst_app.workflows.evidence import curating, exhibits, look_alikes
from analyst_app.workflows.evidence.search_all import standings
from analyst_app.workflows.gallery.copying import copy_gallery
from analyst_app.workflows.gallery.people import edit_record
from analyst_app.workflows.search.searcher import Searcher
from tests.support import drawn
from tests.support.people import enrol, row
from tests.support.sample import sample_entry
from tests.ui.shell.test_every_view import words


def all_words(view):
    return "\n".join(text for each in view.findChildren(QWidget) for text in words(each))


def lead_on_selected(analyst):
    judging = analyst.session.candidates.judging
    analyst.session.case.record(lambda case: judging.decide(case, Outcome.LEAD, "A scar"))
    analyst.wait()


def test_search_all_sorts_the_wall_and_a_review_sees_none_of_it(
    analyst, view, gallery, monkeypatch
):
    session, name = analyst.session, sample_entry(1).subject
    session.case.record(lambda case: curating.dismiss(case, [1, 4]))
    analyst.do("Ctrl+Return")
    assert view.search_all.offers["gallery"].isVisible()
    session.gallery.open(gallery)
    analyst.wait()
    session.search.set_options(where=(Condition.parse("Sex=male"),))
    monkeypatch.setattr(Searcher, "_lacking_network", lambda _: "the network N")
    analyst.do("Ctrl+Return")
    assert not session.case.current.history.runs
    view.search_all.offers["without"].click()
    analyst.wait()
    first, second = view.wall.cards.items
    assert (first.spoken, second.title) == (f"Unknown C. Stands out: {name}", "Unknown B")
    assert "2 searches have about a 1 in 50 chance" in view.wall.by_chance.text()
    assert "filter does not apply" in view.search_all.text()
    assert [run.search.where for run in session.case.current.history.runs] == [(), ()]

    analyst.do("Ctrl+D")
    assert (analyst.window.page, analyst.first) == ("search", name)
    assert analyst.results.belonging.words.text() == "Search 2 is for Unknown C."
    lead_on_selected(analyst)
    session.case.record(lambda case: curating.name(case, 3, "the suspect"))
    analyst.results.belonging.link.click()
    analyst.wait()
    secrets = (f"Lead: {name}", "the suspect", "stands out for")
    assert all(secret in all_words(view) for secret in secrets)
    session.review.set_blind(True)
    assert not view.wall.cards.items  # At once, and not only when the next board is ready.
    for begin in (lambda: None, lambda: _hand_over(session)):
        begin()
        analyst.wait()
        assert [each.title for each in view.wall.cards.items] == ["Unknown B", "Unknown C"]
        assert not any(secret in all_words(analyst.window) for secret in secrets)
        steps = view.wall.side.steps
        assert not any(each.isEnabled() for each in (steps.dismiss, view.undo, view.find_photo))


def _hand_over(session):
    begin_second_review(session.case.current, "Somebody else")
    session.review.set_blind(False)


def test_an_unsearched_unknown_is_searched_and_a_withdrawal_sets_that_aside(analyst, view, gallery):
    session = analyst.session
    session.gallery.open(gallery)
    view.wall.cards.choose([2])
    analyst.wait()
    analyst.do("Ctrl+D")
    (run,) = session.case.current.history.runs
    assert run.unknown == 3 and analyst.first == sample_entry(1).subject
    still = run.search.views[0].source.origin.sha256
    session.case.record(lambda case: exhibits.withdraw(case, still, "Another shop"))
    analyst.wait()
    assert "set aside. It rests on an exhibit" in analyst.results.belonging.words.text()
    session.show_view("case")
    tabs = analyst.window.view("case").tabs
    assert tabs.searches.rows.row(0)[1] == "Set aside"
    assert tabs.log.rows.row(1)[-1].startswith("Search 1 for Unknown C in")
    assert tabs.evidence.rows.row(1)[:3] == ["2", "pair.png", "Withdrawn: Another shop"]


def test_a_person_is_found_by_a_chosen_face_or_from_the_gallery(
    analyst, view, disk, gallery, monkeypatch
):
    def closest(count):
        analyst.wait()
        return {each.title[-1] for each in view.wall.cards.items[:count]}

    monkeypatch.setattr(dialogs, "open_file", lambda *_: disk / "till" / "pair.png")
    analyst.do("Ctrl+F")
    canvas = view.findChild(wanted.FaceChoice).canvas
    canvas.click((236, 100))
    assert closest(1) == {"D"} and view.wall.side.who.text() == "Unknown D"
    analyst.session.gallery.open(gallery)
    analyst.wait()
    view.find_person.trigger()
    choice = view.findChild(wanted.PersonChoice)
    choice.fields["Name or id"].setText(sample_entry(1).subject)
    analyst.wait()
    choice.agree.click()
    assert closest(2) == {"A", "C"} and sample_entry(1).subject in view.wall.sought.text()
    analyst.session.review.set_blind(True)
    assert view.wall.sought.text() == ""


def test_the_gallery_view_finds_its_chosen_person_in_the_evidence(analyst, view, gallery):
    analyst.session.gallery.open(gallery)
    analyst.session.show_view("gallery")
    analyst.wait()
    actions = analyst.window.view("gallery").menu_actions
    (seek,) = (each for each in actions if "case’s evidence" in each.text())
    seek.trigger()
    analyst.wait()
    assert analyst.window.page == "evidence" and "The closest to" in view.wall.sought.text()
    assert len(view.wall.cards.items) == 4


def test_look_alikes_are_pointed_out_within_a_case_and_across_cases(
    analyst, view, case_folder, gallery, tmp_path, monkeypatch
):
    def a_is_like_c(sets, progress):
        people = [each for own in sets for each in own]
        lettered = [[it for it in people if it.unknown.letters == letter] for letter in "AC"]
        return [(lettered[0][0], lettered[1][-1])]

    monkeypatch.setattr(look_alikes, "_alike", a_is_like_c)
    session = analyst.session
    session.case.record(lambda case: curating.dismiss(case, [2, 4]))
    analyst.wait()
    other = shutil.copytree(case_folder, tmp_path / "other")
    session.adopt_case(Case.open(other))
    analyst.do("Ctrl+L")
    assert [each.title for each in view.wall.cards.chosen] == ["Unknown A", "Unknown C"]

    session.gallery.open(gallery)
    analyst.do("Ctrl+R")
    alike = {line.folder: line for line in session.rechecks.lines if not line.search}
    assert set(alike) == {case_folder, other}
    view.alerts.table.selectRow(session.rechecks.lines.index(alike[case_folder]))
    analyst.do("Ctrl+D")
    assert session.case.current.folder == case_folder
    assert view.wall.side.who.text() == alike[case_folder].who


def test_an_enrolment_raises_an_alert_in_a_case_that_is_not_on_screen(
    analyst, view, case_folder, gallery, tmp_path, monkeypatch
):
    session, newcomer = analyst.session, sample_entry(3)
    session.case.record(lambda case: curating.dismiss(case, [1, 3, 4]))
    analyst.wait()
    for number in range(9):
        session.adopt_case(Case.create(tmp_path / f"later-{number}"))
    session.show_view("case")
    analyst.do("Ctrl+Shift+C")
    assert len(preferences.listed("watched")) == 9
    assert case_folder not in preferences.recent("case")
    session.gallery.open(gallery)
    analyst.wait()
    monkeypatch.setattr(dialogs, "open_files", lambda *_: [newcomer.path])
    analyst.window.view("gallery").intake.add_to(newcomer.subject, "P-3")
    analyst.wait()
    assert "1 new alert" in analyst.messages[-1] and preferences.listed("alerted") == [case_folder]
    session.review.set_blind(True)
    assert analyst.window.status.alerts.isHidden() and not view.alerts.table.rows.items
    session.review.set_blind(False)

    analyst.window.status.alerts.click()
    table = view.alerts.table
    assert view.tabs.currentIndex() == ALERTS
    assert table.rows.row(0)[:3] == ["14", "Unknown B", newcomer.subject]
    analyst.pause()
    analyst.click(table.visualRect(table.model().index(0, 1)).center(), table.viewport())
    analyst.wait()
    assert (session.case.current.folder, analyst.window.page) == (case_folder, "search")
    assert session.candidates.selected.label == newcomer.subject
    assert len(session.case.current.history.every(records.Rechecked)) == 1
    lead_on_selected(analyst)
    assert not session.rechecks.lines and not preferences.listed("alerted")


def test_a_colleagues_enrolment_raises_an_alert(analyst, view, gallery, server, monkeypatch):
    def rechecks_after(seconds):
        clock.now += seconds
        session.gallery.follow_others()
        analyst.wait()
        return len(session.case.current.history.every(records.Rechecked))

    session, address = analyst.session, server.database()
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(newcomers, "time", clock)
    with Gallery.open(gallery) as local:
        copy_gallery(local, address)
    session.case.record(lambda case: curating.dismiss(case, [1, 3, 4]))
    session.gallery.open(address)
    analyst.wait()
    with Gallery.open(address) as theirs:
        edit_record(theirs, 9, "Renamed", {})
        assert (rechecks_after(5), rechecks_after(20)) == (0, 0)
        drawn.fill(theirs, [sample_entry(3)])
        assert (rechecks_after(5), rechecks_after(5), rechecks_after(10)) == (0, 0, 1)
        assert "1 new alert" in analyst.messages[-1]
        assert [line.resembles for line in session.rechecks.lines] == [sample_entry(3).subject]
        told = len(analyst.messages)
        for number, expected in enumerate([1, 1, 1, 2, 2]):  # Now they never pause.
            enrol(theirs, row(number, f"Newcomer {number}"))
            assert rechecks_after(200) == expected
        assert len(analyst.messages) == told
        with monkeypatch.context() as patch:
            patch.setattr(Searcher, "rank", Mock(side_effect=Unreachable("It is lost.")))
            assert rechecks_after(20) == 2 and "interrupted" in analyst.messages[-1]
        assert (rechecks_after(5), rechecks_after(5)) == (3, 3)
        for overnight, expected in (([], 3), ([row(7, "Overnight")], 4)):
            session.gallery.adopt(None)
            enrol(theirs, *overnight)
            session.gallery.open(address)
            analyst.wait()
            assert rechecks_after(5) == expected


def test_a_filtered_search_never_says_that_nobody_stands_out(analyst, view, gallery):
    session = analyst.session
    with Gallery.open(gallery) as opened:
        enrol(opened, row(100, Sex="male"))
    analyst.open(gallery)
    session.show_view("search")
    open_unknown(session, 2)
    analyst.wait()
    session.search.set_options(where=(Condition.parse("Sex=female"),))
    session.show_view("evidence")
    analyst.wait()
    (entry,) = (each for each in view.wall.cards.items if each.title == "Unknown B")
    assert entry.status == "Searched with a filter"
    assert summary._outlook(standings(session.case.current.history)[0]) == entry.status
