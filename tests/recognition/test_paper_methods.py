"""Each method of the papers: it finds the person, and computes what its definition says."""

import gc
import tracemalloc
import weakref

import numpy as np
import pytest

from analyst_app.base.arrays import unit
from analyst_app.faces.face import Face
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.method import Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import EIGENFACES, eigenfaces, vectors
from analyst_app.recognition.methods.subspace.pc2a import projection_combined
from analyst_app.recognition.models import NotApplicable
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.registry import METHODS
from tests.support.subspaces import PAPER_METHODS, face, gallery_of, photos_of, small_models


def prepared(name, gallery, **settings):
    return METHODS[name].prepare(Preparer(small_models(), gallery), Settings(**settings))


def matcher(name, gallery, **settings):
    ready = prepared(name, gallery, **settings)
    return lambda probe, rows: ready.score_sample(Sample(probe, small_models()), rows)


def differences(probe):
    """The pixels of each face of `gallery_of()`, less the probe's."""
    return vectors(photos_of(range(6), [0])[0]).astype(float) - vectors([probe])


@pytest.mark.parametrize("name", PAPER_METHODS)
def test_finds_each_person_and_scores_a_shortlist_alike(name):
    gallery = gallery_of(photos=(0, 1))
    match, rows = matcher(name, gallery), np.array([7, 0, 4])
    for person in range(6):
        scores = match(face(person, 2), None)
        assert gallery.people[scores.argmax()] == person
    np.testing.assert_allclose(match(face(5, 2), rows), scores[rows], rtol=2e-3, atol=1e-4)


@pytest.mark.parametrize("name", PAPER_METHODS)
@pytest.mark.parametrize("subjects", ["a", "aa", "ab", "aabb"])
def test_a_gallery_of_blank_pictures_is_scored_or_refused(name, subjects):
    blank = Face(np.full_like(face(0).pixels, 90), face(0).landmarks)
    try:
        match = matcher(name, MemoryGallery([blank] * len(subjects), list(subjects)))
    except NotApplicable:
        assert name in ("lda", "lda-shift", "ppca")
    else:
        assert np.isfinite([match(blank, None), match(face(1), None)]).all()


@pytest.mark.parametrize("name", ["lda", "ppca"])
def test_one_photo_a_person_is_refused_with_the_reason(name):
    with pytest.raises(NotApplicable, match="one photo a person"):
        matcher(name, gallery_of())


def test_dropping_every_eigenface_is_refused():
    with pytest.raises(NotApplicable, match="dropping 500 leaves none"):
        matcher("pca", gallery_of(), drop=500)


def test_distances_follow_their_definitions():
    gallery, probe, space = gallery_of(), face(2, 1), eigenfaces(small_models())
    apart = differences(probe) @ space.axes.T
    expected = {
        "pixels": differences(probe),
        "pca": apart[:, 3:13],
        "pca-mahalanobis": (apart / space.variances**0.5)[:, 3:13],
        "selected": apart[:, prepared("selected", gallery, features=10).used],
    }
    for name, offsets in expected.items():
        scores = matcher(name, gallery, features=10, drop=3)(probe, None)
        np.testing.assert_allclose(scores, -np.linalg.norm(offsets, axis=1), rtol=2e-3)


def test_selected_whitened_is_a_cosine_about_the_mean_face():
    gallery, models = gallery_of(), small_models()
    coefficients = eigenfaces(models).project(vectors([*gallery.faces(range(6)), face(2, 1)]))
    chosen = prepared("selected", gallery, features=10).used
    white = unit((coefficients / models.generic[EIGENFACES]["within"] ** 0.5)[:, chosen])
    scores = matcher("selected-whitened", gallery, features=10)(face(2, 1), None)
    np.testing.assert_allclose(scores, white[:6] @ white[6], atol=1e-4)


def log_likelihood(offsets, space, count):
    """Moghaddam and Pentland's distance in the subspace plus distance from it, per pixel."""
    inside = offsets @ space.axes[:count].T
    noise = space.spectrum[count:].sum() / (offsets.shape[1] - count)
    outside = np.square(offsets).sum(1) - np.square(inside).sum(1)
    total = (np.square(inside) / space.variances[:count]).sum(1) + outside / noise
    return -0.5 * total / offsets.shape[1]


def test_bayes_is_the_whitened_distance_inside_the_intra_eigenfaces():
    space = prepared("bayes", gallery_of()).space
    inside = differences(face(2, 1)) @ space.axes[:8].T
    expected = -np.linalg.norm(inside / np.sqrt(space.variances[:8]), axis=1)
    scores = matcher("bayes", gallery_of(), features=8)(face(2, 1), None)
    np.testing.assert_allclose(scores, expected, rtol=5e-3)


def test_ppca_is_the_likelihood_around_each_persons_mean():
    gallery = gallery_of(photos=(0, 1))
    means = vectors(gallery.faces(range(12))).reshape(6, 2, -1).mean(1, dtype=float)
    expected = log_likelihood(means - vectors([face(2, 2)]), prepared("ppca", gallery).space, 3)
    scores = matcher("ppca", gallery, features=3)(face(2, 2), None)
    np.testing.assert_allclose(scores, expected.repeat(2), rtol=5e-3)


def test_the_projection_map_is_column_mean_by_row_mean_over_the_mean():
    combined = projection_combined(np.array([[10, 30], [50, 110]], np.uint8))
    assert combined[0, 1] == pytest.approx((30 + 0.25 * 70 * 20 / 50) / 1.25)


def test_each_independent_component_excites_its_own_source_alone():
    models = small_models()
    unmixing = models.generic.components["ica"]["unmixing"]
    sources = prepared("ica", gallery_of()).sources @ eigenfaces(models).axes.T @ unmixing.T
    np.testing.assert_allclose(unit(sources), np.eye(len(sources)), atol=1e-3)


class StoredGallery:
    """Many rows of coefficients, every third vacant."""

    def __init__(self, rows, width):
        self.people = np.where(np.arange(rows) % 3, np.arange(rows), -1)
        self.keys = np.arange(rows, dtype=np.uint64)
        self.matrix = np.random.default_rng(0).standard_normal((rows, width), np.float32)
        self.matrix[self.people < 0] = 0

    def templates(self, encoder, rows=None):
        return self.matrix if rows is None else self.matrix[rows]


@pytest.mark.parametrize("name", ["selected", "selected-whitened", "pca", "ica"])
def test_a_large_gallery_is_not_copied(name):
    gallery = StoredGallery(200_000, len(eigenfaces(small_models()).axes))
    tracemalloc.start()
    scores = matcher(name, gallery)(face(0), None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.isfinite(scores).all()
    assert peak < gallery.matrix.nbytes / 3


def test_no_method_keeps_a_gallery_alive():
    gallery = gallery_of(range(3), (0, 1))
    for name in PAPER_METHODS:
        matcher(name, gallery)(face(0, 2), None)
    alive = weakref.ref(gallery)
    del gallery
    gc.collect()
    assert alive() is None
