import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyst_app.base.arrays import unit
from analyst_app.base.progress import Cancelled, silent
from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.recognition.people import People
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.model_file import shipped_model
from analyst_app.workflows.gallery import people
from analyst_app.workflows.gallery.duplicates import closest, find_duplicates, suspects
from analyst_app.workflows.gallery.duplicates.yardstick import Yardstick
from analyst_app.workflows.gallery.enroll import enroll
from tests.support.drawn import build_gallery, fill, save_photo, save_photos, subject


@given(
    st.lists(st.integers(-1, 5), max_size=20),
    st.integers(0, 20),
    st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=6),
)
def test_tiles_find_what_a_plain_search_does(owners, since, apart):
    owners = np.array(owners, np.intp)
    faces = unit(np.random.default_rng(0).standard_normal((len(owners), 8), np.float32))
    wanted = {}
    for row, own in list(enumerate(owners))[since:]:
        barred = {-1, own, *(a + b - own for a, b in apart if own in (a, b))}
        if own >= 0 and (allowed := [at for at in range(row) if owners[at] not in barred]):
            wanted[row] = max(allowed, key=lambda at, row=row: faces[at] @ faces[row])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(closest, "_TILE", 6)
        later, earlier = closest.closest_earlier(faces.__getitem__, owners, since, apart, silent)
    assert dict(zip(later, earlier, strict=True)) == wanted


@pytest.mark.parametrize(("width", "shared"), [(64, 0), (512, 0), (128, 2)])
def test_the_thresholds_follow_the_networks_own_scores(width, shared):
    """With `shared`, strangers score 0.8: more than aliases do under the other networks."""
    rng, owners = np.random.default_rng(0), np.arange(420)
    identities = rng.standard_normal((400, width))[owners % 400]
    faces = unit(unit(identities + 0.5 * rng.standard_normal((420, width))) + shared / width**0.5)
    yardstick = Yardstick(faces.__getitem__, owners, People.of(owners, owners))
    later, earlier = closest.closest_earlier(faces.__getitem__, owners, 0, (), silent)
    listed = later[yardstick.strangers_as_close(later, earlier, silent) < 0.12]
    assert set(range(400, 420)) <= set(listed) and len(listed) < 30
    assert (
        np.median(faces @ faces[0]) < yardstick.unlike() < np.vecdot(faces[:20], faces[400:]).min()
    )


@pytest.fixture
def gallery(tmp_path):
    with build_gallery(tmp_path, 12) as built:
        yield built


def names(gallery, found):
    return [tuple(gallery.person(each).subject for each in pair.people) for pair in found]


def test_enrolment_reports_only_what_it_brings_and_dismissals_hold(gallery, tmp_path):
    assert find_duplicates(gallery).suspects == ()
    first = enroll(gallery, [save_photo(tmp_path, 3, 1, "Alias")]).duplicates
    assert names(gallery, first.suspects) == [(subject(3), "Alias")] and "weaker" in first.caveat
    copy, misfiled = save_photo(tmp_path, 5, 0, "Copy"), save_photo(tmp_path, 40, 0, subject(7))
    second = enroll(gallery, [copy, misfiled, save_photo(tmp_path, 8, 1)]).duplicates
    assert names(gallery, second.suspects) == [(subject(5), "Copy"), (subject(7),) * 2]
    before, found = gallery.state(), find_duplicates(gallery)
    assert found.suspects == (*second.pairs, *first.pairs, *second.mixed)
    assert (found.pairs[0].reason, found.mixed[0].photos) == (suspects.SAME_FILE, ((8,), (15,)))
    assert gallery.state() == before
    for pair in found.pairs:
        people.keep_apart(gallery, *pair.people)
    people.keep_together(gallery, found.mixed[0].people[0])
    assert find_duplicates(gallery).suspects == ()


def test_two_faces_of_one_photo_are_no_copies_and_few_people_are_not_judged(tmp_path):
    photo = save_photo(tmp_path, 0)
    beside = replace(photo, subject="Beside", landmarks=photo.landmarks.moved(1, (70, 0)))
    again = replace(photo, subject="Again", landmarks=photo.landmarks.moved(1, (2, 1)))
    with fill(Gallery.create(tmp_path / "gallery"), [photo, beside, again]) as gallery:
        found = find_duplicates(gallery)
        assert names(gallery, found.suspects) == [(subject(0), "Again")]
    assert "only files were compared" in found.caveat


def test_a_pair_that_a_misfiled_photo_explains_carries_a_caution(gallery, tmp_path):
    fill(gallery, [save_photo(tmp_path, 9, 1, subject(2)), save_photo(tmp_path, 3, 1, "Alias")])
    found = find_duplicates(gallery)
    cautions = dict(zip(names(gallery, found.pairs), map(found.caution, found.pairs), strict=True))
    assert "misfiled" in cautions[subject(2), subject(9)] and not cautions[subject(3), "Alias"]


def test_a_model_without_texture_still_enrols(tmp_path, monkeypatch):
    model = shipped_model()
    bare = {name: part for name, part in model.components.items() if "texture" not in name}
    monkeypatch.setattr(Gallery, "model", lambda _: replace(model, components=bare))
    with Gallery.create(tmp_path / "gallery") as gallery:
        result = enroll(gallery, save_photos(tmp_path, 6))
    assert result.enrolled == 6 and result.duplicates.caveat.startswith("Only files")


def test_it_can_be_cancelled(gallery):
    def impatient(stage, done, total):
        if stage == closest.STAGE:
            raise Cancelled

    with pytest.raises(Cancelled):
        find_duplicates(gallery, impatient)


def test_the_commands_name_the_suspects_and_give_no_score(run, tmp_path):
    entries = [*save_photos(tmp_path, 12), save_photo(tmp_path, 3, 1, "Alias")]
    write_face_list(tmp_path / "list.csv", entries)
    enrolled = run("enroll", tmp_path / "gallery", tmp_path / "list.csv")
    assert "1 pair of people may be one person" in enrolled.stderr
    assert f"May be one: {subject(3)} [" in run("duplicates", tmp_path / "gallery").stdout
    (pair,) = json.loads(run("duplicates", tmp_path / "gallery", "--json").stdout)["pairs"]
    assert pair["subjects"] == [subject(3), "Alias"]
    assert set(pair) == {"subjects", "person_ids", "paths", "reason"}
