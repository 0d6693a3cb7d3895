from dataclasses import replace

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Cancelled
from analyst_app.recognition import registry
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.methods.fused.rescoring import SHORTLIST
from analyst_app.recognition.models import Models
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.storage.model_file import shipped_model
from tests.support.drawn import drawn_face, subject

COLUMNS = ("fused", "gabor", "selected")


def ranker_of(people, photos=(0,)):
    pairs = [(person, photo) for photo in photos for person in range(people)]
    gallery = MemoryGallery([drawn_face(*pair) for pair in pairs], [subject(p) for p, _ in pairs])
    return Ranker(Models(shipped_model()), gallery)


@pytest.fixture(scope="module")
def ranker():
    return ranker_of(45)


def test_a_shortlist_changes_no_fused_score(ranker, monkeypatch):
    probe = [drawn_face(7, 1)]
    whole = ranker.rank(probe, COLUMNS, Settings())
    monkeypatch.setitem(
        registry.METHODS, "gabor", replace(registry.METHODS["gabor"], max_exhaustive=10)
    )
    for length in (SHORTLIST, 40):
        listed = ranker.rank(probe, COLUMNS, Settings(), shortlist=length)
        assert (whole.shortlisted, listed.shortlisted) == ({}, {"gabor": length})
        np.testing.assert_allclose(listed.scores["fused"], whole.scores["fused"], atol=1e-4)
        scored = np.flatnonzero(np.isfinite(listed.scores["gabor"]))
        assert set(scored) == set(np.argsort(-listed.scores["fused"])[:length])


def test_the_columns_change_no_fused_score(ranker):
    alone, beside = (ranker.rank([drawn_face(3, 1)], m, Settings()) for m in (["fused"], COLUMNS))
    np.testing.assert_allclose(alone.scores["fused"], beside.scores["fused"], atol=1e-4)
    assert alone.scores["fused"].argmax() == 3


def test_a_person_scores_as_their_closest_photo():
    ranker = ranker_of(4, photos=(0, 1))
    ranking = ranker.rank([drawn_face(2, 1)], ["pixels"], Settings())
    assert ranking.scores["pixels"].shape == (4,)
    assert ranking.best_row("pixels", 2) == 6
    assert ranking.places("pixels", np.array([2])).tolist() == [1]


def test_a_vacant_row_is_never_ranked():
    gallery = ranker_of(4).gallery
    gallery.people[1] = -1
    ranking = Ranker(Models(shipped_model()), gallery).rank([drawn_face(1)], COLUMNS, Settings())
    assert ranking.people.ids.tolist() == [0, 2, 3]
    assert len(ranking.scores["fused"]) == 3


def test_people_who_tie_share_the_worst_rank():
    gallery = MemoryGallery([drawn_face(0), drawn_face(0), drawn_face(1)], [*"abc"])
    ranking = Ranker(Models(shipped_model()), gallery).rank([drawn_face(0, 1)], COLUMNS, Settings())
    assert ranking.places("selected", np.arange(3)).tolist() == [2, 2, 3]


def test_one_person_is_a_gallery_too():
    ranking = ranker_of(1).rank([drawn_face(0, 1)], registry.all_names(), Settings())
    assert all(np.isfinite(scores).all() for scores in ranking.scores.values())
    assert ranking.by_chance is None
    assert ranking.unavailable["embedding"] == "No face network is installed."


def test_batches_come_back_in_order_and_stop_when_cancelled():
    assert [*map_batches(sum, range(10), batch=2)] == [1, 5, 9, 13, 17]
    seen = []

    def cancel(stage, done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        [*map_batches(seen.extend, range(10_000), "", cancel)]
    assert len(seen) < 1000


def test_blas_gets_its_threads_back_after_a_search(ranker):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    during = set()
    with threadpool_limits(2, user_api="blas"):
        ranker.rank(
            [drawn_face(1)], COLUMNS, Settings(), progress=lambda *_: during.update(threads())
        )
        assert (during, threads()) == ({1}, {2})
