import av
import cv2
import numpy as np
import pytest

from analyst_app.base.progress import Cancelled
from analyst_app.evidence.picture import Adjustments, Viewing
from analyst_app.workflows import network_setup
from analyst_app.workflows.evidence.scanning import looking
from analyst_app.workflows.tracks import best_views, find_tracks, open_video
from tests.support.footage import scene, write_video
from tests.support.locating import eye_error
from tests.support.sample import sample_entry

SMALL = (160, 144)


def photo(person):
    return sample_entry(person).read().pixels


def spans(scan):
    return [(track.first, track.last) for track in scan.tracks]


@pytest.fixture(params=["cascade", "yunet"])
def detector(request):
    if request.param == "yunet":
        network_setup.add(request.getfixturevalue("networks"))


def test_each_person_gets_a_track_with_their_own_frames(detector, tmp_path):
    def places(frame):
        return [(10 + 3 * frame, 20)] + ([(215 - frame, 60)] if frame >= 4 else [])

    people = photo(0), photo(3)
    frames = (
        scene(*((p, *at) for p, at in zip(people, places(n), strict=False))) for n in range(10)
    )
    path = write_video(tmp_path / "clip.mp4", frames)
    scan = find_tracks(path)
    assert spans(scan) == [(0, 9), (4, 9)]
    with open_video(path) as video:
        for at, person in enumerate((0, 3)):
            views = best_views(video, scan, scan.tracks[at])
            assert len({view.picture.origin.frame for view in views}) == 5
            for view in views:
                truth = sample_entry(person).landmarks.moved(
                    1, places(view.picture.origin.frame)[at]
                )
                assert eye_error(view.landmarks, truth) < 0.15


@pytest.fixture(scope="module")
def queue(tmp_path_factory):
    """Three people take turns on the same spot, for four frames each."""
    frames = [scene((photo(person), 30, 16), size=SMALL) for person in (0, 3, 5) for _ in range(4)]
    return write_video(tmp_path_factory.mktemp("queue") / "clip.mp4", frames)


def test_people_who_take_each_others_place_are_never_pooled(queue):
    assert spans(find_tracks(queue)) == [(0, 3), (4, 7), (8, 11)]


def test_a_look_alike_across_the_room_does_not_continue_a_track(tmp_path):
    frames = [scene((photo(0), x, 16), size=(480, 144)) for x in (10, 370) for _ in range(2)]
    assert spans(find_tracks(write_video(tmp_path / "clip.mp4", frames))) == [(0, 1), (2, 3)]


def test_only_the_range_is_scanned(queue):
    assert spans(find_tracks(queue, range(5, 9))) == [(5, 7), (8, 8)]


def test_an_unchanging_empty_scene_is_soon_left_alone(tmp_path, monkeypatch):
    looks, find = [], looking.detect_in_any_light
    monkeypatch.setattr(looking, find.__name__, lambda *given: looks.append(1) or find(*given))
    frames = [scene(size=SMALL)] * 18 + [scene((photo(0), 30, 16), size=SMALL)] * 2
    assert spans(find_tracks(write_video(tmp_path / "clip.mp4", frames))) == [(18, 19)]
    assert len(looks) < 8


def test_a_damaged_frame_is_counted_and_passed_over(tmp_path):
    path = write_video(tmp_path / "clip.mp4", [scene(size=SMALL)] * 20, bf="0")
    content = bytearray(path.read_bytes())
    with av.open(str(path)) as container:
        last = [packet for packet in container.demux() if packet.size][-1]
        content[last.pos : last.pos + last.size] = bytes(last.size)
    path.write_bytes(content)
    assert find_tracks(path).damaged == 1


def test_a_scan_can_be_cancelled(queue):
    def cancel(stage, done, total):
        if stage == "Finding faces" and done:
            raise Cancelled

    with pytest.raises(Cancelled):
        find_tracks(queue, progress=cancel)


def test_the_sharpest_frame_is_offered_first(tmp_path):
    sharp = scene((photo(0), 30, 16), size=SMALL)
    frames = [cv2.GaussianBlur(sharp, (0, 0), blur) for blur in (2, 1.7, 1.3, 0.1, 1.3, 1.7)]
    (track,) = find_tracks(write_video(tmp_path / "clip.mp4", frames)).tracks
    assert track.best[0].frame == 3


def test_a_sideways_squeezed_camera_is_scanned_as_the_analyst_sees_it(tmp_path):
    sideways = np.rot90(scene((photo(0), 30, 16), size=SMALL))
    path = write_video(tmp_path / "clip.mp4", [cv2.resize(sideways, (72, 160))] * 2)
    turn = Adjustments(quarter_turns=1)
    scan = find_tracks(path, viewing=Viewing(None, 144 / 160, turn))
    with open_video(path) as video:
        view = best_views(video, scan, scan.tracks[0])[0]
    found = turn.to_adjusted(view.landmarks, view.picture.size)
    assert eye_error(found, sample_entry(0).landmarks.moved(1, (30, 16))) < 0.15
