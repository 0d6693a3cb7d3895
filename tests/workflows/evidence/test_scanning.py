from collections import Counter
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from analyst_app.evidence.picture import Adjustments, Damage, Viewing
from analyst_app.evidence.video import Video
from analyst_app.faces.face import Face
from analyst_app.faces.tracking import tracker
from analyst_app.faces.tracking.motion import ChangeFinder, Window, apart
from analyst_app.recognition.grouping import TrackSummary, group
from analyst_app.storage import networks as installed
from analyst_app.workflows import network_setup
from analyst_app.workflows.evidence.scanning import Scanner, scanner
from tests.support.footage import counting, scene, write_video
from tests.support.locating import eye_error
from tests.support.onnx_files import install_untried
from tests.support.sample import sample_entry
from tests.support.triage import DOORWAY, doorway_boxes, judged

FRAMES, SIZE = 130, (200, 130)
WALKS = {0: range(5, 126), 3: range(20, 46), 5: range(46, 71)}
"""The last takes the place of the second, in a cut."""


def head(person):
    return cv2.resize(sample_entry(person).read().pixels, None, fx=0.5, fy=0.5)


def place(person, frame):
    return (10 + frame, 5) if person == 0 else (160 - frame, 68)


@pytest.fixture(scope="module")
def walks(tmp_path_factory):
    heads = {person: head(person) for person in WALKS}
    frames = (
        scene(*((heads[p], *place(p, n)) for p in WALKS if n in WALKS[p]), size=SIZE)
        for n in range(FRAMES)
    )
    with Video(write_video(tmp_path_factory.mktemp("walks") / "clip.mp4", frames)) as video:
        yield video


@pytest.fixture
def yunet(networks, monkeypatch):
    network_setup.add(networks / "face_detection_yunet_2023mar.onnx")
    monkeypatch.setattr(scanner, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(tracker, "LONGEST_PIECE", 2)
    return Scanner.load()


def tracks_of(checkpoints):
    return [track for checkpoint in checkpoints for track in checkpoint.tracks]


def seen(tracks):
    """How often each (row of the picture, frame) is listed."""
    return Counter((s.landmarks.eye_centre[1] > 65, s.frame) for t in tracks for s in t.sightings)


def summary(track):
    first, last = track.sightings[0], track.sightings[-1]
    seconds = first.frame / 30, last.frame / 30
    return TrackSummary(
        track.template, track.best[0].quality, 0, first, last, track.goes_on, seconds
    )


def test_faces_are_followed_through_every_frame_but_not_across_a_cut(yunet, walks):
    checkpoints = list(yunet.video(walks))
    tracks = sorted(tracks_of(checkpoints), key=lambda track: track.sightings[0].frame)
    assert checkpoints[-1].resume_at == FRAMES
    spans = [(track.sightings[0].frame, track.sightings[-1].frame) for track in tracks]
    assert spans == [(5, 54), (20, 45), (50, 70), (55, 104), (105, 125)]
    assert group([*map(summary, tracks)], [None] * 5, None) == [0, 1, 2, 0, 0]
    assert len(seen(tracks)) == 121 + 26 + 21
    for sighting in tracks[0].sightings:
        truth = sample_entry(0).landmarks.moved(0.5, place(0, sighting.frame))
        assert eye_error(sighting.landmarks, truth) < 0.2
    for kept in tracks[0].best:
        exact = Face.cut(walks.picture(kept.sighting.frame).pixels, kept.sighting.landmarks)
        assert np.array_equal(kept.face.pixels, exact.pixels)


def test_resuming_from_any_checkpoint_loses_and_doubles_nothing(yunet, walks):
    checkpoints = list(yunet.video(walks))
    news = [at for at, each in enumerate(checkpoints[:-1]) if each.tracks]
    for at in {0, *news[:3]}:
        before = tracks_of(checkpoints[: at + 1])
        rest = yunet.video(walks, checkpoints[at].resume_at, [each.sightings for each in before])
        assert seen(before + tracks_of(rest)) == seen(tracks_of(checkpoints))


def test_a_face_in_the_lost_part_of_a_photo_is_no_track():
    picture = sample_entry(0).read()
    (track,) = Scanner.load().still(picture)
    assert (track.sightings[0].frame, track.template) == (None, None)
    origin = replace(picture.origin, damage=Damage("it is cut short", (0, 80, 92, 112)))
    assert Scanner.load().still(replace(picture, origin=origin)) == []


def test_only_what_changed_is_searched():
    finder, wall = ChangeFinder(), np.full((240, 320), 90, np.uint8)
    assert finder.changed(wall) == [Window(0, 0, 320, 240)]
    noisy = (wall + np.random.default_rng(0).normal(0, 5, wall.shape)).astype(np.uint8)
    assert finder.changed(noisy) == []
    wall[100:120, 200:216] = 130
    (window,) = finder.changed(wall, remember=False)
    assert window.of(wall).max() == 130 and window.area < 80 * 80
    assert (finder.changed(wall), finder.changed(wall)) == ([window], [])
    chained = [Window(0, 0, 4, 4), Window(8, 0, 12, 4), Window(3, 3, 9, 9)]
    assert apart(chained) == [Window(0, 0, 12, 9)]


@pytest.mark.parametrize(
    "viewing", [Viewing(), Viewing("bottom", 2.5, Adjustments(gamma=2, quarter_turns=1))]
)
def test_a_pass_gives_the_pixels_that_seeking_does(tmp_path, viewing):
    with (
        Video(
            write_video(tmp_path / "clip.mp4", counting(50), "mp4 with gradual refresh")
        ) as video,
        closing(video.pass_through(range(37, 42), viewing, lambda _: True)) as passing,
    ):
        for number, frame in zip(range(37, 42), passing, strict=True):
            picture = video.picture(number, viewing.field, viewing.aspect)
            pixels = viewing.adjustments.apply(picture.pixels)
            assert (frame.number, frame.grey.shape) == (number, pixels.shape[:2])
            for window in (Window(35, 33, 79, 63), Window(130, 70, 190, 120)):
                assert np.array_equal(frame.part(window), window.of(pixels))


def test_the_doorway_crowd_is_sorted_into_its_people(faces, networks):
    network_setup.add(networks / "face_detection_yunet_2023mar.onnx")
    install_untried("test.onnx", (networks / "mobilefacenet.onnx").read_bytes(), "imagenet")
    engine = Scanner.load()
    with Video(DOORWAY) as video:
        tracks = tracks_of(engine.video(video, 132, stop=228))
    unknowns = {}
    groups = group([*map(summary, tracks)], [None] * len(tracks), engine.scale)
    for track, number in zip(tracks, groups, strict=True):
        listed = [{"path": DOORWAY, "frame": s.frame, **s.landmarks.named} for s in track.sightings]
        unknowns.setdefault(number, {"sightings": []})["sightings"] += listed
    outcome = judged(unknowns.values(), doorway_boxes())
    assert (outcome.people, outcome.mixed) == (9, 0) and outcome.groups <= 12
    # The scale was measured once, and goes with its network.
    (remembered,) = installed.active_embedding().path.parent.glob("*.npy")
    remembered.write_bytes(b"damaged")
    assert np.array_equal(Scanner.load().scale.made_up, engine.scale.made_up)
    installed.remove(installed.active_embedding())
    assert not remembered.exists()
