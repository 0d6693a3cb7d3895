import hashlib
import json
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

from analyst_app.cli.common.terminal import matching
from analyst_app.cli.main import main
from analyst_app.recognition import registry
from tests.support.drawn import build_gallery, draw, save_photo, subject
from tests.support.system import is_private, only_on_windows


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    """Five people with two photos each. Their originals are gone."""
    folder = tmp_path_factory.mktemp("search")
    build_gallery(folder, 5, (0, 1)).close()
    shutil.rmtree(folder / "photos")
    return folder / "gallery"


@pytest.fixture
def probe(tmp_path):
    return save_photo(tmp_path, 3, 7)


def eyes(entry, order=1):
    both = (entry.landmarks.right_eye, entry.landmarks.left_eye)[::order]
    return "--eyes", ",".join(str(value) for eye in both for value in eye)


def candidates(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["candidates"]


def test_each_person_is_listed_once_best_first(run, gallery, probe):
    found = candidates(run("search", gallery, probe.path, *eyes(probe), "--json"))
    assert found[0]["subject"] == probe.subject
    assert sorted(each["subject"] for each in found) == [subject(n) for n in range(5)]
    assert [each["rank"] for each in found] == [1, 2, 3, 4, 5]
    scores = [each["scores"]["fused"] for each in found]
    assert [each["score"] for each in found] == scores == sorted(scores, reverse=True)
    assert {"gabor", "selected"} <= found[0]["scores"].keys() == found[0]["ranks"].keys()


def test_a_tiny_view_does_not_drown_a_sharp_one(run, gallery, probe, tmp_path):
    def scores(*views):
        words = [word for view in views for word in (view.path, *eyes(view))]
        found = candidates(run("search", gallery, *words, "--methods", "pixels", "--json"))
        return np.array([each["score"] for each in sorted(found, key=lambda c: c["subject"])])

    tiny = save_photo(tmp_path, 1, 8, size=(48, 60))
    pooled = scores(probe, tiny)
    from_sharp, from_tiny = (np.abs(pooled - scores(view)).sum() for view in (probe, tiny))
    assert 0 < 3 * from_sharp < from_tiny


def test_the_order_of_the_eyes_does_not_matter(run, gallery, probe):
    one, other = (
        candidates(run("search", gallery, probe.path, *eyes(probe, order), "--json"))
        for order in (1, -1)
    )
    assert one == other


def test_the_first_method_ranks_and_an_unusable_one_says_why(run, gallery, probe):
    options = ("--methods", "pca,embedding", "--top", 2, "--json")
    result = run("search", gallery, probe.path, *eyes(probe), *options)
    assert [list(each["scores"]) for each in candidates(result)] == [["pca"], ["pca"]]
    assert "embedding cannot be used" in result.stderr
    assert json.loads(result.stdout)["ranked_by"] == "pca"


def test_several_photos_are_pooled_and_the_table_says_what_it_is(run, gallery, probe, tmp_path):
    second = save_photo(tmp_path, 3, 8)
    result = run("search", gallery, probe.path, second.path, *eyes(probe), *eyes(second))
    assert next(row for row in result.stdout.splitlines() if "person-" in row).split()[:2] == [
        "1",
        probe.subject,
    ]
    assert "not an identification" in result.stdout


def test_a_face_is_never_guessed(run, gallery, tmp_path):
    Image.fromarray(np.hstack([draw(1, 7)[0], draw(3, 7)[0]])).save(tmp_path / "two.png")
    Image.new("RGB", (200, 200), "grey").save(tmp_path / "wall.png")
    for name, cause in (("two.png", "--face"), ("wall.png", "no face")):
        result = run("search", gallery, tmp_path / name, "--json")
        assert (result.exit_code, result.stdout) == (1, "")
        assert name in result.stderr and cause in result.stderr
    chosen = run("search", gallery, tmp_path / "two.png", "--face", 2, "--json")
    assert candidates(chosen)[0]["subject"] == subject(3)


@pytest.mark.parametrize("people", [0, 1, 2])
def test_the_smallest_galleries(run, people, probe, tmp_path):
    build_gallery(tmp_path, people).close()
    methods = ",".join(registry.all_names())
    result = run("search", tmp_path / "gallery", probe.path, "--methods", methods, "--json")
    if people:
        assert len(candidates(result)) == people
    else:
        assert result.exit_code == 1 and "no faces" in result.stderr


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--eyes", "1,2,3"], 2, "X,Y,X,Y"),
        (["--eyes", "nan,2,3,4"], 2, "X,Y,X,Y"),
        (["--eyes", "9,9,60,9", "--face", "1"], 2, "not both"),
        (["--eta", "nan"], 2, "must be a number"),
        (["--methods", "magic"], 2, "no method “magic”"),
        (["--eyes", "9,9,9,9"], 1, "same point"),
        (["--eyes", "9,9,900,9"], 1, "outside the picture"),
        (["--frame", "7"], 1, "is not a video, so it has no frame"),
    ],
)
def test_odd_options_are_named(run, gallery, probe, options, status, cause):
    result = run("search", gallery, probe.path, *options)
    assert result.exit_code == status
    assert cause in result.stderr


def test_the_list_is_written_for_its_owner_alone(run, gallery, probe, tmp_path):
    run("search", gallery, probe.path, *eyes(probe), "--csv", tmp_path / "list.csv")
    assert (tmp_path / "list.csv").read_text("utf-8").splitlines()[1].startswith("1,person-003,")
    assert is_private(tmp_path / "list.csv")


@only_on_windows
def test_a_list_that_is_open_elsewhere_is_refused_before_the_search(run, gallery, probe, tmp_path):
    with (tmp_path / "list.csv").open("w"):
        result = run("search", gallery, probe.path, "--csv", tmp_path / "list.csv", "--force")
    assert (result.exit_code, result.stdout) == (1, "") and "another program" in result.stderr


@pytest.mark.parametrize("name", ["image[1].png", "%OS%.png"])
def test_a_name_is_never_a_pattern(gallery, probe, tmp_path, monkeypatch, capsys, name):
    """As the program is really called: only then does Click expand arguments, on Windows."""
    save_photo(tmp_path, 1, 7).path.rename(tmp_path / "image1.png")
    path = probe.path.rename(tmp_path / name)
    monkeypatch.setattr(sys, "argv", ["analyst-app", "search", str(gallery), str(path), "--json"])
    main(standalone_mode=False)
    assert json.loads(capsys.readouterr().out)["candidates"][0]["subject"] == probe.subject


def test_only_stars_and_question_marks_are_wild(tmp_path):
    (folder := tmp_path / "door[1]").mkdir()
    for name in ("b.jpg", "a.jpg", "c1.png"):
        (folder / name).touch()
    assert matching(folder / "*.jpg") == [folder / "a.jpg", folder / "b.jpg"]
    assert matching(folder / "c?.png") == [folder / "c1.png"]
    for missing in ("c[1].png", "*.tif"):
        assert matching(folder / missing) == [folder / missing]


@only_on_windows
def test_a_wildcard_works_where_the_shell_does_not_expand_it(run, gallery, probe):
    found = candidates(run("search", gallery, probe.path.with_name("*.png"), "--json"))
    assert found[0]["subject"] == probe.subject


def test_the_list_never_replaces_evidence(run, gallery, probe):
    before = probe.path.read_bytes()
    result = run("search", gallery, probe.path, *eyes(probe), "--csv", probe.path, "--force")
    assert result.exit_code == 1 and "not replaced" in result.stderr
    assert probe.path.read_bytes() == before


@pytest.mark.parametrize("option", ["--csv", "--case"])
def test_no_names_are_written_where_erasure_would_miss_them(run, gallery, probe, option):
    result = run("search", gallery, probe.path, *eyes(probe), option, gallery / "names")
    assert result.exit_code == 1 and "inside the gallery" in result.stderr
    assert not (gallery / "names").exists()


def test_a_search_with_a_persons_own_photo_does_not_outlive_their_erasure(run, tmp_path):
    build_gallery(tmp_path, 3).close()
    gallery, own = tmp_path / "gallery", tmp_path / "photos" / subject(1) / "0.png"
    assert "itself in the gallery" in run("search", gallery, own).stderr
    assert run("remove", gallery, subject(1)).exit_code == run("verify", gallery).exit_code == 0
    kept = b"".join(path.read_bytes() for path in gallery.rglob("*") if path.is_file())
    assert subject(0).encode() in kept
    for trace in (subject(1), hashlib.sha256(own.read_bytes()).hexdigest()):
        assert trace.encode() not in kept
