"""The subspaces and the selection against independent solvers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from analyst_app.base.arrays import unit
from analyst_app.recognition.method import Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import eigenfaces, vectors
from analyst_app.recognition.methods.subspace.kpca import fit_kernel_pca, kernel_components
from analyst_app.recognition.methods.subspace.selected import SelectedMatcher
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.subspaces import fisherfaces, person_means, principal_components
from tests.support.subspaces import GENERIC_PEOPLE, gallery_of, photos_of, small_models


def generic_vectors():
    return vectors(photos_of(GENERIC_PEOPLE, range(3))[0])


def test_pca_agrees_with_scikit_learn_signs_included():
    samples = generic_vectors()[:, ::4]
    ours, theirs = principal_components(samples), PCA(svd_solver="full").fit(samples.astype(float))
    assert len(ours.axes) == len(samples) - 1
    np.testing.assert_allclose(ours.variances * 60 / 59, theirs.explained_variance_[:59], rtol=1e-3)
    np.testing.assert_allclose(ours.axes[:30], theirs.components_[:30], atol=1e-4)
    np.testing.assert_allclose(
        ours.project(samples)[:, :30], theirs.transform(samples)[:, :30], atol=0.05
    )


def test_the_candidates_are_the_fewest_that_hold_95_percent():
    expected = PCA(0.95, svd_solver="full").fit(generic_vectors()).n_components_
    assert len(eigenfaces(small_models()).axes) == expected


def test_copies_add_no_axes():
    samples = generic_vectors()[:4]
    assert len(principal_components(np.tile(samples, (5, 1))).axes) == 3
    assert len(principal_components(np.tile(samples[0], (5, 1))).axes) == 0


def test_all_axes_give_a_training_face_back():
    samples = generic_vectors()[:10]
    space = principal_components(samples)
    restored = space.mean + space.project(samples[3])[:9] @ space.axes[:9]
    np.testing.assert_allclose(restored, samples[3], atol=1e-3)


def naive_selection(generic, gallery, eta, count):
    """Wang et al., section 4, from scatter matrices: equations 3, 7, 10 and 13."""
    # An orthonormal basis of all the faces keeps the matrices small and changes no trace.
    basis = np.linalg.qr(np.vstack([generic, gallery]).astype(float).T)[0]
    generic, gallery = generic @ basis, gallery @ basis
    total = np.cov(generic.T, bias=True)
    between = np.cov(generic.reshape(-1, 3, len(total)).mean(1).T, bias=True)
    within, between_gallery = total - between, np.cov(gallery.T, bias=True)
    values, axes = (each[..., ::-1] for each in np.linalg.eigh(total))
    candidates = int(np.argmax(values.cumsum() / values.sum() > 0.95)) + 1

    def criterion(chosen):
        a = axes[:, chosen]
        inter = eta * np.trace(a.T @ between @ a) + (1 - eta) * np.trace(a.T @ between_gallery @ a)
        return inter / np.trace(a.T @ within @ a)

    chosen = [0]
    while len(chosen) < count:
        rest = (index for index in range(candidates) if index not in chosen)
        chosen.append(max(rest, key=lambda index: criterion([*chosen, index])))
    return chosen


@pytest.mark.parametrize("eta", [0, 0.6, 1])
def test_the_selection_agrees_with_a_naive_one(eta):
    gallery = vectors(photos_of(range(6), [0])[0])
    expected = naive_selection(generic_vectors(), gallery, eta, 15)
    assert expected != sorted(expected)
    assert (
        SelectedMatcher(Preparer(small_models(), gallery_of()), Settings(15, eta)).used.tolist()
        == expected
    )


def test_asking_for_too_many_selects_each_candidate_once():
    chosen = SelectedMatcher(Preparer(small_models(), gallery_of()), Settings(999)).used
    assert sorted(chosen) == list(range(len(eigenfaces(small_models()).axes)))


def test_fisherfaces_agree_with_scikit_learn():
    random, people = np.random.default_rng(0), np.arange(4).repeat(30)
    samples = random.normal(size=(4, 8))[people] + random.normal(size=(120, 8)) * np.linspace(
        1, 3, 8
    )
    space = principal_components(samples)
    ours = fisherfaces(space.project(samples), people, space).axes
    theirs = LinearDiscriminantAnalysis(solver="eigen").fit(samples, people).scalings_.T[:3]
    np.testing.assert_allclose(np.abs(np.vecdot(ours, unit(theirs))), 1, atol=1e-3)


def test_kernel_pca_agrees_with_scikit_learn():
    support, points = np.split(np.random.default_rng(0).normal(size=(50, 6)) * range(1, 7), [40])
    oracle = KernelPCA(5, kernel="rbf", gamma=0.5 / support.var(0).sum())
    deviations = oracle.fit_transform(support).std(0)
    ours = kernel_components(fit_kernel_pca(support), points)[:, :5]
    np.testing.assert_allclose(ours, oracle.transform(points) / deviations, atol=1e-6)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=30))
def test_person_means_in_any_order(labels):
    people = np.array(labels)
    samples = np.random.default_rng(0).normal(size=(len(people), 3))
    means, own = person_means(samples, people)
    np.testing.assert_allclose(means[own], [samples[people == each].mean(0) for each in people])
