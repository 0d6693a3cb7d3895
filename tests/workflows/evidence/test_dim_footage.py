"""Night and haze: people are still found, and strangers are not taken for one another."""

from contextlib import closing
from dataclasses import replace
from itertools import islice

import av
import numpy as np
import pytest

from analyst_app.faces.face import Face
from analyst_app.faces.tracking.track import LEAST_CLEAR, quality_of
from analyst_app.storage.case import Case
from analyst_app.workflows.case.restore import restore_face
from analyst_app.workflows.evidence.find import Wanted, find
from analyst_app.workflows.evidence.look_alikes import alike_within
from analyst_app.workflows.evidence.scanning import Scanner
from analyst_app.workflows.evidence.taking_in.triage import triage
from tests.support.evidence import install_networks
from tests.support.footage import write_video
from tests.support.locating import eye_error
from tests.support.sample import sample_entry
from tests.support.triage import DOORWAY, dimmed, doorway_boxes, judged

LIGHTS = pytest.mark.parametrize("black", [0, 150], ids=["night", "haze"])
FIRST, LAST = 100, 240


@LIGHTS
def test_a_dim_face_beside_a_lamp_is_found_with_no_network(black):
    entry = sample_entry(0)
    picture = entry.read()
    pixels = dimmed(picture.pixels, black, np.random.default_rng(0))
    pixels[:10, :20] = 255
    (track,) = Scanner.load().still(replace(picture, pixels=pixels))
    assert eye_error(track.sightings[0].landmarks, entry.landmarks) < 0.2
    assert track.best[0].quality < LEAST_CLEAR < quality_of(Face(picture.pixels, entry.landmarks))


def test_a_small_photo_on_a_white_page_is_not_burnt_out():
    picture, page = sample_entry(0).read(), np.full((600, 500, 3), 255, np.uint8)
    page[200:312, 200:292] = picture.pixels
    assert len(Scanner.load().still(replace(picture, pixels=page))) == 1


@LIGHTS
def test_a_dim_crowd_is_found_and_no_two_people_are_one_unknown(tmp_path, faces, networks, black):
    install_networks(networks)
    rng = np.random.default_rng(0)
    with av.open(DOORWAY) as source:
        frames = (it.to_ndarray(format="rgb24") for it in islice(source.decode(), FIRST, LAST))
        clip = write_video(
            tmp_path / "dim.mp4", (dimmed(it, black, rng) for it in frames), rate=30, crf="20"
        )
    with closing(Case.create(tmp_path / "case")) as case:
        triage(case, [clip])
        assert alike_within(case) == []
        sorting = case.history.sorting
        face = restore_face(case, sorting.tracks[0].faces[0].crop)
        assert not any(each.stands_out for each in find(case, Wanted("still", (face,), ())))
    unknowns = [
        {
            "sightings": [
                {"path": DOORWAY, "frame": FIRST + seen.frame, **seen.landmarks.named}
                for track in unknown.tracks
                for seen in sorting.tracks[track].sightings
            ]
        }
        for unknown in sorting.active
    ]
    outcome = judged(unknowns, doorway_boxes())
    assert outcome.mixed == 0 and outcome.people >= 8 and outcome.sightings > 300, outcome
