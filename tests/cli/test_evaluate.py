"""`evaluate` and `papers`, with the floors that the papers set."""

import csv
import hashlib
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from analyst_app import __version__
from analyst_app.evidence.files import hash_file
from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.recognition import registry
from analyst_app.report.text_layout import TextLines
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.verify import verify
from tests.support.drawn import save_list, save_photos


@pytest.fixture(scope="module")
def lists(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    save_list(folder / "gallery.csv", 5)
    save_list(folder / "probes.csv", 5, (1,))
    save_list(folder / "generic.csv", range(4, 12), (2, 3))
    save_list(folder / "strangers.csv", (0, 20, 21), (1,))
    return folder


@pytest.fixture
def evaluate(run, lists):
    def call(*more, gallery=lists / "gallery.csv", probes=lists / "probes.csv"):
        result = run("evaluate", "--gallery", gallery, "--probes", probes, "--json", *more)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return call


def rank_one(result, method):
    return result["methods"][method]["cmc"][0]


def test_by_default_every_method_is_measured_or_explained(evaluate):
    result = evaluate()
    assert {*result["methods"], *result["unavailable"]} == set(registry.all_names())
    assert "one photo a person" in result["unavailable"]["lda"]
    assert result["methods"]["fused"]["cmc"] == [1] * 5
    assert result["warnings"] == []
    assert tuple(result["methods"])[:4] == ("fused", "gabor-subspace", "gabor", "selected")


def test_unreadable_and_unknown_probes_count_as_misses(evaluate, tmp_path):
    entries = save_photos(tmp_path, (0, 1, 2, 30), (1,))
    entries[0].path.write_bytes(b"")
    write_face_list(tmp_path / "probes.csv", entries)
    result = evaluate("--methods", "gabor", probes=tmp_path / "probes.csv")
    assert result["methods"]["gabor"]["cmc"] == [0.5] * 5
    failed, absent = result["warnings"]
    assert "as the file cannot be read: 1 probe" in failed
    assert "person-030" in absent


def test_each_unusable_photo_is_given_its_true_cause(evaluate, tmp_path):
    known, probes = save_photos(tmp_path, 5), save_photos(tmp_path, 5, (1,))
    known[0].path.unlink()
    probes[1] = replace(probes[1], path=tmp_path / "gone.png")
    Image.fromarray(np.full((99, 99), 128, np.uint8)).save(probes[2].path)
    probes[2] = replace(probes[2], landmarks=None)
    probes[3] = replace(probes[3], landmarks=probes[3].landmarks.moved(1, (900, 0)))
    sets = {"gallery": tmp_path / "g.csv", "probes": tmp_path / "p.csv"}
    for path, entries in zip(sets.values(), (known, probes), strict=True):
        write_face_list(path, entries)
    assert [
        each.partition(":")[0] for each in evaluate("--methods", "pca", **sets)["warnings"]
    ] == [
        "Left out of the gallery, as the file is missing",
        "Counted as misses, as the file is missing",
        "Counted as misses, as no face was found",
        "Counted as misses, as the listed points cannot be a face there",
        "Counted as misses, as the person's gallery photo could not be used",
    ]


def test_an_enrolled_gallery_is_validated_without_its_originals(run, evaluate, lists, tmp_path):
    known = save_list(tmp_path / "photos" / "known.csv", 5, (0, 2))
    listed = evaluate("--methods", "selected,gabor", gallery=known)["methods"]
    lab = tmp_path / "lab"
    assert run("enroll", lab, known).exit_code == 0
    shutil.rmtree(known.parent)
    for gallery in (lab, lab / "gallery.db"):
        assert evaluate("--methods", "selected,gabor", gallery=gallery)["methods"] == listed
    files = set(lab.glob("*/*"))
    split = run(
        "evaluate", "--gallery", lab, "--generic", lists / "generic.csv", "--methods", "pca"
    )
    assert "5 probes against 5 people" in split.stdout
    assert set(lab.glob("*/*")) == files
    with Gallery.open(lab) as opened:
        assert opened.latest_events(1)[0].action == "validation"
    assert all("original" in problem for problem in verify(lab).problems)
    assert "can only be the known" in run("evaluate", "--gallery", lab, "--probes", lab).stderr


def test_the_report_has_the_rates_and_hashes_but_no_face_or_name(run, qapp, tmp_path, monkeypatch):
    def listed(name, people, photo):
        entries = [
            replace(each, details={"Site": "Quay" if n == 0 else "AB"[n % 2], "Surname": "Smith"})
            for n, each in enumerate(save_photos(tmp_path, people, (photo,)))
        ]
        write_face_list(tmp_path / name, entries)
        return entries

    listed("g.csv", 31, 0)
    missing, *probes = listed("p.csv", 4, 1)
    listed("s.csv", range(40, 49), 0)
    missing.path.unlink()
    printed, lay_out = [], TextLines.__init__
    monkeypatch.setattr(
        TextLines, "__init__", lambda *a, **k: printed.append(a[1]) or lay_out(*a, **k)
    )
    sets = ("--gallery", "g.csv", "--probes", "p.csv", "--strangers", "s.csv", "--report", "v.pdf")
    monkeypatch.chdir(tmp_path)
    result = json.loads(run("evaluate", *sets, "--by", "Surname", "--json").stdout)
    assert list(result["methods"]) == ["fused", "gabor-subspace", "gabor", "selected"]
    assert result["methods"]["fused"]["groups"]["Smith"]["fpir"]["searches"] == 9
    text, pdf = "\n".join(printed), (tmp_path / "v.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/Subtype /Image" not in pdf
    assert [name for name in ("person-", "Smith", "Quay", str(tmp_path)) if name in text] == []
    hashes = sorted(hash_file(each.path) + "\n" for each in probes)
    expected = (
        hashlib.sha256("".join(hashes).encode()).hexdigest(),
        hash_file(tmp_path / "g.csv"),
        *("as the file is missing: 1 probe", "75.0%", "Both error rates by Site"),
        *("Too few to tell", "For FPIR ≤ 30%", "(smaller groups)", __version__),
    )
    assert [each for each in expected if each not in text] == []
    assert "already exists" in run("evaluate", *sets).stderr


def test_probes_that_all_fail_give_zero(evaluate, tmp_path):
    entries = save_photos(tmp_path, 1)
    entries[0].path.unlink()
    write_face_list(tmp_path / "probes.csv", entries)
    assert rank_one(evaluate(probes=tmp_path / "probes.csv"), "fused") == 0


def test_a_tie_is_not_a_first_place_and_identical_files_are_reported(evaluate, tmp_path):
    (entry,) = save_photos(tmp_path, 1)
    twin = replace(entry, subject="twin", path=shutil.copy(entry.path, tmp_path / "twin.png"))
    write_face_list(tmp_path / "gallery.csv", [entry, twin])
    write_face_list(tmp_path / "probes.csv", [entry])
    sets = {"gallery": tmp_path / "gallery.csv", "probes": tmp_path / "probes.csv"}
    result = evaluate("--methods", "pixels", **sets)
    assert result["methods"]["pixels"]["cmc"] == [0, 1]
    assert "Identical in the probes and the gallery" in result["warnings"][0]


def test_people_in_both_the_generic_set_and_the_gallery_are_named(evaluate, lists):
    (warning,) = evaluate("--generic", lists / "generic.csv", "--methods", "pca")["warnings"]
    assert warning.endswith("1 person. person-004.")


def test_strangers_give_lead_rates_and_say_when_they_mean_nothing(evaluate, lists):
    result = evaluate("--strangers", lists / "strangers.csv", "--methods", "pca")
    assert (
        result["methods"]["fused"]["false_leads"] == result["methods"]["fused"]["true_leads"] == 0
    )
    assert "Left out of the strangers" in result["warnings"][0]
    assert "too small" in result["warnings"][-1]


def test_a_list_is_split_broken_down_and_exported(run, tmp_path):
    entries = save_photos(tmp_path, 3, (0, 1, 2))
    sited = [replace(each, details={"site": f"[b]{each.path.stem}"}) for each in entries]
    write_face_list(tmp_path / "all.csv", sited)
    options = ("--methods", "gabor", "--by", "site", "--csv", tmp_path / "curves.csv")
    result = run("evaluate", "--gallery", tmp_path / "all.csv", *options)
    assert "6 probes against 3 people" in result.stdout
    assert [line.split()[:3] for line in result.stdout.splitlines() if "[b]" in line] == [
        ["[b]1", "3", "100.0"],
        ["[b]2", "3", "100.0"],
    ]
    rows = list(csv.reader((tmp_path / "curves.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:3] for row in rows[1:]] == [["gabor", rank, "100.0"] for rank in "123"]


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--methods", "lda"), 1, "one photo a person"),
        (("--methods", "magic"), 2, "no method “magic”"),
        (("--generic", "absent.csv"), 1, "absent.csv"),
        (("--report", "audit.txt"), 2, ".pdf"),
        (("--eta", "2"), 2, "--eta"),
        (("--eta", "nan"), 2, "--eta"),
        (("--by", "colour"), 2, "Eye distance"),
    ],
)
def test_refusals_name_the_cause(run, lists, options, status, cause):
    sets = ("--gallery", lists / "gallery.csv", "--probes", lists / "probes.csv")
    result = run("evaluate", *sets, *options)
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr


@pytest.mark.parametrize(("probes", "floor"), [("expression", 71 / 75), ("lighting", 42 / 45)])
def test_gabor_reaches_the_papers_rates_on_yale(evaluate, faces, probes, floor):
    sets = {"gallery": faces / "yale_gallery.csv", "probes": faces / f"yale_{probes}.csv"}
    assert rank_one(evaluate("--methods", "gabor", **sets), "gabor") >= floor


def test_selection_beats_pca_when_the_generic_set_varies_as_the_probes_do(evaluate, faces):
    result = evaluate(
        *("--generic", faces / "yale_b_generic.csv", "--features", 20, "--methods", "pca,selected"),
        gallery=faces / "yale_b_gallery.csv",
        probes=faces / "yale_b_lighting.csv",
    )
    assert rank_one(result, "selected") >= rank_one(result, "pca") + 0.04


def test_papers_prints_every_table(run, lists, tmp_path):
    sets = {
        (0,): "yale_gallery yale_b_gallery london_gallery lfw_gallery_256",
        (1, 2, 3): "yale_expression yale_lighting",
        (1,): "yale_b_lighting london_smiling london_turned lfw_probes",
    }
    for photos, names in sets.items():
        entries = save_photos(tmp_path, 3, photos)
        if len(photos) > 1:
            entries[0] = replace(entries[0], path=shutil.copy(entries[0].path, tmp_path / "center"))
        for name in names.split():
            write_face_list(tmp_path / f"{name}.csv", entries)
    for name in ("generic_226x3", "yale_b_generic"):
        save_list(tmp_path / f"{name}.csv", range(10, 13), (0, 1))
    result = run("papers", tmp_path, "--seeds", 2, "--json")
    tables = json.loads(result.stdout)["tables"]
    assert len(tables) == 6 + 4 * 6
    assert tables[0]["rows"][0] == ["NN", 88, 100]
    assert "mean of 2 seeds" in tables[1]["title"]
