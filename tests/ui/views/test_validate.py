"""The Validate view, driven as an analyst would."""

import csv
from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import Qt

from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.recognition.registry import USUAL
from analyst_app.storage.case import Case, records
from analyst_app.storage.model_file import load_model
from analyst_app.ui import theme
from analyst_app.ui.views.gallery.importing.source_dialog import ReadingDialog
from analyst_app.ui.views.validate import ValidateView, charts
from analyst_app.ui.widgets import dialogs
from tests.support.drawn import build_gallery, save_list, save_photos
from tests.support.offices import custody_sheet


@pytest.fixture(scope="module")
def lists(tmp_path_factory):
    """Six probes: four right, one that shows somebody else, and one that cannot be read."""
    folder = tmp_path_factory.mktemp("lists")
    save_list(folder / "gallery.csv", 6)
    save_list(folder / "generic.csv", range(10, 16), (0, 1, 2))
    probes = save_photos(folder, 6, (1,))
    probes[4] = replace(probes[4], subject="person-000")
    probes[5].path.write_bytes(b"")
    cameras = ("<b>door</b>", "=yard")
    listed = [replace(each, details={"camera": cameras[n // 4]}) for n, each in enumerate(probes)]
    write_face_list(folder / "probes.csv", listed)
    return folder


@pytest.fixture
def view(qtbot, session):
    made = ValidateView(session)
    qtbot.addWidget(made)
    made.resize(1290, 710)
    made.show()
    made.form.tick_all(False)
    for name in ("gabor", "selected", "lda"):
        made.form.methods[name].setChecked(True)
    return made


@pytest.fixture
def tab(view, session, settle, lists):
    """Runs the validation; `tab(title)` then shows a page and waits for it."""
    view.form.gallery.set_path(lists / "gallery.csv")
    view.form.probes.set_path(lists / "probes.csv")
    view.run_action.trigger()
    settle(session.jobs)

    def show(title, **choices):
        page = next(page for page in view.pages if page.title == title)
        view.tabs.setCurrentWidget(page)
        for control, choice in choices.items():
            getattr(page, control).setCurrentText(choice)
        settle(session.jobs)
        return page

    return show


def test_an_incomplete_form_and_a_missing_list_are_explained(view, session, settle, tmp_path):
    view.run_action.trigger()
    assert view.problem.text().startswith("Choose a gallery")
    view.form.gallery.set_path(tmp_path / "absent.csv")
    view.form.probe_source.setCurrentIndex(1)
    view.run_action.trigger()
    settle(session.jobs)
    assert "absent.csv" in view.problem.text()
    assert not view.csv_action.isEnabled()


def test_every_tab_shows_its_figures(view, tab):
    assert "the file cannot be read" in view.cautions.text()
    assert [row[:2] for row in tab("Curves").figure.table.texts()] == [
        ["Small patches", "66.7"],
        ["Shading", "66.7"],
    ]
    assert tab("Rank needed").figure.table.rows[0][1::4] == [1, None]
    assert tab("Sweeps").figure.table.header[1:] == ("0", "0.2", "0.4", "0.6", "0.8", "1")
    assert len(tab("Sweeps", varied="Features, m", shown="Rank needed").figure.table.rows) == 6
    assert tab("Sweeps", varied="Generic set size").figure is None
    assert sum(row[2] for row in tab("Scores").figure.table.rows) == pytest.approx(100)
    groups = tab("Ranks by group", column="camera").figure.table.rows
    assert [row[:3] for row in groups] == [["<b>door</b>", 4, 100], ["=yard", 2, 0]]


def test_methods_have_the_names_and_colours_of_the_cards(tab):
    for title in ("Curves", "Rank needed", "Sweeps"):
        figure = tab(title).figure
        names = [row[0] for row in figure.table.rows]
        assert "Shading" in names and [each.name for each in figure.chart.series] == names
    for title in ("Scores", "Ranks by group", "Misses"):
        assert "Shading" in tab(title, method="Shading").figure.table.title
    assert charts._style("Shading", 0)[0] == theme.method_colour("selected")


def test_an_offices_sheet_is_asked_about_once(view, session, settle, tmp_path, monkeypatch):
    def question(command):
        command.trigger()
        settle(session.jobs)
        return next((it for it in view.findChildren(ReadingDialog) if it.isVisible()), None)

    sheet = custody_sheet(tmp_path / "custody.csv", 3)
    view.form.gallery.set_path(sheet)
    view.form.probe_source.setCurrentIndex(1)
    question(view.run_action).reject()
    settle(session.jobs)
    assert view.evaluation is None
    question(view.run_action).agree.click()
    settle(session.jobs)
    assert len(view.evaluation.trial.subjects) == len(view.evaluation.trial.probes) == 3
    assert question(view.run_action) is None

    monkeypatch.setattr(dialogs, "save_file", lambda *_: tmp_path / "own.npz")
    view.form.generic.set_path(sheet)
    question(view.train_action).agree.click()
    settle(session.jobs)
    assert view.trained.text().startswith("Trained on 6 photos of 3 people")


def test_the_open_gallery_is_validated_for_an_audit(qtbot, session, settle, tmp_path, monkeypatch):
    session.gallery.adopt(build_gallery(tmp_path, 34))
    qtbot.addWidget(view := ValidateView(session))
    view.show()
    assert [name for name, box in view.form.methods.items() if box.isVisible()] == list(USUAL)
    assert view.form.chosen_methods() == list(USUAL)
    view.form.probes.set_path(save_list(tmp_path / "probes" / "p.csv", 2, (1,)))
    view.run_action.trigger()
    settle(session.jobs)
    for page in view.pages[1:4]:
        view.tabs.setCurrentWidget(page)
        settle(session.jobs)
        assert page.figure.chart and page.figure.table.rows
        page.grab()
    monkeypatch.setattr(dialogs, "save_file", lambda parent, title, name, kinds: tmp_path / name)
    view.report_action.trigger()
    settle(session.jobs)
    assert (tmp_path / "validation.pdf").read_bytes().startswith(b"%PDF")


def test_clicking_a_miss_opens_its_search(qtbot, tab, session, settle):
    table = tab("Misses").table

    def click(row):
        place = table.visualRect(table.model().index(row, 0)).center()
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)

    told, asked = [], []
    session.reported.connect(lambda message, level: told.append(message))
    session.view_requested.connect(lambda name: asked.append(name))
    click(1)
    qtbot.waitUntil(lambda: bool(told))
    assert "never searched" in told[0]
    click(0)
    qtbot.waitUntil(lambda: asked == ["search"], timeout=30_000)
    assert session.search.result.candidates[0].subject == "person-004"
    assert "the probe shows person-000" in session.search.result.warnings[0]
    assert session.search.options.rank_by == "gabor"
    session.probe.reset()
    assert (session.search.options.rank_by, session.search.options.top) == ("fused", 20)


def test_results_are_exported_and_attached(view, tab, session, settle, monkeypatch, tmp_path):
    monkeypatch.setattr(dialogs, "save_file", lambda parent, title, name, kinds: tmp_path / name)
    tab("Ranks by group", column="camera")
    assert not view.attach_action.isEnabled()
    session.adopt_case(Case.create(tmp_path / "case"), take_probe=True)
    for action in (view.csv_action, view.png_action, view.attach_action):
        action.trigger()
    settle(session.jobs)
    rows = list(csv.reader((tmp_path / "ranks-by-group.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:3] for row in rows[1:]] == [["<b>door</b>", "4", "100.0"], ["'=yard", "2", "0.0"]]
    with Image.open(tmp_path / "ranks-by-group.png") as chart:
        assert len(chart.getcolors(1 << 20)) > 20
        assert max(chart.getcolors(1 << 20))[1] == (255, 255, 255)
    logged = [entry.record for entry in session.case.current.history.entries]
    (attached,) = [each for each in logged if isinstance(each, records.Validation)]
    assert attached.chart
    assert any("the file cannot be read" in note for note in attached.notes)


def test_a_model_is_trained_measured_and_used(view, tab, session, settle, monkeypatch, lists):
    monkeypatch.setattr(dialogs, "save_file", lambda *_: lists / "own.npz")
    view.form.generic.set_path(lists / "generic.csv")
    for action in (view.train_action, view.run_action):
        action.trigger()
        settle(session.jobs)
    assert view.evaluation.ranker.models.generic.sha256 == load_model(lists / "own.npz").sha256
    monkeypatch.setattr(dialogs, "save_file", lambda *_: lists / "gallery")
    view.use_model.click()
    settle(session.jobs)
    assert session.gallery.current.model().source == "generic.csv"
