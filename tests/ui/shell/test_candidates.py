"""The grid, and what is said about it."""

import csv
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from analyst_app.recognition import registry
from analyst_app.storage.case import Case
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.ui.views.search.results import cards
from analyst_app.ui.views.search.results.detail_choice import DetailChoice
from analyst_app.ui.widgets import dialogs
from analyst_app.workflows.case.examining.review import begin_second_review, end_second_review
from analyst_app.workflows.search.score_text import plain_name
from tests.support import drawn


def everything_said(analyst):
    """All that the Search view shows, reads aloud or has in a tooltip about the candidates."""
    view, model = analyst.window.view("search"), analyst.results.grid.model()
    labels = [each for each in view.findChildren(QLabel) if each.isVisible()]
    roles = (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole)
    rows = [model.index(row).data(role) for row in range(model.rowCount()) for role in roles]
    return "\n".join([*(each.text() + each.toolTip() for each in labels), *rows])


def test_the_top_twenty_come_with_chance_and_steadiness(analyst, large_gallery, photo):
    analyst.open(large_gallery, photo.path, photo.landmarks)
    detail = analyst.results.detail
    assert analyst.results.grid.model().rowCount() == 20
    assert detail.name.text() == drawn.subject(2)
    assert detail.chance.text().startswith("Strangers score this high in")
    result = analyst.session.search.result
    last = cards.chance_lines(result, result.candidates[-1])
    assert last == ("Strangers score this high", "in most searches")
    assert detail.chart.isVisible()
    analyst.until(lambda: "by a pixel" in detail.steadiness.text())
    assert "%" not in everything_said(analyst)

    analyst.session.review.set_blind(True)
    said = everything_said(analyst)
    assert not any(word in said for word in ("person-", "Strangers", "rank 1", "fused", "stands"))
    assert not detail.chart.isVisible() and not analyst.results.export.isEnabled()
    ranks = [each.unscreened[1].rank for each in analyst.session.candidates.shown]
    assert ranks != sorted(ranks)
    assert detail.name.text() == "Candidate A"


def test_nothing_stands_out_for_a_stranger(analyst, large_gallery, tmp_path):
    stranger = drawn.save_photo(tmp_path, 500)
    analyst.open(large_gallery, stranger.path, stranger.landmarks)
    assert analyst.results.outlook.isVisible()
    assert analyst.results.outlook.text().startswith("Nothing stands out")


def test_a_small_gallery_and_a_missing_network_are_both_explained(searched):
    assert "too small" in searched.results.outlook.text()
    assert searched.results.network_note.isVisible()
    assert not searched.results.detail.chart.isVisible()


def test_columns_ranking_and_length_can_be_changed(searched):
    options, session = searched.results.options, searched.session
    options.columns["pixels"].trigger()
    options.columns["lda"].trigger()
    options.top.setValue(3)
    options.rank_by.activated.emit(options.rank_by.findData("pca"))
    searched.wait()
    assert {"fused", "pixels", "pca"} <= set(session.search.result.methods)
    assert [each.known.ranks["pca"] for each in session.candidates.shown] == [1, 2, 3]
    assert "Gallery-trained cannot apply" in searched.results.cautions.text()
    assert "one photo" in options.columns["lda"].toolTip()

    options.rank_by.activated.emit(options.rank_by.findData("lda"))
    searched.wait()
    assert "Cannot rank by lda" in searched.results.empty.advice.text()


def test_cancelling_leaves_the_controls_true_to_the_list(searched):
    searched.results.options.top.setValue(2)
    searched.session.jobs.cancel()
    searched.wait()
    assert searched.results.options.top.value() == searched.session.search.result.query.top == 20


def test_the_keyboard_walks_the_grid(searched):
    session = searched.session
    searched.results.grid.setFocus()
    searched.keys("Right")
    assert session.candidates.selected.known.rank == 2
    searched.keys("Ctrl+PgDown")
    assert searched.results.grid.currentIndex().row() == 2
    assert searched.results.detail.name.text() == session.candidates.shown[2].label


def test_the_list_is_exported(searched, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "save_file", lambda *_: tmp_path / "list.csv")
    searched.keys("Ctrl+E")
    searched.wait()
    rows = list(csv.DictReader((tmp_path / "list.csv").read_text("utf-8-sig").splitlines()))
    assert [row["subject"] for row in rows] == [c.label for c in searched.session.candidates.shown]


def test_a_rank_within_a_shortlist_is_marked(searched):
    result = replace(searched.session.search.result, shortlisted={"gabor": 3})
    searched.session.search.show(result)
    assert cards.rank_text(result, result.candidates[0], "gabor").endswith("*")
    assert "shortlist of 3." in searched.results.legend.text()


def test_every_method_has_a_plain_name_of_its_own():
    plain = set(map(plain_name, registry.all_names()))
    assert len(plain - set(registry.all_names())) == len(registry.all_names())


def test_cards_show_the_date_of_birth_and_remember_other_choices(searched):
    result, grid = searched.session.search.result, searched.results.grid
    bare = grid.gridSize().height()
    known = replace(result.candidates[0], details={"Town, & all": "York", "DOB": "1980-01-02"})
    searched.session.search.show(replace(result, candidates=(known,)))
    assert grid.details == ("DOB",)
    assert grid.gridSize().height() > bare
    menu = searched.results.options.details.menu
    menu.aboutToShow.emit()
    for entry in menu.actions():
        entry.trigger()
    assert grid.details == DetailChoice(searched.session.candidates).shown() == ("Town, & all",)
    searched.session.review.set_blind(True)
    menu.aboutToShow.emit()
    assert grid.details == ()
    assert not any(entry.isCheckable() for entry in menu.actions())


def test_a_decision_is_a_badge_unless_it_would_sway_a_reviewer(searched, tmp_path):
    session = searched.session
    session.adopt_case(Case.create(tmp_path / "case", "7", "Examiner", "A reason"), take_probe=True)
    searched.wait()
    judging = session.candidates.judging

    def badges_after(write):
        session.case.record(write)
        searched.wait()
        searched.results.grid.grab()
        shown = session.candidates.shown
        return {cards.badge(session.candidates.outcomes(each.person_id))[0] for each in shown}

    assert badges_after(lambda case: judging.decide(case, Outcome.LEAD, "A scar")) == {"Lead", ""}
    assert "decision: investigative lead" in everything_said(searched)
    session.review.set_blind(True)
    assert badges_after(lambda case: None) == {""}
    session.review.set_blind(False)
    assert badges_after(lambda case: begin_second_review(case, "Second")) == {""}
    assert "decision" not in everything_said(searched)
    assert badges_after(lambda case: judging.decide(case, Outcome.EXCLUDED, "Ears")) == {""}
    assert badges_after(end_second_review) == {"Disputed", ""}


def test_a_name_with_markup_stays_text(searched):
    result = searched.session.search.result
    named = replace(result.candidates[0], subject="<b>x</b>", details={"note": "<img src=y>"})
    searched.session.search.show(replace(result, candidates=(named,)))
    detail = searched.results.detail
    assert detail.name.textFormat() == detail.details.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;x" in searched.results.grid.model().index(0).data(Qt.ItemDataRole.ToolTipRole)
    assert "&lt;img" in detail.details.toolTip()


def test_a_whole_card_fits_a_low_screen(searched):
    grid, tall = searched.results.grid, searched.results.grid.photo_height
    searched.window.resize(1366, 768 - grid.viewport().height() + grid.gridSize().height() - 30)
    searched.pause()
    assert grid.photo_height < tall and grid.gridSize().height() <= grid.viewport().height()


def test_a_figure_of_the_first_release_comes_with_its_doubt(searched):
    found = searched.session.search.result
    old = replace(found.provenance, software="0.1.0")
    chances = dict.fromkeys((each.person_id for each in found.candidates), 0.001)
    searched.session.search.show(replace(found, provenance=old, chances=chances), None)
    assert "Search again before relying on it" in searched.results.cautions.text()
