"""What keeps `fused` from pointing at the wrong person, on real faces."""

from dataclasses import replace

import numpy as np
import pytest

from analyst_app.recognition.methods.embedding.onnx_network import OnnxNetwork
from analyst_app.recognition.open_set import STANDS_OUT
from analyst_app.recognition.probe import Sample, may_be_turned
from analyst_app.recognition.protocols import Settings
from analyst_app.workflows.loaded_models import load_models
from tests.benchmarks.measuring import loaded
from tests.benchmarks.populations import Lab, drawn_on, photos, thinned


@pytest.fixture(scope="module")
def labs(faces, networks):
    network = OnnxNetwork("test", (networks / "mobilefacenet.onnx").read_bytes(), "imagenet")
    plain = replace(load_models(), network=None)
    return {True: Lab(replace(plain, network=network)), False: Lab(plain)}


@pytest.fixture(scope="module")
def news(faces):
    return [(each.face, each.entry.subject) for each in loaded("lfw_gallery_256", 120)]


@pytest.fixture(scope="module")
def later(faces):
    """Two more photos of each of the first people of `news`."""
    probes = [(each.face, each.entry.subject) for each in loaded("lfw_probes", 60)]
    return probes[::3], probes[1::3]


def stands_out(ranking):
    return bool(ranking.by_chance and ranking.by_chance.chances.min() < STANDS_OUT)


def first(ranker, views, **options):
    ranking = ranker.rank(views, ["fused"], Settings(), **options)
    return ranker.gallery.subjects[ranking.people.ids[ranking.scores["fused"].argmax()]], ranking


@pytest.mark.parametrize("with_network", [True, False])
@pytest.mark.parametrize("kind", ["sunglasses", "no face"])
def test_a_shared_trait_tops_the_list_and_does_not_stand_out(labs, news, with_network, kind):
    odd = [(drawn_on(kind, face), person) for face, person in news[100:]]
    lab = labs[with_network]
    rankings = lab.search(lab.ranker(news[:100] + odd[:3]), odd[3:])
    assert sum(map(stands_out, rankings)) <= 1
    if not with_network:  # Unchecked, they would.
        scanned = (each.fused.scanner.scores(each.probe).max() for each in rankings)
        found = zip(rankings, scanned, strict=True)
        assert sum(each.by_chance.non_mated.chance(top) < STANDS_OUT for each, top in found) > 8


def test_a_kind_of_face_that_the_gallery_lacks_counts_against_a_lead(labs, news, later):
    lab, others = labs[True], [(e.face, "") for e in loaded("real/strangers_indian_women", 10)]
    ranker = lab.ranker(news)
    own, foreign = (
        np.mean(lab.search(ranker, some, lambda ranking: ranking.by_chance.evidence[0, -1]))
        for some in (later[0][:10], others)
    )
    assert foreign > own + 0.3


def test_two_turned_strangers_do_not_take_first_place_from_frontal_photos(labs):
    turned, frontal = photos("london_turned"), photos("london_gallery")
    added = [turned[-1], turned[259]]
    assert not may_be_turned(added[1][0])  # Its points hide the turn.
    absent = {person for _, person in added}
    gallery = [each for each in frontal if each[1] not in absent]
    probes = thinned([each for each in turned if each[1] not in absent], 40)
    assert np.mean(labs[False].own_ranks(gallery + added, probes) == 1) >= 0.5


def test_with_no_network_a_turned_probe_gets_no_figure_and_the_reason(labs, news):
    turned, frontal = photos("london_turned")[0][0], photos("london_gallery")[0][0]
    bare, with_network = labs[False].ranker(news), labs[True].ranker(news)
    _, ranking = first(bare, [turned])
    assert ranking.by_chance is None and "turned" in ranking.withheld
    assert first(bare, [frontal])[1].by_chance and first(with_network, [turned])[1].by_chance


def test_a_person_under_four_names_stands_out(labs, news, later):
    lab, probes = labs[True], later[0][:10]
    copies = [(face, f"{person} {n}") for face, person in later[1][:10] for n in range(3)]
    alone, aliased = (
        sum(lab.search(lab.ranker(gallery), probes, stands_out))
        for gallery in (news, news + copies)
    )
    assert aliased >= alone >= 7


def test_a_view_of_somebody_else_is_left_out_until_insisted_on(labs, news, later):
    ranker, (one, person), (same, _) = labs[True].ranker(news), later[0][0], later[1][0]
    other = later[0][5][0]
    name, alone = first(ranker, [one, same])
    assert (name, alone.disagreeing) == (person, ())
    _, mixed = first(ranker, [other, one, same])
    _, insisted = first(ranker, [other, one, same], pool_all=True)
    assert mixed.disagreeing == insisted.disagreeing == (0,)
    np.testing.assert_allclose(mixed.scores["fused"], alone.scores["fused"], atol=1e-4)
    assert np.abs(insisted.scores["fused"] - alone.scores["fused"]).max() > 1


@pytest.mark.parametrize("with_network", [True, False])
def test_nothing_under_the_paint_reaches_a_score(labs, news, later, with_network):
    ranker, (face, _) = labs[with_network].ranker(news), later[0][1]
    (x, y), radius = face.landmarks.mouth, 0.6 * face.landmarks.size
    rows, columns = np.indices(face.pixels.shape[:2])
    pixels = np.where((np.hypot(columns - x, rows - y) <= radius)[..., None], 255, face.pixels)
    plain, defaced = (
        first(ranker, [replace(face, pixels=each, painted_out=((x, y, radius),))])[1].scores[
            "fused"
        ]
        for each in (face.pixels, pixels.astype(np.uint8))
    )
    np.testing.assert_array_equal(plain, defaced)


def test_real_masks_are_noticed_and_leaving_them_out_of_the_gallery_too_helps(labs, news):
    lab, probes = labs[True], thinned(photos("real/probes", "masked"), 30)
    assert sum(bool(Sample(face, lab.models).covered) for face, _ in probes) >= 27
    assert sum(bool(Sample(face, lab.models).covered) for face, _ in news) <= 1
    people = {person for _, person in probes}
    ranker = lab.ranker(news + [each for each in photos("real/gallery") if each[1] in people])
    gains = []
    for ranking, (_, person) in zip(lab.search(ranker, probes), probes, strict=True):
        own = ranker.gallery.subjects == person
        scanned = ranking.people.best(ranking.fused.scanner.scores(ranking.probe))
        before, after = (
            each[own][0] - each[~own].max() for each in (scanned, ranking.scores["fused"])
        )
        gains.append(after - before)
    assert np.mean(gains) > 0.1


def test_a_filter_comes_before_the_shortlist_and_the_by_chance_figure(labs, news, later):
    ranker, (face, person) = labs[True].ranker(news), later[0][0]
    others = np.flatnonzero(ranker.gallery.subjects != person)[:40]
    name, ranking = first(ranker, [face], among=others)
    assert name != person and ranking.people.ids.tolist() == others.tolist()
    assert ranking.by_chance.non_mated.people == 40


@pytest.mark.parametrize("with_network", [True, False])
def test_one_person_searched_gets_no_inflated_score(labs, news, later, with_network):
    ranker, (stranger, _) = labs[with_network].ranker(news[:10]), later[0][15]
    painted = replace(stranger, painted_out=((*stranger.landmarks.mouth, 10),))
    for face in (stranger, painted):
        assert first(ranker, [face], among=np.array([0]))[1].scores["fused"].tolist() == [0]


def test_views_agree_in_a_gallery_of_many_photos_of_few_people(labs):
    probes = [(each.face, each.entry.subject) for each in loaded("orl_probes", 37)]
    (one, _), (same, _), *gallery, (other, _) = probes
    _, ranking = first(labs[True].ranker(gallery), [one, same, other])
    assert ranking.disagreeing == (2,)


def test_paint_far_from_the_head_changes_no_score(labs, news, later):
    ranker, (face, _) = labs[True].ranker(news), later[0][0]
    plain, dabbed = (
        first(ranker, [each])[1].scores["fused"]
        for each in (face, replace(face, painted_out=((-20, -20, 2),)))
    )
    np.testing.assert_allclose(plain, dabbed, atol=0.01)
