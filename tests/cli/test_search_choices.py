"""A filter, paint, views that disagree and a missing network, from the command to the report."""

import csv
import json
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows import network_setup
from tests.cli.test_search import eyes
from tests.support import drawn, offices
from tests.support.onnx_files import install_untried, pooling_network
from tests.support.sample import sample_entry, sample_gallery


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    return offices.office_gallery(tmp_path_factory.mktemp("office"))


@pytest.fixture
def probe(tmp_path):
    return drawn.save_photo(tmp_path, 2, 1)


@pytest.fixture
def search(run):
    def found(gallery, views, *words):
        marked = [word for view in views for word in (view.path, *eyes(view))]
        result = run("search", gallery, *marked, *words, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return found


def recorded(folder):
    with closing(Case.open(folder)) as case:
        return case.history.runs[-1].search


def last_logged(folder):
    with Gallery.open(folder) as gallery:
        return gallery.latest_events(1)[0]


def scores(found):
    return {each["person_id"]: each["score"] for each in found["candidates"]}


def test_a_filter_is_applied_recorded_and_repeated(run, search, office, probe, tmp_path):
    words = "--where", "sex=MALE", "--where", "born<1990-01-01", "--top", 50
    found = search(office, [probe], *words, "--case", tmp_path / "case")
    assert found["people_searched"] == len(found["candidates"]) == 32
    assert {each["details"].get("Sex") for each in found["candidates"]} == {"male", None}
    kept, logged = recorded(tmp_path / "case"), last_logged(office)
    assert (kept.where, kept.strangers.people) == (("sex=MALE", "born<1990-01-01"), 32)
    assert logged.data["filtered_by"] == ["sex", "born"] and "1990-01" not in logged.content
    assert run("repeat", tmp_path / "case", office).exit_code == 0


def test_too_narrow_a_filter_gives_no_figure_and_says_why(search, office, probe):
    found = search(office, [probe], "--where", "Sex=female")
    assert [each["stranger_chance"] for each in found["candidates"]] == [None] * 5
    assert found["outlook"].startswith("The filter leaves too few")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (("--where", "male"), 2, "is not a condition"),
        (("--where", "Town=York"), 1, "no detail named “Town”"),
        (("--where", "born>2000-01-01"), 1, "Nobody"),
        (("--paint-out", "1,2"), 2, "X,Y,R"),
        (("--paint-out", "1,2,0"), 2, "above 0"),
        (("--paint-out", "x:1,2,3"), 2, "not a valid integer"),
        (("--paint-out", "2:1,2,3"), 2, "names photo 2"),
        (("--paint-out", "900,2,3"), 1, "outside the picture"),
        (("--paint-out", "120,150,400"), 1, "whole face"),
        (("--paint-out", "120,155,80"), 1, "whole face"),
    ],
)
def test_a_wrong_filter_or_disc_is_refused_with_its_cause(run, office, probe, words, status, cause):
    result = run("search", office, probe.path, *eyes(probe), *words)
    assert result.exit_code == status and cause in result.stderr


def test_the_list_tells_namesakes_apart(search, office, probe, tmp_path):
    found = search(office, [probe], "--top", 50, "--csv", tmp_path / "list.csv")
    with (tmp_path / "list.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["subject"] == "Jo Smith"]
    assert [row["record: Born"] for row in rows] == ["1952-03-01", "1953-03-01"]
    assert rows[0]["person_id"] == found["candidates"][0]["person_id"] != rows[1]["person_id"]


def test_what_is_painted_out_has_no_say(run, search, office, probe, tmp_path):
    (x, y), case = probe.landmarks.mouth, tmp_path / "case"
    paint = "--paint-out", f"{x},{y},30", "--mouth", f"{x},{y}"
    clean = search(office, [probe], *paint, "--case", case)
    with Image.open(probe.path) as photo:
        ImageDraw.Draw(photo).circle((x, y), 27, "blue")
    photo.save(probe.path)
    assert scores(search(office, [probe], *paint)) == pytest.approx(scores(clean), abs=1e-3)
    assert scores(search(office, [probe], *paint[2:])) != pytest.approx(scores(clean), abs=1e-3)
    assert recorded(case).views[0].painted_out == ((x, y, 30),)
    assert run("repeat", case, office).exit_code == 0


def test_somebody_elses_view_is_left_out_until_the_analyst_insists(run, search, networks, tmp_path):
    network_setup.add(networks / "mobilefacenet.onnx", "imagenet")
    sample_gallery(tmp_path, 5).close()
    gallery, case = tmp_path / "gallery", tmp_path / "case"
    views = [sample_entry(3, 1), sample_entry(1, 1), sample_entry(1, 2)]
    found = search(gallery, views, "--case", case)
    assert scores(found) == pytest.approx(scores(search(gallery, views[1:])), abs=1e-3)
    assert [each["left_out"] for each in found["views"]] == [True, False, False]
    assert f"View 1, {views[0].path.name}, seems to show somebody else" in found["warnings"][0]
    assert (recorded(case).disagreeing, recorded(case).pool_all) == ((0,), False)
    pooled = search(gallery, views, "--pool-all", "--case", case)
    assert scores(pooled) != pytest.approx(scores(found), abs=1e-3)
    assert (pooled["views"][0]["disagrees"], pooled["views"][0]["left_out"]) == (True, False)
    assert (recorded(case).disagreeing, recorded(case).pool_all) == ((0,), True)
    assert run("repeat", case, gallery).exit_code == 0


def test_a_gallery_is_searched_without_its_network_only_when_told(
    run, search, probe, tmp_path, monkeypatch
):
    gallery, case = offices.made_with_a_network(tmp_path, monkeypatch), tmp_path / "case"
    refused = run("search", gallery, probe.path, *eyes(probe))
    assert refused.exit_code == 1 and last_logged(gallery).action != "search"
    assert all(word in refused.stderr for word in ("tiny.onnx", "models add", "--without-network"))
    found = search(gallery, [probe], "--without-network", "--case", case)
    assert found["without_network"] and "tiny.onnx" in found["warnings"][0]
    assert "tiny.onnx" in recorded(case).searched_without
    assert run("repeat", case, gallery).exit_code == 0
    assert run("search", gallery, probe.path, *eyes(probe)).exit_code == 1
    install_untried("other.onnx", pooling_network(cells=7), "imagenet")
    assert not search(gallery, [probe], "--case", case)["without_network"]
    monkeypatch.setenv("ANALYST_APP_HOME", str(tmp_path / "bare-home"))
    assert "other.onnx, which is not in use" in run("repeat", case, gallery).stderr
    assert "network has changed" in run("repeat", case, gallery, "--without-network").stdout


def test_templates_alone_show_that_there_was_a_network(run, probe, tmp_path, monkeypatch):
    monkeypatch.setattr(Gallery, "log_network", lambda *_: None)  # As the first release did.
    refused = run(
        "search", offices.made_with_a_network(tmp_path, monkeypatch), probe.path, *eyes(probe)
    )
    assert "was made with a face network" in refused.stderr


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_the_report_states_the_filter_the_paint_and_who_is_who(
    run, search, office, probe, tmp_path
):
    words = "--where", "born<1954-01-01", "--paint-out", "120,200,20", "--case", tmp_path / "case"
    first = search(office, [probe], *words)["candidates"][0]
    assert run("report", tmp_path / "case", "-o", tmp_path / "r.pdf").exit_code == 0
    text = subprocess.check_output(["pdftotext", tmp_path / "r.pdf", "-"], encoding="utf-8")
    for said in ("Searched 4 of 36 people", "1 disc painted out", f"id: {first['person_id']}"):
        assert said in " ".join(text.split())


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_the_first_page_gives_the_id_of_a_lead(run, tmp_path):
    case = shutil.copytree(Path(__file__).parents[1] / "fixtures/case-2", tmp_path / "case")
    assert run("report", case, "-o", tmp_path / "r.pdf").exit_code == 0
    page = subprocess.check_output(["pdftotext", "-l", "1", tmp_path / "r.pdf", "-"])
    assert b"P-0" in page and b"A photo that was judged" in page
