"""What the views say about a score must be what the method really computed."""

import numpy as np
import pytest

from analyst_app.recognition.methods.subspace.eigenfaces import vectors
from analyst_app.recognition.models import NotApplicable
from analyst_app.recognition.protocols import Settings
from analyst_app.workflows.explain.bases import FAMILIES, basis_of
from analyst_app.workflows.explain.standing import standing
from analyst_app.workflows.search.query import Query
from analyst_app.workflows.search.searcher import Searcher
from tests.support.sample import sample_gallery, sample_view

SETTINGS = Settings(features=4, eta=0.3, drop=2)
EXPLAINED = [method for methods in FAMILIES.values() for method in methods]


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    with sample_gallery(tmp_path_factory.mktemp("sample"), people=7, photos=(0, 2)) as gallery:
        yield Searcher(gallery)


def explained(searcher, method, top=7):
    result = searcher.search(Query((sample_view(3, 5),), (method,), method, top, SETTINGS))
    basis = basis_of(method, searcher.ranker())
    found = [standing(searcher, basis, result, each, SETTINGS) for each in result.candidates]
    return result, basis, found


@pytest.mark.parametrize("method", EXPLAINED)
def test_ranks_scores_and_photos_are_those_of_a_search(searcher, method):
    result, basis, found = explained(searcher, method, top=3)
    assert found[0].ranks == {each.person_id: each.rank for each in result.candidates}
    for candidate, stands in zip(result.candidates, found, strict=True):
        assert stands.score == pytest.approx(candidate.score, rel=1e-4)
        assert np.array_equal(stands.faces[1].pixels, candidate.face.pixels)
        assert stands.shares.sum() == pytest.approx(1)
        assert set(np.flatnonzero(stands.shares)) == set(basis.used(SETTINGS))


@pytest.mark.parametrize("method", ["selected", "pca", "pca-mahalanobis", "lda", "lda-shift"])
def test_the_shares_divide_up_the_very_distance_that_was_scored(searcher, method):
    _, basis, found = explained(searcher, method)
    for stands in found:
        probe, candidate = vectors(stands.faces)
        gaps = basis.filters @ (probe - candidate)
        used = basis.used(SETTINGS)
        assert stands.shares[used] * stands.score**2 == pytest.approx(
            gaps[used] ** 2, abs=1e-3 * stands.score**2
        )


def test_independent_components_are_read_as_ica_reads_them(searcher):
    _, basis, found = explained(searcher, "ica")
    for stands in found:
        one, other = (vectors(stands.faces) - basis.mean) @ basis.filters[:4].T
        cosine = one @ other / np.linalg.norm(one) / np.linalg.norm(other)
        assert cosine == pytest.approx(stands.score, abs=2e-3)


@pytest.mark.parametrize("method", ["pca", "lda", "bayes", "ica"])
def test_more_axes_rebuild_a_face_more_closely(searcher, method):
    _, basis, found = explained(searcher, method, top=1)
    faces = vectors(found[0].faces)
    errors = [
        np.linalg.norm(basis.rebuild(faces, basis.used(Settings(features))) - faces)
        for features in (1, 3, 50)
    ]
    assert errors[0] > errors[1] > errors[2]


@pytest.mark.parametrize("method", ["lda", "ppca"])
def test_one_photo_a_person_is_the_stated_reason(tmp_path, method):
    with (
        sample_gallery(tmp_path, people=3) as gallery,
        pytest.raises(NotApplicable, match="one photo a person"),
    ):
        basis_of(method, Searcher(gallery).ranker())
