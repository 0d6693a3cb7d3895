"""The Eigenfaces and Gabor views, on real faces."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QLabel

from analyst_app.recognition.methods.subspace.selected import SELECTED
from analyst_app.recognition.protocols import Settings
from analyst_app.report.qt_images import to_image
from analyst_app.ui.views.eigenfaces import EigenfacesView, scene
from analyst_app.ui.views.eigenfaces.tiles import MEAN
from analyst_app.ui.views.explain import candidates
from analyst_app.ui.views.gabor import GaborView
from analyst_app.workflows.search.score_text import score_text
from tests.support.sample import sample_entry, sample_gallery

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def searched(session, settle, tmp_path):
    session.gallery.adopt(sample_gallery(tmp_path, people=6))
    probe = sample_entry(3, 5)
    session.probe.open([probe.path], landmarks=probe.landmarks)
    settle(session.jobs)
    assert session.candidates.selected.label == probe.subject
    return session


@pytest.fixture
def opened(qtbot, settle, session):
    problems = []
    session.reported.connect(lambda *said: problems.append(said))

    def show(kind):
        view = kind(session)
        qtbot.addWidget(view)
        view.resize(1286, 711)
        view.show()
        settle(session.jobs)
        view.grab()
        return view

    yield show
    assert problems == []


def words_in(view):
    labels = [each.text() for each in view.findChildren(QLabel) if each.isVisible()]
    listed = view.candidates.list
    return "\n".join([*labels, *(listed.item(row).text() for row in range(listed.count()))])


def searches_logged(session):
    return sum(event.action == "search" for event in session.gallery.current.latest_events(100))


@pytest.mark.parametrize("kind", [EigenfacesView, GaborView])
def test_with_nothing_open_a_view_says_what_to_do(opened, kind):
    assert "No gallery is open" in words_in(opened(kind))


def test_every_eigenface_is_shown_and_the_selected_are_numbered(searched, opened):
    view, ranker = opened(EigenfacesView), searched.gallery.searcher.ranker()
    chosen = ranker.preparer.matcher(SELECTED, searched.search.options.settings).used.tolist()
    count = len(view.scene.tiles.basis.axes)
    assert view.tiles.axes == [MEAN, *range(count)]
    assert view.tiles.turns == {axis: turn for turn, axis in enumerate(chosen, 1)}
    view.used_first.setChecked(True)
    assert view.tiles.axes[1 : 1 + len(chosen)] == chosen
    assert (
        f"Rank {searched.candidates.selected.known.ranks['selected']} of 6 by Shading"
        in words_in(view)
    )


def test_tiles_and_plots_pick_each_other(qtbot, searched, opened):
    view = opened(EigenfacesView)
    tile = view.tiles.visualItemRect(view.tiles.item(3)).center()
    qtbot.mouseClick(view.tiles.viewport(), LEFT, pos=tile)
    assert np.ravel(view.spread.ring.getData()) == pytest.approx(view.spread.points[2])
    assert view.facts.text().startswith("Eigenface 3")
    qtbot.wait(50)  # A plot's axes take their room only after it is first painted.
    for chart, index in ((view.decay, 1), (view.spread, 0), (view.pair.shares, 9)):
        at = chart.plot.getViewBox().mapViewToScene(QPointF(*chart.points[index]))
        qtbot.mouseMove(chart.plot.viewport(), chart.plot.mapFromScene(at))
        qtbot.mouseClick(chart.plot.viewport(), LEFT, pos=chart.plot.mapFromScene(at))
        assert view.tiles.axes[view.tiles.currentRow()] == chart.axes[index]


def test_a_drag_reranks_live_and_is_one_search_when_released(searched, opened, settle):
    view = opened(EigenfacesView)
    view.adopt.trigger()
    settle(searched.jobs)
    before, logged = [each.label for each in searched.candidates.shown], searches_logged(searched)
    slider = view.controls.features.slider
    slider.setSliderDown(True)
    for features in (40, 9, 1):
        slider.setValue(features)
    view.controls.eta.slider.setValue(25)
    settle(searched.jobs)
    live = [each.label for each in view.candidates.shown]
    assert live != before
    assert list(view.tiles.turns) == [0]
    assert searches_logged(searched) == logged
    slider.setSliderDown(False)
    settle(searched.jobs)
    assert searched.search.result.query.settings == Settings(features=1, eta=0.25)
    assert [each.label for each in searched.candidates.shown] == live
    assert searches_logged(searched) == logged + 1


def test_leading_eigenfaces_are_dropped_from_the_keyboard(qtbot, searched, opened, settle):
    view = opened(EigenfacesView)
    assert not view.controls.drop.isEnabled()
    view.controls.method.setCurrentText("Broad shading")
    for _ in range(3):
        qtbot.keyClick(view.controls.drop.slider, Qt.Key.Key_Right)
    qtbot.waitUntil(lambda: searched.search.options.settings.drop == 3)
    settle(searched.jobs)
    assert list(view.tiles.turns)[:2] == [3, 4]
    view.controls.reset.trigger()
    settle(searched.jobs)
    assert (view.controls.drop.slider.value(), next(iter(view.tiles.turns))) == (0, 0)


def test_other_axes_are_shown_or_refused_with_the_reason(searched, opened, settle):
    view = opened(EigenfacesView)
    view.family.setCurrentIndex(1)
    settle(searched.jobs)
    assert "Gallery-trained cannot be shown" in words_in(view)
    assert "one photo a person" in words_in(view)
    view.controls.method.setCurrentText("Shift-trained")
    settle(searched.jobs)
    assert view.tiles.count() == 1 + 5
    assert view.controls.settings == Settings()
    for tab, noun in ((2, "Intra-eigenface 1"), (3, "Independent component 1")):
        view.family.setCurrentIndex(tab)
        settle(searched.jobs)
        assert noun in words_in(view)
    assert view.controls.features.slider.value() == Settings.features


def test_a_servers_estimated_ranks_are_marked_in_the_list(searched, opened, monkeypatch):
    standing, drawn = scene.standing, []
    monkeypatch.setattr(scene, "standing", lambda *a: replace(standing(*a), exact_ranks=1))
    monkeypatch.setattr(candidates, "rank_figure", lambda *a: drawn.append(a) or "")
    opened(EigenfacesView).candidates.grab()
    assert (2, 1) in drawn


def test_cancelling_leaves_no_other_methods_pictures(searched, opened, settle):
    view = opened(EigenfacesView)
    view.family.setCurrentIndex(2)
    searched.jobs.cancel()
    settle(searched.jobs)
    assert "Cancelled" in words_in(view)
    assert not view.tiles.isVisible()


def test_each_gabor_level_is_drawn_with_the_methods_own_score(searched, opened, settle):
    methods = ("gabor-16", "gabor-32", "gabor")
    searched.search.set_options(methods=methods)
    settle(searched.jobs)
    view = opened(GaborView)
    for level, method in enumerate(methods):
        view.matches.level.setCurrentIndex(level)
        assert (
            score_text(searched.candidates.selected.known.scores[method])
            in view.matches.summary.text()
        )
    for choices, sheet in ((view.domain, view.bank), (view.part, view.probe)):
        first = sheet.sheet
        choices.setCurrentIndex(1)
        assert [len(pictures) for pictures in sheet.sheet] == [4, 4, 4]
        assert sheet.sheet[2][1] != first[2][1]
    assert not view.occlusion.figure.image.isNull()
    assert "Texture" in view.occlusion.note.text()


def test_the_cursor_is_linked_on_patches_and_on_an_opened_response(qtbot, searched, opened, settle):
    view = opened(GaborView)
    panel, fine = view.matches, view.scene.pictures.levels[2]
    qtbot.mouseMove(panel.reference, panel.reference.on_screen(fine.reference[1, 2]).toPoint())
    qtbot.waitUntil(lambda: panel.probe.marked == tuple(fine.probe[1, 2]))
    assert f"similarity {fine.quality[1, 2]:.2f}" in panel.summary.text()

    qtbot.mouseClick(view.probe, LEFT, pos=view.probe.tile(1, 3).center().toPoint())
    settle(searched.jobs)
    assert "(135°) picks out medium" in panel.about.text()
    for figure in (panel.probe, panel.reference):
        assert figure.frame().width() > 340
        assert figure.image.pixelColor(5, 5).alpha() == 0
    qtbot.mouseMove(panel.probe, panel.probe.on_screen((40, 90)).toPoint())
    qtbot.waitUntil(lambda: panel.reference.marked == pytest.approx((40, 90), abs=0.5))
    assert f"{abs(view.scene.pictures.responses[1, 1, 3, 90, 40]):.2f} in the c" in words_in(view)


@pytest.mark.parametrize("kind", [EigenfacesView, GaborView])
def test_stepping_follows_the_list(searched, opened, settle, kind):
    view = opened(kind)
    view.candidates.list.setCurrentRow(0)
    view.candidates.steps[1].trigger()
    settle(searched.jobs)
    assert searched.candidates.selected is view.candidates.shown[1]
    assert getattr(view.scene, "pair", view.scene).candidate is searched.candidates.selected.known


@pytest.mark.parametrize("kind", [EigenfacesView, GaborView])
def test_blind_review_hides_names_scores_and_ranks_at_once(searched, opened, settle, kind):
    view = opened(kind)
    searched.review.set_blind(True)
    for moment in ("at once", "once redrawn"):
        words = words_in(view)
        assert not any(each.subject in words.split() for each in searched.search.result.candidates)
        assert not any(secret in words for secret in ("Rank ", "Score ", "score −"))
        assert view.candidates.shown == list(searched.candidates.shown)
        assert not any(map(view.candidates.rank_of, searched.candidates.shown))
        assert not any(map(view.candidates.note_on, searched.candidates.shown))
        if kind is GaborView:
            shown = view.matches.reference
            assert shown.image.isNull() == (moment == "at once")
            if moment != "at once":
                assert shown.caption.startswith("Candidate ")
                assert shown.image == to_image(view.scene.pictures.patches(mark_dropped=False)[1])
            assert not (view.matches.similarity.isVisible() or view.occlusion.figure.isVisible())
        settle(searched.jobs)


def test_nothing_of_the_last_probe_stays_on_screen(searched, opened):
    eigenfaces, gabor = opened(EigenfacesView), opened(GaborView)
    searched.probe.reset()
    assert not eigenfaces.pair.faces[0].isVisible()
    assert not (gabor.matches.isVisible() or gabor.probe.sheet)
    assert "No face to search for yet" in words_in(gabor)


def test_a_list_from_another_gallery_is_not_ranked_against_this_one(searched, opened, settle):
    eigenfaces, gabor = opened(EigenfacesView), opened(GaborView)
    result = searched.search.result
    elsewhere = replace(result.provenance, gallery="elsewhere", gallery_digest="0" * 64)
    searched.search.show(replace(result, provenance=elsewhere))
    settle(searched.jobs)
    assert "not from the open gallery" in words_in(eigenfaces)
    assert "Search again" in gabor.occlusion.note.text()
    assert gabor.scene.candidate is searched.candidates.selected.known
