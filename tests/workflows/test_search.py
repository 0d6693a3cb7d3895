import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from analyst_app.base.errors import Refusal
from analyst_app.recognition.registry import METHODS
from analyst_app.workflows import network_setup
from analyst_app.workflows.gallery.curate import remove_people
from analyst_app.workflows.search.candidate_list import write_candidates
from analyst_app.workflows.search.query import ProbeView, Query
from analyst_app.workflows.search.score_text import rank_figure
from analyst_app.workflows.search.searcher import Searcher
from tests.support import drawn
from tests.support.sample import sample_entry, sample_gallery, sample_view


@pytest.fixture
def searcher(tmp_path):
    with sample_gallery(tmp_path, people=8, photos=(0, 2)) as gallery:
        yield Searcher(gallery)


def query(person=3, photo=1, **options):
    return Query((sample_view(person, photo),), **options)


def test_each_person_is_listed_once_with_every_score_and_rank(searcher):
    result = searcher.search(query(top=5))
    assert result.methods == ("fused", "gabor-subspace", "gabor", "selected")
    assert [each.rank for each in result.candidates] == [1, 2, 3, 4, 5]
    assert len({each.subject for each in result.candidates}) == 5
    first = result.candidates[0]
    assert first.subject == sample_entry(3).subject
    assert tuple(first.scores) == tuple(first.ranks) == result.methods
    assert "too small" in result.outlook


def test_a_candidate_stands_out_only_when_rarer_than_one_search_in_a_hundred(searcher):
    result = searcher.search(query())
    first = result.candidates[0]
    figures = ({first.person_id: 0.009}, {first.person_id: 0.011}, {})
    marked = [replace(result, chances=chances).stands_out(first) for chances in figures]
    assert marked == [True, False, False]


def test_a_costly_column_follows_the_list_unless_it_ranks(tmp_path, monkeypatch):
    monkeypatch.setitem(METHODS, "gabor", replace(METHODS["gabor"], max_exhaustive=10))
    with drawn.build_gallery(tmp_path, 30) as gallery:
        photo = drawn.save_photo(tmp_path / "probes", 2, 1)
        asked, searcher = Query((ProbeView(photo.read(), photo.landmarks),)), Searcher(gallery)
        ranked, by_gabor = searcher.rank(asked), searcher.rank(replace(asked, rank_by="gabor"))
        early, late = ranked.result.candidates[0], ranked.checked().candidates[0]
    assert ranked.result.methods == tuple(late.ranks) == tuple(ranked.checked().score_ranges)
    assert "gabor" not in early.scores
    assert late.scores == {**early.scores, "gabor": by_gabor.result.candidates[0].scores["gabor"]}


def test_any_method_can_rank_and_one_that_cannot_says_why(searcher):
    result = searcher.search(query(methods=("embedding", "pca"), rank_by="pca"))
    assert [each.ranks["pca"] for each in result.candidates] == list(range(1, 9))
    assert result.unavailable == {"embedding": "No face network is installed."}
    with pytest.raises(Refusal, match="Cannot rank by embedding"):
        searcher.search(query(rank_by="embedding"))


def test_a_search_is_logged_without_a_name_or_a_path(searcher):
    result = searcher.search(query())
    event = searcher.gallery.latest_events(1)[0]
    logged = json.dumps(event.data)
    assert event.action == "search"
    assert result.query.views[0].picture.origin.sha256 not in logged
    assert event.data["views"][0]["origin"]["probe"] == event.data["probes"][0][0]
    assert ".pgm" not in logged


def test_a_gallery_photo_as_the_probe_is_pointed_out(searcher):
    assert any("itself in the gallery" in each for each in searcher.search(query(photo=0)).warnings)


def test_pooled_views_share_a_warning(searcher):
    views = (sample_view(3, photo) for photo in (1, 3))
    dark = (replace(it, picture=replace(it.picture, pixels=it.picture.pixels // 4)) for it in views)
    warnings = searcher.search(Query(tuple(dark))).warnings
    assert [each[:11] for each in warnings if "Too dark" in each] == ["Views 1, 2."]


def test_a_removed_person_is_gone_from_the_next_search(searcher):
    before = searcher.search(query())
    remove_people(searcher.gallery, [before.candidates[0].person_id])
    after = searcher.search(query())
    assert before.candidates[0].subject not in {each.subject for each in after.candidates}
    with pytest.raises(Refusal, match="changed since this search"):
        searcher.steadiness(before)


def test_installing_a_network_is_noticed(searcher, networks):
    assert searcher.search(query()).provenance.network is None
    network_setup.add(networks / "mobilefacenet.onnx", "imagenet")
    result = searcher.search(query())
    assert result.provenance.network == "mobilefacenet.onnx"
    assert result.candidates[0].ranks["embedding"] == 1


def test_a_clear_leader_keeps_its_rank_when_the_eyes_move(searcher):
    result = searcher.search(query())
    spans = searcher.steadiness(result)
    assert spans[result.candidates[0].person_id] == (1, 1)
    assert all(spans[c.person_id][0] <= c.rank <= spans[c.person_id][1] for c in result.candidates)
    assert any(best < worst for best, worst in spans.values())


def test_hiding_the_face_costs_more_than_hiding_the_background(searcher):
    result = searcher.search(query())
    occlusion = searcher.occlusion(result, result.candidates[0])
    assert occlusion.drop.shape == occlusion.picture.shape[:2]
    assert occlusion.drop[80:170, 60:130].mean() > 5 * np.abs(occlusion.drop[:, :10]).mean()


def test_an_exported_name_stays_text(searcher, tmp_path):
    result = searcher.search(query(top=1))
    renamed = replace(result, candidates=(replace(result.candidates[0], subject="=1+1"),))
    write_candidates(renamed, tmp_path / "list.csv")
    with (tmp_path / "list.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert row["subject"] == "'=1+1"
    assert float(row["selected score"]) == round(result.candidates[0].scores["selected"], 4)


def test_a_gallery_photos_hash_stays_out_of_the_log(searcher):
    result = searcher.search(query(photo=0))
    assert result.candidates[0].sha256 not in json.dumps(searcher.gallery.latest_events(1)[0].data)


def test_an_estimated_rank_is_marked_and_stays_short():
    figures = [rank_figure(rank, 50) for rank in (50, 51, 2249, 9990, 451_234)]
    assert figures == ["50", "≈51", "≈2200", "≈10k", "≈450k"]
